"""Advice on common slips, each given only on the evidence of a run or of the compiler."""

from pansa_grader.languages.python.hints.compiling import compile_hints
from pansa_grader.languages.python.hints.crashes import exception_hint
from pansa_grader.languages.python.hints.outputs import PRINTING
from pansa_grader.languages.python.hints.runs import run_hints

__all__ = ["PRINTING", "compile_hints", "exception_hint", "run_hints"]
