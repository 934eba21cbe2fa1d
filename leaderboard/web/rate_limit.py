"""A limit on how much of one thing each caller may use in a period."""

from collections import OrderedDict

from leaderboard.runtime.clock import Clock

MINUTE_MS = 60_000
MAX_CALLERS = 100_000


class RateLimiter:
    """Allows each caller `most` at once, and as much in each period from then on."""

    def __init__(self, clock: Clock, most: int, period_ms: int = MINUTE_MS) -> None:
        self._clock = clock
        self._period_ms = period_ms
        self._cost_ms = period_ms / most
        self._paid_off_at: OrderedDict[str, float] = OrderedDict()

    def wait_ms(self, caller: str, amount: int = 1) -> int:
        """Count a use and give 0, or count nothing and give the time until that use is allowed."""
        if wait_ms := self.allowed_in_ms(caller, amount):
            return wait_ms
        self.count(caller, amount)
        return 0

    def allowed_in_ms(self, caller: str, amount: int = 1) -> int:
        return max(round(self._debt_ms(caller) + amount * self._cost_ms) - self._period_ms, 0)

    def count(self, caller: str, amount: int = 1) -> None:
        """Count a use even if it is past the limit. A negative amount gives one back."""
        self._paid_off_at[caller] = self._clock() + self._debt_ms(caller) + amount * self._cost_ms
        self._paid_off_at.move_to_end(caller)
        if len(self._paid_off_at) > MAX_CALLERS:
            self._paid_off_at.popitem(last=False)

    def _debt_ms(self, caller: str) -> float:
        now_ms = self._clock()
        return max(self._paid_off_at.get(caller, now_ms) - now_ms, 0)
