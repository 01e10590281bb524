"""A compiler is kept within its limits, is told from the machine, and is described by data."""

import contextlib
import errno
import os
import shutil
import subprocess
import sys
import time
import uuid
from dataclasses import replace
from pathlib import Path

import pytest

from pansa_grader.doctor import why_left_out
from pansa_grader.languages import TOOLKITS, find_runtimes
from pansa_grader.sandbox import Build, Compiler, DoesNotCompile, Interpreter, Sandbox, SandboxError
from pansa_grader.sandbox.compiled import builder, compiling, reach
from pansa_grader.sandbox.compiled.cache import Cache
from pansa_grader.sandbox.compiled.toolchain import Command, Part, Toolchain
from pansa_problems.package import Program
from pansa_problems.results import CompileError
from tests.support.boxes import ROOMY

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="Install gcc.")

ROOT = Path(__file__).parents[3]
FOR_EVER = "#if __INCLUDE_LEVEL__ < 99\n#include __FILE__\n#include __FILE__\n#endif\n"
SHELL = os.path.realpath("/bin/sh")


def lower_limits(monkeypatch, **limits):
    lowered = replace(builder.COMPILE_LIMITS[Build.SUBMISSION], **limits)
    monkeypatch.setitem(builder.COMPILE_LIMITS, Build.SUBMISSION, lowered)


@needs_gcc
@pytest.mark.parametrize(
    ("source", "limit", "words"),
    [
        (FOR_EVER, {"time_ms": 250}, "more than 0.25 seconds"),
        ('__asm__(".rept 99999999\\nnop\\n.endr");', {"memory_kib": 48 << 10}, "48 MiB of memory"),
        ("char cells[1 << 30] = {1};", {"output_bytes": 4 << 20}, "more than 4 MiB"),
    ],
    ids=["time", "memory", "disk"],
)
def test_a_source_that_exhausts_the_compiler_does_not_compile(
    sandbox_with, monkeypatch, source, limit, words
):
    lower_limits(monkeypatch, **limit)
    with pytest.raises(DoesNotCompile, match=words):
        sandbox_with().open(Program.from_source(source, language="c"))


def processes_naming(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if f"{word}.c".encode() in (command := path.read_bytes()):
                found.append(command)
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


WORKER = """
import sys
from pansa_grader.languages import open_sandbox
from pansa_problems.package import Program
layers, word, source = sys.argv[1:]
open_sandbox(layers).open(Program("", {word + ".c": source}, word + ".c", "c"))
"""


@needs_gcc
def test_no_compiler_outlives_a_killed_worker(one_layer, tmp_path):
    word = uuid.uuid4().hex
    command = [sys.executable, "-c", WORKER, *one_layer.layers, word, FOR_EVER]
    with subprocess.Popen(command, cwd=ROOT, env={**os.environ, "TMPDIR": str(tmp_path)}) as worker:
        try:
            wait_until(lambda: any(b"/cc1\0" in it for it in processes_naming(word)))
        finally:
            worker.kill()
    wait_until(lambda: not processes_naming(word))


def shell_as_a_language(sample="echo 'read n; echo $((2 * n))' > .built/run", parts={}):  # noqa: B006
    """A whole compiled language. Its sources are scripts that write the script that will be run."""
    tools = reach.of(executables=[SHELL, *map(shutil.which, ("mkdir", "sleep"))])
    toolchain = Toolchain(
        compiler_reach=tools,
        program_reach=reach.of(executables=[SHELL]),
        compile=lambda job: Command(
            [SHELL, job.program.entry], {"PATH": os.environ["PATH"], **job.parts}
        ),
        run=lambda built, limits, flush: Command([SHELL, f"{built.folder}/run"]),
        read_error=lambda printed, job: CompileError(printed),
        parts=parts,
    )
    return Compiler(Interpreter("c", SHELL, "sh", (1, 0)), lambda: toolchain, sample)


@pytest.fixture
def shell(tmp_path):
    """Opens sandboxes that share a cache, and in which the language "c" is the shell."""
    python = TOOLKITS["python3"].find_runtime("python3", sys.executable)
    with contextlib.ExitStack() as stack:

        def make(layers="auto", **options):
            runtimes = {"python3": python, "c": shell_as_a_language(**options)}
            return stack.enter_context(Sandbox(layers, runtimes, tmp_path / "cache"))

        yield make


def script(source):
    return Program.from_source(source, language="c")


def printed_by(sandbox, source, build=Build.SUBMISSION):
    with sandbox.open(script(source), build=build) as box:
        return box.run(b"21\n", ROOMY).stdout


def test_a_language_is_one_entry_and_needs_no_c_compiler(shell, one_layer):
    sandbox = shell(*one_layer.layers)
    assert printed_by(sandbox, sandbox.runtimes["c"].sample) == b"42\n"
    again = f"echo 'echo once; exec {SHELL} -c \"echo twice\"' > .built/run"
    assert printed_by(sandbox, again) == b"once\n"


def test_a_compilers_whole_tree_is_bounded_and_ends_with_it(shell, one_layer, monkeypatch):
    sandbox, word = shell(*one_layer.layers), uuid.uuid4().hex
    stray = f"{SHELL} -c 'sleep 60; :' {word}.c &"
    assert printed_by(sandbox, f"({stray})\necho 'echo done' > .built/run") == b"done\n"
    assert not processes_naming(word)

    lower_limits(monkeypatch, time_ms=300)
    with pytest.raises(DoesNotCompile, match=r"0\.3 seconds"):
        sandbox.open(script(f"({SHELL} -c 'while :; do :; done' {word}.c &); sleep 60"))
    assert not processes_naming(word)

    monkeypatch.undo()
    monkeypatch.setattr(compiling, "MAX_FILES", 8)
    monkeypatch.setattr(compiling, "ASLEEP_SECONDS", 0.2)
    for source, words in [
        (f"{stray * 10} wait", "processes"),
        ("mkdir -m 300 in; for n in 1 2 3 4 5 6 7 8 9; do : > in/$n; done", "files"),
        ("sleep 60", "waited"),
    ]:
        with pytest.raises(DoesNotCompile, match=words):
            sandbox.open(script(source))
    wait_until(lambda: not processes_naming(word))


def test_a_toolchain_that_fails_on_its_own_sample_blames_no_program(shell):
    with pytest.raises(SandboxError, match="does not work in a box: error: no headers"):
        shell(sample="echo error: no headers; exit 1").open(script("exit 1"))


def test_a_full_disk_is_the_machines_fault_and_a_source_cannot_feign_one(shell, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    sandbox, complaining = shell(), script("echo No space left on device; exit 1")
    lower_limits(monkeypatch, output_bytes=1 << 20)
    with pytest.raises(DoesNotCompile):
        sandbox.open(complaining)
    monkeypatch.setattr(os, "posix_fallocate", full)
    with pytest.raises(SandboxError, match="ran out of disk"):
        sandbox.open(complaining)


def test_a_jurys_program_is_compiled_once_for_all_sandboxes(shell, monkeypatch):
    source = "echo 'echo built' > .built/run"
    assert printed_by(shell(), source, Build.JURY) == b"built\n"
    monkeypatch.setattr(builder, "compile_in", lambda *_: 1 / 0)
    later = shell()
    assert printed_by(later, source, Build.JURY) == b"built\n"
    for other, build in ((source + " ", Build.JURY), (source, Build.SUBMISSION)):
        with pytest.raises(ZeroDivisionError):
            printed_by(later, other, build)


def test_a_slow_part_holds_up_no_program_and_is_read_only_for_later_ones(shell):
    part = Part({}, Command([SHELL, "-c", "echo ready > .built/word"]), in_background=True)
    sandbox = shell(parts={"PART": part})
    source = """
word=without
[ "$PART" ] && { echo spoilt > $PART/word; read word < $PART/word; }
echo "echo $word" > .built/run
"""
    assert printed_by(sandbox, source) == b"without\n"
    sandbox.await_background()
    assert printed_by(sandbox, source) == b"ready\n"


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache, entry = Cache(tmp_path / "cache", max_bytes=250), tmp_path / "entry"
    entry.mkdir()
    (entry / "file").write_bytes(bytes(100))
    for age, key in enumerate("ab"):
        os.utime(cache.store(key, entry), (age, age))
    assert cache.read("a") == {"file": bytes(100)}
    cache.store("c", entry)
    cache.store("c", entry)  # as a second slot might
    assert sorted(os.listdir(cache.path)) == ["a", "c"]


@pytest.mark.parametrize("name", ["open", "open/compiled"])
def test_a_cache_that_others_could_change_is_passed_over(tmp_path, name):
    (tmp_path / "open/compiled").mkdir(0o700, parents=True)
    (tmp_path / name).chmod(0o777)
    assert Cache(tmp_path / "open", tmp_path / "own").path.parent == tmp_path / "own"


def test_a_broken_compiler_is_left_out_unless_a_setting_names_it(tmp_path, monkeypatch):
    (tmp_path / "gcc").write_text("#!/bin/sh\necho cannot execute cc1; exit 1\n")
    (tmp_path / "gcc").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxError, match="cannot execute cc1"):
        find_runtimes({"c": "gcc"})
    reasons = why_left_out(find_runtimes({}))
    assert "cannot execute cc1" in reasons["c"]
    assert "not installed" in reasons["cpp"]
