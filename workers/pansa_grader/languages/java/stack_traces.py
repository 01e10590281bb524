"""Reads the stack trace that a Java program left on standard error.

The program can write anything there, so only line numbers that its source has are believed.
"""

import re
from dataclasses import dataclass

from pansa_grader.sandbox import RunFacts

KNOWN_EXCEPTIONS = frozenset(
    """
    ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException AssertionError
    ClassCastException ConcurrentModificationException EmptyStackException FileNotFoundException
    IllegalArgumentException IllegalFormatConversionException IllegalStateException
    IndexOutOfBoundsException InputMismatchException IOException NegativeArraySizeException
    NoSuchElementException NoSuchFileException NullPointerException NumberFormatException
    RuntimeException StackOverflowError StringIndexOutOfBoundsException
    UnsupportedOperationException
    """.split()  # noqa: SIM905
)

_HEADER = 'Exception in thread "'
_ERROR = re.compile(r'(?:Exception in thread ".*?" |Caused by: )([\w.$]+)(?:: (.*))?')
_OWN_FRAME = re.compile(r"\tat [^/(]+\(Main\.java:(\d{1,9})\)")
_LIBRARY_FRAME = re.compile(r"\tat java\.base/([\w.$]+)\.[^.(]+\(.*")
_MOST_FRAMES = 20
_LINE_LENGTH = 300


@dataclass(frozen=True)
class Crash:
    """The exception that ended a run; of one that wraps another, the innermost."""

    exception: str  # without its package
    message: str
    line: int | None  # the innermost of the program's own
    thrower: str | None  # the JDK's class that the program had called, if the exception is from one
    traceback: str  # with the program's own frames alone


def traceback_of(facts: RunFacts, source: str) -> str | None:
    crash = crash_of(facts, source)
    return crash.traceback if crash else None


def crash_of(facts: RunFacts, source: str) -> Crash | None:
    _, header, rest = facts.stderr.decode(errors="replace").rpartition(_HEADER)
    if facts.exception is None or not header:
        return None
    shown, error, line, thrower = [], None, None, None
    line_count = source.count("\n") + 1
    for text in (header + rest).replace("\0", "\ufffd").splitlines():
        if found := _ERROR.fullmatch(text[:_LINE_LENGTH]):
            error, line, thrower = found, None, None
            shown.append(found[0])
        elif (own := _OWN_FRAME.fullmatch(text)) and 1 <= int(own[1]) <= line_count:
            line = line or int(own[1])
            shown.append(text[:_LINE_LENGTH])
        elif line is None and (library := _LIBRARY_FRAME.fullmatch(text)):
            thrower = library[1]
    if error is None:
        return None
    if len(shown) > _MOST_FRAMES:
        shown[_MOST_FRAMES // 2 : -_MOST_FRAMES // 2] = ["\t..."]
    name = error[1].rpartition(".")[2]
    return Crash(name, error[2] or "", line, thrower, "\n".join(shown) + "\n")
