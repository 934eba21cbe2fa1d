"""What a finished match comes to: each side's score, the outcome and the signals."""

from typing import Final

from msgspec import Struct

from rules.beads.board import AMBER_START
from rules.beads.match import End, Match, Side
from rules.contract import Outcome

_START_POINTS: Final = AMBER_START.worth()
_WIN_POINTS: Final = 5


class Tally(Struct, frozen=True):
    """How one side's score adds up, if the log has no more moves."""

    surviving_points: int
    captured_points: int
    slow_points: int
    """With the unfinished thinking of the side to move."""
    win_points: int
    """5 for the winner, and 0 for the loser."""
    live_score: int
    """Surviving and captured points: the figure to show during a match."""
    score: int
    """Captured less slow points, and for the winner its surviving and win points too."""


def tallies(match: Match, end: End) -> tuple[Tally, Tally]:
    return _tally(match.amber, match.slate, end), _tally(match.slate, match.amber, end)


def _tally(side: Side, rival: Side, end: End) -> Tally:
    surviving, captured = side.army.worth(), _START_POINTS - rival.army.worth()
    won = side is end.winner
    score = captured - side.slow_points + (surviving + _WIN_POINTS if won else 0)
    return Tally(
        surviving, captured, side.slow_points, _WIN_POINTS if won else 0, surviving + captured, score
    )


def outcome(match: Match, end: End) -> Outcome:
    amber, slate = tallies(match, end)
    won = end.winner is match.amber
    return Outcome(amber.score, slate.score, "win" if won else "loss", end.name, end.at_ms, (), match.board())


def signals(match: Match) -> dict[str, int]:
    return {
        "moves": match.moves,
        "thinking_mean_ms": match.amber.thinking.mean_ms(),
        "thinking_spread_ms": match.amber.thinking.deviation_ms(),
        "opponent_thinking_mean_ms": match.slate.thinking.mean_ms(),
        "opponent_thinking_spread_ms": match.slate.thinking.deviation_ms(),
    }
