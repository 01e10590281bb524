"""Each hint fires on a real run or compile error that shows its cause, and on no other."""

import re

import pytest

from pansa_grader.diagnosis import try_inputs
from pansa_grader.hints import output_limit
from pansa_grader.hints.outputs import output_hints
from pansa_grader.hints.printing import Printing
from pansa_grader.hints.wrong_language import other_language_hint
from pansa_grader.languages.python.hints import compile_hints, wording
from pansa_grader.languages.python.hints.crashes import crash_hint
from pansa_grader.languages.python.hints.outputs import PRINTING
from pansa_grader.languages.python.tracebacks import Crash, read_crash
from pansa_problems.limits import Limits
from pansa_problems.results import CompileError

READ = "input()\ntotal = sum(map(int, input().split()))\n"
IN_A_THREAD = "import threading\ndef f():\n    f()\nthreading.Thread(target=f).start()\n"


def codes(hints):
    return [(found.code, found.line) for found in hints]


def on_the_first_sample(runner, test_set, source, language="python3"):
    return codes(try_inputs(runner, test_set, source, language, None)[0].hints)


@pytest.mark.parametrize(
    ("source", "code", "line"),
    [
        ('input()\nprint(sum(map(int, input("수: ").split())))', "input-prompt", 2),
        (READ + 'print(f"total is {total}")\nprint(total)', "debug-output", 3),
        ('import sys\nsys.stdin = open("input.txt")', "local-file", 2),
        (READ + "input()", "end-of-input", 3),
        ("import sys\nwhile True:\n    a, *b = sys.stdin.readline().split()", "end-of-input", 3),
        ("def f(n):\n    return f(n + 1)\nf(0)", "recursion-limit", 2),
        (IN_A_THREAD, "recursion-limit", 3),
        ("x = 10 ** 5000\nprint(x)", "digit-limit", 2),
        ("import sys\nimport numpy as np", "missing-module", 2),
        ("if True:\n\u00a0\u00a0print(1)", "pasted-character", 2),
        ("print(“yes”)", "pasted-character", 1),
        ("n = 1\nprint n", "python-2", 2),
        ("n = int(raw_input())", "python-2", 1),
        ("n = long(input())", "python-2", 1),
        ("input = open(0).readline\n" + READ + "int(input())", "end-of-input", 4),
        ("#include <iostream>\nint main() { return 0; }", "other-language", None),
        (READ, "no-output", None),
        (READ + "print([total])", "layout", None),
        ("while True:\n    print('x' * 100000)", "output-limit", None),
        (READ + "exit(3)", "exit-status", None),
    ],
    ids=lambda value: value if re.fullmatch(r"[a-z2-]+", str(value)) else "",
)
def test_a_slip_gets_its_hint_and_no_other(runner, tiny_set, source, code, line):
    assert on_the_first_sample(runner, tiny_set, source) == [(code, line)]


@pytest.mark.parametrize(
    "source",
    [
        READ + "print(total + 1)",
        READ + "print(total)\nif total < 0:\n    input('never asked')\n    import numpy",
        READ + "import sys\nprint('debug', file=sys.stderr)\nprint(total + 1)",
        "try:\n    open('input.txt')\nexcept OSError:\n    print(-1)",
        "print(int(''))",
        "a, b, c, d, e = input().split()",
        "print(undefined)",
        "print(long + 1)",
        "print(int(input()[:-1]))",
        "input = open(0).readline\nprint(int(input()[:-2]))",
        "print('can't')",
        "print('정답 → 3)",
        "print(int('x'))",
        "print('“quoted”'  # “so”\n",
        "def f():\n    return (\n# int main() {\n",
    ],
)
def test_other_faults_get_no_hint(runner, tiny_set, source):
    assert on_the_first_sample(runner, tiny_set, source) == []


@pytest.mark.parametrize(
    ("source", "code", "line"),
    [
        ("if True:\n\u00a0\u00a0print(1)", "pasted-character", 2),
        ("n = 1\nprint n", "python-2", 2),
        ("def f(n):\n    return f(n + 1)\nf(0)", "recursion-limit", 2),
        ("import numpy", "missing-module", 1),
    ],
)
def test_hints_work_on_pypy(runner, tiny_set, source, code, line):
    if "pypy3" not in runner.sandbox.interpreters:
        pytest.skip("install pypy3")
    assert on_the_first_sample(runner, tiny_set, source, "pypy3") == [(code, line)]


@pytest.mark.parametrize(
    ("line", "needed"),
    [
        ("match command:", (3, 10)),
        ("except* ValueError:", (3, 11)),
        ("type Grid = list[int]", (3, 12)),
        ("def first[T](items):", (3, 12)),
        ("print(t'{name}')", (3, 14)),
        ('print(f"{" ".join(row)}")', (3, 12)),
        ("print(f\"{'\\n'.join(rows)}\")", (3, 12)),
    ],
)
def test_newer_syntax_is_blamed_only_on_an_older_python(line, needed):
    error = CompileError("SyntaxError: invalid syntax", line=1)
    assert codes(compile_hints(line, error, (3, needed[1] - 1))) == [("newer-python", 1)]
    assert compile_hints(line, error, needed) == ()


def test_an_f_string_with_a_plain_fault_is_not_called_newer():
    error = CompileError("SyntaxError: f-string: expecting '}'", line=1)
    assert compile_hints('print(f"{total")', error, (3, 11)) == ()


def test_a_newer_function_is_blamed_only_on_an_older_python():
    crash = Crash("ImportError", "cannot import name 'batched' from 'itertools'", 1, "")
    assert "3.12" in crash_hint(crash, "", "", (3, 11)).message.render("en")
    assert crash_hint(crash, "", "", (3, 12)) is None


@pytest.mark.parametrize(
    ("source", "language"),
    [
        ("#include <stdio.h>\nint main(void) {}", "C"),
        ("#include <bits/stdc++.h>\nusing namespace std;", "C++"),
        ("import java.util.*;\npublic class Main {}", "Java"),
        ("const fs = require('fs');", "JavaScript"),
        ("fn main() {}", "Rust"),
    ],
)
def test_another_language_is_named(source, language):
    found = other_language_hint(source, "python3", ["python3", "c", "java"])
    words = found.message.render("en")
    assert f"like {language}," in words
    assert (f"Choose {language} " in words) == (language in ("C", "Java"))
    assert ("not offered" in words) == (language not in ("C", "Java"))


@pytest.mark.parametrize(
    ("source", "sent_as", "language"),
    [
        ("a, b = map(int, input().split())\nprint(a + b)", "cpp", "Python"),
        ("import sys\nseen = {}\n", "java", "Python"),
        ("#include <iostream>\nint main() {}", "c", "C++"),
        ("#include <stdio.h>\nint main() {}", "java", "C"),
        ("#include <stdio.h>\nint main() { x }", "cpp", None),
        ("/*\ndef f(n):\n*/\nint main() {\nprint(1)\n}", "c", None),
        ("class Main {\nvoid main(String[] a) {\nSystem.out.print(x);\n}}", "java", None),
        ("seen = {}\nprint(seen)\nif", "pypy3", None),
    ],
)
def test_any_language_can_be_the_wrong_one(source, sent_as, language):
    found = other_language_hint(source, sent_as, ["python3", "c", "cpp", "java"])
    assert f"Choose {language} " in str(found.message) if language else found is None


@pytest.mark.parametrize(
    ("source", "stdout", "found"),
    [
        ('int n;\nput("n: ");\nget(&n);\nput(n);', "n: 7\n", [("input-prompt", 2)]),
        ('put("Enter n\\n");\nint n;\nget(&n);', "Enter n\n7\n", [("input-prompt", 1)]),
        ('put("done");\nget(&n);', "done 7\n", [("debug-output", 1)]),
        ('get(&n);\n// put("n: ");\nput("n: %d", n);', "n: 7\n", [("debug-output", 3)]),
        ("put(n);\nput(n, errors);", "1\n7\n", []),
    ],
)
def test_prompts_and_labels_are_found_in_a_language_with_semicolons(source, stdout, found):
    printing = Printing.with_semicolons(
        prints=r"put\(", reads=r"get\(", to_standard_error="put(x, errors)", error_stream="errors"
    )
    assert codes(output_hints(printing, source, stdout, "7\n")) == found


@pytest.mark.parametrize(
    ("source", "stdout", "expected", "found"),
    [
        ("print(*row)", ". *\n* .\n", ".*\n*.\n", ["layout"]),
        ("print(row)", "['.', '*']\n", ".*\n", ["layout"]),
        ("print(a, b)", "1 2\n", "1\n2\n", ["layout"]),
        ("print(a, b)", "12 3\n", "1 23\n", []),
        ("print(table)\nprint(answer)", "[1, 3]\n7\n", "7\n", ["debug-output"]),
        ("print(table)\nprint(answer)", "[1, 3]\n8\n", "7\n", []),
        ("for row in rows:\n    print(row)", ".\n.\n", ".\n", []),
        ("print('Case', n)", "Case 2\n", "Case 1\n", []),
        ("input('n? ')\nprint(1)\nprint(7)", "n? 1\n7\n", "7\n", ["input-prompt", "debug-output"]),
        ("pass", "", "\n", []),
        ("print(table)\nprint(answer)", "[1, 3]\n7\n", None, []),
        ("input('n? ')", "n? 7\n", None, ["input-prompt"]),
    ],
)
def test_output_is_read_for_what_it_shows(source, stdout, expected, found):
    assert [each.code for each in output_hints(PRINTING, source, stdout, expected)] == found


def test_a_learners_text_is_quoted_briefly_and_as_it_is_in_both_languages():
    words = wording.input_prompt("100%(x)s {y}" + "가" * 1000).message
    for language in ("en", "ko"):
        assert '"100%(x)s {y}' + "가" * 47 + '…"' in words.render(language)
    assert "안내 문구" in words.render("ko")


@pytest.mark.parametrize(("size", "stated"), [(8 << 20, "8\xa0MiB"), (1500, "1,500 bytes")])
def test_the_output_limit_is_stated_exactly(size, stated):
    assert f"limit of {stated}." in str(output_limit(Limits(1, 1, size)).message)


def test_a_trial_that_prints_too_much_is_told_the_limit(runner, tiny_set):
    (trial,) = try_inputs(runner, tiny_set, "while True: print('가' * 9999)", "python3", b"invalid")
    assert trial.hints == (output_limit(trial.limits),)
    assert trial.stdout.endswith("가…")


def test_a_traceback_keeps_only_lines_that_the_source_has():
    stderr = (
        "debugging\nTraceback (most recent call last):\n"
        '  File "main.py", line 2, in <module>\n    json.loads("")\n'
        '  File "/usr/lib/python3.11/json/__init__.py", line 1, in loads\n    decode(s)\n'
        '  File "main.py", line 31337, in forged\n'
        "ValueError: no\n"
    )
    crash = read_crash(stderr, 'import json\njson.loads("")\n')
    assert crash.line == 2
    assert crash.traceback == (
        'Traceback (most recent call last):\n  File "main.py", line 2, in <module>\n'
        '    json.loads("")\nValueError: no\n'
    )
