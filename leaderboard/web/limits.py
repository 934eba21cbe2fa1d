"""Rate limits: loose for an address, which a whole school may share, and close for a wallet.

A middleware limits every route, so a new route has a limit with no code of its own. A handler that knows
the wallet adds a closer one with `limit`.
"""

import logging
from collections import Counter
from fnmatch import fnmatchcase
from functools import cache
from math import ceil
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from leaderboard.web import budgets
from leaderboard.web.addresses import client_address, is_behind_unknown_proxy
from leaderboard.web.app_keys import SETTINGS, STEADY_CLOCK
from leaderboard.web.budgets import Stores
from leaderboard.web.problems import RETRY_AFTER_S, Problem, answer_problems
from leaderboard.web.rate_limit import RateLimiter


class Allowance(NamedTuple):
    times: int = 10
    """An address's requests to one route in a minute, in multiples of `--rate-limit`."""
    post_stores: Stores = Stores.SOMETHING_NEW


# The first pattern that fits a route decides.
ALLOWANCES = {
    "/api/*/reports": Allowance(50, Stores.NOTHING_FOR_GOOD),
    "/api/*/moves": Allowance(50, Stores.NOTHING_FOR_GOOD),
    "/api/*/seals": Allowance(post_stores=Stores.NOTHING_FOR_GOOD),
    "/api/*/checks": Allowance(post_stores=Stores.NOTHING_FOR_GOOD),
    "/api/dev/*": Allowance(post_stores=Stores.NOTHING_FOR_GOOD),
    "/api/admin/*": Allowance(post_stores=Stores.NOTHING_FOR_GOOD),
    "/api/events/mine": Allowance(post_stores=Stores.NOTHING_FOR_GOOD),
    "/api/events/*/terms": Allowance(post_stores=Stores.NOTHING_FOR_GOOD),
    "/api/*/scores": Allowance(post_stores=Stores.SOMETHING_OWED),
    "/api/*/check-ins": Allowance(post_stores=Stores.SOMETHING_OWED),
    "/api/challenges": Allowance(post_stores=Stores.SOMETHING_OWED),
    "/api/passes": Allowance(post_stores=Stores.SOMETHING_OWED),
    "/api/erasures": Allowance(post_stores=Stores.SOMETHING_OWED),
    "/api/*": Allowance(),
    "/log/*": Allowance(),
    "*": Allowance(100),  # Files: a page loads about a hundred.
}
OPEN_TIMES = 2
"""An address's requests and sockets that are open at once, in multiples of `--rate-limit`."""
FEWEST_OPEN = 100
FRAMES_PER_SOCKET = 300
FRAME_TIMES = 100

_LIMITERS = web.AppKey("limiters", dict[tuple[str, str], RateLimiter])
_OPEN = web.AppKey("open requests", Counter[str])

log = logging.getLogger(__name__)


def setup(app: web.Application) -> None:
    app[_LIMITERS] = {}
    app[_OPEN] = Counter()
    budgets.setup(app)
    # Before any middleware that could answer a request itself.
    app.middlewares.insert(app.middlewares.index(answer_problems) + 1, _limit_every_route)


def limit(request: web.Request, kind: str, wallet: str | None = None) -> None:
    """Count a request of a `kind`, a plural such as "posts", or raise a 429."""
    # The wallet is first, so that one which floods does not use up its neighbours' share.
    if wallet is not None:
        # Anybody can name a wallet, so it is counted for each address apart: no stranger can lock it out.
        caller = f"{client_address(request)} {hash(wallet)}"
        _count(request.app, kind, "for this player", caller, request.app[SETTINGS].per_wallet)
    _count_address(request, kind)


def limit_frame(request: web.Request, socket_id: str) -> None:
    """Count a message or a ping on the socket that this request opened, or raise a 429."""
    _count(request.app, "messages", "on this socket", socket_id, FRAMES_PER_SOCKET)
    _count_address(request, "messages", FRAME_TIMES)


@cache
def allowance_of(route: str) -> Allowance:
    return next(allowance for pattern, allowance in ALLOWANCES.items() if fnmatchcase(route, pattern))


@web.middleware
async def _limit_every_route(request: web.Request, handler: Handler) -> web.StreamResponse:
    resource = request.match_info.route.resource
    route = resource.canonical if resource else "unknown pages"
    allowance, address, open_now = allowance_of(route), client_address(request), request.app[_OPEN]
    # Each route is counted apart, so that a flood of one does not keep a neighbour from posting a round.
    _count_address(request, f"requests for {route}", allowance.times)
    if open_now[address] >= max(OPEN_TIMES * request.app[SETTINGS].per_address, FEWEST_OPEN):
        raise Problem(429, "Your address has too many requests and sockets open at once.", RETRY_AFTER_S)
    is_read = request.method in ("GET", "HEAD")
    open_now[address] += 1
    try:
        with budgets.charging(request, Stores.NOTHING_FOR_GOOD if is_read else allowance.post_stores):
            return await handler(request)
    finally:
        open_now[address] -= 1
        if not open_now[address]:
            del open_now[address]


def _count_address(request: web.Request, kind: str, times: int = 1) -> None:
    app = request.app
    try:
        _count(app, kind, "from your address", client_address(request), times * app[SETTINGS].per_address)
    except Problem:
        if is_behind_unknown_proxy(request) and not _limiter(app, "warnings", "", 1).wait_ms("proxy"):
            log.warning(
                "%s has reached a rate limit, and sends X-Forwarded-For. If it is your proxy, all players "
                "share that limit until you name it in --trusted-proxies.",
                request.remote,
            )
        raise


def _count(app: web.Application, kind: str, scope: str, caller: str, per_minute: int) -> None:
    if wait_ms := _limiter(app, kind, scope, per_minute).wait_ms(caller):
        wait_s = ceil(wait_ms / 1000)
        raise Problem(429, f"Too many {kind} {scope}. Try again in {wait_s} s.", wait_s)


def _limiter(app: web.Application, kind: str, scope: str, per_minute: int) -> RateLimiter:
    limiters = app[_LIMITERS]
    if (kind, scope) not in limiters:
        limiters[kind, scope] = RateLimiter(app[STEADY_CLOCK], per_minute)
    return limiters[kind, scope]
