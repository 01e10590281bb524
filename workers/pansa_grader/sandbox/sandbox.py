"""Chooses the layers that this machine allows, and hands out single-use boxes."""

import contextlib
import sys
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Self

from pansa_grader.sandbox import bubblewrap, landlock
from pansa_grader.sandbox.box import Blueprint, Box, Interpreted, Launch
from pansa_grader.sandbox.compiled.builder import Builder
from pansa_grader.sandbox.compiled.cache import Cache, default_folder
from pansa_grader.sandbox.compiled.toolchain import Build, Compiler
from pansa_grader.sandbox.facts import SandboxError
from pansa_grader.sandbox.folders import Workspace
from pansa_grader.sandbox.runtime import Installation, Role, Runtime
from pansa_grader.sandbox.seccomp import build_filters
from pansa_grader.sandbox.server import BUBBLEWRAP, LANDLOCK, Server
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.package import Program

_NO_LANDLOCK = "this kernel has no Landlock (Linux 5.13 or later, with `landlock` in `lsm=`)"
_NO_BUBBLEWRAP = "bubblewrap is not installed (`apt install bubblewrap`)"
_USER_NAMESPACES = " Is it allowed to make user namespaces?"


class Sandbox:
    """Opens boxes, and ends them all when it is closed. `languages.open_sandbox` makes one.

    Threads may share it. Make it in the process that uses it, not before a fork. `cache` is
    the folder for compiled programs; one that is not this user's alone is passed over.
    """

    def __init__(
        self, layers: str, runtimes: Mapping[str, Runtime | Compiler], cache: Path | None = None
    ) -> None:
        if sys.platform != "linux":
            raise SandboxError("The sandbox needs Linux: use WSL2 on Windows, Docker on macOS.")
        choices = _choices(layers)
        build_filters(role=Role.INTERPRETER)
        self.runtimes = runtimes
        self.interpreters = {name: runtime.interpreter for name, runtime in runtimes.items()}
        # What a worker announces: its languages and their extras, each with its version.
        self.toolchains = {name: found.description for name, found in self.interpreters.items()}
        for runtime in runtimes.values():
            if isinstance(runtime, Runtime):
                self.toolchains.update(runtime.extras)
        self._cache_folder = cache
        self._builders: dict[str, Builder] = {}
        self._installations: dict[str, Installation] = {}
        self._warm: dict[str, Server] = {}
        self._servers: set[Server] = set()
        self._lock = threading.RLock()
        self._reaper = ThreadPoolExecutor(1, "box-reaper")
        self._closed = False
        try:
            self._workspace = Workspace()
        except OSError as error:
            raise SandboxError(f"The sandbox needs a temporary folder: {error}") from error
        try:
            self._settle_on(choices)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every box, and wait until they are gone."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            for server in list(self._servers):
                self._retire(server)
        self.await_background()
        self._reaper.shutdown()
        self._workspace.remove()

    def await_background(self) -> None:
        """Wait for what is being compiled in the background, such as a precompiled header."""
        for builder in list(self._builders.values()):
            builder.await_parts()

    def warm(self, language: str = DEFAULT_LANGUAGE) -> None:
        """Start the next box without waiting for it. If that fails, `open` will say why."""
        with self._lock, contextlib.suppress(SandboxError):
            if language not in self._warm:
                self._warm[language] = self._start(self._installation(language), scratch=False)

    def open(
        self, program: Program, *, scratch: bool = False, build: Build = Build.SUBMISSION
    ) -> Box:
        """Compile a program in a box for its language. Raises DoesNotCompile."""
        language = program.language
        with self._lock:
            installation = self._installation(language)
            runtime = self.runtimes[language]
            if isinstance(runtime, Runtime):
                installation = runtime.extend(installation, program)
            server = self._warm_or_new(language, installation, scratch=scratch)
        launch: Launch
        brief = None
        if isinstance(runtime, Runtime):
            launch = Interpreted(runtime, program)
            if runtime.brief_args:
                brief = Interpreted(replace(runtime, leading_args=runtime.brief_args), program)
        else:
            try:
                launch = self._builders[language].build(program, build)  # while the box starts
            except BaseException:
                self._retire(server)
                raise
        blueprint = Blueprint(program, installation, scratch, launch, brief)
        return Box(server, blueprint, on_close=lambda: self._retire(server))

    def open_twin(self, box: Box) -> Box:
        """Another box with the same program, which is not compiled again. `box` may be closed."""
        blueprint, language = box.blueprint, box.program.language
        with self._lock:
            server = self._warm_or_new(language, blueprint.installation, scratch=blueprint.scratch)
        return Box(server, blueprint, on_close=lambda: self._retire(server))

    def _warm_or_new(self, language: str, installation: Installation, *, scratch: bool) -> Server:
        is_usual = installation is self._installation(language) and not scratch
        if is_usual and (server := self._warm.pop(language, None)):
            if server.is_alive():
                return server
            self._retire(server)
        return self._start(installation, scratch=scratch)

    def _settle_on(self, choices: list[tuple[str, ...]]) -> None:
        """Take the first choice of layers in which a box really starts."""
        failures = []
        for self.layers in choices:
            try:
                self._warm[DEFAULT_LANGUAGE] = self._start_and_wait(DEFAULT_LANGUAGE)
                return
            except SandboxError as error:
                advice = _USER_NAMESPACES if self.layers == (BUBBLEWRAP,) else ""
                failures.append(f"No box starts with {' and '.join(self.layers)}.{advice} {error}")
        raise SandboxError("\n".join(failures))

    def _start_and_wait(self, language: str) -> Server:
        server = self._start(self._installation(language), scratch=False)
        try:
            server.await_ready()
        except SandboxError:
            self._retire(server)
            raise
        return server

    def _installation(self, language: str) -> Installation:
        if self._closed:
            raise SandboxError("The sandbox is closed.")
        if language not in self.interpreters:
            raise SandboxError(f"No interpreter for {language} is installed.")
        try:
            if language not in self._installations:
                self._installations[language] = self._survey(language)
        except OSError as error:
            raise SandboxError(f"The host could not start a box: {error}") from error
        return self._installations[language]

    def _survey(self, language: str) -> Installation:
        runtime = self.runtimes[language]
        if isinstance(runtime, Runtime):
            return runtime.survey(self._workspace.path / language, self._cache)
        python = self._installation(DEFAULT_LANGUAGE)
        self._builders[language] = Builder(runtime, python, self._cache(), self._compilers_box)
        return self._builders[language].installation

    def _cache(self) -> Cache:
        return Cache(self._cache_folder or default_folder(), self._workspace.make_folder())

    @contextlib.contextmanager
    def _compilers_box(self, installation: Installation) -> Iterator[Server]:
        with self._lock:
            if self._closed:
                raise SandboxError("The sandbox is closed.")
            server = self._start(installation, scratch=True)
        try:
            yield server
        finally:
            self._retire(server)

    def _start(self, installation: Installation, *, scratch: bool) -> Server:
        try:
            folders = self._workspace.make_folders(scratch=scratch)
            server = Server(installation, self.layers, folders)
        except OSError as error:
            raise SandboxError(f"The host could not start a box: {error}") from error
        self._servers.add(server)
        return server

    def _retire(self, server: Server) -> None:
        with self._lock:
            if server not in self._servers:
                return
            self._servers.remove(server)
            server.hang_up()
            try:
                self._reaper.submit(server.reap)  # a verdict need not wait for this
            except RuntimeError:  # the interpreter is shutting down
                server.reap()


def _choices(layers: str) -> list[tuple[str, ...]]:
    """The sets of file layers to try, the strongest first."""
    lacking = {
        LANDLOCK: None if landlock.version() else _NO_LANDLOCK,
        BUBBLEWRAP: None if bubblewrap.find() else _NO_BUBBLEWRAP,
    }
    if layers != "auto" and layers not in lacking:
        raise SandboxError(f"The sandbox is auto, landlock or bubblewrap, not {layers!r}.")
    wanted = list(lacking) if layers == "auto" else [layers]
    usable = tuple(layer for layer in wanted if not lacking[layer])
    if not usable:
        reasons = ", and ".join(str(lacking[layer]) for layer in wanted)
        raise SandboxError(f"Programs cannot be confined, so none is run: {reasons}.")
    return [usable, (LANDLOCK,), (BUBBLEWRAP,)] if len(usable) > 1 else [usable]
