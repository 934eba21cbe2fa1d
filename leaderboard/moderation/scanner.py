"""Runs the detectors over each stored entry, apart from the feed, so that no accept waits for them."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, func, or_, select, update

from leaderboard.accepts import entries
from leaderboard.accepts.entries import ENTRIES
from leaderboard.accepts.records import Record, Verdict, read_record
from leaderboard.catalog import Game
from leaderboard.moderation import marks
from leaderboard.moderation.detectors import near_copies, staged, timing, top_places
from leaderboard.moderation.marks import Mark
from leaderboard.moderation.schema import FINGERPRINTS, SCANNED
from leaderboard.ratings.ladder import MATCHES
from leaderboard.ratings.meetings import DAY_MS
from leaderboard.runtime.clock import Clock
from leaderboard.solo import page_logs
from leaderboard.storage import Connection, Database, StorageError, upsert

ENTRIES_A_STEP = 20
POLL_S = 2
HOLDERS_OF_A_FINGERPRINT = 25
LOGS_TO_COMPARE = 8
WEEK_MS = 7 * DAY_MS

_HOLDERS = (
    select(FINGERPRINTS.c.entry)
    .where(FINGERPRINTS.c.fingerprint == bindparam("fingerprint"))
    .where(FINGERPRINTS.c.entry < bindparam("entry"))
    .order_by(FINGERPRINTS.c.entry)
    .limit(HOLDERS_OF_A_FINGERPRINT)
)
_OTHER_SIDE = {"win": "loss", "draw": "draw", "loss": "win"}

log = logging.getLogger(__name__)


class Seen(NamedTuple):
    id: int
    record: Record
    is_page: bool
    moves: list[list[int]]
    fingerprints: list[dict[str, int]]
    """As rows."""
    setup: int


class Scanner:
    def __init__(self, database: Database, games: Mapping[str, Game], clock: Clock) -> None:
        self._database = database
        self._games = games
        self._clock = clock

    async def keep_scanning(self) -> None:
        await self._database.leases.run("detectors", self._poll)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(POLL_S)
            with suppress(StorageError):
                await self.scan()

    async def scan(self) -> None:
        """Look at every entry so far. A step that is made twice marks nothing twice."""
        database = self._database
        while entry_ids := await database.read(_next_entries):
            began = time.monotonic()
            seen = await database.read(self._read, entry_ids)
            if rows := await database.read(self._rows_to_store, seen):
                await database.write(upsert, FINGERPRINTS, rows)
            await database.write(_finish, await database.read(self._detect, seen), entry_ids[-1])
            # A long backlog leaves most of the time to the players.
            await asyncio.sleep(2 * (time.monotonic() - began))

    def _read(self, db: Connection, entry_ids: Sequence[int]) -> list[Seen]:
        seen = []
        for entry_id, text in zip(entry_ids, entries.find_records(db, entry_ids), strict=True):
            try:
                record = read_record(text)
                game = self._games.get(record.verdict.game)
                is_page = game is not None and game.replay == "page"
                moves = _moves(record, is_page)
            except ValueError as error:
                log.warning("The detectors pass over entry %d: %r", entry_id, str(error))
                continue
            rows, setup = [], 0
            if game and game.players == 1:
                setup = _setup_number(game, record)
                rows = [_row(setup + each, entry_id) for each in near_copies.fingerprints(moves)]
            seen.append(Seen(entry_id, record, is_page, moves, rows, setup))
        return seen

    def _rows_to_store(self, db: Connection, seen: Sequence[Seen]) -> list[dict[str, int]]:
        """Most rounds have a seed of their own, so fingerprints are stored once a setup has two rounds.

        Those two also get a row for the setup alone, which tells the next that they are there.
        """
        rows, played = list[dict[str, int]](), dict[int, list[int]]()
        for each in (each for each in seen if each.fingerprints):
            setup_row = _row(each.setup, each.id)
            earlier = played.setdefault(each.setup, list(db.scalars(_HOLDERS, setup_row)))
            if len(earlier) < 2:
                rows.append(setup_row)
            if len(earlier) == 1:
                rows += [row for first in self._read(db, earlier) for row in first.fingerprints]
            if earlier:
                rows += each.fingerprints
            earlier.append(each.id)
        return rows

    def _detect(self, db: Connection, seen: Sequence[Seen]) -> list[Mark]:
        found: list[Mark] = []
        for each in seen:
            found += [
                *_odd_signals(each, self._games.get(each.record.verdict.game)),
                *_near_copy(db, each),
                *_staged(db, each),
            ]
        rankings = dict.fromkeys(top_places.ranking_of(db, self._games, each.record) for each in seen)
        for watched in filter(None, rankings):
            found += top_places.top_places(db, watched, self._clock())
        return found


def backlog(db: Connection) -> int:
    """How many entries the detectors have yet to see."""
    return db.scalar(select(func.count()).where(ENTRIES.c.id > select(SCANNED).scalar_subquery())) or 0


def _row(fingerprint: int, entry_id: int) -> dict[str, int]:
    return {"fingerprint": fingerprint % 2**47, "entry": entry_id}


def _next_entries(db: Connection) -> list[int]:
    unseen = select(ENTRIES.c.id).where(ENTRIES.c.id > select(SCANNED).scalar_subquery())
    entry_ids = db.scalars(unseen.order_by(ENTRIES.c.id).limit(ENTRIES_A_STEP)).all()
    return entries.in_batches(db, entry_ids)[0] if entry_ids else []


def _finish(db: Connection, found: Sequence[Mark], last_entry: int) -> None:
    db.execute(update(SCANNED).where(SCANNED.c.last_entry < last_entry).values(last_entry=last_entry))
    for mark in found:
        marks.add(db, mark)


def _moves(record: Record, is_page: bool) -> list[list[int]]:
    moves = [move for move in msgspec.json.decode(record.moves, type=list[list[int]]) if move]
    return page_logs.inputs(moves) if is_page else moves


def _setup_number(game: Game, record: Record) -> int:
    """A room only names a level and a seed, so a copy is found in any room that has them."""
    names = [name for name in game.setup_fields if name != "room" or not game.has_rooms]
    return near_copies.number_of([game.name, *map(record.fields.get, names)])


def _odd_signals(seen: Seen, game: Game | None) -> Iterator[Mark]:
    verdict = seen.record.verdict
    signals = verdict.signals
    if game and game.folder and verdict.opponent:
        signals = timing.thinking_signals(seen.moves, game.ticks_per_s)
    found = timing.odd_signals(signals, is_a_match=verdict.opponent is not None)
    # In a page, a held key or a moving mouse gives input at an even pace.
    if verdict.opponent is None and not seen.is_page:
        found += timing.even_pace(seen.moves[: near_copies.COMPARED_MOVES])
    if found:
        yield Mark(verdict.ticket_id, "odd_signals", verdict.ticket_id, " ".join(found), verdict.accepted_at)


def _near_copy(db: Connection, seen: Seen) -> Iterator[Mark]:
    """A player may repeat a line of their own, and an exact copy is ranked nowhere already."""
    verdict = seen.record.verdict
    shared = Counter(entry for row in seen.fingerprints for entry in db.scalars(_HOLDERS, row))
    if not shared:
        return
    by_others = select(ENTRIES.c.id).where(ENTRIES.c.id.in_(shared), ENTRIES.c.wallet != verdict.wallet)
    likeliest = sorted(db.scalars(by_others), key=lambda each: (-shared[each], each))[:LOGS_TO_COMPARE]
    for entry_id in sorted(likeliest):
        earlier = read_record(entries.find_records(db, [entry_id])[0])
        if earlier.verdict.log_hash == verdict.log_hash:
            return
        if detail := near_copies.likeness(seen.moves, _moves(earlier, seen.is_page)):
            ticket_id, original = verdict.ticket_id, earlier.verdict.ticket_id
            yield Mark(ticket_id, "near_copy", ticket_id, detail, verdict.accepted_at, related=original)
            return


def _staged(db: Connection, seen: Seen) -> Iterator[Mark]:
    """Each detector marks a pair at most once a week."""
    verdict = seen.record.verdict
    if verdict.opponent is None:
        return
    pair = sorted((verdict.wallet, verdict.opponent))
    for wallet in pair:
        recent = _recent_matches(db, verdict, seen.id, wallet)
        for name, detect in staged.DETECTORS.items() if recent else ():
            if detail := detect(recent):
                source = " ".join([name, verdict.game, *pair, str(verdict.accepted_at // WEEK_MS)])
                yield Mark(verdict.ticket_id, "staged", source, f"{wallet} {detail}.", verdict.accepted_at)


def _recent_matches(db: Connection, verdict: Verdict, entry_id: int, wallet: str) -> list[staged.Played]:
    """Up to this one. A tournament's count too, since two players can make tournaments of their own."""
    number = ENTRIES.c.id + 0  # This keeps the planner to the wallet's indexes, and off that of all entries.
    rows = db.execute(
        select(ENTRIES.c.id, ENTRIES.c.wallet, ENTRIES.c.opponent, MATCHES.c.result)
        .join_from(ENTRIES, MATCHES, (MATCHES.c.game == verdict.game) & (MATCHES.c.entry == ENTRIES.c.id))
        .where(or_(ENTRIES.c.wallet == wallet, ENTRIES.c.opponent == wallet), number <= entry_id)
        .order_by(number.desc())
        .limit(staged.RECENT_MATCHES)
    ).all()
    if not rows or rows[0].id != entry_id:
        return []
    return [
        staged.Played(second, result) if first == wallet else staged.Played(first, _OTHER_SIDE[result])
        for _, first, second, result in rows
    ]
