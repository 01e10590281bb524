"""C and C++ programs compile, run and end as they would outside a box, within their limits."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pansa_grader.languages.gcc import commands
from pansa_grader.languages.gcc.diagnostics import read_error
from pansa_grader.sandbox import Build, DoesNotCompile, Ending, Flush, SandboxError
from pansa_grader.sandbox.compiled.toolchain import Job
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from tests.support.boxes import ROOMY, run

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="Install g++.")

ENDINGS = (Path(__file__).parent / "programs/endings.c").read_text()
SMALL = Limits(time_ms=20_000, memory_kib=32 * 1024, output_bytes=1 << 16)
BRIEF = replace(SMALL, time_ms=30)


def in_c(source):
    return Program.from_source(source, language="c")


def compile_error(sandbox, program):
    with pytest.raises(DoesNotCompile) as caught:
        sandbox.open(program)
    return caught.value.error


@pytest.fixture(scope="module")
def endings(sandbox_with):
    with sandbox_with().open(in_c(ENDINGS), scratch=True, build=Build.JURY) as box:
        yield box


@pytest.mark.parametrize(
    ("words", "ending", "exception", "printed"),
    [
        ("return", Ending.EXITED, None, b""),
        ("null", Ending.SIGNALLED, "SIGSEGV", b""),
        ("assert", Ending.SIGNALLED, "SIGABRT", b""),
        ("kill", Ending.SIGNALLED, "SIGSYS", b""),
        ("recurse,250000", Ending.EXITED, None, b"250000"),  # 20 MB, where 8 MiB is usual
        ("recurse,-1", Ending.MEMORY_LIMIT, None, b""),
        ("leap", Ending.MEMORY_LIMIT, None, b""),
        ("fill,40", Ending.MEMORY_LIMIT, None, b""),
        ("huge", Ending.MEMORY_LIMIT, None, b""),
        ("do without", Ending.EXITED, None, b"did without\n"),
        ("threads", Ending.EXITED, None, b"4032"),
        ("descriptors", Ending.EXITED, None, b"0 1 2 63 "),
    ],
)
def test_an_ending_names_its_cause(endings, words, ending, exception, printed):
    facts = endings.run(b"", SMALL, args=words.split(","))
    assert (facts.ending, facts.stdout) == (ending, printed)
    if ending is not Ending.MEMORY_LIMIT:  # where the watch may be first to stop it
        assert facts.exception == exception


@pytest.mark.parametrize(
    ("word", "ending"),
    [("spin", Ending.CPU_LIMIT), ("sleep", Ending.WALL_LIMIT), ("flood", Ending.OUTPUT_LIMIT)],
)
def test_a_program_is_stopped_at_its_limits(endings, word, ending):
    assert endings.run(b"", SMALL if word == "flood" else BRIEF, args=[word]).ending is ending


def test_peak_memory_is_the_programs_own(endings):
    idle, busy = (endings.run(b"", SMALL, args=["fill", mib]).memory_kib for mib in (0, 16))
    assert idle < 3 * 1024  # a fork of Python alone holds more
    assert 15 * 1024 < busy - idle < 19 * 1024


def test_a_stopped_trial_keeps_its_output(endings):
    facts = endings.run(b"", BRIEF, args=["spin"], flush=Flush.WHEN_STOPPED)
    assert (facts.ending, facts.stdout) == (Ending.CPU_LIMIT, b"so far")


OWN_NAMES = """
int syscall, stdout, getenv, environ, getrlimit, sigaction, fflush, setvbuf;
int main(int count, char **words) {
    for (volatile int spins = count > 1; spins;) {}
    return 7 + syscall + stdout;
}
"""


@pytest.mark.parametrize("flush", list(Flush))
def test_a_program_may_give_its_globals_the_c_librarys_names(sandbox_with, flush):
    with sandbox_with().open(in_c(OWN_NAMES)) as box:
        ended = box.run(b"", SMALL, flush=flush)
        stopped = box.run(b"", BRIEF, args=["spin"], flush=flush)
    assert (ended.ending, ended.status, stopped.ending) == (Ending.EXITED, 7, Ending.CPU_LIMIT)


def test_a_checker_has_its_scratch_folder(endings):
    assert endings.run(b"", SMALL, args=["copy"], files={"given": b"4"}).files == {"made": b"5"}


def test_a_rename_cannot_leave_a_device_for_the_worker_to_open(endings):
    facts = endings.run(b"", SMALL, args=["whiteout"], files={"given": b"4"})
    assert (facts.ending, facts.status, facts.files) == (Ending.EXITED, 0, {})


def test_a_failed_assertion_names_no_folder_of_the_host(endings):
    assert endings.run(b"", SMALL, args=["assert"]).stderr.startswith(b"program: main.c:")


THROWING = """
#include <cstdio>
#include <new>
#include <vector>
int write, raise;  // the names of two system calls
int main(int, char **words) {
    static_assert(__cplusplus > 201703L && ONLINE_JUDGE);
    if (*words[1] == 'm') std::printf("%p", new char[1L << 42]);
    if (*words[1] == 'a') return std::vector<int>().at(write + raise);
    throw *words[1];
}
"""


def test_an_uncaught_exception_is_named_if_it_is_a_standard_one(sandbox_with):
    program = Program.from_source(THROWING, language="cpp")
    with sandbox_with().open(program, build=Build.JURY) as box:
        memory, at, own = (box.run(b"", SMALL, args=[word]) for word in ("memory", "at", "own"))
    assert memory.ending is Ending.MEMORY_LIMIT
    assert (at.status, at.exception, own.exception) == (6, "std::out_of_range", "SIGABRT")


@pytest.mark.parametrize(("gib", "ending"), [(3, Ending.EXITED), (400, Ending.MEMORY_LIMIT)])
def test_a_static_array_counts_as_far_as_it_is_used_unless_it_cannot_be_loaded(
    sandbox_with, gib, ending
):
    source = f"char a[{gib}L << 30], b[{gib}L << 20]; int main(int n) {{ return a[n] + b[n]; }}"
    assert run(sandbox_with(), source, language="c").ending is ending


def test_a_program_may_have_several_sources_headers_and_data(one_layer):
    files = {
        "-main.c": '#include <lib.h>\n#include "part.c"\nint main() { show(PART); }',
        "lib.h": "#include <stdio.h>\nvoid show(int);",
        "lib/show.c": '#include "../lib.h"\nvoid show(int n) {putchar(getc(fopen("d","r")) + n);}',
        "part.c": "int PART = 1;",
        "other.c": "int main() { return 1; }",
    }
    program = Program("tool", files, "-main.c", "c", data_files={"d": b"a"})
    with one_layer.open(program) as box:
        assert box.run(b"", ROOMY).stdout == b"b"


def test_only_a_jurys_program_may_be_in_an_older_dialect(sandbox_with):
    program = Program.from_source(
        "int concept = 7;\nint main() { return concept; }", language="cpp"
    )
    assert compile_error(sandbox_with(), program).line == 1
    with sandbox_with().open(program, build=Build.JURY) as box:
        assert box.run(b"", ROOMY).status == 7


def test_a_sanitized_program_runs_and_reports(sandbox_with):
    source = "int cells[4];\nint main(int count) { return cells[count + 2]; }"
    with sandbox_with().open(in_c(source), build=Build.SANITIZED) as box:
        within, beyond = (box.run(b"", ROOMY, args=args) for args in ([], ["one more"]))
    assert (within.status, within.stderr) == (0, b"")
    assert b"main.c:2" in beyond.stderr


PAGE_TABLES = """
#include <sys/mman.h>
#include <unistd.h>
__attribute__((no_sanitize_address)) int main() {
    long size = 20000L << 21;  // 80 MB of tables
    char *vast = mmap(0, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    madvise(vast, size, MADV_NOHUGEPAGE);
    for (long at = 0; at < size; at += 1 << 21) *(volatile char *)(vast + at);
    pause();
}
"""


def test_page_tables_count_where_addresses_have_no_limit(sandbox_with, monkeypatch):
    monkeypatch.setattr(commands, "_SANITIZERS_OWN_KIB", 0)
    with sandbox_with().open(in_c(PAGE_TABLES), build=Build.SANITIZED) as box:
        assert box.run(b"", SMALL).ending is Ending.MEMORY_LIMIT


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("int main() {\n\treturn missing;\n}", (2, 9), "'missing' undeclared"),
        ("int puts;\n#include <stdio.h>", (2, None), "\nstdio.h:"),
        ("int mian() {}", (None, None), "undefined reference to `main'"),
    ],
)
def test_a_compile_error_has_its_place_and_no_path(sandbox_with, source, place, words):
    error = compile_error(sandbox_with(), in_c(source))
    assert ((error.line, error.column), words in error.message) == (place, True), error.message
    assert "/usr" not in error.message
    assert "/tmp" not in error.message


def test_an_error_in_a_template_is_put_at_the_line_that_used_it():
    printed = """\
In file included from /usr/include/c++/12/algorithm:61,
                 from main.cpp:1:
/usr/include/c++/12/bits/stl_algo.h: In instantiation of 'void std::sort(_RAIter, _RAIter)':
main.cpp:7:14:   required from here
/usr/include/c++/12/bits/stl_algo.h:1938:50: error: no match for 'operator-'
 1938 |     std::__lg(__last - __first) /2/x;
main.cpp:9:1: error: expected ';'
"""
    job = Job(Program.from_source("", language="cpp"), Build.SUBMISSION, {})
    error = read_error(["/usr/include/c++/12"], printed, job)
    assert (error.line, error.column) == (7, 14)
    assert "\nbits/stl_algo.h:1938:50: error" in error.message
    assert "/2/x;" in error.message


KILLED = "gcc: fatal error: Killed signal terminated program cc1\ncompilation terminated.\n"


def test_a_killed_compiler_is_the_machines_fault_and_a_source_cannot_feign_one(sandbox_with):
    with pytest.raises(SandboxError, match="Killed"):
        read_error([], KILLED, Job(in_c(""), Build.SUBMISSION, {}))
    words = ("\n" + KILLED).replace("\n", "\\\\n")
    compile_error(sandbox_with(), in_c(f'__asm__(".print \\"{words}\\"; .error \\"{words}\\"");'))
