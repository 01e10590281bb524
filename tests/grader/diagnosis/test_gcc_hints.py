"""Hints for C and C++, from real compile errors and real runs."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from pansa_grader.diagnosis import try_inputs
from pansa_grader.diagnosis.experiments import checked_hints, speedup_hints
from pansa_grader.languages import TOOLKITS, open_sandbox
from pansa_grader.languages.gcc.hints.faults import fault_hint
from pansa_grader.languages.gcc.hints.streams import with_quick_streams
from pansa_grader.sandbox import Build, DoesNotCompile, Ending
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.verdicts import Verdict
from tests.support.grading import facts

LIMITS = Limits(time_ms=20_000, memory_kib=32 * 1024, output_bytes=1 << 20)
# Each program commits the fault that its input names, on the line that ends with that number.
C_FAULTS = """#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
int table[10];
int deep(int n) { return deep(n + 1) + deep(n + 2); } // 1
int main(void) {
    int k, *none = NULL, *few = malloc(8);
    scanf("%d", &k);
    if (k == 1) deep(0);
    if (k == 2) table[k + 8] = 1; // 2
    if (k == 3) few[k] = 1; // 3
    if (k == 4) printf("%d", k * 1000000000); // 4
    if (k == 5) printf("%d", k / (k - 5)); // 5
    if (k == 6) *none = 1; // 6
    if (k == 7) free(few), printf("%d", *few); // 7
    if (k == 8) free(few), free(few); // 8
    if (k == 9) printf("%d", 1 << (k + 30)); // 9
    if (k == 10) scanf("%d", k); // 10
    assert(k != 11); // 11
    return k == 12 ? 3 : 0;
}
"""
CPP_FAULTS = """#include <cstdio>
#include <vector>
int sign(int n) { if (n > 99) return 1; } // 1
int main() {
    int k;
    std::scanf("%d", &k);
    std::vector<int> few(2), none;
    if (k == 1) sign(k);
    if (k == 2) few[k] = 1; // 2
    if (k == 3) none.pop_back(); // 3
    if (k == 4) few.at(k) = 1; // 4
}
"""
FAULTS = {"c": C_FAULTS, "cpp": CPP_FAULTS}
READ = "#include <stdio.h>\nint main(void) {\n    int n, x;\n"


@pytest.fixture(scope="module", autouse=True)
def with_gcc(sandbox):
    if not {"c", "cpp"} <= sandbox.interpreters.keys():
        pytest.skip("install gcc and g++")


@pytest.fixture(scope="module")
def run(sandbox):
    boxes = {}

    def run(language, number, build):
        if (language, build) not in boxes:
            program = Program.from_source(FAULTS[language], language=language)
            boxes[language, build] = sandbox.open(program, build=build)
        return boxes[language, build].run(b"%d 5\n" % number, LIMITS)

    yield run
    for box in boxes.values():
        box.close()


def codes(hints):
    return [(found.code, found.line) for found in hints]


def line_of(language, number):
    lines = FAULTS[language].split("\n")
    return next(at for at, line in enumerate(lines, 1) if line.endswith(f"// {number}"))


@pytest.mark.parametrize(
    ("language", "number", "code", "words"),
    [
        ("c", 1, "stack-overflow", "recursion"),
        ("c", 2, "out-of-bounds", "index 10 in an array whose indices run from 0 to 9"),
        ("c", 3, "out-of-bounds", "outside an array"),
        ("c", 4, "integer-overflow", "4 * 1000000000"),
        ("c", 5, "division-by-zero", "by zero"),
        ("c", 6, "null-pointer", "null"),
        ("c", 7, "use-after-free", "given up"),
        ("c", 8, "bad-free", "twice"),
        ("c", 9, "bad-shift", "39 bits"),
        ("c", 10, "bad-address", "&n"),
        ("c", 11, "failed-assert", "assert"),
        ("cpp", 1, "missing-return", "without a return"),
        ("cpp", 2, "out-of-bounds", "vector"),
        ("cpp", 3, "empty-container", "empty()"),
        ("cpp", 4, "uncaught-exception", "std::out_of_range"),
    ],
)
def test_the_sanitizers_name_the_line_and_the_cause(run, language, number, code, words):
    stderr = run(language, number, Build.SANITIZED).stderr.decode()
    found = fault_hint(stderr, FAULTS[language])
    assert (found.code, found.line) == (code, line_of(language, number))
    assert words in found.message.render("en")
    assert "습니다" in found.message.render("ko")


@pytest.mark.parametrize("layer", ["landlock", "bubblewrap"])
def test_the_line_is_found_under_one_layer_alone(sandbox, layer):
    if layer not in sandbox.layers:
        pytest.skip(f"no box starts with {layer} here")
    program = Program.from_source(C_FAULTS, language="c")
    with open_sandbox(layer) as alone, alone.open(program, build=Build.SANITIZED) as box:
        for number in (1, 3, 11):
            found = fault_hint(box.run(b"%d" % number, LIMITS).stderr.decode(), C_FAULTS)
            assert found.line == line_of("c", number)


@pytest.mark.parametrize(
    "stderr",
    [
        "",
        "==2==ERROR: AddressSanitizer failed to allocate 0xdfff0001000 bytes\n",
        "==2==ERROR: AddressSanitizer: allocator is out of memory\n    #1 0x1 in main main.c:2\n",
        "==2==ERROR: AddressSanitizer: ABRT on unknown address\n",
    ],
)
def test_a_sanitizers_own_trouble_is_no_fault_of_the_program(stderr):
    assert fault_hint(stderr, C_FAULTS) is None


def test_a_line_that_the_source_lacks_is_not_believed():
    assert fault_hint("main.c:31337:1: runtime error: division by zero\n", C_FAULTS).line is None


@pytest.mark.parametrize(
    ("language", "number", "code", "words"),
    [
        ("c", 6, "signal", "signal SIG"),
        ("c", 11, "failed-assert", "assert"),
        ("c", 12, "exit-status", "status 3"),
        ("cpp", 4, "uncaught-exception", "at() and substr()"),
    ],
)
def test_a_plain_crash_is_explained(run, language, number, code, words):
    crashed = run(language, number, Build.SUBMISSION)
    (found,) = TOOLKITS[language].run_hints(FAULTS[language], (12, 0), b"", crashed, None)
    assert found.code == code
    assert words in str(found.message)


def test_each_name_that_a_hidden_test_can_show_is_explained():
    toolkit = TOOLKITS["cpp"]
    for name in toolkit.exception_names:
        assert name in str(toolkit.exception_hint(name).message)


@pytest.mark.parametrize(
    ("language", "source", "code", "words"),
    [
        ("c", "int main() {\nint a\nint b; }", "missing-semicolon", "semicolon"),
        ("c", "int main() {\nif (1) {\n}", "missing-brace", "{"),
        ("c", "int mian() { return 0; }", "no-main", "int main()"),
        ("c", "int main() {\nint\u00a0a; }", "pasted-character", "U+00A0"),
        ("c", "int main() { bool b; }", "missing-include", "<stdbool.h>"),
        ("c", "#include <conio.h>\n", "not-standard", "conio.h"),
        ("c", 'int main() { scanf_s(""); }', "not-standard", "scanf_s"),
        ("c", "int total;\nint main() { totl++; }", "misspelt-name", '"total"'),
        ("c", "int main() { { int qz; } qz++; }", "undeclared-name", '"qz"'),
        ("c", "int main() { int a = ; }", None, None),
        ("cpp", "void main() {}", "no-main", "int main()"),
        ("cpp", "int main() { cout << 1; }", "missing-include", "<iostream>"),
        ("cpp", "#include <vector>\nvector<int> a;", "missing-std", "std::vector"),
        ("cpp", "#include <math.h>\nint y1;", "name-taken", '"y1"'),
        ("cpp", "#include <vector>\nint a = std::max(1, 2LL);", "mixed-types", "max<long long>"),
        ("cpp", "#include <vector>\nint a = std::max(1, 2.5);", "mixed-types", "max<double>"),
        ("cpp", "int a[1LL << 62];", "array-too-large", "arrays"),
    ],
)
def test_a_usual_compile_error_gets_its_hint(sandbox, language, source, code, words):
    with pytest.raises(DoesNotCompile) as refusal:
        sandbox.open(Program.from_source(source, language=language))
    found = TOOLKITS[language].compile_hints(source, refusal.value.error, (12, 0))
    assert [hint.code for hint in found] == [code] * bool(code)
    assert all(words in str(hint.message) for hint in found)


def test_a_wrong_answer_is_traced_to_its_overflow(explain):
    summing = (
        '    int total = 0;\n    for (scanf("%d", &n); n--; total += x) scanf("%d", &x);\n'
        '    volatile int wide = total * 2000000000;\n    printf("%d", wide / 2000000000);\n}'
    )
    diagnosis = explain(READ + summing, Verdict.WA, "c")
    assert diagnosis.counterexample.verdict is Verdict.WA
    assert codes(diagnosis.hints) == [("integer-overflow", 6)]


def test_a_trial_that_crashes_is_told_its_line(runner, tiny_set):
    source = READ + '    scanf("%d", &n);\n    printf("%d", 7 / n);\n    return *(int *)8;\n}'
    (trial,) = try_inputs(runner, tiny_set, source, "c", b"0\n")
    assert codes(trial.hints) == [("division-by-zero", 5), ("signal", None)]


@pytest.mark.parametrize(
    ("checked", "plain", "found"),
    [
        ('puts("7");', 'puts("8");', ["unset-variable"]),
        ("main();", 'puts("8");', []),  # the stack runs out under the checks alone
    ],
)
def test_a_checked_run_is_compared_with_a_plain_one(runner, checked, plain, found):
    source = f"{READ}#ifdef __SANITIZE_ADDRESS__\n{checked}\n#else\n{plain}\n#endif\n}}"
    if found and runner.sandbox.interpreters["c"].version < (12, 0):
        pytest.skip("install GCC 12 or later")
    hints = checked_hints(runner, Program.from_source(source, language="c"), LIMITS, b"", b"7\n")
    assert [hint.code for hint in hints] == found


def test_a_prompt_in_c_is_found(runner, tiny_set):
    source = READ + '    printf("n? ");\n    scanf("%d", &n);\n    printf("%d", n);\n}'
    assert ("input-prompt", 4) in codes(try_inputs(runner, tiny_set, source, "c", None)[0].hints)


def test_slow_streams_are_blamed_after_a_quicker_run_with_the_same_output(runner):
    source = "#include <iostream>\nint main() { std::cout << 7 << std::endl; } // no line end"
    program = Program.from_source(source, language="cpp")
    subject = SimpleNamespace(runner=runner, program=program, limits=LIMITS)
    slow = facts(ending=Ending.EXITED, cpu_ms=60_000, stdout=b"7\n")
    assert codes(speedup_hints(subject, b"", slow, ["cpp"])) == [("slow-streams", None)]
    mixed = {"main.cpp": source.replace("std::endl", 'printf("")')}
    assert with_quick_streams(replace(program, files=mixed)) is None
