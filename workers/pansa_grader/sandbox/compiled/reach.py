"""Works out which of the host's files a toolchain needs, and asks its commands about themselves."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator

from pansa_grader.excerpts import last_line
from pansa_grader.sandbox.compiled.toolchain import Reach
from pansa_grader.sandbox.facts import SandboxError

_ANSWER_SECONDS = 60
_MOST_LINKS = 40
_LISTED_LIBRARY = re.compile(r"^\t(\S+ => )?(/.*) \(0x", re.MULTILINE)


def of(
    *,
    folders: Iterable[str] = (),
    files: Iterable[str] = (),
    executables: Iterable[str] = (),
    libraries: Iterable[str] = (),
) -> Reach:
    """Those of these paths that exist, with the targets of their links.

    What the executables and the shared `libraries` load is added, and so is the loader.
    """
    executables, libraries = _existing(executables), _existing(libraries)
    loaded, loaders = _loaded_by([*executables, *libraries])
    return Reach(
        folders=_with_targets(_existing(folders)),
        files=_with_targets(_existing([*files, *libraries, *loaded, "/etc/ld.so.cache"])),
        executables=_with_targets([*executables, *loaders]),
    )


def ask(*command: str, check: bool = True) -> str:
    """What a trusted command prints on both its streams, when it runs outside any box."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd="/",
            env={"PATH": os.environ.get("PATH", os.defpath)},
            timeout=_ANSWER_SECONDS,
            check=check,
        )
    except subprocess.CalledProcessError as error:
        reason = last_line(error.stdout) or f"it ended with status {error.returncode}"
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = str(error)
    else:
        return os.fsdecode(done.stdout)
    raise SandboxError(f"{command[0]} does not work: {reason}")


def _existing(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if os.path.exists(path)]


def _loaded_by(paths: list[str]) -> tuple[list[str], list[str]]:
    """The shared libraries that these files need, and the loader, which is named by its path."""
    paths = sorted({os.path.realpath(path) for path in paths if os.path.isfile(path)})
    listed = _LISTED_LIBRARY.findall(ask("ldd", *paths, check=False)) if paths else []
    loaders = [path for name, path in listed if not name or name.startswith("/")]
    loaders += [name.removesuffix(" => ") for name, _ in listed if name.startswith("/")]
    return [path for _, path in listed], loaders


def _with_targets(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({step for path in paths for step in _steps(path) if os.path.exists(step)}))


def _steps(path: str) -> Iterator[str]:
    """Each name on the way from a link to its file. A box's mounts must have them all."""
    for _ in range(_MOST_LINKS):
        yield os.path.normpath(path)
        if not os.path.islink(path):
            break
        path = os.path.join(os.path.dirname(path), os.readlink(path))
    yield os.path.realpath(path)
