"""A package's files, from a folder or an archive.

Nothing outside the package is ever read, nothing is written to disk, and every limit is checked
against the listing before any content is loaded. Text files come out as UTF-8 with line feeds:
`encoding` names the encoding of those that are not Unicode, and `keep_data` leaves test data as is.
"""

import os
import posixpath
import weakref
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import IO

from pansa_problems import testcase_ac
from pansa_problems.archives import list_archive
from pansa_problems.cleaning import Cleaner, Kind
from pansa_problems.contents import Content, LazyFiles, contents_of
from pansa_problems.disk import read_file, unreadable_refused
from pansa_problems.functions.exercise import check_size
from pansa_problems.functions.packaging import function_package
from pansa_problems.listing import (
    KEEP_DATA_FILE,
    File,
    Link,
    Listing,
    is_ignored,
    left_out_notes,
    resolve,
)
from pansa_problems.package import PackageError
from pansa_problems.reader.metadata import DOMJUDGE_INI, PROBLEM_YAML
from pansa_problems.zips.judges import holds_package
from pansa_problems.zips.packaging import Choices, loose_package
from pansa_problems.zips.pairing import NoTests

_ROOT_FILES = (PROBLEM_YAML, DOMJUDGE_INI)


def read_path(
    path: Path | str,
    *,
    encoding: str | None = None,
    keep_data: bool = False,
    choices: Choices | None = None,
) -> LazyFiles:
    """The package in a folder, a `.zip` or a `.kpp`; or the one that a `.py` file stands for.

    A folder or zip that holds only loose tests is made into a package, with the `choices`.
    So is a problem's folder in a checkout of testcase.ac.
    """
    path, choices = Path(path), choices or Choices()
    left_out: list[str] = []
    with unreadable_refused(path):
        if path.is_dir():
            if holds_package([child.name + "/" * child.is_dir() for child in path.iterdir()]):
                _refuse_choices(path, choices)
                return read_folder(path, encoding=encoding, keep_data=keep_data)
            if testcase_ac.is_problem_folder(path):
                _refuse_choices(path, choices)
                return testcase_ac.read_problem(path, encoding=encoding, keep_data=keep_data)
            root = path.resolve()
            name, files = root.name, resolve(_list_folder(root, root, left_out))
        elif path.suffix.lower() == ".py":
            _refuse_choices(path, choices)
            return _read_exercise(path, encoding)
        else:
            listing = dict(list_archive(_opened(path), left_out))
            if holds_package(listing):
                _refuse_choices(path, choices)
                return _package_in(listing, left_out, encoding, keep_data)
            name, files = path.stem, resolve(listing.items())
    try:
        return loose_package(name, files, left_out, choices, encoding=encoding, keep_data=keep_data)
    except NoTests:
        raise PackageError(
            "%(path)s is not a problem package, and holds no tests named like 1.in and 1.out",
            path=path,
        ) from None


def default_slug(path: Path) -> str:
    """The slug of the problem that `read_path` has read, where none is chosen."""
    if not path.is_dir():
        return path.stem
    is_package = any((path / name).exists() for name in _ROOT_FILES)
    if not is_package and testcase_ac.is_problem_folder(path):
        return testcase_ac.slug_of(path)
    return path.resolve().name


def read_folder(
    path: Path | str, *, encoding: str | None = None, keep_data: bool = False
) -> LazyFiles:
    left_out: list[str] = []
    with unreadable_refused(path):
        root = Path(path).resolve(strict=True)
        if not any((root / name).exists() for name in _ROOT_FILES):
            raise PackageError(
                "%(path)s is not a problem package: it has no problem.yaml", path=path
            )
        contents = resolve(_list_folder(root, root, left_out))
    return _cleaned(contents, left_out, encoding, keep_data)


def read_archive(
    archive: bytes | IO[bytes], *, encoding: str | None = None, keep_data: bool = False
) -> LazyFiles:
    """The package in a zip. A file must be seekable, and stay open while the result is in use."""
    left_out: list[str] = []
    return _package_in(dict(list_archive(archive, left_out)), left_out, encoding, keep_data)


def read_upload(
    name: str, archive: IO[bytes], *, encoding: str | None = None, keep_data: bool = False
) -> LazyFiles:
    """As `read_archive`, but a zip of loose tests is made into a package with this name."""
    left_out: list[str] = []
    listing = dict(list_archive(archive, left_out))
    if holds_package(listing):
        return _package_in(listing, left_out, encoding, keep_data)
    files = resolve(listing.items())
    return loose_package(name, files, left_out, Choices(), encoding=encoding, keep_data=keep_data)


def _opened(path: Path) -> IO[bytes]:
    descriptor = os.open(path, os.O_RDONLY)
    # The files are read from the archive later, so it is closed when the last of them goes.
    archive = open(descriptor, "rb", closefd=False)  # noqa: SIM115
    weakref.finalize(archive, os.close, descriptor)
    return archive


def _refuse_choices(path: Path, choices: Choices) -> None:
    if choices != Choices():
        raise PackageError(
            "%(path)s has settings of its own; the flags for the title, limits, samples, solution "
            "and prompts are for a zip or folder of tests",
            path=path,
        )


def _package_in(
    listing: Mapping[str, File | Link], left_out: list[str], encoding: str | None, keep_data: bool
) -> LazyFiles:
    root = _package_root(listing)
    left_out += (path for path in listing if not path.startswith(root))
    inside = ((p.removeprefix(root), entry) for p, entry in listing.items() if p.startswith(root))
    return _cleaned(resolve(inside), left_out, encoding, keep_data)


def _read_exercise(path: Path, encoding: str | None) -> LazyFiles:
    check_size(path.stat().st_size)
    cleaner = Cleaner(encoding, keep_data=False)
    source = cleaner.clean(path.name, partial(read_file, path), Kind.PROGRAM)
    files = function_package(b"".join(source()).decode(errors="replace"))
    return LazyFiles(contents_of(files), cleaner.notes())


def _cleaned(
    contents: dict[str, Content], left_out: list[str], encoding: str | None, keep_data: bool
) -> LazyFiles:
    asks_to_keep_data = contents.pop(KEEP_DATA_FILE, None) is not None
    cleaner = Cleaner(encoding, keep_data or asks_to_keep_data)
    cleaned = cleaner.clean_all(contents)
    return LazyFiles(cleaned, (*cleaner.notes(), *left_out_notes(left_out)))


def _list_folder(root: Path, folder: Path, left_out: list[str]) -> Listing:
    for child in sorted(folder.iterdir()):
        path = child.relative_to(root).as_posix()
        if is_ignored(path):
            left_out.append(path)
        elif child.is_symlink():
            yield path, Link(os.path.relpath(os.path.realpath(child), folder))
        elif child.is_dir():
            yield from _list_folder(root, child, left_out)
        elif child.is_file():
            yield path, File(child.stat().st_size, partial(read_file, child))
        else:
            raise PackageError("%(path)s is neither a file, a folder nor a link", path=path)


def _package_root(listing: Mapping[str, object]) -> str:
    """The folder that wraps the package, with its slash; empty if there is none."""
    roots = {
        path.removesuffix(name)
        for path in listing
        if (name := posixpath.basename(path)) in _ROOT_FILES
    }
    if not roots:
        raise PackageError("the archive is not a problem package: it has no problem.yaml")
    outermost = min(roots, key=len)
    if not all(root.startswith(outermost) for root in roots):
        raise PackageError(
            "the archive holds several problems (%(folders)s); import one at a time",
            folders=", ".join(sorted(roots)[:3]),
        )
    return outermost
