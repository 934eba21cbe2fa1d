"""How much a run measures."""

from typing import NamedTuple


class Plan(NamedTuple):
    repeats: int = 31
    burst_requests: int = 1_500
    warm_up_requests: int = 6_000
    """Node's compiler takes a few thousand to finish."""
    memory_requests: int = 50_000
    ledger_rounds: int = 300_000
    """The larger of two ledgers."""


SHORT = Plan(repeats=1, burst_requests=40, warm_up_requests=8, memory_requests=200, ledger_rounds=300)
