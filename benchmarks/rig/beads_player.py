"""How simulated people play Beads."""

import random
from collections.abc import Sequence
from functools import cache
from typing import Any

import aiohttp

from benchmarks.rig.live_player import Message, PlayedMatch
from benchmarks.rig.turns import play_in_turns
from rules.beads import BEADS

SHORTEST_MOVES, LONGEST_MOVES = 30, 40
DISTINCT_LOGS = 10


class WipeOut:
    slug = "beads"

    def __init__(self, paths: list[list[int]]) -> None:
        self._paths = paths

    def next_move(self, state: Message, log: list[list[int]]) -> tuple[int, list[int]]:
        return len(log), self._paths[len(log)]

    def rivals_moves(self, state: Message, log: list[list[int]]) -> int:
        return len(log) - int(state["moves_made"])


async def play_match(
    http: aiohttp.ClientSession, urls: Sequence[str], name: str, thinking_s: float = 1.0, **options: Any
) -> PlayedMatch:
    script = WipeOut(wipe_out(random.Random(name).randrange(DISTINCT_LOGS)))
    return await play_in_turns(script, http, urls, name, thinking_s, **options)


@cache
def wipe_out(seed: int) -> list[list[int]]:
    """The paths of a match in which both sides take the longest chain that they have."""
    chance = random.Random(seed)
    while True:
        log: list[list[int]] = []
        while len(log) < LONGEST_MOVES and (legal := BEADS.legal_moves({}, log, len(log))):
            log.append(list(max(legal, key=lambda move: (len(move), _jumps(*move[1:3]), chance.random()))))
        if len(log) >= SHORTEST_MOVES and 0 in (tally.surviving_points for tally in BEADS.tallies(log)):
            return [move[1:] for move in log]


def _jumps(origin: int, target: int) -> bool:
    return abs(origin - target) in (2, 8, 10, 12)
