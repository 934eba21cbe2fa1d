"""What a minute of a page costs the verifier, and how large its log is."""

import gzip

import msgspec

from verifier.cli.check.cost import warn_of_caps
from verifier.cli.check.page.replays import Replayed
from verifier.cli.check.report import Report
from verifier.engines.page_game import PageGame

_MINUTE_TICKS = 3600
_LEAST_TICKS = 600
"""In a shorter round, the cost of its frames is lost in that of its start."""


def report_cost(game: PageGame, rounds: list[Replayed], report: Report) -> None:
    longest = max(rounds, key=lambda each: each.recording.tick)
    ticks, memory = longest.recording.tick, max(each.measured.memory_bytes for each in rounds)
    start_s = game.measure(longest.setup, [(min(ticks, 10), 0)]).cpu_s
    figures = f"{start_s:.2f} s of CPU time here to start, and {memory >> 20} MiB of memory"
    minute_s = 0.0
    if ticks < _LEAST_TICKS:
        report.note("Cost", f"{figures}. No round was long enough to tell what a minute costs.")
    else:
        minutes = ticks / _MINUTE_TICKS
        minute_s = max(longest.measured.cpu_s - start_s, 0) / minutes
        log_kb = len(gzip.compress(msgspec.json.encode(longest.recording.log))) / 1000 / minutes
        report.note(
            "Cost",
            f"{figures}. A minute takes {minute_s:.2f} s more, and {log_kb:.1f} kB of log, compressed.",
        )
    share = max(minute_s / 60 / game.manifest.work, start_s / game.call_limit_s)
    warn_of_caps(game, share, memory, report)
