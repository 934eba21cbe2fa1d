"""What the log asks about a context, since it knows no competition itself."""

from collections.abc import Callable
from typing import NamedTuple

from leaderboard.log.access import EventFacts
from leaderboard.storage import Connection


class Contexts(NamedTuple):
    event: Callable[[Connection, str], EventFacts | None]
    """None where it is that of no event of this site."""
    seeds: Callable[[Connection, str], list[str]]
    """The players that a tournament began with."""
