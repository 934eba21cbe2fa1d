"""How many bytes one address may store for good in a day. Keys are free, so a limit by wallet is not enough.

Each POST that succeeds is charged its body and an estimate for its rows, unless its route is known to store
nothing for good. What a player is owed, such as the post of a round that was begun, has a reserve.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from math import ceil

from aiohttp import web

from leaderboard.runtime.settings import PER_ADDRESS, Settings
from leaderboard.web.addresses import client_address
from leaderboard.web.app_keys import SETTINGS, STEADY_CLOCK
from leaderboard.web.problems import Problem
from leaderboard.web.rate_limit import RateLimiter

DAY_MS = 24 * 3_600_000
BYTES_A_DAY = 128 << 20
RESERVE_BYTES_A_DAY = 32 << 20
ROWS_BYTES = 2048
"""What a request stores beside its body: rows, their indexes, and a leaf of the public log."""
MOST_A_DAY = {"/api/events": 100, "/api/tournaments": 100, "/api/reports": 300, "/api/erasures": 500}
"""The posts that cost more than their bytes: they fill a list that people read, or read a whole table."""


class Stores(Enum):
    NOTHING_FOR_GOOD = auto()
    SOMETHING_NEW = auto()
    SOMETHING_OWED = auto()


@dataclass
class _Bill:
    budgets: list[RateLimiter]
    """The first that has room pays."""
    paid: list[tuple[RateLimiter, int]] = field(default_factory=list)


_BUDGETS = web.AppKey("budgets", dict[Stores, list[RateLimiter]])
_CAPS = web.AppKey("daily caps", dict[str, RateLimiter])
_BILL = web.RequestKey("bill", _Bill)


def setup(app: web.Application) -> None:
    budget, reserve = (
        RateLimiter(app[STEADY_CLOCK], scaled(app[SETTINGS], most), DAY_MS)
        for most in (BYTES_A_DAY, RESERVE_BYTES_A_DAY)
    )
    app[_BUDGETS] = {Stores.SOMETHING_NEW: [budget], Stores.SOMETHING_OWED: [budget, reserve]}
    app[_CAPS] = {
        route: RateLimiter(app[STEADY_CLOCK], scaled(app[SETTINGS], most), DAY_MS)
        for route, most in MOST_A_DAY.items()
    }


def scaled(settings: Settings, budget: int) -> int:
    """A budget grows with `--rate-limit`. It does not shrink, since one round needs what it needs."""
    return budget * max(settings.per_address, PER_ADDRESS) // PER_ADDRESS


@contextmanager
def charging(request: web.Request, stores: Stores) -> Iterator[None]:
    """Charge a request for its rows, or raise a 429. If the block fails, all that it paid is given back."""
    if stores is Stores.NOTHING_FOR_GOOD:
        yield
        return
    bill = request[_BILL] = _Bill(request.app[_BUDGETS][stores])
    try:
        charge(request, ROWS_BYTES)
        _count_if_capped(request, bill)
        yield
    except Exception:
        refund(request)
        raise


def refund(request: web.Request) -> None:
    """Give back all that a request has paid, since it stores nothing."""
    bill = request.get(_BILL)
    while bill and bill.paid:
        budget, amount = bill.paid.pop()
        budget.count(client_address(request), -amount)


def charge(request: web.Request, size_bytes: int) -> None:
    """Add to the bill of a request that has one, or raise a 429."""
    if (bill := request.get(_BILL)) is None:
        return
    waits_ms = []
    for budget in bill.budgets:
        if not (wait_ms := budget.wait_ms(client_address(request), size_bytes)):
            bill.paid.append((budget, size_bytes))
            return
        waits_ms.append(wait_ms)
    wait_s = ceil(min(waits_ms) / 1000)
    raise Problem(429, f"Your address has stored all that it may for now. Try again in {wait_s} s.", wait_s)


def _count_if_capped(request: web.Request, bill: _Bill) -> None:
    if (limiter := request.app[_CAPS].get(request.path)) is None:
        return
    if wait_ms := limiter.wait_ms(client_address(request)):
        most, wait_s = scaled(request.app[SETTINGS], MOST_A_DAY[request.path]), ceil(wait_ms / 1000)
        detail = f"An address can make {most} of these in a day. Try again in {ceil(wait_s / 60)} min."
        raise Problem(429, detail, wait_s)
    bill.paid.append((limiter, 1))
