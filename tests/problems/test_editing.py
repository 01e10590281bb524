from dataclasses import replace

import pytest
import yaml

from pansa_problems.editing import Details, editable_words
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from tests.support.packages import LEGACY, edit_package, package

LATEX = {"problem_statement/problem.tex": "Old.", "domjudge-problem.ini": "timelimit=3\n"}


def current_details(problem, language):
    limits = (problem.time_limit_ms, problem.memory_kib // 1024)
    return Details(language, *editable_words(problem, language), *limits)


def edited(problem, language="en", **changes):
    details = replace(current_details(problem, language), **changes)
    return read_package(edit_package(problem.files, details))


def test_what_is_entered_comes_back_and_the_rest_stays(tiny_package):
    details = Details("ko", "no: '1'", "새 글\n", 1250, 128)
    changed = read_package(edit_package(tiny_package.files, details))
    assert current_details(changed, "ko") == details
    assert current_details(changed, "en").statement == current_details(tiny_package, "en").statement
    assert (changed.titles["en"], changed.tests) == ("Sum", tiny_package.tests)
    limits = yaml.safe_load(changed.files["problem.yaml"])["limits"]
    assert limits == {"time_limit": 1.25, "time_resolution": 0.01, "memory": 128, "output": 1}


def test_a_translation_can_be_added(tiny_package):
    changed = edited(tiny_package, "de", title="Summe", statement="Text\r\n")
    assert changed.titles == {**tiny_package.titles, "de": "Summe"}
    assert changed.files["statement/problem.de.md"] == b"Text\n"


def test_a_latex_statement_stays_until_markdown_is_entered():
    legacy = package(LEGACY, LATEX)
    kept = edited(legacy, title="New", time_limit_ms=500)
    assert (kept.titles, kept.time_limit_ms) == ({"en": "New"}, 500)
    assert kept.statements == legacy.statements
    assert edited(legacy, statement="New.").statements == {"en": "problem_statement/problem.en.md"}


def test_a_time_limit_that_is_cleared_is_derived_again():
    assert edited(package(LEGACY, LATEX), time_limit_ms=None).time_limit_ms is None


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"title": " "}, "title is empty"),
        ({"title": "x" * 201}, "at most 200"),
        ({"statement": "\n"}, "statement is empty"),
        ({"time_limit_ms": 0}, "time_limit"),
        ({"memory_mib": 1}, "memory"),
    ],
)
def test_bad_details_are_refused(tiny_package, changes, cause):
    with pytest.raises(PackageError, match=cause):
        edited(tiny_package, **changes)


def test_a_language_cannot_be_a_path(tiny_package):
    with pytest.raises(PackageError, match="not a language code"):
        edited(tiny_package, "../x", statement="a")
