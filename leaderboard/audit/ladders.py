"""A game's ladder, as the log gives it."""

from collections.abc import Iterable, Iterator

import msgspec

from leaderboard.audit.history import NAMED, VISIBLE, History
from leaderboard.audit.scratch import Scratch
from leaderboard.audit.tables import MAX_PAGE_BYTES, Page, Row
from leaderboard.audit.visitor import Visitor
from leaderboard.boards.ranking import Standing
from leaderboard.catalog import Game
from leaderboard.log import leaves
from leaderboard.ratings import results
from leaderboard.ratings.ladder import Match, rate, standing_of
from leaderboard.ratings.meetings import PairDay, uncounted_number
from leaderboard.ratings.skill import Skill

_SKILL = msgspec.msgpack.Decoder(Skill)
_FIGURES = ("rating", "wins", "draws", "losses")


class LadderTable:
    """Matches are rated as a page is asked for, and all over again after a review of any."""

    page_rows = results.PAGE_ROWS

    def __init__(self, scratch: Scratch, history: History, game: Game) -> None:
        self._scratch, self._history, self._game = scratch, history, game.name
        self._path = f"{game.api_paths[-1][1:]}/ladder"
        self.title = f"The ladder /{self._path}"
        self._rated_up_to: int | None = None

    async def served(self, visitor: Visitor, number: int) -> Page:
        page = await visitor.read(self._path, results.Page, {"page": number}, MAX_PAGE_BYTES)
        return Page(
            page.total, [_row(row.rank, row.player.wallet, row) for row in page.rows], page.rebuilding
        )

    def due(self, number: int) -> Page:
        ranking = self._scratch.ranking(self.title)
        if self._rated_up_to is None:
            self._rate_anew()
        for player, skill in self._rate_on():
            if not self._history.is_erased(player):
                ranking.put(self._standing(player, skill))
        ranked = ranking.page((number - 1) * self.page_rows + 1, self.page_rows)
        rows = [
            _row(rank, self._history.name_of(each.wallet), self._skill(each.wallet)) for rank, each in ranked
        ]
        return Page(ranking.size(), rows)

    def outdate(self) -> None:
        self._rated_up_to = None

    def _rate_anew(self) -> None:
        self._scratch.run("DELETE FROM skills WHERE game = ?", self._game)
        self._rated_up_to = -1
        for _ in self._rate_on():
            pass
        skills = self._scratch.run(
            "SELECT player, skill FROM skills WHERE game = ? AND player NOT IN erased", self._game
        )
        self._scratch.rank_anew(self.title, (self._standing(who, _SKILL.decode(how)) for who, how in skills))

    def _rate_on(self) -> Iterator[tuple[str, Skill]]:
        """Gives each player whom a match moves."""
        query = f"""SELECT position, player, opponent, result, {VISIBLE}, meeting
            FROM matches CROSS JOIN accepts USING (position) WHERE position > ?1 AND matches.game = ?2"""
        for match in map(Match._make, self._scratch.walk(query, self._rated_up_to, self._game)):
            self._rated_up_to = match.entry
            skills = {player: self._skill(player) for player in (match.wallet, match.opponent)}
            for change in rate(skills, [match]) if match.rated else ():
                row = self._game, change.wallet, msgspec.msgpack.encode(skills[change.wallet])
                self._scratch.run("REPLACE INTO skills VALUES (?, ?, ?)", *row)
                yield change.wallet, skills[change.wallet]

    def _skill(self, player: str) -> Skill:
        stored = self._scratch.value(
            "SELECT skill FROM skills WHERE game = ? AND player = ?", self._game, player
        )
        return _SKILL.decode(stored) if stored else Skill()

    def _standing(self, player: str, skill: Skill) -> Standing:
        """Two players with one name, which only a false leaf can make, are still two rows."""
        place = standing_of(self._history.name_of(player), skill.rating, 0).place
        return Standing(place + b"\0" + player.encode(), player, 0)


class Ladders:
    def __init__(self, scratch: Scratch, history: History, games: Iterable[Game]) -> None:
        self._scratch, self._history = scratch, history
        self.tables = {game.name: LadderTable(scratch, history, game) for game in games}
        scratch.create("""
            CREATE TABLE matches (game TEXT, position INTEGER, meeting INTEGER,
                PRIMARY KEY (game, position)) WITHOUT ROWID;
            CREATE TABLE meetings (game TEXT, first TEXT, second TEXT, day INTEGER, count INTEGER,
                PRIMARY KEY (game, first, second, day)) WITHOUT ROWID;
            CREATE TABLE skills (game TEXT, player TEXT, skill BLOB,
                PRIMARY KEY (game, player)) WITHOUT ROWID""")

    def add(self, position: int, leaf: leaves.Accept, *, exempt: bool) -> None:
        if leaf.game not in self.tables or leaf.opponent is None or leaf.opponent == leaf.player:
            return
        rule = self._history.meeting_rule_at(position)
        meeting = uncounted_number(
            rule, unplayed=leaf.unplayed, in_tournament=leaf.in_tournament, exempt=exempt
        )
        if meeting is None:
            meeting = self._scratch.value(
                """INSERT INTO meetings VALUES (?, ?, ?, ?, 1)
                ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count""",
                *PairDay.of(leaf.game, leaf.player, leaf.opponent, leaf.accepted_at),
            )
        self._scratch.run("INSERT INTO matches VALUES (?, ?, ?)", leaf.game, position, meeting)

    def reconsider(self, subject: str) -> None:
        for (game,) in self._scratch.run(f"SELECT DISTINCT game FROM accepts WHERE {NAMED}", subject):
            if game in self.tables:
                self.tables[game].outdate()


def _row(rank: int, player: str, figures: Skill | results.Standing) -> Row:
    return Row(rank, player, {name: getattr(figures, name) for name in _FIGURES})
