"""The languages that the grader can run. Each has a folder here, and an entry in `TOOLKITS`."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

from pansa_grader.languages.gcc import CPP, C
from pansa_grader.languages.java import JAVA
from pansa_grader.languages.python import PYTHON
from pansa_grader.languages.python.interpreters import with_packages
from pansa_grader.languages.toolkit import Toolkit
from pansa_grader.sandbox import Compiler, Runtime, Sandbox, SandboxError
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES

TOOLKITS: Mapping[str, Toolkit] = {
    "python3": PYTHON,
    "pypy3": PYTHON,
    "c": C,
    "cpp": CPP,
    "java": JAVA,
}

Command = str | os.PathLike[str]


def open_sandbox(
    layers: str = "auto",
    executables: Mapping[str, Command] = {},
    python_packages: Path | None = None,
    *,
    cache: Path | None = None,
) -> Sandbox:
    """A sandbox that runs every language that this machine has."""
    runtimes = find_runtimes(executables)
    # A package's compiled parts fit one interpreter, so PyPy gets none.
    if isinstance(python := runtimes[DEFAULT_LANGUAGE], Runtime):
        runtimes[DEFAULT_LANGUAGE] = with_packages(python, python_packages)
    return Sandbox(layers, runtimes, cache)


def find_runtimes(executables: Mapping[str, Command]) -> dict[str, Runtime | Compiler]:
    """A command that a setting names must work. One that is only on PATH is left out if not."""
    if unknown := sorted(executables.keys() - LANGUAGES.keys()):
        raise SandboxError(f"{unknown[0]} is not a language; there are {', '.join(LANGUAGES)}.")
    named = {DEFAULT_LANGUAGE: sys.executable, **executables}
    found = {}
    for name, toolkit in TOOLKITS.items():
        command = os.fspath(named.get(name, LANGUAGES[name].command))
        try:
            found[name] = toolkit.find_runtime(name, command)
        except SandboxError:
            if name in named:
                raise
    return found
