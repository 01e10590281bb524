"""The ways in which packages say that they are interactive, and their samples."""

import pytest

from pansa_problems.dialogues import Turn, read_interaction
from pansa_problems.drafting.fields import POINTS
from pansa_problems.drafting.table import table_locks
from pansa_problems.drafting.tree import Tree
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.statements import planned_samples
from tests.support.dialogues import GUESSING, PROBLEM_YAML, guessing_files

LEGACY_FOLDER = {"output_validator/guess.py": None, "output_validators/guess/guess.py": GUESSING}


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"problem.yaml": "validation: custom interactive"} | LEGACY_FOLDER,
        {"problem.yaml": "validation: {interactive: true}"} | LEGACY_FOLDER,
        {"problem.yaml": "type: pass-fail interactive"} | LEGACY_FOLDER,
        {"problem.yaml": "validation: custom interactive", "domjudge-problem.ini": "special_run=g"}
        | LEGACY_FOLDER,
    ],
)
def test_every_version_can_be_interactive_and_needs_no_answers(more):
    package = read_package(guessing_files(more))
    assert (package.interactive, package.output_validator.entry) == (True, "guess.py")
    assert (package.output_bytes, package.notes) == (64 << 20, ())


def test_a_declared_output_limit_holds():
    files = guessing_files({"problem.yaml": PROBLEM_YAML.replace("time_limit", "output")})
    assert read_package(files).output_bytes == 1 << 20


def test_a_dialogue_with_no_input_file_is_shown_and_not_run():
    package = read_package(guessing_files({"data/sample/0.interaction": ">1\n"}))
    shown = [(sample.input, sample.answer, sample.is_test) for sample in planned_samples(package)]
    assert shown == [("", "1\n", False), ("go\nlower\nright\n", "10\n5\n", True)]
    assert [test.name for test in package.tests] == ["sample/1", "secret/1"]


def test_lines_of_one_side_make_one_turn():
    assert read_interaction("<2\n< a\n<\n\n>>\n") == (
        Turn("judge", "2\n a\n\n"),
        Turn("program", ">\n"),
    )


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"pansa.yaml": "interactor: talk"}, "the interactor talk is not in the package"),
        ({"pansa.yaml": "independent: accepted/bisect.py"}, "no `independent`"),
        (
            {"pansa.yaml": "interactor: talk", "problem.yaml": "name: Plain"},
            "needs `type: interactive`",
        ),
    ],
)
def test_settings_that_cannot_hold_are_refused(more, cause):
    with pytest.raises(PackageError, match=cause):
        read_package(guessing_files(more))


def test_the_editor_gives_no_points_as_that_would_rewrite_the_type():
    tree = Tree(load=lambda digest: ())
    for path, content in guessing_files().items():
        tree.write(path, content)
    assert set(table_locks(tree, read_package(tree))) == {POINTS}
