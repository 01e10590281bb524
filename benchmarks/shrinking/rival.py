"""Our shrinker against shrinkray's, from the same failing input, with the same test and time.

Both call one function in this process, so shrinkray pays for no script and no start-up. Time is
that of the runs, as a diagnosis counts it, and each shrinker's own CPU time.
"""

import subprocess
from contextlib import suppress
from pathlib import Path
from random import Random

from pansa_grader.diagnosis.budget import BudgetSpent, MeteredRunner
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.shrinking import explore, shrink
from pansa_grader.diagnosis.subject import Subject, is_wrong
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box
from pansa_grader.tools import ProblemTools
from pansa_problems.testsets import TestSet

MOST_MS = 3000
EXPLORING_TRIES = 100


class Race:
    """One shrinker's turn: its test, its clock, and the shortest failing input that it has met."""

    def __init__(self, tools: ProblemTools, box: Box, test_set: TestSet, start: bytes) -> None:
        assert isinstance(tools.runner, MeteredRunner)
        self.best = start
        self.cases = Cases(tools, test_set, seed=0)
        self.runner = tools.runner
        limits = self.runner.limits(test_set, box.program.language)
        self.subject = Subject(self.runner, tools, box, limits)
        self.budget = self.runner.budget(MOST_MS)

    def fails(self, data: bytes) -> bool:
        self.budget.check()
        case = self.cases.answered(data)
        if is_failing := case is not None and is_wrong(self.subject.briefly(case, self.budget)):
            self.best = min(self.best, data, key=size)
        return is_failing


def size(data: bytes) -> tuple[int, int]:
    return len(data.split()), len(data)


class Rival:
    def __init__(self, python: Path) -> None:
        script = Path(__file__).with_name("shrinkray_side.py")
        self._process = subprocess.Popen(
            [python, "-I", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def close(self) -> None:
        self._process.communicate()

    def compare(
        self, runner: Runner, test_set: TestSet, box: Box, start: bytes
    ) -> tuple[bytes, bytes, int]:
        """What ours reached, what shrinkray reached, and the milliseconds that each had."""
        with ProblemTools(MeteredRunner.around(runner), test_set.package) as tools:
            Cases(tools, test_set, seed=0).answered(start + b"\n")  # opens the validator's box
            tools.run_reference(start)
            ours = Race(tools, box, test_set, start)
            with suppress(BudgetSpent):
                attempts = shrink(start, ours.cases.is_valid, ours.fails, pulse=ours.budget.check)
                explore(attempts, Random(0), EXPLORING_TRIES)
            time_ms = MOST_MS - ours.budget.left_ms
            theirs = Race(tools, box, test_set, start)
            theirs.budget = theirs.runner.budget(time_ms)
            self._reduce(theirs, start)
        return ours.best, theirs.best, time_ms

    def _reduce(self, race: Race, start: bytes) -> None:
        requests, replies = self._process.stdout, self._process.stdin
        assert requests is not None
        print(start.hex(), file=replies, flush=True)
        charged_s = 0.0
        while (line := requests.readline().strip()) != "done":
            seconds, _, candidate = line.partition(" ")
            race.runner.meter.charge(1000 * (float(seconds) - charged_s))
            charged_s = float(seconds)
            try:
                data = bytes.fromhex(candidate)  # neither shrinker has to prove the start
                reply = "yes" if data == start or race.fails(data) else "no"
            except BudgetSpent:
                reply = "stop"
            print(reply, file=replies, flush=True)
