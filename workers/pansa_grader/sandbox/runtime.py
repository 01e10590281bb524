"""What the sandbox must be told about a language, since it knows none itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from pansa_grader.sandbox.facts import Interpreter, RunFacts
from pansa_problems.limits import Limits
from pansa_problems.package import Program

if TYPE_CHECKING:
    from pansa_grader.sandbox.compiled.cache import Cache
    from pansa_grader.sandbox.server import Server

# Runs the server's next child with these arguments, under the limits for compiling.
CompilerRun = Callable[[Sequence[str]], RunFacts]
# Lays a program that has been compiled already in another server that is ready.
Reload = Callable[["Server", CompilerRun], None]


class Role(Enum):
    """What a box is for, which decides what it may execute and start."""

    INTERPRETER = auto()  # nothing
    EXECUTABLE = auto()  # each run executes one file, once
    COMPILER = auto()  # it may start processes, and make folders in its scratch folder


@dataclass(frozen=True)
class Installation:
    """The files that a box may read, and the command that starts its server."""

    command: tuple[str, ...]  # the descriptor of the server's settings is added as an argument
    environment: Mapping[str, str]
    server_code: bytes  # handed to the command with the settings
    library_folders: tuple[str, ...]  # none lies within another
    closed_names: tuple[str, ...]  # entries of those folders that a box may not read
    data_folders: tuple[str, ...]  # readable as a whole, such as the time zone database
    files: tuple[str, ...]  # shared libraries and the like, outside those folders
    executables: tuple[str, ...] = ()
    role: Role = Role.INTERPRETER
    # What the server needs only until it has confined itself: mounted, but closed by Landlock.
    starts_on: "Installation | None" = None


@dataclass(frozen=True)
class Runtime:
    """One language as this machine has it."""

    interpreter: Interpreter
    # Called once, before the first box. It may make the folder that it is given, and fill it.
    # The function gives the cache, for what is slow to make.
    survey: Callable[[Path, Callable[[], "Cache"]], Installation]
    # Lays out and compiles a program in a server that is ready, or raises DoesNotCompile.
    # Where compiling is slow, it returns the way to load the program again without that.
    load: Callable[["Server", Program, CompilerRun], Reload | None]
    sample: str  # a source that prints twice the integer that it reads, for the self-test
    # The further toolchains that some programs need, such as numpy, each with its version.
    extras: Mapping[str, str] = field(default_factory=dict)
    # The installation with the files of this program's extras; the same one if it has none.
    extend: Callable[[Installation, Program], Installation] = lambda usual, program: usual
    # A virtual machine keeps the memory limit itself, and is told it in arguments that go first.
    leading_args: Callable[[Limits], Sequence[str]] = lambda limits: ()
    # Other such arguments, for a quicker start that suits only brief runs. A run that they do not
    # bring to its end at once is repeated with the usual ones.
    brief_args: Callable[[Limits], Sequence[str]] | None = None
    # What such a machine may take beyond the limit for itself. This never shows in a run's facts.
    spare_memory_kib: Callable[[Limits], int] = lambda limits: 0
