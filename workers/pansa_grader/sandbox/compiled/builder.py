"""Compiles the programs of one language, with the cache and the toolchain's shared parts.

Invariant: a program is said not to compile only by a toolchain that compiles its own sample.
"""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from pansa_grader.excerpts import last_line
from pansa_grader.sandbox.compiled import cache, launching
from pansa_grader.sandbox.compiled.compiling import Failed, compile_in
from pansa_grader.sandbox.compiled.toolchain import Build, Command, Compiler, Job, Part, Reach
from pansa_grader.sandbox.facts import DoesNotCompile, SandboxError
from pansa_grader.sandbox.runtime import Installation, Role
from pansa_grader.sandbox.server import Server
from pansa_problems.limits import Limits
from pansa_problems.package import Program

_WIDE = Limits(time_ms=120_000, memory_kib=2048 * 1024, output_bytes=512 << 20)
COMPILE_LIMITS = {
    Build.SUBMISSION: Limits(time_ms=15_000, memory_kib=1024 * 1024, output_bytes=128 << 20),
    Build.JURY: _WIDE,
    Build.LIGHT: _WIDE,
    Build.SANITIZED: replace(_WIDE, time_ms=30_000),
}

# Starts a box with a scratch folder, and ends it afterwards.
BoxStarter = Callable[[Installation], AbstractContextManager[Server]]


class Builder:
    """Threads may share it. `python` is the installation on which launchers start."""

    def __init__(
        self, compiler: Compiler, python: Installation, store: cache.Cache, start_box: BoxStarter
    ) -> None:
        self._compiler, self._python = compiler, python
        self._cache, self._start_box = store, start_box
        self._toolchain = toolchain = compiler.survey()
        self.installation = launching.installation(python, toolchain.program_reach, Role.EXECUTABLE)
        self._version = compiler.interpreter.description, _stamps(toolchain.compiler_reach)
        self._background: dict[str, threading.Thread] = {}
        self._failed_parts: set[str] = set()
        self._has_compiled = False

    def build(self, program: Program, build: Build) -> launching.Executable:
        """Raises DoesNotCompile."""
        try:
            files = self._build_or_recall(program, build)
            launcher = None
            if part := self._toolchain.launcher:
                launcher = (self._folder_of(part) / "launcher").read_bytes()
        except OSError as error:
            raise SandboxError(f"The host could not compile a program: {error}") from error
        return launching.Executable(self._toolchain, program, build, files, launcher)

    def await_parts(self) -> None:
        """Wait for the parts that are being built in the background."""
        for thread in list(self._background.values()):
            thread.join()

    def _build_or_recall(self, program: Program, build: Build) -> dict[str, bytes]:
        key = None
        if build.is_jurys:
            # A part that is built in the background only saves time, and so decides nothing.
            needed = {
                name: self._key_of(part)
                for name, part in self._wanted_parts(program, build).items()
                if not part.in_background
            }
            command = self._toolchain.compile(Job(program, build, needed))
            key = self._key(command, launching.source_files(program))
            if files := self._cache.read(key):
                return files
        job = Job(program, build, self._ready_parts(program, build))
        try:
            return self._compile_job(job, key)
        except Failed as failure:
            error = self._toolchain.read_error(str(failure), job)
        if not all(map(os.path.isdir, job.parts.values())):
            raise SandboxError("The cache of compiled programs was emptied during a compilation.")
        if error.line is None or not self._has_compiled:
            self._try_sample()
        raise DoesNotCompile(error)

    def _compile_job(self, job: Job, key: str | None) -> dict[str, bytes]:
        sources, limits = launching.source_files(job.program), COMPILE_LIMITS[job.build]
        failures: list[str] = []
        command: Command | None = self._toolchain.compile(job)
        while command:
            try:
                with self._compiled(command, sources, limits, *job.parts.values()) as folder:
                    self._has_compiled = True
                    if key:
                        with contextlib.suppress(OSError):  # a full cache costs only time
                            self._cache.store(key, folder)
                    return cache.read_files(folder)
            except Failed as failure:
                failures.append(str(failure))
            command = self._toolchain.retry(job, failures)
        raise Failed(failures[0])

    def _try_sample(self) -> None:
        language = self._compiler.interpreter.language
        sample = Program.from_source(self._compiler.sample, language=language)
        job = Job(sample, Build.SUBMISSION, self._ready_parts(sample, Build.SUBMISSION))
        with self._blaming_toolchain():
            self._compile_job(job, None)

    def _wanted_parts(self, program: Program, build: Build) -> dict[str, Part]:
        parts = {**self._toolchain.parts, **self._toolchain.parts_of(program, build)}
        return {name: part for name, part in parts.items() if part.is_wanted(program, build)}

    def _ready_parts(self, program: Program, build: Build) -> dict[str, str]:
        ready = {}
        for name, part in self._wanted_parts(program, build).items():
            if not part.in_background:
                ready[name] = str(self._folder_of(part))
            elif folder := self._cache.find(self._key_of(part)):
                ready[name] = str(folder)
            else:
                self._start_in_background(name, part)
        return ready

    def _start_in_background(self, name: str, part: Part) -> None:
        earlier = self._background.get(name)
        if name not in self._failed_parts and not (earlier and earlier.is_alive()):
            thread = threading.Thread(target=self._make_quietly, args=(name, part), daemon=True)
            thread.start()
            self._background[name] = thread

    def _folder_of(self, part: Part) -> Path:
        key = self._key_of(part)
        if (folder := self._cache.find(key)) and any(folder.iterdir()):
            return folder
        with self._blaming_toolchain(), self._compiled(part.command, part.sources, _WIDE) as built:
            return self._cache.store(key, built)

    def _make_quietly(self, name: str, part: Part) -> None:
        """Programs compile without the part, so a failure is not reported, nor tried again."""
        try:
            with self._cache.making(self._key_of(part)) as is_first:
                if is_first:
                    self._folder_of(part)
        except (SandboxError, OSError):
            self._failed_parts.add(name)

    @contextlib.contextmanager
    def _compiled(
        self, command: Command, sources: Mapping[str, bytes], limits: Limits, *folders: str
    ) -> Iterator[Path]:
        reach = self._toolchain.compiler_reach
        reach = replace(reach, folders=(*reach.folders, *folders))
        with self._start_box(launching.installation(self._python, reach, Role.COMPILER)) as server:
            yield compile_in(server, command, sources, limits)

    @contextlib.contextmanager
    def _blaming_toolchain(self) -> Iterator[None]:
        try:
            yield
        except (Failed, DoesNotCompile) as failure:
            lines = str(failure).splitlines()
            reason = next((line for line in lines if "error" in line or "cannot" in line), None)
            raise SandboxError(
                f"{self._compiler.interpreter.executable} does not work in a box: "
                f"{last_line((reason or str(failure)).encode())}"
            ) from None

    def _key_of(self, part: Part) -> str:
        return self._key(part.command, part.sources)

    def _key(self, command: Command, sources: Mapping[str, bytes]) -> str:
        facts = self._version, list(command.words), dict(command.environment)
        return cache.key_of(facts, sources)


def _stamps(reach: Reach) -> list[tuple[str, int, int]]:
    """What changes when a toolchain is upgraded, even to a build with the same version."""
    paths = sorted({*reach.executables, *reach.files} - {"/etc/ld.so.cache"})
    return [(path, (status := os.stat(path)).st_size, status.st_mtime_ns) for path in paths]
