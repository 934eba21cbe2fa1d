"""What a two-player game gives the live engine."""

from collections.abc import Sequence
from typing import Protocol

from msgspec import Struct

from rules import IllegalMove, Log, Move, Outcome
from rules.manifest import Manifest


class Position(Protocol):
    """What a legal log has led to, by the game's ruleset. It never changes, and does no I/O."""

    @property
    def turn(self) -> int | None:
        """The seat that is to move, or None in a real-time game, where either may."""

    @property
    def last_move_ms(self) -> int:
        """The game's clock at the last move, or 0."""

    @property
    def outcome(self) -> Outcome:
        """How the match ends if nobody moves again."""

    def stamp(self, seat: int, path: Sequence[int], clock_ms: int) -> list[int]:
        """The log's entry for what a seat asks to do, when the game's clock reads `clock_ms`."""

    def after(self, move: Move) -> "Position | IllegalMove": ...


class RemoteRules(Struct, frozen=True):
    """Stands in for the position of a folder's match. Only the verifier runs its rules."""

    manifest: Manifest
    outcome: Outcome = Outcome(0, 0, "draw", "not_started", 0, (), "")
    """Until the verifier has been asked."""

    def stamp(self, seat: int, path: Sequence[int], clock_ms: int) -> list[int]:
        manifest = self.manifest
        return [min(clock_ms * manifest.ticks_per_s // 1000, manifest.end_tick - 1), seat, *path]


class Pace(Struct, frozen=True, kw_only=True):
    """How a game's clock starts and stops."""

    countdown_ms: int = 0
    """From the end of the ready check until the clock starts."""
    grace_ms: int = 0
    """How long after the clock's end a move may still arrive. The position stamps it with an earlier time."""
    can_pause: bool = True
    """The clock stands still in an outage of ours. A match that cannot pause is called off instead."""


def advance(position: Position | RemoteRules, moves: Log) -> Position | RemoteRules:
    """The position after moves that the host has already taken."""
    if isinstance(position, RemoteRules):
        return position
    for move in moves:
        following = position.after(move)
        if isinstance(following, IllegalMove):
            raise ValueError(f"A stored move breaks the rules: {following.detail}")
        position = following
    return position
