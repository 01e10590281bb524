"""Python, as CPython and PyPy run it."""

from pansa_grader.languages.python import hints, hot_lines, interpreters, mutations, tracebacks
from pansa_grader.languages.python.hints.speed import under_pypy
from pansa_grader.languages.python.tracing import recording
from pansa_grader.languages.toolkit import Toolkit

PYTHON = Toolkit(
    find_runtime=interpreters.find_runtime,
    exception_names=tracebacks.BUILT_IN_EXCEPTIONS,
    exception_hint=hints.exception_hint,
    compile_hints=hints.compile_hints,
    run_hints=hints.run_hints,
    printing=hints.PRINTING,
    traceback=tracebacks.traceback_of,
    hot_lines=hot_lines.find_hot_lines,
    speedup=under_pypy,
    trace=recording.record,
    mutate=mutations.mutate,
)
