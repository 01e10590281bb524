"""C and C++, as GCC compiles them."""

from dataclasses import replace
from functools import partial

from pansa_grader.languages.gcc import dialects, endings, installation, sanitizing
from pansa_grader.languages.gcc.hints import compiling, crashes, streams, wording
from pansa_grader.languages.toolkit import Toolkit

C = Toolkit(
    find_runtime=partial(installation.find_compiler, dialects.C),
    exception_names=endings.NAMES,
    exception_hint=crashes.crash_hint,
    compile_hints=compiling.compile_hints,
    run_hints=crashes.run_hints,
    printing=streams.C_PRINTING,
    traceback=crashes.traceback_of,
    check_run=sanitizing.check_run,
    varying_hint=wording.varying_result,
)
CPP = replace(
    C,
    find_runtime=partial(installation.find_compiler, dialects.CPP),
    printing=streams.CPP_PRINTING,
    speedup=streams.with_quick_streams,
)
