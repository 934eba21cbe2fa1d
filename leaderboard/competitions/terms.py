"""The terms that the maker of an event and that of a tournament both choose."""

import unicodedata
from collections.abc import Mapping

from leaderboard.catalog import Game
from leaderboard.web.bodies import Body
from leaderboard.web.problems import Problem
from rules.text import forbidden_character

MINUTE_MS = 60_000
DAY_MS = 24 * 60 * MINUTE_MS
MAX_TITLE_CODE_POINTS = 60
FURTHEST_DAYS = 90
"""How far away a start may be."""


class BaseTerms(Body, kw_only=True):
    title: str
    game: str

    def checked_title(self) -> str:
        title = unicodedata.normalize("NFC", " ".join(self.title.split()))
        if character := forbidden_character(title):
            raise Problem(400, f"The title may not hold the character U+{ord(character):04X}.")
        shows_something = any(unicodedata.category(each)[0] in "LNPS" for each in title)
        if not shows_something or len(title) > MAX_TITLE_CODE_POINTS:
            raise Problem(400, f"Give a title of 1 to {MAX_TITLE_CODE_POINTS} characters.")
        return title

    def checked_game(self, games: Mapping[str, Game]) -> Game:
        if game := games.get(self.game.strip().lower()):
            game.check_open()
            return game
        raise Problem(400, f"The game must be {' or '.join(games)}.")
