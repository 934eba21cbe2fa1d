"""What one replay may use."""

from typing import Final, NamedTuple

CALL_CPU_S: Final = 2
"""For one call into the rules, times `work`. A whole replay has this, plus the time that it has played."""

MEMORY_CAP_BYTES: Final = 512 << 20
MAX_RULES_BYTES: Final = 16 << 20
MAX_VIEW_BYTES: Final = 128 << 10
MAX_FRAMES: Final = 2000
MAX_FRAMES_BYTES: Final = 2 << 20


class Allowance(NamedTuple):
    """The CPU time of one request."""

    work: float
    ticks_per_s: int
    age_ms: int | None = None
    """The ticket's. A round cannot have been played for longer."""

    @property
    def call_s(self) -> float:
        return self.work * CALL_CPU_S

    def whole_s(self, tick: int) -> float:
        played_s = tick / self.ticks_per_s
        if self.age_ms is not None:
            played_s = min(played_s, max(self.age_ms, 0) / 1000)
        return self.work * (CALL_CPU_S + played_s)
