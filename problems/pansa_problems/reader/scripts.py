"""What a program's `build` and `run` shell scripts mean, where that is plain. None is ever run.

A plain `build` is one call of a compiler. A plain `run` starts the program with the script's own
arguments. Any other command could change what the program does, so it is refused by its line.
"""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.reader.programs import CannotRun

BUILD, RUN = "build", "run"

_COMPILERS = {
    **dict.fromkeys(("cc", "gcc", "clang"), "c"),
    **dict.fromkeys(("c++", "g++", "clang++"), "cpp"),
    "javac": "java",
}
# The ways in which a script names its own folder, such as `$(dirname "$0")`.
_OWN_FOLDER = re.compile(
    r"""\$\((CDPATH= )?cd (-- )?"?\$\(dirname (-- )?"?\$0"?\)"? *(&&|;) *pwd\)"""
    r"""|\$\(dirname (-- )?"?\$0"?\)|`dirname "?\$0"?`|\$\{0%/\*\}"""
)
_FOLDER_VARIABLE = re.compile(r"""(\w+)="?\."?""")
_NO_EFFECT = re.compile(r"""set -[eux]+|cd "?\.?/?"?|chmod \S+ \S+|exit( \$\?)?""")
# Flags for speed, warnings, hardening and linking, none of which changes a correct program.
_NEUTRAL_FLAG = re.compile(
    r"-(O\w*|W[\w=-]*|g\w*|std=\S+|march=\S+|I\.?/?|lm|w|s|pipe|static|ansi|pedantic|pie"
    r"|fPI[CE]|fstack-protector\S*|fdiagnostics\S+|D_FORTIFY_SOURCE=\d)"
)
_DEFINITION = re.compile(r"-D(\w+)(?:=([\w.+-]+))?")
_SHELL_SYNTAX = re.compile(r"[$`|&;<>()]")
_QUOTED_LENGTH = 80


@dataclass(frozen=True)
class Recipe:
    """The program that the scripts describe."""

    language: str
    sources: tuple[str, ...] = ()  # names or globs; empty where the scripts name none
    entry: str | None = None  # a Python file or a Java class
    definitions: tuple[tuple[str, str], ...] = ()  # the macros that `-D` gives


def read_scripts(build: str | None, run: str | None) -> Recipe:
    """Raises CannotRun, which quotes the first line that is not plain."""
    recipe, made = (None, None) if build is None else _read_build(build)
    if run is None:
        if recipe is None or made != RUN:
            raise CannotRun("has a `build` script that makes no `run`")
        return recipe
    line, words = _only_command(RUN, run)
    match [posixpath.normpath(word) for word in words]:
        case [started, "$@" | "$*"] if recipe and started == made:
            return recipe
        case ["python3" | "pypy3" | "python", script, "$@" | "$*"] if not recipe:
            return Recipe(DEFAULT_LANGUAGE, entry=script)
        case ["java", *options, name, "$@" | "$*"] if recipe and options in ([], ["-cp", "."]):
            return Recipe(recipe.language, recipe.sources, name)
    raise _not_plain(RUN, line)


def _read_build(script: str) -> tuple[Recipe | None, str | None]:
    """What is compiled, and the name of the file that is made of it."""
    if not any(_commands(script)):
        return None, None
    line, (compiler, *arguments) = _only_command(BUILD, script)
    if compiler not in _COMPILERS or _SHELL_SYNTAX.search(line):
        raise _not_plain(BUILD, line)
    sources, definitions, made = [], [], "a.out"
    words = iter(arguments)
    for word in words:
        if word == "-o":
            made = posixpath.normpath(next(words, ""))
        elif _NEUTRAL_FLAG.fullmatch(word):
            continue
        elif definition := _DEFINITION.fullmatch(word):
            definitions.append((definition[1], definition[2] or "1"))
        elif word.startswith("-"):
            raise _not_plain(BUILD, line)
        else:
            sources.append(posixpath.normpath(word))
    return Recipe(_COMPILERS[compiler], tuple(sources), definitions=tuple(definitions)), made


def _only_command(name: str, script: str) -> tuple[str, list[str]]:
    first, *others = [*_commands(script)] or [""]
    try:
        words = shlex.split(first.removeprefix("exec "), comments=True)
    except ValueError:
        words = []
    if others or not words:
        raise _not_plain(name, others[0] if words and words[0] in _COMPILERS else first)
    return first, words


def _commands(script: str) -> Iterator[str]:
    """The lines that do something, with `.` wherever they name the script's folder."""
    variables: list[str] = []
    for written in script.replace("\\\n", " ").split("\n"):
        line = _OWN_FOLDER.sub(".", written.strip())
        for name in variables:
            line = re.sub(rf"\$({name}\b|\{{{name}\}})", ".", line)
        if assignment := _FOLDER_VARIABLE.fullmatch(line):
            variables = [*variables[-3:], assignment[1]]
        elif line and not line.startswith("#") and not _NO_EFFECT.fullmatch(line):
            yield line


def _not_plain(script: str, line: str) -> CannotRun:
    return CannotRun(
        "has a `%(script)s` script that does more than compile or start it: %(line)s",
        script=script,
        line=line[:_QUOTED_LENGTH],
    )
