"""Events as the log gives them: their terms, their tables, and whether each try kept to the terms."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from leaderboard.audit.boards import read_board
from leaderboard.audit.history import History
from leaderboard.audit.listings import Listed
from leaderboard.audit.records import Checked
from leaderboard.audit.report import Report
from leaderboard.audit.scratch import Scratch
from leaderboard.audit.standings import COUNTS_FOR_ITS_EVENT, Standings
from leaderboard.audit.tables import NOT_SHOWN, Page
from leaderboard.audit.visitor import Visitor
from leaderboard.boards.board import Board
from leaderboard.catalog import Game
from leaderboard.competitions.events.terms import LONGEST_DAYS
from leaderboard.competitions.terms import DAY_MS
from leaderboard.log import leaves
from rules.manifest_fields import MAX_CLOCK_MS

SETTLED_WITHIN_MS = 2 * MAX_CLOCK_MS
"""Far longer than an event's last ticket can outlive it."""

_TERMS = msgspec.json.Decoder(leaves.EventTerms)


class _Setup(Struct):
    options: dict[str, str]
    seed: int | None
    secret: str | None = None


class Events:
    def __init__(
        self,
        scratch: Scratch,
        history: History,
        standings: Standings,
        games: Mapping[str, Game],
        given_ids: Iterable[str],
    ) -> None:
        self._given = {sha256(each.encode()).hexdigest(): each for each in given_ids}
        self._scratch, self._history, self._standings, self._games = scratch, history, standings, games
        scratch.create("""
            CREATE TABLE events (context TEXT PRIMARY KEY, id TEXT, position INTEGER, terms BLOB, setup TEXT,
                first_format INTEGER);
            CREATE INDEX events_by_id ON events (id);
            CREATE TABLE tries (position INTEGER PRIMARY KEY, issued_at INTEGER, setup BLOB)""")

    def set_terms(self, position: int, leaf: leaves.EventTerms) -> None:
        row = leaf.context, self._id_of(leaf), position, msgspec.json.encode(leaf), leaf.format
        self._scratch.run(
            """INSERT INTO events VALUES (?1, ?2, ?3, ?4, NULL, ?5)
            ON CONFLICT DO UPDATE SET id = ?2, position = ?3, terms = ?4, setup = NULL""",
            *row,
        )

    def set_setup(self, position: int, leaf: leaves.EventTerms, text: str) -> None:
        statement = "UPDATE events SET setup = ? WHERE context = ? AND position = ?"
        self._scratch.run(statement, text, leaf.context, position)

    def enter(self, position: int, leaf: leaves.Accept) -> None:
        """It needs no record, which a running event withholds. Its terms may be logged after it."""
        if leaf.context is not None and (game := self._games.get(leaf.game)):
            self._standings.enter(_board(game, leaf.context), position, leaf)

    def note_try(self, position: int, leaf: leaves.Accept, checked: Checked) -> None:
        if (
            leaf.context is not None
            and checked.issued_at is not None
            and (game := self._games.get(leaf.game))
        ):
            setup = {name: checked.record.fields.get(name) for name in game.setup_fields}
            row = position, checked.issued_at, msgspec.json.encode(setup)
            self._scratch.run("INSERT INTO tries VALUES (?, ?, ?)", *row)

    def may_withhold_try(self, leaf: leaves.Accept) -> bool:
        """An unlisted event is an excuse for ever. One that is never made final is not."""
        terms = self._terms("context = ?", leaf.context)
        if terms is None or leaf.opponent is not None:
            return False
        if self._id_of(terms) is None:
            return True
        if _is_open_to_view(terms):
            return False
        ends_at = min(terms.ends_at, leaf.accepted_at + LONGEST_DAYS * DAY_MS)
        return self._history.latest_ms < ends_at + SETTLED_WITHIN_MS

    def may_withhold_setup(self, position: int, leaf: leaves.EventTerms, reason: str | None) -> bool:
        """Only an event that was made before format 2 can be listed and in a room."""
        query = "SELECT position, first_format FROM events WHERE context = ?"
        latest, first_format = self._scratch.run(query, leaf.context).fetchone()
        in_a_room = reason == "room" and first_format == 1 and self._history.has_rooms(leaf.game)
        return position != latest or not _is_open_to_view(leaf) or self._id_of(leaf) is None or in_a_room

    def given_but_unknown(self) -> list[str]:
        return [each for each in self._given.values() if self._terms("id = ?", each) is None]

    def count(self) -> int:
        return int(self._scratch.value("SELECT count(*) FROM events"))

    def count_unlisted(self) -> int:
        return int(self._scratch.value("SELECT count(*) FROM events WHERE id IS NULL"))

    def table_if_unlogged(self, event: Listed) -> Iterator["EventTable"]:
        if self._history.has_rules(event.game) and self._terms("id = ?", event.id) is None:
            yield EventTable(self, event.id)

    def tables(self) -> Iterator["EventTable"]:
        for event_id, text in self._scratch.walk("SELECT id, terms FROM events WHERE id > ?1", ""):
            if self._history.has_rules(_TERMS.decode(text).game):
                yield EventTable(self, event_id)

    def page(self, event_id: str, number: int) -> Page:
        """A day that nobody has played has no leaf, and an empty table."""
        terms = self._terms("id = ?", event_id)
        if terms is None or (game := self._games.get(terms.game)) is None:
            return Page(0)
        source_player = self._scratch.value("SELECT player FROM accepts WHERE ticket_id = ?", terms.source)
        if self._history.hides(terms.context, terms.maker, terms.source, source_player):
            return NOT_SHOWN
        return self._standings.page(_board(game, terms.context), False, number)

    def check_tries(self, report: Report) -> None:
        counted = f"accepts.context = ?1 AND accepts.opponent IS NULL AND {COUNTS_FOR_ITS_EVENT}"
        for context, text, setup in self._scratch.run("SELECT context, terms, setup FROM events"):
            terms = _TERMS.decode(text)
            title = f"The event {terms.id or terms.context}"
            too_many = f"SELECT player, count(*) FROM accepts WHERE {counted} GROUP BY 1 HAVING count(*) > ?2"
            for player, taken in self._scratch.run(too_many, context, terms.tries):
                report.fault(
                    f"{title} counts {taken} tries of {self._history.name_of(player)}, "
                    f"where its terms allow {terms.tries}."
                )
            tries = (
                f"SELECT ticket_id, issued_at, setup FROM accepts JOIN tries USING (position) WHERE {counted}"
            )
            for ticket_id, issued_at, played in self._scratch.run(tries, context):
                # A cancellation ends an event by the site's clock, which may be behind the verifier's.
                if issued_at < terms.starts_at or (issued_at >= terms.ends_at and not terms.cancelled):
                    report.fault(f"{title} counts the entry {ticket_id}, which was not begun while it ran.")
                elif setup and not _was_played_on(setup, msgspec.json.decode(played)):
                    report.fault(f"{title} counts the entry {ticket_id}, which has another seed or options.")

    def _id_of(self, terms: leaves.EventTerms) -> str | None:
        return terms.id or self._given.get(terms.id_hash)

    def _terms(self, condition: str, value: str | None) -> leaves.EventTerms | None:
        text = self._scratch.value(f"SELECT terms FROM events WHERE {condition}", value)
        return _TERMS.decode(text) if text else None


@dataclass(frozen=True)
class EventTable:
    events: Events
    id: str

    @property
    def page_rows(self) -> int:
        return Standings.page_rows

    @property
    def title(self) -> str:
        return f"The event's table /api/events/{self.id}/board"

    async def served(self, visitor: Visitor, number: int) -> Page:
        return await read_board(visitor, f"api/events/{self.id}/board", {}, number)

    def due(self, number: int) -> Page:
        return self.events.page(self.id, number)


def _board(game: Game, context: str) -> Board:
    return Board(game.name, "", game.best, period=f"event {context}", tie_breaks=game.tie_breaks)


def _is_open_to_view(terms: leaves.EventTerms) -> bool:
    return terms.final or terms.type == "challenge"


def _was_played_on(setup_text: str, played: Mapping[str, Any]) -> bool:
    try:
        setup = msgspec.json.decode(setup_text, type=_Setup)
    except (msgspec.DecodeError, RecursionError):
        return False
    same_options = all(played.get(name) == word for name, word in setup.options.items())
    return (
        same_options
        and setup.seed in (None, played.get("seed"))
        and setup.secret in (None, played.get("secret"))
    )
