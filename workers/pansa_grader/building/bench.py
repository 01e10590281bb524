"""Runs a package's own solutions on its tests, and remembers their results for the whole build.

Invariant: a result is remembered only if a busy neighbour cannot have decided its verdict.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from pansa_grader.building import expectations
from pansa_grader.building.expectations import must_be_quick, must_be_slow
from pansa_grader.evaluation import Manner, evaluate
from pansa_grader.lanes import MOST_SLOWING
from pansa_grader.runner import Runner, held_to
from pansa_grader.sandbox import Box, Partner, RunFacts, SandboxError
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_problems.limits import Limits
from pansa_problems.messages import message
from pansa_problems.package import Program, Solution
from pansa_problems.results import TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict


@dataclass(frozen=True)
class Bench:
    """No solution is run twice on one test, unless its first result was in doubt."""

    tools: ProblemTools
    test_set: TestSet
    # By program, language and test, perhaps from a run under wider limits.
    known: dict[tuple[str, str, int], TestResult] = field(default_factory=dict)
    is_alone: bool = True  # whether no other program of the build runs meanwhile
    doubtful: list[TestResult] = field(default_factory=list)  # these are left out of `known`

    def limits(self, program: Program) -> Limits:
        """The limits that a learner would have in this program's language."""
        return self.tools.runner.limits(self.test_set, program.language)

    def quick_ms(self, program: Program) -> int:
        """The time up to which a program is safely within its limit."""
        return round(self.limits(program).time_ms / self.test_set.package.timing.ac_to_time_limit)

    def too_slow_ms(self, program: Program) -> int:
        """The time from which a program is safely past its limit."""
        margin = self.test_set.package.timing.time_limit_to_tle
        return math.ceil(self.limits(program).time_ms * margin)

    def case(self, index: int) -> Case:
        return Case.of_test(self.test_set, self.test_set.tests[index])

    @contextmanager
    def open(self, solution: Solution) -> Iterator[Callable[[int], TestResult]]:
        """Gives the function from a test's index to the solution's result on it."""
        with self.tools.runner.open_one_of_many(solution.program) as box:
            yield partial(self._result, solution, box)

    def _result(self, solution: Solution, box: Box, index: int) -> TestResult:
        key = (solution.program.name, solution.program.language, index)
        if (known := self.known.get(key)) and self._holds(solution.program, known):
            return known
        result = self._run(solution, box, index)
        if self.is_alone or self._is_beyond_doubt(solution, index, result):
            self.known[key] = result
        else:
            self.doubtful.append(result)
        return result

    def _holds(self, program: Program, known: TestResult) -> bool:
        """Whether a result, which may be from a run under wider limits, holds under these."""
        limits = self.limits(program)
        is_proof = known.verdict is Verdict.TLE and known.time_ms >= self.too_slow_ms(program)
        is_time_settled = known.time_ms <= limits.time_ms or is_proof
        return is_time_settled and known.memory_kib <= limits.memory_kib

    def _is_beyond_doubt(self, solution: Solution, index: int, result: TestResult) -> bool:
        """Whether a run beside others shows what one alone, which may be quicker, would show."""
        program = solution.program
        if result.verdict is Verdict.TLE:
            return result.time_ms >= self._proof_ms(program)
        if result.time_ms <= self.quick_ms(program):
            return True
        quick = filter(must_be_quick, solution.requirements)
        has_margin = any(index in expectations.covered(each, self.test_set) for each in quick)
        return not has_margin and result.time_ms <= self.limits(program).time_ms

    def _proof_ms(self, program: Program) -> int:
        """How long a run must last to prove that the program is too slow."""
        slowed_ms = 0 if self.is_alone else MOST_SLOWING * self.limits(program).time_ms
        return max(self.too_slow_ms(program), slowed_ms)

    def _run(self, solution: Solution, box: Box, index: int) -> TestResult:
        program, case = solution.program, self.case(index)
        manner: Manner = (
            self._run_to_margin if any(map(must_be_slow, solution.requirements)) else Runner.run
        )
        try:
            evaluation = evaluate(box, case, self.limits(program), self.tools, manner=manner)
        except (ToolError, SandboxError) as error:
            cause = message(
                "With %(program)s on %(test)s: %(cause)s",
                program=program.name,
                test=case.name,
                cause=error,
            )
            if isinstance(error, ToolError):
                raise ToolError(cause) from error
            raise SandboxError(str(cause)) from error
        return evaluation.result(is_sample=False)

    def _run_to_margin(
        self, runner: Runner, box: Box, data: bytes | Partner, limits: Limits, /
    ) -> RunFacts:
        """One longer run gives both a slow program's verdict and the proof that it is not close."""
        facts = runner.run_once(box, data, replace(limits, time_ms=self._proof_ms(box.program)))
        return held_to(facts, limits)
