"""What the maker of a tournament chooses, and the limits on it."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict

from leaderboard.catalog import Game
from leaderboard.competitions.terms import DAY_MS, FURTHEST_DAYS, BaseTerms
from leaderboard.competitions.tournaments.swiss import MAX_ROUNDS
from leaderboard.web.problems import Problem

FORMATS = ("swiss", "knockout")
MIN_PLAYERS = 2
MAX_PLAYERS = 256


class Terms(BaseTerms, kw_only=True):
    format: str = "swiss"
    starts_at: int
    rounds: int | None = None
    """Of a Swiss. None leaves it to the number of players."""
    capacity: int = MAX_PLAYERS


def checked(terms: Terms, games: Mapping[str, Game], now_ms: int) -> dict[str, Any]:
    """The fields of a `Tournament` that these terms set."""
    title, game, format = terms.checked_title(), terms.checked_game(games).name, terms.format.strip().lower()
    if format not in FORMATS:
        raise Problem(400, f"A tournament's format is {' or '.join(FORMATS)}.")
    if not now_ms < terms.starts_at <= now_ms + FURTHEST_DAYS * DAY_MS:
        raise Problem(400, f"The start must be in the future, and within {FURTHEST_DAYS} days.")
    if not MIN_PLAYERS <= terms.capacity <= MAX_PLAYERS:
        raise Problem(400, f"A tournament has room for {MIN_PLAYERS} to {MAX_PLAYERS} players.")
    if terms.rounds is not None and format == "knockout":
        raise Problem(400, "A knockout's rounds follow from its players, so give no number.")
    if terms.rounds is not None and not 1 <= terms.rounds <= MAX_ROUNDS:
        raise Problem(400, f"A Swiss has 1 to {MAX_ROUNDS} rounds.")
    return asdict(terms) | {"title": title, "game": game, "format": format}
