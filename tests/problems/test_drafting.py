from dataclasses import replace

import pytest

from pansa_problems.drafting.fields import DraftTest, FieldError
from pansa_problems.drafting.fields import tests_in as table_of
from pansa_problems.drafting.sheets import blank_sheet, read_sheet, write_sheet
from pansa_problems.drafting.tree import Tree
from pansa_problems.examples import examples
from pansa_problems.files import read_folder
from pansa_problems.functions.packaging import function_package
from pansa_problems.package import Comparison
from pansa_problems.reader import read_package
from pansa_problems.testsets import content_hash
from tests.support.packages import LEGACY, MODERN, package_files
from tests.support.stores import TINY

STORE = {}
WORDS = {"title.en": "Echo", "statement.en": "Say it again."}


def load(digest):
    return (STORE[digest],)


def stored(data):
    STORE[content_hash(data)] = data
    return content_hash(data)


def row(text, **columns):
    return DraftTest(stored(text.encode()), stored(text.upper().encode()), **columns).text


def sheet_of(files):
    tree = Tree(load, {path: stored(data) for path, data in files.items()})
    return read_sheet(tree, read_package(tree), {})


def edited(files, edits):
    sheet = sheet_of(files) if files else blank_sheet(load, is_function=False)
    return dict(write_sheet(sheet, edits).tree)


def differing(before, after):
    return {path for path in before.keys() | after.keys() if before.get(path) != after.get(path)}


def change_test(files, number, **columns):
    name, test = list(table_of(sheet_of(files).fields).items())[number - 1]
    return edited(files, {name: replace(test, **columns).text})


@pytest.mark.parametrize(
    ("edits", "paths"),
    [
        ({"statement.ko": "새 설명"}, {"statement/problem.ko.md"}),
        ({"title.ko": "합계"}, {"problem.yaml"}),
        ({"starter": "n = 0\n"}, {"attachments/starter/python3.py"}),
        ({"time_limit": "3"}, {"problem.yaml"}),
        ({"ignore_prompts": "on"}, {"pansa.yaml"}),
        ({"picture.dot.png": stored(b"dot")}, {"statement/dot.png"}),
    ],
)
def test_changing_one_field_keeps_every_other_file_and_field(edits, paths):
    files = dict(read_folder(TINY))

    after = edited(files, edits)

    assert differing(files, after) == paths
    assert sheet_of(after).fields == sheet_of(files).fields | edits


def test_a_korean_title_never_overwrites_the_english_one():
    files = package_files(LEGACY, {"problem_statement/problem.tex": r"\problemname{Echo} Hi"})

    with pytest.raises(FieldError, match="Write the Korean statement"):
        edited(files, {"title.ko": "메아리"})
    after = edited(files, {"title.ko": "메아리", "statement.ko": "안녕", "statement.en": "$x$"})

    assert read_package(after).titles == {"en": "Echo", "ko": "메아리"}
    assert after["problem_statement/problem.tex"] == b"$x$\n"


def test_a_new_format_or_an_emptied_language_leaves_no_twin_to_be_shown():
    twins = {f"statement/problem.{name}": "Old" for name in ("en.md", "en.tex", "ko.md", "ko.tex")}

    after = edited(
        package_files(more=twins), {"format.en": "tex", "title.ko": "", "statement.ko": ""}
    )

    assert read_package(after).statements == {"en": "statement/problem.en.tex"}


@pytest.mark.parametrize("settings", [MODERN, LEGACY])
def test_each_comparison_reaches_every_test_and_is_read_back(settings):
    files = package_files(settings)
    for edits, comparison, args in (
        ({"comparison": "tokens"}, Comparison.TOKENS, ("case_sensitive",)),
        (
            {"comparison": "float", "tolerance": "0.01"},
            Comparison.TOKENS,
            ("case_sensitive", "float_tolerance", "0.01"),
        ),
        ({"comparison": "lines"}, Comparison.LINES, ()),
        ({"comparison": "caseless"}, Comparison.TOKENS, ()),
    ):
        files = edited(files, edits)

        package = read_package(files)
        assert (package.comparison, {t.checker_args for t in package.tests}) == (comparison, {args})
        assert sheet_of(files).fields.items() >= edits.items()


def test_ignoring_prompts_keeps_a_foreign_packages_comparison():
    package = read_package(edited(package_files(), {"ignore_prompts": "on"}))
    assert package.ignore_prompts and package.comparison is Comparison.TOKENS


def test_a_single_sample_is_a_whole_problem_and_stays_one_row():
    files = edited(None, WORDS | {"test.a": row("", sample="on")})

    assert [test.group for test in read_package(files).tests] == ["sample", "secret"]
    assert len(sheet_of(files).rows) == 1
    more = edited(files, {"test.b": row("b")})
    assert [more[test.input_path] for test in read_package(more).tests] == [b"", b"b"]


def test_points_come_and_go():
    tests = {"test.a": row("a", sample="on"), "test.b": row("b"), "test.c": row("c")}
    plain = edited(None, WORDS | tests)
    names = list(table_of(sheet_of(plain).fields))

    with pytest.raises(FieldError, match="Give test 3 its points"):
        change_test(plain, 2, points="30")
    scored = edited(plain, {names[1]: row("b", points="30"), names[2]: row("c", points="0.5")})

    package = read_package(scored)
    assert [float(group.max_score) for group in package.root.subtasks()] == [30, 0.5]
    assert float(package.max_score) == 30.5
    assert read_package(change_test(scored, 3, removed="on")).max_score == 30
    assert read_package(change_test(scored, 3, sample="on")).max_score == 30
    table = table_of(sheet_of(scored).fields)
    again = edited(scored, {name: replace(test, points="").text for name, test in table.items()})
    assert differing(plain, again) == {"data/secret/test_group.yaml"}
    assert not read_package(again).scored


def test_new_tests_run_after_the_old_ones_which_keep_their_names():
    files = package_files(tests=("sample/1", "secret/8", "secret/9"))

    after = edited(files, {f"test.n{n}": row(f"new {n}") for n in range(12)})

    inputs = [after[test.input_path].decode() for test in read_package(after).tests]
    assert inputs == ["sample/1\n", "secret/8\n", "secret/9\n", *(f"new {n}" for n in range(12))]
    assert differing(files, after).isdisjoint(files)


def test_a_test_takes_its_files_along_and_drops_those_that_would_be_untrue():
    beside = {"data/secret/2.yaml": "hint: x", "data/sample/1.ans.statement": "shown"}
    files = package_files(more=beside, tests=("sample/1", "secret/1", "secret/2"))

    assert change_test(files, 3, sample="on")["data/sample/2.yaml"] == b"hint: x"
    replaced = change_test(files, 1, output=stored(b"other"))
    assert differing(files, replaced) == {"data/sample/1.ans", "data/sample/1.ans.statement"}


def test_groups_and_a_checker_are_read_only_but_their_data_can_be_replaced():
    more = {f"data/secret/{group}/test_group.yaml": "max_score: 50" for group in "ab"}
    more["output_validator/check.py"] = "exit(42)"
    files = package_files(MODERN + "type: scoring\n", more, ("secret/a/1", "secret/b/1"))

    assert differing(files, change_test(files, 2, input=stored(b"7"))) == {"data/secret/b/1.in"}
    for columns in ({"removed": "on"}, {"sample": "on"}, {"points": "3"}):
        with pytest.raises(FieldError, match="in its own way"):
            change_test(files, 1, **columns)
    with pytest.raises(FieldError, match="own checker"):
        edited(files, {"comparison": "lines"})


@pytest.mark.parametrize(
    ("edits", "field"),
    [
        ({"title.en": ""}, "title.en"),
        ({"statement.en": ""}, "statement.en"),
        ({"statement.en": "x" * 70_000}, "statement.en"),
        ({"time_limit": "nan"}, "time_limit"),
        ({"time_limit": ""}, "time_limit"),
        ({"memory": "64.5"}, "memory"),
        ({"comparison": "float", "tolerance": "-1"}, "tolerance"),
        ({"test.a": DraftTest(stored(b"1")).text}, "test.a.output"),
        ({"test.a": row("a", points="0")}, "test.a.points"),
        ({"test.a": row("a", removed="on")}, "tests"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_field_and_no_file(edits, field):
    with pytest.raises(FieldError) as refusal:
        edited(None, WORDS | {"test.a": row("a")} | edits)

    assert refusal.value.field == field
    assert "yaml" not in str(refusal.value) and "/" not in str(refusal.value)


def test_a_changed_function_keeps_the_limits_and_the_pictures():
    source = next(each.source for each in examples() if each.slug == "without-repeats")
    files = edited(function_package(source), {"time_limit": "7", "picture.a.png": stored(b"a")})
    renamed = source.replace("# Without repeats", "# Once each")

    after = edited(files, {"function": renamed})

    assert sheet_of(after).fields == sheet_of(files).fields | {"function": renamed}
    assert read_package(after).titles["en"] == "Once each"


TESTLIB_CHECKER = '#include "testlib.h"\nint main(int c, char** v) { registerTestlibCmd(c, v); }\n'


def test_a_checker_validator_and_solution_can_be_compiled_ones():
    edits = {
        "checker": TESTLIB_CHECKER,
        "written_in.checker": "cpp",
        "testlib": "// header\n",
        "validator": "int main() {}\n",
        "written_in.validator": "c",
        "protocol.validator": "testlib",
        "solution": "class Main {}\n",
        "written_in.solution": "java",
    }
    before = package_files(
        more={"data/secret/test_group.yaml": "output_validator_args: [case_sensitive]"}
    )
    after = edited(before, edits)
    package = read_package(after)
    programs = (package.output_validator, *package.input_validators, package.reference)
    assert [program.language for program in programs] == ["cpp", "c", "java"]
    assert [program.protocol for program in programs[:2]] == ["testlib", "testlib"]
    assert (len(package.solutions), package.tests[-1].checker_args, package.strict) == (
        1,
        (),
        False,
    )
    assert sheet_of(after).fields.items() >= edits.items()
    assert not any("output_validator/" in path for path in edited(after, {"checker": ""}))
    with pytest.raises(FieldError, match="paste that file"):
        edited(before, edits | {"testlib": ""})


def test_editing_a_programs_source_keeps_its_other_files():
    folder = {
        "c.cpp": '#include "a.h"\nint main() {}',
        "a.h": "",
        "build": "g++ c.cpp -o run",
        "words": "w",
    }
    more = {f"output_validators/c/{name}": text for name, text in folder.items()}
    before = package_files(LEGACY + "validation: custom", more | {"submissions/accepted/a.cc": ""})
    after = edited(before, {"checker": "int main() { return 42; }"})
    assert differing(before, after) == {"output_validators/c/c.cpp"}
    with pytest.raises(FieldError, match="other files too"):
        edited(before, {"written_in.checker": "java"})
    assert read_package(edited(before, {"checker": ""})).output_validator is None
