"""Closes each try once its ticket has expired, and makes an event final once none of its tickets can be used.

A final event shows its seed and its moves. So the verifier, on its own clock, must refuse each unused ticket,
and only then is the feed read for any that it accepted at the last moment.
"""

import asyncio
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

import msgspec
from aiohttp import web
from sqlalchemy import Select, exists, or_, select

from leaderboard.accepts import entries
from leaderboard.accepts.feed import FEED
from leaderboard.competitions.events import store, tries
from leaderboard.competitions.events.schema import EVENTS, TRIES
from leaderboard.storage import Connection, StorageError, lock
from leaderboard.web.app_keys import CLOCK, DATABASE, OUTAGES, VERIFIER
from verifier.client import IssuedTicket, RequestRefused, VerifierAway, VerifierClient

SETTLE_MS = 15_000
"""Time for a post that reached the verifier just before its ticket expired to reach the feed."""
LAST_CHANCE_MS = 1_000
AT_ONCE = 50
POLL_S = 2
JUST_EXPIRED_MS = 10_000
"""Longer than a poll takes where the verifier gives no answer."""


class Expired(NamedTuple):
    issued: IssuedTicket
    site_ms: int


class Settler:
    def __init__(self, app: web.Application) -> None:
        self._app = app

    async def keep_settling(self) -> None:
        await self._app[DATABASE].leases.run("events", self._poll)

    async def _poll(self) -> None:
        while True:
            with suppress(VerifierAway, RequestRefused, StorageError):
                await self.settle()
            await asyncio.sleep(POLL_S)

    async def settle(self) -> None:
        """Do all that is due, or raise."""
        database, now_ms = self._app[DATABASE], self._app[CLOCK]()
        before_ms = now_ms - SETTLE_MS
        just_expired = await database.read(_just_expired, now_ms)
        if just_expired and not await self._app[VERIFIER].ready():
            await database.write(_close, dict.fromkeys(just_expired, "voided"))
        while expired := await self._expired(before_ms):
            await self._read_the_feed()
            await database.write(_close, {each.issued.ticket_id: self._fate(each) for each in expired})
        if event_ids := await database.read(lambda db: db.scalars(_due_events(before_ms)).all()):
            await self._read_the_feed()
            for event_id in event_ids:
                await database.write(_make_final, event_id, before_ms)

    async def _expired(self, before_ms: int) -> list[Expired]:
        due = await self._app[DATABASE].read(_due_tries, before_ms)
        return [each for each in due if await _refuses(self._app[VERIFIER], each.issued.ticket)]

    async def _read_the_feed(self) -> None:
        await self._app[FEED].read_to_the_end()
        await self._app[FEED].count_what_is_stored()

    def _fate(self, expired: Expired) -> tries.State:
        """A ticket that ran out while we were down could not be posted."""
        down_ms = self._app[OUTAGES].excused_ms(expired.site_ms - LAST_CHANCE_MS, expired.site_ms)
        return "voided" if down_ms else "dropped"


async def _refuses(verifier: VerifierClient, ticket: str) -> bool:
    """A seal stores nothing, and is refused for a ticket that can no longer be used.

    It is a conflict while a round that came in time still waits for its replay.
    """
    try:
        await verifier.seal(ticket, [])
    except RequestRefused as refusal:
        if refusal.status not in (HTTPStatus.BAD_REQUEST, HTTPStatus.CONFLICT):
            raise
        return refusal.status == HTTPStatus.BAD_REQUEST
    return False


def _just_expired(db: Connection, now_ms: int) -> list[str]:
    unposted = select(TRIES.c.ticket_id).filter_by(state="open")
    return list(db.scalars(unposted.where(TRIES.c.expires_at.between(now_ms - JUST_EXPIRED_MS, now_ms))))


def _due_tries(db: Connection, before_ms: int) -> list[Expired]:
    due = select(TRIES).where(TRIES.c.state == "open", TRIES.c.expires_at < before_ms)
    rows = db.execute(due.order_by(TRIES.c.expires_at).limit(AT_ONCE))
    return [Expired(msgspec.json.decode(row.issued, type=IssuedTicket), row.expires_site_ms) for row in rows]


def _close(db: Connection, fates: dict[str, tries.State]) -> None:
    lock(db, entries.LOCK)
    for ticket_id, state in fates.items():
        tries.close(db, ticket_id, state)


def _due_events(before_ms: int) -> Select[str]:
    """A try that was given back still has a ticket that can be posted."""
    usable = (TRIES.c.expires_at >= before_ms) & (TRIES.c.state != "posted")
    unsettled = exists().where(TRIES.c.context == EVENTS.c.context, or_(usable, TRIES.c.state == "open"))
    return select(EVENTS.c.id).filter_by(final=False).where(EVENTS.c.ends_at < before_ms, ~unsettled)


def _make_final(db: Connection, event_id: str, before_ms: int) -> None:
    lock(db, entries.LOCK)
    store.lock_event(db, event_id)
    is_due = db.scalar(_due_events(before_ms).filter_by(id=event_id))
    if is_due and (event := store.find(db, EVENTS.c.id == event_id)):
        store.change(db, event, final=True)
