"""Scripted players for the demo."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rules.beads import BEADS
from rules.contract import IllegalMove, Log, Move, Replay, Ruleset, Setup
from rules.noku import NOKU


@dataclass(frozen=True)
class Player:
    game: Ruleset
    asks_for: Mapping[str, str]
    pace_ms: int
    choose: Callable[[Setup, Log, Sequence[Move]], Move]
    colours: Mapping[str, str]


def played(game: Ruleset, setup: Setup, log: Log) -> Replay:
    replay = game.replay(setup, log, frames=True)
    if isinstance(replay, IllegalMove):
        raise AssertionError(f"The demo's player made an illegal move. {replay.detail}")
    return replay


def _board_after(game: Ruleset, setup: Setup, log: Log, move: Move) -> str:
    frames = played(game, setup, [*log, move]).frames
    return [frame for frame in frames if frame.move == tuple(move)][-1].board


def _greedy_flip(setup: Setup, log: Log, moves: Sequence[Move]) -> Move:
    def lead(move: Move) -> int:
        board = _board_after(NOKU, setup, log, move)
        return board.count("B") - board.count("C")

    return max(moves, key=lead)


def _short_match(setup: Setup, log: Log, moves: Sequence[Move]) -> Move:
    """Amber takes all that it can and slate plays into its hands, so that the match is over in seconds."""

    def slate_left(before: Log, move: Move) -> int:
        return _board_after(BEADS, setup, before, move).lower().count("s")

    def slate_left_after_reply(move: Move) -> int:
        replies = BEADS.legal_moves(setup, [*log, move], move[0] + 1)
        return min((slate_left([*log, move], reply) for reply in replies), default=len(log))

    if len(log) % 2:
        return min(moves, key=lambda move: (slate_left_after_reply(move), len(move), -move[-1]))
    return min(moves, key=lambda move: (slate_left(log, move), move[-1]))


PLAYERS = {
    "noku": Player(NOKU, {"level": "normal"}, 800, _greedy_flip, {"B": "bold blue", "C": "bold red"}),
    "beads": Player(BEADS, {}, 250, _short_match, {"A|a": "bold yellow", "S|s": "bold cyan"}),
}
