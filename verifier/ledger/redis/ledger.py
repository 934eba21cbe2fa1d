"""The Redis ledger: sends each ticket to its part, and merges the parts' feeds."""

import asyncio
import heapq
from collections.abc import Awaitable, Iterable
from itertools import count
from typing import TypeVar, cast
from zlib import crc32

from redis.crc import REDIS_CLUSTER_HASH_SLOTS, key_slot

from verifier.ledger.batcher import Batcher
from verifier.ledger.clock_steps import ClockSteps
from verifier.ledger.contract import (
    PAGE_BYTES,
    Claim,
    CursorGone,
    Entry,
    LedgerAway,
    LedgerSettings,
    Page,
    Played,
    Take,
    look_at,
)
from verifier.ledger.cursor import Position, read_cursor, write_cursor
from verifier.ledger.deadline import answer_in_time
from verifier.ledger.heartbeat import Warnings
from verifier.ledger.redis.link import Deployment
from verifier.ledger.redis.part import Part
from verifier.ledger.redis.topology import Topology
from verifier.ledger.redis.url import read_url
from verifier.protocol.clock import Clock

CLUSTER_PARTS = 16
"""Part of the stored format: with another count, a used ticket would be sought in the wrong place."""

Result = TypeVar("Result")


def cluster_tags() -> list[str]:
    """Give one hash tag in each equal range of slots, so that equal shards get about equal shares."""
    width = REDIS_CLUSTER_HASH_SLOTS // CLUSTER_PARTS
    return [
        next(tag for tag in map(str, count()) if key_slot(tag.encode()) // width == part)
        for part in range(CLUSTER_PARTS)
    ]


def part_number(ticket_id: str, parts: int) -> int:
    """A note under the name `TICKET_ID:…` goes to its ticket's part."""
    return crc32(ticket_id.partition(":")[0].encode()) % parts


class RedisLedger:
    def __init__(self, settings: LedgerSettings, clock: Clock) -> None:
        url = read_url(settings.redis_url or "", settings.redis_password)
        self._topology = Topology(url)
        deployment = Deployment(settings, url, self._topology, clock, Warnings(), ClockSteps(clock))
        self.parts = [Part(deployment, tag) for tag in (cluster_tags() if url.mode == "cluster" else ["all"])]
        self._checks: Batcher[None, None] = Batcher(self._check)

    async def start(self) -> None:
        await _all(part.heartbeat.start() for part in self.parts)

    def stamp(self, ticket_id: str) -> str | None:
        return self._part_of(ticket_id).timeline.stamp()

    def claim(self, claim: Claim) -> Awaitable[Entry | Played | None]:
        return self._part_of(claim.ticket_id).claims.submit(claim, len(claim.record))

    async def take(self, take: Take) -> Played | None:
        return await self._part_of(take.ticket_id).takes.submit(take)

    async def played(
        self, ticket_id: str, issued_at_ms: int, remember_until_ms: int, stamp: str | None = None
    ) -> Played | None:
        return await self.take(look_at(ticket_id, issued_at_ms, remember_until_ms, stamp))

    async def find(self, ticket_id: str) -> Entry | None:
        return await self._part_of(ticket_id).finds.submit(ticket_id)

    async def feed(self, after: str | None, limit: int) -> Page:
        positions = self._positions(after)
        async with answer_in_time():
            records = await self._read_on(positions, limit)
        return Page(records, write_cursor([positions[index] for index in range(len(self.parts))]))

    async def hold(self, reader: str, after: str | None) -> None:
        positions = self._positions(after)
        async with answer_in_time():
            await _all(part.hold(reader, positions.get(index)) for index, part in enumerate(self.parts))

    async def check(self) -> None:
        await self._checks.submit(None)

    async def close(self) -> None:
        await self._checks.close()
        await _all(part.close() for part in self.parts)
        await self._topology.close()

    def _positions(self, cursor: str | None) -> dict[int, Position]:
        return {} if cursor is None else dict(enumerate(read_cursor(cursor, len(self.parts))))

    def _part_of(self, ticket_id: str) -> Part:
        return self.parts[part_number(ticket_id, len(self.parts))]

    async def _check(self, checks: list[None]) -> list[None]:
        await _all(part.check() for part in self.parts)
        return checks

    async def _read_on(self, positions: dict[int, Position], limit: int) -> list[bytes]:
        """Read a page, and move the positions past it.

        The parts advance evenly and oldest first. One that was left behind would be trimmed under its reader.
        """
        records: list[bytes] = []
        bytes_left = PAGE_BYTES
        unread = list(range(len(self.parts)))
        while unread:
            shares = (limit - len(records) - 1) // len(unread) + 1, bytes_left // len(unread) + 1
            stretches = await _all(self.parts[index].read(positions.get(index), *shares) for index in unread)
            found = dict(zip(unread, stretches, strict=True))
            positions.update({index: stretch.start for index, stretch in found.items()})
            tagged = ([(index, *record) for record in stretch.records] for index, stretch in found.items())
            for index, position, record in heapq.merge(*tagged, key=lambda item: item[1].at_ms):
                records.append(record or await self.parts[index].read_long(positions[index]))
                positions[index] = position
                bytes_left -= len(records[-1])
                if len(records) >= limit or bytes_left <= 0:
                    return records
            unread = [index for index, stretch in found.items() if stretch.records and not stretch.is_last]
        return records


async def _all(calls: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like `gather`, but leave nothing running after a failure, and raise a lasting one before an outage."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    if errors := [result for result in results if isinstance(result, BaseException)]:
        if gone := [error for error in errors if isinstance(error, CursorGone)]:
            raise CursorGone(missed=sum(error.missed or 0 for error in gone) or None)
        raise min(errors, key=lambda error: isinstance(error, LedgerAway))
    return cast(list[Result], results)
