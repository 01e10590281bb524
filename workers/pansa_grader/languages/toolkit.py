"""The record that a language fills in, which is all that the rest of the grader knows of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pansa_grader import hints
from pansa_grader.hints.printing import Printing
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Compiler, RunFacts, Runtime
from pansa_problems.diagnoses import Hint, HotLine
from pansa_problems.limits import Limits
from pansa_problems.messages import Message
from pansa_problems.package import Program
from pansa_problems.results import CompileError
from pansa_problems.traces import Trace

Cost = Literal["time", "waiting", "memory"]
Version = tuple[int, int]


class CannotMutate(Exception):
    """The source is one that the language's mutator cannot parse."""


@dataclass(frozen=True)
class Speedup:
    """A learner's program with a usual remedy for slowness, to be timed against the original."""

    program: Program
    hint: Callable[[Message, str], Hint]  # from the times before and after


@dataclass(frozen=True)
class ConfirmedRun:
    """An ordinary run that failed, as its owner is shown it."""

    input: str
    output: str
    errors: str  # its traceback, or the end of its standard error
    crashed: bool


@dataclass(frozen=True)
class Toolkit:
    """Only `find_runtime` is needed to judge. The other fields explain failures and score tests."""

    # From the language's name and its command. Raises SandboxError if the command does not work.
    find_runtime: Callable[[str, str], Runtime | Compiler]
    # The only names that a result may show of a hidden test: any other could carry its data.
    exception_names: frozenset[str] = frozenset()
    exception_hint: Callable[[str], Hint | None] = lambda name: None
    compile_hints: Callable[[str, CompileError, Version], tuple[Hint, ...]] = (
        lambda source, error, version: ()
    )
    # The language's own, for a run that exited or got a signal, and was not accepted. The answer
    # is None if it is secret.
    run_hints: Callable[[str, Version, bytes, RunFacts, bytes | None], list[Hint]] = (
        lambda source, version, stdin, facts, answer: []
    )
    printing: Printing | None = None  # for the hints on prompts and debugging output
    traceback: Callable[[RunFacts, str], str | None] = lambda facts, source: None
    hot_lines: Callable[[Runner, Program, bytes, Limits, Cost], tuple[HotLine, ...]] = (
        lambda runner, program, stdin, limits, cost: ()
    )
    # Runs a failing program once more, with checks that judging leaves out. The two byte strings
    # are the input and, unless it is secret, the answer.
    check_run: Callable[[Runner, Program, Limits, bytes, bytes | None], list[Hint]] = (
        lambda runner, program, limits, stdin, answer: []
    )
    speedup: Callable[[Program], Speedup | None] = lambda program: None
    varying_hint: Callable[[], Hint] = hints.varying_result
    # Makes the run again, step by step. None if it cannot, or if it then goes another way.
    trace: Callable[[Runner, Program, Limits, ConfirmedRun], Trace | None] = (
        lambda runner, program, limits, run: None
    )
    # Each source that one slip turns the given one into. Raises CannotMutate.
    mutate: Callable[[str], Sequence[str]] = lambda source: ()
