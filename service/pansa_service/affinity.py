"""Keeping a web process on one core.

Only one of its threads runs Python at a time. Spread over busy cores, each must wait for its core
whenever its turn comes, and finds the cache cold. On one core a crowd is served far sooner.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_cores_before: set[int] = set()  # empty unless this process keeps to one


def allowed_cores() -> list[int]:
    """Empty where a process cannot choose its core."""
    return sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


def keep_to(core: int) -> None:
    """Call it before any thread is started, since threads inherit it."""
    _cores_before.update(allowed_cores())
    _move_to({core})


@contextmanager
def on_any_core() -> Iterator[None]:
    """For this thread's long work outside Python, which can run beside the other threads."""
    if not _cores_before:
        yield
        return
    kept = os.sched_getaffinity(0)
    _move_to(_cores_before)
    try:
        yield
    finally:
        _move_to(kept)


def _move_to(cores: set[int]) -> None:
    with suppress(OSError):  # the host may forbid it, or have taken the core away
        os.sched_setaffinity(0, cores)
