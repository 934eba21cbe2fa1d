"""Running a verifier: the checks at the start, the workers, and a clean stop."""

import asyncio
import contextlib
import gc
import multiprocessing
import socket
import sys
from collections.abc import AsyncIterator

import rules
from verifier import system
from verifier.engines.catalog import Catalog, load_games
from verifier.http.connections import MAX_CONNECTIONS, serving
from verifier.http.listener import address, listening
from verifier.http.routes import ROUTES
from verifier.http.service import Service
from verifier.ledger import Ledger, LedgerUnfit, open_ledger
from verifier.protocol.clock import Clock, system_clock
from verifier.protocol.problems import CannotStart
from verifier.runtime.logs import flush, log, route_logging
from verifier.runtime.metrics import Metrics
from verifier.runtime.settings import Settings, checked
from verifier.runtime.workers import Worker, supervise


def serve(settings: Settings, clock: Clock = system_clock) -> None:
    """Serve until SIGTERM or SIGINT, as the main job of this process."""
    settings, catalog = checked(settings), load_games(settings.games)
    metrics = _new_metrics(settings, catalog)
    route_logging(on_drop=metrics.log_lines_dropped.add)
    system.allow_open_files(2 * MAX_CONNECTIONS)

    async def work(listener: socket.socket) -> None:
        async with _ledger(settings, clock) as ledger:
            if settings.workers == 1:
                _announce(settings, listener)
            async with serving(Service.assemble(settings, clock, catalog, ledger, metrics), listener):
                _tune_gc()
                await _stop_asked()

    async def supervised(worker: Worker) -> None:
        worker.keep_beating()
        await work(listener)

    def forked(worker: Worker) -> None:
        metrics.use_row(worker.row)
        if worker.replacement:
            metrics.restarts.add()
        try:
            system.run(supervised(worker))
        except CannotStart as error:
            log("error", "cannot_start", message=str(error))
            sys.exit(1)
        finally:
            flush()

    with listening(settings) as listener:
        system.hold_stop_signals()
        if settings.workers == 1:
            system.run(work(listener))
        else:
            asyncio.run(_try_ledger(settings, clock))
            _announce(settings, listener)
            supervise(settings.workers, forked)
    log("info", "stopped")


@contextlib.asynccontextmanager
async def running(
    settings: Settings, clock: Clock = system_clock, catalog: Catalog | None = None
) -> AsyncIterator[str]:
    """Serve within the running event loop, as one worker, and give the address."""
    settings, catalog = checked(settings), catalog or load_games(settings.games)
    with listening(settings) as listener:
        async with _ledger(settings, clock) as ledger:
            service = Service.assemble(settings, clock, catalog, ledger, _new_metrics(settings, catalog))
            async with serving(service, listener):
                yield address(listener)


def _new_metrics(settings: Settings, catalog: Catalog) -> Metrics:
    return Metrics(catalog, [route.path for route in ROUTES], settings.workers)


@contextlib.asynccontextmanager
async def _ledger(settings: Settings, clock: Clock) -> AsyncIterator[Ledger]:
    try:
        ledger = await open_ledger(settings.ledger, clock)
    except LedgerUnfit as error:
        raise CannotStart(str(error)) from error
    try:
        yield ledger
    finally:
        await ledger.close()


async def _try_ledger(settings: Settings, clock: Clock) -> None:
    async with _ledger(settings, clock):
        pass


async def _stop_asked() -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    system.on_stop_signals(stop.set)
    supervisor = multiprocessing.parent_process()
    if supervisor:  # if it is killed, its workers must not keep the port
        loop.add_reader(supervisor.sentinel, stop.set)
    await stop.wait()
    system.hold_stop_signals()
    if supervisor:
        loop.remove_reader(supervisor.sentinel)


def _announce(settings: Settings, listener: socket.socket) -> None:
    url, ledger = address(listener), "Redis" if settings.ledger.redis_url else "SQLite"
    build = "compiled" if rules.COMPILED else "uncompiled"
    message = f"Listening on {url} for {settings.audience}, with {build} rules and the ledger in {ledger}."
    log("info", "listening", message=message, url=url, workers=settings.workers, rules=build)


def _tune_gc() -> None:
    """A log is many small lists that die with their request. Searching them for cycles finds none."""
    gc.freeze()
    gc.set_threshold(20_000)
