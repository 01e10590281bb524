"""What we would grade wrongly, or cannot make sense of, is refused by name."""

import re

import pytest

from pansa_problems.package import PackageError
from tests.support.packages import LEGACY, MODERN, data, package

SCORING = MODERN + "type: scoring\n"
GROUP = "data/secret/test_group.yaml"
GENERATOR = "generator: {program: submissions/accepted/echo.py}\n"


def refusal(cause):
    return pytest.raises(PackageError, match=re.escape(cause))


@pytest.mark.parametrize(
    ("problem_yaml", "cause"),
    [
        (None, "no problem.yaml"),
        (MODERN + "type: interactive", "interactive problem needs an output validator"),
        (MODERN + "type: multi-pass", "multi-pass problems"),
        (MODERN + "type: submit-answer", "submit-answer problems"),
        ("validation: custom interactive", "no output validator is here"),
        ("validation: custom", "no output validator"),
        ("type: scoring\ngrading: {objective: min}", "lowest score wins"),
        ("problem_format_version: 2031-01", "version 2031-01"),
        (MODERN + "allow_file_writing: true", "allow_file_writing"),
        (MODERN + "languages: [kotlin]", "allows none of python3, c, cpp, java"),
        (MODERN + "limits: {time_limit: 2s}", "limits.time_limit: should be a valid number"),
        (MODERN + "limits: {time_limit: nan}", "limits.time_limit"),
        (MODERN + "limits: {memory: 1000000}", "limits.memory: should be less than"),
    ],
)
def test_of_the_problem(problem_yaml, cause):
    with refusal(cause):
        package(problem_yaml)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"output_validator/v.hs": ""}, "output_validator is written in Haskell"),
        ({"output_validator/v.py": "print 42"}, "Python 2"),
        ({"output_validator/v.py": "import numpy"}, "needs the module numpy"),
        ({"output_validator/v.py": "", "output_validator/run": "ls"}, "`run` script"),
        ({"output_validator/a.py": "", "output_validator/b.py": ""}, "no __main__.py"),
        ({"output_validators/a/v.py": "", "output_validators/b/v.py": ""}, "several output"),
        ({"domjudge-problem.ini": "special_compare = float"}, "special_compare"),
        ({"domjudge-problem.ini": "special_run = boolfind_run"}, "special_run"),
        (
            {"problem.yaml": "validation: custom", "domjudge-problem.ini": "special_run = a"},
            "special_run",
        ),
        ({"submissions/submissions.yaml": "accepted: {score: 1e1000000}"}, "accepted: score"),
        ({"static_validator/v.py": ""}, "static validators"),
        ({"data/secret/1.files/map.txt": ""}, "tests that come with files"),
        ({"data/secret/1.yaml": "args: [--fast]"}, "command-line arguments"),
        ({GROUP: "grading: custom"}, "custom graders"),
        ({"data/secret/1.ans": None}, "data/secret/1.in has no answer"),
        ({"data/secret/1.in": None}, "no test in data/secret/"),
        ({".timelimit": "soon"}, ".timelimit"),
        ({"statement/problem.en.md": "x" * 70_000}, "larger than 64 KiB"),
        ({"submissions/submissions.yaml": "accepted: {permitted: [OK]}"}, "accepted: permitted"),
        ({"submissions/submissions.yaml": "accepted: {permited: [AC]}"}, "permited: unknown key"),
    ],
)
def test_of_its_files(more, cause):
    with refusal(cause):
        package(more=more)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({GROUP: "max_score: unbounded"}, "unbounded scores"),
        ({GROUP: "accept_score: 5"}, "`accept_score` has no meaning"),
        ({"data/secret/a/test_group.yaml": "max_score: 101"}, "more than its max_score"),
        ({"data/secret/a/test_group.yaml": ""}, "secret/a has no max_score"),
        ({GROUP: "require_pass: secret/a"}, "no earlier group is secret/a"),
        ({"data/secret/a/test_group.yaml": "", **data("secret/1")}, "both tests and groups"),
    ],
)
def test_of_its_scoring(more, cause):
    with refusal(cause):
        package(SCORING, more, tests=["secret/a/1"])


@pytest.mark.parametrize("flag", ["ignore_sample", "accept_if_any_accepted", "always_accept"])
def test_of_a_grader_that_forgives_a_failure_in_a_pass_fail_problem(flag):
    with refusal(f"`{flag}` is not supported"):
        package(LEGACY, {"data/testdata.yaml": f"grader_flags: {flag}"})


def test_of_no_grader_flag_that_changes_nothing():
    flags = {"data/testdata.yaml": "grader_flags: ignore_sample accept_if_any_accepted first_error"}
    assert package(LEGACY, flags, tests=["secret/1"]).tests


def test_of_constants_that_blow_a_file_up():
    with refusal("constants add more than"):
        package(MODERN + f"constants: {{n: {'9' * 200}}}", {"statement/problem.md": "{{n}}" * 100})


@pytest.mark.parametrize(
    ("pansa_yaml", "cause"),
    [
        ("alias: [a]", "pansa.yaml: alias: unknown key"),
        ("reference: accepted/absent.py", "no program submissions/accepted/absent.py"),
        ("generator: {program: g.py}", "the generator g.py is not in the package"),
        ("generator: {program: g.py, small_sizes: [2, 1]}", "the sizes must rise"),
        ("tests: {secret: [{name: a}]}", "`tests` needs a `generator`"),
        (GENERATOR + "tests: {sample: [{name: a}]}", "`sample` is not `secret`"),
        (GENERATOR + "tests: {secret: [{name: ../a}]}", "tests.secret.0.name"),
        (GENERATOR + "tests: {secret: [{name: a, count: 10001}]}", "tests.secret.0.count"),
        ("limits: {ruby: {memory: 64}}", "`ruby` is none of"),
        ("input: [{table: {rows: N, columns: 1}}]", "`N` is not among the integers"),
    ],
)
def test_of_pansa_yaml(pansa_yaml, cause):
    with refusal(cause):
        package(more={"pansa.yaml": pansa_yaml})


@pytest.mark.parametrize(
    ("problem_yaml", "korean"),
    [
        ("limits: {memory: 1}", "problem.yaml: limits.memory: 16 이상이어야 합니다"),
        ("limits: {memory: lots}", "problem.yaml: limits.memory: 정수여야 합니다"),
        ("a: &a [*a]", "problem.yaml: 별칭 *a 안에 그 별칭 자신이 들어 있습니다"),
        (
            "validation: interactive",
            "인터랙티브 문제에는 프로그램과 대화할 출력 검증기가 필요합니다",
        ),
    ],
)
def test_a_refusal_is_translated_whole(problem_yaml, korean):
    with pytest.raises(PackageError) as refused:
        package(problem_yaml)
    assert refused.value.message.render("ko") == korean
