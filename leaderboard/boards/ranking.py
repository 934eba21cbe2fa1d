"""A sorted list of wallets that finds a rank, or the rows at a rank, without counting all before it.

A database counts rows one by one. So each list is cut into blocks of known size, and those are gathered in
sections, and both split as they fill. A rank is the sum of the sections before it, of the blocks before it in
its section, and a count within its block. That holds however the scores tie. Boards and ladders both use it.
"""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    Executable,
    Result,
    ScalarSelect,
    Select,
    UniqueConstraint,
    bindparam,
    delete,
    func,
    insert,
    select,
    update,
)

from leaderboard.storage import Blob, Connection, Integer, Text, insert_many, table

BLOCK, SECTION = 0, 1
MAX_ROWS = {BLOCK: 256, SECTION: 32_768}

STANDINGS = table(
    "standings",
    Column("ranking", Text, primary_key=True),
    Column("place", Blob, primary_key=True),
    Column("wallet", Text, nullable=False),
    Column("entry", Integer, nullable=False),
    UniqueConstraint("ranking", "wallet"),
    clustered=True,
)
# A span is a block or a section, and reaches to the next of its level. Each section starts with a block.
SPANS = table(
    "standing_spans",
    Column("ranking", Text, primary_key=True),
    Column("level", Integer, primary_key=True),
    Column("start", Blob, primary_key=True),
    Column("size", Integer, nullable=False),
    clustered=True,
)

_PLACE, _START, _SIZE = STANDINGS.c.place, SPANS.c.start, SPANS.c.size
_AT = bindparam("at", type_=Blob)
_OUR_ROWS = STANDINGS.c.ranking == bindparam("name")
_OUR_SPANS = SPANS.c.ranking == bindparam("name")
_OF_WALLET = STANDINGS.c.wallet == bindparam("whose")
_ROWS = select(_PLACE, STANDINGS.c.wallet, STANDINGS.c.entry).where(_OUR_ROWS)


def _start_of(level: int) -> ScalarSelect[bytes]:
    """Where the span that holds `_AT` starts."""
    span = SPANS.alias()
    earlier = (span.c.ranking == bindparam("name"), span.c.level == level, span.c.start <= _AT)
    return select(span.c.start).where(*earlier).order_by(span.c.start.desc()).limit(1).scalar_subquery()


def _total(level: int) -> Select[Any]:
    return select(func.coalesce(func.sum(_SIZE), 0)).where(_OUR_SPANS, SPANS.c.level == level)


_TOTAL = _total(SECTION)
_STANDING = _ROWS.where(_OF_WALLET)
_ROWS_FROM = _ROWS.where(_PLACE >= _AT).order_by(_PLACE).limit(bindparam("count")).offset(bindparam("skip"))
_RANK = select(
    _total(SECTION).where(_start_of(SECTION) > _START).scalar_subquery()
    + _total(BLOCK).where(_start_of(SECTION) <= _START, _start_of(BLOCK) > _START).scalar_subquery()
    + select(func.count()).where(_OUR_ROWS, _start_of(BLOCK) <= _PLACE, _PLACE <= _AT).scalar_subquery()
)
_SPANS_FROM = (
    select(_START, _SIZE)
    .where(_OUR_SPANS, SPANS.c.level == bindparam("of_level"), _START >= _AT)
    .where(bindparam("end", type_=Blob) > _START)
    .order_by(_START)
)
_RESIZE = {
    level: update(SPANS)
    .where(_OUR_SPANS, SPANS.c.level == level, _start_of(level) == _START)
    .values(size=_SIZE + bindparam("by"))
    .returning(_START, _SIZE)
    for level in (BLOCK, SECTION)
}
_REMOVE = delete(STANDINGS).where(_OUR_ROWS, _OF_WALLET).returning(_PLACE)
_ADD_ROW, _ADD_SPAN = insert(STANDINGS), insert(SPANS)

FIRST, END = b"", b"\xff"
"""Every place lies between these."""


class Standing(NamedTuple):
    place: bytes
    wallet: str
    entry: int


def ordered(number: int, size: int = 8) -> bytes:
    """Bytes that sort as the numbers do. With 8 of them, a number must be within ±2⁶²."""
    return (number + (1 << 8 * size - 1)).to_bytes(size)


def numbers_in(place: bytes, size: int = 8) -> list[int]:
    return [int.from_bytes(place[at : at + size]) - (1 << 8 * size - 1) for at in range(0, len(place), size)]


def firsts(db: Connection, names: Collection[str]) -> dict[str, tuple[int, Standing]]:
    """The size and the first standing of many rankings at once. An empty one is left out."""
    sizes = select(SPANS.c.ranking, func.sum(_SIZE).label("size")).where(SPANS.c.level == SECTION)
    sized = sizes.where(SPANS.c.ranking.in_(names)).group_by(SPANS.c.ranking).subquery()
    first = (
        select(column)
        .where(STANDINGS.c.ranking == sized.c.ranking)
        .order_by(_PLACE)
        .limit(1)
        .scalar_subquery()
        for column in (_PLACE, STANDINGS.c.wallet, STANDINGS.c.entry)
    )
    rows = db.execute(select(sized, *first))
    return {name: (int(size), Standing(*standing)) for name, size, *standing in rows if standing[0]}


class Ranking:
    """Those who change one take `entries.LOCK`."""

    def __init__(self, db: Connection, name: str) -> None:
        self._db = db
        self._name = name

    def size(self) -> int:
        return int(self._run(_TOTAL).scalar_one())

    def standing(self, wallet: str) -> Standing | None:
        row = self._run(_STANDING, whose=wallet).first()
        return Standing(*row) if row else None

    def rank(self, wallet: str) -> int | None:
        standing = self.standing(wallet)
        return self.rank_of(standing) if standing else None

    def rank_of(self, standing: Standing) -> int:
        return int(self._run(_RANK, at=standing.place).scalar_one())

    def page(self, first_rank: int, count: int) -> list[tuple[int, Standing]]:
        """The standings from a rank on, each with its own."""
        start, end, skip = FIRST, END, first_rank - 1
        for level in (SECTION, BLOCK):
            if not (found := self._seek(level, start, end, skip)):
                return []
            start, end, skip = found
        return list(enumerate(self._rows_from(start, skip, count), first_rank))

    def among(self, wallets: Collection[str]) -> list[Standing]:
        """The standings of these wallets alone, the best first."""
        # One by one, because SQLite answers `wallet IN (...)` by reading the whole ranking.
        return sorted(filter(None, map(self.standing, wallets)))

    def after(self, place: bytes, count: int) -> list[Standing]:
        return self._rows_from(place + b"\0", 0, count)

    def places(self) -> Iterable[bytes]:
        return self._run(_ROWS.order_by(_PLACE)).scalars()

    def settle(self, wallet: str, standing: Standing | None) -> bool:
        """Give a wallet this standing, or none. Says whether that was a change."""
        if standing == self.standing(wallet):
            return False
        if standing:
            self.put(standing)
        else:
            self.remove(wallet)
        return True

    def put(self, standing: Standing) -> None:
        self.remove(standing.wallet)
        self._db.execute(_ADD_ROW, {"ranking": self._name, **standing._asdict()})
        for level in (BLOCK, SECTION):
            span = self._run(_RESIZE[level], at=standing.place, by=1).first()
            if span is None:
                self._add_span(level, FIRST, 1)
            elif span.size > MAX_ROWS[level]:
                self._split(level, span.start, span.size)

    def remove(self, wallet: str) -> None:
        if place := self._run(_REMOVE, whose=wallet).scalar():
            for resize in _RESIZE.values():
                self._run(resize, at=place, by=-1).close()

    def load(self, standings: Iterable[Standing]) -> None:
        """Add rows in bulk to a new ranking, which `index` then makes ready."""
        insert_many(self._db, STANDINGS, ((self._name, *standing) for standing in standings))

    def index(self, places: Iterable[bytes]) -> None:
        """Cut a loaded ranking into half-full spans, given all its places in order."""
        spans: dict[int, list[list[Any]]] = {BLOCK: [], SECTION: []}
        for number, place in enumerate(places):
            for level, cut in spans.items():
                if number % (MAX_ROWS[level] // 2) == 0:
                    cut.append([self._name, level, place if number else FIRST, 0])
                cut[-1][-1] += 1
        insert_many(self._db, SPANS, [*spans[BLOCK], *spans[SECTION]])

    def _seek(self, level: int, start: bytes, end: bytes, skip: int) -> tuple[bytes, bytes, int] | None:
        """Pass over `skip` rows from `start`. Gives the bounds of the span reached, and the rows left."""
        spans = self._run(_SPANS_FROM, of_level=level, at=start, end=end).all()
        for (span_start, size), (span_end, _) in pairwise([*spans, (end, 0)]):
            if skip < size:
                return span_start, span_end, skip
            skip -= size
        return None

    def _split(self, level: int, start: bytes, size: int) -> None:
        kept = size // 2
        if level == BLOCK:
            middle = self._rows_from(start, kept, 1)[0].place
        else:
            block = self._seek(BLOCK, start, END, kept)
            assert block
            middle, kept = block[0], kept - block[2]
        self._run(_RESIZE[level], at=start, by=kept - size).close()
        self._add_span(level, middle, size - kept)

    def _add_span(self, level: int, start: bytes, size: int) -> None:
        self._db.execute(_ADD_SPAN, {"ranking": self._name, "level": level, "start": start, "size": size})

    def _rows_from(self, start: bytes, skip: int, count: int) -> list[Standing]:
        return [Standing(*row) for row in self._run(_ROWS_FROM, at=start, skip=skip, count=count)]

    def _run(self, statement: Executable, **values: object) -> Result[*tuple[Any, ...]]:
        return self._db.execute(statement, {"name": self._name, **values})
