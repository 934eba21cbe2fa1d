"""What goes over a socket: one JSON object a message, whose `type` is its class's name in lower case."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from leaderboard.identity.players import Player
from leaderboard.live.match import Origin, Status, Ticket
from rules import Outcome


class FromPage(Struct, tag=str.lower, forbid_unknown_fields=True):
    pass


class Hello(FromPage, forbid_unknown_fields=False):
    """Comes first. With no pass, or one for neither seat, the page is a watcher."""

    pass_key: str | None = None
    movable: bool = False
    """Told `Leaving`, the page opens another socket and then closes this one."""


class Ready(FromPage):
    """The player's answer to the ready check. Once both have answered, it is sent again each second.

    That is only while the page is in view.
    """


class Away(FromPage):
    """The page has gone out of view, so the match must not start until it says `Ready` again."""


class Decline(FromPage):
    """Calls the match off, unless it has started."""


class Move(FromPage):
    """The index, from 0, tells a repeat from a new move. The host adds the time.

    It is the move's place in the log, or in a real-time game its place among the sender's own moves.
    """

    index: Annotated[int, Meta(ge=0)]
    path: list[int]


class Sign(FromPage):
    signature: Any


class Ping(FromPage):
    pass


class FromHost(Struct, tag=str.lower, kw_only=True):
    final: bool = False
    """The host closes the socket after this, and there is no use in coming back."""


class Welcome(FromHost):
    wallet: str | None


class Pong(FromHost):
    clock_ms: int | None
    ready_within_ms: int | None
    paused: bool


class Leaving(FromHost):
    """This process is stopping. It serves the socket until the page has one to another."""


class Refusal(FromHost):
    reason: str
    detail: str


class Found(FromHost):
    """The wait in the lobby is over."""

    match_id: str


class State(FromHost):
    """The match as it stands. A move counts once a state has held it."""

    players: tuple[Player, Player]
    present: list[bool]
    watchers: int
    setup: dict[str, int | str | None]
    moves_from: int
    moves: list[list[int]]
    """The log from number `moves_from` on. That is 0 in a socket's first state."""
    clock_ms: int
    """Negative during a countdown."""
    paused: bool
    """This process cannot store anything, so the clock stands still."""
    status: Status
    origin: Origin
    ready: list[bool]
    ready_within_ms: int | None
    """What is left of the ready check."""
    declined_by: int | None
    interrupted: bool
    """It was called off after its start, for an outage of ours."""
    outcome: Outcome | None
    ticket: Ticket | None
    signed: list[bool]
    held_up: bool
    renewed: bool
    witnessed: bool
