from dataclasses import replace

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.judge import judge
from pansa_grader.sandbox import SandboxError
from pansa_problems.reports import Checks
from tests.support.grading import SUM, foreign

ANY_MULTIPLE = """
import sys
given, answer, feedback, *args = sys.argv[1:]
number, output = int(open(given).read()), sys.stdin.read().strip()
assert int(open(answer).read()) == 2 * number and args == ["multiple"]
open(feedback + "judgemessage.txt", "w").write(output)
if output == "30":
    open(feedback + "score.txt", "w").write("5")
sys.exit(42 if int(output) % number == 0 else 43)
"""


@pytest.fixture(scope="module")
def checked_set(runner):
    args = "output_validator_args: [multiple]\n"
    package = foreign(
        {
            "output_validator/check.py": ANY_MULTIPLE,
            "data/sample/test_group.yaml": args,
            "data/secret/test_group.yaml": args,
        }
    )
    return build_test_set(runner, package, 1, checks=Checks.QUICK).test_set


def test_a_right_program_passes_every_test_and_each_is_announced(runner, tiny_set):
    announced = []
    judgement = judge(runner, tiny_set, SUM, on_test=lambda *pair: announced.append(pair))
    assert (judgement.verdict, judgement.score, judgement.max_score) == ("AC", 100, 100)
    assert announced == list(enumerate(judgement.tests))
    assert len(announced) == len(tiny_set.tests)
    assert judgement.interpreter == runner.sandbox.interpreters["python3"].description


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("print(-1)", "WA"),
        ("open(1, 'wb').write(b'\\xff')", "WA"),
        ("print()\n" + SUM, "PE"),
        ("while True: pass", "TLE"),
        ("data = b'x' * 100_000_000", "MLE"),
        ("data = [0] * 10**13", "MLE"),
        ("while True: print('x' * 9999)", "OLE"),
        (SUM + "raise SystemExit(3)", "RE"),
        ("eval('(')", "RE"),
    ],
)
def test_the_first_failure_ends_a_pass_fail_problem(runner, tiny_set, source, verdict):
    # The wider limit keeps a loaded machine from turning a slow allocation into TLE.
    patient = replace(runner, time_factor=1 if verdict == "TLE" else 10)
    judgement = judge(patient, tiny_set, source)
    assert (judgement.verdict, judgement.score) == (verdict, 0)
    assert not any(judgement.tests[1:])


def test_a_syntax_error_comes_with_its_line(runner, tiny_set):
    judgement = judge(runner, tiny_set, "input()\n\nprint(1 +)\n")
    assert (judgement.verdict, judgement.compile_error.line) == ("CE", 3)
    assert judgement.tests == (None,) * len(tiny_set.tests)


def test_output_is_kept_for_a_sample_and_never_for_a_hidden_test(runner, tiny_set):
    sample = judge(runner, tiny_set, "print('seen')\n1 / 0").tests[0]
    assert (sample.stdout, sample.exception) == ("seen\n", "ZeroDivisionError")
    assert "line 2" in sample.stderr

    echo = "input()\nrow = input()\nprint(sum(map(int, row.split())))\nassert '-' not in row, row"
    *_, hidden = filter(None, judge(runner, tiny_set, echo).tests)
    assert (hidden.exception, hidden.stdout, hidden.stderr) == ("AssertionError", None, None)


def test_the_limit_that_applied_includes_the_time_factor(runner, tiny_set):
    judgement = judge(replace(runner, time_factor=2.5), tiny_set, "")
    assert judgement.limits.time_ms == 2.5 * tiny_set.limits.of("python3").time_ms


@pytest.mark.parametrize(
    ("source", "verdict"), [("print(7 * int(input()))", "AC"), ("print(4)", "WA")]
)
def test_an_output_validator_decides(runner, checked_set, source, verdict):
    assert judge(runner, checked_set, source).verdict == verdict


@pytest.mark.parametrize(
    ("last_output", "cause"), [("'many'", "ValueError"), ("30", "gave a score")]
)
def test_a_validator_that_fails_on_the_last_test_gives_je(runner, checked_set, last_output, cause):
    judgement = judge(runner, checked_set, f"print({last_output} if input() == '3' else 2)")
    assert (judgement.verdict, judgement.score) == ("JE", 0)
    assert "secret/2" in judgement.judge_error
    assert cause in judgement.judge_error


def test_missing_data_gives_je(runner, tiny_set):
    judgement = judge(runner, replace(tiny_set, data={}), SUM)
    assert (judgement.verdict, judgement.judge_error) == ("JE", "On sample/1: Its data is missing.")


def test_a_language_that_is_not_installed_gives_je(runner, tiny_set):
    assert judge(runner, tiny_set, SUM, "cobol").verdict == "JE"


def test_a_failure_of_the_sandbox_gives_je(runner, tiny_set, monkeypatch):
    def fail(*_, **__):
        raise SandboxError("The box died.")

    monkeypatch.setattr("pansa_grader.sandbox.Box.run", fail)
    judgement = judge(runner, tiny_set, SUM)
    assert judgement.verdict == "JE"
    assert "The box died." in judgement.judge_error


def test_a_worker_can_give_up_between_runs(runner, tiny_set):
    class LeaseLost(Exception):
        pass

    def give_up():
        raise LeaseLost

    with pytest.raises(LeaseLost):
        judge(replace(runner, between_runs=give_up), tiny_set, SUM)
