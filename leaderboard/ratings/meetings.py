"""Which matches are rated: not one in which a player never moved, and only a pair's first five of a day.

Hidden matches are counted too. So no review changes which matches are rated, or makes untrue what the
players were told.

The rule has a version, and a match stays under the one that held when it was logged:

0. Every match is rated.
1. A pair's meetings are limited, outside tournaments.
2. They are limited outside the operator's tournaments, and an unplayed match is unrated.
"""

from typing import NamedTuple

import msgspec
from sqlalchemy import Column, Index, bindparam, func, insert, select

from leaderboard.accepts.records import Record, Verdict
from leaderboard.storage import Connection, Integer, Text, insert_new, table

RULE_VERSION = 2
RATED_MEETINGS = 5
UNPLAYED = 0
"""Stands for a meeting's number where a player never moved."""
DAY_MS = 24 * 3_600_000
TOURNAMENT_PREFIX = "tournament:"


class PairDay(NamedTuple):
    game: str
    first: str
    second: str
    day: int
    """In UTC, from the start of 1970."""

    @classmethod
    def of(cls, game: str, wallet: str, opponent: str, at_ms: int) -> "PairDay":
        return cls(game, min(wallet, opponent), max(wallet, opponent), at_ms // DAY_MS)


def is_unplayed(record: Record) -> bool:
    """Whether a player of a match never moved.

    The signals count each side's `flips` in real time, and both sides' `moves` in a game of turns.
    A folder's log names the seat of each move, and an entry with no more than that is a resignation.
    """
    verdict = record.verdict
    if verdict.opponent is None:
        return False
    if record.fields.get("rules_hash"):
        moves = msgspec.json.decode(record.moves, type=list[list[int]])
        return len({move[1] for move in moves if move[2:]}) < 2
    signals = verdict.signals
    return 0 in (signals.get("flips"), signals.get("opponent_flips")) or signals.get("moves") in (0, 1)


def in_tournament(verdict: Verdict) -> bool:
    return (verdict.context or "").startswith(TOURNAMENT_PREFIX)


def uncounted_number(version: int, *, unplayed: bool, in_tournament: bool, exempt: bool) -> int | None:
    """What stands for a match's number, or None where it is counted as the pair's next meeting."""
    if version >= 2:
        return UNPLAYED if unplayed else 1 if exempt else None
    return 1 if in_tournament or version == 0 else None


def is_rated(meeting: int) -> bool:
    """`meeting` counts the matches of one `PairDay` from 1, in the order of their entries."""
    return UNPLAYED < meeting <= RATED_MEETINGS


# A match that is rated without being counted has no row.
MEETINGS = table(
    "meetings",
    Column("entry", Integer, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("game", "first", "second")),
    Column("day", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Index("meetings_by_pair", *PairDay._fields, "number"),
)
# The contexts of the games of the operator's tournaments.
EXEMPT = table("meetings_exempt", Column("context", Text, primary_key=True))
# One row: the end of version 0.
START = table("meetings_start", Column("last_entry_before", Integer, nullable=False))
# The end of version 1 in each game, on a site that had it.
FIRST_RULE_END = table(
    "meetings_first_rule_end",
    Column("game", Text, primary_key=True),
    Column("last_entry", Integer, nullable=False),
)


_SO_FAR = select(func.max(MEETINGS.c.number)).where(
    *(MEETINGS.c[name] == bindparam(name) for name in PairDay._fields)
)
_RULE_ENDS = select(
    START.c.last_entry_before,
    select(FIRST_RULE_END.c.last_entry).where(FIRST_RULE_END.c.game == bindparam("game")).scalar_subquery(),
)


def exempt(db: Connection, context: str) -> None:
    """Have the match with this context rated however often its players have met."""
    insert_new(db, EXEMPT, {"context": context})


def is_exempt(db: Connection, context: str | None) -> bool:
    return context is not None and db.scalar(select(EXEMPT).filter_by(context=context)) is not None


def meetings_so_far(db: Connection, pair: PairDay) -> int:
    return db.scalar(_SO_FAR, pair._asdict()) or 0


def count_meeting(db: Connection, entry_id: int, record: Record) -> None:
    verdict = record.verdict
    assert verdict.opponent
    pair = PairDay.of(verdict.game, verdict.wallet, verdict.opponent, verdict.accepted_at)
    number = uncounted_number(
        _version_for(db, verdict.game, entry_id),
        unplayed=is_unplayed(record),
        in_tournament=in_tournament(verdict),
        exempt=is_exempt(db, verdict.context),
    )
    if number in (None, UNPLAYED):
        number = meetings_so_far(db, pair) + 1 if number is None else number
        db.execute(insert(MEETINGS), {"entry": entry_id, **pair._asdict(), "number": number})


def _version_for(db: Connection, game: str, entry_id: int) -> int:
    ends = db.execute(_RULE_ENDS, {"game": game}).one()
    return next((version for version, end in enumerate(ends) if entry_id <= (end or 0)), RULE_VERSION)
