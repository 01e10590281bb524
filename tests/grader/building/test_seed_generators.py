"""Building with generators that take only a seed, and with solutions that must agree."""

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.checkers import compare_joined_lines
from pansa_problems.export import export_package
from pansa_problems.files import read_archive, read_path
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import ANSWERS_DISAGREE, Checks, Severity
from pansa_problems.testcase_ac import packaging
from tests.support.packages import package
from tests.support.testcase_ac import DOUBLE, write_checkout

ACCEPTED = "submissions/accepted/"


@pytest.fixture
def build(runner, tmp_path, monkeypatch):
    monkeypatch.setattr(packaging, "GENERATED_TESTS", 1)

    def build(more=(), checks=Checks.QUICK):
        read = read_package(read_path(write_checkout(tmp_path, more)))
        return build_test_set(runner, read, 1, checks=checks)

    return build


def inputs_of(test_set):
    return [test_set.data[test.input_hash] for test in test_set.tests]


def test_repeats_are_left_out_and_an_export_has_the_same_tests(build, runner):
    single = "import sys\nprint(50 * len(sys.argv))\n"
    more = {"singlegen_a.py": single, "singlegen_a.py.out": "100\n", "correct_b.py": DOUBLE}
    built = build(more, Checks.FULL)

    made = inputs_of(built.test_set)
    assert (made[0], sorted(made[1:-1]), made[-1]) == (b"3\n", [b"0\n", b"1\n", b"2\n"], b"50\n")
    assert built.report.cross_checked == 5

    with export_package("boj-77", built.test_set) as archive:
        again = read_package(read_archive(archive))
        assert inputs_of(build_test_set(runner, again, 2, checks=Checks.QUICK).test_set) == made
        assert again.without_generated_data().tests[-1].answer_path


@pytest.mark.parametrize(
    ("more", "data", "sides"),
    [
        (
            {"correct_b.py": "n = int(input())\nprint(2 * n + (n == 1))"},
            "1\n",
            [(ACCEPTED + "correct_a.py", "2\n"), (ACCEPTED + "correct_b.py", "3\n")],
        ),
        (
            {"sample_1.out": "7\n"},
            "3\n",
            [("data/sample/1-sample_1.ans", "7\n"), (ACCEPTED + "correct_a.py", "6\n")],
        ),
    ],
)
def test_a_disagreement_fails_the_build_and_holds_each_side(build, more, data, sides):
    built = build(more)

    (error,) = (it for it in built.report.findings if it.severity is Severity.ERROR)
    assert (built.test_set, error.code, error.disagreement.input) == (None, ANSWERS_DISAGREE, data)
    assert [(side.source, side.output) for side in error.disagreement.sides] == sides


def test_a_second_solution_that_crashes_is_left_out_and_confirms_nothing(build):
    built = build({"correct_b.py": "print(6 // int(input()) * 3)\nraise ValueError"}, Checks.FULL)

    assert [it.program.name for it in built.test_set.package.solutions] == [
        ACCEPTED + "correct_a.py"
    ]
    assert built.report.cross_checked == 0
    assert any("confirms no answer" in str(it.message) for it in built.report.findings)


def test_a_reference_that_exceeds_a_limit_on_this_machine_is_only_a_warning(build):
    greedy = "n = int(input())\nheld = b'x' * (n == 3) * (60 << 20)\nprint(2 * n)\n"
    built = build({"metadata.yaml": "memoryLimitMb: 4\n", "correct_b.py": greedy}, Checks.FULL)

    assert (built.report.passed, built.report.solutions[1].verdict) == (True, "MLE")


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("{name: a}", "needs a `generator`"),
        ("{name: a, generator: other.py}", "not among `generators`"),
        ("{name: a, program: g.py}", "takes a seed"),
        ("{name: a, program: other.py, count: 2}", "no `count`"),
        ("{name: a, program: other.py}", "other.py is not in the package"),
    ],
)
def test_a_test_that_names_its_generator_wrongly_is_refused(recipe, cause):
    settings = f"generators: [g.py]\ntests: {{secret: [{recipe}]}}"
    with pytest.raises(PackageError, match=cause):
        package(more={"pansa.yaml": settings, "g.py": "print(1)"})


@pytest.mark.parametrize(
    ("output", "verdict"),
    [(b"1 2 3", "AC"), (b"1 \n2\r\n3\n\n", "AC"), (b" 1 2\n3\n", "PE"), (b"1 2\n4\n", "WA")],
)
def test_joined_lines_take_a_line_break_for_a_space_and_no_other_spacing(output, verdict):
    assert compare_joined_lines(output, b"1 2\n3\n") == verdict
