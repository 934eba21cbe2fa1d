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
    stays: bool = False
    """The socket outlasts the match, to tell who is still there and what comes of a rematch."""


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

    It is the move's place among the sender's own moves, or in a built-in game of turns its place in the log.
    """

    index: Annotated[int, Meta(ge=0)]
    path: list[int]


class Resign(FromPage):
    signature: Any = None
    """Of the state's `resign_message`, where there is one."""


class Abort(FromPage):
    """Ends the match with no result, while the state says `can_abort`."""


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
    rule: str | None = None
    """The one that an illegal move breaks."""


class Found(FromHost):
    """The wait in the lobby is over."""

    match_id: str


class Rematch(FromHost):
    """For a socket that `stays`: at first, and at each change."""

    waiting: list[bool]
    """For each seat of the match that has ended."""
    match_id: str | None
    status: Status | None


class State(FromHost):
    """The match as it stands. A move counts once a state has held it."""

    players: tuple[Player, Player]
    ratings: list[int | None]
    seat: int | None
    """This socket's. None for a watcher."""
    present: list[bool]
    watchers: int
    setup: dict[str, int | str | None]
    moves_from: int
    moves: list[list[int]]
    """The log from number `moves_from` on. That is 0 in a socket's first state.

    A hidden game's is empty until it has a result.
    """
    moves_made: int | None
    """By this socket's seat."""
    turn: list[int]
    view: Any
    """What a folder's rules let this socket see."""
    scores: list[int] | None
    """A folder's. A hidden game's come with its result."""
    due_ms: int | None
    """The reading of the clock at which the match ends if nobody moves."""
    clock_ms: int
    """Negative during a countdown."""
    paused: bool
    """The clock stands still: this process cannot store anything, or the match waits for the verifier."""
    status: Status
    origin: Origin
    ready: list[bool]
    ready_within_ms: int | None
    """What is left of the ready check."""
    declined_by: int | None
    absent: list[bool] | None
    """Who is to blame for a ready check that came to nothing. None where the site is."""
    can_abort: bool
    aborted_by: int | None
    resign_message: str | None
    played: bool
    """Both have moved, without which no match is rated."""
    interrupted: bool
    """It was called off after its start, for an outage of ours."""
    outcome: Outcome | None
    ticket: Ticket | None
    signed: list[bool]
    held_up: bool
    renewed: bool
    witnessed: bool
