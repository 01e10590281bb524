"""Limits the files that a box can open with bubblewrap: it sees only what is mounted for it.

Invariant: every mount but the scratch folder is read-only, so no run leaves a file for the next.
"""

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pansa_grader.sandbox.folders import BoxFolders
from pansa_grader.sandbox.runtime import Installation

PROGRAM_FOLDER = "/program"
_SCRATCH_FOLDER = "/scratch"
_CROWD = 8
_ISOLATION = ("--unshare-all", "--as-pid-1", "--cap-drop", "ALL", "--hostname", "box")


def find() -> str | None:
    return shutil.which("bwrap")


def command(installation: Installation, folders: BoxFolders, *, alone: bool) -> list[str]:
    """The words that go before the server's command. `alone` means without Landlock."""
    steps = [*_interpreter(_as_one(installation), alone), *_devices(), *_own_folders(folders)]
    if alone:
        steps += _covers_for_proc()
    steps += [("--remount-ro", "/proc"), ("--remount-ro", "/")]
    return [find() or "bwrap", *_ISOLATION, *(word for step in steps for word in step), "--"]


def _as_one(installation: Installation) -> Installation:
    """All that is to be mounted: a toolchain's files, and those of its launcher's interpreter."""
    python = installation.starts_on
    if python is None:
        return installation
    folders = {*installation.data_folders, *filter(os.path.isdir, installation.executables)}
    beneath = tuple(folder + os.sep for folder in (*folders, *python.library_folders))
    files = {*python.files, *installation.files, *installation.executables} - folders
    return replace(
        python,
        data_folders=tuple(sorted(it for it in folders if not it.startswith(beneath))),
        files=tuple(sorted(it for it in files if not it.startswith(beneath))),
    )


def _interpreter(installation: Installation, alone: bool) -> Iterator[tuple[str, ...]]:
    files = installation.files if alone else _in_few_mounts(installation.files)
    closed = [
        path
        for folder in installation.library_folders
        for path in (os.path.join(folder, name) for name in installation.closed_names)
        if os.path.isdir(path) and not os.path.islink(path)
    ]
    for path in (*files, installation.command[0], *installation.library_folders):
        yield "--ro-bind", path, path
    for path in closed:
        yield "--tmpfs", path
    for path in installation.data_folders:  # one may lie in a closed folder, as numpy may
        yield "--ro-bind", path, path
    for path in closed:
        yield "--remount-ro", path


def _in_few_mounts(files: tuple[str, ...]) -> tuple[str, ...]:
    """Mounts are slow, so a folder of many shared libraries goes in whole: Landlock sorts them."""
    counts = Counter(map(os.path.dirname, files))
    crowded = [folder for folder, count in counts.items() if count >= _CROWD]
    return *crowded, *(path for path in files if os.path.dirname(path) not in crowded)


def _devices() -> Iterator[tuple[str, ...]]:
    for device in (os.devnull, "/dev/urandom"):
        yield "--dev-bind", device, device
    yield "--proc", "/proc"  # for the links below
    yield "--symlink", "/proc/self/fd", "/dev/fd"
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        yield "--symlink", f"/proc/self/fd/{descriptor}", f"/dev/{name}"


def _covers_for_proc() -> Iterator[tuple[str, ...]]:
    """Hide what /proc tells of the host; where Landlock is in use, it does that."""
    for entry in os.scandir("/proc"):
        if entry.name.isdigit() or entry.is_symlink():
            continue
        if entry.is_dir():
            yield "--tmpfs", entry.path, "--remount-ro", entry.path
        else:
            yield "--ro-bind", os.devnull, entry.path


def _own_folders(folders: BoxFolders) -> Iterator[tuple[str, ...]]:
    yield "--ro-bind", str(folders.program), PROGRAM_FOLDER
    if folders.scratch:
        yield "--bind", str(folders.scratch), _SCRATCH_FOLDER
    yield "--chdir", _SCRATCH_FOLDER if folders.scratch else PROGRAM_FOLDER
