"""Lets pages on the sites of `--allow-origin` use this one, and frame its games. No cookie is involved."""

import re

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from leaderboard.web import pages
from leaderboard.web.app_keys import SETTINGS

PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Content-Type, Authorization",
    "Access-Control-Max-Age": "7200",
}
# A policy would have to name every page above the game's. Instead, each place has a key of its own.
KEEPER_HEADERS = {
    "Content-Security-Policy": pages.CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", ""),
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


def read_origin(typed: str) -> str:
    """As a browser sends it, from any address on that site. Raises `ValueError`."""
    if typed == "*":
        return typed
    if not re.match(r"https?://[^/*]+(/|$)", typed, re.IGNORECASE):
        raise ValueError(f"{typed!r} is no origin")
    return str(URL(typed).origin())


def setup(app: web.Application) -> None:
    app.router.add_get("/api/origin", _get_origin)
    if app[SETTINGS].allow_origin:
        pages.add_page(app, "/keeper", "static/site/keeper/index.html", KEEPER_HEADERS)
        app.middlewares.append(_answer_preflights)
        app.on_response_prepare.append(_add_headers)


def frame_policy(app: web.Application) -> str:
    """The content security policy by which a game's own files and the allowed sites may frame it."""
    allowed = app[SETTINGS].allow_origin
    # A `*` in the policy would leave out a sandboxed frame, which has no origin.
    return "" if "*" in allowed else " ".join(("frame-ancestors 'self'", *allowed))


def _allowed(request: web.Request) -> bool:
    origin = request.headers.get("Origin", "")
    return bool(re.fullmatch("[!-~]+", origin) and {origin, "*"} & set(request.app[SETTINGS].allow_origin))


async def _get_origin(request: web.Request) -> web.Response:
    """Any page may read this, since its browser tells a refused origin from no other failure."""
    return web.json_response({"allowed": _allowed(request)}, headers={"Access-Control-Allow-Origin": "*"})


@web.middleware
async def _answer_preflights(request: web.Request, handler: Handler) -> web.StreamResponse:
    if request.method == "OPTIONS" and _allowed(request):
        return web.Response(status=204, headers=PREFLIGHT)
    return await handler(request)


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.add("Vary", "Origin")
    if _allowed(request):
        response.headers["Access-Control-Allow-Origin"] = request.headers["Origin"]
        response.headers["Access-Control-Expose-Headers"] = "Retry-After"
