"""Tells what a running program is waiting for, from /proc."""

import os
from enum import Enum, auto

# Parts of the names of the kernel functions in which a thread sleeps until a pipe is ready.
_PIPE_WAITS, _POLLS = (b"pipe_",), (b"poll", b"select")


class Waiting(Enum):
    NOT = auto()  # it runs, waits for a core or the disk, or has not started
    FOR_A_PIPE = auto()
    PERHAPS_FOR_A_PIPE = auto()  # it polls, or the kernel does not tell this worker
    OTHERWISE = auto()  # as for a timer or a lock

    @property
    def may_be_for_a_pipe(self) -> bool:
        return self in (Waiting.FOR_A_PIPE, Waiting.PERHAPS_FOR_A_PIPE)


def waiting_of(pid: int | None) -> Waiting:
    if pid is None:
        return Waiting.NOT
    try:
        threads = [f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")]
        states = [_read(f"{thread}/stat").rpartition(b")")[2].split()[:1] for thread in threads]
    except (FileNotFoundError, ProcessLookupError):
        return Waiting.NOT
    # A main thread that has ended stays a zombie while the others go on.
    asleep = [thread for thread, state in zip(threads, states, strict=True) if state != [b"Z"]]
    if not asleep or [b"R"] in states or [b"D"] in states:
        return Waiting.NOT
    places = [_sleeping_place(thread) for thread in asleep]
    if any(name in place for place in places for name in _PIPE_WAITS):
        return Waiting.FOR_A_PIPE
    if b"0" in places or any(name in place for place in places for name in _POLLS):
        return Waiting.PERHAPS_FOR_A_PIPE
    return Waiting.OTHERWISE


def _sleeping_place(thread: str) -> bytes:
    """The kernel function in which the thread sleeps, or "0" if that is not told."""
    try:
        return _read(f"{thread}/wchan")
    except OSError:
        return b"0"


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read(1024)
