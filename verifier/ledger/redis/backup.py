"""Copies a Redis ledger's used tickets and feed into a backup file, and back."""

import asyncio
import heapq
import sqlite3
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, closing
from hashlib import blake2b
from pathlib import Path
from typing import Any

from verifier.ledger.batcher import BATCH_BYTES, BATCH_ITEMS
from verifier.ledger.contract import LedgerSettings, LedgerUnfit
from verifier.ledger.redis import scripts
from verifier.ledger.redis.ledger import RedisLedger, part_number
from verifier.ledger.redis.part import Part, read_entry, write_entry
from verifier.ledger.sqlite import schema
from verifier.ledger.sqlite.backup import new_file, open_to_read
from verifier.ledger.sqlite.history import History
from verifier.packing import pack, unpack
from verifier.protocol.clock import Clock

_PATIENCE_S = 30
_ENTRY_KEPT_MS = 86_400_000
"""A restored ticket is void without its entry, which is kept only to answer retries."""
_RECORDS_A_READ = 32

Row = tuple[Any, ...]


async def back_up(settings: LedgerSettings, file: Path, clock: Clock) -> None:
    """Read the ledger with plain commands, which change nothing in it."""
    async with _parts(settings, clock) as parts:
        await _require_ledger(parts)
        with new_file(file) as draft, closing(sqlite3.connect(draft, isolation_level=None)) as backup:
            now_ms = clock()
            schema.upgrade(backup, 0, now_ms)
            backup.executescript("PRAGMA journal_mode = OFF; BEGIN;")
            schema.write_history(backup, History(era="0" * 12, now_ms=now_ms))
            # The feed first, so that every record's ticket is in the backup too.
            async for record in _oldest_first([_records(part) for part in parts]):
                backup.execute("INSERT INTO feed (at_ms, record) VALUES (?, ?)", (now_ms, record))
            for part in parts:
                async for rows in _entries(part, now_ms + _ENTRY_KEPT_MS):
                    backup.executemany("REPLACE INTO tickets VALUES (?, ?, ?, ?)", rows)
            backup.execute("COMMIT")


async def restore(file: Path, settings: LedgerSettings, clock: Clock) -> None:
    """Declare a loss, and add what the backup holds and Redis lacks. Nothing in Redis is replaced."""
    with closing(open_to_read(file, check=True)) as backup:
        async with _parts(settings, clock) as parts:
            for part in parts:
                await _write(part, scripts.DECLARE_LOSS, (), ())
            held = {_digest(record) for part in parts async for _, record in _records(part)}
            for rows in _batches(backup.execute("SELECT ticket_id, claim_id, verdict FROM tickets")):
                for number, part in enumerate(parts):
                    await _add_entries(
                        part, [row for row in rows if part_number(row[0], len(parts)) == number]
                    )
            records = backup.execute("SELECT record FROM feed ORDER BY number")
            for number, rows in enumerate(_batches(row for row in records if _digest(row[0]) not in held)):
                await _write(
                    parts[number % len(parts)], scripts.RESTORE, (), [0, *(pack(row[0]) for row in rows)]
                )


async def declare_loss(settings: LedgerSettings, clock: Clock) -> None:
    async with _parts(settings, clock) as parts:
        await _require_ledger(parts)
        for part in parts:
            await _write(part, scripts.DECLARE_LOSS, (), ())


@asynccontextmanager
async def _parts(settings: LedgerSettings, clock: Clock) -> AsyncIterator[list[Part]]:
    """With no heartbeat, which would trim the feed by a `--keep-feed` that nobody gave."""
    ledger = RedisLedger(settings, clock)
    try:
        yield ledger.parts
    finally:
        await ledger.close()


async def _require_ledger(parts: list[Part]) -> None:
    if not any([await _read(part, "GET", part.history_key) for part in parts]):
        raise LedgerUnfit("This Redis holds no ledger. Check the host and the database in --redis.")


async def _records(part: Part) -> AsyncIterator[tuple[int, bytes]]:
    """Give the records up to the newest one that there is now, each with its time."""
    after = "-"
    for last_id, _ in await _read(part, "XREVRANGE", part.feed_key, "+", "-", "COUNT", 1):
        while found := await _read(part, "XRANGE", part.feed_key, after, last_id, "COUNT", _RECORDS_A_READ):
            for record_id, (_, record) in found:
                yield int(record_id.partition(b"-")[0]), unpack(record)
            after = f"({found[-1][0].decode()}"


async def _oldest_first(feeds: list[AsyncIterator[tuple[int, bytes]]]) -> AsyncIterator[bytes]:
    heads = [(head[0], n, head[1]) for n, feed in enumerate(feeds) if (head := await anext(feed, None))]
    heapq.heapify(heads)
    while heads:
        _, n, record = heapq.heappop(heads)
        yield record
        if head := await anext(feeds[n], None):
            heapq.heappush(heads, (head[0], n, head[1]))


async def _entries(part: Part, keep_until_ms: int) -> AsyncIterator[list[Row]]:
    cursor, start = None, len(part.ticket_prefix)
    while cursor != b"0":
        cursor, found = await _read(
            part, "SCAN", cursor or 0, "MATCH", f"{part.ticket_prefix}*", "COUNT", 1000
        )
        if keys := [key for key in found if not key.endswith(b":log")]:
            yield [
                (key[start:].decode(), entry.claim_id, keep_until_ms, entry.verdict)
                for key, stored in zip(keys, await _read(part, "MGET", *keys), strict=True)
                if (entry := read_entry(stored))
            ]


async def _add_entries(part: Part, rows: list[Row]) -> None:
    if rows:
        entries = [write_entry(claim_id, verdict) for _, claim_id, verdict in rows]
        await _write(
            part, scripts.RESTORE, [part.ticket_prefix + row[0] for row in rows], [_ENTRY_KEPT_MS, *entries]
        )


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row[-1])
        if len(batch) == BATCH_ITEMS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _digest(record: bytes) -> bytes:
    return blake2b(record, digest_size=16).digest()


async def _read(part: Part, *command: str | bytes | int) -> Any:
    async with asyncio.timeout(_PATIENCE_S):
        return await part.command(command)


async def _write(part: Part, script: scripts.Script, keys: Iterable[str], arguments: Iterable[Any]) -> None:
    async with asyncio.timeout(_PATIENCE_S):
        await part.run(script, list(keys), list(arguments))
