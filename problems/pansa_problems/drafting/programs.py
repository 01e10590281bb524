"""The fields that hold a problem's own programs: its reference, its checker and its validator.

Each field holds the file that is started. The program's other files stay as they are.
"""

import posixpath
from collections.abc import Collection
from itertools import count

from pansa_problems.documents import read_yaml
from pansa_problems.drafting.fields import (
    CHECKER,
    LANGUAGE_OF,
    PROTOCOL_OF,
    SOLUTION,
    TESTLIB,
    VALIDATOR,
    FieldError,
    Fields,
)
from pansa_problems.drafting.judging import add_to_settings, reset_comparison
from pansa_problems.drafting.tree import Tree
from pansa_problems.drafting.words import too_long_a_source
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.messages import Message, message
from pansa_problems.package import Package, Program
from pansa_problems.reader.additions import PANSA_YAML, read_additions
from pansa_problems.reader.any_language import TESTLIB_HEADER, included_names
from pansa_problems.reader.metadata import PROBLEM_YAML
from pansa_problems.sources import MAX_SOURCE_BYTES

PROGRAM_LANGUAGES = tuple(name for name, language in LANGUAGES.items() if language.endings)

_PROTOCOL_KEYS = {CHECKER: "output_validator", VALIDATOR: "input_validators"}
_NEW_PATHS = {
    SOLUTION: "submissions/accepted/solution",
    CHECKER: "output_validator/checker",
    VALIDATOR: "input_validators/validate",
}


def read_program_fields(tree: Tree, package: Package | None) -> dict[str, str]:
    """`package` is None for a new problem."""
    declared = read_additions(tree).protocols
    fields = {
        PROTOCOL_OF + name: str(getattr(declared, key) or "")
        for name, key in _PROTOCOL_KEYS.items()
    }
    fields[TESTLIB] = ""
    for name, program in _programs(package).items():
        fields[name] = tree.text(_entry_path(tree, program)) if program else ""
        fields[LANGUAGE_OF + name] = program.language if program else DEFAULT_LANGUAGE
        if program and name != SOLUTION and not fields[TESTLIB]:
            fields[TESTLIB] = program.files.get(TESTLIB_HEADER, "")
    return fields


def program_locks(tree: Tree, package: Package) -> dict[str, Message]:
    """Why some of these fields cannot be changed in this package, by their names."""
    locks = {}
    if package.reference and package.reference.name not in tree:
        locks[SOLUTION] = message("The reference solution consists of several files.")
    for name, program in _programs(package).items():
        if program and _own_paths(tree, program) != [_entry_path(tree, program)]:
            locks[LANGUAGE_OF + name] = message("It has other files too, which are kept.")
    return locks


def write_programs(
    tree: Tree, package: Package | None, fields: Fields, changed: Collection[str]
) -> None:
    programs = _programs(package)
    if SOLUTION in changed or LANGUAGE_OF + SOLUTION in changed:
        _write_solution(tree, package, fields)
    for name, key in _PROTOCOL_KEYS.items():
        if not {name, LANGUAGE_OF + name, TESTLIB}.isdisjoint(changed):
            _write_tool(tree, name, programs[name], fields, is_header_new=TESTLIB in changed)
        if PROTOCOL_OF + name in changed:
            declared = read_yaml(tree, PANSA_YAML).get("protocols") or {}
            declared = {
                k: v for k, v in (declared | {key: fields[PROTOCOL_OF + name]}).items() if v
            }
            add_to_settings(tree, protocols=declared or None)
    if bool(programs[CHECKER]) != bool(fields[CHECKER]):
        reset_comparison(tree)
        tree.set_keys(PROBLEM_YAML, validation=None)


def _programs(package: Package | None) -> dict[str, Program | None]:
    """Of several validators, the editor shows the first."""
    if package is None:
        return dict.fromkeys(_NEW_PATHS)
    validator = next(iter(package.input_validators), None)
    return {SOLUTION: package.reference, CHECKER: package.output_validator, VALIDATOR: validator}


def _entry_path(tree: Tree, program: Program) -> str:
    return program.name if program.name in tree else f"{program.name}/{program.entry}"


def _own_paths(tree: Tree, program: Program) -> list[str]:
    """The program's files, but for testlib.h."""
    paths = (path for path in tree if f"{path}/".startswith(f"{program.name}/"))
    return [path for path in paths if posixpath.basename(path) != TESTLIB_HEADER]


def _write_source(tree: Tree, name: str, program: Program | None, fields: Fields) -> str:
    """Gives the file's path, which keeps its stem where only the language has changed."""
    language = fields[LANGUAGE_OF + name]
    path = _entry_path(tree, program) if program else ""
    if program is None or program.language != language:
        tree.remove(path)
        stem = posixpath.splitext(path)[0] or _NEW_PATHS[name]
        ending = LANGUAGES[language].endings[0]
        paths = (f"{stem}{number if number > 1 else ''}{ending}" for number in count(1))
        path = next(path for path in paths if path not in tree)
    tree.write(path, fields[name].encode())
    return path


def _write_solution(tree: Tree, package: Package | None, fields: Fields) -> None:
    reference = package.reference if package else None
    if len(fields[SOLUTION].encode()) > MAX_SOURCE_BYTES:
        raise FieldError(SOLUTION, too_long_a_source())
    if fields[SOLUTION].strip():
        path = _write_source(tree, SOLUTION, reference, fields)
        # One that has moved must be named, or another accepted solution might take its place.
        if (reference and path != reference.name) or (not reference and PANSA_YAML in tree):
            add_to_settings(tree, reference=path.removeprefix("submissions/"))
    elif package and reference:
        if package.generator or len(package.solutions) > 1:
            fault = message("This problem's other programs need the reference solution.")
            raise FieldError(SOLUTION, fault)
        tree.remove(reference.name)
        tree.set_keys(PANSA_YAML, reference=None)


def _write_tool(
    tree: Tree, name: str, program: Program | None, fields: Fields, *, is_header_new: bool
) -> None:
    if fields[name].strip():
        path = _write_source(tree, name, program, fields)
    elif program:
        path = _entry_path(tree, program)
        tree.remove(*_own_paths(tree, program))
    else:
        return
    folder = posixpath.dirname(path)
    header = f"{folder}/{TESTLIB_HEADER}"
    beside = (other for other in tree if other.startswith(f"{folder}/") and other != header)
    if not any(TESTLIB_HEADER in included_names(tree.text(other)) for other in beside):
        tree.remove(header)
    elif is_header_new or header not in tree:
        if not fields[TESTLIB]:
            raise FieldError(
                TESTLIB, message("A program includes testlib.h, so paste that file here.")
            )
        tree.write(header, fields[TESTLIB].encode())
