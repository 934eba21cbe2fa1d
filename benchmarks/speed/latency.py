"""How long an accept takes at half of full load, and alone."""

from collections.abc import Iterator
from statistics import median, quantiles

from benchmarks.rig import servers, wire
from benchmarks.rig.driver import Driver
from benchmarks.rig.report import Row
from benchmarks.rig.rounds import honest_requests
from benchmarks.rig.servers import Server
from benchmarks.speed.bursts import Series, burst
from benchmarks.speed.plan import Plan

_MOST_P99_IN_MEDIANS = 5
_MOST_IDLE_US = 500  # the event loop's shortest timer is twice this


def rows(plan: Plan) -> Iterator[Row]:
    full, lone = Series(), Series()
    middles_ms, tails_ms = [], []
    with servers.verifier() as server:
        for _ in range(plan.repeats):
            full.append(burst(server, honest_requests(plan.burst_requests), plan.connections))
            latencies_s = _paced(server, plan, full.median("per_s") / 2)
            middles_ms.append(median(latencies_s) * 1000)
            tails_ms.append(quantiles(latencies_s, n=100)[-1] * 1000)
            lone.append(burst(server, honest_requests(plan.burst_requests // 10), connections=1))

    spread = median(tail / middle for tail, middle in zip(tails_ms, middles_ms, strict=True))
    yield Row(
        f"Latency at half of full load, {full.median('per_s') / 2:,.0f} rounds a second",
        f"median {median(middles_ms):.2f} ms, p99 {median(tails_ms):.2f} ms: {spread:.1f} times",
        f"{_MOST_P99_IN_MEDIANS} times or less",
        spread <= _MOST_P99_IN_MEDIANS,
    )
    # A wait for a batch to fill would show as time in which no process works on the request.
    idle_us = max(0, median(each.wall_us - each.cpu_us - each.redis_us - each.driver_us for each in lone))
    yield Row(
        "Latency of a lone request",
        f"{lone.median('wall_us') / 1000:.2f} ms, of which {idle_us / 1000:.2f} idle",
        "no wait for a batch",
        idle_us <= _MOST_IDLE_US,
    )
    yield Row(
        "Its CPU, with no batch to share a round trip",
        f"{lone.median('cpu_us'):.0f} µs in the worker, {lone.median('redis_us'):.0f} µs in Redis",
    )


def _paced(server: Server, plan: Plan, per_s: float) -> list[float]:
    requests = honest_requests(plan.burst_requests)
    with Driver(server.port, plan.connections) as driver:
        answers, latencies_s = driver.paced(requests, per_s)
    wire.expect(answers, "accept")
    return latencies_s
