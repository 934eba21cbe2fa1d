"""How much a run measures."""

from typing import NamedTuple

from benchmarks.rig.driver import CONNECTIONS


class Plan(NamedTuple):
    repeats: int = 31
    connections: int = CONNECTIONS
    burst_requests: int = 1_500
    warm_up_requests: int = 6_000
    """Node's compiler takes a few thousand to finish."""
    memory_requests: int = 50_000
    ledger_rounds: int = 300_000
    """The larger of two ledgers."""


SHORT = Plan(
    repeats=1, connections=4, burst_requests=40, warm_up_requests=8, memory_requests=200, ledger_rounds=300
)
"""With more connections, a slow machine with uncompiled rules would fall behind and shed."""
