"""How many cores this process may really use."""

import math
import os
from pathlib import Path

# More inference threads than this only queue for the interpreter lock: add replicas instead.
_MOST_THREADS = 4


def inference_threads() -> int:
    return min(usable_cores(), _MOST_THREADS)


def usable_cores(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, math.floor(min(visible, _quota(cgroup))))


def _quota(cgroup: Path) -> float:
    """A container's CPU limit, from cgroup version 2 or 1."""
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        if (cgroup / names[0]).exists():
            quota, period = " ".join((cgroup / name).read_text() for name in names).split()
            return int(quota) / int(period) if quota.isdigit() else math.inf
    return math.inf
