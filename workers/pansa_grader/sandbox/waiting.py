"""Tells what a running program is waiting for, from /proc."""

from enum import Enum, auto

from pansa_grader.sandbox import processes
from pansa_grader.sandbox.processes import ENDED, ON_DISK, RUNNING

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
    states = {thread: processes.state(thread) for thread in processes.threads(pid)}
    # A main thread that has ended stays a zombie while the others go on.
    asleep = [thread for thread, state in states.items() if state != ENDED]
    if not asleep or not {RUNNING, ON_DISK, None}.isdisjoint(states.values()):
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
        return processes.read(f"{thread}/wchan") or b"0"
    except OSError:
        return b"0"
