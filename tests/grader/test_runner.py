from dataclasses import dataclass

import pytest

from pansa_grader.runner import Runner
from pansa_grader.sandbox import Ending
from pansa_problems.limits import Limits
from tests.support.grading import facts

LIMITS = Limits(time_ms=1000, memory_kib=65536, output_bytes=1024)


@dataclass
class ScriptedBox:
    """A real program cannot be made to miss a limit by a chosen amount."""

    needs_ms: list[int]

    def run(self, stdin, limits, **_):
        needed_ms = self.needs_ms.pop(0)
        if needed_ms > limits.time_ms:
            return facts(ending=Ending.CPU_LIMIT, status=9, cpu_ms=limits.time_ms)
        return facts(cpu_ms=needed_ms)


@pytest.mark.parametrize(
    ("needs_ms", "ending"),
    [
        ([1000], Ending.EXITED),
        ([1001, 990], Ending.EXITED),
        ([1100, 1050, 990], Ending.EXITED),
        ([1100, 1050, 1001], Ending.CPU_LIMIT),
        ([10**9], Ending.CPU_LIMIT),
    ],
)
def test_a_near_miss_is_repeated_and_an_endless_loop_is_not(needs_ms, ending):
    box, pauses = ScriptedBox(list(needs_ms)), []
    runner = Runner(sandbox=None, between_runs=lambda: pauses.append(1))
    assert runner.run(box, b"", LIMITS).ending is ending
    assert box.needs_ms == []
    assert len(pauses) == len(needs_ms)


@dataclass
class CollectingBox:
    """Its heap is full at once, and its collector gives up after `gives_up_ms`."""

    gives_up_ms: int

    def has_own_heap(self, limits):
        return True

    def run(self, stdin, limits, **_):
        ending = Ending.CPU_LIMIT if self.gives_up_ms > limits.time_ms else Ending.MEMORY_LIMIT
        cpu_ms = min(self.gives_up_ms, limits.time_ms + 1)
        return facts(ending=ending, status=1, cpu_ms=cpu_ms, memory_kib=limits.memory_kib)


@pytest.mark.parametrize("manner", [Runner.run, Runner.run_keeping_output])
@pytest.mark.parametrize(
    ("gives_up_ms", "ending"),
    [(1100, Ending.MEMORY_LIMIT), (4000, Ending.MEMORY_LIMIT), (10**9, Ending.CPU_LIMIT)],
)
def test_time_spent_on_collecting_a_full_heap_is_no_timeout(manner, gives_up_ms, ending):
    found = manner(Runner(sandbox=None), CollectingBox(gives_up_ms), b"", LIMITS)
    assert found.ending is ending
    assert (found.cpu_ms > LIMITS.time_ms) == (ending is Ending.CPU_LIMIT)
