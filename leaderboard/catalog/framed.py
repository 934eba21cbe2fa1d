"""Serves a game whose page is unchanged: our page around it, and its own files for a sandboxed frame.

None of the game's files is ever served with this site's origin, where it could read a player's key.
"""

import re
from collections.abc import Mapping
from functools import partial
from hashlib import sha256

import msgspec
from aiohttp import web

from leaderboard.catalog.folder import PageFolder
from leaderboard.web import pages
from leaderboard.web.app_keys import SETTINGS
from verifier.recorder import ALLOW, SANDBOX, frame_headers

HOST_PAGE = "static/site/framed.html"
ICON_POLICY = {
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
}


def add_routes(app: web.Application, folder: PageFolder, headers: Mapping[str, str]) -> None:
    """`headers` are for our page."""
    path = f"/games/{folder.name}/"
    files = f"{path}frame/{_version(folder)}/"
    pages.add_page(app, path, HOST_PAGE, headers, folder.manifest)
    app.router.add_get(f"{path}frame.json", partial(_get_frame, folder, files))
    app.router.add_get(files + "{file:.*}", partial(_get_file, folder, path, files))
    if icon := folder.icon():
        app.router.add_get(path + icon, partial(_get_icon, folder, icon))


def _version(folder: PageFolder) -> str:
    """Changes with anything that the frame is given, so a browser may keep all of it for good."""
    digests = [[name, sha256(data).hexdigest()] for name, data in sorted(folder.page.served.items())]
    return sha256(msgspec.json.encode(digests)).hexdigest()[:16]


async def _get_frame(folder: PageFolder, files: str, request: web.Request) -> web.Response:
    frame = {"manifest": folder.manifest, "path": f"{files}index.html", "sandbox": SANDBOX, "allow": ALLOW}
    return web.Response(
        body=msgspec.json.encode(frame | {"dev": request.app[SETTINGS].dev}),
        content_type="application/json",
        headers={"Access-Control-Allow-Origin": "*"},
    )


async def _get_file(folder: PageFolder, path: str, files: str, request: web.Request) -> web.Response:
    # Only a page around it can keep a game from navigating to another host.
    if request.headers.get("Sec-Fetch-Dest") == "document":
        return pages.redirect(request, path)
    name = request.match_info["file"]
    if (body := folder.page.served.get(name)) is None:
        raise web.HTTPNotFound
    headers = frame_headers(name, _site_address(request) + files) | pages.FOR_GOOD
    response = web.Response(body=body, headers=headers)
    if name.endswith(".html"):
        response.headers.add("Vary", "Sec-Fetch-Dest")
    if re.search("text|json|javascript|wasm|xml", response.content_type):
        response.enable_compression()
    return response


def _site_address(request: web.Request) -> str:
    return str(request.app[SETTINGS].public_url or request.url.origin()).rstrip("/")


async def _get_icon(folder: PageFolder, icon: str, request: web.Request) -> web.StreamResponse:
    if (path := folder.page_file(icon)) is None:
        raise web.HTTPNotFound
    return await pages.send_file(request, path, ICON_POLICY)
