import random
from dataclasses import replace
from functools import partial

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.building.bench import Bench
from pansa_grader.building.log import Log
from pansa_grader.building.solutions import check_solutions
from pansa_grader.building.time_limit import DEFAULT_TIME_LIMIT_MS
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, SandboxError
from pansa_grader.tools import ProblemTools
from pansa_problems.reports import Checks
from tests.support.grading import foreign
from tests.support.pretending import PretendedSandbox

TWICE = "print(2 * int(input()))"
ACCEPTED = "submissions/accepted/a.py"
SLOW = "submissions/time_limit_exceeded/slow.py"
WRONG = "submissions/wrong_answer/wrong.py"


def taking(seconds):
    """A right program that uses so much CPU time on the given inputs, however busy the machine."""
    return (
        "import time\nn = int(input())\n"
        f"while time.process_time() < {seconds}.get(n, 0): pass\nprint(2 * n)"
    )


def gate(runner, files, limits="time_limit: 1", checks=Checks.FULL):
    return build_test_set(runner, replace(foreign(files, limits), strict=True), 1, checks=checks)


def complaints(build):
    return [finding for finding in build.report.findings if finding.severity != "note"]


def verdicts(row):
    return [result and result.verdict for result in row.tests]


def test_a_wrong_program_that_passes_fails_the_gate(runner):
    build = gate(runner, {WRONG: TWICE})
    [error], [row] = complaints(build), build.report.solutions
    assert (build.test_set, error.severity, error.program) == (None, "error", WRONG)
    assert (str(row.expected), row.verdict, row.as_expected) == ("WA or PE", "AC", False)


def test_a_wrong_program_stops_at_its_first_failure(runner):
    build = gate(runner, {WRONG: "print(2)"})
    assert build.report.passed
    assert verdicts(build.report.solutions[0]) == ["AC", "WA", None]


def test_a_failure_of_the_sandbox_fails_even_a_foreign_set_and_says_where(runner, monkeypatch):
    def fail(*_, **__):
        raise SandboxError("The box died.")

    monkeypatch.setattr(Box, "run", fail)
    build = build_test_set(runner, foreign({WRONG: "print(2)"}), 1, checks=Checks.FULL)
    assert build.test_set is None
    assert (
        str(complaints(build)[0].message)
        == f"The sandbox failed: With {WRONG} on sample/1: The box died."
    )


def test_it_runs_on_while_a_required_verdict_is_missing(runner):
    rules = "rejected/late.py: {required: [RTE]}\n"
    late = "print(2 // (input() != '3'))"
    build = gate(
        runner, {"submissions/rejected/late.py": late, "submissions/submissions.yaml": rules}
    )
    [row] = build.report.solutions
    assert (row.verdict, row.as_expected, verdicts(row)) == ("WA", True, ["AC", "WA", "RE"])


def test_a_too_slow_program_is_run_once_and_to_the_margin(runner):
    runs = []
    counting = replace(runner, between_runs=lambda: runs.append(1))
    build = gate(counting, {SLOW: "while True: pass"}, "time_limit: 0.2, time_resolution: 0.1")
    assert (len(runs), complaints(build)) == (1, [])
    assert build.report.solutions[0].tests[0].time_ms >= 300


def test_a_near_miss_is_forgiven_if_a_later_test_shows_the_margin(runner):
    limits = "time_limit: 0.2, time_resolution: 0.1, time_multipliers: {time_limit_to_tle: 3}"
    build = gate(runner, {SLOW: taking({1: 0.25, 3: 9})}, limits)
    assert complaints(build) == []
    assert verdicts(build.report.solutions[0]) == ["TLE", None, "TLE"]


@pytest.mark.parametrize(
    ("program", "limits"),
    [
        (ACCEPTED, "time_limit: 1, time_multipliers: {ac_to_time_limit: 5}"),
        (SLOW, "time_limit: 0.2, time_resolution: 0.1, time_multipliers: {time_limit_to_tle: 5}"),
    ],
)
def test_a_missed_margin_is_a_warning_that_names_the_time_factor(runner, program, limits):
    build = gate(runner, {program: taking({3: 0.25})}, limits)
    [warning] = complaints(build)
    assert build.test_set
    assert (warning.severity, warning.test, warning.program) == ("warning", "secret/2", program)
    assert "PANSA_TIME_FACTOR" in str(warning.message)


@pytest.mark.parametrize(("time_factor", "limit_ms"), [(1, 2000), (2, 1000)])
def test_a_missing_time_limit_is_derived_for_a_standard_machine(runner, time_factor, limit_ms):
    files = {ACCEPTED: taking({2: 0.26}), "submissions/accepted/broken.py": "1 / 0"}
    package = foreign(files, "time_multipliers: {ac_to_time_limit: 4}")
    slower = replace(runner, time_factor=time_factor)
    build = build_test_set(slower, package, 1, checks=Checks.QUICK)
    assert build.test_set.limits.of("python3").time_ms == limit_ms


def test_conflicting_bounds_follow_the_accepted_solutions(runner):
    build = gate(runner, {ACCEPTED: TWICE, SLOW: TWICE}, "", Checks.QUICK)
    [warning] = complaints(build)
    assert build.test_set.limits.of("python3").time_ms == 1000
    assert (warning.severity, warning.program) == ("warning", SLOW)


def test_without_a_solution_to_measure_the_limit_is_a_stated_default(runner):
    build = gate(runner, {}, "", Checks.QUICK)
    assert build.test_set.limits.of("python3").time_ms == DEFAULT_TIME_LIMIT_MS
    assert f"{DEFAULT_TIME_LIMIT_MS} ms" in str(complaints(build)[0].message)


def test_spare_cores_change_no_verdict_and_no_finding(runner):
    names = [f"{kind}/{n}.py" for kind in ("accepted", "time_limit_exceeded") for n in "ab"]
    files = {f"submissions/{name}": TWICE for name in (*names, "wrong_answer/a.py")}
    built = gate(runner, files, checks=Checks.QUICK).test_set
    tests = tuple(replace(test, answer_hash="answer") for test in built.tests)
    test_set = replace(built, tests=tests, data={**built.data, "answer": b"right\n"})
    behaviours = ["passes"] * 4 + ["takes a third", "takes 80%", "takes 105%"]
    behaviours += ["never ends", "is wrong", "needs all memory"]

    def check(plan, spare_cores):
        sandbox, log = PretendedSandbox(plan), Log(strict=True)
        with ProblemTools(Runner(sandbox, spare_cores=spare_cores), built.package) as tools:
            rows = check_solutions(Bench(tools, test_set), log)
        return [(row.as_expected, verdicts(row)) for row in rows], log.findings, sandbox

    most_at_once = 0
    for seed in range(60):
        rng = random.Random(seed)
        runs = [(s.program.name, f"{n}\n") for s in built.package.solutions for n in (1, 2, 3)]
        plan = {run: rng.choice(behaviours) for run in runs}
        *found, sandbox = check(plan, partial(rng.choice, [2] * 30 + [0]))
        assert tuple(found) == check(plan, lambda: 0)[:2], seed
        most_at_once = max(most_at_once, sandbox.most_at_once)
    assert 1 < most_at_once <= 3
