"""The toolchain set-up, against stand-ins for the conda client and for the server that releases it."""

import functools
import hashlib
import http.server
import platform
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PLATFORM = {"x86_64": "linux-64", "aarch64": "linux-aarch64"}[platform.machine()]
TOOLS = ["bash", "chmod", "curl", "mkdir", "mv", "rm", "sed", "sha256sum", "uname"]

# Notes its name and action, and makes the folder by which an environment is known.
CLIENT = b"""#!/bin/sh
echo "${0##*/} $2" >>calls
mkdir -p "$5/conda-meta"
"""


class Machine:
    """A machine with no conda client on its PATH."""

    def __init__(self, folder, release_url):
        self.folder = folder
        self.release_url = release_url
        self.toolchain = folder / "toolchain"
        self.toolchain.mkdir()
        (folder / "bin").mkdir()
        for tool in TOOLS:
            (folder / "bin" / tool).symlink_to(shutil.which(tool))

    def install(self, client):
        (self.folder / "bin" / client).write_bytes(CLIENT)
        (self.folder / "bin" / client).chmod(0o755)

    def release(self, content):
        (self.folder / f"micromamba-{PLATFORM}").write_bytes(content)

    def set_up(self, packages="ninja=1"):
        (self.folder / "environment.yml").write_text(f"dependencies: [{packages}]\n")
        script = """
            set -euo pipefail
            toolchain=$1
            source "$2"
            micromamba_release=$3
            micromamba_sha256[$platform]=$4
            sync_environment env environment.yml
        """
        pinned = hashlib.sha256(CLIENT).hexdigest()
        return subprocess.run(
            ["bash", "-c", script, "dev", self.toolchain, ROOT / "scripts/toolchain.sh", self.release_url, pinned],
            cwd=self.folder,
            env={"PATH": str(self.folder / "bin")},
            capture_output=True,
            text=True,
        )

    def calls(self):
        log = self.folder / "calls"
        return log.read_text().splitlines() if log.exists() else []


@pytest.fixture
def machine(tmp_path):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Machine(tmp_path, f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


def test_micromamba_is_fetched_once_when_there_is_no_client(machine):
    machine.release(CLIENT)
    assert "Fetching" in machine.set_up().stderr
    assert "Fetching" not in machine.set_up("ninja=2").stderr
    assert machine.calls() == ["micromamba create", "micromamba update"]


def test_a_download_with_another_sum_is_neither_run_nor_kept(machine):
    machine.release(CLIENT + b"# changed\n")
    result = machine.set_up()
    assert result.returncode == 1
    assert "does not have the pinned SHA-256" in result.stderr
    assert machine.calls() == []
    assert list(machine.toolchain.glob("micromamba*")) == []


def test_a_failed_download_says_what_to_do(machine):
    result = machine.set_up()
    assert result.returncode == 1
    assert "Put micromamba, mamba or conda on PATH" in result.stderr


@pytest.mark.parametrize("client", ["micromamba", "mamba", "conda"])
def test_a_client_on_the_path_is_used(machine, client):
    machine.install(client)
    assert machine.set_up().returncode == 0
    assert machine.calls() == [f"{client} create"]


def test_the_environment_is_updated_only_when_its_file_changes(machine):
    machine.install("conda")
    for packages in ["ninja=1", "ninja=1", "ninja=2", "ninja=2"]:
        assert machine.set_up(packages).returncode == 0
    assert machine.calls() == ["conda create", "conda update"]


def test_a_failed_install_is_tried_again(machine):
    machine.install("conda")
    (machine.folder / "bin/conda").write_bytes(CLIENT + b"exit 1\n")
    assert machine.set_up().returncode == 1
    machine.install("conda")
    assert machine.set_up().returncode == 0
    assert machine.calls() == ["conda create", "conda update"]


def test_an_unknown_command_shows_the_usage():
    result = subprocess.run([ROOT / "dev", "tset"], capture_output=True, text=True)
    assert result.returncode == 2
    assert "Usage: ./dev COMMAND" in result.stderr
