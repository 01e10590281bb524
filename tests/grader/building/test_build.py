from dataclasses import replace

import pytest

from pansa_grader.building import build_test_set
from pansa_problems.reports import Checks
from tests.support.grading import SUM, foreign, tiny_with

REFERENCE = "submissions/accepted/builtin_sum.py"
GENERATOR = "generators/generate.py"
CHECKER = "output_validator/check.py"
VALIDATOR = "input_validators/validate.py"


def only(build, severity):
    [finding] = [finding for finding in build.report.findings if finding.severity == severity]
    return finding


def input_of(test_set, test):
    return test_set.data[test.input_hash]


def test_the_whole_gate_passes_a_sound_package(runner, tiny_package):
    steps = []
    build = build_test_set(runner, tiny_package, 1, checks=Checks.FULL, on_progress=steps.append)
    report = build.report
    assert report.passed
    assert report.cross_checked > 300
    assert report.tests == tuple(test.name for test in build.test_set.tests)
    assert [(row.verdict, row.score, row.as_expected) for row in report.solutions] == [
        ("AC", 100, True),
        ("AC", 100, True),
        ("WA", 0, True),
    ]
    last = {progress.step: progress for progress in steps}
    assert list(last) == ["generate", "validate", "answer", "cross-check", "solutions"]
    assert all(progress.done == progress.total for progress in last.values())
    assert all(0 <= progress.done <= progress.total for progress in steps)


def test_the_same_seed_gives_the_same_bytes_and_another_does_not(runner, tiny_package):
    first, again, other = (
        build_test_set(runner, tiny_package, seed, checks=Checks.QUICK).test_set
        for seed in (7, 7, 8)
    )
    assert (first.tests, first.data) == (again.tests, again.data)
    assert first.tests[-1].input_hash != other.tests[-1].input_hash


@pytest.mark.parametrize(
    ("files", "test", "program", "cause"),
    [
        ({GENERATOR: "1 / 0"}, "secret/01-tiny", GENERATOR, "ZeroDivisionError"),
        ({"data/sample/2.in": "1\n101\n"}, "sample/2", VALIDATOR, "from -100 to 100"),
        ({"data/invalid_input/x.in": "1\n1\n"}, "data/invalid_input/x.in", VALIDATOR, "refuses"),
        ({CHECKER: "exit(43)"}, "secret/01-tiny", REFERENCE, "refuses the reference's own"),
        ({VALIDATOR: "def"}, "sample/1", VALIDATOR, "does not compile"),
        ({"data/sample/2.ans": "-7\n"}, "sample/2", REFERENCE, "the sample '-7"),
        ({REFERENCE: "assert int(input()) < 1000"}, "secret/08-largest", REFERENCE, "Assertion"),
    ],
)
def test_a_failure_names_the_test_and_the_program(runner, files, test, program, cause):
    build = build_test_set(runner, tiny_with(files), 1, checks=Checks.QUICK)
    error = only(build, "error")
    assert (build.test_set, build.report.passed) == (None, False)
    assert (error.test, error.program) == (test, program)
    assert cause in str(error.message)


def test_a_generator_that_ignores_its_seed_is_caught(runner):
    source = "import random\nprint(20)\nprint(*random.sample(range(100), 20))"
    build = build_test_set(runner, tiny_with({GENERATOR: source}), 1, checks=Checks.FULL)
    assert "same seed" in str(only(build, "error").message)


@pytest.mark.parametrize(
    ("wrong_if", "test"),
    [("n == 2 and max(v) <= -90", "secret/07-extreme"), ("n == 5 and min(v) < 0", "generator ")],
)
def test_the_solvers_must_agree_on_small_tests_and_random_inputs(runner, wrong_if, test):
    source = f"n, v = int(input()), list(map(int, input().split()))\nprint(sum(v) + ({wrong_if}))"
    package = tiny_with({REFERENCE: source})
    package = replace(
        package, independent=replace(package.reference, name="b", files={"m": SUM}, entry="m")
    )
    error = only(build_test_set(runner, package, 1, checks=Checks.FULL), "error")
    assert error.test.startswith(test)
    assert error.program == "b"
    assert "disagree" in str(error.message)


def test_added_inputs_run_before_the_heavy_tests_in_the_order_of_their_names(runner, tiny_package):
    added = [b"2\n40 2", b"1\n999\n", b"2\n40 2\n", b"1\n-77\n"]
    build = build_test_set(runner, tiny_package, 1, checks=Checks.QUICK, added=added)
    test_set = build.test_set
    names = [test.name for test in test_set.tests]
    assert names == sorted(names)
    assert [input_of(test_set, test) for test in test_set.tests[-3:-1]] == [added[2], added[3]]
    assert test_set.data[test_set.tests[-3].answer_hash] == b"42\n"
    assert "Added input 2 is left out: Each integer" in str(only(build, "warning").message)
    assert only(build, "note").test == names[-3]


def test_ready_made_data_needs_no_program(runner):
    package = foreign({"submissions/accepted/a.kt": "fun main() {}"})
    build = build_test_set(runner, package, 1, checks=Checks.MUTANTS, added=[b"9\n"])
    inputs = [input_of(build.test_set, test) for test in build.test_set.tests]
    assert inputs == [b"1\n", b"2\n", b"3\n"]
    assert "no accepted solution" in str(only(build, "warning").message)
    assert package.notes
    assert set(package.notes) <= {finding.message for finding in build.report.findings}


def test_an_input_without_an_answer_takes_the_references(runner):
    files = {"data/secret/2.ans": None, "submissions/accepted/a.py": "print(2 * int(input()))"}
    package = foreign({**files, "pansa.yaml": "comparison: lines"})
    test_set = build_test_set(runner, package, 1, checks=Checks.QUICK).test_set
    assert test_set.data[test_set.tests[-1].answer_hash] == b"6\n"


@pytest.mark.parametrize(
    "files",
    [
        {"input_validators/check.py": "assert False"},
        {"input_validators/check.py": "def"},
        {"submissions/accepted/a.py": "print(2)"},
        {"submissions/accepted/a.py": "def"},
    ],
)
def test_a_foreign_program_that_fails_here_is_only_a_warning(runner, files):
    build = build_test_set(runner, foreign(files), 1, checks=Checks.FULL)
    assert build.test_set
    assert {f.program for f in build.report.findings if f.severity == "warning"} == set(files)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({CHECKER: "1 / 0"}, "ZeroDivisionError"),
        ({CHECKER: "open('score.txt', 'w').write('1')\nexit(42)"}, "gave a score"),
        ({"data/secret/test_group.yaml": "output_validator_args: [roughly]"}, "'roughly'"),
    ],
)
def test_a_package_whose_outputs_cannot_be_judged_is_refused(runner, files, cause):
    build = build_test_set(runner, foreign(files), 1, checks=Checks.QUICK)
    assert cause in str(only(build, "error").message)


WRONG_ON_ONE_TEST = {
    "wrong": "print(min(4, 2 * int(input())))",
    "crash": "print([0, 2, 4][int(input())])",
}


@pytest.mark.parametrize("checks", [Checks.QUICK, Checks.FULL])
@pytest.mark.parametrize("fault", WRONG_ON_ONE_TEST)
def test_a_reference_that_fails_a_stored_test_gives_way_to_one_that_passes(runner, fault, checks):
    right = "submissions/accepted/b.py"
    files = {
        "submissions/accepted/a.py": WRONG_ON_ONE_TEST[fault],
        right: "print(2 * int(input()))",
    }
    package = foreign(files)
    test_set = build_test_set(runner, package, 1, checks=checks, added=[b"9\n"]).test_set
    assert test_set.data[test_set.tests[-1].answer_hash] == b"18\n"
    assert test_set.package == package.with_reference(right) != package


@pytest.mark.parametrize("added", [[], [b"9\n"]])
def test_a_set_whose_programs_all_fail_has_no_reference(runner, added):
    package = foreign({"submissions/accepted/a.py": WRONG_ON_ONE_TEST["wrong"]})
    test_set = build_test_set(runner, package, 1, checks=Checks.QUICK, added=added).test_set
    assert (test_set.package.reference, len(test_set.tests)) == (None, 3)


def test_our_own_reference_must_give_every_stored_answer(runner):
    files = {"submissions/accepted/a.py": WRONG_ON_ONE_TEST["wrong"], "pansa.yaml": "aliases: [a]"}
    build = build_test_set(runner, foreign(files), 1, checks=Checks.QUICK)
    assert only(build, "error").test == "secret/2"
