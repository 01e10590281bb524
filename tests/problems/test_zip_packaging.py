from dataclasses import replace

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.judge import judge
from pansa_problems.editing import Details, editable_words
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.verdicts import Verdict
from pansa_problems.zips.packaging import package_of_form
from tests.support.packages import zipped, zipped_with_name

DETAILS = Details("ko", "두 배", "$n$의 두 배를 출력하시오.\n", 500, 64)
DOUBLE = "print(2 * int(input()))"


def contents(archive, samples=0, **options):
    """Each test's group, input and answer, in running order."""
    files = package_of_form(DETAILS, archive, samples=samples, **options)
    tests = read_package(files).tests
    return [(test.group, files[test.input_path], files.get(test.answer_path)) for test in tests]


def test_tests_are_ordered_by_number_and_the_first_are_samples():
    files = {f"{n}{ending}": f"{n}\n" for n in range(11, 0, -1) for ending in (".in", ".out")}
    tests = contents(zipped(files), samples=2)
    assert [int(data) for _, data, _ in tests] == list(range(1, 12))
    assert [group for group, _, _ in tests] == ["sample"] * 2 + ["secret"] * 9


@pytest.mark.parametrize(
    "files",
    [
        {"tests/1.IN": b"\xef\xbb\xbf4\r\n", "tests/1.Ans": "8\r\n".encode("utf-16")},
        {"t/1.in": "4", "t/1.out": "8", "__MACOSX/t/._1.in": "\0", "t/.DS_Store": ""},
        {"in\\1.in": "4\n", "out\\1.out": "8\n", "README.txt": "", "make.py": "print 1"},
        {"1.in.txt": "4\n", "1.out.txt": "8\n", "1.ans": "8\n"},
    ],
)
def test_a_zip_is_taken_as_people_make_it(files):
    assert contents(zipped(files)) == [("secret", b"4\n", b"8\n")]


def test_a_number_comes_before_its_parts():
    names = ["1", "1-2", "1-10", "2", "a", "B"]
    files = {name + ending: name for name in reversed(names) for ending in (".in", ".out")}
    assert [data.decode().strip() for _, data, _ in contents(zipped(files))] == names


def test_the_data_can_be_told_its_encoding_or_be_kept_as_it_is():
    answer = "informação".encode("cp1252")
    archive = zipped({"1.in": "1\r\n", "1.out": answer})
    assert contents(archive, encoding="cp1252") == [("secret", b"1\n", "informação\n".encode())]
    assert contents(archive, keep_data=True) == [("secret", b"1\r\n", answer)]


def test_the_notes_name_the_files_as_their_owner_did():
    archive = zipped({"t/1.in": "", "t/1.out": "똠양꿍".encode("cp949"), "t/make.py": ""})
    files = package_of_form(DETAILS, archive, samples=0, solution="# 잘됬다".encode("cp949"))
    guessed, left_out = map(str, files.notes)
    assert "read as CP949: solution.py, t/1.out." in guessed
    assert left_out == "left out: t/make.py"
    assert files["submissions/accepted/solution.py"].decode() == "# 잘됬다\n"


def test_folders_tell_tests_of_the_same_name_apart():
    files = {f"{folder}/1{ending}": folder for folder in "ba" for ending in (".in", ".out")}
    assert [answer for _, _, answer in contents(zipped(files))] == [b"a\n", b"b\n"]


def test_a_file_without_its_partner_is_named_as_its_owner_named_it():
    archive = zipped_with_name(
        "시험/2.in".encode("cp949"), "", {"1.in": "", "1.out": "", "3.ans": ""}
    )
    with pytest.raises(PackageError, match=r"no output .* 시험/2\.in; .* no input .* 3\.ans"):
        contents(archive)


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"a.txt": ""}, {}, "holds no input"),
        ({"1.in": "", "1.out": "1", "1.ans": "2"}, {}, "1.ans and 1.out belong to the same test"),
        ({"1.in": "", "2.in": ""}, {"samples": 2}, "one must stay hidden"),
        ({"1.in": ""}, {"solution": b"print 1"}, "Python 2"),
    ],
)
def test_what_cannot_make_a_problem_is_refused(files, options, cause):
    with pytest.raises(PackageError, match=cause):
        contents(zipped(files), **options)


def test_inputs_and_a_solution_make_a_problem_that_grades(runner):
    archive = zipped({"1.in": "1", "2.in": "21", "풀이.py": DOUBLE.encode("utf-16")})
    package = read_package(package_of_form(DETAILS, archive, samples=1))
    test_set = build_test_set(runner, package, 1, checks=Checks.FULL).test_set
    assert editable_words(package, "ko") == (DETAILS.title, DETAILS.statement)
    assert (package.time_limit_ms, package.memory_kib) == (500, 64 * 1024)
    assert judge(runner, test_set, DOUBLE).verdict is Verdict.AC
    assert judge(runner, test_set, "print(2)").verdict is Verdict.WA


@pytest.mark.parametrize("given", [{"1.in": ""}, {}])
def test_hello_world_needs_no_input_and_no_sample(runner, given):
    files = package_of_form(DETAILS, zipped(given | {"1.out": "Hello"}), samples=1)
    test_set = build_test_set(runner, read_package(files), 1, checks=Checks.FULL).test_set
    assert "the only test stays hidden" in str(*files.notes)
    assert judge(runner, test_set, "print('Hello')").verdict is Verdict.AC
    assert judge(runner, test_set, "print('Bye')").verdict is Verdict.WA


def test_the_zip_may_hold_the_statements_their_titles_and_their_pictures():
    files = {
        "p/statement.md": "# 두 배\r\n\r\n그림을 보시오. ![](img/a.png)".encode("cp949"),
        "p/statement.en.md": "Twice\n=====\nSee the picture.",
        "p/img/a.png": "shown",
        "p/tests/1.png": "a picture of a hidden test",
        "p/tests/1.in": "",
        "p/tests/1.out": "",
    }
    made = package_of_form(replace(DETAILS, title="", statement=""), zipped(files), samples=0)
    package = read_package(made)
    assert editable_words(package, "ko") == ("두 배", "그림을 보시오. ![](img/a.png)\n")
    assert editable_words(package, "en") == ("Twice", "See the picture.\n")
    assert [path for path in made if path.endswith(".png")] == ["statement/img/a.png"]
    assert str(made.notes[-1]) == "left out: tests/1.png"


def test_a_typed_statement_comes_first_and_finds_its_picture():
    files = {"1.in": "", "1.out": "", "grid.png": "cells", "statement.ko.md": "# 옛것\n옛 설명"}
    made = package_of_form(replace(DETAILS, statement="![](grid.png)"), zipped(files), samples=0)
    assert editable_words(read_package(made), "ko") == (DETAILS.title, "![](grid.png)\n")
    assert made["statement/grid.png"] == b"cells"
    assert str(*made.notes) == "left out: statement.ko.md"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"statement": " "}, "the statement is empty"),
        ({"statement": "a" * 70_000}, "the statement is longer"),
        ({"title": ""}, "the title is empty"),
        ({"title": "a" * 201}, "the title is longer"),
        ({"time_limit_ms": None}, "a time limit must be given"),
    ],
)
def test_a_fault_in_a_field_is_told_in_the_forms_words(fields, cause):
    with pytest.raises(PackageError, match=cause):
        package_of_form(replace(DETAILS, **fields), zipped({"1.in": "", "1.out": ""}), samples=0)
