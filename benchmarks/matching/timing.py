"""What a command costs, with any workers that it starts. This needs Linux."""

import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import NamedTuple

import numpy as np
import psutil

from tests.servers import environment

Command = Sequence[str | Path]


class Cost(NamedTuple):
    cpu: float  # seconds
    wall: float
    megabytes: float  # the peak of all its processes together, with shared pages counted once


def take_turns(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """Give each command's median cost. They alternate, so that a slow spell of the machine falls on all of them."""
    costs = []
    for done in range(1, rounds + 1):
        costs.append([_cost(command) for command in commands])
        seconds = ", ".join(f"{cost.cpu:.1f} in {cost.wall:.1f}" for cost in costs[-1])
        print(f"Round {done} of {rounds}, CPU seconds in wall seconds: {seconds}", file=sys.stderr)
    return [Cost(*figures) for figures in np.median(costs, axis=0).tolist()]


def _cost(command: Command) -> Cost:
    started, peak, looked = perf_counter(), 0, 0.0
    with subprocess.Popen(command, env=environment() | {"OMP_NUM_THREADS": "1"}, stderr=subprocess.DEVNULL) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            sleep(0.02)
            if perf_counter() > looked + 1:  # reading the pages of a large process takes a while
                peak, looked = max(peak, _bytes(psutil.Process(process.pid))), perf_counter()
    _, status, usage = ended
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, perf_counter() - started, max(peak / 2**20, usage.ru_maxrss / 2**10))


def _bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return sum(one.memory_full_info().pss for one in (process, *process.children(recursive=True)))
    return 0
