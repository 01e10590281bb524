"""Where a problem's folder lies in its checkout, and the files that it takes from there.

Invariant: nothing is read but the folder's own files, the files of the checkout that its links
point to, and the checkout's `testlib.h` and licence.
"""

import os
import re
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path

from pansa_problems.contents import Content
from pansa_problems.disk import read_file
from pansa_problems.listing import File, Listing, is_ignored, resolve
from pansa_problems.package import PackageError

METADATA = "metadata.yaml"

_TESTLIB = "third_party/testlib/testlib.h"
_LICENCE = "LICENSE"
_PROBLEMS_FOLDER = "testcase"
_OWN_KEY = re.compile(rb"timeLimitMs|memoryLimitMb|externalLink|isSpecialJudge")
_EXAMINED_BYTES = 4096


@dataclass(frozen=True)
class Folder:
    place: tuple[str, ...]  # such as ("boj", "1184"): the kind of problem, then its own name
    files: dict[str, Content]
    left_out: list[str]
    testlib: Content | None
    licence: Content | None


def is_problem_folder(path: Path) -> bool:
    """Whether the folder is in this format. Loose tests may have a `correct.py` too."""
    if (path / METADATA).is_file():
        with (path / METADATA).open("rb") as stream:
            # Without its zero bytes, UTF-16 shows the keys too.
            if _OWN_KEY.search(stream.read(_EXAMINED_BYTES).replace(b"\0", b"")):
                return True
    return (path / "validator.cpp").is_file() and any(path.glob("correct*"))


def slug_of(path: Path) -> str:
    """`boj-1184` for `testcase/boj/1184`."""
    return "-".join(place_of(path)).lower()


def place_of(path: Path) -> tuple[str, ...]:
    return _place(_absolute(path))


def problems_folder(root: Path) -> Path | None:
    """Where the problems are, if this is a whole checkout. Its other folders hold none."""
    is_checkout = (root / _TESTLIB).is_file() and (root / _PROBLEMS_FOLDER).is_dir()
    return root / _PROBLEMS_FOLDER if is_checkout else None


def shared_files(path: Path) -> list[Path]:
    """The files of the checkout that go with each of its problems."""
    root = _root_of(_absolute(path))
    return [root / _TESTLIB, root / _LICENCE] if root else []


def open_folder(path: Path) -> Folder:
    """Lists the folder, and reads none of its files. Raises PackageError and OSError."""
    path = _absolute(path)
    root = _root_of(path)
    left_out: list[str] = []
    files = resolve(_listing(path, root or path, left_out))
    testlib = files.pop("testlib.h", None) or _shared_file(root, _TESTLIB)
    return Folder(_place(path), files, left_out, testlib, _shared_file(root, _LICENCE))


def _root_of(path: Path) -> Path | None:
    return next((folder for folder in path.parents if (folder / _TESTLIB).is_file()), None)


def _shared_file(root: Path | None, name: str) -> Content | None:
    return partial(read_file, root / name) if root and (root / name).is_file() else None


def _absolute(path: Path) -> Path:
    """Links are not followed: a folder that links to another problem's keeps its own name."""
    return Path(os.path.abspath(path))


def _place(path: Path) -> tuple[str, ...]:
    below = tuple(takewhile(lambda name: name != _PROBLEMS_FOLDER, reversed(path.parts)))[::-1]
    if 1 < len(below) < len(path.parts):
        return below
    return (path.parent.name, path.name) if path.name.isdecimal() else (path.name,)


def _listing(path: Path, root: Path, left_out: list[str]) -> Listing:
    for child in sorted(path.iterdir()):
        if child.is_symlink() and not child.resolve().is_relative_to(root.resolve()):
            raise PackageError(
                "%(path)s is a link that leaves the package; replace it with a copy",
                path=child.name,
            )
        if is_ignored(child.name) or child.is_dir():
            left_out.append(child.name)
        elif child.is_file():
            yield child.name, File(child.stat().st_size, partial(read_file, child))
        else:
            raise PackageError("%(path)s is neither a file, a folder nor a link", path=child.name)
