"""Whether this machine has a core to spare."""

import os
from pathlib import Path


def has_idle_core() -> bool:
    """Whether the caller's thread, and each other one that could run now, has a core of its own."""
    try:
        runnable = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
    except (OSError, ValueError, IndexError):
        return False
    return runnable <= len(os.sched_getaffinity(0))
