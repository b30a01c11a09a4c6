"""Time whole commands: wall clock, CPU with children, and the memory of all their processes."""

from __future__ import annotations

import contextlib
import os
import resource
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:6.2f} s {self.cpu:7.2f} CPU s {self.megabytes:5.0f} MB"


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def once(*command: object, cwd: Path, **environment: str) -> Cost:
    before, started, peak = _children_cpu(), time.monotonic(), 0
    process = psutil.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(one.memory_info().rss for one in family))
        time.sleep(min(0.005 + (time.monotonic() - started) / 100, 0.2))
    if process.returncode:
        raise RuntimeError(f"{command} ended with status {process.returncode}")
    return Cost(time.monotonic() - started, _children_cpu() - before, peak / 2**20)


def cost(*command: object, cwd: Path, times: int = 5, **environment: str) -> Cost:
    """The median of each figure."""
    runs = [once(*command, cwd=cwd, **environment) for _ in range(times)]
    return Cost(*map(median, zip(*runs, strict=True)))
