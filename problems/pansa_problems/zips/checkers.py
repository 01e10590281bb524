"""Finds the program in a zip that decides verdicts, and the protocol that it speaks."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from pansa_problems.cleaning import Cleaner, Kind
from pansa_problems.contents import Content
from pansa_problems.listing import some_of
from pansa_problems.package import PackageError, Program, Protocol
from pansa_problems.reader.any_language import language_of_file, read_program
from pansa_problems.reader.programs import (
    HEADER_ENDINGS,
    MAX_PROGRAM_FILE_BYTES,
    CannotRun,
    check_imports,
)
from pansa_problems.reader.protocols import (
    PARTIAL_VERDICT,
    checker_protocol,
    gives_points,
    own_source,
)
from pansa_problems.zips.model import Judging
from pansa_problems.zips.texts import read_small_text

_PROGRAM_ENDINGS = re.compile(
    r"|\.(py[23]?|c|cc|cpp|cxx|c\+\+|pas|dpr|java|jar|kt|cs|go|rs|js|rb|pl|php|sh|exe|dll)"
)
_CHECKER_NAME = re.compile(
    r"(?<![a-z])(check|[st]pj|judger?|grader|scorer|compare|comparator|interactor|manager"
    r"|correttore|prepend|append|[a-z]?cmp|output[ _-]?validator)(?![a-z])|checker|chk$|채점|체커"
)
_CHECKER_FOLDER = re.compile(r"check(ers?)?|cor|spj|output_validators?")
_ICPC_EXIT_CODES = (re.compile(r"\b42\b"), re.compile(r"\b43\b"))
# An interactor speaks one of the protocols too, but is not started as a checker is.
_INTERACTS = re.compile(r"\bregisterInteraction\s*\(")
_FOLDER = "output_validator"


def find_checkers(paths: Iterable[str]) -> list[str]:
    """The programs whose name or folder says that they take part in judging."""
    return [path for path in paths if _is_checker(path.lower())]


def read_checker(
    path: str, judging: Judging, files: Mapping[str, Content], cleaner: Cleaner
) -> tuple[Program, set[str]]:
    """The checker with its headers and its protocol, and the paths of its files in the zip."""
    ending = posixpath.splitext(path)[1]
    if not (ending.lower() == ".py" or language_of_file(path)):
        raise unusable_checker(path)
    entry = f"checker{ending if language_of_file(path) else '.py'}"
    # Where two headers have one name, that beside the checker comes last, and so is the one taken.
    beside = posixpath.dirname(path)
    headers = (other for other in files if other.endswith(HEADER_ENDINGS) and ending != ".py")
    ordered = sorted(headers, key=lambda other: posixpath.dirname(other) == beside)
    paths = {posixpath.basename(header): header for header in ordered} | {entry: path}
    texts = {
        f"{_FOLDER}/{name}": read_small_text(
            p, files[p], cleaner, MAX_PROGRAM_FILE_BYTES, Kind.PROGRAM
        )
        for name, p in paths.items()
    }
    try:
        checker = read_program(
            {p: text.encode() for p, text in texts.items()}, _FOLDER, constants={}
        )
        check_imports(checker)
    except CannotRun as reason:
        raise PackageError("the checker %(path)s %(reason)s", path=path, reason=reason) from reason
    checker = replace(checker, protocol=judging.checker_protocol or checker_protocol(checker))
    _check_protocol(path, checker, judging)
    return checker, {paths[name] for name in checker.files}


def unusable_checker(*paths: str) -> PackageError:
    """The refusal of a checker, with the settings file that asks for it."""
    return PackageError(
        "Pansa cannot judge with %(files)s. A checker must be one source file that uses testlib, "
        "or that works as an ICPC output validator, with exit codes 42 and 43. To compare outputs "
        "line by line instead, take the named files out of the zip",
        files=some_of(paths),
    )


def _check_protocol(path: str, checker: Program, judging: Judging) -> None:
    source = own_source(checker)
    if _INTERACTS.search(source) or "interactor" in posixpath.basename(path).lower():
        raise unusable_checker(path)
    whole = "\n".join(checker.files.values())
    if checker.protocol is Protocol.ICPC and not all(c.search(whole) for c in _ICPC_EXIT_CODES):
        raise unusable_checker(path)
    has_no_scale = gives_points(checker) and not (judging.full_points and judging.subtasks)
    if has_no_scale or PARTIAL_VERDICT.search(source):
        raise PackageError(
            "the checker %(path)s gives part of a test's points, and the zip does not say what "
            "they are worth; write a full package",
            path=path,
        )


def _is_checker(path: str) -> bool:
    folder, name = posixpath.split(path)
    stem, ending = posixpath.splitext(name)
    is_named = _CHECKER_NAME.search(stem) or _CHECKER_FOLDER.fullmatch(posixpath.basename(folder))
    return bool(is_named and _PROGRAM_ENDINGS.fullmatch(ending))
