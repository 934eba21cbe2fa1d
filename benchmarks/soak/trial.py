"""One soak: find what a worker can serve, offer it a multiple of that, and see it recover."""

import contextlib
import resource
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import uvloop

from benchmarks.rig import servers, usage, wire
from benchmarks.rig.driver import CONNECTIONS, Driver
from benchmarks.rig.rounds import honest_requests
from benchmarks.rig.servers import Server
from benchmarks.soak.flood import Flood
from benchmarks.soak.watch import Watch

RECOVERY_TIMEOUT_S = 15

_BYTES_AT_ONCE = 256 * 1024  # enough to keep a worker busy, and too little to make it shed
_RECOVERY_ROUNDS = 100
_RETRY_AFTER_S = 0.05
_LOG_SHOWN = 1_000


class Plan(NamedTuple):
    seconds: float
    times: float
    connections: int
    cap_mb: int
    calm_connections: int = CONNECTIONS
    """Before and after the flood."""


class Trial(NamedTuple):
    capacity_per_s: float
    outcomes: Counter[str]
    connections: int
    watch: Watch
    peak_mb: float
    recovery_s: float | None
    log_tail: str
    rules: str


def soak(requests: Sequence[bytes], plan: Plan) -> Trial:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with servers.verifier() as server:
        (worker,) = server.workers
        # Past this the kernel refuses the worker memory. Unlike a cgroup's limit, it takes no privilege.
        worker.rlimit(resource.RLIMIT_DATA, (plan.cap_mb * usage.MB,) * 2)
        capacity_per_s = _capacity_per_s(server, requests, plan.calm_connections)
        flood = Flood(server.port, requests, plan.connections)
        with Watch(server) as watch:
            uvloop.run(flood.run(capacity_per_s * plan.times, plan.seconds))
        return Trial(
            capacity_per_s=capacity_per_s,
            outcomes=flood.outcomes,
            connections=flood.peak_connections,
            watch=watch,
            recovery_s=_recovery_s(server, plan.calm_connections),
            peak_mb=usage.peak_memory_mb(worker.pid),
            log_tail=server.log_path.read_text()[-_LOG_SHOWN:] if server.log_path else "",
            rules=server.rules,
        )


def _capacity_per_s(server: Server, requests: Sequence[bytes], connections: int) -> float:
    with Driver(server.port, min(connections, _BYTES_AT_ONCE // len(requests[0]))) as driver:
        started_s = time.perf_counter()
        answers = driver.flat_out(requests)
        per_s = len(requests) / (time.perf_counter() - started_s)
    wire.expect(answers, "accept")
    return per_s


def _recovery_s(server: Server, connections: int) -> float | None:
    """How long it takes until a burst of new rounds is accepted whole."""
    requests = honest_requests(_RECOVERY_ROUNDS)
    started_s = time.monotonic()
    while time.monotonic() - started_s < RECOVERY_TIMEOUT_S:
        with contextlib.suppress(OSError, wire.WrongAnswer), Driver(server.port, connections) as driver:
            wire.expect(driver.flat_out(requests), "accept")
            return time.monotonic() - started_s
        time.sleep(_RETRY_AFTER_S)
    return None
