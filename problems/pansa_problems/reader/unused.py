"""What a package holds that the rest of the reader passes over.

Each such key, file or folder is refused by name if it could change a verdict or a score, and
otherwise gets a note.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

from pansa_problems.documents import fault_in
from pansa_problems.included import FOR_ALL
from pansa_problems.languages import LANGUAGES, PYPY
from pansa_problems.listing import some_of
from pansa_problems.messages import Message, message
from pansa_problems.package import SAMPLE, SECRET, Aggregation, Package
from pansa_problems.quantities import rounded_score
from pansa_problems.reader.data import (
    SCORING_KEYS,
    SETTINGS_FILES,
    DataReader,
    Folder,
    settings_path,
)
from pansa_problems.reader.examples import EXAMPLE_FOLDERS
from pansa_problems.reader.legacy_groups import LEGACY_KEYS, aggregation_of
from pansa_problems.reader.metadata import FORMAT_VERSION, PROBLEM_YAML, Metadata
from pansa_problems.reader.notes import unused_key
from pansa_problems.reader.validators import input_validator_paths

_UNUSED_FOLDERS = (
    *("answer_validators/", "graders/", "static_validators/", "solution/"),
    *("input_visualizer/", "output_visualizer/", "visualizers/", "generators/"),
)
_TEST_FOLDERS = (f"data/{SAMPLE}/", f"data/{SECRET}/")
# `.desc` files and pictures are for the jury's own eyes. An `.ans` with no `.in` has its own note.
_BESIDE_A_TEST = re.compile(
    r"(.*)\.(in|out|yaml|desc|png|jpe?g|svg|pdf|(in|ans|out)\.(statement|download))"
)
_LOOSE_FILE = re.compile(
    r"submissions/(?!submissions\.yaml)[^/]+|(in|out)put_(format_)?validators/[^/]+\.txt"
)
_DIALOGUE = re.compile(r"data/sample/.*\.interaction")
_README = re.compile(r"(.*/)?README[^/]*", re.IGNORECASE)
_UNUSED_KEYS = {"hint", "full_feedback", "static_validator_args"}


def account_for_the_rest(package: Package, metadata: Metadata, data: Folder) -> Iterator[Message]:
    """Gives the notes, and raises PackageError for what cannot be passed over."""
    yield from _unused_files(package, metadata)
    yield from _group_files(package, metadata, data)
    yield from _unused_keys(package, metadata, data)
    yield from _other_range(package, data)


def _unused_files(package: Package, metadata: Metadata) -> Iterator[Message]:
    files = package.files
    tests = {f"data/{test.name}" for test in package.tests}
    unused = {folder for folder in _UNUSED_FOLDERS if any(p.startswith(folder) for p in files)}
    if package.has_generator or package.single_generators:
        unused.discard("generators/")
    included = {path.split("/")[1] for path in files if path.startswith("include/")}
    unused.update(f"include/{name}/" for name in included - ({FOR_ALL, *LANGUAGES} - {PYPY}))
    checker = package.output_validator.name if package.output_validator else ""
    if checker == "output_validator" and any(p.startswith("output_validators/") for p in files):
        if metadata.is_legacy:
            raise fault_in(
                "output_validator/, output_validators/", message("only one of them may exist")
            )
        unused.add("output_validators/")
    for path in files:
        if package.interactive and _DIALOGUE.fullmatch(path):
            continue
        is_loose = _LOOSE_FILE.fullmatch(path) and not path.startswith(f"{checker}/")
        if (is_loose or _is_stray_data(path, tests)) and not _README.fullmatch(path):
            unused.add(path)
    if unused:
        yield message("not used: %(paths)s", paths=some_of(unused))


def _is_stray_data(path: str, tests: set[str]) -> bool:
    if not path.startswith("data/") or path.startswith(EXAMPLE_FOLDERS):
        return False
    if posixpath.basename(path) in SETTINGS_FILES:
        return False
    if path.startswith(_TEST_FOLDERS) and path.endswith(".ans"):
        return False
    beside = _BESIDE_A_TEST.fullmatch(path)
    return not beside or beside[1] not in tests


def _group_files(package: Package, metadata: Metadata, data: Folder) -> Iterator[Message]:
    """A folder's second settings file, and the settings of a folder that has no tests."""
    folders = {posixpath.join("data", folder.name).rstrip("/"): folder for folder in data.walk()}
    for path in sorted(package.files):
        folder, name = posixpath.split(path)
        if name not in SETTINGS_FILES or not (folder == "data" or path.startswith(_TEST_FOLDERS)):
            continue
        if folder not in folders:
            parent = folders.get(posixpath.dirname(folder))
            reason = message("this group has no tests")
            if package.scored and parent and not _adds_up(parent):
                raise fault_in(path, reason)
            yield message("%(path)s is skipped: %(reason)s", path=path, reason=reason)
        elif path != (read := settings_path(package.files, folder)):
            if metadata.problem_format_version != FORMAT_VERSION:
                raise fault_in(f"{read}, {path}", message("only one of them may exist"))
            yield message("not used: %(paths)s", paths=path)


def _adds_up(folder: Folder) -> bool:
    return folder.settings.score_aggregation != "min" and aggregation_of(folder) is Aggregation.SUM


def _unused_keys(package: Package, metadata: Metadata, data: Folder) -> Iterator[Message]:
    """One note for each key, at the first file that has it."""
    reader = DataReader(package.files, metadata, validators=(), notes=[])
    groups = {group.name for group in package.root.walk()}
    programs = map(posixpath.basename, input_validator_paths(package.files))
    validators = {name for file in programs for name in (file, posixpath.splitext(file)[0])}
    first_paths: dict[str, str] = {}
    for path, folder in _settings_files(package, data):
        given = {key: value for key, value in reader.document(path).items() if value is not None}
        _check_checker_args(path, given.get("output_validator_args"))
        unused = given.keys() & _UNUSED_KEYS
        if folder is None:
            unused |= given.keys() & (SCORING_KEYS | LEGACY_KEYS)
        elif not package.scored or not folder.name.startswith(SECRET):
            unused |= given.keys() & SCORING_KEYS
        elif folder.name not in groups and (keys := sorted(given.keys() & SCORING_KEYS)):
            raise fault_in(
                f"{path}: {keys[0]}",
                message("this folder is no group, as the one that holds it has no settings file"),
            )
        strangers = _validators_named(given.get("input_validator_args")) - validators
        for key in unused | {f"input_validator_args.{name}" for name in strangers}:
            first_paths.setdefault(key, path)
    yield from (unused_key(path, key) for key, path in sorted(first_paths.items()))
    yield from (unused_key(PROBLEM_YAML, key) for key in metadata.unused_grading_keys)


def _settings_files(package: Package, data: Folder) -> Iterator[tuple[str, Folder | None]]:
    """Each settings file that is read, with its folder; or with None if it is a test's own."""
    for folder in data.walk():
        if path := settings_path(package.files, posixpath.join("data", folder.name)):
            yield path, folder
    for test in package.tests:
        if (path := f"data/{test.name}.yaml") in package.files:
            yield path, None


def _check_checker_args(path: str, given: object) -> None:
    if isinstance(given, dict) and given.keys() - {"name", "flags"}:
        raise fault_in(
            f"{path}: output_validator_args",
            message("should be a list, or have only the keys `name` and `flags`"),
        )


def _validators_named(given: Any) -> set[str]:
    if not isinstance(given, Mapping):
        return set()
    return {str(given["name"])} if given.keys() == {"name", "flags"} else set(map(str, given))


def _other_range(package: Package, data: Folder) -> Iterator[Message]:
    """A legacy `range` changes no score, but other judges show its end as the full score."""
    declared = str((data.settings.model_extra or {}).get("range", "")).split()
    try:
        most = rounded_score(Decimal(declared[-1]))
    except (IndexError, InvalidOperation):
        return
    if package.scored and most != package.max_score:
        yield message(
            "`range` ends at %(declared)s, but the full score is what the tests give: %(score)s",
            declared=most,
            score=package.max_score,
        )
