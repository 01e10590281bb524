"""The worker's part in the launcher: how its box is set up, and how it is given a command."""

import functools
import marshal
import os
import resource
import struct
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pansa_grader.sandbox import confine, seccomp
from pansa_grader.sandbox.box import address_bytes
from pansa_grader.sandbox.compiled.toolchain import (
    OUTPUT_FOLDER,
    Build,
    Built,
    Command,
    Reach,
    Toolchain,
)
from pansa_grader.sandbox.facts import Flush, RunFacts, SandboxError
from pansa_grader.sandbox.runtime import CompilerRun, Installation, Role
from pansa_grader.sandbox.server import Server
from pansa_problems.limits import Limits
from pansa_problems.package import Program

LAUNCHER_SOURCE = Path(__file__).with_name("launcher.c")

_LAUNCHER_FILE = ".launcher"


def installation(python: Installation, reach: Reach, role: Role) -> Installation:
    """A box whose server is the launcher. `python` is the installation of its interpreter."""
    return Installation(
        command=python.command,
        environment=python.environment,
        server_code=_server_code(),
        library_folders=(),
        closed_names=(),
        data_folders=reach.folders,
        files=reach.files,
        executables=reach.executables,
        role=role,
        starts_on=python,
    )


def job(command: Command, args: Sequence[str], limits: Limits) -> bytes:
    """The message that has a waiting child execute the command. Each field ends in a null byte."""
    words = [*command.words, *map(str, args)]
    if any("\0" in word for word in words):
        raise SandboxError("A program's arguments cannot hold a null character.")
    most_addresses = resource.getrlimit(resource.RLIMIT_AS)[1]
    most_stack = resource.getrlimit(resource.RLIMIT_STACK)[1]
    stack = (command.stack_kib or limits.memory_kib) * 1024
    fields = (
        address_bytes(limits) if command.limits_addresses else most_addresses,
        limits.output_bytes + 1,
        stack if most_stack == resource.RLIM_INFINITY else min(stack, most_stack),
        len(words),
        *words,
        *(f"{name}={value}" for name, value in command.environment.items()),
    )
    return b"".join(os.fsencode(str(field)) + b"\0" for field in fields)


def source_files(program: Program) -> dict[str, bytes]:
    texts = {name: text.encode(errors="surrogatepass") for name, text in program.files.items()}
    return {**program.data_files, **texts}


class Executable:
    """How a box runs a compiled program."""

    def __init__(
        self,
        toolchain: Toolchain,
        program: Program,
        build: Build,
        files: dict[str, bytes],
        launcher: bytes | None,
    ) -> None:
        self._toolchain, self._launcher = toolchain, launcher
        self._built = Built(program, build, files, folder="")

    def load(self, server: Server, run_compiler: CompilerRun) -> None:
        built = self._built = replace(self._built, folder=f"{server.folder}/{OUTPUT_FOLDER}")
        runnable = {f"{OUTPUT_FOLDER}/{name}": content for name, content in built.files.items()}
        if self._launcher:
            runnable[_LAUNCHER_FILE] = self._launcher
        server.folders.lay_program({**source_files(built.program), **runnable})
        for name in runnable:
            (server.folders.program / name).chmod(0o500)
        successor = os.fsencode(f"{server.folder}/{_LAUNCHER_FILE}") if self._launcher else None
        server.tell_server((seccomp.EXEC_KEY, successor, None))
        if self._launcher:
            deny_list = seccomp.build_filters(role=Role.EXECUTABLE).deny_list
            server.await_successor(struct.pack("Q", seccomp.EXEC_KEY) + deny_list)

    def job(self, args: Sequence[str], limits: Limits, flush: Flush) -> tuple[object, Limits]:
        command = self._toolchain.run(self._built, limits, flush)
        kept = replace(limits, memory_kib=limits.memory_kib + command.spare_memory_kib)
        return job(command, args, kept), kept

    def read_ending(self, facts: RunFacts, limits: Limits) -> RunFacts:
        return self._toolchain.read_ending(facts, self._built, limits)


@functools.cache
def _server_code() -> bytes:
    """The launcher's modules as sources, since the box's interpreter may not be the worker's."""
    modules = [
        (confine.__name__, Path(confine.__file__).read_text()),
        (f"{__package__}.launcher", LAUNCHER_SOURCE.with_suffix(".py").read_text()),
    ]
    return marshal.dumps(modules, 2)
