"""Serving an app on a socket, with a limit on all that a connection can hold up.

This is aiohttp's low-level server: its router and middlewares would cost a fifth of a signature check.
"""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator

from aiohttp import web

from verifier.http.app import App
from verifier.http.body import BODY_TIMEOUT_S
from verifier.http.load import Load
from verifier.http.responses import problem_response
from verifier.problems import Problem
from verifier.service import Service

MAX_CONNECTIONS = 4_096
BACKLOG = 1_024
IDLE_TIMEOUT_S = 20  # also bounds slow headers

_DRAIN_S = BODY_TIMEOUT_S + 3  # the slowest body allowed, and then the ledger
_POLL_S = 0.05
_TOO_MANY = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/problem+json\r\nRetry-After: 1\r\n"
    b'Connection: close\r\n\r\n{"type":"about:blank","title":"Service Unavailable","status":503,'
    b'"detail":"The verifier has too many connections. Try again in a second."}'
)


class _Connection(web.RequestHandler):
    def handle_error(
        self,
        request: web.BaseRequest,
        status: int = 500,
        exc: BaseException | None = None,
        message: str | None = None,
    ) -> web.StreamResponse:
        """Only what is not HTTP gets here, and aiohttp would log a traceback for it."""
        response = problem_response(
            Problem(400, "The request is not valid HTTP, or a line of it is too long.")
        )
        response.force_close()
        return response

    def log_exception(self, *args: object, **kwargs: object) -> None:
        """The app logs its own failures. What is left is a client's broken body, met while discarding it."""


class _Turnaway(asyncio.Protocol):
    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        writer: asyncio.Transport = transport  # type: ignore[assignment]
        writer.write(_TOO_MANY)
        writer.close()


class _Server(web.Server):
    def __init__(self, app: App, service: Service) -> None:
        super().__init__(app.handle)
        self._shed = service.metrics.shed

    def accept(self) -> asyncio.Protocol:
        if len(self._connections) >= MAX_CONNECTIONS:
            self._shed.add()
            return _Turnaway()
        return _Connection(
            self,
            loop=asyncio.get_running_loop(),
            access_log=None,  # type: ignore[arg-type]
            auto_decompress=False,
            keepalive_timeout=IDLE_TIMEOUT_S,
            lingering_time=1,
            read_bufsize=16 * 1024,
        )


@contextlib.asynccontextmanager
async def serving(service: Service, listener: socket.socket) -> AsyncIterator[None]:
    """Answer on a bound socket. On the way out, finish the requests under way."""
    with contextlib.closing(Load()) as load:
        app = App(service, load)
        server = _Server(app, service)
        # Each worker closes a copy of its own. Given the socket as one for TCP, the loop also leaves the
        # path of a Unix socket alone, which the other workers still need.
        acceptor = await asyncio.get_running_loop().create_server(
            server.accept, sock=listener.dup(), backlog=BACKLOG
        )
        try:
            yield
        finally:
            acceptor.close()
            app.closing = True
            await _drain(load)
            server.pre_shutdown()
            await server.shutdown(timeout=1)


async def _drain(load: Load) -> None:
    """aiohttp stops reading once it shuts down, so first wait for any body that is still on its way."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_S):
            await asyncio.sleep(_POLL_S)
            while load.requests:
                await asyncio.sleep(_POLL_S)
