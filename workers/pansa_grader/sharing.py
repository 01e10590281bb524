"""Runs a submission on its tests, several at once while the machine has cores to spare.

Invariant: the judging sees only what running in order would have given. A busy neighbour can slow a
program, so a run beside others counts only if it ends within half of the time limit, and without a
fault of ours. Any other is made again in its turn, alone.
"""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from pansa_grader.evaluation import Manner, evaluate
from pansa_grader.lanes import MOST_SLOWING, Lanes, MustBeAlone, Work
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, Partner, RunFacts
from pansa_grader.scoring import tests_to_run
from pansa_grader.tool_errors import OUR_FAULTS
from pansa_grader.tools import Case, ProblemTools
from pansa_grader.verdicts import failure
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.results import TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

# Cores are borrowed this long after a test has taken this much. A quicker judging, or one of tiny
# tests alone, would not win back the cost of another box.
DELAY_S, LEAST_TEST_MS = 0.1, 10

_MOST_KEPT_BYTES = 16 << 20  # of all the wrong outputs that may wait for their turn


@dataclass(frozen=True)
class KeptEvaluation:
    """What a judging needs of one test's evaluation."""

    result: TestResult
    wrong_output: bytes | None  # if the verdict is WA
    is_shared: bool


class SubmissionRuns:
    """The program is compiled when the first evaluation is asked for. `known` tests are not run."""

    def __init__(
        self, runner: Runner, test_set: TestSet, program: Program, known: Mapping[int, TestResult]
    ) -> None:
        self.shared_tests = 0
        self._test_set, self._program, self._known = test_set, program, known
        self._limits = runner.limits(test_set, program.language)
        self._safe_ms = self._limits.time_ms // MOST_SLOWING
        self._first_box: Box | None = None
        # A conversation keeps more than one core busy by itself.
        self._may_share = not test_set.package.interactive
        self._lock = threading.Lock()  # guards the next three lines
        self._failing = {index for index in known if known[index].verdict is not Verdict.AC}
        self._to_run: set[int] | None = None  # worked out when a lane asks
        self._spent_ms = self._longest_ms = self._kept_bytes = 0
        lender = replace(runner, spare_cores=lambda: runner.spare_cores() if self._gains() else 0)
        self._lanes = Lanes(lender, len(test_set.tests), self._open_lane, self._is_needed, DELAY_S)

    def evaluation(self, index: int) -> KeptEvaluation:
        """Ask in rising order. Raises DoesNotCompile, or a fault of ours on this very test."""
        kept = self._lanes.result(index)
        self.shared_tests += kept.is_shared
        return kept

    def close(self) -> None:
        self._lanes.close()

    @contextmanager
    def _open_lane(self, runner: Runner) -> Iterator[Work[KeptEvaluation]]:
        if self._first_box:
            box = runner.sandbox.open_twin(self._first_box)
        else:
            box = self._first_box = runner.sandbox.open(self._program)
        with box, ProblemTools(runner, self._test_set.package) as tools:
            yield partial(self._run, box, tools)

    def _run(self, box: Box, tools: ProblemTools, index: int, alone: bool) -> KeptEvaluation:
        test = self._test_set.tests[index]
        manner: Manner = Runner.run if alone else self._run_beside_others
        try:
            case = Case.of_test(self._test_set, test)
            evaluation = evaluate(box, case, self._limits, tools, manner=manner)
        except OUR_FAULTS as fault:
            fault.add_note(f"On {test.name}:")
            self._may_share = False  # the machine may be short of memory
            raise
        wrong_output = evaluation.facts.stdout if evaluation.verdict is Verdict.WA else None
        kept = KeptEvaluation(evaluation.result(is_sample=test.is_sample), wrong_output, not alone)
        self._note(index, kept, evaluation.facts.wall_ms)
        if kept.is_shared and self._kept_bytes > _MOST_KEPT_BYTES:
            self._may_share = False
            raise MustBeAlone
        return kept

    def _run_beside_others(
        self, runner: Runner, box: Box, stdin: bytes | Partner, limits: Limits, /
    ) -> RunFacts:
        # The time of a run that proves too long is lost, so the stake grows with the gains.
        most_ms = min(max(self._spent_ms, self._safe_ms // 2), self._safe_ms)
        facts = runner.run_once(box, stdin, replace(limits, time_ms=most_ms))
        if facts.cpu_ms > most_ms or failure(facts) is Verdict.TLE:
            raise MustBeAlone
        return facts

    def _note(self, index: int, kept: KeptEvaluation, wall_ms: int) -> None:
        with self._lock:
            self._spent_ms += wall_ms
            self._longest_ms = max(self._longest_ms, wall_ms)
            self._kept_bytes += len(kept.wrong_output or b"") if kept.is_shared else 0
            if kept.result.verdict is not Verdict.AC:
                self._failing.add(index)
                self._to_run = None

    def _gains(self) -> bool:
        """Whether more cores would help. After a test that had to be alone, few are lighter."""
        return self._may_share and LEAST_TEST_MS <= self._longest_ms <= self._safe_ms

    def _is_needed(self, index: int) -> bool:
        with self._lock:
            if self._to_run is None:
                self._to_run = tests_to_run(self._test_set, self._failing) - self._known.keys()
            return index in self._to_run
