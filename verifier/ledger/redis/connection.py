"""One pipelined connection to one Redis process.

It never retries and never changes its peer. A general client does both, and either can make a ticket count
twice or a fresh one look used.
"""

import asyncio
import ssl
from collections import deque
from itertools import count
from typing import Any, NamedTuple, TypeAlias, cast

import hiredis

from verifier.ledger.contract import LedgerAway, LedgerUnfit
from verifier.ledger.deadline import DEADLINE_S
from verifier.ledger.redis.url import Address, Login

Command: TypeAlias = tuple[str | bytes | int, ...]


class Refusal(Exception):
    """An error reply. It is given as a value, in the place of its command's reply."""

    @property
    def code(self) -> str:
        return str(self).partition(" ")[0]


class _Exchange(NamedTuple):
    sent_at_s: float
    expected: int
    serial: bytes
    replies: list[Any]
    done: asyncio.Future[list[Any]]


class Connection(asyncio.Protocol):
    _transport: asyncio.Transport

    def __init__(self, address: Address) -> None:
        self.address = address
        self._loop = asyncio.get_running_loop()
        self._reader = hiredis.Reader(replyError=Refusal)
        self._pending: deque[_Exchange] = deque()
        self._serials = count()
        self._has_answered = False

    @property
    def is_alive(self) -> bool:
        """False once closed, or silent past the deadline: a peer that vanishes sends no goodbye."""
        silent = self._pending and self._loop.time() - self._pending[0].sent_at_s > DEADLINE_S
        return not silent and not self._transport.is_closing()

    def send(self, *commands: Command) -> asyncio.Future[list[Any]]:
        """Send commands in one write, and give their replies."""
        if self._transport.is_closing():
            raise self._closed()
        # Replies are matched by order alone. The echo exposes a proxy that lost one and carried on.
        serial = b"%d" % next(self._serials)
        packed = b"".join(map(hiredis.pack_command, [*commands, ("PING", serial)]))  # type: ignore[arg-type]
        done = self._loop.create_future()
        self._pending.append(_Exchange(self._loop.time(), len(commands), serial, [], done))
        self._transport.write(packed)
        return done

    def close(self) -> None:
        self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._has_answered = True
        self._reader.feed(data)
        try:
            while self._pending and (reply := self._reader.gets()) is not False:
                self._deliver(reply)
        except hiredis.ProtocolError:
            self._fail(LedgerUnfit(f"What answers at {self.address} is not Redis. Check --redis."))
            self.close()

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(self._closed())

    def _deliver(self, reply: object) -> None:
        exchange = self._pending[0]
        if len(exchange.replies) < exchange.expected:
            exchange.replies.append(reply)
        elif reply == exchange.serial or isinstance(reply, Refusal):
            self._pending.popleft()
            if not exchange.done.done():
                exchange.done.set_result(exchange.replies)
        else:
            self._fail(LedgerAway(f"A reply from Redis at {self.address} went missing."))
            self.close()

    def _fail(self, error: Exception) -> None:
        while self._pending:
            done = self._pending.popleft().done
            if not done.done():
                done.set_exception(error)

    def _closed(self) -> LedgerAway:
        hint = "" if self._has_answered else " It never answered: check that both ends agree about TLS."
        return LedgerAway(f"The connection to Redis at {self.address} was closed.{hint}")


async def connect(
    address: Address, tls: ssl.SSLContext | None, login: Login | None, database: int = 0
) -> Connection:
    connection = await _dial(address, tls)
    try:
        if login:
            await log_in(connection, login)
        if database:
            await _select(connection, database)
    except BaseException:
        connection.close()
        raise
    return connection


async def log_in(connection: Connection, login: Login) -> None:
    (reply,) = await connection.send(("AUTH", login.username or "default", login.password))
    if not isinstance(reply, Refusal):
        return
    # The reply is never quoted: some servers repeat the command in it.
    if "max number of clients" in str(reply):
        raise LedgerAway(f"Redis at {connection.address} has too many clients.")
    raise LedgerUnfit(
        f"Redis at {connection.address} refused the user name or password. "
        "Correct VERIFIER_REDIS_PASSWORD, or the login in --redis."
    )


def explain(refusal: Refusal, address: Address) -> LedgerAway | LedgerUnfit:
    """Tell a refusal that the operator must mend from one that may pass."""
    if refusal.code == "NOAUTH":
        return LedgerUnfit(f"Redis at {address} wants a password. Set VERIFIER_REDIS_PASSWORD.")
    if refusal.code == "NOPERM" or "user executing the script" in str(refusal) or "ACL" in str(refusal):
        return LedgerUnfit(f"The user of Redis at {address} lacks a permission. Widen its ACL: {refusal}")
    if refusal.code == "FORMAT":
        return LedgerUnfit(
            f"The ledger in Redis at {address} was written by a newer version. "
            "Upgrade the verifier, or give another database in --redis."
        )
    return LedgerAway(f"Redis at {address} refused: {refusal}")


async def _select(connection: Connection, database: int) -> None:
    (reply,) = await connection.send(("SELECT", database))
    if not isinstance(reply, Refusal):
        return
    if reply.code == "ERR" and "max number of clients" not in str(reply):
        raise LedgerUnfit(f"Redis at {connection.address} has no database {database}. Correct --redis.")
    raise explain(reply, connection.address)


async def _dial(address: Address, tls: ssl.SSLContext | None) -> Connection:
    loop, connection = asyncio.get_running_loop(), Connection(address)
    try:
        if address.port is None:
            await loop.create_unix_connection(lambda: connection, address.host)
        else:
            await loop.create_connection(lambda: connection, address.host, address.port, ssl=tls)
    except ssl.SSLCertVerificationError as error:
        raise LedgerUnfit(
            f"The certificate of Redis at {address} is not trusted ({error.verify_message}). "
            "Use a host that it names, and give its authority as ?ssl_ca_certs=FILE in --redis."
        ) from None
    except OSError as error:
        raise LedgerAway(f"Redis at {address} cannot be reached ({str(error) or 'reset'}).") from None
    return connection
