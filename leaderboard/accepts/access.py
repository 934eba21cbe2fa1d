"""Who may see a solo round. One in a room needs the room's code, and one of an unlisted event its link."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from aiohttp import web

from leaderboard.storage import Connection

Closed = Literal["event", "room", "unlisted"]
WHY_CLOSED: dict[Closed, str] = {
    "event": "An event's replays, records and challenges open once its table is final.",
    "room": "This was played in a room. Open it from the room's page.",
    "unlisted": "This was played in an unlisted event. Open it from the event's page.",
}
NO_EVENT_OF_OURS = "This round was played for no event of this site."


class EventFacts(NamedTuple):
    setup: str
    """The record of its terms."""
    is_open_to_view: bool
    unlisted_id: str | None
    room: str | None
    id: str | None = None


class Contexts(NamedTuple):
    """What the layers below competitions ask about an accept's context."""

    event: Callable[[Connection, str], EventFacts | None]
    """None where it is that of no event of this site."""
    seeds: Callable[[Connection, str], list[str]]
    """The players that a tournament began with."""


CONTEXTS = web.AppKey("contexts", Contexts)


class Access(NamedTuple):
    """The rooms' codes and the events' ids that a visitor has given."""

    rooms: frozenset[str] = frozenset()
    events: frozenset[str] = frozenset()

    @classmethod
    def of(cls, request: web.Request) -> "Access":
        rooms, events = (map(str.strip, request.query.getall(name, ())) for name in ("room", "event"))
        return cls(frozenset(rooms), frozenset(events))

    def why_closed(self, room: str | None, event: EventFacts | None) -> Closed | None:
        """An unlisted event's link opens its room too, as a try of it does."""
        if event and event.unlisted_id:
            if event.unlisted_id not in self.events:
                return "unlisted"
        elif room and room not in self.rooms:
            return "room"
        return "event" if event and not event.is_open_to_view else None
