"""The record behind a leaf, with the salts that tie it to the leaf's aliases, unless it is withheld."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import Row, bindparam, select

from leaderboard.accepts.access import Access, Closed, Contexts
from leaderboard.accepts.entries import ENTRIES, NOT_HIDDEN
from leaderboard.accepts.records import read_record
from leaderboard.identity.erased import alias_secret
from leaderboard.log import accepts, leaves, store
from leaderboard.log.aliases import PUBLIC_SALT, Aliases, alias_of, is_wallet, salt_from
from leaderboard.log.store import LEAVES
from leaderboard.storage import Connection

PAGE_LEAVES = 256
PAGE_BYTES = 1024 * 1024
ROWS_AT_ONCE = 8
"""Few, since a record may have several MB."""

_BETWEEN = (
    select(LEAVES, ENTRIES.c.record, NOT_HIDDEN.label("not_hidden"))
    .outerjoin_from(LEAVES, ENTRIES, ENTRIES.c.ticket_id == LEAVES.c.about)
    .where(LEAVES.c.position >= bindparam("start"), LEAVES.c.position < bindparam("end"))
    .where(LEAVES.c.about.is_not(None))
    .order_by(LEAVES.c.position)
    .execution_options(yield_per=ROWS_AT_ONCE)
)


class Served(Struct):
    index: int
    record: str | None = None
    """As text, since its hash is that of these very bytes."""
    salts: dict[str, str] = {}
    """With no record, only those of the leaf's players whom a table shows."""
    withheld: Literal["review", "erased", Closed] | None = None


class Page(Struct):
    records: list[Served]
    next: int


def page(db: Connection, contexts: Contexts, access: Access, start: int, end: int) -> Page:
    """The leaves from `start` up to `end` that have a record or salts, as far as one answer holds."""
    end, reader = min(end, start + PAGE_LEAVES), _Reader(db, contexts, access)
    found, bytes_left = list[Served](), PAGE_BYTES
    with db.execute(_BETWEEN, {"start": start, "end": end}) as rows:
        for row in rows:
            if bytes_left <= 0:
                return Page(found, row.position)
            if served := reader.serve(row):
                found.append(served)
            bytes_left -= len(row.record or row.leaf)
    return Page(found, end)


class _Reader:
    def __init__(self, db: Connection, contexts: Contexts, access: Access) -> None:
        self._db, self._contexts, self._access = db, contexts, access
        self._secret, self._aliases = alias_secret(db), store.aliases(db)

    def serve(self, row: Row[*tuple[Any, ...]]) -> Served | None:
        match leaf := leaves.decode(row.leaf):
            case leaves.EventTerms():
                return self._of_terms(row.position, leaf, row.about)
            case leaves.TournamentStart():
                return Served(row.position, salts=self._salts_of(self._contexts.seeds(self._db, row.about)))
            case leaves.Accept() if row.record:
                return self._of_accept(row.position, leaf, row.record, hidden=not row.not_hidden)
        return None

    def _of_terms(self, index: int, leaf: leaves.EventTerms, context: str) -> Served:
        """Terms that an edit replaced were never played, and their room stays their maker's secret."""
        event = self._contexts.event(self._db, context)
        if event is None or self._aliases.of(event.setup) != leaf.setup:
            return Served(index, withheld="event")
        if closed := self._access.why_closed(event.room, event):
            return Served(index, withheld=closed)
        return Served(index, event.setup, {event.setup: self._aliases.salt(event.setup)})

    def _of_accept(self, index: int, leaf: leaves.Accept, text: bytes, *, hidden: bool) -> Served:
        record = read_record(text)
        if record.is_erased:
            players = record.verdict.wallet, record.verdict.opponent or ""
            users = {
                each: self._aliases.salt(each) for each in players if each.startswith("user:") and not hidden
            }
            return Served(index, salts=self._salts_of(players) | users, withheld="erased")
        context = None if record.verdict.opponent else record.verdict.context
        event = None if context is None else self._contexts.event(self._db, context)
        closed = self._access.why_closed(record.room, event)
        if hidden or closed:
            is_on_a_table = event and closed != "unlisted" and leaf.format > 1
            salts = self._salts_of([record.verdict.wallet] if is_on_a_table else [])
            return Served(index, salts=salts, withheld="review" if hidden else closed)
        used = dict[str, str]()
        accepts.leaf_of(record, Aliases(lambda name: used.setdefault(name, self._salt_in(leaf, name))))
        # A leaf of format 1 holds its wallets as they are.
        salts = {name: salt for name, salt in used.items() if leaf.format > 1 or not is_wallet(name)}
        return Served(index, text.decode(), salts)

    def _salt_in(self, leaf: leaves.Accept, name: str) -> str:
        """It spares a query for each player, but for one who came back after an erasure."""
        if is_wallet(name):
            for salt in (salt_from(self._secret, name), PUBLIC_SALT):
                if leaf.format == 1 or alias_of(name, salt) in (leaf.player, leaf.opponent):
                    return salt
        return self._aliases.salt(name)

    def _salts_of(self, players: Iterable[str]) -> dict[str, str]:
        return {player: self._aliases.salt(player) for player in players if is_wallet(player)}
