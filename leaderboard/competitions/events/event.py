"""What an event is, and which phase it is in. Its times are Unix milliseconds."""

import secrets
from typing import Any, Literal

from msgspec import Struct

from leaderboard.boards.board import Best, Board
from leaderboard.catalog import Game

CONTEXT_PREFIX = "event:"

EventKind = Literal["daily", "community", "challenge"]
Phase = Literal["coming", "running", "closing", "finished", "cancelled"]


class Event(Struct, frozen=True, kw_only=True):
    id: str
    """What its link holds. That of an unlisted event is a secret."""
    context: str
    """What its tickets and records hold. It is drawn apart from the id, so it tells nothing of the link."""
    kind: EventKind
    title: str
    game: str
    best: Best
    options: dict[str, str]
    in_a_room: bool = False
    """Whether its options are a room's code. A game without rooms may have an option of that name."""
    seed: int | None
    """None in a hidden game, and in a room, which holds its seed."""
    secret: str | None = None
    """In a hidden game, the one that all tries share. With None, each has its own."""
    starts_at: int
    ends_at: int
    """The first moment at which it gives no ticket."""
    tries: int
    listed: bool
    maker: str | None = None
    """None where the site or its operator made it."""
    made_at: int
    source: str | None = None
    """The ticket id of the entry that a challenge asks to beat."""
    featured: bool = False
    cancelled: bool = False
    final: bool = False
    """No round can count for it any more, and all that did are on its board."""

    @property
    def board(self) -> Board:
        return Board(self.game, "", self.best, period=self.context)

    @property
    def is_open_to_view(self) -> bool:
        """Whether its seed and moves may be shown. A challenge's seed was public before it began."""
        return self.final or self.kind == "challenge"

    @property
    def room(self) -> str | None:
        return self.options["room"] if self.in_a_room else None

    def phase(self, now_ms: int) -> Phase:
        if self.cancelled:
            return "cancelled"
        if self.final:
            return "finished"
        if now_ms < self.starts_at:
            return "coming"
        return "running" if now_ms < self.ends_at else "closing"


def new_id() -> str:
    return secrets.token_hex(10)


def new_context() -> str:
    return CONTEXT_PREFIX + new_id()


def draw_round(game: Game, options: dict[str, str]) -> dict[str, Any]:
    """The fields of an `Event` that say what is played, with a fresh seed."""
    room = in_a_room(game, options)
    seed = None if game.hidden or room else secrets.randbits(32)
    return {"game": game.name, "best": game.best, "options": options, "in_a_room": room, "seed": seed}


def in_a_room(game: Game, options: dict[str, str]) -> bool:
    return game.has_rooms and "room" in options
