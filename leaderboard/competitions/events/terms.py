"""What the maker of a community event chooses, and the limits on it."""

from collections.abc import Mapping
from typing import Any

from msgspec import field

from leaderboard.catalog import Game
from leaderboard.competitions.events.event import draw_round
from leaderboard.competitions.terms import DAY_MS, FURTHEST_DAYS, MINUTE_MS, BaseTerms
from leaderboard.web.problems import Problem
from rules.contract import BadSetup

MAX_TRIES = 100
SHORTEST_MINUTES = 5
LONGEST_DAYS = 31
START_SLACK_MS = 15 * MINUTE_MS
"""A start that passed while its form was being filled in means now."""


class Terms(BaseTerms, kw_only=True):
    options: dict[str, str] = field(default_factory=dict)
    starts_at: int | None = None
    """None for now."""
    ends_at: int
    tries: int = 3
    listed: bool = True


def checked(terms: Terms, games: Mapping[str, Game], now_ms: int) -> dict[str, Any]:
    """The fields of an `Event` that these terms set."""
    game, title = terms.checked_game(games), terms.checked_title()
    starts_at = _start(terms.starts_at, now_ms)
    if not SHORTEST_MINUTES * MINUTE_MS <= terms.ends_at - starts_at <= LONGEST_DAYS * DAY_MS:
        raise Problem(
            400, f"The end must be {SHORTEST_MINUTES} minutes to {LONGEST_DAYS} days after the start."
        )
    if not 1 <= terms.tries <= MAX_TRIES:
        raise Problem(400, f"An event gives each player 1 to {MAX_TRIES} tries.")
    times = {"starts_at": starts_at, "ends_at": terms.ends_at}
    round = draw_round(game, _options(game, terms.options))
    # Whoever can start a try is given the room's code.
    listed = terms.listed and not round["in_a_room"]
    return {"title": title, **round, **times, "tries": terms.tries, "listed": listed}


def _start(asked_ms: int | None, now_ms: int) -> int:
    if asked_ms is None:
        return now_ms
    if not now_ms - START_SLACK_MS <= asked_ms <= now_ms + FURTHEST_DAYS * DAY_MS:
        raise Problem(400, f"The start must be between now and {FURTHEST_DAYS} days from now.")
    return max(asked_ms, now_ms)


def _options(game: Game, typed: dict[str, str]) -> dict[str, str]:
    try:
        return game.choose(typed)
    except BadSetup as error:
        raise Problem(400, str(error)) from error
