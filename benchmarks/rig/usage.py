"""What another process has used, as Linux counts it."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

import psutil

MB = 1_000_000


def cpu_s(pid: int) -> float:
    """User and system time over all threads, by clock_getcpuclockid(3). psutil counts in steps of 10 ms."""
    return time.clock_gettime(~pid << 3 | 2)


def ended_children_cpu_s() -> float:
    times = os.times()
    return times.children_user + times.children_system


def peak_memory_mb(pid: int) -> float:
    """The most that was ever resident, or 0 once it has exited. `ru_maxrss` would count its parent's too."""
    found = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / MB if found else 0


def family_cpu_s(parent: psutil.Process) -> float:
    """Of a process and its children, both those that run and those that it has waited for."""
    children, times = parent.children(), parent.cpu_times()
    total_s = float(times.children_user + times.children_system)
    for process in (parent, *children):
        with suppress(OSError):
            total_s += cpu_s(process.pid)
    return total_s


def family_memory_mb(parent: psutil.Process) -> float:
    """What a process and its children have resident, with the pages that they share counted once."""
    total = 0
    for process in (parent, *parent.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / MB
