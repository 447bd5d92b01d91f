"""The examples in the help and the guides run, and the reference page is up to date."""

import re
import subprocess

import pytest
from conftest import ROOT


def run_script(footfall, script):
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=footfall.folder,
        env=footfall.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done.stdout


def examples(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    return [block for block in blocks if "./dev" not in block]


def test_the_reference_page_is_up_to_date(footfall):
    page, _ = footfall.run("help", "-o", "markdown")
    assert page == (ROOT / "docs/commands.md").read_text(), "run: footfall help -o markdown > docs/commands.md"


def test_the_examples_of_every_command_run(footfall):
    footfall.run("load", "hits", footfall.write("access.log", footfall.run("generate", "log", "--lines", "2k")[0]))
    footfall.run("generate", "profiles", "--from", "hits", "--into", "profiles")
    ads = "'b' || i % 3 as brand, 'm' || i % 9 as model, 2000 + i % 20 as year, i * 97 as mileage, 900 + i as price"
    footfall.run("sql", f"select {ads} from range(300) t(i)", "--into", "ads")
    blocks = examples("docs/commands.md")
    assert len(blocks) == (ROOT / "docs/commands.md").read_text().count("\n## ")
    for block in blocks:
        if "--into profiles" in block:
            footfall.run("drop", "profiles")
        run_script(footfall, block)


@pytest.mark.parametrize("page", ["README.md", "docs/logs.md"])
def test_the_examples_of_a_guide_run(footfall, page):
    assert run_script(footfall, "".join(examples(page))).strip()


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_demo(footfall):
    shown = run_script(footfall, f"DEMO_LINES=20k '{ROOT}/examples/logs/demo.sh'")
    assert re.search(r"hits +20000 +0 +1", shown)
    assert re.search(r"Z +\d+ +\d+ +[0-9a-f]{16} +\d\d", shown)
