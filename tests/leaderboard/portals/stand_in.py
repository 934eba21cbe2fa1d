"""A stand-in for itch.io: each author's page has an origin of its own, and all games share a third."""

from contextlib import asynccontextmanager
from html import escape
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.test_utils import TestServer

SANDBOX = "allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox"


class Portal:
    """It serves each folder of `uploads` as a game. Browsers take any name under `localhost` for loopback."""

    def __init__(self, uploads, port):
        self.uploads, self._port = uploads, port
        self.games = f"http://games.localhost:{port}"

    def of_author(self, author):
        return f"http://{author}.portal.localhost:{self._port}"

    def page(self, game, author="kim", *, sandboxed=False, size=(380, 800)):
        """`game` is an upload's name, or any address."""
        address = game if "://" in game else f"{self.games}/html/{game}/index.html"
        query = {"game": address, "width": size[0], "height": size[1]} | ({"sandbox": 1} if sandboxed else {})
        return f"{self.of_author(author)}/?{urlencode(query)}"


async def _get_page(request):
    game, width, height = (escape(request.query[name]) for name in ("game", "width", "height"))
    sandbox = f'sandbox="{SANDBOX}"' if "sandbox" in request.query else ""
    page = f"""<!doctype html><meta name="viewport" content="width=device-width">
        <link rel="icon" href="data:,"><body style="margin: 0">
        <iframe src="{game}" width="{width}" height="{height}"
          frameborder="0" scrolling="no" {sandbox}></iframe>"""
    return web.Response(text=page, content_type="text/html")


async def _allow_modules(_request, response):
    response.headers["Access-Control-Allow-Origin"] = "*"  # Or a sandboxed game could not load its own.


@asynccontextmanager
async def portal_at(uploads):
    uploads.mkdir(exist_ok=True)
    app = web.Application()
    app.router.add_get("/", _get_page)
    app.router.add_static("/html", uploads)
    app.on_response_prepare.append(_allow_modules)
    async with TestServer(app) as server:
        yield Portal(uploads, server.port)


def game_frame(page):
    return page.main_frame.child_frames[0]


def keeper_of(frame):
    return frame.frame_locator("iframe[title='Your account']")


def press(frame, name):
    return frame.get_by_role("button", name=name, exact=True).click()
