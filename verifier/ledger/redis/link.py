"""Keeps a connection to the master of one slot, for as long as that is the master and is fit."""

import asyncio
from typing import NamedTuple

from verifier.ledger.clock_steps import ClockSteps
from verifier.ledger.contract import LedgerAway, LedgerSettings
from verifier.ledger.heartbeat import Warnings
from verifier.ledger.redis.connection import Connection, connect
from verifier.ledger.redis.fitness import Fitness, examine
from verifier.ledger.redis.topology import Master, Topology
from verifier.ledger.redis.url import Address, RedisUrl
from verifier.protocol.clock import Clock


class Deployment(NamedTuple):
    """What the parts of one ledger share."""

    settings: LedgerSettings
    url: RedisUrl
    topology: Topology
    clock: Clock
    warnings: Warnings
    steps: ClockSteps


class Session(NamedTuple):
    connection: Connection
    master: Master
    fitness: Fitness
    located_at_ms: int


class Link:
    def __init__(self, deployment: Deployment, slot: int) -> None:
        self._deployment = deployment
        self._slot = slot
        self._session: Session | None = None
        self._doubted = False
        self._closed = False
        self._renewing = asyncio.Lock()
        # A master that the Sentinels have replaced takes writes for seconds more, and only a wait exposes it.
        self._may_be_deposed = (
            deployment.url.mode == "sentinel" and not deployment.settings.redis_wait_replicas
        )

    @property
    def address(self) -> Address | None:
        return self._session.master.address if self._session else None

    async def session(self, issued_at_ms: int = 0) -> Session:
        """Give a session on which it is safe to claim a ticket that was issued at that time.

        A successor voids every ticket from before it took over. So a deposed master can do harm only with
        tickets that are no older than the Sentinels' last word, and for those they are asked again.
        """
        session = self._session
        if session is None or self._doubted or not await session.connection.is_alive():
            return await self.renew()
        if self._may_be_deposed and issued_at_ms >= session.located_at_ms:
            return await self.renew()
        return session

    def doubt(self) -> None:
        """Have the master looked up and examined again before its next use."""
        self._doubted = True

    async def renew(self) -> Session:
        """Examine the master again, after moving to another if need be."""
        async with self._renewing:
            if self._closed:
                raise LedgerAway("The ledger is closed.")
            try:
                self._session = await self._renew(self._session)
            except BaseException:
                self.doubt()
                raise
            self._doubted = False
            return self._session

    async def close(self) -> None:
        async with self._renewing:
            self._closed = True
            if self._session:
                await self._session.connection.close()

    async def _renew(self, old: Session | None) -> Session:
        settings, url, topology, clock, warnings, _ = self._deployment
        alive = old is not None and await old.connection.is_alive()
        if old and alive and not (self._doubted or self._may_be_deposed):
            master, located_at_ms = old.master, old.located_at_ms
        else:
            located_at_ms = clock()
            master = await topology.locate(self._slot)
        if old and alive and old.master == master:
            connection = old.connection
            fitness = await examine(connection, url.mode, settings, ask_config=old.fitness.tells_config)
        else:
            if old:
                await old.connection.close()
            connection, fitness = await self._connect(master)
        for warning in fitness.warnings:
            warnings.once(warning)
        return Session(connection, master, fitness, located_at_ms)

    async def _connect(self, master: Master) -> tuple[Connection, Fitness]:
        settings, url = self._deployment.settings, self._deployment.url
        connection = await connect(master.address, url.tls, url.login, url.database)
        try:
            return connection, await examine(connection, url.mode, settings, ask_config=True)
        except BaseException:
            await connection.close()
            raise
