"""Finding the problems below a folder: a checkout of testcase.ac, or a tree of packages."""

import hashlib
import os
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pansa_problems import testcase_ac
from pansa_problems.listing import by_number
from pansa_problems.package import PackageError

MAX_PROBLEMS = 100_000
MAX_DEPTH = 12
_MARKS = ("problem.yaml", "domjudge-problem.ini", "problem.xml")
_ARCHIVES = (".zip", ".kpp")
_MAX_SLUG_LENGTH = 64


@dataclass(frozen=True)
class Found:
    """One problem's folder or archive. Nothing in it has been read yet."""

    location: Path
    path: str  # the same in every import of this collection
    slug: str
    is_from_checkout: bool = False  # of testcase.ac, so `path` is the same wherever a search began

    def stamp(self) -> str:
        """Changes with the name, size or time of any of the problem's files."""
        shared = testcase_ac.shared_files(self.location) if self.is_from_checkout else []
        digest = hashlib.sha256()
        for file in (*_files_in(self.location), *map(str, shared)):
            with suppress(OSError):  # reading the problem will say what is wrong
                status = os.stat(file)
                name = file.removeprefix(str(self.location))
                digest.update(ascii((name, status.st_size, status.st_mtime_ns)).encode())
        return digest.hexdigest()


def find_problems(root: Path) -> list[Found]:
    """In the order of their paths. A package's slug is its name, or its path if names repeat."""
    if not root.is_dir():
        raise PackageError("%(path)s is not a folder", path=root)
    root = root.resolve()
    places = []
    for place in _places(testcase_ac.problems_folder(root) or root, 0):
        places.append(place)
        if len(places) > MAX_PROBLEMS:
            raise PackageError("a collection has at most %(most)s problems", most=MAX_PROBLEMS)
    names = Counter(as_slug(_name(location)) for location, _ in places)
    found = []
    for location, is_from_checkout in places:
        if is_from_checkout:
            path, slug = "/".join(testcase_ac.place_of(location)), testcase_ac.slug_of(location)
        else:
            below = location.relative_to(root.parent if location == root else root)
            path, slug = below.as_posix(), as_slug(_name(location))
            if names[slug] > 1 or not slug:
                slug = as_slug(str(below.with_name(_name(location))))
        path = os.fsencode(path).decode(errors="backslashreplace")
        found.append(Found(location, path, slug, is_from_checkout))
    return found


def as_slug(text: str) -> str:
    """Empty if the text has no Latin letter or digit. Of a long one, the end is kept."""
    return re.sub(r"[^a-z0-9_]+", "-", text.lower())[-_MAX_SLUG_LENGTH:].strip("-_")


def _name(location: Path) -> str:
    return location.stem if location.is_file() else location.name


def _places(folder: Path, depth: int) -> Iterator[tuple[Path, bool]]:
    """Each problem, and whether it is one of testcase.ac. No link is searched."""
    try:
        names = sorted(os.listdir(folder), key=by_number)
        is_package = any(mark in names for mark in _MARKS)
        if is_package or testcase_ac.is_problem_folder(folder):
            yield folder, not is_package
            return
    except OSError:
        yield folder, False  # so that it is listed, with the reason, among what was skipped
        return
    if depth >= MAX_DEPTH or folder.is_symlink():
        return
    for child in (folder / name for name in names if not name.startswith((".", "__MACOSX"))):
        if child.is_dir():
            yield from _places(child, depth + 1)
        elif child.suffix.lower() in _ARCHIVES and child.is_file() and _may_hold_package(child):
            yield child, False


def _may_hold_package(archive: Path) -> bool:
    try:
        with zipfile.ZipFile(archive) as opened:
            return any(name.rpartition("/")[2] in _MARKS for name in opened.namelist())
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return True  # its reader will say what is wrong with it


def _files_in(location: Path) -> list[str]:
    if not location.is_dir():
        return [str(location)]
    walk = os.walk(location)
    return sorted(os.path.join(folder, name) for folder, _, names in walk for name in names)
