"""Who stands where on each board, an event's among them, as the log gives it."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

import msgspec

from leaderboard.audit.history import NAMED, VISIBLE, History
from leaderboard.audit.scratch import Scratch
from leaderboard.audit.tables import Page, Row
from leaderboard.boards import overall
from leaderboard.boards.board import Board
from leaderboard.boards.ranking import Standing
from leaderboard.boards.selection import MAX_PAGE_ROWS
from leaderboard.boards.standings import Boards
from leaderboard.log import leaves

COUNTS_FOR_ITS_EVENT = """NOT EXISTS (
    SELECT 1 FROM struck WHERE context = accepts.context AND subject IN (ticket_id, accepts.player))"""
_APPROVED = "accepts.ticket_id IN approved"
_IS_COPY = """EXISTS (
    SELECT 1 FROM logs WHERE logs.log = accepts.log
    AND (logs.accepted_at, logs.position) < (accepts.accepted_at, accepts.position))"""
# SQLite takes the other columns from the row that has the least place.
_BEST = f"""
    SELECT min(place), places.player, position FROM places CROSS JOIN accepts USING (position)
    WHERE board = ?1 AND (NOT ?2 OR {_APPROVED}) AND {VISIBLE} AND NOT {_IS_COPY}
    AND {COUNTS_FOR_ITS_EVENT}"""


class Standings:
    """Each player's best entry that counts. A board is ranked when it is first read, and then kept up."""

    page_rows = MAX_PAGE_ROWS

    def __init__(self, scratch: Scratch, history: History) -> None:
        self._scratch, self._history = scratch, history
        self._any_ranked = False
        self._added_up: set[str] = set()
        """The overall tables that are up to date."""
        scratch.create("""
            CREATE TABLE places (position INTEGER, board TEXT, player TEXT, place BLOB,
                PRIMARY KEY (position, board)) WITHOUT ROWID;
            CREATE INDEX places_by_board ON places (board, player, place);
            CREATE TABLE logs (log TEXT, accepted_at INTEGER, position INTEGER,
                PRIMARY KEY (log, accepted_at, position)) WITHOUT ROWID;
            CREATE TABLE struck (context TEXT, subject TEXT, PRIMARY KEY (context, subject));
            CREATE TABLE ranked (board TEXT, reviewed INTEGER, PRIMARY KEY (board, reviewed))""")

    def note_log(self, position: int, leaf: leaves.Accept | leaves.Elsewhere) -> None:
        """The original may come after its copies."""
        if leaf.moves >= Boards.fewest_moves_to_copy:
            self._scratch.run("INSERT INTO logs VALUES (?, ?, ?)", leaf.log, leaf.accepted_at, position)
            later = (
                "SELECT position FROM logs WHERE log = ?1 AND accepted_at > ?2 ORDER BY accepted_at LIMIT 1"
            )
            self._stand_again(f"position = ({later})", leaf.log, leaf.accepted_at)

    def enter(self, board: Board, position: int, leaf: leaves.Accept) -> None:
        place = board.place(leaf.score, leaf.stats or None, leaf.accepted_at, position)
        self._scratch.run("INSERT INTO places VALUES (?, ?, ?, ?)", position, board.name, leaf.player, place)
        self._stand_again("position = ?1 AND board = ?2", position, board.name)

    def strike(self, context: str, subject: str) -> None:
        """Take a player, or one ticket, off an event's table for good."""
        self._scratch.run("INSERT OR IGNORE INTO struck VALUES (?, ?)", context, subject)
        self.reconsider(subject)

    def reconsider(self, subject: str) -> None:
        self._stand_again(f"position IN (SELECT position FROM accepts WHERE {NAMED})", subject)

    def page(self, board: Board, reviewed: bool, number: int, parts: Sequence[Board] = ()) -> Page:
        """`parts` are the boards that an overall table adds up."""
        name = self._add_up(board, parts, reviewed) if board.sums else self._rank(board, reviewed)
        ranking = self._scratch.ranking(name)
        ranked = ranking.page((number - 1) * self.page_rows + 1, self.page_rows)
        return Page(ranking.size(), [self._row(board, rank, standing) for rank, standing in ranked])

    def _rank(self, board: Board, reviewed: bool) -> str:
        name = _ranking_name(board.name, reviewed)
        if self._scratch.run("INSERT OR IGNORE INTO ranked VALUES (?, ?)", board.name, reviewed).rowcount:
            self._any_ranked = True
            best = self._scratch.run(f"{_BEST} GROUP BY places.player", board.name, reviewed)
            self._scratch.rank_anew(name, map(Standing._make, best))
        return name

    def _add_up(self, board: Board, parts: Sequence[Board], reviewed: bool) -> str:
        if (name := _ranking_name(board.name, reviewed)) not in self._added_up:
            names = msgspec.json.encode([self._rank(part, reviewed) for part in parts]).decode()
            query = "SELECT wallet, place FROM standings WHERE ranking IN (SELECT value FROM json_each(?))"
            places = groupby(self._scratch.run(f"{query} ORDER BY +wallet", names), itemgetter(0))
            totals = (
                overall.add_up(player, [place for _, place in own], board.best) for player, own in places
            )
            self._scratch.rank_anew(name, totals)
            self._added_up.add(name)
        return name

    def count_copies_of_unseen_rounds(self) -> int:
        """Those whose every original is hidden, or is a round for another host."""
        seen = f"""SELECT 1 FROM logs CROSS JOIN accepts USING (position) WHERE logs.log = copy.log
            AND (logs.accepted_at, position) < (copy.accepted_at, copy.position) AND {VISIBLE}"""
        copies = f"SELECT * FROM accepts WHERE {_IS_COPY} AND {VISIBLE}"
        return int(self._scratch.value(f"SELECT count(*) FROM ({copies}) AS copy WHERE NOT EXISTS ({seen})"))

    def _row(self, board: Board, rank: int, standing: Standing) -> Row:
        query = f"SELECT score, stats, ticket_id, accepted_at, {_APPROVED} FROM accepts WHERE position = ?"
        score, stats, ticket_id, accepted_at, reviewed = self._scratch.run(query, standing.entry).fetchone()
        own = overall.Figures(score, msgspec.json.decode(stats), None)
        figures = overall.figures(board, standing.place) if board.sums else own
        player = self._history.name_of(standing.wallet)
        return board_row(rank, player, figures, ticket_id, accepted_at, bool(reviewed))

    def _stand_again(self, which_places: str, *values: object) -> None:
        if not self._any_ranked:
            return
        self._added_up.clear()
        touched = f"""SELECT DISTINCT board, reviewed, player FROM places CROSS JOIN ranked USING (board)
            WHERE {which_places}"""
        for board, reviewed, player in self._scratch.run(touched, *values):
            ranking = self._scratch.ranking(_ranking_name(board, reviewed))
            best = self._scratch.run(f"{_BEST} AND places.player = ?3", board, reviewed, player).fetchone()
            if best[0] is None:
                ranking.remove(player)
            else:
                ranking.put(Standing(*best))


def board_row(
    rank: int, player: str, figures: overall.Figures, ticket_id: str, at_ms: int, reviewed: bool
) -> Row:
    return Row(rank, player, figures._asdict() | {"entry": ticket_id, "time": at_ms, "reviewed": reviewed})


def _ranking_name(board: str, reviewed: bool) -> str:
    return f"{'reviewed' if reviewed else 'board'} {board}"
