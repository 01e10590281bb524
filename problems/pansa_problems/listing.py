"""A list of files and links, checked against the limits before any content is read."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from natsort import natsort_keygen, ns

from pansa_problems.contents import Content
from pansa_problems.messages import Message, message, verbatim
from pansa_problems.package import PackageError

MAX_FILES = 50_000
MAX_FILE_BYTES = 256 << 20
MAX_TOTAL_BYTES = 2048 << 20  # a file counts once more for each link to it
MAX_ARCHIVE_BYTES = 1024 << 20
MAX_PATH_LENGTH = 400
MAX_LINK_HOPS = 16

KEEP_DATA_FILE = ".keep-data"  # where it is present, test data comes in byte for byte

_MEANINGFUL_DOT_FILES = (".timelimit", KEEP_DATA_FILE)
_POLYGON_STATEMENTS = re.compile(r"(?<![^/])statements/\.(html|pdf)(?![^/])")
_CLUTTER = re.compile(r"__pycache__|__MACOSX|Thumbs\.db|desktop\.ini|\.DS_Store|\.git.*|\._.*")
_NAMES_SHOWN = 10
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@dataclass(frozen=True)
class File:
    size_bytes: int
    content: Content


@dataclass(frozen=True)
class Link:
    target: str  # relative to the folder that holds the link


Listing = Iterable[tuple[str, File | Link]]


# Sorts 2 before 10.
by_number = natsort_keygen(alg=ns.IGNORECASE)


def is_ignored(path: str) -> bool:
    """Whether a path is a dot file with no meaning, or something that a system leaves behind."""
    if "\\" in path:  # no zip could carry the name
        return True
    names = _POLYGON_STATEMENTS.sub("", path).split("/")
    hidden = (name for name in names if name.startswith("."))
    return _is_clutter(path) or any(name not in _MEANINGFUL_DOT_FILES for name in hidden)


def left_out_notes(paths: Iterable[str]) -> tuple[Message, ...]:
    """A note that names the files which were not taken, except those that nobody would miss."""
    missed = {path for path in paths if not _is_clutter(path)}
    return (message("left out: %(files)s", files=some_of(missed)),) if missed else ()


def some_of(paths: Collection[str]) -> Message:
    """The first few paths, and how many more there are."""
    first = sorted(paths, key=by_number)[:_NAMES_SHOWN]
    shown = ", ".join(_UNPRINTABLE.sub("?", path[:MAX_PATH_LENGTH]) for path in first)
    more = len(paths) - len(first)
    if not more:
        return verbatim(shown)
    return message("%(files)s and %(count)s more", files=shown, count=more)


def resolve(listing: Listing) -> dict[str, Content]:
    """Each file's content by path, with every link replaced by what it points to."""
    contents: dict[str, Content] = {}
    total_bytes = 0
    for path, file in _Tree(listing).files():
        contents[path] = file.content
        total_bytes += file.size_bytes
        check_count(len(contents))
        if file.size_bytes > MAX_FILE_BYTES:
            raise too_large(path, MAX_FILE_BYTES)
        if total_bytes > MAX_TOTAL_BYTES:
            raise PackageError(
                "the files are larger than %(limit)s MiB together", limit=MAX_TOTAL_BYTES >> 20
            )
    return contents


def check_count(count: int) -> None:
    if count > MAX_FILES:
        raise PackageError("there are more than %(limit)s files", limit=MAX_FILES)


def too_large(path: str, max_bytes: int) -> PackageError:
    return PackageError(
        "the file %(path)s is larger than %(limit)s MiB", path=path, limit=max_bytes >> 20
    )


def _is_clutter(path: str) -> bool:
    return any(map(_CLUTTER.fullmatch, path.split("/")))


def _check_path(path: str) -> None:
    if len(path) > MAX_PATH_LENGTH:
        raise PackageError(
            "the path %(path)s… is longer than %(limit)s characters",
            path=repr(path[:60]),
            limit=MAX_PATH_LENGTH,
        )
    if _UNPRINTABLE.search(path):
        raise PackageError("the name %(path)s has an unprintable character", path=repr(path))


def _leaves(path: str) -> PackageError:
    return PackageError(
        "%(path)s is a link that leaves the package; replace it with a copy", path=path
    )


class _Tree:
    def __init__(self, listing: Listing) -> None:
        self._entries: dict[str, File | Link] = {}
        for path, entry in listing:
            _check_path(path)
            self._entries[unicodedata.normalize("NFC", path)] = entry  # macOS splits Hangul up
            check_count(len(self._entries))
        self._paths = sorted(self._entries)

    def files(self) -> Iterator[tuple[str, File]]:
        for path in self._paths:
            if next(self._below(path), None):
                raise PackageError("%(path)s is both a file and a folder", path=path)
            yield from self._expand(path, path, hops=0)

    def _expand(self, shown: str, path: str, hops: int) -> Iterator[tuple[str, File]]:
        """The files at or below `path`, named as if they were at `shown`."""
        real = self._follow(path, hops)
        entry = self._entries.get(real)
        if isinstance(entry, File):
            _check_path(shown)
            yield shown, entry
            return
        inside = list(self._below(real))
        if not inside:
            raise PackageError(
                "%(path)s is a link to %(target)s, where there is no file",
                path=path,
                target=real or ".",
            )
        for inner in inside:
            yield from self._expand(shown + inner.removeprefix(real), inner, hops + 1)

    def _follow(self, path: str, hops: int) -> str:
        pending, real = path.split("/")[::-1], list[str]()
        while pending:
            name = pending.pop()
            if name == ".." and real:
                real.pop()
            elif name == "..":
                raise _leaves(path)
            elif isinstance(link := self._entries.get("/".join([*real, name])), Link):
                if link.target.startswith("/"):
                    raise _leaves(path)
                if (hops := hops + 1) > MAX_LINK_HOPS:
                    raise PackageError("%(path)s is a link that leads in a circle", path=path)
                pending += unicodedata.normalize("NFC", link.target).split("/")[::-1]
            elif name not in ("", "."):
                real.append(name)
        return "/".join(real)

    def _below(self, folder: str) -> Iterator[str]:
        # "0" is the character after "/".
        start, end = (bisect_left(self._paths, folder + mark) for mark in "/0")
        return (self._paths[index] for index in range(start, end))
