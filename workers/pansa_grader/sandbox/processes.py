"""What /proc shows of a box's processes. Any of them may be gone at any moment."""

import os
import resource
from dataclasses import dataclass

PAGE_KIB = resource.getpagesize() // 1024
RUNNING, SLEEPING, ON_DISK, ENDED = b"R", b"S", b"D", b"Z"  # RUNNING includes waiting for a core

_CLOCK_TICK_MS = 1000 / os.sysconf("SC_CLK_TCK")
_GONE = (FileNotFoundError, ProcessLookupError)


@dataclass(frozen=True)
class Process:
    pid: int
    cpu_ms: float
    reaped_ms: float  # the CPU time of the children that it has waited for
    resident_kib: int
    threads: int
    is_dead: bool


def process(pid: int) -> Process | None:
    if not (row := _stat(f"/proc/{pid}")):
        return None
    user, system, reaped_user, reaped_system = map(int, row[11:15])
    thread_count = int(row[17])
    return Process(
        pid,
        cpu_ms=(user + system) * _CLOCK_TICK_MS,
        reaped_ms=(reaped_user + reaped_system) * _CLOCK_TICK_MS,
        resident_kib=int(row[21]) * PAGE_KIB,
        threads=thread_count,
        # A main thread that has ended stays a zombie while the others go on.
        is_dead=row[0] == ENDED and thread_count < 2,
    )


def threads(pid: int) -> list[str]:
    """The folder of each thread; none if the process is gone."""
    try:
        return [f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")]
    except _GONE:
        return []


def state(thread: str) -> bytes | None:
    """None if the thread is gone."""
    return next(iter(_stat(thread)), None)


def read(path: str) -> bytes:
    """A file of a process or a thread. It is empty if that is gone."""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except _GONE:
        return b""


def _stat(folder: str) -> list[bytes]:
    """The fields that follow the name, which may hold any character."""
    return read(f"{folder}/stat").rpartition(b")")[2].split()
