"""Examines a Python interpreter, and finds the files that it needs in a box."""

import marshal
import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pansa_grader.excerpts import last_line
from pansa_grader.languages.python import fork_server
from pansa_grader.languages.python.packages import PackageFolder
from pansa_grader.languages.python.preloading import COMMON_MODULES
from pansa_grader.sandbox import Installation, Runtime, confine
from pansa_grader.sandbox.facts import Interpreter, SandboxError
from pansa_problems.functions.portable import writing

_PACKAGE_FOLDERS = ("site-packages", "dist-packages")  # Pansa and its solvers may lie in these
_INSIDE = Path(__file__).with_name("inside")
_BOX_MODULES = (  # in order of import
    confine.__file__,
    writing.__file__,
    *(str(_INSIDE / name) for name in ("likeness.py", "packages.py", "program.py", "calls.py")),
    str(_INSIDE / "server.py"),
)
_SAMPLE = "import collections, math, random\nprint(2 * int(open('/dev/stdin').read()))"
_OLDEST_VERSION = (3, 9)
_SURVEY_SECONDS = 120


def find_runtime(language: str, command: str) -> Runtime:
    """Raises SandboxError if `command` is not a Python that can grade."""
    interpreter = _identify(language, command)
    return Runtime(
        interpreter, partial(_survey, interpreter), partial(fork_server.load, None), _SAMPLE
    )


def with_packages(runtime: Runtime, folder: Path | None) -> Runtime:
    """The runtime whose programs may import those of the folder's packages that they list."""
    packages = PackageFolder(folder, partial(_package_libraries, runtime.interpreter))
    load = partial(fork_server.load, packages)
    return replace(runtime, load=load, extras=packages.toolchains, extend=packages.extend)


def shared_libraries(interpreter: Interpreter, paths: Sequence[str]) -> list[str]:
    """The files that are loaded when this interpreter loads these shared libraries."""
    return list(_ask(interpreter.executable, "--libraries", *paths))


def _package_libraries(interpreter: Interpreter, paths: Sequence[str]) -> list[str]:
    try:
        return list(_ask(interpreter.executable, "--packages", *paths))
    except SandboxError as error:
        names = ", ".join(map(os.path.basename, paths))
        raise SandboxError(
            f"{interpreter.description} cannot import {names}. Install the packages of "
            f"PANSA_PYTHON_PACKAGES with that interpreter's pip. {error}"
        ) from error


def _survey(interpreter: Interpreter, spare_folder: Path, _cache: object) -> Installation:
    """`spare_folder` takes the bytecode of a standard library that came without any."""
    executable = interpreter.executable
    folders, zone_folders, libraries, server_code = _ask(executable, *_BOX_MODULES)
    bytecode_folder = None
    if _lacks_bytecode(folders, interpreter):
        bytecode_folder = str(spare_folder)
        spare_folder.mkdir(exist_ok=True)
        _import_common_modules(executable, bytecode_folder)
        folders.append(bytecode_folder)
    files = {os.path.normpath(path) for path in (*libraries, "/etc/ld.so.cache")}
    return Installation(
        command=fork_server.command(executable, bytecode_folder),
        environment=fork_server.ENVIRONMENT,
        server_code=server_code,
        library_folders=_outside(folders, folders),
        closed_names=_PACKAGE_FOLDERS,
        data_folders=_outside(zone_folders, folders),
        files=_outside(filter(os.path.isfile, files), folders),
    )


def _lacks_bytecode(folders: list[str], interpreter: Interpreter) -> bool:
    """Container images often lack it, and every box would then compile `re` and the like anew."""
    pattern = "__pycache__/{}.*{}{}.pyc"
    return any(
        Path(folder, f"{name}.py").exists()
        and not any(Path(folder).glob(pattern.format(name, *interpreter.version)))
        for folder in folders
        for name in ("enum", "fractions", "functools", "heapq", "random", "typing")
    )


def _import_common_modules(executable: str, bytecode_folder: str) -> None:
    script = "import ctypes, sys\nfor name in sys.argv[1:]: __import__(name)"
    options = ["-X", f"pycache_prefix={bytecode_folder}", "-c", script]
    _run(executable, *options, *sorted(COMMON_MODULES))


def _outside(paths: Iterable[str], folders: list[str]) -> tuple[str, ...]:
    beneath = tuple(folder + os.sep for folder in folders)
    return tuple(sorted(path for path in paths if not path.startswith(beneath)))


def _identify(language: str, command: str) -> Interpreter:
    path = shutil.which(command)
    if path is None:
        raise SandboxError(f"The interpreter for {language}, {command}, is not installed.")
    interpreter = Interpreter(language, *_ask(os.path.abspath(path)))
    if interpreter.version < _OLDEST_VERSION:
        raise SandboxError(f"{command} is {interpreter.description}; grading needs 3.9 or later.")
    return interpreter


def _ask(executable: str, *args: str) -> Any:
    answer = _run(executable, "-B", str(_INSIDE / "survey.py"), *args)
    try:
        return marshal.loads(answer)
    except (EOFError, ValueError):
        raise SandboxError(f"{executable} is not a Python interpreter.") from None


def _run(executable: str, *args: str) -> bytes:
    try:
        return subprocess.run(
            [executable, "-S", "-s", *args],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd="/",
            env={"PATH": os.defpath},
            timeout=_SURVEY_SECONDS,
            check=True,
        ).stdout
    except subprocess.CalledProcessError as error:
        reason = last_line(error.stderr)
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = str(error)
    raise SandboxError(
        f"{executable} does not work as a Python interpreter: {reason or 'it failed'}"
    )
