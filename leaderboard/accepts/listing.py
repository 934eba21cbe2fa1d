"""An operator's list of entries, chosen and sorted by their signals."""

import operator
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, func, or_, select

from leaderboard.accepts.entries import ENTRIES, NOT_HIDDEN, REVIEWED
from leaderboard.storage import Connection, json_number

COLUMNS = ("score", "accepted_at")
COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


class NotFound(LookupError):
    """No entry, wallet or signal has that name. The message says which."""


class Condition(Struct):
    figure: str
    comparison: str
    """One of `COMPARISONS`."""
    value: int


class Listed(Struct, omit_defaults=True):
    ticket_id: str
    game: str
    wallet: str
    opponent: str | None
    score: int
    accepted_at: int
    signals: dict[str, int]
    copy: bool
    hidden: bool
    reviewed: bool = False


def list_entries(
    db: Connection,
    *,
    game: str | None,
    wallet: str | None,
    conditions: Sequence[Condition],
    hidden_only: bool,
    sort: str,
    ascending: bool,
    limit: int,
) -> list[Listed]:
    order = _figure(db, sort)
    query = (
        select(*(ENTRIES.c[name] for name in Listed.__struct_fields__ if name in ENTRIES.c))
        .add_columns(ENTRIES.c.copy_of.is_not(None).label("copy"), (~NOT_HIDDEN).label("hidden"))
        .add_columns(REVIEWED.label("reviewed"))
        .where(*(COMPARISONS[each.comparison](_figure(db, each.figure), each.value) for each in conditions))
        .where(order.is_not(None))
        .order_by(order.asc() if ascending else order.desc(), ENTRIES.c.id)
        .limit(limit)
    )
    if game:
        query = query.where(func.lower(ENTRIES.c.game) == game.lower())
    if wallet:
        query = query.where(or_(ENTRIES.c.wallet == wallet, ENTRIES.c.opponent == wallet))
    if hidden_only:
        query = query.where(~NOT_HIDDEN)
    rows = db.execute(query)
    return [Listed(**{**row._asdict(), "signals": msgspec.json.decode(row.signals)}) for row in rows]


def stored_games(db: Connection) -> set[str]:
    return set(db.scalars(select(ENTRIES.c.game).distinct()))


def _figure(db: Connection, name: str) -> ColumnElement[int]:
    """A column, or a signal that the entries themselves have."""
    if name in COLUMNS:
        return ENTRIES.c[name]
    signal = json_number(db, ENTRIES.c.signals, name)
    if name.isidentifier() and db.scalar(select(ENTRIES.c.id).where(signal.is_not(None)).limit(1)):
        return signal
    latest = select(func.max(ENTRIES.c.id)).group_by(ENTRIES.c.game)
    signals = db.scalars(select(ENTRIES.c.signals).where(ENTRIES.c.id.in_(latest)).order_by(ENTRIES.c.id))
    names = dict.fromkeys([*COLUMNS, *(key for text in signals for key in msgspec.json.decode(text))])
    raise NotFound(f"No entry has a signal named {name!r}. Use one of: {', '.join(names)}.")
