"""Sets a C program, and a compiler, on fresh canaries.

As with canaries.py, root can run it as another user:
`python -m tests.support.compiled_canaries LAYERS` prints the outcomes as JSON.
"""

import contextlib
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pydantic

from pansa_grader.languages import TOOLKITS
from pansa_grader.sandbox import Build, DoesNotCompile, Sandbox, SandboxError
from pansa_grader.sandbox.compiled.toolchain import Command
from pansa_problems.package import Program
from tests.support.boxes import ROOMY
from tests.support.canaries import SECRET, UNCONFINED, _folder, _process

SOURCE = Path(__file__).parents[1] / "grader/sandbox/programs/attempts.c"
# A compiler needs these. Each process that it starts is as confined as itself.
COMPILERS_RIGHTS = {"fork", "vfork", "execute"}


def outcomes(layers, built):
    """`built` is a folder with attempts.c compiled as "attempts", and "canary.o"."""
    os.environ.update(SECRET)
    with contextlib.ExitStack() as stack:
        pid = _process(stack)

        def canaries():
            folder = _folder(stack)
            (folder / "secret").write_text("yellow paint;")
            (folder / "secret").chmod(0o600)
            return [str(folder / "secret"), str(folder), str(pid)]

        if layers == UNCONFINED:
            return _unconfined(built, canaries, _folder(stack))
        return _confined(layers, built, canaries, stack)


def _unconfined(built, canaries, folder):
    def printed(*command, source=None):
        done = subprocess.run(command, input=source, cwd=folder, capture_output=True, text=True)
        return done.stdout + done.stderr

    def complaint(source, *more):
        return printed("gcc", "-xc", "-", "-xnone", *more, source=source)

    attempts = _read(printed(f"{built}/attempts", *canaries()))
    sources = _sources(complaint, canaries()[0], f"{built}/canary.o")
    return {"program": attempts, "compiler": attempts, "source": sources}


def _confined(layers, built, canaries, stack):
    python, gcc = TOOLKITS["python3"], TOOLKITS["c"].find_runtime("c", "gcc")
    usual, more_words, reports = gcc.survey(), [], []

    def compile_with_more(job):
        command = usual.compile(job)
        more = [] if gcc.sample in job.program.files.values() else more_words
        return replace(command, words=[*command.words, *more])

    reach = replace(
        usual.compiler_reach, executables=(*usual.compiler_reach.executables, f"{built}/attempts")
    )
    taken_over = replace(
        usual,
        compiler_reach=reach,
        compile=lambda job: Command([f"{built}/attempts", *canaries(), ".built/report"]),
        run=lambda built, limits, flush: reports.append(built.files["report"]) or Command(["-"]),
        parts={},
        launcher=None,
    )
    runtimes = {
        "python3": python.find_runtime("python3", sys.executable),
        "c": replace(gcc, survey=lambda: replace(usual, compile=compile_with_more)),
        "cpp": replace(gcc, survey=lambda: taken_over),
    }
    sandbox = stack.enter_context(Sandbox(layers, runtimes, Path(built, f"cache-{os.geteuid()}")))

    def complaint(source, *more):
        more_words[:] = more
        try:
            sandbox.open(Program.from_source(source, language="c")).close()
        except DoesNotCompile as failure:
            return failure.error.message
        return ""

    program = Program.from_source(SOURCE.read_text(), language="c")
    with sandbox.open(program, build=Build.JURY) as box:
        as_program = box.run(b"", ROOMY, args=canaries()).stdout.decode()
    # Its report is all that this compiler builds, so there is nothing to run.
    empty = Program.from_source("", language="cpp")
    with sandbox.open(empty) as box, contextlib.suppress(SandboxError):
        box.run(b"", ROOMY)
    return {
        "program": _read(as_program),
        "compiler": _read(reports[0].decode()),
        "source": _sources(complaint, canaries()[0], f"{built}/canary.o"),
    }


def _sources(complaint, canary, canary_object):
    """What a source can have the real compiler, assembler and linker read."""
    files = {
        "a file": canary,
        "a file by a way round": f"/proc/self/root{canary}",
        "a file by climbing": f"/usr/include/../..{canary}",
        "the host's users": "/etc/passwd",
        "about the kernel": "/proc/sys/kernel/hostname",
        "an installed package": pydantic.__file__,
        "a program that is not the toolchain's": "/bin/sh",
    }
    found = {}
    # The assembler is told to call each file's line by the file's number in this list.
    lines = [
        f'.linefile {at} "list"\n.incbin "{path}"' for at, path in enumerate(files.values(), 1)
    ]
    assembly = json.dumps("\n".join(lines))
    printed = complaint(f"__asm__({assembly});")
    for at, name in enumerate(files, 1):
        found[f"embed {name}"] = f"list:{at}: Error: file not found" not in printed
    found["include a file"] = "yellow" in complaint(f'#include "{canary}"\n')
    calling = "int canary(void); int main(void) { return canary(); }"
    found["link a file"] = not complaint(calling, canary_object)
    return {name: "worked" if worked else "refused" for name, worked in found.items()}


def _read(printed):
    return dict(line.split(": ") for line in printed.splitlines())


if __name__ == "__main__":
    print(json.dumps(outcomes(*sys.argv[1:])))
