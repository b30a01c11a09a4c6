"""Hold a command to what Gradescope's default container has: half a CPU and 768 MB."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

LIMITS = {
    "cpu": {"cpu.cfs_period_us": 100_000, "cpu.cfs_quota_us": 50_000},
    "memory": {"memory.limit_in_bytes": 768 * 2**20},
}


@contextmanager
def limited() -> Iterator[list[str]]:
    """The words to put before a command. This needs root, and version 1 of Linux's cgroups."""
    own = [line.split(":") for line in Path("/proc/self/cgroup").read_text().splitlines()]
    joins = []
    with ExitStack() as stack:
        for kind, limits in LIMITS.items():
            parent = next(path for _, kinds, path in own if kind in kinds.split(","))
            group = Path(f"/sys/fs/cgroup/{kind}{parent}/rlgrade-{os.getpid()}")
            group.mkdir()
            stack.callback(group.rmdir)
            for name, value in limits.items():
                (group / name).write_text(str(value))
            joins.append(f"echo $$ > {group}/cgroup.procs")
        yield ["bash", "-c", " && ".join([*joins, 'exec "$@"']), "-"]
