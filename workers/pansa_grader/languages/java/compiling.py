"""What `inside/Compiler.java` is given, and how its report is read."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import quote

from pansa_grader.excerpts import last_line
from pansa_grader.sandbox import DoesNotCompile, Ending, RunFacts, SandboxError
from pansa_problems.package import Program
from pansa_problems.results import CompileError

NO_MAIN = "No class has the method public static void main(String[] args)."

_TOO_MUCH = "Compiling took too much time or memory: the source is too large or too deeply nested."
# What javac throws on a source that is too much for it. Any other exception is a fault of ours.
_GIVING_UP = ("IllegalStateException", "RuntimeException", "StackOverflowError")
_MOST_ERRORS = 10
_MESSAGE_LENGTH = 600
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Compiled:
    main_class: str
    classes: bytes


def numbered_sources(program: Program) -> dict[str, bytes]:
    """Each source under its number, with its own name as an added first line."""
    return {
        f"{number}.java": f"{quote(PurePosixPath(name).name)}\n{text}".encode(errors="replace")
        for number, (name, text) in enumerate(_sources(program))
    }


def read_report(program: Program, facts: RunFacts) -> Compiled:
    """Raises DoesNotCompile, or SandboxError if the compiler did not start."""
    has_ended = facts.ending in (Ending.EXITED, Ending.SIGNALLED)
    if has_ended and not facts.stdout and facts.exception not in _GIVING_UP:
        reason = facts.exception or last_line(facts.stderr) or "it crashed"
        raise SandboxError(f"Java's compiler did not run: {reason}")
    if facts.ending is not Ending.EXITED or facts.exception:
        raise DoesNotCompile(CompileError(_TOO_MUCH))
    report, _, classes = (b"\n" + facts.stdout).partition(b"\n\n")
    rows = [line.split("\t") for line in report.decode(errors="replace").split("\n")[1:]]
    sources = _sources(program)
    if errors := [row[1:] for row in rows if row[0] == "error"]:
        raise DoesNotCompile(_compile_error(errors, sources, program.entry))
    mains = [(sources[int(row[1])][0], *row[2:]) for row in rows if row[0] == "main"]
    if not mains:
        raise DoesNotCompile(CompileError(NO_MAIN))
    return Compiled(
        min(mains, key=lambda main: _rank(program.driver or program.entry, *main))[1], classes
    )


def _sources(program: Program) -> list[tuple[str, str]]:
    """A module's declaration is left out, as every program runs from the class path."""
    named = ((name, text.removeprefix("\ufeff")) for name, text in program.files.items())
    return [(name, text) for name, text in named if not name.endswith("module-info.java")]


def _rank(entry: str, file: str, class_name: str, is_public: str) -> tuple[bool, ...]:
    """Which class is started: in the driver or entry, named like its file, not nested, public."""
    is_named = class_name.rpartition(".")[2] == PurePosixPath(file).stem
    return file != entry, not is_named, "$" in class_name, is_public != "true"


def _compile_error(
    errors: list[list[str]], sources: list[tuple[str, str]], entry: str
) -> CompileError:
    """The first errors as javac words them, at the place of the first one in the entry."""
    texts, places = [], []
    for file, position, *lines in errors[:_MOST_ERRORS]:
        where = ""
        if int(file) >= 0 and int(position) >= 0:
            name, source = sources[int(file)]
            line, column = _place(source, int(position))
            where = f"{name}:{line}: "
            places += [(line, column)] if name == entry else []
        texts.append(f"{where}error: " + "\n".join(lines)[:_MESSAGE_LENGTH].replace("\0", ""))
    return CompileError("\n".join(texts), *(places[0] if places else ()))


def _place(source: str, position: int) -> tuple[int, int]:
    """The line and column of a position, which javac counts in units of UTF-16."""
    before = source.encode("utf-16-le", "replace")[: 2 * position].decode("utf-16-le", "replace")
    lines = _LINE_END.split(before)
    return len(lines), len(lines[-1]) + 1
