"""Polygon's packages, with small programs that speak testlib's protocol."""

import json

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.judge import judge
from pansa_problems.dialogues import Turn
from pansa_problems.export import export_package
from pansa_problems.files import read_archive, read_path
from pansa_problems.package import PackageError, Protocol
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.statements import planned_samples, public_assets, render_statement
from pansa_problems.toolchains import required_toolchains
from pansa_problems.zips.packaging import Choices
from tests.support.packages import zipped

XML = """<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="twice">
<names><name language="english" value="Twice"/><name language="korean" value="두 배"/></names>
<statements>
  <statement language="english" path="statements/english/problem.tex" type="application/x-tex"/>
  <statement language="korean" path="statements/.html/korean/problem.html" type="text/html"/>
</statements>
<judging input-file="" output-file=""><testset name="tests">
  <time-limit>1500</time-limit><memory-limit>134217728</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test sample="true"/><test/><test/><test/><test/></tests>
</testset></judging>
<files><resources><file path="files/testlib.h" type="h.g++"/></resources></files>
<assets>
  <checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp"/></checker>
  <validators><validator><source path="files/v.py" type="python.3"/></validator></validators>
  <solutions>
    <solution tag="wrong-answer"><source path="solutions/off by one.py" type="python.3"/></solution>
    <solution tag="main"><source path="solutions/main.py" type="python.3"/></solution>
    <solution tag="accepted"><source path="solutions/old.py" type="python.2"/></solution>
    <solution tag="do-not-run"><source path="solutions/main.py" type="python.3"/></solution>
  </solutions>
</assets>
<tags><tag value="math"/></tags>
</problem>
"""
TESTS = '<tests><test sample="true"/><test/><test/><test/><test/></tests>'
GROUPS = """<tests><test sample="true" group="0"/><test group="big"/><test group="big"/>
<test group="1" points="10"/><test group="1" points="30"/></tests>
<groups><group name="0" points="0" points-policy="complete-group"/>
<group name="big" points="60" points-policy="complete-group">
  <dependencies><dependency group="1"/><dependency group="0"/></dependencies></group>
<group name="1" points-policy="each-test"/></groups>"""
STANDARD = '<checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp"/>'
OWN = '<checker type="testlib"><source path="files/check.py" type="python.3"/>'
INTERACTOR = '<assets><interactor><source path="files/talk.py" type="python.3"/></interactor>'
PERCENT = '<judging treat-points-from-checker-as-percent="true"'
HALVING_CHECKER = """import sys
output, answer = (open(path).read().strip() for path in sys.argv[2:4])
if output == "-" + answer:
    print("points 50", file=sys.stderr)  # as quitp does
    sys.exit(7)
sys.exit(0 if output == answer else 1)
"""
FILES = {
    **{f"tests/0{n}": f"{n}\r\n" for n in range(1, 6)},
    **{f"tests/0{n}.a": f"{2 * n}\r\n" for n in range(1, 6)},
    "files/check.cpp": '#include "testlib.h"\nint main() {}',
    "files/testlib.h": "// a stand-in",
    "files/v.py": "import sys\nsys.exit(3 * ('1' in sys.argv and int(input()) < 4))",
    "files/talk.py": "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n"
    "open(sys.argv[2], 'w').write(sys.stdin.readline())",
    "solutions/main.py": "print(2 * int(input()))",
    "solutions/off by one.py": "print(2 * int(input()) + 1)",
    "solutions/old.py": "print(2 * input())",
    "statements/english/problem.tex": "\\begin{problem}{Twice}{standard input}{standard output}"
    "{1 second}{128 megabytes}\nDouble $n$. \\includegraphics{n}\n\\InputFile\nOne number.\n"
    "\\Example\n\n\\begin{example}\n\\exmpfile{example.01}{example.01.a}%\n\\end{example}\n"
    "\\end{problem}",
    "statements/english/n.png": "english",
    "statements/english/solution-idea.png": "secret",
    "statements/.html/korean/problem.html": '<DIV class="header">머리</DIV>'
    '<DIV class="legend">$$$n$$$의 두 배 <IMG src="n.png"></DIV>'
    '<DIV class="sample-tests">예제</DIV>'
    '<DIV class="note"><DIV class="section-title">노트</DIV></DIV>',
    "statements/.html/korean/n.png": "korean",
}


@pytest.fixture
def imported(tmp_path):
    def imported(*replacements, more=(), choices=None):
        xml = XML
        for old, new in replacements:
            assert old in xml
            xml = xml.replace(old, new)
        files = {f"twice/{path}": text for path, text in (FILES | dict(more)).items()}
        (tmp_path / "twice.zip").write_bytes(zipped(files | {"twice/problem.xml": xml}))
        return read_path(tmp_path / "twice.zip", choices=choices)

    return imported


def built(runner, files, checks=Checks.QUICK):
    build = build_test_set(runner, read_package(files), 1, checks=checks)
    assert [str(f.message) for f in build.report.findings if f.severity != "note"] == []
    return build


def shown_as(given, answer):
    samples = {"sampleTests": [{"input": given, "output": answer}]}
    return {"statements/english/problem-properties.json": json.dumps(samples)}


def test_limits_names_tests_tags_and_programs_are_read(imported):
    files = imported()
    package = read_package(files)
    assert (package.time_limit_ms, package.memory_kib) == (1500, 128 << 10)
    assert package.titles == {"en": "Twice", "ko": "두 배"}
    assert [test.name for test in package.tests[:2]] == ["sample/01", "secret/02"]
    assert files["data/secret/05.ans"] == b"10\n"
    assert b"math" in files["problem.yaml"]
    assert package.reference.name == "submissions/accepted/main.py"
    assert [validator.protocol for validator in package.input_validators] == [Protocol.TESTLIB]
    assert required_toolchains(package) == set()
    assert list(map(str, (*files.notes[1:], *package.notes))) == [
        "solutions/old.py is skipped: it is written in Python 2",
        "solutions/main.py is skipped: it has the tag do-not-run",
    ]


def test_each_statement_shows_its_own_figure_and_neither_title_nor_samples(imported):
    package = read_package(imported())
    english, korean = (render_statement(package, code, lambda p: f"/{p}") for code in ("en", "ko"))
    figures = {path: package.files[path] for path in public_assets(package)}
    assert figures == {"statement/n.png": b"english", "statement/ko-n.png": b"korean"}
    assert ("/statement/n.png" in english, "/statement/ko-n.png" in korean) == (True, True)
    assert ("Input</h" in english, "노트</h" in korean, "<math" in korean) == (True,) * 3
    assert [word for word in ("Example", "Twice", "머리", "예제") if word in english + korean] == []
    assert b"secret" not in package.files.values()


def test_a_statement_is_put_together_from_its_sections(imported):
    sections = {f"statement-sections/english/{n}.tex": f"The {n}." for n in ("legend", "output")}
    package = read_package(imported(more=sections | {"statements/english/problem.tex": None}))
    assert (
        package.files["statement/problem.en.tex"] == b"\nThe legend.\n\n\\OutputFile\nThe output."
    )


def test_a_sample_is_shown_as_the_statement_gives_it(imported):
    (sample,) = planned_samples(read_package(imported(more=shown_as("1\r\n", "02"))))
    assert (sample.input, sample.answer) == ("1\n", "02\n")


def test_groups_policies_dependencies_and_the_solutions_tags_are_followed(runner, imported):
    build = built(runner, imported((TESTS, GROUPS)), Checks.FULL)
    assert [(row.verdict, row.as_expected) for row in build.report.solutions] == [
        ("AC", True),
        ("WA", True),
    ]
    wrong_on = "n = int(input()); print(2 * n + (n == {}))".format
    judged = [judge(runner, build.test_set, wrong_on(n)) for n in (1, 3, 4)]
    assert [judgement.score for judgement in judged] == [40, 40, 30]
    assert [str(subtask.title) for subtask in judged[0].subtasks] == ["Subtask 1", "big"]


def test_a_validator_is_told_the_group_and_its_refusal_is_only_a_warning(runner, imported):
    package = read_package(imported((TESTS, '<tests><test/><test group="1"/></tests>')))
    report = build_test_set(runner, package, 1, checks=Checks.QUICK).report
    assert report.passed
    assert [f.test for f in report.findings if f.severity == "warning"] == ["secret/02"]


def test_a_checkers_percentages_are_shares_of_the_points(runner, imported):
    changes = (TESTS, GROUPS), (STANDARD, OWN), ("<judging", PERCENT)
    files = imported(*changes, more={"files/check.py": HALVING_CHECKER})
    assert judge(runner, built(runner, files).test_set, "print(-2 * int(input()))").score == 50


def test_an_interactor_talks_and_the_checker_reads_what_it_wrote(runner, imported):
    files = imported(("<assets>", INTERACTOR), more=shown_as("1\n\n", "\n2\n"))
    test_set = built(runner, files).test_set
    (sample,) = planned_samples(test_set.package)
    assert sample.dialogue == (Turn("judge", "1\n"), Turn("program", "2\n"))
    assert judge(runner, test_set, "print(2)").verdict == "WA"


def test_an_export_scores_and_talks_as_before(runner, imported):
    test_set = built(runner, imported(("<assets>", INTERACTOR), (TESTS, GROUPS))).test_set
    with export_package("twice", test_set) as archive:
        again = read_package(read_archive(archive))
    assert (again.interactor, again.root) == (test_set.package.interactor, test_set.package.root)
    assert again.tests == test_set.package.tests


def test_any_other_standard_checker_is_compiled_from_the_packages_copy(imported):
    checker = read_package(imported(("ncmp", "lcmp"))).output_validator
    assert (checker.language, checker.protocol) == ("cpp", Protocol.TESTLIB)
    assert set(checker.files) == {"check.cpp", "testlib.h"}


def test_missing_answers_are_left_to_the_main_solution(imported):
    package = read_package(imported(more={"tests/02.a": None}))
    assert [test.name for test in package.tests if not test.answer_path] == ["secret/02"]


@pytest.mark.parametrize(("name", "language"), [("mine.cc", "cpp"), ("<stdin>", "python3")])
def test_a_solution_beside_the_package_is_read_in_its_own_language(imported, name, language):
    choices = Choices(solution=b"mine\n", solution_name=name)
    reference = read_package(imported(choices=choices)).reference
    assert (reference.language, reference.files[reference.entry]) == (language, "mine\n")


def test_a_commands_flags_and_a_markdown_statement_overrule_the_package(imported):
    choices = Choices(title="Double", time_limit_ms=4000)
    package = read_package(imported(more={"statement.md": "Just double it."}, choices=choices))
    assert (package.titles["en"], package.time_limit_ms, package.memory_kib) == (
        "Double",
        4000,
        128 << 10,
    )
    assert "Just double it." in render_statement(package, "en", str)


GRADER = '><assets><asset name="solution"/></assets></file>'
OWN_CHECKER = {"files/check.py": HALVING_CHECKER}


@pytest.mark.parametrize(
    ("changes", "more", "cause"),
    [
        ([], {"tests/03": None}, "lacks tests/03.*create a Full package"),
        ([("<assets>", INTERACTOR)], {"tests/03.a": None}, "lacks tests/03.a"),
        ([('input-file=""', 'input-file="a.in"')], {}, "use the file a.in"),
        ([("<judging", '<judging run-count="2"')], {}, "run several times"),
        ([('type="h.g++"/>', GRADER)], {}, "together with a grader"),
        ([("ncmp", "lcmp"), ("check.cpp", "c.pas")], {"files/c.pas": ""}, "c.pas.*Pascal"),
        ([("ncmp", "lcmp")], {"files/testlib.h": None}, "check.cpp decides.*needs testlib.h"),
        ([("ncmp", "lcmp")], {"files/check.cpp": "int main() { quit(_pc(1)); }"}, "`_pc`"),
        ([("<assets>", INTERACTOR)], {"files/talk.py": None}, "talk.py.*not in the package"),
        ([(STANDARD, OWN)], OWN_CHECKER, "the tests have no points"),
        ([(STANDARD, OWN), (TESTS, GROUPS)], OWN_CHECKER, "complete group big"),
        ([(TESTS, GROUPS.replace('y group="0"', 'y group="big"'))], {}, "big depend on each"),
        ([(TESTS, GROUPS.replace('y group="0"', 'y group="9"'))], {}, "depends on 9"),
        ([(TESTS, GROUPS.replace("each-test", "best"))], {}, "points policy best"),
        ([(TESTS, GROUPS.replace("30", "NaN"))], {}, "points must add up"),
        ([(TESTS, "")], {}, "lists no tests"),
        ([("1500", "1")], {}, "time limit must be from"),
        ([("1500", "soon")], {}, "problem.xml is damaged"),
        ([("</problem>", "")], {}, "problem.xml is damaged"),
        ([], {"other/problem.xml": XML}, "several problems"),
    ],
)
def test_what_cannot_be_followed_is_refused_by_name(imported, changes, more, cause):
    with pytest.raises(PackageError, match=cause):
        imported(*changes, more=more)
