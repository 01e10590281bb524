"""The records with which a compiled language describes itself to the sandbox."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from pansa_grader.sandbox.facts import Flush, Interpreter, RunFacts
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.results import CompileError

# A compiler starts among the sources, and writes what it builds into this folder beside them.
OUTPUT_FOLDER = ".built"


class Build(StrEnum):
    """What a program is compiled for. An interpreted language takes no notice."""

    SUBMISSION = "submission"
    JURY = "jury"  # a package's own program: wider limits, older dialects too, and cached
    LIGHT = "light"  # like JURY, for one that does so little that optimizing it would not pay
    SANITIZED = "sanitized"  # with checks at run time, where the language has them; for hints

    @property
    def is_jurys(self) -> bool:
        return self in (Build.JURY, Build.LIGHT)


@dataclass(frozen=True)
class Reach:
    """The host's files that a box may use. `reach.of` works it out from a few of them."""

    folders: tuple[str, ...] = ()  # readable with all that they hold
    files: tuple[str, ...] = ()
    executables: tuple[str, ...] = ()  # files, or folders of them


@dataclass(frozen=True)
class Command:
    words: Sequence[str]  # the first is a path; PATH is not searched
    environment: Mapping[str, str] = field(default_factory=dict)
    # Resident memory that a run may use beyond its limit, for a runtime that keeps the limit
    # itself, as a virtual machine does with its heap.
    spare_memory_kib: int = 0
    limits_addresses: bool = True  # a sanitizer reserves terabytes
    stack_kib: int | None = None  # by default, all of the run's memory


@dataclass(frozen=True)
class Job:
    """One program to compile."""

    program: Program
    build: Build
    parts: Mapping[str, str]  # the folder of each `Part` that is wanted and ready, by its name


@dataclass(frozen=True)
class Built:
    """A compiled program, as its box has it."""

    program: Program
    build: Build
    files: Mapping[str, bytes]  # what the compiler wrote into OUTPUT_FOLDER
    folder: str  # where the box sees those


@dataclass(frozen=True)
class Part:
    """Something that the toolchain builds once for all programs, such as a precompiled header."""

    sources: Mapping[str, bytes]
    command: Command
    is_wanted: Callable[[Program, Build], bool] = lambda program, build: True
    in_background: bool = False  # programs are compiled without it until it is ready


@dataclass(frozen=True)
class Toolchain:
    compiler_reach: Reach
    program_reach: Reach  # besides the program's own files
    compile: Callable[[Job], Command]
    run: Callable[[Built, Limits, Flush], Command]  # a run's arguments are added to it
    # From what the compiler printed. Raises SandboxError if that tells of a fault of the machine.
    read_error: Callable[[str, Job], CompileError]
    # Another command to try, given what each earlier one printed. The first error is reported.
    retry: Callable[[Job, Sequence[str]], Command | None] = lambda job, failures: None
    # Fills in `exception`, which comes as the first line that the program wrote to descriptor 63.
    # The name OUT_OF_MEMORY makes the run end at the memory limit.
    read_ending: Callable[[RunFacts, Built, Limits], RunFacts] = lambda facts, built, limits: facts
    parts: Mapping[str, Part] = field(default_factory=dict)
    # More parts, made of a program's own files: those that many programs bring with them.
    parts_of: Callable[[Program, Build], Mapping[str, Part]] = lambda program, build: {}
    # A part that builds `launcher.c` as the file "launcher". See there for what that gains.
    launcher: Part | None = None


@dataclass(frozen=True)
class Compiler:
    """One compiled language as this machine has it."""

    interpreter: Interpreter
    # Called once, before the first program is compiled. Raises SandboxError.
    survey: Callable[[], Toolchain]
    # A source that reads an integer and prints its double. If it does not compile, the toolchain
    # is broken, and no program is to blame.
    sample: str
