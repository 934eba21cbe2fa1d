"""What an operator's tools ask for: health and readiness, and metrics for a port of their own."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from time import monotonic

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from leaderboard.accepts import gaps
from leaderboard.accepts.feed import FEED
from leaderboard.accepts.gaps import Gap
from leaderboard.runtime.background import RESTARTS
from leaderboard.storage import StorageError
from leaderboard.web import downloads
from leaderboard.web.app_keys import CLOCK, DATABASE, OUTAGES, SITE_CLOCK, VERIFIER
from leaderboard.web.bodies import json_response
from leaderboard.web.problems import RETRY_AFTER_S, Problem

PROBE_TIMEOUT_S = 2
BUCKETS_S = (0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10)

METRICS = web.AppKey("metrics", CollectorRegistry)
_RECENT_GAPS = web.AppKey("recent gaps", list[Gap])
LOG_LINES_DROPPED = Counter(
    "leaderboard_log_lines_dropped", "Log lines that nobody read in time.", registry=None
)


def setup(app: web.Application) -> None:
    registry = app[METRICS] = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(LOG_LINES_DROPPED)
    registry.register(_State(app))
    app[_RECENT_GAPS] = []
    app.middlewares.insert(0, _Requests(registry).count)
    app.router.add_get("/healthz", _get_health)
    app.router.add_get("/readyz", _get_readiness)
    app.router.add_get("/api/feed-gaps", _get_gaps)


def metrics_app(site: web.Application) -> web.Application:
    async def get_metrics(_request: web.Request) -> web.Response:
        await _read_recent_gaps(site)
        return web.Response(
            body=generate_latest(site[METRICS]), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        )

    app = web.Application()
    app.router.add_get("/metrics", get_metrics)
    return app


async def _get_health(_request: web.Request) -> web.Response:
    return json_response({"status": "ok"})


async def _get_readiness(request: web.Request) -> web.Response:
    """Ready while boards can be read: a balancer that dropped us for less would only widen the outage."""
    app = request.app
    readable, verifier_ready = await asyncio.gather(_read_recent_gaps(app), _verifier_is_ready(app))
    if not readable:
        raise Problem(503, "The leaderboard's database does not answer.", RETRY_AFTER_S)
    state = {"status": "ready", "writable": not app[OUTAGES].failing, "verifier": verifier_ready}
    if recent := app[_RECENT_GAPS]:
        state |= {"feed_gaps": len(recent), "missed_accepts": _missed(recent), "detail": str(recent[0])}
    return json_response(state)


async def _get_gaps(request: web.Request) -> web.Response:
    return json_response({"now": request.app[CLOCK](), "gaps": await request.app[DATABASE].read(gaps.latest)})


async def _read_recent_gaps(app: web.Application) -> bool:
    """Tell whether the database answers. If it does not, what was last read stands."""
    with suppress(StorageError, TimeoutError):
        async with asyncio.timeout(PROBE_TIMEOUT_S):
            await app[DATABASE].check()
            latest = await app[DATABASE].read(gaps.latest)
            app[_RECENT_GAPS][:] = [gap for gap in latest if gap.is_recent(app[CLOCK]())]
            return True
    return False


def _missed(recent: list[Gap]) -> int:
    return sum(gap.missed or 0 for gap in recent)


async def _verifier_is_ready(app: web.Application) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(PROBE_TIMEOUT_S):
            return await app[VERIFIER].ready()
    return False


class _Requests:
    def __init__(self, registry: CollectorRegistry) -> None:
        self._answers = Counter(
            "leaderboard_requests", "Requests answered.", ("route", "status"), registry=registry
        )
        self._seconds = Histogram(
            "leaderboard_request_seconds",
            "Time to answer, without sockets and downloads.",
            ("route",),
            buckets=BUCKETS_S,
            registry=registry,
        )

    @web.middleware
    async def count(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        began_s = monotonic()
        response = await handler(request)
        # A route's pattern, and never its path: no label holds a client's text.
        resource = request.match_info.route.resource
        route = resource.canonical if resource else "none"
        self._answers.labels(route, response.status).inc()
        if not response.prepared:
            self._seconds.labels(route).observe(monotonic() - began_s)
        return response


class _State(Collector):
    def __init__(self, app: web.Application) -> None:
        self._app = app

    def collect(self) -> Iterator[Metric]:
        app, now_ms = self._app, self._app[SITE_CLOCK]()
        yield GaugeMetricFamily(
            "leaderboard_writable", "1 while this process can write.", not app[OUTAGES].failing
        )
        yield GaugeMetricFamily(
            "leaderboard_outage_seconds",
            "How much of the last hour the site was down, and players' clocks stood still.",
            app[OUTAGES].excused_ms(now_ms - 3_600_000, now_ms) / 1000,
        )
        yield GaugeMetricFamily("leaderboard_downloads", "Downloads under way.", downloads.under_way(app))
        yield GaugeMetricFamily(
            "leaderboard_feed_failing",
            "1 while this process tries and fails to read the feed.",
            app[FEED].failing,
        )
        recent = app[_RECENT_GAPS]
        yield GaugeMetricFamily(
            "leaderboard_feed_gaps", "Gaps in the feed, found in the last week.", len(recent)
        )
        yield GaugeMetricFamily(
            "leaderboard_missed_accepts", "Accepts known to be in those gaps.", _missed(recent)
        )
        restarts = CounterMetricFamily(
            "leaderboard_task_restarts",
            "Background tasks that ended and were started again.",
            labels=["task"],
        )
        for task, times in app[RESTARTS].items():
            restarts.add_metric([task], times)
        yield restarts
