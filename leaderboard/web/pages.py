"""The pages and their files, and the headers that keep players' text from ever running in them."""

import asyncio
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote

from aiohttp import web

import rules
from leaderboard.web import reloading

ROOT = Path(__file__).parents[1]
STATIC = ROOT / "static"
RULES_JS = Path(rules.__file__).parent / "js"

CONTENT_SECURITY_POLICY = "; ".join(
    (
        "default-src 'none'",
        "script-src 'self'",
        "style-src 'self'",
        "connect-src 'self' ws://localhost:* http://localhost",  # The wallet app on an Android phone.
        "img-src 'self' data:",  # A wallet hands over its icon as a data URL.
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    )
)
HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Files keep their names across releases, so a browser must ask before it uses its copy.
    "Cache-Control": "no-cache",
}
MAX_PATH_CHARACTERS = 200

_SPELLINGS = web.AppKey("spellings", dict[str, str])


def setup(app: web.Application) -> None:
    app[_SPELLINGS] = {}
    app.router.add_static("/static", STATIC)
    for page in ROOT.glob("built_in/*/page"):
        app.router.add_static(f"/{page.relative_to(ROOT).as_posix()}", page)
    app.router.add_static("/rules", RULES_JS)
    app.on_response_prepare.append(_add_headers)


def add_page(app: web.Application, path: str, file: str, headers: Mapping[str, str] | None = None) -> None:
    """Serve a file of this package at an address of its own."""

    async def get_page(request: web.Request) -> web.StreamResponse:
        return await send_file(request, ROOT / file, headers)

    app.router.add_get(path, get_page)
    add_spelling(app, path, path)


def add_spelling(app: web.Application, typed: str, path: str) -> None:
    """Lead whoever asks for an address like `typed`, where nothing is, to the page at `path`."""
    app[_SPELLINGS][_plain(typed)] = path


def page_meant(app: web.Application, typed: str) -> str | None:
    return app[_SPELLINGS].get(_plain(typed))


def _plain(path: str) -> str:
    """Without case, doubled slashes, an `index.html`, or the punctuation after a link in a sentence."""
    words = re.sub(r"[\W_]+$", "", path[:MAX_PATH_CHARACTERS].lower()).removesuffix("index.html")
    return "/".join(filter(None, words.split("/")))


async def send_file(
    request: web.Request, path: Path, headers: Mapping[str, str] | None = None
) -> web.StreamResponse:
    if path.suffix != ".html" or reloading.VERSION not in request.app:
        return web.FileResponse(path, headers=headers)
    page = await reloading.with_script(
        request.app, await asyncio.to_thread(path.read_bytes), way_to_root(request)
    )
    return web.Response(body=page, content_type="text/html", headers=headers)


def way_to_root(request: web.Request) -> str:
    """A relative address, since a proxy may have put the site under any path."""
    return "../" * (request.rel_url.raw_path.count("/") - 1) or "./"


def redirect(request: web.Request, path: str, fragment: str = "") -> web.Response:
    query = request.rel_url.raw_query_string
    query = query and f"?{quote(query, safe='%&=+', errors='replace')}"
    return web.Response(
        status=302, headers={"Location": f"{way_to_root(request)}{path[1:]}{query}{fragment}"}
    )


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
