"""What checkers and validators say, and what their scores are worth. No process is started."""

import signal
from dataclasses import replace
from decimal import Decimal

import pytest

from pansa_grader import protocols
from pansa_grader.sandbox import Ending
from pansa_grader.scoring import judgement_of, run_in_order
from pansa_grader.tools import ToolError
from pansa_problems.package import PackageError, Program, Protocol
from pansa_problems.results import TestResult
from pansa_problems.testsets import TestCase, TestSet
from pansa_problems.verdicts import Verdict
from tests.support.grading import facts
from tests.support.packages import MODERN, package

ICPC = Program("v", {}, "v")
TESTLIB = replace(ICPC, protocol=Protocol.TESTLIB)
SCORED = "type: scoring\nvalidation: custom score\n"
CHECKER = {"output_validators/c.py": ""}


@pytest.mark.parametrize(
    ("status", "stderr", "verdict", "points"),
    [
        (0, b"ok fine", "AC", None),
        (1, b"wrong answer 1 differs", "WA", None),
        (2, b"wrong output format", "PE", None),
        (4, b"wrong output format Extra", "PE", None),
        (8, b"unexpected eof", "PE", None),
        (7, b"points 2.5 half", "AC", Decimal("2.5")),
        (7, b"points 0.0", "WA", None),
    ],
)
def test_testlibs_verdicts(status, stderr, verdict, points):
    checked = protocols.testlib_says("c", facts(status=status, stderr=stderr))
    assert (checked.verdict, checked.points) == (verdict, points)
    assert (checked.judge_message, checked.team_message) == (stderr.decode(), None)


@pytest.mark.parametrize(
    "run",
    [
        facts(status=3, stderr=b"FAIL the jury is wrong"),
        facts(status=42),
        facts(status=1, exception="ValueError"),
        facts(status=1, ending=Ending.SIGNALLED),
        facts(status=0, stderr=b"partially correct (0) "),
        facts(status=7, stderr=b"points many"),
        facts(status=7, stderr=b"points 101"),
    ],
)
def test_a_testlib_checker_that_fails_gives_no_verdict(run):
    with pytest.raises(ToolError):
        protocols.testlib_says("c", run, full_points=Decimal(100))


@pytest.mark.parametrize(
    ("validator", "run", "rule"),
    [
        (ICPC, facts(status=42), None),
        (ICPC, facts(status=0, stdout=b"no"), "no"),
        (TESTLIB, facts(status=0), None),
        (TESTLIB, facts(status=42), None),
        (TESTLIB, facts(status=3, stderr=b"FAIL Expected EOF\n"), "Expected EOF"),
        (ICPC, facts(ending=Ending.SIGNALLED, status=6, stderr=b"Assertion `n'"), "Assertion `n'"),
    ],
)
def test_a_validator_accepts_or_names_a_rule(validator, run, rule):
    broken = protocols.broken_rule(validator, run)
    assert (broken and str(broken)) == rule


@pytest.mark.parametrize(
    "run",
    [
        facts(ending=Ending.SIGNALLED, status=signal.SIGSEGV),
        facts(ending=Ending.SIGNALLED, status=signal.SIGABRT, stderr=b"free(): invalid pointer"),
        facts(ending=Ending.MEMORY_LIMIT, status=1),
        facts(status=1, exception="NameError"),
    ],
)
def test_a_validator_that_crashes_has_refused_nothing(run):
    with pytest.raises(ToolError):
        protocols.broken_rule(TESTLIB, run)


def judged(read, *scores):
    """One score a test: None fails it, "x0.5" is a multiplier, and "" gives none."""
    tests = tuple(TestCase(test.name, test.group, "", "") for test in read.tests)
    test_set = TestSet(read, {}, tests, {})

    def run(index):
        if not (score := scores[index]):
            return TestResult(Verdict.WA if score is None else Verdict.AC, 1, 1)
        key = "share" if score.startswith("x") else "points"
        return TestResult(Verdict.AC, 1, 1, **{key: Decimal(score.lstrip("x"))})

    judgement = judgement_of(test_set, run_in_order(test_set, run))
    return judgement.verdict, str(judgement.score)


THIRDS = ("sample/1", "secret/1", "secret/2", "secret/3")


@pytest.mark.parametrize(
    ("aggregation", "scores", "expected"),
    [
        ("sum", ("7", "x1", "33.333334", ""), ("AC", "100")),
        ("sum", ("", "x0.1", "x0.2", "0.005"), ("WA", "10")),
        ("sum", ("", "x0.5", None, "1.1"), ("WA", "17.77")),
        ("min", ("", "x0.29", "57", ""), ("WA", "29")),
    ],
)
def test_scores_go_through_groups(aggregation, scores, expected):
    settings = {"data/secret/test_group.yaml": f"score_aggregation: {aggregation}"}
    assert judged(package(MODERN + "type: scoring", settings, THIRDS), *scores) == expected


@pytest.mark.parametrize(
    ("aggregation", "score", "cause"),
    [("sum", "34", "at most 33.33"), ("pass-fail", "x0.5", "all or")],
)
def test_a_score_that_its_group_has_no_place_for_is_the_judges_error(aggregation, score, cause):
    settings = {"data/secret/test_group.yaml": f"score_aggregation: {aggregation}"}
    with pytest.raises(ToolError, match=cause):
        judged(package(MODERN + "type: scoring", settings, THIRDS), "", score, "", "")


def test_legacy_subtasks_take_the_least_of_the_checkers_scores():
    groups = {
        "data/testdata.yaml": "{on_reject: continue, grader_flags: ignore_sample, range: 0 100}",
        "data/secret/testdata.yaml": "grader_flags: accept_if_any_accepted",
        "data/secret/a/testdata.yaml": "{grader_flags: min, on_reject: break, range: 0 40}",
        "data/secret/b/testdata.yaml": "{grader_flags: min, on_reject: break, range: 0 60}",
    }
    read = package(SCORED, CHECKER | groups, ("sample/1", "secret/a/1", "secret/a/2", "secret/b/1"))
    assert judged(read, "3", "40", "12.5", "60") == ("WA", "72.5")
    assert judged(read, "3", "40", None, "59") == ("WA", "59")
    assert judged(read, "3", "40", "40", "60") == ("AC", "100")


def test_a_legacy_sum_counts_only_if_every_test_is_accepted():
    ranges = {"data/testdata.yaml": "range: 0 100", "data/sample/testdata.yaml": "range: 0 10"}
    read = package(SCORED, CHECKER | ranges, THIRDS)
    assert read.max_score == 100
    assert judged(read, "5", "50", "20", "") == ("WA", "76")
    assert judged(read, "5", "50", "20", None) == ("WA", "0")
    with pytest.raises(PackageError, match="no `range` that ends"):
        package(SCORED, CHECKER)
