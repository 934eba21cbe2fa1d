"""Serves a game on loopback twice: under the recorder, and as it was written."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

from aiohttp import web

from verifier.recorder import Page, frame_headers

_HOST_PAGE = b'<!doctype html><body style="margin: 0"><script type="module" src="/check/host.js"></script>'
_OWN_HOST_ONLY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'"


class GameServer:
    def __init__(self) -> None:
        self.page: Page | None = None
        self.host = ""
        scripts = files(__package__) / "js"
        self._own = {name: (scripts / name).read_bytes() for name in ("host.js", "plain.js", "pictures.js")}
        self._own["chance.js"] = files("rules").joinpath("js/runner/chance.js").read_bytes()
        self._own["index.html"] = _HOST_PAGE

    async def answer(self, request: web.BaseRequest) -> web.Response:
        if request.host != self.host or self.page is None:
            return web.Response(status=403)
        part, _, name = request.path[1:].partition("/")
        if part == "recorded" and name in self.page.served:
            headers = frame_headers(name, f"http://{self.host}/recorded/")
            return web.Response(body=self.page.served[name], headers=headers)
        body = self._own.get(name) if part == "check" else self.page.files.get(f"page{request.path}")
        if body is None:
            return web.Response(status=404)
        headers = frame_headers(request.path, "") | {"Content-Security-Policy": _OWN_HOST_ONLY}
        return web.Response(body=body, headers=headers)


@asynccontextmanager
async def serving() -> AsyncIterator[GameServer]:
    server = GameServer()
    runner = web.ServerRunner(web.Server(server.answer, access_log=None), shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        server.host = f"127.0.0.1:{runner.addresses[0][1]}"
        yield server
    finally:
        await runner.cleanup()
