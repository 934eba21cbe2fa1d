"""A game's ladder: ratings from its visible matches, in the order that they came.

Ratings are kept in numbered editions, of which one is shown. A rebuild makes a new one beside it.
"""

from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Column, Index, bindparam, func, select, update

from leaderboard.accepts.entries import ENTRIES, NOT_HIDDEN
from leaderboard.accepts.records import Record
from leaderboard.boards.ranking import Ranking, Standing, ordered
from leaderboard.identity.erased import is_erased
from leaderboard.ratings.meetings import MEETINGS, count_meeting, is_rated
from leaderboard.ratings.skill import Skill, after_match, after_unrated_match
from leaderboard.storage import Connection, Integer, Real, Text, insert_new, table, upsert

# The shown edition is out of date while it is not the latest. `steps` grows as a rebuild works.
LADDERS = table(
    "ladders",
    Column("game", Text, primary_key=True),
    Column("shown", Integer, nullable=False, default=0),
    Column("latest", Integer, nullable=False, default=0),
    Column("steps", Integer, nullable=False, default=0),
    clustered=True,
)
# Every match that a ladder was given, hidden or not. The result is the first player's.
MATCHES = table(
    "ladder_matches",
    Column("game", Text, primary_key=True),
    Column("entry", Integer, primary_key=True),
    Column("result", Text, nullable=False),
    clustered=True,
)
RATINGS = table(
    "ratings",
    Column("edition", Text, primary_key=True),
    Column("wallet", Text, primary_key=True),
    Column("mu", Real, nullable=False),
    Column("sigma", Real, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("rating", "wins", "draws", "losses")),
    Column("unrated", Integer, nullable=False, server_default="0"),
    clustered=True,
)
# `number` counts a wallet's matches from 1, so that any page of them is found at once.
HISTORY = table(
    "rating_history",
    Column("edition", Text, primary_key=True),
    Column("entry", Integer, primary_key=True),
    Column("wallet", Text, primary_key=True),
    *(Column(name, Integer, nullable=False) for name in ("number", "rating", "change")),
    Index("rating_history_by_wallet", "edition", "wallet", "number"),
    clustered=True,
)


_SHOWN = select(LADDERS.c.shown).where(LADDERS.c.game == bindparam("game"))
_SKILLS = select(RATINGS.c.wallet, *(RATINGS.c[name] for name in Skill._fields)).where(
    RATINGS.c.edition == bindparam("edition"), RATINGS.c.wallet.in_(bindparam("wallets", expanding=True))
)
_NEXT = (
    select(MATCHES.c.entry, MATCHES.c.result)
    .where(MATCHES.c.game == bindparam("game"), MATCHES.c.entry > bindparam("after"))
    .order_by(MATCHES.c.entry)
    .limit(bindparam("count"))
    .subquery()
)
_MATCHES_AFTER = (
    select(_NEXT.c.entry, ENTRIES.c.wallet, ENTRIES.c.opponent, _NEXT.c.result, NOT_HIDDEN.label("visible"))
    .add_columns(func.coalesce(MEETINGS.c.number, 1))
    .join_from(_NEXT, ENTRIES, ENTRIES.c.id == _NEXT.c.entry)
    .outerjoin(MEETINGS, MEETINGS.c.entry == _NEXT.c.entry)
    .order_by(_NEXT.c.entry)
)


class Match(NamedTuple):
    entry: int
    wallet: str
    opponent: str
    result: str
    visible: bool
    meeting: int = 1
    """Its number among the pair's matches of the day, or its `uncounted_number`."""

    @property
    def rated(self) -> bool:
        return self.visible and is_rated(self.meeting)


class Change(NamedTuple):
    """A row of the history, without its edition."""

    entry: int
    wallet: str
    number: int
    rating: int
    change: int


@dataclass(frozen=True)
class Ladder:
    game: str
    setup_fields: Sequence[str] = ()
    """What its results show of their setups, for a replay."""

    @property
    def name(self) -> str:
        return f"{self.game} ladder"

    def edition(self, number: int) -> str:
        """What an edition's ratings, history and ranking are stored under. These names sort by number."""
        return f"{self.name} {number:09}"

    def shown(self, db: Connection) -> str:
        return self.edition(db.scalar(_SHOWN, {"game": self.game}) or 0)

    def ratings_of(self, db: Connection, wallets: Sequence[str]) -> dict[str, int]:
        """Of those among them who stand on the ladder."""
        skills = find_skills(db, self.shown(db), wallets)
        return {wallet: skill.rating for wallet, skill in skills.items() if is_ranked(wallet, skill)}

    def count(self, db: Connection, entry_id: int, record: Record) -> None:
        verdict = record.verdict
        if verdict.opponent not in (None, verdict.wallet):
            insert_new(db, MATCHES, {"game": self.game, "entry": entry_id, "result": verdict.outcome.result})
            count_meeting(db, entry_id, record)
            add_matches(db, self.shown(db), self.matches_after(db, entry_id - 1, 1))

    def outdate(self, db: Connection) -> int:
        """Call for a new edition, in place of any that is being made, and give its number."""
        insert_new(db, LADDERS, {"game": self.game})
        raised = update(LADDERS).where(LADDERS.c.game == self.game).values(latest=LADDERS.c.latest + 1)
        return int(db.execute(raised.returning(LADDERS.c.latest)).scalar_one())

    def matches_after(self, db: Connection, entry_id: int, count: int) -> Sequence[Match]:
        rows = db.execute(_MATCHES_AFTER, {"game": self.game, "after": entry_id, "count": count})
        return [Match(*row) for row in rows]


def games_with_matches(db: Connection) -> Sequence[str]:
    return db.scalars(select(MATCHES.c.game).distinct().order_by(MATCHES.c.game)).all()


def find_skills(db: Connection, edition: str, wallets: Sequence[str]) -> dict[str, Skill]:
    rows = db.execute(_SKILLS, {"edition": edition, "wallets": wallets})
    return {wallet: Skill(*figures) for wallet, *figures in rows}


def rate(skills: MutableMapping[str, Skill], matches: Sequence[Match]) -> list[Change]:
    """Move the skills by each visible match in turn. An unrated one is in the history, with no change."""
    changes = []
    for entry, first, second, result, visible, meeting in matches:
        if visible:
            before = skills.get(first, Skill()), skills.get(second, Skill())
            after = after_match(*before, result) if is_rated(meeting) else map(after_unrated_match, before)
            for wallet, old, new in zip((first, second), before, after, strict=True):
                skills[wallet] = new
                changes.append(Change(entry, wallet, new.matches, new.rating, new.rating - old.rating))
    return changes


def is_ranked(wallet: str, skill: Skill) -> bool:
    return skill.rated_matches > 0 and not is_erased(wallet)


def standing_of(wallet: str, rating: int, last_entry: int) -> Standing:
    """Equal ratings stand in the order of their wallets."""
    return Standing(ordered(-rating) + wallet.encode(), wallet, last_entry)


def add_matches(db: Connection, edition: str, matches: Sequence[Match]) -> None:
    skills = find_skills(db, edition, [wallet for each in matches for wallet in (each.wallet, each.opponent)])
    changes = rate(skills, matches)
    upsert(db, HISTORY, [{"edition": edition, **change._asdict()} for change in changes])
    for wallet, last in {change.wallet: change for change in changes}.items():
        upsert(db, RATINGS, {"edition": edition, "wallet": wallet, **skills[wallet]._asdict()})
        if is_ranked(wallet, skills[wallet]):
            Ranking(db, edition).put(standing_of(wallet, last.rating, last.entry))
