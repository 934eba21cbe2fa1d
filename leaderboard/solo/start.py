"""The request that starts a round."""

from typing import Annotated

from msgspec import Meta, field

from leaderboard.web.bodies import Body

Name = Annotated[str, Meta(min_length=1, max_length=128)]


class EventEntry(Body):
    """A request for one of an event's tries."""

    id: Name
    key: Name = field(name="pass")
    attempt: Name
    """The page's own name for this try. It is the same when the request is repeated."""


class Start(Body):
    """A request for a ticket."""

    wallet: str
    options: dict[str, str | None] = field(default_factory=dict)
    level: str | None = None
    room: str | None = None
    event: EventEntry | None = None

    def choices(self) -> dict[str, str]:
        """`level` and `room` may stand among the options or beside them."""
        given = {"level": self.level, "room": self.room} | self.options
        return {name: word for name, word in given.items() if word is not None}
