"""What a game gives the leaderboard."""

from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import web

from leaderboard.accepts.tallies import Tally


@dataclass(frozen=True, kw_only=True)
class Game:
    name: str
    """The ruleset whose accepts it takes."""
    setup: Callable[[web.Application], None]
    """Adds its routes and background work to the app."""
    tallies: tuple[Tally, ...]
    """Where its accepts count: its boards, or its ladder."""
    optional: bool = False
    """The first release's verifier lacks it, so the site starts without it too."""
