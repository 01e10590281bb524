"""Turns what GCC printed into a compile error that names no path of the host."""

import re
from collections.abc import Sequence

from pansa_grader.excerpts import head
from pansa_grader.sandbox import SandboxError
from pansa_grader.sandbox.compiled.toolchain import Job
from pansa_problems.results import CompileError

_MESSAGE_BYTES = 4000
_LONGEST_LINE = 400
_PLACE = re.compile(
    r"(?:In file included from | +from )?([^\s:][^:]*):(\d{1,9})(?::(\d{1,9}))?[:,](.*)"
)
_ERROR = re.compile(r" (?:fatal )?error: ", re.IGNORECASE)
# The driver's own last words. What a source has the compiler print is followed by others.
_MACHINE_FAULT = re.compile(
    r"^[^\s:]+: fatal error: ((?:Killed|Terminated) signal terminated program \w+"
    r"|cannot execute '[^'\n]+': [\w: ]+)\ncompilation terminated\.\n\Z",
    re.MULTILINE,
)
_FOLDERS = re.compile(r"(?<![\w.+/<\"-])/(?:[\w.+-]+/)+(?=[\w+-][\w.+-]*)")
_TEMPORARY_FILE = re.compile(r"(?:\./)?\bcc\w{6}\.([os])\b")
_QUOTED_SOURCE = re.compile(r" *\d* \|")


def read_error(header_folders: Sequence[str], printed: str, job: Job) -> CompileError:
    if fault := _MACHINE_FAULT.search(printed[-1000:]):
        raise SandboxError(f"The compiler could not work: {fault[1]}.")
    for folder in sorted([*header_folders, *job.parts.values()], key=len, reverse=True):
        printed = printed.replace(f"{folder}/", "")
    lines = [_without_paths(line[:_LONGEST_LINE]) for line in printed.splitlines()]
    message = head("\n".join(lines).strip().encode(), _MESSAGE_BYTES)
    return CompileError(message or "The compiler failed.", *_place(lines, job.program.entry))


def _without_paths(line: str) -> str:
    if _QUOTED_SOURCE.match(line):
        return line
    return _TEMPORARY_FILE.sub(r"program.\1", _FOLDERS.sub("", line))


def _place(lines: Sequence[str], entry: str) -> tuple[int | None, int | None]:
    """Where the first error is. For one in a header, that is the line that led into the header."""
    place: tuple[int | None, int | None] = None, None
    for match in filter(None, map(_PLACE.match, lines)):
        file, line, column, rest = match.groups()
        if file.removeprefix("./") == entry and int(line):
            place = int(line), int(column or 0) or None
        if _ERROR.match(rest):
            break
    return place
