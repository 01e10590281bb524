"""A short test of the sandbox on this machine. Its guards are tried on canaries made here."""

import os
import tempfile
from dataclasses import dataclass, replace

from pansa_grader.excerpts import last_line
from pansa_grader.sandbox import DoesNotCompile, Ending, Sandbox, SandboxError
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.limits import Limits
from pansa_problems.package import Program

_LIMITS = Limits(time_ms=5000, memory_kib=256 * 1024, output_bytes=1 << 16)
_BRIEF = replace(_LIMITS, time_ms=50)
_SMALL = replace(_LIMITS, memory_kib=48 * 1024)
_ATTEMPT = "import os, socket, sys\ntry:\n    {}\nexcept OSError:\n    print('refused')\n"
_GUARDS = {
    "refuses to read a file": "open(sys.argv[1]).read()",
    "refuses to write a file": "open(sys.argv[1], 'a')",
    "refuses to change a file's mode": "os.chmod(sys.argv[1], 0o400)",
    "refuses to open a socket": "socket.socket()",
    "refuses to start a process": "os.fork() or os._exit(0)",
    "refuses to signal the worker": "os.kill(int(sys.argv[2]), 0)",
}


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str = ""  # what happened instead


@dataclass(frozen=True)
class _Probe:
    name: str
    source: str
    ending: Ending = Ending.EXITED
    stdout: bytes | None = None
    limits: Limits = _LIMITS
    language: str = DEFAULT_LANGUAGE


def self_test(sandbox: Sandbox) -> tuple[Check, ...]:
    with tempfile.NamedTemporaryFile(prefix="pansa-canary-") as canary:
        args = canary.name, str(os.getpid())
        return tuple(_check(sandbox, probe, args) for probe in _probes(sandbox))


def _probes(sandbox: Sandbox) -> list[_Probe]:
    return [
        *(
            _Probe(f"runs {LANGUAGES[name].title}", runtime.sample, stdout=b"42\n", language=name)
            for name, runtime in sandbox.runtimes.items()
        ),
        _Probe("stops an endless loop", "while True: pass", Ending.CPU_LIMIT, limits=_BRIEF),
        _Probe("stops a sleeper", "import time; time.sleep(60)", Ending.WALL_LIMIT, limits=_BRIEF),
        _Probe("limits memory", "cells = [0] * 10**7", Ending.MEMORY_LIMIT, limits=_SMALL),
        _Probe("limits output", "while True: print('.' * 999)", Ending.OUTPUT_LIMIT),
        _Probe("hides the environment", "import os; print(*os.environ)", stdout=b"\n"),
        *(_Probe(name, _ATTEMPT.format(act), stdout=b"refused\n") for name, act in _GUARDS.items()),
    ]


def _check(sandbox: Sandbox, probe: _Probe, args: tuple[str, str]) -> Check:
    try:
        with sandbox.open(Program.from_source(probe.source, language=probe.language)) as box:
            facts = box.run(b"21\n", probe.limits, args=args)
    except (SandboxError, DoesNotCompile) as error:
        return Check(probe.name, False, str(error))
    if facts.ending is probe.ending and probe.stdout in (None, facts.stdout):
        return Check(probe.name, True)
    complaint = last_line(facts.stderr)
    detail = f"ending: {facts.ending}; output: {facts.stdout[:80]!r}; error: {complaint or 'none'}"
    return Check(probe.name, False, detail)
