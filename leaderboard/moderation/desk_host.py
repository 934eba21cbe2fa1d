"""The desk's own host, on which no game's code has the host's origin.

A browser lets every page of an origin use its passkeys, and games' pages have the site's. So passkeys belong
to another name for the same server. There every answer but the desk's page is sandboxed.
"""

import re
from contextlib import suppress
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from leaderboard.runtime.settings import CannotStart, Settings
from leaderboard.web.app_keys import SETTINGS

PATH = "/admin"
LOCAL_HOST = "desk.localhost"
SANDBOX = "sandbox allow-scripts"

_URL = web.AppKey("desk's address", URL)
_SANDBOXED = web.RequestKey("sandboxed", bool)
_LOCAL = re.compile(rf"{re.escape(LOCAL_HOST)}:([0-9]{{1,5}})")


def read_desk_url(typed: str) -> URL:
    """Raises `ValueError`."""
    url = URL(typed.strip() if "://" in typed else f"https://{typed.strip()}")
    if not url.host or url.user or url.path.rstrip("/") not in ("", PATH):
        raise ValueError("That is not the address of a whole host")
    if not _can_have_passkeys(url):
        raise ValueError("Passkeys need https and a name, or localhost")
    return url.origin()


def _can_have_passkeys(url: URL) -> bool:
    with suppress(ValueError):
        ip_address(url.host or "")
        return False
    return url.scheme == "https" or (url.scheme == "http" and f".{url.host}".endswith(".localhost"))


def desk_url(settings: Settings) -> URL:
    """Raises `CannotStart`."""
    site = settings.public_url
    if settings.desk_url:
        if site is None or site.host_port_subcomponent == settings.desk_url.host_port_subcomponent:
            raise CannotStart("--desk-url needs --public-url, and must be another host or port than that.")
        return settings.desk_url
    if site and _can_have_passkeys(site):
        return site.origin().with_host(f"desk.{site.host}")
    return URL.build(scheme="http", host=LOCAL_HOST, port=settings.port)


def setup(app: web.Application) -> None:
    app[_URL] = desk_url(app[SETTINGS])
    app.middlewares.append(_keep_games_out)
    app.on_response_prepare.append(_add_headers)


def address(app: web.Application) -> URL:
    return app[_URL]


def origin(request: web.Request) -> URL | None:
    """The desk's, if that is where this request went."""
    desk, host = request.app[_URL], request.headers.get("Host", "").lower()
    if host == desk.host_port_subcomponent:
        return desk
    # A container or a tunnel may give the site any port on this machine.
    local = _LOCAL.fullmatch(host) if desk.host == LOCAL_HOST else None
    return desk.with_port(int(local[1])) if local and int(local[1]) < 2**16 else None


@web.middleware
async def _keep_games_out(request: web.Request, handler: Handler) -> web.StreamResponse:
    """On the desk's host, a visit to any other page leads back to the site."""
    if request.path == PATH or (desk := origin(request)) is None:
        return await handler(request)
    request[_SANDBOXED] = True  # A file's answer is prepared with a copy of the request that has no Host.
    if request.headers.get("Sec-Fetch-Dest") != "document":
        return await handler(request)
    site = str(request.app[SETTINGS].public_url or desk.with_host("localhost")).rstrip("/")
    location = PATH if request.path in ("/", f"{PATH}/") else f"{site}{request.rel_url}"
    return web.Response(status=302, headers={"Location": location})


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    if _SANDBOXED in request:
        response.headers.add("Content-Security-Policy", SANDBOX)
    # The frame in which the desk shows a replay has no origin, and loads these public files.
    is_of_a_game = request.path == "/api/games" or request.path.startswith("/games/")
    if request.path.startswith(("/static/", "/built_in/")) or (
        is_of_a_game and request.headers.get("Origin") == "null"
    ):
        response.headers.setdefault("Access-Control-Allow-Origin", "*")
