"""The sandbox as one machine uses it. Every entry point of the grader takes a `Runner`."""

import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from pansa_grader.sandbox import Box, Build, Ending, Flush, Partner, RunFacts, Sandbox, converse
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.testsets import TestSet

# A run may go on this far past its CPU limit, which tells a near miss from an endless loop.
_GRACE_SHARE = 0.15
_GRACE_MS = 30
_RUNS_AT_A_NEAR_MISS = 3
# How long a collector may need to find a heap of small objects full. 256 MiB took a JVM 10 s.
_COLLECTING_MS_PER_MIB, _MOST_COLLECTING_MS = 60, 30_000
_OUT_OF_TIME = (Ending.CPU_LIMIT, Ending.WALL_LIMIT)


class NotWanted(Exception):
    """Raised in place of a run's facts, if `Runner.is_wanted` has said no."""


@dataclass(frozen=True)
class Runner:
    sandbox: Sandbox
    time_factor: float = 1.0
    # Called before every run. A worker does more urgent jobs in it, or raises to give this one up,
    # so budgets leave its time out and nothing catches what it raises.
    between_runs: Callable[[], None] = lambda: None
    after_run: Callable[[RunFacts], None] = lambda facts: None
    # Asked before each run, and every 10 ms during one that is not a conversation.
    is_wanted: Callable[[], bool] = lambda: True
    # How many cores may be used now besides the caller's own. Any thread may ask.
    spare_cores: Callable[[], int] = lambda: 0

    def limits(self, test_set: TestSet, language: str) -> Limits:
        """The limits that apply on this machine."""
        return test_set.limits.of(language).scaled(self.time_factor)

    def open_one_of_many(self, program: Program) -> Box:
        """Open a box for one of a package's programs, and have the next one start meanwhile."""
        box = self.sandbox.open(program, build=Build.JURY)
        self.sandbox.warm(program.language)
        return box

    def run(self, box: Box, stdin: bytes | Partner, limits: Limits) -> RunFacts:
        """Run for a verdict. A run that ends just over the CPU limit may be noise: repeat it."""
        grace_ms = round(limits.time_ms * _GRACE_SHARE) + _GRACE_MS
        extended = replace(limits, time_ms=limits.time_ms + grace_ms)
        for _ in range(_RUNS_AT_A_NEAR_MISS):
            facts = self.run_once(box, stdin, extended)
            if facts.cpu_ms <= limits.time_ms or facts.ending in _OUT_OF_TIME:
                break
        return self._with_true_cause(box, stdin, limits, held_to(facts, limits))

    def run_keeping_output(self, box: Box, stdin: bytes | Partner, limits: Limits) -> RunFacts:
        """Run for a trial, which shows what a program had printed even if it is stopped."""
        facts = self.run_once(box, stdin, limits, flush=Flush.WHEN_STOPPED)
        facts = self._with_true_cause(box, stdin, limits, facts)
        is_stopped = facts.ending in (*_OUT_OF_TIME, Ending.MEMORY_LIMIT)
        if not is_stopped or facts.status != signal.SIGKILL or facts.conversation:
            return facts
        # It could not flush. Doing so at each line costs time, so this run gives only its output.
        again = self.run_once(box, stdin, limits, flush=Flush.EACH_LINE)
        return replace(facts, stdout=max(facts.stdout, again.stdout, key=len))

    def _with_true_cause(
        self, box: Box, stdin: bytes | Partner, limits: Limits, facts: RunFacts
    ) -> RunFacts:
        """A run that timed out with its heap full may only have been collecting it in vain.

        The heap may also have been full of garbage, so a longer run tells the two apart.
        """
        is_full = facts.ending is Ending.CPU_LIMIT and facts.memory_kib >= limits.memory_kib
        if not (is_full and box.has_own_heap(limits)):
            return facts
        more_ms = min(_COLLECTING_MS_PER_MIB * (limits.memory_kib >> 10), _MOST_COLLECTING_MS)
        patient = replace(limits, time_ms=limits.time_ms + round(more_ms * self.time_factor))
        again = self.run_once(box, stdin, patient)
        if again.ending is not Ending.MEMORY_LIMIT:
            return facts
        return replace(again, cpu_ms=min(again.cpu_ms, limits.time_ms))

    def run_once(
        self,
        box: Box,
        stdin: bytes | Partner,
        limits: Limits,
        *,
        args: Sequence[str] = (),
        files: Mapping[str, bytes] | None = None,
        flush: Flush = Flush.AS_USUAL,
    ) -> RunFacts:
        self.between_runs()
        if not self.is_wanted():
            raise NotWanted
        if isinstance(stdin, Partner):
            facts = converse(box, limits, stdin)
        else:
            facts = box.run(
                stdin, limits, args=args, files=files or {}, flush=flush, is_wanted=self.is_wanted
            )
            if facts.ending is Ending.CUT_SHORT:
                raise NotWanted
        self.after_run(facts)
        return facts


def held_to(facts: RunFacts, limits: Limits) -> RunFacts:
    """How a run that was given more time would have ended under `limits`."""
    return replace(facts, ending=Ending.CPU_LIMIT) if facts.cpu_ms > limits.time_ms else facts
