"""Tournaments as the log gives them: their pairings, their tables, and whether the accepts bear them out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from leaderboard.audit.history import History
from leaderboard.audit.listings import Listed
from leaderboard.audit.report import Report
from leaderboard.audit.scratch import Scratch
from leaderboard.audit.tables import MAX_PAGE_BYTES, Page, Row
from leaderboard.audit.visitor import Visitor
from leaderboard.competitions.tournaments import knockout, swiss
from leaderboard.competitions.tournaments.pairing import Pairing, result_of
from leaderboard.competitions.tournaments.standings import Standing, standings
from leaderboard.log import leaves
from leaderboard.log.tiles import MAX_LEAF_BYTES

_START = msgspec.json.Decoder(leaves.TournamentStart)
_PAIRING = msgspec.json.Decoder(leaves.TournamentPairing)


class _Served(Struct):
    standings: list[Standing]


class Tournaments:
    def __init__(self, scratch: Scratch, history: History, report: Report) -> None:
        self._scratch, self._history, self._report = scratch, history, report
        scratch.create("""
            CREATE TABLE tournaments (id TEXT PRIMARY KEY, start BLOB, cancelled INTEGER);
            CREATE TABLE pairings (tournament TEXT, round INTEGER, board INTEGER, game INTEGER,
                first TEXT, second TEXT, leaf BLOB, PRIMARY KEY (tournament, round, board, game));
            CREATE TABLE operators_games (context TEXT PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE removed (tournament TEXT, player TEXT, PRIMARY KEY (tournament, player))""")

    def follow(self, position: int, leaf: leaves.TournamentLeaf) -> None:
        match leaf:
            case leaves.TournamentStart():
                statement = "INSERT OR IGNORE INTO tournaments VALUES (?, ?, FALSE)"
                if not self._scratch.run(statement, leaf.tournament, msgspec.json.encode(leaf)).rowcount:
                    self._report.fault(f"Leaf {position} starts the tournament {leaf.tournament} again.")
            case leaves.TournamentPairing():
                if flaw := self._flaw(leaf):
                    self._report.fault(f"Leaf {position}, {_title(leaf)}, {flaw}.")
                else:
                    row = *_key(leaf), leaf.first, leaf.second, msgspec.json.encode(leaf)
                    self._scratch.run("REPLACE INTO pairings VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
                    if (start := self._start(leaf.tournament)) and start.maker is None:
                        self._scratch.run("INSERT OR IGNORE INTO operators_games VALUES (?)", leaf.context)
            case leaves.TournamentExit(removed=True):
                self._scratch.run("INSERT OR IGNORE INTO removed VALUES (?, ?)", leaf.tournament, leaf.player)
            case leaves.TournamentEnd(cancelled=True):
                self._scratch.run("UPDATE tournaments SET cancelled = TRUE WHERE id = ?", leaf.tournament)

    def is_operators(self, context: str | None) -> bool:
        """Whether a tournament of the operator's has paired a game with this context."""
        return bool(self._scratch.value("SELECT 1 FROM operators_games WHERE context = ?", context))

    def count(self) -> int:
        return int(self._scratch.value("SELECT count(*) FROM tournaments"))

    def table_if_unlogged(self, tournament: Listed) -> Iterator["TournamentTable"]:
        if self._start(tournament.id) is None:
            yield TournamentTable(self, tournament.id)

    def tables(self) -> Iterator["TournamentTable"]:
        for (tournament_id,) in self._scratch.walk("SELECT id FROM tournaments WHERE id > ?1", ""):
            yield TournamentTable(self, tournament_id)

    def page(self, tournament_id: str) -> Page:
        """One that has not begun has no leaf, and an empty table."""
        if (start := self._start(tournament_id)) is None:
            return Page(0)
        removed = "SELECT 1 FROM removed WHERE tournament = ? AND player = ?"
        left_out = {
            player
            for player in start.seeds
            if self._history.hides(player) or self._scratch.value(removed, tournament_id, player)
        }
        pairings = [self._pairing(start, leaf) for leaf in self._pairings(tournament_id)]
        table = standings(start.system, start.seeds, pairings, left_out)
        return _page(
            [msgspec.structs.replace(row, wallet=self._history.name_of(row.wallet)) for row in table]
        )

    def check_results(self) -> None:
        """A result is the host's word until its accept comes, and must then be the accept's."""
        for text, cancelled in self._scratch.run("SELECT start, cancelled FROM tournaments"):
            start = _START.decode(text)
            for leaf in self._pairings(start.tournament):
                if leaf.second is None or leaf.result is None or self._accept_of(start, leaf):
                    continue
                if (played := next(self._played(start, leaf), None)) and not cancelled:
                    logged = f"a walkover for `{leaf.result}`" if leaf.walkover else f"`{leaf.result}`"
                    self._report.fault(
                        f"The result of {_title(leaf)} is logged as {logged}, "
                        f"and its match {played[0]} gives `{result_of(played[1])}`."
                    )
                else:
                    self._report.counts["on the host's word"] += 1

    def _flaw(self, leaf: leaves.TournamentPairing) -> str | None:
        if (start := self._start(leaf.tournament)) is None:
            return "comes before the tournament's start"
        is_swiss = start.system == "swiss"
        most_rounds = swiss.MAX_ROUNDS if is_swiss else knockout.rounds_for(len(start.seeds))
        limits = (
            (leaf.round, min(start.rounds, most_rounds)),
            (leaf.board, len(start.seeds)),
            (leaf.game, 1 if is_swiss else knockout.MAX_GAMES),
        )
        if not all(1 <= number <= most for number, most in limits):
            return "is no game that the tournament has"
        if leaf.first == leaf.second or {leaf.first, leaf.second or leaf.first} - set(start.seeds):
            return "has a player who was not seeded"
        elsewhere = """SELECT 1 FROM pairings WHERE tournament = ?1 AND round = ?2 AND board != ?3
            AND (first IN (?4, ?5) OR second IN (?4, ?5))"""
        if self._scratch.value(elsewhere, leaf.tournament, leaf.round, leaf.board, leaf.first, leaf.second):
            return "has a player who is on another board of that round"
        same = "SELECT leaf FROM pairings WHERE (tournament, round, board, game) = (?, ?, ?, ?)"
        if text := self._scratch.value(same, *_key(leaf)):
            undecided = msgspec.structs.replace(leaf, result=None, walkover=False)
            if msgspec.structs.replace(_PAIRING.decode(text), format=leaf.format) not in (leaf, undecided):
                return "changes what an earlier leaf had settled"
        return None

    def _start(self, tournament_id: str) -> leaves.TournamentStart | None:
        text = self._scratch.value("SELECT start FROM tournaments WHERE id = ?", tournament_id)
        return _START.decode(text) if text else None

    def _pairings(self, tournament_id: str) -> Iterator[leaves.TournamentPairing]:
        query = "SELECT leaf FROM pairings WHERE tournament = ? ORDER BY round, board, game"
        return (_PAIRING.decode(text) for (text,) in self._scratch.run(query, tournament_id))

    def _pairing(self, start: leaves.TournamentStart, leaf: leaves.TournamentPairing) -> Pairing:
        hidden = self._history.hides(self._accept_of(start, leaf))
        return Pairing(
            leaf.round, leaf.board, leaf.first, leaf.second, leaf.game, leaf.result, leaf.walkover, hidden
        )

    def _accept_of(self, start: leaves.TournamentStart, leaf: leaves.TournamentPairing) -> str | None:
        """The ticket id of the first accept that bears out the result."""
        agreeing = (
            ticket_id for ticket_id, result in self._played(start, leaf) if result_of(result) == leaf.result
        )
        return None if leaf.walkover else next(agreeing, None)

    def _played(
        self, start: leaves.TournamentStart, leaf: leaves.TournamentPairing
    ) -> Iterator[tuple[str, str]]:
        query = """SELECT ticket_id, result FROM accepts
            WHERE (context, game, player, opponent) = (?, ?, ?, ?) ORDER BY position"""
        return self._scratch.run(query, leaf.context, start.game, leaf.first, leaf.second)


@dataclass(frozen=True)
class TournamentTable:
    tournaments: Tournaments
    id: str
    page_rows: int = MAX_LEAF_BYTES
    """It is served whole, and all its players fit in one leaf."""

    @property
    def title(self) -> str:
        return f"The tournament's table /api/tournaments/{self.id}"

    async def served(self, visitor: Visitor, number: int) -> Page:
        return _page(
            (await visitor.read(f"api/tournaments/{self.id}", _Served, None, MAX_PAGE_BYTES)).standings
        )

    def due(self, number: int) -> Page:
        return self.tournaments.page(self.id)


def _page(table: Sequence[Standing]) -> Page:
    figures = ("points", "buchholz", "direct")
    rows = [Row(each.place, each.wallet, {name: getattr(each, name) for name in figures}) for each in table]
    return Page(len(rows), rows)


def _key(leaf: leaves.TournamentPairing) -> tuple[str, int, int, int]:
    return leaf.tournament, leaf.round, leaf.board, leaf.game


def _title(leaf: leaves.TournamentPairing) -> str:
    return f"round {leaf.round}, board {leaf.board} of the tournament {leaf.tournament}"
