"""`leaderboard serve --dev`: the site starts anew, with empty boards, whenever a game's rules are edited."""

import asyncio
import gc
import logging
import socket
import tempfile
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

import click
from aiohttp import web, web_app

from leaderboard.catalog import dev_errors
from leaderboard.cli import server
from leaderboard.cli.own_verifier import DidNotStart
from leaderboard.runtime.clock import Clock, steady_clock, wall_clock
from leaderboard.runtime.settings import CannotStart, Settings
from leaderboard.web import pages, reloading
from leaderboard.web.bodies import json_response
from leaderboard.web.problems import Problem
from leaderboard.web.wrong_addresses import failure_page

POLL_S = 0.3

log = logging.getLogger(__name__)


async def serve(settings: Settings, clock: Clock = wall_clock, steady: Clock = steady_clock) -> None:
    games = settings.games
    if games is None:
        raise CannotStart("--dev needs --games, the folder to watch.")
    if settings.verifier or settings.database:
        raise CannotStart("--dev has a verifier and boards of its own. Leave out --verifier and --database.")
    stopping, announced = server.stop_on_signals(), False
    # One socket for all starts, so that a request made between two of them waits.
    with _listener(settings) as listener:
        while not stopping.is_set():
            rules = reloading.stamp(games, of_pages=False)
            async with AsyncExitStack() as stack:
                data = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="leaderboard-")))
                try:
                    site = server.running(replace(settings, data=data), clock, steady, listener)
                    url = await stack.enter_async_context(site)
                except CannotStart as error:
                    fault = await dev_errors.check(games) if isinstance(error, DidNotStart) else ""
                    fault = fault.removeprefix("Error: ") or str(error)
                    log.error("%s", fault)
                    broken = _broken_site(games, fault)
                    url = await server.listen(stack, broken, settings.host, settings.port, "--", listener)
                if not announced:
                    click.echo(f"Open {url} to play. Edits are loaded as you save, and no board is kept.")
                    announced = True
                await _until_edited(games, rules, stopping)
            _forget_last_site()


def _listener(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise server.cannot_listen(settings.host, settings.port, "--", error) from error


async def _until_edited(games: Path, rules: int, stopping: asyncio.Event) -> None:
    while not stopping.is_set() and await asyncio.to_thread(reloading.stamp, games, of_pages=False) == rules:
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), POLL_S)


def _forget_last_site() -> None:
    """aiohttp caches the handlers of every app that has answered, and has no public way to drop them."""
    with suppress(AttributeError):
        web_app._cached_build_middleware.cache_clear()
    gc.collect()


def _broken_site(games: Path, fault: str) -> web.Application:
    async def answer(request: web.Request) -> web.Response:
        if "text/html" not in request.headers.get("Accept", ""):
            return Problem(503, fault).response()
        page = failure_page(request, 503, "The game does not load", f"{fault}\n\nMend it and save.")
        page.body = await reloading.with_script(app, (page.text or "").encode(), pages.way_to_root(request))
        return page

    async def get_version(_request: web.Request) -> web.Response:
        return json_response({"version": await app[reloading.VERSION](), "errors": []})

    app = web.Application()
    pages.setup(app)
    reloading.setup(app, games)
    app.router.add_get("/api/dev", get_version)
    app.router.add_route("*", "/{path:.*}", answer)
    return app
