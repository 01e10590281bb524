"""Python packages, such as numpy, that a problem lets its programs import.

A worker that has one announces it as a toolchain, so that the queue treats it like a compiler.
"""

import re
import sys
from collections.abc import Iterable

from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import Message, message

MAX_PYTHON_PACKAGES = 20  # that one problem may list

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")
_TOOLCHAIN_PREFIX = f"{DEFAULT_LANGUAGE}-"


def may_be_listed(name: str) -> bool:
    """Pansa's own packages may not: they hold the bundled problems' solutions."""
    is_ours = name.startswith("pansa_")
    return bool(_NAME.fullmatch(name)) and not is_ours and name not in sys.stdlib_module_names


def fault_in_list(names: Iterable[str]) -> Message | None:
    names = list(names)
    if len(names) > MAX_PYTHON_PACKAGES:
        return message("At most %(most)s Python packages may be listed.", most=MAX_PYTHON_PACKAGES)
    for name in names:
        if not may_be_listed(name):
            return message(
                "%(name)s cannot be listed as a Python package. Give the name that follows "
                "`import`, such as numpy. The standard library need not be listed.",
                name=name[:64],
            )
    return None


def toolchain_of(package: str) -> str:
    return _TOOLCHAIN_PREFIX + package


def package_of(toolchain: str) -> str | None:
    """The Python package that a toolchain stands for, or None if it is a language."""
    is_package = toolchain.startswith(_TOOLCHAIN_PREFIX)
    return toolchain.removeprefix(_TOOLCHAIN_PREFIX) if is_package else None


def not_installed(package: str) -> Message:
    return message(
        "This problem needs the Python package %(name)s, which is not installed here. The host "
        "can install it in the folder that PANSA_PYTHON_PACKAGES names.",
        name=package,
    )
