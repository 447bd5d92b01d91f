"""The results as a Markdown table."""

from collections.abc import Iterable, Mapping

from bench.race import PEERS, SYSTEMS, Race, Result, Target

TITLES = ["work", *(f"{system}, s" for system in SYSTEMS), "our peak memory", "ratio", "target", "met", "rows"]


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def heading() -> str:
    return line(TITLES) + "\n" + line(["---", *["---:"] * (len(TITLES) - 1)])


def megabytes(size: int) -> str:
    return f"{size / 1e6:.0f} MB"


def agree(results: Mapping[str, Result]) -> bool:
    return len({result.answer for result in results.values()}) == 1


def ratio_to_fastest_peer(results: Mapping[str, Result]) -> float | None:
    peers = [results[peer].best.seconds for peer in PEERS if peer in results]
    return min(peers) / results["Footfall"].best.seconds if peers and "Footfall" in results else None


def conditions(target: Target, results: Mapping[str, Result]) -> dict[str, bool | None]:
    """Each part of the target in words, and whether it holds: None if the systems that were run can't tell."""
    ours = results["Footfall"].best if "Footfall" in results else None
    ratio = ratio_to_fastest_peer(results)
    parts: dict[str, bool | None] = {}
    if target.ratio:
        parts[f"{target.ratio:g}x"] = ratio >= target.ratio if ratio else None
    if target.seconds:
        parts[f"under {target.seconds * 1000:g} ms"] = ours.seconds < target.seconds if ours else None
    if target.peak_bytes:
        parts[f"under {megabytes(target.peak_bytes)}"] = ours.peak_bytes < target.peak_bytes if ours else None
    return parts


def row(race: Race, results: Mapping[str, Result]) -> str:
    ratio = ratio_to_fastest_peer(results)
    parts = conditions(race.target, results)
    verdicts = [{True: "yes", False: "NO", None: "?"}[holds] for holds in parts.values()]
    return line(
        [
            race.work,
            *(f"{results[system].best.seconds:#.3g}" if system in results else "" for system in SYSTEMS),
            megabytes(results["Footfall"].best.peak_bytes) if "Footfall" in results else "",
            f"{ratio:.2f}x" if ratio else "",
            ", ".join(parts),
            ", ".join(verdicts) if agree(results) else "ANSWERS DIFFER",
            " / ".join(dict.fromkeys(f"{result.answer.rows:,}" for result in results.values())),
        ]
    )
