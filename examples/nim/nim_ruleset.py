"""Nim against a bot. Each takes 1 to 3 stones from a heap in turn, and whoever takes the last one wins.

The log holds the player's moves, `[[ms, stones], ...]`. The score is the stones that the player took, with
10 more for a win. A player who has not finished in a minute loses.
"""

from collections.abc import Sequence
from typing import Literal

from rules import BadSetup, Frame, IllegalMove, Log, Move, Outcome, Replay, Ruleset, Setup, SetupField

CLOCK_MS = 60_000
HEAPS = range(12, 28)
MAX_TAKE = 3
WIN_POINTS = 10

Side = Literal["player", "opponent"]


class Game:
    def __init__(self, setup: Setup) -> None:
        self.heap = int(setup["heap"] or 0)
        self.taken = {"player": 0, "opponent": 0}
        self.frames: list[Frame] = []

    def play(self, log: Log) -> IllegalMove | None:
        for index, move in enumerate(log):
            if fault := self.fault(move):
                rule, complaint = fault
                return IllegalMove(index, rule, f"Move {index} {complaint}.", self.board())
            at_ms, stones = move
            self._take("player", at_ms, stones)
            if self.heap:
                self._take("opponent", at_ms, self.heap % (MAX_TAKE + 1) or 1)
        return None

    def fault(self, move: Move) -> tuple[str, str] | None:
        if len(move) != 2:
            return "bad_shape", "must be two numbers: a time and a count of stones"
        at_ms, stones = move
        earliest_ms = self.frames[-1].at_ms + 1 if self.frames else 0
        if not self.heap:
            return "game_over", "comes after the last stone was taken"
        if not earliest_ms <= at_ms < CLOCK_MS:
            return "bad_time", f"must be at {earliest_ms} ms or later, and before {CLOCK_MS} ms"
        if not 1 <= stones <= min(MAX_TAKE, self.heap):
            return "bad_take", f"must take from 1 to {min(MAX_TAKE, self.heap)} stones"
        return None

    def outcome(self) -> Outcome:
        won = not self.heap and self.frames[-1].side == "player"
        return Outcome(
            score=self.taken["player"] + (WIN_POINTS if won else 0),
            opponent_score=self.taken["opponent"] + (0 if won else WIN_POINTS),
            result="win" if won else "loss",
            ending="clock" if self.heap else "last_stone",
            duration_ms=CLOCK_MS if self.heap else self.frames[-1].at_ms,
            badges=(),
            board=self.board(),
        )

    def board(self) -> str:
        return f"[{'o' * self.heap}]"

    def _take(self, side: Side, at_ms: int, stones: int) -> None:
        self.heap -= stones
        self.taken[side] += stones
        self.frames.append(Frame(at_ms, side, (at_ms, stones), self.board()))


class Nim(Ruleset):
    name = "nim/1"
    players = 1
    clock_ms = CLOCK_MS
    setup_fields = (SetupField("heap", int, "How many stones there are at first.", drawn=True, example=13),)

    def make_setup(self, asked: Setup, fresh_seed: int | None) -> Setup:
        heap = asked.get("heap") if fresh_seed is None else HEAPS[fresh_seed % len(HEAPS)]
        if heap not in HEAPS:
            raise BadSetup(f"The heap must have from {HEAPS[0]} to {HEAPS[-1]} stones.")
        return {"heap": heap}

    def legal_moves(self, setup: Setup, log: Log, at_ms: int) -> Sequence[Move]:
        game = Game(setup)
        game.play(log)
        return [[at_ms, stones] for stones in range(1, MAX_TAKE + 1) if not game.fault([at_ms, stones])]

    def replay(self, setup: Setup, log: Log, *, frames: bool = False) -> Replay | IllegalMove:
        game = Game(setup)
        return game.play(log) or Replay(game.outcome(), frames=game.frames if frames else ())


NIM = Nim()
