"""One part of the ledger: some tickets, their feed and its history, under one hash tag."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from redis.crc import key_slot
from redis.exceptions import MovedError, NoScriptError, ResponseError

from verifier.ledger.batcher import Batcher
from verifier.ledger.contract import PAGE_BYTES, Claim, CursorGone, Entry, LedgerAway, Played, Take
from verifier.ledger.cursor import Position
from verifier.ledger.heartbeat import Heartbeat, warn_of_loss
from verifier.ledger.redis import scripts
from verifier.ledger.redis.connection import Command, Connection, explain
from verifier.ledger.redis.link import Deployment, Link, Session
from verifier.ledger.retention import MOST_READERS, WISH_KEPT_MS, Retention
from verifier.ledger.timeline import Timeline, monotonic_ms
from verifier.packing import pack, unpack

_CLAIM_ID_LENGTH = 32
_WON = 1
_REPLICA_WAIT_MS = 1000
_LONG_RECORD_BYTES = PAGE_BYTES // 4
_NOWHERE = Position("", 0, 0)


class Stretch(NamedTuple):
    """Consecutive records of one part."""

    start: Position
    records: list[tuple[Position, bytes | None]]
    """A long record is left out, or every part of a cluster might send one for a page with room for one."""
    is_last: bool


class Part:
    def __init__(self, deployment: Deployment, tag: str) -> None:
        self._settings, self._clock = deployment.settings, deployment.clock
        self._link = Link(deployment, key_slot(tag.encode()))
        self.history_key, self.feed_key = f"verifier:{{{tag}}}:history", f"verifier:{{{tag}}}:feed"
        self.ticket_prefix = f"verifier:{{{tag}}}:t:"
        self._steps = deployment.steps
        self._retention = Retention(deployment.settings, deployment.warnings)
        self._seen = "", 0, 0
        """The era, its count of writes, and the wall clock, at the last answer."""
        self.timeline = Timeline()
        self._lead_ms = 0
        """How far the timeline was ahead of Redis's clock."""
        self.claims: Batcher[Claim, Entry | Played | None] = Batcher(self._claim)
        self.takes: Batcher[Take, Played | None] = Batcher(self._take)
        self.finds: Batcher[str, Entry | None] = Batcher(self._find)
        self.heartbeat = Heartbeat(self._beat, deployment.warnings)

    async def read(self, after: Position | None, most_records: int, most_bytes: int) -> Stretch:
        after = after or _NOWHERE
        arguments = after.era, after.number, after.at_ms, most_records, most_bytes, _LONG_RECORD_BYTES
        end, result = await self.run(scripts.FEED, (), arguments)
        if not isinstance(result, list):
            raise CursorGone(missed=result)
        number, start_at_ms, found = result
        records = [
            (Position(end.era, n, at_ms), record and unpack(record))
            for n, (at_ms, record) in enumerate(found, number + 1)
        ]
        return Stretch(Position(end.era, number, start_at_ms), records, number + len(found) == end.number)

    async def read_long(self, after: Position) -> bytes:
        _, result = await self.run(scripts.FEED, (), (after.era, after.number, after.at_ms, 1, 1, 2**32))
        if not isinstance(result, list):
            raise CursorGone(missed=result)
        _, _, [(_, record)] = result
        return unpack(record)

    async def hold(self, reader: str, after: Position | None) -> None:
        after = after or _NOWHERE
        arguments = reader, MOST_READERS, after.era, after.number, after.at_ms
        _, shows_a_loss = await self.run(scripts.HOLD, (), arguments)
        if shows_a_loss:
            await self.run(scripts.DECLARE_LOSS, (), ())

    async def check(self) -> None:
        # Trimming comes first, being what frees a Redis that is full.
        await self._trim()
        await self.run(scripts.CLAIM, (), (), newest_ticket_ms=self._clock())

    async def close(self) -> None:
        await self.heartbeat.stop()
        await asyncio.gather(self.claims.close(), self.takes.close(), self.finds.close())
        await self._link.close()

    async def _beat(self) -> None:
        session = await self._link.renew()
        if not session.fitness.is_master:
            # The same name may lead to the new master by now.
            await session.connection.close()
            raise LedgerAway(f"Redis at {session.master.address} is a read-only replica.")
        await self.check()

    async def _trim(self) -> None:
        arguments = (
            self._retention.keep_ms,
            self._retention.own_s,
            WISH_KEPT_MS,
            self._retention.keep_unread_ms,
        )
        end, (redis_ms, trusted_from_ms, wishes) = await self.run(scripts.TRIM, (), arguments)
        self._retention.hear(msgspec.json.decode(wishes, type=dict[int, int]), end.at_ms)
        self._steps.watch_own(trusted_from_ms)
        self._steps.watch(f"Redis at {self._link.address}", redis_ms)

    async def _claim(self, claims: list[Claim]) -> list[Entry | Played | None]:
        prefix = self.ticket_prefix
        arguments: list[bytes | str] = []
        for claim in claims:
            played = "" if claim.played is None else f":{claim.played}"
            arguments += (
                write_entry(claim.claim_id, claim.verdict),
                pack(claim.record),
                _describe(claim),
                played,
            )
        keys = [prefix + claim.ticket_id for claim in claims]
        _, results = await self.run(scripts.CLAIM, keys, arguments, max([c.issued_at_ms for c in claims]))
        return [
            Entry(claim.claim_id, claim.verdict)
            if result == _WON
            else read_entry(result) or _read_log(result)
            for claim, result in zip(claims, results, strict=True)
        ]

    async def _take(self, takes: list[Take]) -> list[Played | None]:
        arguments = [each for t in takes for each in (_describe(t), t.after, t.count, t.digest)]
        keys = [self.ticket_prefix + take.ticket_id for take in takes]
        _, results = await self.run(scripts.TAKE, keys, arguments, max([t.issued_at_ms for t in takes]))
        return [_read_log(result) for result in results]

    async def _find(self, ticket_ids: list[str]) -> list[Entry | None]:
        _, results = await self.run(scripts.FIND, [self.ticket_prefix + each for each in ticket_ids], ())
        return [read_entry(result) for result in results]

    async def command(self, command: Command) -> Any:
        """Send a plain command to the master, with no check for a loss."""
        session = await self._link.session()
        (reply,) = await session.connection.send(command)
        if isinstance(reply, ResponseError):
            raise explain(reply, session.master.address)
        return reply

    async def run(
        self,
        script: scripts.Script,
        keys: Sequence[str],
        arguments: Sequence[str | bytes | int],
        newest_ticket_ms: int = 0,
    ) -> tuple[Position, Any]:
        """Give the end of the feed and the script's result, once the replicas hold all that it saw."""
        for last_try in (False, True):
            session = await self._link.session(newest_ticket_ms)
            wall_ms = self._clock()
            call = (
                len(keys) + 2,
                self.history_key,
                self.feed_key,
                *keys,
                *self._preamble(session, wall_ms),
                *arguments,
            )
            reply, replicas = await self._evaluate(session.connection, script, call)
            if not isinstance(reply, ResponseError):
                break
            self._link.doubt()
            if last_try or not isinstance(reply, MovedError):
                raise explain(reply, session.master.address)
        era, number, takes, timeline_id, times, loss, result = reply
        if loss:
            warn_of_loss(loss.decode())
        for refusal in (replicas, result):
            if isinstance(refusal, ResponseError):
                self._link.doubt()
                raise explain(refusal, session.master.address)
        if replicas < self._settings.redis_wait_replicas:
            self._link.doubt()
            raise LedgerAway(f"Too few replicas of Redis at {session.master.address} confirmed the write.")
        now_ms, redis_ms, latest_stamp_ms, unstamped_until_ms = times
        self._seen = era.decode(), number + takes, max(wall_ms, unstamped_until_ms)
        self._lead_ms = now_ms - redis_ms
        self.timeline.follow(timeline_id.decode(), now_ms, monotonic_ms(), latest_stamp_ms)
        return Position(era.decode(), number, now_ms), result

    def _preamble(self, session: Session, wall_ms: int) -> Command:
        """Give the arguments of `history.lua`."""
        server = self._settings.redis_wait_replicas, int(session.fitness.durable), session.master.identity
        timeline = *self.timeline.read(), self.timeline.latest_stamp_ms, self._lead_ms
        return wall_ms, *server, *self._seen, *timeline

    async def _evaluate(
        self, connection: Connection, script: scripts.Script, call: Command
    ) -> tuple[Any, Any]:
        awaited = self._settings.redis_wait_replicas
        wait = [("WAIT", awaited, _REPLICA_WAIT_MS)] if awaited else []
        replies = await connection.send(("EVALSHA", script.sha, *call), *wait)
        if isinstance(replies[0], NoScriptError):
            replies = await connection.send(("EVAL", script.source, *call), *wait)
        return replies[0], replies[1] if awaited else 0


def _describe(ticket: Claim | Take) -> str:
    return f"{ticket.issued_at_ms} {ticket.remember_until_ms} {ticket.stamp or ''}"


def _read_log(stored: list[Any] | int) -> Played | None:
    if not isinstance(stored, list):
        return None
    count, digest, closed = stored
    return Played(count, digest.decode(), bool(closed))


def write_entry(claim_id: str, verdict: bytes) -> bytes:
    return claim_id.encode() + pack(verdict)


def read_entry(stored: bytes | int | None) -> Entry | None:
    if not isinstance(stored, bytes):
        return None
    return Entry(stored[:_CLAIM_ID_LENGTH].decode(), unpack(stored[_CLAIM_ID_LENGTH:]))
