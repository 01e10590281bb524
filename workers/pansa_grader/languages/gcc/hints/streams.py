"""How C and C++ print, and the remedy for slow streams in C++."""

import re
from dataclasses import replace

from pansa_grader.hints.printing import Printing
from pansa_grader.languages.toolkit import Speedup
from pansa_problems.diagnoses import Hint
from pansa_problems.messages import Message, message
from pansa_problems.package import Program

C_PRINTING = Printing.with_semicolons(
    prints=r"\b(?:printf|puts|putchar)\s*\(|\bcout\s*<<",
    reads=r"\b(?:scanf|getchar|f?gets|getline)\s*\(|\bcin\b",
    to_standard_error="fprintf(stderr, ...)",
    error_stream=r"\b(?:stderr|cerr|clog)\b",
)
CPP_PRINTING = replace(C_PRINTING, to_standard_error="std::cerr << ...")

_STREAMS = re.compile(r"\bc(?:in|out)\b")
_REMEDIES = (re.compile(r"sync_with_stdio"), re.compile(r"\btie\s*[(]"))
_STDIO = re.compile(r"\b(?:f?scanf|printf|f?puts|f?gets|getchar|putchar|fread|fwrite)\s*\(")
_ENDL = re.compile(r"<<\s*(?:std\s*::\s*)?endl\b")
_QUICK_STREAMS = """
static const bool pansa_quick_streams = std::ios::sync_with_stdio(false) | !std::cin.tie(nullptr);
"""


def with_quick_streams(program: Program) -> Speedup | None:
    """None where the program uses no stream, or where the remedy would muddle it with stdio."""
    source = program.files[program.entry]
    if not _STREAMS.search(source) or _STDIO.search(source):
        return None
    if all(remedy.search(source) for remedy in _REMEDIES) and not _ENDL.search(source):
        return None
    quick = _ENDL.sub(r"<< '\\n'", source) + "\n" + _QUICK_STREAMS
    return Speedup(replace(program, files={**program.files, program.entry: quick}), _slow_streams)


def _slow_streams(before: Message, after: str) -> Hint:
    words = message(
        "On one input your program took %(before)s, but %(after)s with quicker input and output. "
        "Start main with ios::sync_with_stdio(false); cin.tie(nullptr); and end lines with '\\n' "
        "in place of endl.",
        before=before,
        after=after,
    )
    return Hint("slow-streams", words)
