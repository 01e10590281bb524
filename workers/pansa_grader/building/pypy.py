"""A second chance under PyPy for a foreign jury's Python, since contests set their limits for it.

A package that was written for Pansa gets none: its author has chosen its limits for CPython.
"""

from dataclasses import replace

from pansa_grader.tools import ProblemTools
from pansa_problems.languages import DEFAULT_LANGUAGE, PYPY
from pansa_problems.messages import message
from pansa_problems.package import Package, Program, Solution

ONLY_UNDER_PYPY = message("It gets its verdict under PyPy, but not under CPython.")


def under_pypy(tools: ProblemTools, program: Program) -> Program | None:
    """The same program for PyPy, or None if it is not to be tried there."""
    can_run = program.language == DEFAULT_LANGUAGE and PYPY in tools.runner.sandbox.interpreters
    return replace(program, language=PYPY) if can_run and not tools.package.strict else None


def with_pypy_reference(package: Package, reference: Program) -> Package:
    """The package whose reference, one of its solutions, gives its answers only under PyPy."""

    def moved(solution: Solution) -> Solution:
        is_reference = solution.program.name == reference.name
        return replace(solution, program=reference) if is_reference else solution

    solutions = tuple(map(moved, package.solutions))
    return replace(package, reference=reference, solutions=solutions, needs_pypy=True)
