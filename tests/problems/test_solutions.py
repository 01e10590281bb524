import pytest

from pansa_problems.verdicts import Verdict
from tests.support.packages import ECHO, LEGACY, MODERN, package

AC, WA, PE, TLE = Verdict.AC, Verdict.WA, Verdict.PE, Verdict.TLE


def solution(path, source=ECHO, problem_yaml=MODERN, more=()):
    read = package(problem_yaml, {f"submissions/{path}": source, **dict(more)})
    return next(s for s in read.solutions if s.program.name == f"submissions/{path}")


def test_the_formats_verdicts_stand_for_sets_of_ours():
    (crash,) = solution("run_time_error/a.py").requirements
    (wrong,) = solution("wrong_answer/a.py").requirements
    assert crash.required == {Verdict.RE, Verdict.MLE, Verdict.OLE}
    assert (wrong.permitted, wrong.required) == ({AC, WA, PE}, {WA, PE})


def test_a_slow_legacy_solution_may_also_be_wrong():
    path = "time_limit_exceeded/a.py"
    assert WA not in solution(path).requirements[0].permitted
    assert WA in solution(path, problem_yaml=LEGACY).requirements[0].permitted


def test_submissions_yaml_changes_a_folders_rule_and_adds_to_it():
    rules = """
    time_limit_exceeded: {permitted: [AC, TLE, WA]}
    "*/{a,b}.py":
      score: [10, 20]
      use_for_time_limit: false
      secret/easy*: {permitted: [AC], score: 10}
    """
    more = {"submissions/submissions.yaml": rules}
    folder, whole, easy = solution("time_limit_exceeded/a.py", more=more).requirements
    assert (folder.permitted, folder.required) == ({AC, TLE, WA, PE}, {TLE})
    assert (whole.score, whole.for_time_limit) == ((10, 20), False)
    assert (easy.tests, easy.permitted, easy.score) == ("secret/easy*", {AC}, (10, 10))


def test_domjudges_comments_replace_the_folders_rule():
    source = "# @EXPECTED_RESULTS@: CORRECT, TIMELIMIT\n# @EXPECTED_SCORE@: 30\n"
    verdicts, score = solution("accepted/a.py", source).requirements
    assert (verdicts.permitted, score.score) == ({AC, TLE}, (30, 30))


def test_pansa_yaml_gives_the_exact_verdict():
    more = {"pansa.yaml": "verdicts: {run_time_error/a.py: MLE}"}
    assert solution("run_time_error/a.py", more=more).verdict is Verdict.MLE


def test_the_reference_is_the_model_solution_or_else_the_first_accepted():
    more = {"submissions/accepted/z.py": ECHO, "submissions/accepted/a.cpp": ""}
    assert package(more=more).reference.name.endswith("echo.py")
    more["submissions/submissions.yaml"] = "accepted/z.py: {model_solution: true}"
    assert package(more=more).reference.name.endswith("z.py")


@pytest.mark.parametrize(
    ("name", "source", "reason"),
    [
        ("a.kt", "", "is written in Kotlin"),
        ("a/main.rs", "", "is written in Rust"),
        ("a.lua", "", "is not written in any of Pansa's languages"),
        ("a.py", "#!/usr/bin/env python2\nprint(1)", "Python 2"),
        ("a.py", "print 'yes'", "Python 2"),
        ("a.py", "print(raw_input())", "Python 2"),
        ("a.py", "import numpy as np", "needs the module numpy"),
        ("a.py", "import sys, numpy", "needs the module numpy"),
        ("a.py", "import numpy as np  # arrays", "needs the module numpy"),
    ],
)
def test_other_languages_are_skipped_with_a_note(name, source, reason):
    read = package(more={f"submissions/accepted/{name}": source})
    assert len(read.solutions) == 1
    assert reason in str(read.notes[0])


@pytest.mark.parametrize(
    "source",
    [
        '"""We print the sum\nfrom left to right."""',
        "xrange = range\nxrange(1)",
        "try: input = raw_input\nexcept NameError: pass",
        "def broken(:",
    ],
)
def test_python_3_is_not_taken_for_python_2(source):
    assert solution("accepted/a.py", source).program.files == {"a.py": source}
