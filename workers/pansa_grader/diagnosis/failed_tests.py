"""Running a program again on a hidden test that it failed, because judging kept no output."""

from pansa_grader.diagnosis.differences import first_difference
from pansa_grader.evaluation import evaluate
from pansa_grader.excerpts import is_cut, start_of
from pansa_grader.languages import TOOLKITS
from pansa_grader.runner import Runner
from pansa_grader.tools import Case, ProblemTools
from pansa_problems.failed_tests import FailedTest
from pansa_problems.testsets import TestSet


def run_failed_test(
    runner: Runner, test_set: TestSet, source: str, language: str, number: int
) -> FailedTest:
    """The test with this number, counted from 1, and the program's run on it as in judging."""
    package, case = test_set.package, Case.of_test(test_set, test_set.tests[number - 1])
    program = package.submission(source, language)
    with runner.sandbox.open(program) as box, ProblemTools(runner, package) as tools:
        found = evaluate(box, case, runner.limits(test_set, language), tools)
    line_end = "\n" if package.calls else ""
    return FailedTest(
        number=number,
        input=start_of(case.input).removesuffix(line_end),
        input_bytes=len(case.input),
        is_cut=is_cut(case.input),
        is_interactive=package.interactive,
        expected="" if package.interactive else start_of(case.answer).removesuffix(line_end),
        actual=start_of(found.facts.stdout).removesuffix(line_end),
        verdict=found.verdict,
        difference=first_difference(package, found.verdict, found.facts.stdout, case),
        traceback=TOOLKITS[language].traceback(found.facts, source),
        checker_message=found.team_message,
    )
