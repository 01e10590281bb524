"""Reading a host's files, so that one which cannot be read refuses its package by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pansa_problems.contents import chunks_of
from pansa_problems.package import PackageError


def read_file(path: Path) -> Iterator[bytes]:
    with unreadable_refused(path), path.open("rb") as stream:
        yield from chunks_of(stream)


@contextmanager
def unreadable_refused(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PackageError(
            "cannot read %(path)s: %(cause)s",
            path=error.filename or path,
            cause=error.strerror or error,
        ) from error
