"""Searching accepted submissions to the tiny problem, which asks for the sum of N integers."""

from dataclasses import replace

import pytest

from pansa_grader.diagnosis import NothingTried, find_exposures
from pansa_problems.diagnoses import Exposure
from pansa_problems.package import Program
from pansa_problems.reports import Progress

READ = "n = int(input())\nvalues = list(map(int, input().split()))\n"
CORRECT = READ + "print(sum(values))"
IGNORES_SIGNS = READ + "print(sum(map(abs, values)))"
NEVER_NEGATIVE = READ + "print(max(0, sum(values)))"
ONLY_FOR_MINUS_ONE = READ + "print(0 if values == [-1] else sum(values))"
CRASHES_ON_A_NEGATIVE_PAIR = READ + "assert n != 2 or min(values) >= 0\nprint(sum(values))"


def test_each_input_is_listed_with_all_the_submissions_that_it_breaks(runner, tiny_set):
    sources = [
        (1, ONLY_FOR_MINUS_ONE, "python3"),  # its own search is unlikely to meet that input
        (2, CORRECT, "python3"),
        (3, IGNORES_SIGNS, "python3"),
        (4, NEVER_NEGATIVE, "python3"),
        (5, IGNORES_SIGNS, "python3"),
        (6, CRASHES_ON_A_NEGATIVE_PAIR, "python3"),
        (7, IGNORES_SIGNS, "not installed"),
        (8, "does not compile here", "python3"),
    ]
    progress = []
    first, second = find_exposures(
        runner, tiny_set, iter(sources), seed=1, total=8, on_progress=progress.append
    )
    assert first == Exposure("1\n-1\n", "-1\n", (1, 3, 4, 5))
    assert second.input in ("2\n0 -1\n", "2\n-1 0\n")
    assert second.submissions == (3, 4, 5, 6)
    assert progress == [Progress("search", done, 8) for done in range(1, 9)]


@pytest.mark.parametrize(
    ("changes", "source", "cause"),
    [
        ({"generator": None, "input_validators": ()}, CORRECT, "has no generator"),
        ({"reference": None}, CORRECT, "has no reference"),
        ({"reference": Program.from_source("1 / 0", "broken")}, CORRECT, "shows nothing"),
        ({"output_validator": Program.from_source("1 / 0", "broken")}, CORRECT, "shows nothing"),
        ({}, "does not compile here", "shows nothing"),
    ],
)
def test_a_hunt_that_could_try_nothing_says_so(runner, tiny_set, changes, source, cause):
    test_set = replace(tiny_set, package=replace(tiny_set.package, **changes))
    with pytest.raises(NothingTried, match=cause):
        find_exposures(runner, test_set, [(1, source, "python3")], seed=1, total=1)


def test_correct_submissions_expose_nothing(runner, tiny_set):
    assert find_exposures(runner, tiny_set, [(1, CORRECT, "python3")], seed=1, total=1) == ()
