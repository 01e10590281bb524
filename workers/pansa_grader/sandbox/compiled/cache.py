"""Keeps what was compiled for the jury, on disk, for all of one user's workers and commands.

Invariant: an entry is a folder that appears whole, by one rename, and never changes. Only this
user can enter the cache, and no box is given the right to write there.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import stat
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

MAX_BYTES = 2 << 30

_IN_USE_SECONDS = 600  # a compiler may still be reading an entry that was found so recently
_ABANDONED_SECONDS = 3600
_UNFINISHED, _LOCK = "unfinished-", ".lock"


def default_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "pansa")


def key_of(facts: object, files: Mapping[str, bytes]) -> str:
    """A name for what is built from these files. `facts` is all else that decides it, as JSON."""
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps([facts, digests], sort_keys=True).encode()).hexdigest()


def read_files(folder: Path) -> dict[str, bytes]:
    def give_up(error: OSError) -> None:
        raise error

    walk = os.walk(folder, onerror=give_up)
    paths = [Path(parent, name) for parent, _, names in walk for name in names]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class Cache:
    """Takes the first of `folders` that this user can have to itself."""

    def __init__(self, *folders: Path, max_bytes: int = MAX_BYTES) -> None:
        usable = (place for folder in folders if (place := _private_place(folder)))
        self.path = next(usable, folders[-1])
        self._max_bytes = max_bytes

    def find(self, key: str) -> Path | None:
        try:
            os.utime(self.path / key)
        except OSError:
            return None
        return self.path / key

    def read(self, key: str) -> dict[str, bytes] | None:
        with contextlib.suppress(OSError):
            if folder := self.find(key):
                return read_files(folder) or None  # a cleaner of old files leaves empty folders
        return None

    def store(self, key: str, folder: Path) -> Path:
        """Copy a folder in, unless another process was first. Raises OSError."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)  # a host may delete it at any time
        with tempfile.TemporaryDirectory(prefix=_UNFINISHED, dir=self.path) as unfinished:
            copy = shutil.copytree(folder, Path(unfinished, key), copy_function=_copy_durably)
            try:
                copy.rename(self.path / key)
            except OSError:
                if not self.find(key):
                    raise
        self._trim()
        return self.path / key

    @contextlib.contextmanager
    def making(self, key: str) -> Iterator[bool]:
        """Whether this process is the only one that is making the entry. It never waits."""
        with open(self.path / (key + _LOCK), "wb") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                yield False
            else:
                yield True

    def _trim(self) -> None:
        """Remove the entries that were used longest ago, and what killed workers left."""
        entries = []
        for path in self.path.iterdir():
            with contextlib.suppress(OSError):
                age_seconds = time.time() - path.stat().st_mtime
                if path.name.startswith(_UNFINISHED) or path.suffix == _LOCK:
                    if age_seconds > _ABANDONED_SECONDS:
                        (shutil.rmtree if path.is_dir() else os.unlink)(path)
                else:
                    size = sum(file.stat().st_size for file in path.rglob("*"))
                    entries.append((age_seconds, size, path))
        total = 0
        for age_seconds, size, path in sorted(entries):
            total += size
            is_spared = age_seconds < _IN_USE_SECONDS and total <= 2 * self._max_bytes
            if total > self._max_bytes and not is_spared:
                with contextlib.suppress(OSError):  # renamed first, so that nobody finds half of it
                    shutil.rmtree(path.rename(path.with_name(_UNFINISHED + path.name)))


def _private_place(folder: Path) -> Path | None:
    """Entries have a folder of their own, since all else that is found there gets removed."""
    place = folder.absolute() / "compiled"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        place.mkdir(0o700, exist_ok=True)
        outer, inner = folder.stat(), place.lstat()
    except OSError:
        return None
    can_be_swapped = outer.st_uid not in (0, os.geteuid()) or (
        outer.st_mode & (stat.S_IWOTH | stat.S_ISVTX) == stat.S_IWOTH
    )
    is_ours = inner.st_uid == os.geteuid() and stat.S_IMODE(inner.st_mode) & 0o777 == 0o700
    is_usable = is_ours and stat.S_ISDIR(inner.st_mode) and os.access(place, os.W_OK)
    return place.resolve() if is_usable and not can_be_swapped else None


def _copy_durably(source: str, target: str) -> None:
    """After a loss of power, a file that was not written out could pass for a whole program."""
    shutil.copyfile(source, target)
    with open(target, "rb") as file:
        os.fsync(file.fileno())
