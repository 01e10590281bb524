"""Tells a job how many of its worker's cores it may borrow.

Invariant: cores are lent only to a job that has the worker to itself. So a worker never runs more
programs than it has slots, and no job has another's borrowed core for a neighbour.

A slot with a job in hand locks one byte of a file in memory. The kernel drops the lock of a slot
that is killed.
"""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Cores:
    """Make it before the slots are forked. `count` is how many programs may run at once."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._file = os.memfd_create("pansa-cores")
        self._jobs_in_hand = 0  # of this slot: more than one while a job gives way to another

    @contextmanager
    def take_one(self) -> Iterator[Callable[[], int]]:
        """Hold a core for a job. Gives the function that counts those which it may borrow now."""
        depth = self._jobs_in_hand = self._jobs_in_hand + 1

        def spare() -> int:
            is_alone = self._jobs_in_hand == depth and not self._is_another_slot_busy()
            return self._count - 1 if is_alone else 0

        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX, 1, os.getpid())
            yield spare
        finally:
            self._jobs_in_hand -= 1
            if not self._jobs_in_hand:
                fcntl.lockf(self._file, fcntl.LOCK_UN)

    def _is_another_slot_busy(self) -> bool:
        try:
            os.lockf(self._file, os.F_TEST, 0)
        except OSError:
            return True
        return False
