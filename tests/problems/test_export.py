import itertools
import zipfile
from contextlib import nullcontext
from dataclasses import replace

import pytest
import yaml

from pansa_grader.building import build_test_set
from pansa_grader.scoring import judgement_of, run_in_order
from pansa_problems import results
from pansa_problems.editing import Details
from pansa_problems.export import data_archive, export_package
from pansa_problems.export.latex_twin import latex_twin
from pansa_problems.files import read_archive
from pansa_problems.limits import LimitOverride
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.statements import render_statement
from pansa_problems.verdicts import Verdict
from tests.support.grading import results_of
from tests.support.packages import MODERN, edit_package, package

LEGACY = package(
    "author: A and B\nsource: Cup\nsource_url: https://example.org\nkeywords: a b\n"
    "validation: custom\nvalidator_flags: all",
    {
        "problem_statement/problem.tex": "\\problemname{Echo}\\includegraphics{a}",
        "problem_statement/a.png": "",
        "input_validators/v.py": "exit(42)",
        "output_validators/check/check.py": "import sys\nexit(42 if sys.stdin.read() else 43)",
        "submissions/time_limit_exceeded/slow.py": "",
        "data/secret/b/testdata.yaml": "input_validator_flags: n=1\noutput_validator_flags: b",
    },
    ["sample/1", "secret/a", "secret/b/1", "secret/c"],
)
SCORED = package(
    MODERN + "type: scoring\nlimits: {time_limit: 0.25}",
    {
        "data/secret/test_group.yaml": "max_score: 30\noutput_validator_args: [case_sensitive]",
        "data/secret/a/test_group.yaml": "max_score: 10\noutput_validator_args: []",
        "data/secret/b/test_group.yaml": "max_score: 20\nscore_aggregation: sum\n"
        "require_pass: [sample, secret/a]",
    },
    ["sample/1", "secret/a/1", "secret/b/1", "secret/b/2"],
)
LEGACY_SCORED = package(
    "name: Echo\ntype: scoring",
    {"data/testdata.yaml": "grader_flags: always_accept\non_reject: continue\naccept_score: 1.5"},
    ["sample/1", "secret/a/b/1", "secret/a/b/2"],
)


def built(runner, package, seed=1, **options):
    build = build_test_set(runner, package, seed, checks=Checks.QUICK, **options)
    assert build.test_set, build.report.findings
    return build.test_set


def exported(test_set):
    with export_package("my-problem", test_set) as archive:
        return archive.read()


def imported(test_set):
    return read_package(read_archive(exported(test_set)))


def test_the_data_archive_holds_each_input_and_answer(tiny_set):
    with data_archive(tiny_set) as file, zipfile.ZipFile(file) as archive:
        assert len(archive.namelist()) == 2 * len(tiny_set.tests)
        assert archive.read("data/sample/1.ans") == b"6\n"


@pytest.mark.parametrize("data", [b"1\r\n", "사자\n".encode("cp949"), b"\xef\xbb\xbf1\n"])
def test_data_that_was_kept_byte_for_byte_comes_back_the_same(runner, data):
    kept = {"data/secret/1.in": data, "data/secret/1.ans": data}
    original = built(runner, package(MODERN + "limits: {time_limit: 1}", kept))
    again = imported(original)
    assert {path: again.files[path] for path in kept} == kept


def test_clean_data_goes_out_without_the_file_that_keeps_it(runner):
    clean = dict.fromkeys(["data/secret/1.in", "data/secret/1.ans"], "사자\n")
    assert b".keep-data" not in exported(built(runner, package(more=clean)))


def test_a_folder_that_the_format_excludes_stays_out_of_the_scores(runner):
    files = {"data/testdata.yaml": "accept_score: 50"}
    source = package("name: Echo\ntype: scoring", files, ["secret/1", "secret/2", "secret/-3"])
    again = imported(built(runner, source, added=[b"new\n"]))
    assert (len(again.tests), round(again.root.max_score)) == (3, 100)


def test_generated_and_added_tests_come_back_once_and_can_be_generated_anew(runner, tiny_package):
    original = built(runner, tiny_package, added=[b"2\n50 50\n"])
    again = imported(original)
    assert built(runner, again, seed=2).tests == original.tests
    fresh = built(runner, again.without_generated_data(), seed=2)
    assert [test.name for test in fresh.tests] == [test.name for test in original.tests]
    assert fresh.tests != original.tests
    assert exported(built(runner, again)) == exported(original)


@pytest.mark.parametrize(
    "source", [LEGACY, SCORED, LEGACY_SCORED], ids=["legacy", "scored", "both"]
)
def test_an_export_grades_as_the_original_does(runner, source):
    original = built(runner, source)
    again = imported(original)
    assert (again.root.groups, again.root.max_score) == (source.root.groups, source.root.max_score)
    assert (again.tests, again.titles) == (source.tests, {"en": "Echo"})
    assert (again.comparison, again.strict) == (source.comparison, source.strict)
    assert again.solutions == source.solutions
    assert again.time_limit_ms is not None
    assert again.limits(again.time_limit_ms) == original.limits


def subtasks(first, second, more=()):
    """Two groups of two tests, worth 100 and 40, with these further settings."""
    return package(
        MODERN + "type: scoring\nlimits: {time_limit: 0.5}",
        {
            "data/secret/test_group.yaml": "max_score: 140",
            "data/secret/a/test_group.yaml": f"max_score: 100\n{first}",
            "data/secret/b/test_group.yaml": f"max_score: 40\n{second}",
            **dict(more),
        },
        ["sample/1", "secret/a/1", "secret/a/2", "secret/b/1", "secret/b/2"],
    )


def every_judgement(test_set):
    outcomes = [results.TestResult(verdict, 0, 0) for verdict in (Verdict.AC, Verdict.WA)]
    return [
        judgement_of(test_set, run_in_order(test_set, pattern.__getitem__))
        for pattern in itertools.product(outcomes, repeat=len(test_set.tests))
    ]


CHAIN = ("require_pass: sample", "require_pass: secret/a")


@pytest.mark.parametrize(
    ("settings", "version"),
    [
        (CHAIN, "2023-07-draft"),
        (("", ""), "2023-07-draft"),
        (("require_pass: sample", "require_pass: sample"), "2023-07-draft"),
        (("score_aggregation: min", "score_aggregation: sum"), "2023-07-draft"),
        (("output_validator_args: [case_sensitive]", "require_pass: secret/a"), "2023-07-draft"),
        (("", "require_pass: sample"), "2025-09"),
        (("require_pass: sample", ""), "2025-09"),
        (("score_aggregation: sum", "require_pass: secret/a"), "2025-09"),
        (("input_validator_args: {v: [x]}", ""), "2025-09"),
        (("", "", {"data/secret/a/1.yaml": "output_validator_args: [case_sensitive]"}), "2025-09"),
    ],
)
def test_scoring_goes_out_as_a_draft_only_where_that_is_exact(runner, settings, version):
    original = built(runner, subtasks(*settings))
    again = imported(original)
    assert yaml.safe_load(again.files["problem.yaml"])["problem_format_version"] == version
    assert every_judgement(built(runner, again)) == every_judgement(original)


def test_a_draft_keeps_what_problemtools_refuses_out_of_its_way(runner):
    more = {
        "pansa.yaml": "aliases: [e]",
        "statement/problem.en.md": "![a](a.svg)",
        "statement/a.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>',
        "input_validators/v.py": "import sys\nsys.exit(42 if sys.stdin.read() else 43)",
        "data/invalid_input/empty.in": "",
        "submissions/submissions.yaml": "accepted/*: {score: 140}",
    }
    source = subtasks(*CHAIN, more)
    again = imported(built(runner, source))
    assert (again.aliases, again.solutions) == (source.aliases, source.solutions)
    assert again.invalid_inputs == ("invalid_input/empty.in",)
    assert 'src="problem_statement/a.svg"' in render_statement(again, "en", str)
    assert "statement/problem.en.md" not in again.files
    edited = read_package(edit_package(again.files, Details("en", "Echo", "Anew", 500, 64)))
    twin = imported(built(runner, edited)).files["statement/problem.en.tex"]
    assert twin.endswith(b"\\problemname{Echo}\n\nAnew\n")


def legacy_with_added_test(runner, testdata_yaml, tests):
    files = {"data/testdata.yaml": f"accept_score: 50\n{testdata_yaml}"}
    return built(runner, package("name: Echo\ntype: scoring", files, tests), added=[b"new\n"])


@pytest.mark.parametrize("testdata_yaml", ["", "grader_flags: always_accept\non_reject: continue"])
def test_an_added_test_shares_its_groups_points_in_a_legacy_export(runner, testdata_yaml):
    original = legacy_with_added_test(runner, testdata_yaml, ["secret/1", "secret/2"])
    again = built(runner, imported(original))
    for letters in ("+++", "+W+", "WW+"):
        outcome = results_of(letters)
        assert judgement_of(again, outcome) == judgement_of(original, outcome)


def test_a_legacy_export_whose_added_test_would_change_the_scoring_is_refused(runner):
    original = legacy_with_added_test(runner, "grader_flags: accept_if_any_accepted", ["secret/1"])
    with pytest.raises(PackageError, match="data/secret would score differently"):
        imported(original)


def test_a_legacy_package_is_written_in_the_present_format(runner):
    again = imported(built(runner, LEGACY))
    metadata = yaml.safe_load(again.files["problem.yaml"])
    assert metadata["problem_format_version"] == "2025-09"
    assert metadata["credits"] == {"authors": ["A", "B"]}
    assert metadata["source"] == {"name": "Cup", "url": "https://example.org"}
    assert again.output_validator.name == "output_validator"
    assert again.statements == {"en": "statement/problem.en.tex"}
    assert 'src="statement/a.png"' in render_statement(again, "en", str)


def test_a_markdown_statement_goes_out_with_a_latex_twin_and_stays_the_statement(tiny_set):
    again = imported(tiny_set)
    assert b"\\section*{Input}" in again.files["statement/problem.en.tex"]
    assert again.statements == tiny_set.package.statements


@pytest.mark.parametrize(
    ("markdown", "latex"),
    [
        ("**50%** of `a_b` $x_1$", "\\textbf{50\\%} of \\texttt{a\\_b} $x_1$"),
        ("- a", "\\begin{itemize}\n\\item{} a"),
        ("|a|b|\n|-|-|\n|1|2|", "{|l|l|} \\hline\na & b \\\\ \\hline\n1 & 2"),
        ("![a](a.png) ![the map](b.svg)", "{a.png} \\emph{[the map]}"),
        ("a[^n]\n\n[^n]: b", "a\\textsuperscript{1}"),
    ],
)
def test_the_twin_says_what_the_markdown_says(markdown, latex):
    assert latex in latex_twin(markdown)


def test_a_limit_that_the_build_gave_to_python_is_exported(runner):
    test_set = built(runner, package())
    limits = replace(test_set.limits, overrides={"python3": LimitOverride(time_ms=5000)})
    again = read_package(read_archive(exported(replace(test_set, limits=limits))))
    assert again.limits(again.time_limit_ms) == limits
    assert (again.strict, again.comparison) == (False, test_set.package.comparison)


@pytest.mark.parametrize("file", ["score.txt", "score_multiplier.txt"])
def test_a_checkers_scores_survive_an_export_or_it_is_refused(runner, file):
    checker = f"open('{file}', 'w').write('0.5')\nexit(42)"
    scored = package(
        MODERN + "type: scoring\nlimits: {time_limit: 1}", {"output_validator/c.py": checker}
    )
    test_set = built(runner, scored, empty_output_ok=True)
    assert read_package(read_archive(exported(test_set))).root == scored.root
    added = replace(test_set, tests=(*test_set.tests, replace(test_set.tests[-1], name="secret/2")))
    with pytest.raises(PackageError, match="no room") if file == "score.txt" else nullcontext():
        exported(added)
