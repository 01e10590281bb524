"""Trying a source before submitting it, on the tiny problem: the sum of N integers."""

from dataclasses import replace

import pytest

from pansa_grader.diagnosis import try_inputs
from pansa_problems.diagnoses import Difference
from pansa_problems.package import Program
from pansa_problems.verdicts import Verdict

CORRECT = "input()\nprint(sum(map(int, input().split())))\n"
IGNORES_SIGNS = "input()\nprint(sum(abs(int(word)) for word in input().split()))\n"


@pytest.fixture
def tried(runner, tiny_set):
    def tried(source, stdin, answers=True, **changes):
        test_set = replace(tiny_set, package=replace(tiny_set.package, **changes))
        (trial,) = try_inputs(runner, test_set, source, "python3", stdin, answers=answers)
        return trial

    return tried


def test_a_valid_input_gets_the_answer_and_the_first_difference(tried, tiny_set):
    trial = tried(IGNORES_SIGNS, b"2\n20 -3\n")
    assert (trial.verdict, trial.stdout, trial.expected) == (Verdict.WA, "23\n", "17\n")
    assert (trial.difference, trial.input_error) == (Difference(1, 1), None)
    assert trial.limits == tiny_set.limits.of("python3")
    assert trial.memory_kib > 0


def test_an_invalid_input_is_run_and_gets_the_rule_that_it_breaks(tried):
    trial = tried(CORRECT, b"2\n1 500 ")
    assert (trial.verdict, trial.stdout, trial.expected) == (None, "501\n", None)
    assert str(trial.input_error) == "Each integer must be from -100 to 100."


@pytest.mark.parametrize("typed", [b"2\n7 -9", b"2 \n7 -9\t \n\n"])
def test_typed_input_is_forgiven_its_blemishes(tried, typed):
    trial = tried(CORRECT, typed)
    assert (trial.input, trial.verdict, trial.expected) == ("2\n7 -9\n", Verdict.AC, "-2\n")


def test_with_no_input_each_sample_is_tried(runner, tiny_set):
    trials = try_inputs(runner, tiny_set, CORRECT, "python3", None, answers=False)
    samples = [tiny_set.data[test.input_hash] for test in tiny_set.tests if test.is_sample]
    assert [(trial.input.encode(), trial.verdict) for trial in trials] == [
        (sample, Verdict.AC) for sample in samples
    ]


@pytest.mark.parametrize("source", [CORRECT, IGNORES_SIGNS, "print([17])", "print(1)\nprint(17)"])
def test_an_exam_does_not_tell_right_from_wrong(tried, source):
    trial = tried(source, b"2\n20 -3\n", answers=False)
    assert (trial.verdict, trial.expected, trial.difference, trial.hints) == (None, None, None, ())


def test_a_typed_sample_has_its_answer_even_in_an_exam(tried, tiny_set):
    sample = tiny_set.data[tiny_set.tests[0].input_hash]
    assert tried(CORRECT, sample.rstrip(), answers=False).verdict is Verdict.AC


@pytest.mark.parametrize(
    "changes",
    [{"input_validators": ()}, {"reference": None}, {"reference": Program.from_source("1 / 0")}],
    ids=["no validator", "no reference", "broken reference"],
)
def test_an_answer_that_cannot_be_trusted_is_not_shown(tried, changes):
    trial = tried(CORRECT, b"1\n-5\n", **changes)
    assert (trial.stdout, trial.verdict, trial.expected) == ("-5\n", None, None)


@pytest.mark.parametrize(
    ("stuck", "verdict"),
    [
        ("while True: pass", Verdict.TLE),
        ("sum(range(10 ** 11))", Verdict.TLE),
        ("import time; time.sleep(60)", Verdict.TLE),
        ("[0] * 10 ** 12", Verdict.MLE),
        ("1 / 0", Verdict.RE),
    ],
)
def test_what_was_printed_before_the_stop_is_shown(tried, stuck, verdict):
    trial = tried(f"print('so far')\n{stuck}", b"1\n-5\n")
    assert (trial.verdict, trial.stdout, trial.expected) == (verdict, "so far\n", "-5\n")


def test_the_checkers_words_for_the_learner_are_shown_and_those_for_the_jury_are_not(
    tried, explain
):
    checker = Program.from_source(
        "if input() != '0': exit(42)\nopen('teammessage.txt', 'w').write('too small')\n"
        "open('judgemessage.txt', 'w').write('for the jury')\nexit(43)",
        "checker",
    )
    trial = tried("print(0)", b"1\n5\n", output_validator=checker)
    example = explain("print(0)", output_validator=checker).counterexample
    assert trial.checker_message == example.checker_message == "too small"
    assert "for the jury" not in repr((trial, example))
    in_an_exam = tried("print(0)", b"1\n77\n", answers=False, output_validator=checker)
    assert in_an_exam.checker_message is None


def test_a_source_that_does_not_compile_gets_one_trial(tried):
    trial = tried("x = 1\nprint x", None)
    assert (trial.verdict, trial.compile_error.line) == (Verdict.CE, 2)
    assert [found.code for found in trial.hints] == ["python-2"]


def test_all_text_is_cut_and_fit_to_store(tried):
    source = "import os\nfor fd in 1, 2:\n    os.write(fd, b'\\0\\xed\\xa0\\x80' * 20000)"
    trial = tried(source, b"\0\xff" * 50_000 + b"\0")
    assert trial.stdout == "\ufffd" * 65536 + "…"
    assert trial.stderr == "…" + "\ufffd" * 8192
    assert trial.input.endswith("…")
    assert b"\0" not in trial.input.encode()
