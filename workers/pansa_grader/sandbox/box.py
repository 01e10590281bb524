"""One compiled program, ready to be run any number of times, one run at a time."""

import contextlib
import copy
import os
import resource
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

from pansa_grader.sandbox.facts import OUT_OF_MEMORY, Ending, Flush, RunFacts, SandboxError
from pansa_grader.sandbox.runtime import CompilerRun, Installation, Reload, Runtime
from pansa_grader.sandbox.server import Server
from pansa_grader.sandbox.streams import Streams
from pansa_grader.sandbox.watch import MAX_THREADS, Outcome, Watch
from pansa_problems.limits import Limits
from pansa_problems.package import Program

COMPILE_LIMITS = Limits(time_ms=10_000, memory_kib=512 * 1024, output_bytes=64 << 20)

# Addresses that a run may reserve beyond its memory limit, as for threads' untouched stacks.
_SPARE_ADDRESS_BYTES = 8 << 30
_BRIEF_MS = 400
MOST_RUNS = 3  # a run during which the worker was frozen is repeated


class Launch(Protocol):
    """How one program gets into its box, and how its runs start and end.

    A shallow copy of one that has been loaded can be loaded into another box.
    """

    def load(self, server: Server, run_compiler: CompilerRun) -> None: ...

    def job(self, args: Sequence[str], limits: Limits, flush: Flush) -> tuple[object, Limits]:
        """The message for a waiting child, and the limits at which to stop it."""

    def read_ending(self, facts: RunFacts, limits: Limits) -> RunFacts: ...


class Interpreted:
    """The launch of a program whose server is its language's own interpreter."""

    def __init__(self, runtime: Runtime, program: Program) -> None:
        self._runtime, self._program = runtime, program
        self._reload: Reload | None = None

    def load(self, server: Server, run_compiler: CompilerRun) -> None:
        if self._reload:
            self._reload(server, run_compiler)
        else:
            self._reload = self._runtime.load(server, self._program, run_compiler)

    def job(self, args: Sequence[str], limits: Limits, flush: Flush) -> tuple[object, Limits]:
        words = [*self._runtime.leading_args(limits), *map(str, args)]
        spare_kib = self._runtime.spare_memory_kib(limits)
        kept = replace(limits, memory_kib=limits.memory_kib + spare_kib) if spare_kib else limits
        return (words, address_bytes(kept), kept.output_bytes + 1, flush.value), kept

    def read_ending(self, facts: RunFacts, limits: Limits) -> RunFacts:
        return facts


@dataclass(frozen=True)
class Blueprint:
    """All that is needed to open a box for one program."""

    program: Program
    installation: Installation
    scratch: bool
    launch: Launch
    # It starts runs more quickly, and is tried until a run turns out not to be brief.
    brief: Launch | None = None


class Box:
    """`Sandbox.open` makes one. Closing it ends its processes and removes its files."""

    def __init__(self, server: Server, blueprint: Blueprint, on_close: Callable[[], None]) -> None:
        self.program, self._blueprint = blueprint.program, blueprint
        self._launch, self._brief = copy.copy(blueprint.launch), blueprint.brief
        self._server, self._on_close = server, on_close
        with self._closing_on_failure():
            # Only then may the folder fill: an interpreter that is starting might import from it.
            server.await_ready()
            self._launch.load(server, self._run_compiler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._on_close()

    @property
    def blueprint(self) -> Blueprint:
        """That of another box like this one, whose program is compiled already."""
        return replace(self._blueprint, launch=self._launch, brief=self._brief)

    def has_own_heap(self, limits: Limits) -> bool:
        """Whether the program's runtime keeps the memory limit itself, as a JVM does."""
        return self._launch.job((), limits, Flush.AS_USUAL)[1].memory_kib > limits.memory_kib

    def run(
        self,
        stdin: bytes,
        limits: Limits,
        *,
        args: Sequence[str] = (),
        files: Mapping[str, bytes] = {},
        flush: Flush = Flush.AS_USUAL,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> RunFacts:
        """Run the program once. If this raises, the box is closed.

        `files` are laid in the emptied scratch folder. `is_wanted` is asked about every 10 ms while
        the run lasts, and cuts it short by saying no.
        """
        if self._server.hung_up:
            raise SandboxError("The box is closed.")

        def run_with(launch: Launch, limits: Limits) -> tuple[RunFacts, bool]:
            with Streams(stdin) as streams:
                run = Run(self._server, launch, streams, limits, args, files, flush)
                outcome = run.watch.follow(is_wanted)
                return run.facts(outcome), outcome.froze

        with self._closing_on_failure():
            if self._brief:
                short = replace(limits, time_ms=min(limits.time_ms, _BRIEF_MS))
                facts, froze = run_with(self._brief, short)
                if facts.ending in (Ending.EXITED, Ending.CUT_SHORT) and not froze:
                    return facts
                self._brief = None
            for _ in range(MOST_RUNS):
                facts, froze = run_with(self._launch, limits)
                if not froze:
                    break
            return facts

    @contextlib.contextmanager
    def started(
        self, streams: Streams, limits: Limits, args: Sequence[str], files: Mapping[str, bytes]
    ) -> Iterator["Run"]:
        """Start a run for a caller that watches several at once. An error closes the box."""
        if self._server.hung_up:
            raise SandboxError("The box is closed.")
        with self._closing_on_failure():
            run = Run(self._server, self._launch, streams, limits, args, files, Flush.AS_USUAL)
            with run.watch.killing_on_failure():
                yield run

    @contextlib.contextmanager
    def _closing_on_failure(self) -> Iterator[None]:
        """Close the box on any error, or one run's report could be read as the next one's."""
        try:
            yield
        except OSError as error:
            self.close()
            raise SandboxError(f"The host could not serve a box: {error}") from error
        except BaseException:
            self.close()
            raise

    def _run_compiler(self, args: Sequence[str]) -> RunFacts:
        with Streams(b"") as streams:
            run = Run(self._server, self._launch, streams, COMPILE_LIMITS, args, {}, Flush.AS_USUAL)
            return run.facts(run.watch.follow())


class Run:
    """A run that has been started. Its `watch` must be kept looking until the run ends."""

    def __init__(
        self,
        server: Server,
        launch: Launch,
        streams: Streams,
        limits: Limits,
        args: Sequence[str],
        files: Mapping[str, bytes],
        flush: Flush,
    ) -> None:
        self._launch, self._stated_limits = launch, limits
        job, limits = launch.job(args, limits, flush)
        self.server, self._streams, self._limits, self._files = server, streams, limits, files
        self._scratch_bytes = limits.output_bytes + sum(map(len, files.values()))
        server.folders.lay_scratch(files)
        server.tell_child(job, *streams.for_child)
        asks_first = flush is Flush.WHEN_STOPPED
        self.watch = Watch(server, streams, limits, self._wrote_too_much, asks_first=asks_first)

    def facts(self, outcome: Outcome) -> RunFacts:
        streams, limits = self._streams, self._limits
        flooded, exception = self._wrote_too_much(), streams.exception()
        facts = RunFacts(
            ending=_ending(outcome, limits, exception, flooded=flooded),
            status=abs(os.waitstatus_to_exitcode(outcome.usage.wait_status)),
            cpu_ms=outcome.usage.cpu_ms,
            wall_ms=outcome.wall_ms,
            memory_kib=outcome.usage.memory_kib,
            stdout=streams.stdout(limits.output_bytes),
            stderr=streams.stderr + _last_words(outcome),
            exception=exception,
            files={} if flooded else self.server.folders.written(self._files),
        )
        facts = self._launch.read_ending(facts, self._stated_limits)
        if facts.exception == OUT_OF_MEMORY:
            return replace(facts, ending=Ending.MEMORY_LIMIT)
        most_kib = self._stated_limits.memory_kib
        if facts.ending is not Ending.MEMORY_LIMIT and facts.memory_kib > most_kib:
            return replace(facts, memory_kib=most_kib)  # the rest was the runtime's spare memory
        return facts

    def _wrote_too_much(self) -> bool:
        flooded = self._streams.stdout_bytes() > self._limits.output_bytes
        return flooded or self.server.folders.scratch_exceeds(self._scratch_bytes)


def address_bytes(limits: Limits) -> int:
    wanted = limits.memory_kib * 1024 + _SPARE_ADDRESS_BYTES
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    return wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)


def _ending(outcome: Outcome, limits: Limits, exception: str | None, *, flooded: bool) -> Ending:
    usage = outcome.usage
    if usage.memory_kib > limits.memory_kib or exception == OUT_OF_MEMORY:
        return Ending.MEMORY_LIMIT
    if flooded:
        return Ending.OUTPUT_LIMIT
    if outcome.stopped_for:
        return outcome.stopped_for
    if usage.cpu_ms > limits.time_ms:
        return Ending.CPU_LIMIT
    if os.WIFEXITED(usage.wait_status):
        return Ending.EXITED
    if os.WTERMSIG(usage.wait_status) == signal.SIGKILL:
        raise SandboxError(
            "A program was killed while within its limits, most likely because the machine ran "
            "out of memory. Run fewer workers, or give it more."
        )
    return Ending.SIGNALLED


def _last_words(outcome: Outcome) -> bytes:
    if outcome.stopped_for is Ending.SIGNALLED:
        return b"\nStopped: more than %d threads.\n" % MAX_THREADS
    return b""
