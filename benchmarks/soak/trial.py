"""One soak: find what a worker can serve, offer it a multiple of that, and see it recover."""

import resource
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import uvloop

from benchmarks.rig import servers, usage, wire
from benchmarks.rig.driver import Driver
from benchmarks.rig.rounds import honest_requests
from benchmarks.rig.servers import Server
from benchmarks.soak.flood import Flood
from benchmarks.soak.watch import Watch
from tests.support.processes import wait_until

_RECOVERY_ROUNDS = 100


class Plan(NamedTuple):
    seconds: float
    times: float
    connections: int
    cap_mb: int


class Trial(NamedTuple):
    capacity_per_s: float
    outcomes: Counter[str]
    connections: int
    watch: Watch
    peak_mb: float
    recovery_s: float
    rules: str


def soak(requests: Sequence[bytes], plan: Plan) -> Trial:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with servers.verifier() as server:
        (worker,) = server.workers
        # Past this the kernel refuses the worker memory. Unlike a cgroup's limit, it takes no privilege.
        worker.rlimit(resource.RLIMIT_DATA, (plan.cap_mb * usage.MB,) * 2)
        capacity_per_s = _capacity_per_s(server, requests)
        flood = Flood(server.port, requests, plan.connections)
        with Watch(server) as watch:
            uvloop.run(flood.run(capacity_per_s * plan.times, plan.seconds))
        recovery_s = _recovery_s(server)
        peak_mb = usage.peak_memory_mb(worker.pid)
    return Trial(
        capacity_per_s, flood.outcomes, flood.peak_connections, watch, peak_mb, recovery_s, server.rules
    )


def _capacity_per_s(server: Server, requests: Sequence[bytes]) -> float:
    with Driver(server.port) as driver:
        started_s = time.perf_counter()
        answers = driver.flat_out(requests)
        per_s = len(requests) / (time.perf_counter() - started_s)
    wire.expect(answers, "accept")
    return per_s


def _recovery_s(server: Server) -> float:
    """How long it takes until a burst of new rounds is accepted whole."""
    requests = honest_requests(_RECOVERY_ROUNDS)

    def all_accepted() -> bool:
        try:
            with Driver(server.port) as driver:
                wire.expect(driver.flat_out(requests), "accept")
        except (OSError, wire.WrongAnswer):
            return False
        return True

    started_s = time.monotonic()
    wait_until(all_accepted, "the worker to recover")
    return time.monotonic() - started_s
