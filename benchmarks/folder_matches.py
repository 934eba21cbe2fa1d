"""Holds many matches of a game folder at once on a real leaderboard, against as many of Beads.

python -m benchmarks.folder_matches [--matches 200] [--thinking-s 1] [--postgres]

Beads, Four in a Row and Trios take their turns on the same processes. Each match has two simulated players
and a watcher, is played to its end, and is checked to be verified.
"""

import argparse
import gc
import sys
from functools import partial

import uvloop

from benchmarks.rig.beads_player import play_match
from benchmarks.rig.folder_player import GAMES, FourInARow, Trios
from benchmarks.rig.live_load import p99, play_at_once, serving, spread
from benchmarks.rig.report import table
from benchmarks.rig.turns import play_in_turns

TARGET_RATIO = 2
PLAYS = {
    "Beads": play_match,
    "Four in a Row": partial(play_in_turns, FourInARow()),
    "Trios, hidden": partial(play_in_turns, Trios()),
}
COLUMNS = (
    "Game",
    "Verified",
    "Moves a second",
    "Move's delay: median, p99",
    "p99 / Beads'",
    "Bare disk flush: median, p99",
    "CPU a move: hosts, verifier",
)


async def main(matches: int, thinking_s: float, postgres: bool = False) -> bool:
    """Says whether the target was met."""
    loads = {}
    with serving(postgres, GAMES) as hosts:
        for title, play in PLAYS.items():
            await play_at_once(hosts, 1, play, 0)  # The first match of a folder starts its sandbox.
            loads[title] = await play_at_once(hosts, matches, play, thinking_s)
            assert len(loads[title].verified) == matches
    ratios = {title: p99(load.delays_ms) / p99(loads["Beads"].delays_ms) for title, load in loads.items()}
    rows = [
        [
            title,
            f"{len(load.verified)}",
            f"{len(load.delays_ms) / load.elapsed_s:.0f}",
            spread(load.delays_ms),
            f"{ratios[title]:.1f}",
            spread(load.flushes_ms),
            f"{1000 * load.cpu_s / len(load.delays_ms):.1f}, "
            f"{1000 * load.verifier_cpu_s / len(load.delays_ms):.1f} ms",
        ]
        for title, load in loads.items()
    ]
    print(table(COLUMNS, rows))
    met = max(ratios.values()) <= TARGET_RATIO
    print(f"\nThe target, a p99 of at most {TARGET_RATIO} times Beads', was {'met' if met else 'missed'}.")
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--thinking-s", type=float, default=1.0, help="the mean pause before a move")
    parser.add_argument(
        "--postgres", action="store_true", help="two processes on PostgreSQL, not one on SQLite"
    )
    # All players share this process, so a pause to collect its garbage would pass for the host's delay.
    gc.disable()
    sys.exit(not uvloop.run(main(**vars(parser.parse_args()))))
