"""Java, as a JDK with HotSpot runs it."""

from pansa_grader.languages.java import hints, runtime, stack_traces
from pansa_grader.languages.toolkit import Toolkit

JAVA = Toolkit(
    find_runtime=runtime.find_runtime,
    exception_names=stack_traces.KNOWN_EXCEPTIONS,
    exception_hint=hints.exception_hint,
    compile_hints=hints.compile_hints,
    run_hints=hints.run_hints,
    printing=hints.PRINTING,
    traceback=stack_traces.traceback_of,
    speedup=hints.with_quick_streams,
)
