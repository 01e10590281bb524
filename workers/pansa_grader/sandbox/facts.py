"""What the sandbox reports about a run. It knows no verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from pansa_problems.dialogues import Turn
from pansa_problems.results import CompileError

OUT_OF_MEMORY = "MemoryError"  # as a run's exception, in any language: it ends at the memory limit


class SandboxError(Exception):
    """The sandbox failed, not the program; the message says what a host can do about it."""


class DoesNotCompile(Exception):
    def __init__(self, error: CompileError) -> None:
        super().__init__(error.message)
        self.error = error


class Ending(StrEnum):
    """Why the run ended. A limit that was passed wins over how the process went on to end."""

    EXITED = "exited"
    SIGNALLED = "signalled"
    CPU_LIMIT = "cpu-limit"
    WALL_LIMIT = "wall-limit"
    MEMORY_LIMIT = "memory-limit"
    OUTPUT_LIMIT = "output-limit"
    CUT_SHORT = "cut-short"  # no longer wanted, as when a conversation's other side has ended


class Flush(IntEnum):
    """When a program's buffered output is written. Any but AS_USUAL adds to its time."""

    AS_USUAL = 0
    WHEN_STOPPED = 1  # it gets a moment on passing a limit, which is no use inside one call to C
    EACH_LINE = 2


@dataclass(frozen=True)
class Interpreter:
    language: str
    executable: str
    description: str  # such as "CPython 3.11.7"
    version: tuple[int, int]  # of the language


@dataclass(frozen=True)
class RunFacts:
    ending: Ending
    status: int  # the exit code, or the number of the signal that ended it
    cpu_ms: int
    wall_ms: int  # CPU time plus time asleep, to about 10 ms: waiting for a core is left out
    memory_kib: int
    stdout: bytes  # cut at the output limit
    stderr: bytes  # its end, if it was long
    exception: str | None = None  # the uncaught one, in the program's own word: never trusted
    files: Mapping[str, bytes] = field(default_factory=dict)  # written to the scratch folder
    conversation: "Conversation | None" = None  # if a partner stood in place of the input


@dataclass(frozen=True)
class Conversation:
    """What a program's partner did, and what the two wrote. Neither's `stdout` holds anything."""

    partner: RunFacts
    transcript: tuple[Turn, ...]
