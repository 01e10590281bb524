"""A foreign jury's Python that passes only under PyPy is recorded, and is no warning."""

from dataclasses import replace

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.building.bench import Bench
from pansa_grader.building.time_limit import _bounding_ms
from pansa_grader.tools import ProblemTools
from pansa_problems.frozen import freeze, thaw
from pansa_problems.reports import Checks
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict
from tests.support.grading import foreign

TWICE = "print(2 * int(input()))\n"
ONLY_PYPY = "import sys\nassert sys.implementation.name == 'pypy'\n" + TWICE
FIRST, SECOND = "submissions/accepted/a.py", "submissions/accepted/b.py"


@pytest.fixture(autouse=True)
def with_pypy(runner):
    if "pypy3" not in runner.sandbox.interpreters:
        pytest.skip("install pypy3")


def built(runner, files, **changes):
    package = replace(foreign(files, "time_limit: 20"), **changes)
    build = build_test_set(runner, package, 1, checks=Checks.FULL)
    return build, [found for found in build.report.findings if found.severity != "note"]


def test_a_solution_that_needs_pypy_is_recorded_and_the_reference_stays(runner):
    build, complaints = built(runner, {FIRST: TWICE, SECOND: ONLY_PYPY})
    package = thaw(freeze(build.test_set.package), {})
    assert (complaints, package.needs_pypy, package.reference.language) == ([], True, "python3")
    rows = [(row.verdict, row.under_pypy) for row in build.report.solutions]
    assert rows == [("AC", False), ("AC", True)]


def test_a_reference_that_needs_pypy_gives_its_answers_there(runner):
    build, complaints = built(runner, {FIRST: ONLY_PYPY})
    package = build.test_set.package.with_reference(FIRST)
    assert (complaints, package.needs_pypy, package.reference.language) == ([], True, "pypy3")


def test_a_solution_that_fails_under_both_is_still_a_warning(runner):
    build, [warning] = built(runner, {FIRST: TWICE, SECOND: "1 / 0"})
    assert (warning.program, build.test_set.package.needs_pypy) == (SECOND, False)


def test_a_package_written_for_pansa_must_pass_under_cpython(runner):
    build, [error] = built(runner, {FIRST: TWICE, SECOND: ONLY_PYPY}, strict=True)
    assert (build.test_set, error.program) == (None, SECOND)


@pytest.mark.parametrize(("other", "time_ms"), [("python3", 4000), ("cpp", 200)])
def test_a_limit_that_compiled_solutions_share_follows_pypy(runner, tiny_set, other, time_ms):
    (solution,) = foreign({FIRST: TWICE}).solutions
    second = replace(solution, program=replace(solution.program, name=SECOND, language=other))
    package = replace(tiny_set.package, solutions=(solution, second), strict=False)
    known = {
        (FIRST, language, index): TestResult(Verdict.AC, taken_ms, 1)
        for language, taken_ms in (("python3", 4000), ("pypy3", 200))
        for index in range(len(tiny_set.tests))
    }
    test_set = replace(tiny_set, package=package, limits=package.limits(30_000))
    with ProblemTools(runner, package) as tools:
        assert _bounding_ms(Bench(tools, test_set, known), solution) == time_ms
