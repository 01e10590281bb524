"""The remedy for slow Python that needs no change to the source: PyPy."""

from dataclasses import replace

from pansa_grader.languages.python.hints import wording
from pansa_grader.languages.toolkit import Speedup
from pansa_problems.languages import PYPY
from pansa_problems.package import Program


def under_pypy(program: Program) -> Speedup | None:
    if program.language == PYPY:
        return None
    return Speedup(replace(program, language=PYPY), wording.try_pypy)
