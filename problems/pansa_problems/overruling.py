"""Editing a package so that another program gives its answers.

Nothing is deleted: the programs and answers that lost move to `overruled/`, which no build reads.
"""

import posixpath
from collections.abc import Collection, Mapping

from pansa_problems.documents import read_yaml, write_yaml
from pansa_problems.editing import Changes
from pansa_problems.languages import LANGUAGES
from pansa_problems.package import Package
from pansa_problems.reader.additions import AS_WITHOUT_IT, PANSA_YAML
from pansa_problems.reports import Disagreement, Side

_SOLUTIONS, _ACCEPTED, _OVERRULED = "submissions/", "submissions/accepted/", "overruled/"


def overruled_by(package: Package, found: Disagreement, chosen: Side) -> set[str]:
    """The paths of the programs and stored answers that lose if this side is right.

    A program that was no side beats the reference and whatever agrees with it, but never a stored
    answer: the build then tries it on that.
    """
    reference = package.reference.name if package.reference else ""
    sides = [side for side in found.sides if side.source and side.source != chosen.source]
    if chosen not in found.sides:
        wrong = [side.output.split() for side in sides if side.source == reference]
        beaten = {side.source for side in sides if side.output.split() in wrong}
        beaten = {path for path in beaten if path.startswith(_SOLUTIONS)} | {reference}
    else:
        beaten = {side.source for side in sides if side.output.split() != chosen.output.split()}
        if found.sides[0].source == reference:  # its output may differ only after the kept start
            beaten.add(reference)
    return beaten - {chosen.source, ""}


def with_new_reference(
    package: Package, name: str, source: str, language: str, overruled: Collection[str]
) -> Changes:
    """Add a source as the reference. `name` has no ending."""
    file_name = LANGUAGES[language].file_name
    if language == "java":  # its file must be named for its class
        path, file = f"{_ACCEPTED}{name}", f"{_ACCEPTED}{name}/{file_name}"
    else:
        path = file = f"{_ACCEPTED}{name}{posixpath.splitext(file_name)[1]}"
    return _settled(package.files, path, {*overruled} - {path}) | {file: source.encode()}


def with_solution_as_reference(package: Package, path: str, overruled: Collection[str]) -> Changes:
    """A solution that was filed as a failing one moves among the accepted."""
    if any(it.must_pass and it.program.name == path for it in package.solutions):
        return _settled(package.files, path, overruled)
    accepted = _free(package.files, _ACCEPTED, posixpath.basename(path))
    changes = _settled(package.files, accepted, overruled, also_gone=path)
    return changes | _moved(package.files, path, accepted)


def _settled(
    files: Mapping[str, bytes], reference: str, overruled: Collection[str], also_gone: str = ""
) -> Changes:
    changes: Changes = {}
    for path in sorted(overruled):
        folder, name = posixpath.split(_OVERRULED + path)
        changes |= _moved(files, path, _free(files, f"{folder}/", name))
    settings = dict(read_yaml(files, PANSA_YAML) if PANSA_YAML in files else AS_WITHOUT_IT)
    settings["reference"] = reference.removeprefix(_SOLUTIONS)
    gone = {path.removeprefix(_SOLUTIONS) for path in (*overruled, also_gone)}
    if settings.get("independent") in {*gone, settings["reference"]}:
        del settings["independent"]
    if verdicts := settings.get("verdicts"):
        settings["verdicts"] = {name: it for name, it in verdicts.items() if name not in gone}
    return changes | {PANSA_YAML: write_yaml(settings)}


def _moved(files: Mapping[str, bytes], path: str, to: str) -> Changes:
    old = _files_of(files, path)
    return {**dict.fromkeys(old), **{to + file.removeprefix(path): files[file] for file in old}}


def _free(files: Mapping[str, bytes], folder: str, name: str) -> str:
    while _files_of(files, folder + name):
        name = f"x{name}"
    return folder + name


def _files_of(files: Mapping[str, bytes], path: str) -> list[str]:
    """A program is a file or a folder."""
    return [file for file in files if file == path or file.startswith(f"{path}/")]
