"""What can happen to a match, and what a match can ask to have done."""

from typing import Any

from msgspec import Struct

from leaderboard.live.match import Match, Ticket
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
    """In turns, the move's place in the log. In real time, its place among this seat's own moves."""
    path: list[int]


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


class Effect(Struct, frozen=True):
    pass


class AppendMove(Effect, frozen=True):
    index: int
    move: list[int]


class Announce(Effect, frozen=True):
    """The match has been called off or has ended, or its result has been verified or given up."""


class Errand(Effect, frozen=True):
    """A call to the verifier, whose answer is an event. Ticks ask again until it has come."""


class Seal(Errand, frozen=True):
    pass


class Post(Errand, frozen=True):
    pass


class RenewTicket(Errand, frozen=True):
    pass


Step = tuple[Match, list[Effect]]
