"""Counts how often a page game's rounds replay as they were played, by game and by browser."""

from collections import OrderedDict
from typing import Literal

from prometheus_client import CollectorRegistry, Counter

from leaderboard.catalog import Game
from leaderboard.solo.rounds import key_of

REMEMBERED = 10_000
# The first that fits decides. Every browser on an iPhone has Safari's engine, and names itself otherwise.
BROWSERS = {"Firefox/": "firefox", "Chrome/": "chrome", "AppleWebKit/": "safari"}


class Confirmations:
    def __init__(self, registry: CollectorRegistry, games: list[Game]) -> None:
        self._rounds = Counter(
            "leaderboard_page_rounds",
            "Replays of page games' rounds: of their first seconds, and of their posts.",
            ("game", "browser", "check", "result"),
            registry=registry,
        )
        self._counted: OrderedDict[tuple[bytes, str], None] = OrderedDict()
        # A rate misses the first count of a series that did not start at zero.
        for game in games:
            for browser in (*BROWSERS.values(), "other"):
                for result in ("confirmed", "unconfirmed"):
                    self._rounds.labels(game.name, browser, "early", result)
                    self._rounds.labels(game.name, browser, "post", result)

    def count(
        self, game: Game, ticket: str, user_agent: str, check: Literal["early", "post"], *, confirmed: bool
    ) -> None:
        """A request that is repeated counts once."""
        if (key := (key_of(ticket), check)) in self._counted:
            return
        self._counted[key] = None
        if len(self._counted) > REMEMBERED:
            self._counted.popitem(last=False)
        browser = next((name for mark, name in BROWSERS.items() if mark in user_agent), "other")
        self._rounds.labels(game.name, browser, check, "confirmed" if confirmed else "unconfirmed").inc()
