"""Chooses the modules that a fork server imports once, rather than each run for itself."""

import re
import sys

from pansa_problems.package import Program

# Importing these starts nothing, prints nothing, and keeps nothing that should differ between
# runs; `random` seeds itself again after a fork.
COMMON_MODULES = frozenset(
    """
    __future__ argparse array ast bisect cmath collections contextlib copy dataclasses datetime
    decimal enum fractions functools graphlib hashlib heapq io itertools json linecache math mmap
    numbers operator pathlib pprint queue random re signal statistics string struct textwrap
    threading traceback tracemalloc types typing unicodedata warnings
    """.split()  # noqa: SIM905
)

_IMPORT = re.compile(r"(?:^|;)[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def modules_to_preload(program: Program) -> list[str]:
    """The common modules that the program seems to import.

    A wrong guess costs only time, unless the program has a module with a standard one's name.
    """
    own = _own_modules(program)
    # Anonymous maps work only if the server has adapted `mmap`, so any mention of it counts.
    needed = {"mmap"} - own if any("mmap" in text for text in program.files.values()) else set()
    return sorted(imported_names(program) & COMMON_MODULES | needed)


def imported_names(program: Program) -> set[str]:
    """The words of its import statements, or none if it hides a standard module with its own."""
    own = _own_modules(program)
    if own & sys.stdlib_module_names:
        return set()
    words = {
        word
        for text in program.files.values()
        for match in _IMPORT.finditer(text)
        for word in re.findall(r"\w+", match[1] or match[2])
    }
    return words - own


def _own_modules(program: Program) -> set[str]:
    return {part.removesuffix(".py") for name in program.files for part in name.split("/")}
