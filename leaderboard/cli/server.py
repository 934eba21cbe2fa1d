"""Runs the leaderboard, and its own verifier where it is given none, until it is told to stop."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from socket import socket

import click
from aiohttp import web

from leaderboard.app import create_app, open_database
from leaderboard.catalog import CATALOG, Catalog
from leaderboard.catalog.folder import agreed_files
from leaderboard.cli.own_verifier import own_verifier
from leaderboard.live.app_keys import REGISTRY
from leaderboard.live.handover import hand_over
from leaderboard.monitoring import metrics_app
from leaderboard.runtime.clock import Clock, steady_clock, wall_clock
from leaderboard.runtime.settings import CannotStart, Settings
from leaderboard.storage import StorageError
from leaderboard.web.app_keys import VERIFIER
from verifier import system
from verifier.client import RequestRefused, VerifierAway, VerifierClient

IDLE_TIMEOUT_S = 75
SHUTDOWN_TIMEOUT_S = 1
"""Every request is safe to send again, so a stop waits little for those under way."""
MOST_OPEN_FILES = 1 << 20
"""Each player of a live match holds a socket, and the usual limit is 1,024."""
EVERY_INTERFACE = ("0.0.0.0", "::", "")

log = logging.getLogger(__name__)


async def serve(settings: Settings, clock: Clock = wall_clock, steady: Clock = steady_clock) -> None:
    stopping = stop_on_signals()
    system.allow_open_files(MOST_OPEN_FILES)
    async with running(settings, clock, steady) as url:
        _tune_gc()
        click.echo(f"Open {url} to play.")  # one write, which the log's thread cannot split
        await stopping.wait()


def stop_on_signals() -> asyncio.Event:
    stopping = asyncio.Event()
    system.on_stop_signals(stopping.set)
    return stopping


@asynccontextmanager
async def running(
    settings: Settings, clock: Clock, steady: Clock, listener: socket | None = None
) -> AsyncIterator[str]:
    """Gives the site's URL."""
    if settings.database and system.IS_WINDOWS:
        raise CannotStart("On Windows a site is one process on SQLite. Leave out --database.")
    if settings.database and settings.verifier is None:
        raise CannotStart("--database needs --verifier, since all processes must share one verifier.")
    async with AsyncExitStack() as stack:
        database = stack.enter_context(open_database(settings))
        own = None
        if settings.verifier is None:
            own = await stack.enter_async_context(own_verifier(settings.data / "verifier", settings.games))
            settings = replace(settings, verifier=own.address, verifier_token=own.token)

        app = create_app(settings, database, clock, steady)
        if own:
            own.game_files = lambda: agreed_files(app[CATALOG].folders.values())
        await _check(app[VERIFIER], app[CATALOG])
        url = await listen(stack, app, settings.host, settings.port, "--", listener)
        if (port := settings.metrics_port) is not None:
            metrics_url = await listen(stack, metrics_app(app), settings.metrics_host, port, "--metrics-")
            log.info("Metrics are at %s/metrics", metrics_url)
        log.info("Serving %s at %s", database.name, url)
        yield url


def _tune_gc() -> None:
    """Every move waits out a collection, so leave the program itself out of them, and make them rare."""
    gc.freeze()
    gc.set_threshold(20_000)


async def _check(verifier: VerifierClient, catalog: Catalog) -> None:
    """Stop for a verifier that is set up wrongly, but not for one that is away."""
    try:
        async with verifier:
            offered = {game.name for game in (await verifier.games()).games}
    except VerifierAway as away:
        log.warning("%s Boards and practice work meanwhile. Is --verifier right?", away)
        return
    except RequestRefused as refusal:
        advice = "Set VERIFIER_TOKEN to its token." if refusal.status == 401 else "Check --verifier."
        raise CannotStart(f"The verifier refuses us: {refusal.detail} {advice}") from refusal
    if missing := sorted(catalog.built_in.keys() - offered):
        raise CannotStart(f"The verifier does not offer {', '.join(missing)}. Upgrade it.")


async def listen(
    stack: AsyncExitStack,
    app: web.Application,
    host: str,
    port: int,
    flag: str,
    listener: socket | None = None,
) -> str:
    """Serve until the stack closes, and give the URL. `flag` is how this host's and port's flags begin."""
    runner = web.AppRunner(
        app, access_log=None, keepalive_timeout=IDLE_TIMEOUT_S, shutdown_timeout=SHUTDOWN_TIMEOUT_S
    )
    stack.push_async_callback(runner.cleanup)
    try:
        await runner.setup()
        await (web.SockSite(runner, listener.dup()) if listener else web.TCPSite(runner, host, port)).start()
    except StorageError as error:
        raise CannotStart(str(error)) from error
    except OSError as error:
        raise cannot_listen(host, port, flag, error) from error
    if REGISTRY in app:
        stack.push_async_callback(hand_over, runner)
    host = "localhost" if host in EVERY_INTERFACE else host
    return f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"


def cannot_listen(host: str, port: int, flag: str, error: OSError) -> CannotStart:
    return CannotStart(
        f"Cannot listen on {host} port {port}: {error.strerror}. "
        f"Change {flag}port or {flag}host, or stop the program that has the port."
    )
