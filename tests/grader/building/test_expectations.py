from decimal import Decimal

import pytest

from pansa_grader.building.expectations import first_miss, in_words
from pansa_grader.scoring import judgement_of
from pansa_problems.package import Aggregation, Program, Requirement, Solution
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict
from tests.support.grading import group, results_of, set_without_data

GROUPS = (group("secret/a", 100), group("secret/b", 40))
TEST_SET = set_without_data(
    group("secret", 140, Aggregation.SUM, groups=GROUPS), {"secret/a": 2, "secret/b": 2}
)


def expecting(permitted, required="", tests=None, score=None, verdict=None):
    permitted, required = (frozenset(map(Verdict, v.split())) for v in (permitted, required))
    score = None if score is None else (Decimal(score), Decimal(score))
    requirement = Requirement(permitted, required, tests, score)
    return Solution(Program.from_source(""), (requirement,), verdict)


def miss_of(solution, letters):
    results = results_of(letters)
    return first_miss(solution, TEST_SET, judgement_of(TEST_SET, results), results)


@pytest.mark.parametrize(
    ("solution", "letters"),
    [
        (expecting("AC"), "+ ++ ++"),
        (expecting("AC TLE", "TLE", score=100), "+ ++ T."),
        (expecting("AC", tests="{sample,secret/a}"), "+ ++ W."),
        (expecting("AC WA", tests="secret/b", score=40), "+ W. ++"),
    ],
)
def test_results_that_meet_the_requirements(solution, letters):
    assert miss_of(solution, letters) is None


@pytest.mark.parametrize(
    ("solution", "letters", "test", "message"),
    [
        (
            expecting("AC WA", "WA"),
            "+ W. +R",
            "secret/b/1",
            "It gets RE, but may only get AC or WA.",
        ),
        (expecting("AC WA", "WA"), "+ ++ ++", None, "No test gives it WA."),
        (expecting("AC TLE", "TLE", "*/b"), "+ T. ++", None, "No test in */b gives it TLE."),
        (expecting("AC TLE", score=100), "+ +T T.", "secret/a/1", "It scores 0, not 100."),
        (
            expecting("AC", tests="*/b", score=0),
            "+ ++ ++",
            None,
            "It scores 40 in secret/b, not 0.",
        ),
        (
            expecting("AC RE MLE", verdict="MLE"),
            "R .. ..",
            "sample/0",
            "Its verdict is RE, not MLE.",
        ),
    ],
)
def test_a_miss_says_what_happened_and_where(solution, letters, test, message):
    miss = miss_of(solution, letters)
    assert (miss.test, str(miss.message)) == (test, message)


@pytest.mark.parametrize(
    ("solution", "words"),
    [
        (expecting("AC"), "AC"),
        (expecting("AC TLE", "TLE", score=100), "TLE, score 100"),
        (expecting("AC RE MLE", "RE MLE", verdict=Verdict.MLE), "MLE"),
        (Solution(Program.from_source(""), ()), "anything"),
    ],
)
def test_expectations_in_words(solution, words):
    assert str(in_words(solution)) == words


@pytest.mark.parametrize(("points", "is_met"), [(0, True), (60, True), (100, False)])
def test_points_that_a_checker_withholds_are_the_failure_of_a_partial_solution(points, is_met):
    test_set = set_without_data(group("secret", 100, Aggregation.SUM, 100), {"secret": 1})
    results = [*results_of("+"), TestResult(Verdict.AC, 1, 1, points=Decimal(points))]
    partial = expecting("AC WA TLE RE", "WA TLE RE")
    miss = first_miss(partial, test_set, judgement_of(test_set, results), results)
    assert (miss is None) is is_met
