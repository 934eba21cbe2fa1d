"""The pages and their files, and the headers that keep players' text from ever running in them."""

import asyncio
import base64
import hashlib
import json
import re
from collections.abc import Mapping
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from aiohttp import web

import rules
from leaderboard.web import branding, building, reloading
from rules.manifest import Manifest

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
        "frame-src 'self'",  # It also keeps a framed game from leaving for another host.
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
    )
)
HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# A worker has the policy of its own script, and the computer opponent's runs a folder's rules.
WORKER_POLICY = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY.replace(
        "script-src", "script-src 'wasm-unsafe-eval' 'unsafe-eval'"
    )
}
FOR_GOOD = {"Cache-Control": "public, max-age=31536000, immutable"}
MAX_PATH_CHARACTERS = 200

LOOKS_SCRIPT = web.AppKey("looks_script", str)
"""What each page runs before it is first drawn."""
_SPELLINGS = web.AppKey("spellings", dict[str, str])


def setup(app: web.Application) -> None:
    app[_SPELLINGS] = {}
    app.router.add_get("/sdk.js", _get_built)
    app.router.add_get(r"/static/bundled/{name:\w[\w.-]{0,99}}", _get_built)
    app.router.add_static("/static", STATIC)
    app.router.add_static("/rules", RULES_JS)
    app.on_response_prepare.append(_add_headers)


def add_built_in(app: web.Application, folder: str) -> None:
    """Serve the files of a built-in game's page."""
    address, page = f"/built_in/{folder}/page", ROOT / "built_in" / folder / "page"
    app.router.add_get(address + "/game.{kind:js|css}", _get_built)
    app.router.add_get(f"{address}/icon.svg", partial(send_file, path=page / "icon.svg"))
    app.router.add_static(address, page)


def add_page(
    app: web.Application,
    path: str,
    file: str,
    headers: Mapping[str, str] | None = None,
    game: Manifest | None = None,
) -> None:
    """Serve a file of this package at an address of its own. It takes its `game`'s title and description."""

    async def get_page(request: web.Request) -> web.StreamResponse:
        return await send_file(request, ROOT / file, headers, game)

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


def versioned(address: str, file: Path) -> str:
    """An address that changes with the file, at which `send_file` lets a browser keep it for good."""
    return f"{address}?v={_version(file)}"


def _version(file: Path) -> str:
    status = file.stat()
    return f"{status.st_mtime_ns:x}-{status.st_size:x}"


async def send_file(
    request: web.Request, path: Path, headers: Mapping[str, str] | None = None, game: Manifest | None = None
) -> web.StreamResponse:
    if path.suffix != ".html":
        is_versioned = request.query.get("v") == _version(path)
        return web.FileResponse(path, headers={**(headers or {}), **(FOR_GOOD if is_versioned else {})})
    if path.is_relative_to(ROOT):
        page, headers = await _built_page(request, path, HEADERS | dict(headers or {}), game)
    elif reloading.VERSION in request.app:
        page = await asyncio.to_thread(path.read_bytes)
    else:
        return web.FileResponse(path, headers=headers)
    if reloading.VERSION in request.app:
        page = await reloading.with_script(request.app, page, way_to_root(request))
    response = web.Response(body=page, content_type="text/html", headers=headers)
    response.enable_compression()
    return response


async def _built_page(
    request: web.Request, source: Path, headers: dict[str, str], game: Manifest | None
) -> tuple[bytes, dict[str, str]]:
    """With headers whose policy allows the page's own inline scripts, and no others."""
    built = await asyncio.to_thread(lambda: (building.built() / source.relative_to(ROOT)).read_text("utf-8"))
    root = way_to_root(request)
    page = built.replace("{root}", root).replace("{looks}", request.app[LOOKS_SCRIPT])
    if description := game and game.description:
        page = re.sub('(?<=<meta name="description" content=")[^"]*', lambda _: escape(description), page)
    page = branding.branded(request, page, root, game.title if game else None)
    digests = (
        hashlib.sha256(text.encode()).digest() for text in re.findall("(?s)<script>(.*?)</script>", page)
    )
    allowed = "".join(f" 'sha256-{base64.b64encode(digest).decode()}'" for digest in digests)
    policy = headers["Content-Security-Policy"].replace("script-src", f"script-src{allowed}")
    return page.encode(), headers | {"Content-Security-Policy": policy}


async def _get_built(request: web.Request) -> web.StreamResponse:
    built, address = await asyncio.to_thread(building.built), request.path[1:]
    if (built / address).is_file():
        policy = WORKER_POLICY if address.startswith("static/bundled/computer-worker-") else {}
        is_hashed = re.search(r"-[0-9a-f]{16}\.\w+$", address)
        return web.FileResponse(built / address, headers=(FOR_GOOD if is_hashed else {}) | policy)
    if bundle := json.loads((built / "redirects.json").read_bytes()).get(address):
        return redirect(request, f"/{bundle}")
    raise web.HTTPNotFound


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
