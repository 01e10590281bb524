"""Advice on common slips in Java, each given only on the evidence of a run or of the compiler."""

from pansa_grader.hints.printing import Printing
from pansa_grader.languages.java.hints.compiling import compile_hints
from pansa_grader.languages.java.hints.crashes import exception_hint, run_hints
from pansa_grader.languages.java.hints.speed import with_quick_streams

PRINTING = Printing.with_semicolons(
    prints=r"System\.out\.print\w*\(",
    reads=r"\.next\w*\(|\.readLine\(",
    to_standard_error="System.err.println(...)",
    error_stream=r"System\.err",
)

__all__ = ["PRINTING", "compile_hints", "exception_hint", "run_hints", "with_quick_streams"]
