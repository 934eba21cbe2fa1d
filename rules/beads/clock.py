"""The shared clock, and the price of thinking for too long."""

from typing import Final

from mypy_extensions import i64

CLOCK_MS: Final = 600_000
SLOW_MS: Final = 60_000
VERY_SLOW_MS: Final = 120_000
FORFEIT_MS: Final = 180_000


def slow_points(thinking_ms: i64) -> i64:
    if thinking_ms > VERY_SLOW_MS:
        return 2
    return 1 if thinking_ms > SLOW_MS else 0
