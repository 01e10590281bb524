"""Watches a run from outside, and stops it at its limits.

Invariant: every figure comes from the kernel, and time that the machine kept from the program,
by being busy or frozen, is never held against it.
"""

import contextlib
import os
import resource
import signal
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pansa_grader.sandbox import processes
from pansa_grader.sandbox.facts import Ending, SandboxError
from pansa_grader.sandbox.processes import PAGE_KIB
from pansa_grader.sandbox.server import PATIENCE_SECONDS, Server, Usage
from pansa_grader.sandbox.streams import Streams
from pansa_problems.limits import Limits

MAX_THREADS = 256
FREEZE_SECONDS = 1.0  # a run is repeated if the worker could not look at it for this long

TICK_MS, _BUSY_TICK_MS = 10, 1
STALL_SECONDS = 0.1  # the rest of a longer tick was the machine's doing
_GRACE_MS, _GRACE_KIB = 100, 64 * 1024  # for a program that was asked to flush and end
# Reading untouched addresses makes page tables, which the resident size leaves out. They can take
# 1/512 of what is mapped, so they matter only to a run with no address limit, as a sanitized one.
_VAST_KIB = 64 << 20
_HIDDEN = (
    "/proc hides a box from its worker, so no limit can be kept. Mount it without `hidepid`, "
    "which is `ProtectProc` in a systemd unit."
)


@dataclass(frozen=True)
class Outcome:
    """What the watch saw of a whole run."""

    usage: Usage
    wall_ms: int
    stopped_for: Ending | None  # SIGNALLED stands for too many threads
    froze: bool


@dataclass(frozen=True)
class Sample:
    """A running program at one moment."""

    cpu_ms: float
    wall_ms: float
    resident_kib: int
    filling_kib: int  # all that it has allocated, if it is growing and never had threads' stacks
    threads: int


def wall_limit_ms(limits: Limits) -> int:
    return 2 * limits.time_ms + 500


def limit_passed(sample: Sample, limits: Limits) -> Ending | None:
    if sample.resident_kib > limits.memory_kib:
        return Ending.MEMORY_LIMIT
    if sample.threads > MAX_THREADS:
        return Ending.SIGNALLED
    if sample.cpu_ms > limits.time_ms:
        # Where fresh pages are slow to come, time runs out while one huge allocation is filled.
        huge = sample.filling_kib > 2 * limits.memory_kib
        return Ending.MEMORY_LIMIT if huge else Ending.CPU_LIMIT
    return Ending.WALL_LIMIT if sample.wall_ms > wall_limit_ms(limits) else None


class Watch:
    """Follows the job just given to `server`. A run that ends within a tick is never looked at."""

    def __init__(
        self,
        server: Server,
        streams: Streams,
        limits: Limits,
        wrote_too_much: Callable[[], bool],
        *,
        asks_first: bool,
    ) -> None:
        self._server, self._streams, self._limits = server, streams, limits
        self._wrote_too_much, self._asks_first = wrote_too_much, asks_first
        self._last_tick = time.monotonic()
        self._child: _Child | None = None
        self._stopped_for: Ending | None = None
        self._stopped_at: Sample | None = None
        self._froze = self._has_ended = False
        self._unanswered_seconds = 0.0
        self.used_ms = 0.0  # CPU time and counted sleep, as of the last look

    def follow(self, is_wanted: Callable[[], bool] = lambda: True) -> Outcome:
        """Look at the run every tick until it ends. One that is no longer wanted is cut short."""
        tick_ms = TICK_MS
        with self.killing_on_failure():
            while (usage := self._server.await_usage(tick_ms)) is None:
                tick_ms = _BUSY_TICK_MS if self._streams.drain_stderr() else TICK_MS
                self.look(stop_for=None if is_wanted() else Ending.CUT_SHORT)
        return self.outcome(usage)

    @contextlib.contextmanager
    def killing_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            if not self._has_ended and (child := self._find_child()):
                child.send(signal.SIGKILL)
            raise

    def look(self, *, excused: bool = False, stop_for: Ending | None = None) -> None:
        """Stop the run if it has passed a limit, or if `stop_for` gives another reason.

        If `excused`, the program is being kept waiting, and its sleep is not counted.
        """
        seconds = self._tick()
        child = self._find_child()
        sample = child.sample(0 if excused else seconds) if child else None
        if sample is None or self._stopped_for:
            self._unanswered_seconds += seconds
            if self._unanswered_seconds > PATIENCE_SECONDS:
                raise SandboxError("A box stopped answering.")
        if child is None or sample is None:
            return
        self.used_ms = sample.wall_ms
        if self._stopped_at is None:
            flooded = self._wrote_too_much()
            passed = Ending.OUTPUT_LIMIT if flooded else limit_passed(sample, self._limits)
            if passed or stop_for:
                self._stopped_for, self._stopped_at = passed or stop_for, sample
                child.send(signal.SIGXCPU if self._asks_first else signal.SIGKILL)
        elif _grace_is_over(self._stopped_at, sample):
            child.send(signal.SIGKILL)

    def outcome(self, usage: Usage) -> Outcome:
        """Sum up the run, once the server has reported its end."""
        self._has_ended = True
        self._streams.drain_stderr()
        self._tick()
        wall_ms = usage.cpu_ms + round(self._child.asleep_ms if self._child else 0)
        if self._stopped_at:  # the kernel's count of the peak can lag behind what /proc showed
            usage = replace(usage, memory_kib=max(usage.memory_kib, self._stopped_at.resident_kib))
        return Outcome(usage, wall_ms, self._stopped_for, self._froze)

    def _tick(self) -> float:
        before, self._last_tick = self._last_tick, time.monotonic()
        self._froze |= self._last_tick - before > FREEZE_SECONDS
        return min(self._last_tick - before, STALL_SECONDS)

    def _find_child(self) -> "_Child | None":
        if self._child is None and (pid := self._server.child_pid()):
            self._child = _Child(pid, self._limits)
            self._streams.widen_stderr()
        return self._child


def _grace_is_over(asked: Sample, now: Sample) -> bool:
    waited_ms = max(now.cpu_ms - asked.cpu_ms, now.wall_ms - asked.wall_ms)
    grown = now.resident_kib - asked.resident_kib > _GRACE_KIB or now.threads > MAX_THREADS
    return waited_ms > _GRACE_MS or grown


class _Child:
    """The running program, as /proc shows it. It may be gone at any moment."""

    def __init__(self, pid: int, limits: Limits) -> None:
        self.asleep_ms = 0.0
        self._pid = pid
        self._resident_kib = 0
        self._had_threads = False
        # A backstop for when the worker is frozen; the program itself cannot set this limit.
        # The kernel checks it against sampled time, which on a busy machine can run well ahead.
        seconds = 2 * limits.time_ms // 1000 + 2
        with contextlib.suppress(ProcessLookupError):
            shown = os.path.exists(f"/proc/{pid}/task")
            resource.prlimit(pid, resource.RLIMIT_CPU, (seconds, seconds))
            if not shown:  # and yet it is there
                raise SandboxError(_HIDDEN)

    def sample(self, tick_seconds: float) -> Sample | None:
        process, threads = processes.process(self._pid), processes.threads(self._pid)
        if process is None or process.is_dead or not threads:
            return None
        # A thread that waits for a core shows as running, so that wait is never counted.
        if processes.RUNNING not in map(processes.state, threads):
            self.asleep_ms += tick_seconds * 1000
        self._had_threads |= len(threads) > 1
        before_kib = self._resident_kib
        self._resident_kib, allocated_kib = _memory_kib(threads)
        filling = self._resident_kib > before_kib and not self._had_threads
        return Sample(
            cpu_ms=process.cpu_ms,
            wall_ms=process.cpu_ms + self.asleep_ms,
            resident_kib=self._resident_kib,
            filling_kib=allocated_kib if filling else 0,
            threads=len(threads),
        )

    def send(self, number: signal.Signals) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self._pid, number)


def _memory_kib(threads: list[str]) -> tuple[int, int]:
    """The resident memory, and all that is allocated whether touched or not."""
    for thread in threads:  # one that has ended, even the main one, shows no memory
        sizes = [int(pages) * PAGE_KIB for pages in processes.read(f"{thread}/statm").split()]
        if sizes and sizes[1]:
            mapped_kib, resident_kib, _, _, _, data_kib, _ = sizes
            tables_kib = _page_tables_kib(thread) if mapped_kib > _VAST_KIB else 0
            return resident_kib + tables_kib, data_kib
    return 0, 0


def _page_tables_kib(thread: str) -> int:
    lines = processes.read(f"{thread}/status").split(b"\n")
    return sum(int(line.split()[1]) for line in lines if line.startswith(b"VmPTE:"))
