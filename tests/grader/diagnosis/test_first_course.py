"""Ignored prompts, and the hints for the errors of a first course."""

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.diagnosis import try_inputs
from pansa_grader.hints.outputs import output_hints
from pansa_grader.judge import judge
from pansa_grader.languages.python.hints.outputs import added_as_text
from pansa_problems.reports import Checks
from tests.support.grading import foreign

ASKING = "print(2 * int(input('Enter n: ')))\n"


@pytest.fixture(params=["python3", "pypy3"])
def language(request, runner):
    if request.param not in runner.sandbox.interpreters:
        pytest.skip("install pypy3")
    return request.param


def answered_by_an_asking_reference(runner, settings):
    unanswered = dict.fromkeys(("data/sample/1.ans", "data/secret/1.ans", "data/secret/2.ans"))
    files = {"pansa.yaml": settings, "submissions/accepted/a.py": ASKING, **unanswered}
    return build_test_set(runner, foreign(files), 1, checks=Checks.QUICK).test_set


def test_ignored_prompts_are_printed_by_nobody(runner, language):
    test_set = answered_by_an_asking_reference(runner, "ignore_prompts: true")
    assert test_set.data[test_set.tests[0].answer_hash] == b"2\n"
    assert judge(runner, test_set, ASKING.replace("Enter n", "수"), language).verdict == "AC"
    (trial,) = try_inputs(runner, test_set, ASKING + "input('more')", language, b"4")
    assert trial.stdout == "8\n" and trial.stderr.count("File") == 1


@pytest.mark.parametrize("stdin", [None, b"7"])
def test_nobody_is_told_to_drop_a_prompt_that_the_answer_needs(runner, stdin):
    test_set = answered_by_an_asking_reference(runner, "comparison: lines")
    (trial,) = try_inputs(runner, test_set, ASKING.replace("Enter n", "Number"), "python3", stdin)
    assert (trial.stdout[:7], trial.hints) == ("Number:", ())


@pytest.mark.parametrize(
    ("source", "code", "line"),
    [
        ("n = input()\nprint(n + 1)", "input-is-text", 2),
        ("n = input('n? ')\nfor i in range(n): pass", "input-is-text", 2),
        ("input()\nprint(int(input()))", "several-values", 2),
        ("print([1][1])", "index-range", 1),
        ("total = 1\nprint(totl)", "misspelt-name", 2),
        ("for x in [2.5]: print(floor(x))", None, None),
        ("dists = 1\nprint(dist)", "misspelt-name", 2),
        ("[].apend(1)", "misspelt-name", 1),
        ("if True:\nprint(1)", "indentation", 2),
        ("n = input()\nn = int(n)\nprint('n is ' + n)", None, None),
    ],
)
def test_a_beginners_error_gets_its_hint(runner, tiny_set, language, source, code, line):
    hints = try_inputs(runner, tiny_set, source, language, None)[0].hints
    assert [(hint.code, hint.line) for hint in hints] == ([(code, line)] if code else [])


@pytest.mark.parametrize(
    ("stdout", "expected", "is_hinted"),
    [
        ("mean 0.30000000000000004", "mean 0.3", True),
        ("3.3333333333333335", "3.33", True),
        ("2.0", "2", True),
        ("3.4", "3.5", False),
        ("3.4", "3", False),
        ("10000000001", "10000000000", False),
        ("0.30000000000000004 1", "0.3 2", False),
    ],
)
def test_floats_that_differ_in_their_last_digits(stdout, expected, is_hinted):
    found = [hint.code for hint in output_hints(None, "", stdout, expected)]
    assert found == ["float-digits"] * is_hinted


def test_digits_that_were_joined_and_not_added():
    source = "a = input()\nb = input()\nprint(a + b)"
    assert added_as_text(source, "1\n2\n", "12\n", "3\n")[0].code == "input-is-text"
    assert added_as_text(source, "1\n2\n", "4\n", "3\n") == []
