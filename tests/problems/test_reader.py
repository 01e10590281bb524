from collections import UserDict
from decimal import Decimal

import pytest

from pansa_problems.input_format import Integers, Table
from pansa_problems.package import Aggregation, Comparison, Timing
from pansa_problems.reader import read_package
from tests.support.packages import ECHO, LEGACY, MODERN, package, package_files

SCORING = MODERN + "type: scoring\n"
GENERATED = {
    "generators/g.py": "",
    "pansa.yaml": "generator: {program: generators/g.py}\n"
    "tests: {secret: [{name: a, args: [random, 010], count: 2, small: true}]}",
}


def test_pansa_yaml_gives_the_generator_and_its_tests(tiny_package):
    assert tiny_package.titles == {"en": "Sum", "ko": "합 구하기"}
    assert tiny_package.aliases == ("1000", "합")
    assert tiny_package.input_format == (Integers(("N",)), Table(1, "N"))
    assert (tiny_package.strict, tiny_package.comparison) == (True, Comparison.LINES)
    assert tiny_package.independent.name == "submissions/accepted/counting.py"
    assert tiny_package.generator.small_sizes == (1, 2, 3, 5)
    last = tiny_package.tests[-1]
    assert (last.name, last.heavy) == ("secret/08-largest", True)
    assert last.generator_args == ("worst", "1000")


def test_a_foreign_package_gets_the_formats_defaults():
    foreign = package()
    assert (foreign.strict, foreign.scored, foreign.comparison) == (False, False, Comparison.TOKENS)
    assert (foreign.time_limit_ms, foreign.memory_kib) == (None, 2048 * 1024)
    assert (foreign.timing, package(LEGACY).timing) == (Timing(2, 1.5), Timing(5, 2))


def test_no_test_data_is_loaded():
    class Watched(UserDict):
        def __getitem__(self, path):
            assert not path.endswith((".in", ".ans"))
            return super().__getitem__(path)

    assert len(read_package(Watched(package_files())).tests) == 2


def test_stored_and_generated_tests_run_in_the_order_of_their_names():
    tests = package(more=GENERATED, tests=["secret/z", "secret/00", "secret/m/1", "sample/1"]).tests
    names = ["sample/1", "secret/00", "secret/01-a", "secret/02-a", "secret/m/1", "secret/z"]
    assert [test.name for test in tests] == names
    assert tests[2].generator_args == ("random", "010")


def test_a_language_may_have_its_own_limits():
    limits = package(more={"pansa.yaml": "limits: {pypy3: {memory: 400}}"}).limits(1000)
    assert (limits.of("pypy3").memory_kib, limits.of("pypy3").time_ms) == (400 * 1024, 1000)


@pytest.mark.parametrize(
    ("problem_yaml", "more", "expected_ms"),
    [
        (LEGACY, {".timelimit": "2.5\r\n"}, 2500),
        (LEGACY, {"domjudge-problem.ini": "timelimit = '3' ; seconds\n"}, 3000),
        (LEGACY, {"domjudge-problem.ini": "timelimit=3", ".timelimit": "2"}, 2000),
        (MODERN + "limits: {time_limit: 1}", {".timelimit": "2"}, 1000),
        (None, {"domjudge-problem.ini": 'name="Echo"\ntimelimit=4'}, 4000),
    ],
)
def test_the_time_limit_is_found_wherever_it_is_kept(problem_yaml, more, expected_ms):
    read = package(problem_yaml, more)
    assert (read.time_limit_ms, read.titles) == (expected_ms, {"en": "Echo"})


def test_legacy_titles_come_from_the_statements():
    statements = {
        "problem_statement/problem.tex": "\\problemname{$x^2$}\n%% plainproblemname: x squared",
        "problem_statement/problem.sv.tex": '\\problemname{Armst\\"{o}d}',
        "problem_statement/problem.sv.pdf": "",
    }
    read = package("author: A <a@example.org>\nsource: Cup", statements)
    assert read.titles == {"en": "x squared", "sv": "Armstöd"}
    assert read.statements["sv"].endswith(".tex")
    assert read.credit == "Cup · A"


def test_arguments_are_inherited_and_overridden():
    more = {
        "input_validators/a.py": "",
        "input_format_validators/b/__main__.py": "",
        "data/secret/testdata.yaml": "input_validator_flags: n=9\noutput_validator_flags: x",
        "data/secret/g/testdata.yaml": "input_validator_flags: {name: a, flags: n=1 m=2}",
        "data/secret/g/2.yaml": "output_validator_args: [y]",
    }
    names = ["sample/1", "secret/f/1", "secret/g/1", "secret/g/2"]
    tests = package(LEGACY + "validator_flags: all", more, names).tests
    assert [test.checker_args for test in tests] == [("all",), *[("all", "x")] * 2, ("all", "y")]
    assert [set(test.validator_args.values()) for test in tests[:2]] == [set(), {("n=9",)}]
    assert tests[2].validator_args == {"input_validators/a.py": ("n=1", "m=2")}


def test_validator_flags_bring_the_default_validator_to_our_own_packages():
    flags = {"data/secret/test_group.yaml": "output_validator_args: [float_tolerance, 1e-6]"}
    assert package(more={"pansa.yaml": "", **flags}).comparison is Comparison.TOKENS


def test_constants_are_put_into_programs_and_settings():
    more = {
        "input_validators/v.py": "N = {{n}}  # {{n.tex}} {{other}}",
        "data/secret/test_group.yaml": "input_validator_args: [{{n}}]",
    }
    read = package(MODERN + "constants: {n: {value: 1000, tex: 10^3}}", more)
    assert read.input_validators[0].files["v.py"] == "N = 1000  # 10^3 {{other}}"
    assert read.tests[-1].validator_args == {"input_validators/v.py": ("1000",)}


def test_scored_groups_follow_their_settings():
    more = {
        "data/secret/a/test_group.yaml": "max_score: 40",
        "data/secret/b/test_group.yaml": "max_score: 60\nscore_aggregation: sum\n"
        "require_pass: secret/a",
    }
    read = package(SCORING, more, ["secret/a/1", "secret/b/1", "secret/b/deeper/2"])
    first, second = read.root.groups[1].groups
    assert (read.root.max_score, first.aggregation) == (100, Aggregation.PASS_FAIL)
    assert (second.test_score, second.requires) == (Decimal(30), ("secret/a",))
    assert (first.stops_on_failure, second.stops_on_failure) == (True, False)
    assert read.tests[-1].group == "secret/b"


def test_a_draft_keeps_its_scores_under_scoring():
    more = {"data/secret/testdata.yaml": "scoring: {score: 7, aggregation: min}"}
    secret = package("problem_format_version: 2023-07-draft\ntype: scoring", more).root.groups[1]
    assert (secret.max_score, secret.aggregation) == (7, Aggregation.MIN)


@pytest.mark.parametrize(
    ("problem_yaml", "paths", "entry"),
    [
        (MODERN, ["output_validator/check.py"], "check.py"),
        (MODERN, ["output_validator/__main__.py", "output_validator/__init__.py"], "__main__.py"),
        ("validation: custom", ["output_validators/check.py"], "check.py"),
        ("validation: custom", ["output_validators/v/a.py", "output_validators/v/lib.py"], "a.py"),
    ],
)
def test_a_python_output_validator_is_a_file_or_a_folder(problem_yaml, paths, entry):
    source = "import lib\n" if "lib" in paths[-1] else ECHO
    assert package(problem_yaml, dict.fromkeys(paths, source)).output_validator.entry == entry


def test_what_changes_no_verdict_is_skipped_with_a_note():
    more = {
        "input_validators/v.ctd": "",
        "output_validators/unused.cpp": "",
        "data/secret/stray.ans": "",
        "include/rust/grader.rs": "",
    }
    read = package(LEGACY + "colour: red", more)
    assert read.output_validator is None
    for word in ("`colour`", "Checktestdata", "output_validators/", "stray.ans", "no statement"):
        assert any(word in str(note) for note in read.notes), word
