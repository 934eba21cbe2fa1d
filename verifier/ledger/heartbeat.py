"""Visits the ledger even when no request does, so that a loss is noticed and old records are trimmed."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from verifier.ledger.contract import LedgerAway, LedgerUnfit
from verifier.ledger.deadline import answer_in_time

BEAT_S = 0.5

log = logging.getLogger("verifier.ledger")


class Warnings:
    """Says each thing once, however many beats and shards come across it."""

    def __init__(self) -> None:
        self._said: set[str] = set()
        self._away: set[object] = set()

    def once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            log.warning(message)

    def away(self, part: object, why: LedgerAway) -> None:
        if not self._away:
            log.warning("The ledger is away, so no round can be accepted. %s", why)
        self._away.add(part)

    def answers(self, part: object) -> None:
        if self._away == {part}:
            log.info("The ledger answers again.")
        self._away.discard(part)


def warn_of_loss(cause: str) -> None:
    log.warning("The ledger may have lost writes: %s. Unused tickets issued until now are void.", cause)


class Heartbeat:
    def __init__(self, beat: Callable[[], Awaitable[object]], warnings: Warnings) -> None:
        self._beat = beat
        self._warnings = warnings
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        """Beat once, raising `LedgerUnfit` if that is what it finds, and go on in the background."""
        away = await self._beat_once()
        if away and isinstance(away.__cause__, LedgerUnfit):
            raise LedgerUnfit(str(away)) from None
        self._report(away)
        self._task = asyncio.create_task(self._keep_beating())

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_S)
            try:
                self._report(await self._beat_once())
            except Exception:
                log.exception("The ledger's heartbeat failed.")

    async def _beat_once(self) -> LedgerAway | None:
        try:
            async with answer_in_time():
                await self._beat()
        except LedgerAway as away:
            return away
        return None

    def _report(self, away: LedgerAway | None) -> None:
        if away:
            self._warnings.away(self, away)
        else:
            self._warnings.answers(self)
