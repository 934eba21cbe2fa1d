"""What can happen to a match, and what a match can ask to have done."""

from typing import Any

from msgspec import Struct

from leaderboard.live.match import Match, Proposal, Ticket, Views
from rules import Outcome


class Event(Struct, frozen=True):
    pass


class Excused(Event, frozen=True):
    """By our own record, the site has been down for this long in all since the stopwatch's `since_ms`."""

    total_ms: int


class Tick(Event, frozen=True):
    known_until_ms: int
    """Outages are on record up to here, so nobody loses by time that has passed since."""


class Joined(Event, frozen=True):
    """One of the players has opened the match."""


class Ready(Event, frozen=True):
    """A player has answered the ready check, or their page confirms it."""

    seat: int


class Away(Event, frozen=True):
    """A player's page has gone out of view."""

    seat: int


class Declined(Event, frozen=True):
    seat: int


class Moved(Event, frozen=True):
    seat: int
    index: int
    """Its place among this seat's own moves, or in a built-in game of turns its place in the log."""
    path: list[int]


class Resigned(Event, frozen=True):
    seat: int
    signature: Any = None
    """Already checked. A folder's match needs none."""


class Aborted(Event, frozen=True):
    seat: int


class Ruled(Event, frozen=True):
    """The verifier finds a proposal legal."""

    proposal: Proposal
    views: Views
    outcome: Outcome


class Dropped(Event, frozen=True):
    """The verifier has refused a proposal."""

    proposal: Proposal


class Interrupted(Event, frozen=True):
    """The verifier will take neither this proposal nor any other."""

    proposal: Proposal


class Stalled(Event, frozen=True):
    """The verifier, which runs this match's rules, is away."""

    since_ms: int


class Resumed(Event, frozen=True):
    """It is back."""


class TicketEvent(Event, frozen=True):
    """It counts only while the match still has this ticket."""

    ticket_id: str


class Signed(TicketEvent, frozen=True):
    seat: int
    signature: Any
    """Already checked."""


class Sealed(TicketEvent, frozen=True):
    seal: str


class Accepted(TicketEvent, frozen=True):
    outcome: Outcome
    witnessed: bool


class TooEarly(TicketEvent, frozen=True):
    retry_after_ms: int


class TicketLost(TicketEvent, frozen=True):
    """It has never been accepted, and no longer can be."""


class WitnessRefused(TicketEvent, frozen=True):
    """The verifier has no token, so it does not take our word."""


class Rejected(TicketEvent, frozen=True):
    """For a reason that nothing will mend."""


class Unanswered(TicketEvent, frozen=True):
    pass


class Renewed(TicketEvent, frozen=True):
    signed: tuple[bool, bool]
    """Who had signed the old ticket when the new one was asked for."""
    ticket: Ticket
    opening: tuple[Views, Outcome] | None = None
    """How a folder's match starts under it."""


class Effect(Struct, frozen=True):
    pass


class AppendMove(Effect, frozen=True):
    index: int
    move: list[int]


class Announce(Effect, frozen=True):
    """The match has been called off or has ended, or its result has been verified or given up."""


class Ask(Effect, frozen=True):
    """The verifier must rule on this before the match can go on."""

    proposal: Proposal


class Errand(Effect, frozen=True):
    """A call to the verifier, whose answer is an event. Ticks ask again until it has come."""


class Seal(Errand, frozen=True):
    pass


class Post(Errand, frozen=True):
    pass


class RenewTicket(Errand, frozen=True):
    pass


Step = tuple[Match, list[Effect]]
