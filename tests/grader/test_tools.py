import pytest

from pansa_grader.tools import InvalidInput, ProblemTools, ToolError, derive_seed, with_line_end
from tests.support.grading import foreign

AT_MOST = """
import sys
bound = int(sys.argv[1]) if sys.argv[1:] else 100
assert int(input()) <= bound, f"N is at most {bound}."
sys.exit(42)
"""


def test_a_seed_gives_the_same_test_in_every_release():
    assert derive_seed(1, "secret/01-tiny", 0) == 3272398247196380040


@pytest.mark.parametrize(
    ("data", "ended"), [(b"", b""), (b"1\n", b"1\n"), (b"\xb0\xa1\r\n2", b"\xb0\xa1\r\n2\n")]
)
def test_an_input_keeps_its_bytes_and_gets_its_last_line_ended(data, ended):
    assert with_line_end(data) == ended


def test_a_complaint_is_in_the_validators_words(runner, tiny_package):
    with ProblemTools(runner, tiny_package) as tools:
        assert tools.complaint(b"1\n5\n") is None
        assert str(tools.complaint(b"2\n5\n")) == "The second line must hold N integers."


def with_two_groups(easy_args, more=()):
    files = {"input_validators/check.py": AT_MOST, **dict(more)}
    for number, (name, args) in enumerate([("a", easy_args), ("b", "[]")], start=1):
        files |= {f"data/secret/{number}.{ending}": None for ending in ("in", "ans")}
        files |= {f"data/secret/{name}/1.{ending}": "0\n" for ending in ("in", "ans")}
        files[f"data/secret/{name}/test_group.yaml"] = f"input_validator_args: {args}\n"
    return foreign(files)


@pytest.mark.parametrize(
    ("easy_args", "more"), [("[]", {}), ("['5']", {"input_validators/bounds.ctd": ""})]
)
def test_an_input_that_is_not_shown_to_be_easy_belongs_to_the_last_group(runner, easy_args, more):
    with ProblemTools(runner, with_two_groups(easy_args, more)) as tools:
        assert tools.place(b"5\n").name == "secret/b"


def test_an_input_belongs_to_the_first_group_that_takes_it(runner):
    with ProblemTools(runner, with_two_groups("['5']")) as tools:
        assert tools.place(b"5\n").name == "secret/a"
        assert tools.place(b"6\n").name == "secret/b"
        with pytest.raises(InvalidInput, match="N is at most 100"):
            tools.place(b"101\n")


@pytest.mark.parametrize(
    ("source", "cause"),
    [("def", "does not compile, line 1"), ("1 / 0", "exited with 1: ZeroDivisionError")],
)
def test_a_broken_reference_gives_no_answer(runner, source, cause):
    package = foreign({"submissions/accepted/a.py": source})
    with ProblemTools(runner, package) as tools, pytest.raises(ToolError, match=cause):
        tools.answer(b"1\n")
