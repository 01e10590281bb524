"""Limits the files that a box can open with Landlock, which needs no package and no privilege.

Invariant: a ruleset handles every right that this kernel knows of those named here, so whatever
is not granted is refused.
"""

import functools
import os
import struct
from collections.abc import Iterator

from pansa_grader.sandbox import kernel
from pansa_grader.sandbox.folders import BoxFolders
from pansa_grader.sandbox.runtime import Installation, Role

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION, _PATH_BENEATH = 1, 1
_WRITE, _READ, _LIST, _REMOVE, _CREATE, _TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 5, 1 << 8, 1 << 14
_EXECUTE, _REMOVE_FOLDER, _CREATE_FOLDER, _MOVE = 1 << 0, 1 << 4, 1 << 7, 1 << 13
_FILE_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # how many; 16 from then on
_NETWORK_SINCE, _SCOPES_SINCE = 4, 6


@functools.cache
def version() -> int:
    """The version of the kernel's Landlock, or 0 if it has none or has it switched off."""
    try:
        return kernel.syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def build_ruleset(installation: Installation, folders: BoxFolders) -> int:
    """The descriptor of a ruleset, with which the box will restrict itself."""
    handled = (1 << _FILE_RIGHTS_BY_VERSION.get(version(), 16)) - 1
    network = 0b11 if version() >= _NETWORK_SINCE else 0  # binding and connecting
    scopes = 0b11 if version() >= _SCOPES_SINCE else 0  # abstract sockets and signals
    attributes = struct.pack("QQQ", handled, network, scopes)
    ruleset = kernel.syscall(_CREATE_RULESET, attributes, len(attributes), 0)
    try:
        for path, rights in _grants(installation, folders):
            _grant(ruleset, path, rights & handled)
    except BaseException:
        os.close(ruleset)
        raise
    return ruleset


def _grants(installation: Installation, folders: BoxFolders) -> Iterator[tuple[str, int]]:
    for folder in installation.library_folders:
        # A grant reaches everything beneath it, so packages are left out by naming all the rest.
        yield folder, _LIST
        for entry in os.scandir(folder):
            if entry.name not in installation.closed_names and not entry.is_symlink():
                yield entry.path, _READ
    for folder in installation.data_folders:
        yield folder, _READ | _LIST
    for path in (*installation.files, "/dev/urandom"):
        yield path, _READ
    for path in installation.executables:
        yield path, _READ | _EXECUTE
    yield os.devnull, _READ | _WRITE
    yield str(folders.program), _READ | _LIST
    if installation.role is Role.EXECUTABLE:
        yield str(folders.program), _EXECUTE
    if installation.role is Role.COMPILER:
        yield str(folders.scratch), _CREATE_FOLDER | _REMOVE_FOLDER | _MOVE
    if folders.scratch:
        yield str(folders.scratch), _READ | _LIST | _WRITE | _CREATE | _REMOVE | _TRUNCATE


def _grant(ruleset: int, path: str, rights: int) -> None:
    target = os.open(path, os.O_PATH)
    try:
        kernel.syscall(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, target), 0)
    finally:
        os.close(target)
