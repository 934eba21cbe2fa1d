"""One WebSocket. Sending never waits, so a page that reads slowly holds up nobody else."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

import msgspec
from aiohttp import WSMsgType, web

from leaderboard.live.messages import (
    Abort,
    Away,
    Decline,
    FromHost,
    FromPage,
    Hello,
    Move,
    Ping,
    Ready,
    Refusal,
    Resign,
    Sign,
)
from leaderboard.live.refusal import Refused
from leaderboard.storage import StorageError
from leaderboard.web.limits import limit_frame
from leaderboard.web.problems import Problem
from leaderboard.web.rate_limit import RateLimiter

MAX_MESSAGE_BYTES = 4096
MAX_FRAME_BYTES = 64 * 1024
"""Up to this size an oversized message is refused in words. Beyond it, the socket is closed with 1009."""
MAX_SIGNATURE_DEPTH = 16
HELLO_TIMEOUT_S = 10
HEARTBEAT_S = 20
FAREWELL_TIMEOUT_S = 5
CANNOT_SAVE = "The site cannot save anything just now. No clock runs until it can."

CONNECTIONS = web.AppKey("live connections", set["Connection"])
UPGRADE_WARNINGS = web.AppKey("live upgrade warnings", RateLimiter)

_DECODER: msgspec.json.Decoder[FromPage] = msgspec.json.Decoder(
    Hello | Ready | Away | Decline | Move | Resign | Abort | Sign | Ping, strict=False
)

log = logging.getLogger(__name__)


class Connection:
    def __init__(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        self.id = secrets.token_hex(8)
        self.wallet: str | None = None
        self.movable = False
        self.stays = False
        self.moves_sent = 0
        self._socket = socket
        self._request = request
        self._transport = request.transport
        # Only the latest message of each type waits here, so a slow page skips states and costs no memory.
        self._outbox: dict[type, Callable[[], FromHost]] = {}
        self._has_mail = asyncio.Event()
        self._closing = False

    def send(self, message: FromHost) -> None:
        self.send_latest(type(message), lambda: message)
        self._closing |= message.final

    def send_latest(self, kind: type, compose: Callable[[], FromHost]) -> None:
        """Send a message that is composed only when its turn comes."""
        if not self._closing:
            self._outbox.pop(kind, None)
            self._outbox[kind] = compose
            self._has_mail.set()

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Tell the page of whatever refusal or failure ends the block."""
        try:
            yield
        except Refused as refused:
            self.send(
                Refusal(reason=refused.reason, detail=refused.detail, rule=refused.rule, final=refused.final)
            )
        except Problem as limited:
            self.send(Refusal(reason="flooding", detail=limited.detail))
        except StorageError as error:
            log.debug("A socket's message met a failing database: %s", error)
            self.send(Refusal(reason="storage", detail=CANNOT_SAVE))

    async def hello(self) -> Hello:
        with suppress(TimeoutError):
            async with asyncio.timeout(HELLO_TIMEOUT_S):
                data = await self.receive()
            if data is not None and isinstance(message := decode(data), Hello):
                return message
        raise Refused("bad_message", f"The first message must be a hello, within {HELLO_TIMEOUT_S} seconds.")

    async def receive(self) -> bytes | None:
        """The next message, or None once the socket has closed. Every frame counts towards the limits."""
        while True:
            # Messages that have piled up would otherwise be handled with no turn for anyone else.
            await asyncio.sleep(0)
            frame = await self._socket.receive()
            if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY, WSMsgType.PING, WSMsgType.PONG):
                return None
            limit_frame(self._request, self.id)
            if frame.type is WSMsgType.PING:
                with suppress(ConnectionError):
                    await self._socket.pong(frame.data)
            elif frame.type is not WSMsgType.PONG:
                return bytes(frame.data)

    def close(self) -> None:
        """Close once all that was sent has gone out."""
        self._closing = True
        self._has_mail.set()

    def abort(self) -> None:
        if self._transport:
            self._transport.abort()

    async def deliver(self) -> None:
        with suppress(ConnectionError):
            while self._outbox or not self._closing:
                await self._has_mail.wait()
                self._has_mail.clear()
                while self._outbox:
                    message = self._outbox.pop(next(iter(self._outbox)))()
                    self._closing |= message.final
                    await self._socket.send_frame(msgspec.json.encode(message), WSMsgType.TEXT)
            await self._socket.close()


def decode(data: bytes) -> FromPage:
    if len(data) > MAX_MESSAGE_BYTES:
        raise Refused("too_large", f"A message has at most {MAX_MESSAGE_BYTES} bytes.")
    try:
        message = _DECODER.decode(data)
        # A signature is stored and passed on, and must stay readable wherever it goes.
        if not isinstance(message, Sign | Resign) or _depth(message.signature) <= MAX_SIGNATURE_DEPTH:
            return message
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refused("bad_message", f"The message cannot be read: {error}.") from error
    except RecursionError:
        pass
    raise Refused("bad_message", "The message is nested too deeply.")


def _depth(value: object) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, inner), default=0)


def new_socket() -> web.WebSocketResponse:
    return web.WebSocketResponse(
        heartbeat=HEARTBEAT_S, max_msg_size=MAX_FRAME_BYTES, compress=False, decode_text=False, autoping=False
    )


@asynccontextmanager
async def open_connection(request: web.Request, socket: web.WebSocketResponse) -> AsyncIterator[Connection]:
    """The socket closes as the block ends, once the page has been told why."""
    _require_upgrade(request, socket)
    await socket.prepare(request)
    connection = Connection(request, socket)
    request.app[CONNECTIONS].add(connection)
    delivery = asyncio.create_task(connection.deliver())
    try:
        with connection.refusing():
            yield connection
    finally:
        request.app[CONNECTIONS].discard(connection)
        connection.close()
        try:
            await asyncio.wait_for(delivery, FAREWELL_TIMEOUT_S)
        except TimeoutError:
            connection.abort()


def _require_upgrade(request: web.Request, socket: web.WebSocketResponse) -> None:
    if socket.can_prepare(request):
        return
    if not request.app[UPGRADE_WARNINGS].wait_ms("log"):
        log.warning(
            "A request for a match's socket came with no WebSocket upgrade. If there is a proxy in front, "
            "nobody can play a match until it passes on the Upgrade and Connection headers, over HTTP/1.1."
        )
    raise Problem(400, "This address takes only a WebSocket, and the request came with no upgrade.")


async def abort_connections(app: web.Application) -> None:
    """Pages come back by themselves, so a host that is stopping need not wait for them."""
    for connection in app[CONNECTIONS]:
        connection.abort()
