"""Shrinking a failing test with shrinkray, in the time that Pansa took for it.

Its test is a function in this process, so it pays for no script and no start-up. Time is that of
the runs, as a diagnosis counts it, and shrinkray's own CPU time. Unlike Pansa, it need not confirm
its result, and is credited with the smallest failing input that it ever met.
"""

import subprocess
from collections.abc import Callable
from pathlib import Path

from pansa_grader.diagnosis.budget import BudgetSpent, Meter, MeteredRunner
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.subject import Subject, is_wrong
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box
from pansa_grader.tools import ProblemTools
from pansa_problems.testsets import TestSet


def size(data: bytes) -> list[int]:
    """Tokens and bytes, the order in which inputs are compared."""
    return [len(data.split()), len(data)]


class Rival:
    def __init__(self, python: Path) -> None:
        script = Path(__file__).with_name("shrinkray_side.py")
        self._process = subprocess.Popen(
            [python, "-I", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def close(self) -> None:
        self._process.communicate()

    def shrink(
        self, runner: Runner, test_set: TestSet, box: Box, start: bytes, time_ms: float
    ) -> bytes:
        metered, failing = MeteredRunner.around(runner), [start]
        with ProblemTools(metered, test_set.package) as tools:
            cases = Cases(tools, test_set, seed=0)
            cases.answered(start)  # opens the tools' boxes before the clock starts
            subject = Subject(metered, tools, box, runner.limits(test_set, box.program.language))
            budget = metered.budget(time_ms)

            def fails(data: bytes) -> bool:
                budget.check()
                case = cases.answered(data)
                if is_failing := case is not None and is_wrong(subject.briefly(case, budget)):
                    failing.append(data)
                return is_failing

            self._reduce(start, fails, metered.meter)
        return min(failing, key=size)

    def _reduce(self, start: bytes, fails: Callable[[bytes], bool], meter: Meter) -> None:
        requests, replies = self._process.stdout, self._process.stdin
        assert requests is not None
        print(start.hex(), file=replies, flush=True)
        charged_s = 0.0
        while (line := requests.readline().strip()) != "done":
            seconds, _, candidate = line.partition(" ")
            meter.charge(1000 * (float(seconds) - charged_s))
            charged_s = float(seconds)
            try:
                data = bytes.fromhex(candidate)  # it need not prove the start
                reply = "yes" if data == start or fails(data) else "no"
            except BudgetSpent:
                reply = "stop"
            print(reply, file=replies, flush=True)
