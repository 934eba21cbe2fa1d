"""Starts matches, ends them by time and sees their results to the verifier, on one process at a time."""

import asyncio
import logging
from contextlib import suppress

from leaderboard.live import store
from leaderboard.live.errands import Errands
from leaderboard.live.events import Tick, Unanswered
from leaderboard.live.live_match import LiveMatch
from leaderboard.live.referee import Referee
from leaderboard.live.registry import MatchRegistry
from leaderboard.storage import StorageError
from verifier.client import RequestRefused, VerifierAway

POLL_S = 0.25
RETRY_S = 1
RESULTS_AT_ONCE = 16

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, registry: MatchRegistry, errands: Errands, referee: Referee) -> None:
        self._registry = registry
        self._services = registry.services
        self._errands = errands
        self._referee = referee
        self._result_slots = asyncio.Semaphore(RESULTS_AT_ONCE)

    async def run(self) -> None:
        # The lease only saves work: two holders at once would still save each step once.
        await self._services.database.leases.run("match scheduler", self._poll)

    async def _poll(self) -> None:
        in_hand: dict[str, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._referee.keep_probing())
            while True:
                in_hand = {match_id: task for match_id, task in in_hand.items() if not task.done()}
                with suppress(StorageError):
                    due = await self._services.database.read(store.due, self._services.clock())
                    for match_id in due.keys() - in_hand.keys():
                        in_hand[match_id] = tasks.create_task(self.attend(match_id, due[match_id]))
                await asyncio.sleep(POLL_S)

    async def attend(self, match_id: str, version: int) -> None:
        try:
            async with self._registry.open(match_id) as live:
                if live is None:  # Its game is not offered now. It stays as it is, and ties nobody up.
                    if await self._services.database.read(store.holds_players, match_id):
                        await self._services.database.write(store.free_players, match_id)
                    return await asyncio.sleep(RETRY_S)
                await live.catch_up(version)
                await self._tick(live)
        except Exception as error:
            if not isinstance(error, StorageError):
                log.exception("Cannot go on with match %s, and will keep trying.", match_id)
            await asyncio.sleep(RETRY_S)

    async def _tick(self, live: LiveMatch) -> None:
        tick = Tick(self._services.outages.known_until_ms)
        if live.match.status == "playing" and live.match.is_remote:
            await self._referee.tick(live, tick.known_until_ms)
            if live.match.held_up:
                await asyncio.sleep(RETRY_S)
        elif live.match.status == "playing":
            await live.apply(tick)
        if live.match.status not in ("ready_check", "signing"):
            return
        try:
            async with self._result_slots:
                await self._errands.follow_up(live, tick)
        except (VerifierAway, RequestRefused) as error:
            if not live.match.held_up:
                log.warning("Match %s waits for the verifier: %r", live.match.id, error)
            await live.apply(Unanswered(live.match.ticket.id))
            await asyncio.sleep(RETRY_S)
