"""How much running a diagnosis may do.

Budgets count CPU time, so a busy machine finds the same counterexample as a quiet one,
and the work that a worker does between two runs costs nothing.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from pansa_grader.runner import Runner
from pansa_grader.sandbox import RunFacts

_FORK_MS = 1  # the fork server's part, which no run's own time includes


class BudgetSpent(Exception):
    """Raised in place of a run that there is no time left for."""


@dataclass(frozen=True)
class Effort:
    """How long a search may go on, from the program's first run and before the time factor."""

    search_ms: int  # until no more fresh inputs are tried
    total_ms: int  # until the failure is shrunk and confirmed
    most_inputs: int


class Meter:
    """The time of all runs so far, and this thread's own: shrinking a large input takes some."""

    def __init__(self) -> None:
        self._runs_ms = 0.0
        self._origin_s = time.thread_time()

    @property
    def spent_ms(self) -> float:
        return self._runs_ms + (time.thread_time() - self._origin_s) * 1000

    def charge(self, run_ms: float) -> None:
        self._runs_ms += run_ms

    def excuse(self, work: Callable[[], None]) -> None:
        start_s = time.thread_time()
        work()
        self._origin_s += time.thread_time() - start_s


@dataclass(frozen=True)
class Budget:
    """The time that is left until a meter reaches `until_ms`."""

    meter: Meter
    until_ms: float

    @property
    def left_ms(self) -> int:
        return round(self.until_ms - self.meter.spent_ms)

    def check(self) -> None:
        if self.left_ms <= 0:
            raise BudgetSpent

    def less(self, reserve_ms: float) -> "Budget":
        return replace(self, until_ms=self.until_ms - reserve_ms)


@dataclass(frozen=True)
class MeteredRunner(Runner):
    """A runner that charges each run to a meter."""

    meter: Meter = field(kw_only=True)

    @classmethod
    def around(cls, runner: Runner) -> "MeteredRunner":
        meter = Meter()

        def after_run(facts: RunFacts) -> None:
            # A run's wall time is its CPU time and its sleep, without any wait for a core.
            meter.charge(facts.wall_ms + _FORK_MS)
            runner.after_run(facts)

        between_runs = partial(meter.excuse, runner.between_runs)
        return cls(runner.sandbox, runner.time_factor, between_runs, after_run, meter=meter)

    def scaled(self, time_ms: float) -> int:
        return round(time_ms * self.time_factor)

    def budget(self, time_ms: float) -> Budget:
        return Budget(self.meter, self.meter.spent_ms + self.scaled(time_ms))
