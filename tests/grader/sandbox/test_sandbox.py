"""Opening boxes, the programs of a package, and what a host is told when something is missing."""

import os
import signal
import struct
import tempfile
import venv
import zoneinfo
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import psutil
import pytest

from pansa_grader.languages import open_sandbox
from pansa_grader.languages.python.preloading import modules_to_preload
from pansa_grader.sandbox import Ending, SandboxError, landlock, seccomp
from pansa_grader.sandbox.folders import Workspace
from pansa_problems.package import Program
from tests.support.boxes import ROOMY, run


def test_a_program_has_arguments_and_several_files(one_layer):
    files = {
        "tool/__main__.py": "import pathlib, sys\nfrom parts import greeting\n"
        "print(greeting.WORD, sys.argv[1:], pathlib.Path(__file__).with_name('n.txt').read_text())",
        "tool/parts/greeting.py": "# coding: cp949\nWORD = '안녕'",
        "tool/n.txt": "7",
    }
    with one_layer.open(Program("tool", files, "tool/__main__.py")) as box:
        assert box.run(b"", ROOMY, args=["a b", "가"]).stdout.decode() == "안녕 ['a b', '가'] 7\n"


def test_a_programs_own_module_wins_over_a_standard_one(sandbox_with):
    files = {"main.py": "import heapq, struct\nprint(heapq.OWN, struct.OWN)"}
    files |= dict.fromkeys(["heapq.py", "struct.py"], "OWN = 1")
    with sandbox_with().open(Program("own", files, "main.py")) as box:
        assert box.run(b"", ROOMY).stdout == b"1 1\n"


def test_nothing_of_a_program_is_imported_before_its_box_is_confined(any_python, tmp_path):
    sandbox, language = any_python
    trap = f"open('{tmp_path}/sprung', 'w')"
    files = dict.fromkeys([f"{name}.py" for name in ("ctypes", "linecache", "struct")], trap)
    run(sandbox, "", language=language)  # uses up any box that was started ahead
    with sandbox.open(Program("trap", {"main.py": "", **files}, "main.py", language)) as box:
        assert box.run(b"", ROOMY).status == 0
    assert not list(tmp_path.iterdir())


def test_only_common_modules_that_a_program_names_are_preloaded():
    source = "import sys, re as r; import antigravity\n  from collections.abc import Set\nmath = 1"
    assert modules_to_preload(Program.from_source(source)) == ["collections", "re"]


def test_random_numbers_differ_between_runs_and_string_hashes_do_not(sandbox_with):
    source = "import random\nprint(random.random(), hash('text'))"
    with sandbox_with().open(Program.from_source(source)) as box:
        printed = [box.run(b"", ROOMY).stdout.split() for _ in range(3)]
    printed.append(run(sandbox_with(), source).stdout.split())
    assert [len(set(column)) for column in zip(*printed, strict=True)] == [4, 1]


def test_the_scratch_folder_holds_only_this_runs_files(one_layer):
    source = """
import os
print(sorted(os.listdir()), open("given/in").read())
open("given/" + input(), "w").write("made")
os.close(os.open("locked", os.O_CREAT, 0))
"""
    with one_layer.open(Program.from_source(source), scratch=True) as box:
        first = box.run(b"out", ROOMY, files={"given/in": b"1", "extra": b""})
        second = box.run(b"in", ROOMY, files={"given/in": b"2"})
    assert first.stdout == b"['extra', 'given'] 1\n"
    assert first.files == {"given/out": b"made", "locked": b""}
    assert second.stdout == b"['given'] 2\n"
    assert second.files == {"given/in": b"made", "locked": b""}


@pytest.mark.parametrize("size", [0, 100_000])
def test_filling_the_scratch_folder_passes_the_output_limit(sandbox_with, size):
    source = f"import itertools\nfor n in itertools.count(): open(str(n), 'w').write('x' * {size})"
    with sandbox_with().open(Program.from_source(source), scratch=True) as box:
        facts = box.run(b"", ROOMY)
    assert (facts.ending, facts.files) == (Ending.OUTPUT_LIMIT, {})


def test_a_file_name_may_not_lead_out_of_the_box(sandbox_with):
    with pytest.raises(SandboxError, match="leads out"):
        sandbox_with().open(Program("bad", {"main.py": "", "../out.py": ""}, "main.py"))


def test_large_input_and_output_arrive_whole(sandbox_with):
    data = bytes(range(256)) * 40_000
    source = "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())"
    assert run(sandbox_with(), source, data, replace(ROOMY, output_bytes=len(data))).stdout == data


def test_threads_share_a_sandbox_and_every_run_gets_its_own_output(sandbox_with):
    sandbox = sandbox_with()

    def multiples(factor):
        with sandbox.open(Program.from_source(f"print({factor} * int(input()))")) as box:
            sandbox.warm()
            return [int(box.run(b"%d" % n, ROOMY).stdout) for n in range(50)]

    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(multiples, [2, 3, 5]))
    assert found == [[factor * n for n in range(50)] for factor in (2, 3, 5)]


def test_closing_leaves_no_process_descriptor_or_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with open_sandbox() as sandbox:
        before = set(psutil.Process().children(recursive=True))
        left_open = sandbox.open(Program.from_source("print(1)"), scratch=True)
        left_open.run(b"", ROOMY)
        descriptors = len(os.listdir("/proc/self/fd"))
        for _ in range(5):
            left_open.run(b"", ROOMY)
        assert len(os.listdir("/proc/self/fd")) <= descriptors
        processes = set(psutil.Process().children(recursive=True)) - before
    assert processes
    assert not any(process.is_running() for process in processes)
    assert not list(tmp_path.iterdir())
    with pytest.raises(SandboxError, match="closed"):
        left_open.run(b"", ROOMY)


def test_a_killed_workers_folder_is_cleared_and_a_live_ones_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    live, abandoned = Workspace(), tmp_path / "pansa-boxes-abandoned"
    abandoned.mkdir()
    for path in (live.path, abandoned):
        os.utime(path, (0, 0))
    Workspace().remove()
    assert list(tmp_path.iterdir()) == [live.path]
    live.remove()


def test_signals_that_the_worker_ignores_work_in_a_box(sandbox_with):
    before = signal.signal(signal.SIGUSR1, signal.SIG_IGN)
    try:
        source = "import signal; signal.raise_signal(signal.SIGUSR1)"
        with sandbox_with().open(Program.from_source(source), scratch=True) as box:
            assert box.run(b"", ROOMY).status == signal.SIGUSR1
    finally:
        signal.signal(signal.SIGUSR1, before)


def test_a_virtual_environments_python_grades_without_its_packages(tmp_path):
    venv.create(tmp_path, symlinks=True)
    next(tmp_path.glob("lib/*/site-packages")).joinpath("installed.py").touch()
    with open_sandbox(executables={"python3": tmp_path / "bin/python"}) as sandbox:
        assert sandbox.interpreters["python3"].description.startswith("CPython 3.")
        assert run(sandbox, "import installed").exception == "ModuleNotFoundError"


def test_without_pypy_or_a_working_bubblewrap_landlock_serves(sandbox_with, tmp_path, monkeypatch):
    sandbox_with("landlock")
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with open_sandbox() as sandbox:
        assert (sandbox.layers, list(sandbox.interpreters)) == (("landlock",), ["python3"])
        with pytest.raises(SandboxError, match="No interpreter for pypy3"):
            sandbox.open(Program.from_source("", language="pypy3"))
    with pytest.raises(SandboxError, match=r"user namespaces.*bwrap: no namespaces"):
        open_sandbox("bubblewrap")


def test_where_landlock_fails_bubblewrap_serves(sandbox_with, monkeypatch):
    sandbox_with("bubblewrap")

    def refuse(*_):
        raise OSError("too many rules")

    monkeypatch.setattr(landlock, "build_ruleset", refuse)
    with open_sandbox() as sandbox:
        assert sandbox.layers == ("bubblewrap",)
        assert run(sandbox, "print(1)").stdout == b"1\n"


ZONES = """
import datetime, os, time, zoneinfo
print(zoneinfo.ZoneInfo("Asia/Seoul").utcoffset(datetime.datetime(2020, 1, 1)))
print("Europe/Paris" in zoneinfo.available_timezones())
time.tzset()
print(time.strftime("%Z %z"), *os.environ)
"""


def test_zoneinfo_reads_its_zones_and_local_time_stays_utc(one_layer):
    if "Asia/Seoul" not in zoneinfo.available_timezones():
        pytest.skip("Install tzdata.")
    for language in {"python3", "pypy3"} & one_layer.interpreters.keys():
        assert run(one_layer, ZONES, language=language).stdout == b"9:00:00\nTrue\nUTC +0000\n"


def test_output_and_errors_are_cut_between_characters(sandbox_with):
    source = (
        "import sys\nsys.stderr.write('가' * 30000)\nsys.stderr.flush()\nprint('가' * 9, end='')"
    )
    facts = run(sandbox_with(), source, limits=replace(ROOMY, output_bytes=10))
    assert facts.stdout.decode() == "가가가"
    assert facts.stderr.decode().startswith("가")


def test_with_neither_layer_nothing_is_run(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(landlock, "version", lambda: 0)
    with pytest.raises(SandboxError, match=r"no Landlock.*apt install bubblewrap"):
        open_sandbox()


@pytest.mark.parametrize("version", [1, 3])
def test_an_early_landlock_is_enough(sandbox_with, monkeypatch, tmp_path, version):
    sandbox_with("landlock")
    monkeypatch.setattr(landlock, "version", lambda: version)
    (tmp_path / "canary").touch()
    source = f"import os\nos.open('{tmp_path}/canary', os.O_RDONLY)"
    with sandbox_with("landlock").open(Program.from_source(source), scratch=True) as box:
        assert box.run(b"", ROOMY).exception == "PermissionError"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": "none"}, "auto, landlock or bubblewrap"),
        ({"executables": {"ruby": "ruby"}}, "ruby is not a language"),
        ({"executables": {"python3": "/nowhere/python"}}, "is not installed"),
        ({"executables": {"pypy3": "true"}}, "not a Python interpreter"),
        ({"executables": {"python3": "false"}}, "does not work"),
    ],
)
def test_a_wrong_setting_is_named(options, message):
    with pytest.raises(SandboxError, match=message):
        open_sandbox(**options)


def test_a_missing_libseccomp_is_named(monkeypatch):
    monkeypatch.setattr(seccomp, "_LIBRARY", "libmissing.so")
    with pytest.raises(SandboxError, match="apt install libseccomp2"):
        seccomp.build_filters.__wrapped__()


ALLOW, KILL, EPERM = 0x7FFF0000, 0x80000000, 0x00050001
X86_64, AARCH64, I386 = 0xC000003E, 0xC00000B7, 0x40000003
CLONE_THREAD = 0x10000


def decide(instructions, architecture, number, *args):
    """What the kernel would answer: the few BPF instructions that libseccomp uses."""
    call = struct.pack("<IIQ6Q", number, architecture, 0, *args, *[0] * (6 - len(args)))
    place = value = 0
    while True:
        code, if_true, if_false, constant = struct.unpack_from("<HBBI", instructions, place * 8)
        place += 1
        if code == 0x06:
            return constant
        if code == 0x20:
            (value,) = struct.unpack_from("<I", call, constant)
        elif code == 0x54:
            value &= constant
        elif code == 0x05:
            place += constant
        else:
            holds = {0x15: value == constant, 0x25: value > constant, 0x35: value >= constant}
            place += if_true if holds[code] else if_false


@pytest.mark.parametrize(
    ("name", "architecture", "calls"),
    [
        ("x86_64", X86_64, {"read": 0, "socket": 41, "execve": 59, "clone": 56, "seccomp": 317}),
        (
            "aarch64",
            AARCH64,
            {"read": 63, "socket": 198, "execve": 221, "clone": 220, "seccomp": 277},
        ),
    ],
)
def test_the_filters_build_for_each_architecture(name, architecture, calls):
    seccomp_number, allow_list, deny_list = seccomp.build_filters(name)
    assert seccomp_number == calls["seccomp"]
    assert decide(allow_list, architecture, calls["read"]) == ALLOW
    assert decide(allow_list, architecture, calls["socket"]) == EPERM
    assert decide(allow_list, architecture, calls["execve"]) == EPERM
    assert decide(allow_list, I386, calls["read"]) == KILL
    assert decide(deny_list, architecture, calls["clone"], CLONE_THREAD) == ALLOW
    assert decide(deny_list, architecture, calls["clone"], signal.SIGCHLD) == EPERM
