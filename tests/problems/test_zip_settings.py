import pytest

from pansa_grader.building import build_test_set
from pansa_grader.judge import judge
from pansa_problems.editing import Details
from pansa_problems.package import Comparison, PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.verdicts import Verdict
from pansa_problems.zips import read_test_zip
from pansa_problems.zips.packaging import package_of_form
from tests.support.packages import zipped

DETAILS = Details("en", "Double", "Print twice the number.", 2000, 256)
TESTS = {f"{n}.{end}": str(n * by) for n in (1, 2, 3) for end, by in (("in", 1), ("out", 2))}
SUBTASKS = """
time: 1500ms
memory: 64m
subtasks:
  - {id: 1, score: 30, cases: [{input: 1.in, output: 1.out}]}
  - id: 2
    if: [1]
    type: sum
    cases: [{input: 2.in, output: 2.out, score: 25}, {input: 3.in, output: 3.out}]
"""
CHECKER = """import sys
sys.exit(42 if sys.stdin.read().strip("-\\n") == open(sys.argv[2]).read().strip() else 43)
"""
POLYGON = """<?xml version="1.0" encoding="utf-8"?>
<problem><names><name language="english" value="Twice"/></names>
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>3000</time-limit><memory-limit>134217728</memory-limit>
  <input-path-pattern>%d.in</input-path-pattern><answer-path-pattern>%d.out</answer-path-pattern>
  <tests><test group="a"/><test group="a" sample="true"/><test group="b" points="59.5"/></tests>
  <groups><group name="a" points="40.5" points-policy="complete-group"/>
    <group name="b" points-policy="each-test">
      <dependencies><dependency group="a"/></dependencies></group></groups>
</testset></judging>
<assets><checker name="std::rcmp4.cpp" type="testlib"/></assets></problem>
"""


def made(more, samples=1):
    return package_of_form(DETAILS, zipped(TESTS | more), samples=samples)


def built(runner, files):
    return build_test_set(runner, read_package(files), 1, checks=Checks.FULL).test_set


def test_hydros_limits_and_subtasks_are_followed(runner):
    files = made({"config.yaml": SUBTASKS, "sample.in": "5", "sample.out": "10"})
    package, test_set = read_package(files), built(runner, files)
    assert (package.time_limit_ms, package.memory_kib) == (1500, 64 << 10)
    assert "the time limit is 1.5 s, as config.yaml says" in map(str, files.notes)
    assert [files[t.input_path] for t in package.tests if t.group == "sample"] == [b"5\n"]
    wrong_on = "n = int(input()); print(2 * n + (n == {}))".format
    assert [judge(runner, test_set, wrong_on(n)).score for n in range(4)] == [100, 0, 75, 55]


def test_hydro_finds_a_subtasks_tests_by_name_and_deals_out_the_points():
    files = {f"{name}.{end}": "" for name in ("1-1", "1-2", "2-1", "3-1") for end in ("in", "out")}
    config = {"config.yaml": "subtasks: [{id: 1}, {id: 2}, {id: 3}]"}
    assert [(s.points, s.tests) for s in read_test_zip(zipped(files | config)).subtasks] == [
        (33, ("1-1.in", "1-2.in")),
        (33, ("2-1.in",)),
        (34, ("3-1.in",)),
    ]


def test_hydros_export_brings_its_title_statement_and_picture():
    files = {f"7/testdata/{name}": data for name, data in TESTS.items()} | {
        "7/problem.yaml": "title: Twice\ntag: []",
        "7/problem.md": "![](file://a.png)",
        "7/additional_file/a.png": "picture",
        "7/testdata/config.yaml": "checker_type: testlib\nchecker: wcmp",
    }
    package = read_package(
        package_of_form(Details("en", "", "", 1000, 64), zipped(files), samples=1)
    )
    assert package.titles == {"en": "Twice"}
    assert package.files["statement/additional_file/a.png"] == b"picture"
    assert package.comparison is Comparison.TOKENS
    assert {test.checker_args for test in package.tests} == {("case_sensitive",)}


def test_polygons_samples_groups_and_standard_checker_are_followed(runner):
    files = made({"problem.xml": POLYGON, "check.cpp": "", "statements/example.01.a": ""})
    package, test_set = read_package(files), built(runner, files)
    assert (package.time_limit_ms, package.memory_kib) == (3000, 128 << 10)
    assert [files[t.input_path] for t in package.tests if t.group == "sample"] == [b"2\n"]
    off_on = "n = int(input()); print(2 * n + 1e-5 + (n == {}))".format
    assert [judge(runner, test_set, off_on(n)).score for n in (0, 1, 3)] == [100, 0, 40.5]


@pytest.mark.parametrize("config", [{}, {"config.yaml": "checker_type: kattis\nchecker: chk.py"}])
def test_an_icpc_checker_in_python_judges(runner, config):
    test_set = built(runner, made({"chk.py": CHECKER} | config))
    assert judge(runner, test_set, "print(-2 * int(input()))").verdict is Verdict.AC
    assert judge(runner, test_set, "print(2)").verdict is Verdict.WA


def test_qduojs_list_of_tests_is_taken():
    notes = map(str, made({"info": '{"spj": false, "test_cases": {}}'}).notes)
    assert "the settings in info are followed" in notes


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (
            {"config.yaml": "checker_type: lemon\nchecker: check.cc", "check.cc": ""},
            "cannot judge with check.cc, config.yaml",
        ),
        ({"config.yaml": "time: 1s", "chk.py": CHECKER}, "does not use the checker chk.py"),
        ({"config.yaml": "type: interactive"}, "`type: interactive`"),
        ({"config.yaml": "filename: sum"}, "`filename`"),
        ({"config.yaml": "time: soon"}, "`time: soon`"),
        ({"config.yaml": "time: 3"}, "time limit must be from"),
        ({"config.yaml": "memory: 1k"}, "memory limit must be from"),
        ({"config.yaml": SUBTASKS.replace("sum", "max")}, "`type: max`"),
        ({"config.yaml": SUBTASKS.replace("id: 1,", "time: 1s,")}, "a `time` of their own"),
        ({"config.yaml": SUBTASKS.replace("[1]", "[3]")}, "depends on 3"),
        ({"config.yaml": SUBTASKS.replace("3.out", "4.out")}, "names 4.out, which is not in"),
        ({"config.yaml": "", "problem.xml": POLYGON}, "several settings files"),
        ({"problem.xml": POLYGON.replace("rcmp4", "lcmp")}, "std::lcmp.cpp"),
        ({"problem.xml": POLYGON.replace('input-file=""', 'input-file="a"')}, "input-file=a"),
        ({"problem.xml": POLYGON.replace("<assets>", "<assets><interactor/>")}, "interactor"),
        ({"problem.xml": POLYGON.replace("59.5", "NaN")}, "points must add up"),
        ({"problem.xml": POLYGON[:200]}, "problem.xml cannot be read"),
        ({"checker.py": "import numpy\n" + CHECKER}, "the checker checker.py .*numpy"),
        ({"checker.py": "print 42, 43"}, "checker.py"),
        ({"info": '{"spj": true}'}, "info asks for `spj`"),
        ({"checker.py": "import sys\nsys.exit(0)"}, "cannot judge with checker.py"),
        *(({name: ""}, f"judge with {name}") for name in ("spj.cc", "spj", "cor/a", "sumchk.cpp")),
        *(({name: ""}, f"settings in {name}") for name in ("task.yaml", "init.yml", "input.name")),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(more, cause):
    with pytest.raises(PackageError, match=cause):
        made(more)


TESTLIB = '#include "testlib.h"\nint main(int c, char** v) { registerTestlibCmd(c, v); %s }'
HYDRO_TESTLIB = "checker_type: testlib\nchecker: mine.cc\nsubtasks: [{score: 100}]"


def test_a_testlib_checker_comes_in_with_its_header_and_a_solution_in_any_language():
    more = {
        "check.cpp": TESTLIB % "",
        "lib/testlib.h": "//",
        "unused.h": "",
        "9.in": "",
        "sol.c": "//",
    }
    files = made(more)
    package = read_package(files)
    checker = package.output_validator
    assert (checker.protocol, set(checker.files)) == ("testlib", {"checker.cpp", "testlib.h"})
    assert package.reference.language == "c"
    assert any(str(note).endswith(": unused.h") for note in files.notes)


def test_hydros_testlib_points_are_shares_of_a_subtask():
    more = {"config.yaml": HYDRO_TESTLIB, "mine.cc": TESTLIB % "quitp(0.5);", "testlib.h": ""}
    package = read_package(made(more))
    (subtask,) = package.root.subtasks()
    assert (package.full_points, subtask.aggregation, subtask.test_score) == (1, "min", 100)


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ({"check.cpp": TESTLIB % ""}, "check.cpp needs testlib.h"),
        ({"check.cpp": TESTLIB % "quitp(5);", "testlib.h": ""}, "does not say what they are worth"),
        ({"check.cpp": TESTLIB % "quit(_pc(5));", "testlib.h": ""}, "gives part of a test's"),
        ({"spj.c": "int main() { return 0; }"}, "cannot judge with spj.c"),
    ],
)
def test_a_compiled_checker_whose_meaning_is_not_plain_is_refused(more, cause):
    with pytest.raises(PackageError, match=cause):
        made(more)
