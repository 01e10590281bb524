"""Java in a box. Compiling is dear, so one program does whatever its argument names."""

import shutil
from dataclasses import replace

import pytest

from pansa_grader.languages.java import JAVA, options
from pansa_grader.sandbox import DoesNotCompile, Ending, box
from pansa_problems.package import Program
from tests.support.boxes import ROOMY

pytestmark = pytest.mark.skipif(not shutil.which("javac"), reason="Install a JDK.")

SMALL = replace(ROOMY, memory_kib=64 * 1024)
SOURCE = """\
package boj.첫째;
import java.io.*;
import java.util.*;
public class 풀이 {
    static List<long[]> kept = new ArrayList<>();
    static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
    static void keep(int mebibytes) { while (kept.size() < mebibytes) kept.add(new long[1 << 17]); }
    static class Table { static int first = (new int[0])[0]; }
    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        switch (args[0]) {
            case "greet": System.out.println("안녕 " + in.readLine() + args[1]); break;
            case "garbage": for (int i = 0; i < 150; i++) { keep(50); kept.remove(0); } break;
            case "hoard": keep(65); break;
            case "hoard-in-thread": new Thread(() -> keep(65)).start(); break;
            case "deep": System.out.println(depth(500_000)); break;
            case "endless": depth(-1); break;
            case "small-stack": new Thread(null, () -> depth(-1), "t", 1 << 20).start(); break;
            case "late": new Thread(null, System.out::println, "t", 1 << 26).start(); break;
            case "index": new Thread(null, () -> kept.get(3), "t", 1 << 26).start(); break;
            case "static": System.out.println(Table.first); break;
            case "null": kept.add(null); System.out.println(kept.get(0).length); break;
            case "divide": System.out.println(1 / kept.size()); break;
            case "parse": Integer.parseInt(in.readLine()); break;
            case "tokens": new StringTokenizer(in.readLine()).nextToken(); break;
            case "scan": in.readLine(); case "word": new Scanner(System.in).nextInt(); break;
            case "file": new FileReader("input.txt"); break;
            case "spin": while (true) {}
            case "exit": System.exit(42);
            case "array": kept.add(new long[58 << 17]); break;
            case "halves":
                try { while (kept.size() < 80) kept.add(new long[66_000]); }
                catch (Throwable full) { kept = null; System.exit(1); }
                break;
            case "future":
                var task = new java.util.concurrent.FutureTask<>(() -> new long[99 << 17]);
                task.run();
                task.get();
        }
    }
}
"""


def java(source):
    return Program.from_source(source, language="java")


@pytest.fixture(scope="module")
def opened(sandbox):
    with sandbox.open(java(SOURCE)) as opened:
        yield opened


@pytest.fixture(scope="module")
def acts(opened):
    return lambda *args, stdin=b"", limits=SMALL: opened.run(stdin, limits, args=args)


def test_any_class_and_package_name_works_and_text_is_utf_8(acts):
    assert acts("greet", "!", stdin="민지\n".encode()).stdout.decode() == "안녕 민지!\n"


def test_a_program_ends_with_its_last_thread_and_its_own_status(acts):
    assert acts("late").stdout == b"\n"
    assert acts("exit").status == 42


@pytest.mark.parametrize(
    ("act", "stdin", "exception", "code", "line"),
    [
        ("index", b"", "IndexOutOfBoundsException", "index-range", 20),
        ("static", b"", "ArrayIndexOutOfBoundsException", "index-range", 8),
        ("null", b"", "NullPointerException", "null-value", 22),
        ("divide", b"", "ArithmeticException", "division-by-zero", 23),
        ("parse", b"1 2\n", "NumberFormatException", "not-a-number", 24),
        ("parse", b"3000000000\n", "NumberFormatException", "number-too-large", 24),
        ("parse", b"", "NumberFormatException", "end-of-input", 24),
        ("tokens", b"\n", "NoSuchElementException", "no-more-tokens", 25),
        ("word", b"x", "InputMismatchException", "not-a-number", 26),
        ("scan", b"1\n2\n", "NoSuchElementException", "several-readers", 26),
        ("file", b"", "FileNotFoundException", "local-file", 27),
        ("small-stack", b"", "StackOverflowError", "thread-stack", 6),
    ],
)
def test_a_crash_is_named_and_explained_at_its_line(acts, act, stdin, exception, code, line):
    facts = acts(act, stdin=stdin)
    assert (facts.ending, facts.status, facts.exception) == (Ending.EXITED, 1, exception)
    assert exception in JAVA.exception_names
    (hint,) = JAVA.run_hints(SOURCE, (17, 0), stdin, facts, None)
    assert (hint.code, hint.line) == (code, line)
    traceback = JAVA.traceback(facts, SOURCE)
    assert f"(Main.java:{line})" in traceback
    assert "java.base" not in traceback and b"pansa.Launcher" not in facts.stderr


@pytest.mark.parametrize("act", ["garbage", "deep"])
def test_garbage_and_a_deep_recursion_fit_the_limit(acts, act):
    facts = acts(act)
    assert (facts.ending, facts.status) == (Ending.EXITED, 0)
    assert facts.memory_kib <= SMALL.memory_kib


@pytest.mark.parametrize("act", ["hoard", "hoard-in-thread", "endless", "future"])
def test_live_data_or_stack_over_the_limit_passes_it(acts, act):
    assert acts(act).ending is Ending.MEMORY_LIMIT


@pytest.mark.parametrize(
    ("act", "ending", "status"), [("array", Ending.MEMORY_LIMIT, 1), ("halves", Ending.EXITED, 0)]
)
def test_what_fits_does_not_depend_on_the_collector_that_starts(
    sandbox, opened, acts, monkeypatch, act, ending, status
):
    runtime = replace(sandbox.runtimes["java"], leading_args=options.brief_args)
    monkeypatch.setattr(opened, "_brief", box.Interpreted(runtime, opened.program))
    monkeypatch.setattr(box, "_BRIEF_MS", SMALL.time_ms)
    facts = acts(act)
    assert (facts.ending, facts.status) == (ending, status)
    assert opened.has_own_heap(SMALL)


def test_an_endless_loop_runs_out_of_time(acts):
    assert acts("spin", limits=replace(SMALL, time_ms=200)).ending is Ending.CPU_LIMIT


def compile_error(sandbox, program):
    with pytest.raises(DoesNotCompile) as refusal:
        sandbox.open(program)
    return refusal.value.error


def test_a_compile_error_has_its_place_and_a_hint(sandbox):
    source = "class Main {\r\n\t/* 😀 */ Scanner in;\r\n}"
    error = compile_error(sandbox, java(source))
    assert (error.line, error.column) == (2, 10)
    assert error.message.startswith("Main.java:2: error: cannot find symbol")
    assert [hint.code for hint in JAVA.compile_hints(source, error, (17, 0))] == ["missing-import"]


def test_a_program_without_main_does_not_compile(sandbox):
    source = "class Main { void solve() {} }"
    error = compile_error(sandbox, java(source))
    assert [hint.code for hint in JAVA.compile_hints(source, error, (17, 0))] == ["no-main"]


def test_javac_sees_only_the_sources_whatever_they_are_called(sandbox):
    files = {"@Beside.java": "", "-Xplugin:x.java": "class A { Beside b; pansa.Launcher c; }"}
    beside = {"Beside.java": b"class Beside { yellow }"}
    error = compile_error(sandbox, Program("p", files, "-Xplugin:x.java", "java", beside))
    assert "class Beside" in error.message and "package pansa does not exist" in error.message
    assert "yellow" not in error.message


def test_a_compile_that_takes_too_long_is_a_compile_error(sandbox, monkeypatch):
    monkeypatch.setattr(box, "COMPILE_LIMITS", replace(box.COMPILE_LIMITS, time_ms=500))
    nested = "f(() -> " * 40 + "1" + ")" * 40
    overloads = "".join(
        f"interface I{n} {{ Object g(); }} static int f(I{n} i) {{ return 0; }}" for n in range(3)
    )
    error = compile_error(sandbox, java(f"class Main {{ {overloads} int x = {nested}; }}"))
    assert "too much time or memory" in error.message


def test_a_compile_that_fills_the_memory_is_a_compile_error(sandbox, monkeypatch):
    monkeypatch.setattr(box, "COMPILE_LIMITS", replace(box.COMPILE_LIMITS, memory_kib=64 * 1024))
    doublings = "".join(f"static final String s{n + 1} = s{n} + s{n};" for n in range(30))
    source = f'class Main {{ static final String s0 = "x"; {doublings} }}'
    assert "too much time or memory" in compile_error(sandbox, java(source)).message


def test_a_jury_program_of_several_files_starts_at_its_driver_or_entry(sandbox):
    main = "public static void main(String[] a) { System.out.print(%s); }"
    files = {
        "Main.java": f"public class Main {{ {main % 1} }}",
        "jury/Grader.java": f"package jury; public class Grader {{ {main % 'Part.TWO'} }}",
        "jury/Part.java": "package jury; class Part { static int TWO = 2; }",
    }
    with sandbox.open(
        Program("p", files, "Main.java", "java", driver="jury/Grader.java")
    ) as opened:
        assert opened.run(b"", ROOMY).stdout == b"2"


def test_of_two_classes_with_main_the_public_one_starts(sandbox):
    main = "public static void main(String[] a) { System.out.print(%s); }"
    source = f"class Helper {{ {main % 1} }} public class Solution {{ {main % 2} }}"
    with sandbox.open(java(source)) as opened:
        assert opened.run(b"", ROOMY).stdout == b"2"


def test_the_remedy_for_slow_streams_keeps_the_output(sandbox):
    source = """import java.util.Scanner;
        public class Main { public static void main(String[] args) throws Exception {
            Scanner in = new Scanner(System.in);
            System.out.println(in.nextInt() + in.nextLong() + in.nextLine() + in.nextLine());
        } }"""
    with sandbox.open(JAVA.speedup(java(source)).program) as opened:
        assert opened.run(b"1\n 2 a\nb c\n", ROOMY).stdout == b"3 ab c\n"
