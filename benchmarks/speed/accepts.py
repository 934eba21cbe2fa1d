"""Accepted Noku rounds: the verifier in each of its set-ups, and the fastify peer."""

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence

from benchmarks.rig import servers
from benchmarks.rig.report import Row, table
from benchmarks.speed.bursts import Series, in_turns
from benchmarks.speed.plan import Plan
from tests.support.redis_servers import DURABLE

ONE_WORKER = "Verifier, 1 worker"
BATCH_SIZE = 32
BATCHES = f"Verifier, batches of {BATCH_SIZE}"
PEER = "Fastify peer"
TWO_WORKERS = "Verifier, 2 workers"
SQLITE = "Verifier, SQLite"
DURABLE_REDIS = "Verifier, Redis with fsync"

TARGET_CHECKS = 2.9
_TARGET_IN_BATCHES = 2.0
_TARGETS_OF_PEER = {ONE_WORKER: ("Its CPU", 0.75), BATCHES: ("Its CPU in a batch", 0.5)}

_START: Mapping[str, Callable[[], contextlib.AbstractContextManager[servers.Server]]] = {
    ONE_WORKER: servers.verifier,
    BATCHES: servers.verifier,
    PEER: servers.peer,
    TWO_WORKERS: functools.partial(servers.verifier, workers=2),
    DURABLE_REDIS: functools.partial(servers.verifier, redis_options=DURABLE),
    SQLITE: functools.partial(servers.verifier, sqlite=True),
}


def measure(names: Sequence[str], plan: Plan) -> dict[str, Series]:
    with contextlib.ExitStack() as stack:
        running = {name: stack.enter_context(start()) for name, start in _START.items() if name in names}
        return in_turns(running, plan, {BATCHES: BATCH_SIZE})


def rows(results: Mapping[str, Series], connections: int) -> Iterator[Row]:
    ours = results[ONE_WORKER]
    checks = ours.median("checks")
    what = f"An accepted Noku round, {connections} connections"
    yield Row(what, f"{checks:.2f} checks", f"{TARGET_CHECKS} or fewer", checks <= TARGET_CHECKS)
    for name, (what, most) in _TARGETS_OF_PEER.items():
        if {name, PEER} <= results.keys():
            ratio = results[name].against(results[PEER], "cpu_us")
            yield Row(
                f"{what} against the fastify peer's", f"{ratio:.2f} times", f"{most} or less", ratio <= most
            )
    if BATCHES in results:
        checks = results[BATCHES].median("checks")
        target = f"{_TARGET_IN_BATCHES} or fewer", checks <= _TARGET_IN_BATCHES
        yield Row(f"The same round in a batch of {BATCH_SIZE}", f"{checks:.2f} checks", *target)
    if SQLITE in results:
        ratio = results[SQLITE].against(ours, "per_s")
        yield Row(
            "SQLite's rounds a second against Redis's", f"{ratio:.2f} times", "0.5 or more", ratio >= 0.5
        )


def details(results: Mapping[str, Series]) -> str:
    header = (
        "Server",
        "Checks a round (range)",
        "Rounds a second",
        "CPU µs",
        "Redis µs",
        "Load generator µs",
    )
    return table(header, (_cells(name, series) for name, series in results.items()))


def _cells(name: str, series: Series) -> Sequence[str]:
    checks = [burst.checks for burst in series]
    figures = [series.median(figure) for figure in ("per_s", "cpu_us", "redis_us", "driver_us")]
    return (
        name,
        f"{series.median('checks'):.2f} ({min(checks):.2f} to {max(checks):.2f})",
        *(f"{figure:,.0f}" if figure else "" for figure in figures),
    )
