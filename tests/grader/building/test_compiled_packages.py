"""Packages whose own programs are compiled, built and judged in the sandbox."""

from decimal import Decimal

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.judge import judge
from pansa_problems.reports import Checks
from tests.support.grading import foreign

TWICE = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d\\n", 2 * n); }'
# They speak testlib's protocol without its header.
CHECKER = """#include <stdio.h>
int main(int count, char **paths) {
    int given, answer;
    if (fscanf(fopen(paths[2], "r"), "%d", &given) != 1) return 2;
    fscanf(fopen(paths[3], "r"), "%d", &answer);
    if (given == 13) return 3;
    if (given == answer + 1) return fputs("points 25 close", stderr), 7;
    return given != answer;
}"""
VALIDATOR = '#include <stdio.h>\nint main() { int n; scanf("%d", &n); return n > 9 ? 3 : 0; }'
GENERATOR = "import sys\nprint(sys.argv[1] if int(sys.argv[2]) < 2**31 else 99)"
PANSA_YAML = """
protocols:
  {output_validator: testlib, input_validators: testlib, generator: testlib, full_points: 100}
generator: {program: generators/g.py}
tests: {secret: [{name: seven, args: [7]}]}
"""


@pytest.fixture(autouse=True)
def _needs_gcc(sandbox):
    if "c" not in sandbox.interpreters:
        pytest.skip("gcc is not installed")


def built(runner, files, **options):
    build = build_test_set(runner, foreign(files, **options), 1, checks=Checks.FULL)
    assert build.test_set, [str(finding.message) for finding in build.report.findings]
    return build


def test_a_package_in_testlibs_protocol_gives_verdicts_and_exact_scores(runner):
    files = {
        "problem.yaml": "{problem_format_version: 2025-09, type: scoring, limits: {time_limit: 1}}",
        "pansa.yaml": PANSA_YAML,
        "generators/g.py": GENERATOR,
        "input_validators/v.c": VALIDATOR,
        "data/invalid_input/ten.in": "10\n",
        "output_validator/c.c": CHECKER,
        "submissions/accepted/twice.c": TWICE,
    }
    test_set = built(runner, files).test_set
    assert test_set.data[test_set.tests[1].answer_hash] == b"14\n"
    printed = ("2 * n", "2 * n + (n == 3)", "0", "'two'", "13")
    judgements = [judge(runner, test_set, f"n = int(input())\nprint({p})") for p in printed]
    assert [(j.verdict, j.score) for j in judgements] == [
        ("AC", 100),
        ("WA", Decimal(75)),
        ("WA", 0),
        ("PE", 0),
        ("JE", 0),
    ]


def test_the_reference_is_the_fastest_language_and_a_broken_validator_is_dropped(runner):
    files = {
        "submissions/accepted/a.py": "print(2 * int(input()))",
        "submissions/accepted/twice.c": TWICE,
        "input_validators/v.c": "int main() { return *(volatile int *) 0; }",
    }
    build = built(runner, files)
    package = build.test_set.package
    assert (package.reference.language, package.input_validators) == ("c", ())
    (warning,) = [str(f.message) for f in build.report.findings if f.severity == "warning"]
    assert "signal 11" in warning
    quick = build_test_set(
        runner, foreign(files | {"input_validators/v.c": None}), 1, checks=Checks.QUICK
    )
    assert quick.test_set.package.reference.language == "python3"


def test_a_limit_that_only_compiled_solutions_vouch_for_does_not_bind_python(runner):
    limits = built(runner, {"submissions/accepted/twice.c": TWICE}, limits="").test_set.limits
    assert [limits.of(name).time_ms for name in ("c", "java", "python3")] == [1000, 1000, 5000]


def test_a_driver_calls_the_submission_in_each_language(runner):
    files = {
        "include/python3/main.py": "import answer\nprint(answer.twice(int(input())))",
        "include/python3/two.py": "TWO = 2",
        "include/c/main.c": TWICE.replace("2 * n", "twice(n)").replace(
            "int m", "int twice(int); int m"
        ),
        "include/c/factor.txt": "2",
        "submissions/accepted/mine.py": "from two import TWO\ndef twice(n): return TWO * n",
    }
    build = built(runner, files)
    assert [row.verdict for row in build.report.solutions] == ["AC"]
    from_file = (
        '#include <stdio.h>\nint twice(int n) { return n * (getc(fopen("factor.txt", "r")) - 48); }'
    )
    sources = [
        ("def twice(n): return n + n", "python3"),
        ("\ndef twice(", "python3"),
        ("def twice(n):\n    return n // 0", "python3"),
        (from_file, "c"),
        (TWICE, "c"),
    ]
    right, unfinished, crashing, *in_c = (judge(runner, build.test_set, *one) for one in sources)
    assert (right.verdict, unfinished.compile_error.line) == ("AC", 2)
    assert 'File "main.py", line 2' in crashing.tests[0].stderr
    assert [judgement.verdict for judgement in in_c] == ["AC", "CE"]


def test_a_driver_is_linked_unless_the_submission_always_includes_it(runner):
    twice, include = "int twice(int n) { return n + n; }\n", '#include "grader.c"\n'
    files = {
        "include/c/grader.c": "int twice(int);\n" + TWICE.replace("2 * n", "twice(n)"),
        "submissions/accepted/mine.c": twice,
    }
    test_set = built(runner, files).test_set
    verdicts = {
        twice + include: "AC",
        f"{twice}#ifdef LOCAL\n{include}#endif\n": "AC",
        f"{TWICE}\n#if 0\n{include}#endif\n": "CE",
    }
    assert {it: judge(runner, test_set, it, "c").verdict for it in verdicts} == verdicts
