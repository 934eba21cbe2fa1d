"""The SQLite ledger as the event loop sees it: each batch is one transaction on another thread."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from verifier.ledger.batcher import Batcher
from verifier.ledger.clock_steps import ClockSteps
from verifier.ledger.contract import Claim, Entry, LedgerAway, LedgerSettings, Page, Played, Take, look_at
from verifier.ledger.cursor import read_cursor
from verifier.ledger.deadline import answer_in_time
from verifier.ledger.heartbeat import Heartbeat, Warnings
from verifier.ledger.retention import Retention
from verifier.ledger.sqlite import queries, readers
from verifier.ledger.sqlite.store import Store
from verifier.ledger.sqlite.upkeep import Upkeep
from verifier.protocol.clock import Clock

Result = TypeVar("Result")


class SqliteLedger:
    def __init__(self, settings: LedgerSettings, clock: Clock) -> None:
        warnings = Warnings()
        self._store = Store(settings.data_dir, clock)
        self._upkeep = Upkeep(self._store, Retention(settings, warnings), ClockSteps(clock))
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="ledger")
        self._closed = False
        self._claims: Batcher[Claim, Entry | Played | None] = Batcher(partial(self._transact, queries.claim))
        self._takes: Batcher[Take, Played | None] = Batcher(partial(self._transact, queries.take))
        self._finds: Batcher[str, Entry | None] = Batcher(partial(self._transact, queries.find))
        self._checks: Batcher[None, None] = Batcher(self._check)
        self._heartbeat = Heartbeat(partial(self._on_thread, self._upkeep.beat), warnings)

    async def start(self) -> None:
        await self._heartbeat.start()

    def stamp(self, ticket_id: str) -> str | None:
        return self._store.timeline.stamp()

    def claim(self, claim: Claim) -> Awaitable[Entry | Played | None]:
        return self._claims.submit(claim, len(claim.record))

    async def take(self, take: Take) -> Played | None:
        return await self._takes.submit(take)

    async def played(
        self, ticket_id: str, issued_at_ms: int, remember_until_ms: int, stamp: str | None = None
    ) -> Played | None:
        return await self.take(look_at(ticket_id, issued_at_ms, remember_until_ms, stamp))

    async def find(self, ticket_id: str) -> Entry | None:
        return await self._finds.submit(ticket_id)

    async def feed(self, after: str | None, limit: int) -> Page:
        position = None if after is None else read_cursor(after, parts=1)[0]
        async with answer_in_time():
            return await self._transact(queries.feed, position, limit)

    async def hold(self, reader: str, after: str | None) -> None:
        position = None if after is None else read_cursor(after, parts=1)[0]
        async with answer_in_time():
            # A full disk must not keep out the reader whose reading would free it.
            with suppress(LedgerAway):
                await self._transact(readers.hold, reader, position)

    async def check(self) -> None:
        await self._checks.submit(None)

    async def close(self) -> None:
        if self._closed:
            return
        await self._heartbeat.stop()
        await asyncio.gather(
            self._claims.close(), self._takes.close(), self._finds.close(), self._checks.close()
        )
        self._closed = True
        with suppress(LedgerAway, OSError):
            await asyncio.wrap_future(self._thread.submit(self._store.close))
        self._thread.shutdown()

    async def _check(self, checks: list[None]) -> list[None]:
        await self._on_thread(self._upkeep.check)
        return checks

    async def _transact(self, query: Callable[..., Result], *arguments: object) -> Result:
        def run() -> Result:
            with self._store.transaction() as work:
                return query(work, *arguments)

        return await self._on_thread(run)

    async def _on_thread(self, run: Callable[[], Result]) -> Result:
        if self._closed:
            raise LedgerAway("The ledger is closed.")
        return await asyncio.get_running_loop().run_in_executor(self._thread, run)
