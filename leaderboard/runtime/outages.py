"""The record of the site's own outages, which alone excuse a player's time.

Each process stores a heartbeat every second. The site was down from a process's last heartbeat on if that
process then ended, fell silent, or failed to write. Nothing that a player sends has a say in this.

A process that is told to stop while another serves makes a handover. That outage excuses time like any other,
but it interrupts no match that cannot pause, since their players have moved first.

An outage is noticed by real time, and measured on the site's clock.
"""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from aiohttp import web

from leaderboard.runtime import heartbeats
from leaderboard.runtime.background import keep_running
from leaderboard.runtime.heartbeats import Heartbeat, Span
from leaderboard.runtime.site_clock import SiteClock
from leaderboard.storage import Connection, Database, StorageError, lock

BEAT_S = 1.0
SILENCE_S = 3.0
"""A longer gap between two heartbeats is an outage."""
GIVE_UP_S = 15.0
"""While others serve, one silent process excuses this much: time for its players to move to them."""
RESEND_MS = 2000
"""A failed write counts until the page has sent it again."""
WATCH_POLL_S = 0.02

log = logging.getLogger(__name__)


class _Heard(NamedTuple):
    beat: Heartbeat
    at_s: float
    """When this process first saw that heartbeat."""


class _Record(NamedTuple):
    """What one heartbeat found."""

    own: _Heard
    peers: dict[str, _Heard]
    outages: Sequence[Span]
    interruptions: Sequence[Span]


def _any_serves(peers: Iterable[_Heard], now_s: float) -> bool:
    return any(not peer.beat.handed_over and now_s - peer.at_s <= SILENCE_S for peer in peers)


class Outages:
    def __init__(self, database: Database, clock: SiteClock) -> None:
        self._database = database
        self._clock = clock
        self._process = f"process:{secrets.token_hex(8)}"
        self._record = _Record(_Heard(Heartbeat(0, clock.read()), monotonic()), {}, (), ())
        self._beating = asyncio.Lock()
        self._stopped = False
        self._failures = self._failures_recorded = self._failed_at_ms = 0
        database.on_write_failure.append(self.failed)

    def setup(self, app: web.Application) -> None:
        app.cleanup_ctx.append(self._joined)
        keep_running(app, self._keep_beating)
        app.on_shutdown.append(self._stop)

    @property
    def known_until_ms(self) -> int:
        """Every process has accounted for the time up to here, so no later record can excuse any of it."""
        own, peers, *_ = self._record
        return min(heard.beat.reading.site_ms for heard in (own, *peers.values()))

    @property
    def failing(self) -> bool:
        """Whether this process is in an outage that it has yet to record."""
        return self._failures > self._failures_recorded or monotonic() - self._record.own.at_s > SILENCE_S

    def excused_ms(self, from_ms: int, until_ms: int, *, with_handovers: bool = True) -> int:
        """How much of a span of the site's clock we were down, counting an outage that still goes on."""
        failing, (own, peers, outages, interruptions) = self.failing, self._record
        down = [peer for peer in peers.values() if own.at_s - peer.at_s > SILENCE_S] + [own] * failing
        if not with_handovers:
            down, outages = [heard for heard in down if not heard.beat.handed_over], interruptions
        down_since_ms = min([until_ms, *(heard.beat.reading.site_ms for heard in down)])
        excused_ms = max(until_ms - max(down_since_ms, from_ms), 0)
        for outage in reversed(outages):
            if outage.until_ms <= from_ms:
                break
            excused_ms += max(min(outage.until_ms, down_since_ms) - max(outage.from_ms, from_ms), 0)
        return excused_ms

    async def has_a_peer(self) -> bool:
        """Whether another process is serving."""
        with suppress(StorageError):
            await self.beat()
        own, peers, *_ = self._record
        return not self.failing and _any_serves(peers.values(), own.at_s)

    def failed(self) -> None:
        """Note that the database has failed us."""
        self._failed_at_ms = self._clock.now_ms()
        self._failures += 1

    async def beat(self) -> None:
        async with self._beating:
            try:
                await self._beat()
            except StorageError:
                self.failed()
                raise

    async def _beat(self) -> None:
        leases, peers = self._database.leases, self._record.peers
        await leases.take(self._process)
        ended = {peer for peer in peers if not await leases.is_taken(peer)}
        failures = self._failures
        self._record = await self._database.write(self._store_beat, ended)
        self._failures_recorded = failures
        for peer in self._record.peers.values():
            self._clock.catch_up(peer.beat.reading.site_ms)

    def _store_beat(self, db: Connection, ended: Collection[str]) -> _Record:
        lock(db, "outages")
        stored, last = heartbeats.by_process(db), self._record.own
        own = _Heard(Heartbeat(last.beat.number + 1, self._clock.read()), monotonic())
        now_ms = own.beat.reading.site_ms

        still_listed = stored.pop(self._process, None) is not None
        if self.failing:
            since_ms = last.beat.reading.site_ms
            if not still_listed:  # Others have served without us, and recorded the beginning.
                since_ms = max(since_ms, now_ms - int(GIVE_UP_S * 1000))
            heartbeats.add_outage(db, Span(since_ms, max(now_ms, self._failed_at_ms + RESEND_MS)))

        peers = {}
        for process, beat in stored.items():
            heard = self._record.peers.get(process)
            # Our own silence says nothing of theirs.
            if heard is None or heard.beat != beat or own.at_s - last.at_s > SILENCE_S:
                heard = _Heard(beat, own.at_s)
            silent_s = own.at_s - heard.at_s
            if (process in ended or silent_s > SILENCE_S) and beat.reading.site_ms < now_ms:
                heartbeats.add_outage(db, Span(beat.reading.site_ms, now_ms), handover=beat.handed_over)
            if process in ended or silent_s > GIVE_UP_S:
                heartbeats.forget(db, process)
            else:
                peers[process] = heard

        if self._stopped and _any_serves(peers.values(), own.at_s):
            own = own._replace(beat=own.beat._replace(handed_over=True))
        heartbeats.save(db, self._process, own.beat)
        return _Record(own, peers, *heartbeats.outages(db))

    async def _joined(self, _app: web.Application) -> AsyncIterator[None]:
        stored = await self._database.read(heartbeats.by_process)
        if not self._clock.resume([beat.reading for beat in stored.values()]) and self._database.shared:
            await self._take_the_time_from_a_peer(stored)
        # Until our first heartbeat is stored, all time since the last one may be an outage.
        latest = max((beat.reading for beat in stored.values()), default=self._clock.read())
        self._record = _Record(
            _Heard(Heartbeat(0, latest), monotonic()),
            {process: _Heard(beat, monotonic()) for process, beat in stored.items()},
            *await self._database.read(heartbeats.outages),
        )
        with suppress(StorageError):  # On a full disk, boards can still be read.
            await self.beat()
        yield

    async def _take_the_time_from_a_peer(self, stored: dict[str, Heartbeat]) -> None:
        """A heartbeat that has only just been stored tells the time, whatever the machines' dates are."""
        running = [peer for peer in stored if await self._database.leases.is_taken(peer)]
        deadline_s = monotonic() + (GIVE_UP_S if running else SILENCE_S)
        while monotonic() < deadline_s:
            await asyncio.sleep(WATCH_POLL_S)
            for process, beat in (await self._database.read(heartbeats.by_process)).items():
                if beat != stored.get(process):
                    self._clock.set(beat.reading.site_ms)
                    return

    async def _keep_beating(self) -> None:
        was_failing = False
        while True:
            await asyncio.sleep(BEAT_S)
            if self._stopped:
                continue
            try:
                await self.beat()
            except StorageError as error:
                if not was_failing:
                    log.error("Players' clocks stand still until the database takes writes again: %s", error)
                was_failing = True
            else:
                if was_failing:
                    log.info("The database takes writes again.")
                was_failing = False

    async def _stop(self, _app: web.Application) -> None:
        """The outage begins as we stop listening, and not when the last request is done."""
        self._stopped = True
        with suppress(StorageError, TimeoutError):
            async with asyncio.timeout(BEAT_S):
                await self.beat()
