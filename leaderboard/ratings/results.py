"""A ladder and its verified matches, as the public sees them."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType
from sqlalchemy import bindparam, func, select

from leaderboard.accepts import entries
from leaderboard.accepts.entries import ENTRIES, VISIBLE
from leaderboard.accepts.records import read_record
from leaderboard.boards.ranking import Ranking
from leaderboard.boards.selection import Selection
from leaderboard.identity.players import Player, find_player, find_players
from leaderboard.ratings.ladder import HISTORY, Ladder, find_skills
from leaderboard.ratings.meetings import MEETINGS, UNPLAYED, is_rated
from leaderboard.ratings.rebuild import outdated
from leaderboard.ratings.skill import Skill
from leaderboard.storage import Connection, Database, Integer
from rules import Outcome

PAGE_ROWS = 20
DOWNLOAD_BATCH_RECORDS = 500

_OF_EDITION = HISTORY.c.edition == bindparam("edition")
_IDS = bindparam("ids", type_=Integer, expanding=True)
_PLAYED = (
    select(HISTORY.c.entry)
    .where(_OF_EDITION, HISTORY.c.wallet == bindparam("wallet"), HISTORY.c.number <= bindparam("newest"))
    .order_by(HISTORY.c.number.desc())
    .limit(bindparam("count"))
)
_CHANGES = select(HISTORY).where(_OF_EDITION, HISTORY.c.entry.in_(_IDS))
_VISIBLE_RECORDS = (
    select(ENTRIES.c.id, ENTRIES.c.record, func.coalesce(MEETINGS.c.number, 1))
    .outerjoin(MEETINGS, MEETINGS.c.entry == ENTRIES.c.id)
    .where(ENTRIES.c.id.in_(_IDS), VISIBLE)
)
_ENTRY = select(ENTRIES.c.id).where(ENTRIES.c.ticket_id == bindparam("ticket_id"))


class Standing(Struct):
    player: Player
    rank: int
    rating: int
    wins: int
    draws: int
    losses: int


class Page(Struct):
    total: int
    page_rows: int
    rows: list[Standing]
    rebuilding: bool
    """It has yet to follow a review."""


class Seat(Struct):
    player: Player
    rating: int
    """After the match."""
    change: int


class Result(Struct):
    ticket_id: str
    accepted_at: int
    witnessed: bool
    rated: bool
    unrated_because: Literal["unplayed", "meetings"] | None
    seats: list[Seat]
    """The first player's, and the second's."""
    outcome: Outcome
    moves: msgspec.Raw
    seed: int | UnsetType
    """Only in a game that has one."""
    setup: dict[str, Any]
    """What its rules start from."""


class History(Struct):
    player: Player
    standing: Standing | None
    """None until a match is rated."""
    total: int
    page_rows: int
    rows: list[Result]


def ladder_page(db: Connection, ladder: Ladder, selection: Selection) -> Page:
    edition = ladder.shown(db)
    selected = selection.of(Ranking(db, edition))
    ranked = {standing.wallet: rank for rank, standing in selected.rows}
    players, skills = find_players(db, ranked), find_skills(db, edition, list(ranked))
    rows = [_standing(players[wallet], rank, skills[wallet]) for wallet, rank in ranked.items()]
    return Page(selected.total, selection.size, rows, ladder.game in outdated(db))


def history_page(db: Connection, ladder: Ladder, wallet: str, page: int) -> History:
    """A wallet's matches, the newest first."""
    edition, player = ladder.shown(db), find_player(db, wallet)
    rank = Ranking(db, edition).rank(wallet)
    skill = find_skills(db, edition, [wallet]).get(wallet, Skill())
    standing = None if rank is None else _standing(player, rank, skill)
    newest = skill.matches - (page - 1) * PAGE_ROWS
    played = db.scalars(_PLAYED, {"edition": edition, "wallet": wallet, "newest": newest, "count": PAGE_ROWS})
    rows = _results(db, ladder, edition, played.all())
    return History(player, standing, skill.matches, PAGE_ROWS, rows)


def find_result(db: Connection, ladder: Ladder, ticket_id: str) -> Result | None:
    entry_ids = db.scalars(_ENTRY, {"ticket_id": ticket_id}).all()
    return next(iter(_results(db, ladder, ladder.shown(db), entry_ids)), None)


async def records(database: Database, ladder: Ladder) -> AsyncIterator[list[bytes]]:
    """The feed's record of each rated match, in the order that they were rated."""
    entry_id = 0
    while matches := await database.read(ladder.matches_after, entry_id, DOWNLOAD_BATCH_RECORDS):
        async for batch in entries.stream_records(database, [each.entry for each in matches if each.rated]):
            yield batch
        entry_id = matches[-1].entry


def _standing(player: Player, rank: int, skill: Skill) -> Standing:
    return Standing(player, rank, skill.rating, skill.wins, skill.draws, skill.losses)


def _results(db: Connection, ladder: Ladder, edition: str, entry_ids: Sequence[int]) -> list[Result]:
    """A match that a review has hidden is left out at once, though a rebuild has yet to unrate it."""
    changes = db.execute(_CHANGES, {"edition": edition, "ids": entry_ids}).all()
    players = find_players(db, {row.wallet for row in changes})
    seats = {(row.entry, row.wallet): Seat(players[row.wallet], row.rating, row.change) for row in changes}
    results = {}
    for entry_id, text, meeting in db.execute(
        _VISIBLE_RECORDS, {"ids": list({row.entry for row in changes})}
    ):
        record = read_record(text)
        verdict = record.verdict
        both = [seats[entry_id, str(wallet)] for wallet in (verdict.wallet, verdict.opponent)]
        results[entry_id] = Result(
            verdict.ticket_id,
            verdict.accepted_at,
            verdict.witnessed,
            is_rated(meeting),
            None if is_rated(meeting) else "unplayed" if meeting == UNPLAYED else "meetings",
            both,
            verdict.outcome,
            record.moves,
            record.fields.get("seed", UNSET),
            {
                name: record.fields[name]
                for name in ladder.setup_fields
                if record.fields.get(name) is not None
            },
        )
    return [results[entry_id] for entry_id in entry_ids if entry_id in results]
