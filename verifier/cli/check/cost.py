"""What a replay costs, against the caps."""

import math

from rules.contract import Replay
from rules.manifest_fields import MAX_WORK
from verifier.cli.check.report import Report, Round, counted
from verifier.engines.folders import MEMORY_CAP_BYTES, FolderGame

_CLOSE_TO_A_CAP = 0.5
_QUICKEST_MOVE_S = 0.2
"""How soon a person's moves can follow each other, for a game without `tick`."""


def report_cost(game: FolderGame, rounds: list[Round], report: Report) -> None:
    dearest = max(rounds, key=lambda each: each.measured.cpu_s)
    memory = max(each.measured.memory_bytes for each in rounds)
    report.note(
        "Cost",
        f"the dearest replay, of {counted(len(dearest.log), 'move')}, took "
        f"{1000 * dearest.measured.cpu_s:,.1f} ms of CPU time here. "
        f"Memory reached {memory / 2**20:.1f} of {MEMORY_CAP_BYTES >> 20} MiB.",
    )
    share = _cpu_per_second(game, dearest) / game.manifest.work
    report.note("Cost", f"at that rate, a long round takes {_percent(share)} of the cap on work.")
    warn_of_caps(game, share, memory, report)


def warn_of_caps(game: FolderGame, share: float, memory: int, report: Report) -> None:
    if share > _CLOSE_TO_A_CAP:
        enough = math.ceil(game.manifest.work * share / _CLOSE_TO_A_CAP)
        advice = f"Raise `work` to {enough}, or make" if enough <= MAX_WORK else "Make"
        report.warning(
            f"A long round may pass the cap on work, and would be lost. {advice} the rules cheaper.",
            "game.json",
        )
    if memory > MEMORY_CAP_BYTES * _CLOSE_TO_A_CAP:
        report.warning("A longer round may pass the cap on memory, and would be lost.", "game.json")


def _cpu_per_second(game: FolderGame, played: Round) -> float:
    """Of play. A short round counts as a second, since most of its cost is the start."""
    result = played.measured.played
    if game.has_tick:
        played_s = result.outcome.duration_ms / 1000 if isinstance(result, Replay) else game.clock_ms / 1000
    else:
        played_s = len(played.log) * _QUICKEST_MOVE_S
    return played.measured.cpu_s / max(played_s, 1)


def _percent(share: float) -> str:
    return "under 0.1%" if share < 0.001 else f"{100 * share:,.1f}%"
