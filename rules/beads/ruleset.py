"""Beads, as the verifier sees it."""

from collections.abc import Sequence

from rules.beads import lines
from rules.beads.clock import CLOCK_MS
from rules.beads.match import Match
from rules.beads.score import Tally, outcome, signals, tallies
from rules.contract import IllegalMove, Log, Move, Replay, Ruleset, Setup
from rules.foul import Foul


class Beads(Ruleset):
    name = "beads/1"
    players = 2
    clock_ms = CLOCK_MS

    def legal_moves(self, setup: Setup, log: Log, at_ms: int) -> Sequence[Move]:
        match = Match(filmed=False)
        try:
            match.play(log)
        except Foul:
            return []
        return match.moves_at(at_ms)

    def replay(self, setup: Setup, log: Log, *, frames: bool = False) -> Replay | IllegalMove:
        match = Match(filmed=frames)
        try:
            match.play(log)
        except Foul as foul:
            return foul.at(match.moves, match.board(), tuple(match.frames))
        return Replay(outcome(match, match.finish()), signals(match), tuple(match.frames))

    def tallies(self, log: Log) -> tuple[Tally, Tally]:
        """Amber's and slate's live and final scores after a log. An illegal log raises `ValueError`."""
        match = Match(filmed=False)
        try:
            match.play(log)
        except Foul as foul:
            raise ValueError(foul.at(match.moves, match.board(), ()).detail) from None
        return tallies(match, match.finish())

    def draw(self, board: str) -> str:
        return lines.draw(board)
