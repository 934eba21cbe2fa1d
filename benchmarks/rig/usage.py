"""What another process has used, as Linux counts it."""

import re
import time
from pathlib import Path

MB = 1_000_000


def cpu_s(pid: int) -> float:
    """User and system time over all threads, by clock_getcpuclockid(3). psutil counts in steps of 10 ms."""
    return time.clock_gettime(~pid << 3 | 2)


def peak_memory_mb(pid: int) -> float:
    """The most that was ever resident, or 0 once it has exited. `ru_maxrss` would count its parent's too."""
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / MB if found else 0
