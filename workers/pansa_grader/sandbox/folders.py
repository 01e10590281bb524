"""The only files that boxes have on disk: a program's sources, and a scratch folder.

Invariant: a box can make nothing but regular files, so reading and emptying its scratch folder
follows no link and meets no folder that the worker did not make.
"""

import contextlib
import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from pansa_grader.sandbox.facts import SandboxError

MAX_SCRATCH_FILES = 1000

_PREFIX = "pansa-boxes-"
_ABANDONED_AFTER_SECONDS = 60  # a younger folder may be about to be locked


@dataclass(frozen=True)
class BoxFolders:
    program: Path
    scratch: Path | None

    def lay_program(self, files: Mapping[str, bytes]) -> None:
        _lay(self.program, files)

    def lay_scratch(self, files: Mapping[str, bytes]) -> None:
        if self.scratch is None:
            if files:
                raise ValueError("Only a box opened with scratch=True takes files.")
            return
        for entry in os.scandir(self.scratch):
            (shutil.rmtree if entry.is_dir() else os.unlink)(entry.path)
        _lay(self.scratch, files)

    def scratch_exceeds(self, max_bytes: int) -> bool:
        total = 0
        for count, path in enumerate(self._scratch_files(), 1):
            with contextlib.suppress(FileNotFoundError):
                total += path.stat().st_size
            if total > max_bytes or count > MAX_SCRATCH_FILES:
                return True
        return False

    def written(self, laid: Mapping[str, bytes]) -> dict[str, bytes]:
        """The scratch files that are new or changed."""
        found = {}
        for path in self._scratch_files():
            path.chmod(0o600)
            found[str(path.relative_to(self.scratch or ""))] = path.read_bytes()
        return {name: content for name, content in found.items() if laid.get(name) != content}

    def remove(self) -> None:
        for folder in filter(None, (self.program, self.scratch)):
            shutil.rmtree(folder, ignore_errors=True)

    def _scratch_files(self) -> Iterator[Path]:
        if self.scratch:
            for parent, _, names in os.walk(self.scratch):
                yield from (Path(parent, name) for name in names)


class Workspace:
    """Holds the folders of one sandbox's boxes. It is locked for as long as its owner lives."""

    def __init__(self) -> None:
        _remove_abandoned()
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self._lock = os.open(self.path, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_EX)

    def make_folders(self, *, scratch: bool) -> BoxFolders:
        # Landlock does not hide a file's size from one who knows its path, so names are random.
        return BoxFolders(self.make_folder(), self.make_folder() if scratch else None)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        os.close(self._lock)

    def make_folder(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="", dir=self.path))


def _remove_abandoned() -> None:
    """Clear up after workers that were killed."""
    for path in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError):
            lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                status = os.fstat(lock)
                age_seconds = time.time() - status.st_mtime
                if status.st_uid == os.geteuid() and age_seconds > _ABANDONED_AFTER_SECONDS:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(path)
            finally:
                os.close(lock)


def _lay(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts or "\0" in name:
            raise SandboxError(f"The file name {name!r} leads out of the box.")
        if len(relative.parts) > 1:
            (folder / relative.parent).mkdir(parents=True, exist_ok=True)
        (folder / relative).write_bytes(content)
