"""How simulated people play the two example folders: an open game, and one with hidden hands."""

from benchmarks.rig.live_player import Message
from tests.support.processes import ROOT

GAMES = ROOT / "examples/games"
# Two columns at a time, with the sides changed halfway up, and then the last: a full board, and a draw.
_COLUMNS = [left + each for left in (0, 2, 4) for each in (0, 1) * 3 + (1, 0) * 3] + [6] * 6


class FourInARow:
    slug = "games/four/1"

    def next_move(self, state: Message, log: list[list[int]]) -> tuple[int, list[int]]:
        return state["moves_made"], [_COLUMNS[len(log)]]

    def rivals_moves(self, state: Message, log: list[list[int]]) -> int:
        return len(log) - int(state["moves_made"])


class Trios:
    slug = "games/trios/1"

    def next_move(self, state: Message, log: list[list[int]]) -> tuple[int, list[int]]:
        return state["moves_made"], [state["view"]["hand"][0], state["moves_made"] // 3]

    def rivals_moves(self, state: Message, log: list[list[int]]) -> int:
        return int(state["view"]["round"] + state["view"]["chosen"][1 - state["seat"]])
