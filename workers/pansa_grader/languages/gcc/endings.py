"""Names what ended a C or C++ program: a want of memory, an uncaught exception, or a signal."""

import re
import signal
import struct
from dataclasses import replace

from pansa_grader.languages.gcc.commands import PROGRAM_FILE
from pansa_grader.sandbox import OUT_OF_MEMORY, Ending, RunFacts
from pansa_grader.sandbox.compiled.toolchain import Built
from pansa_problems.limits import Limits

_SIGNALS = {
    number.value: number.name
    for number in (
        *(signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGABRT),
        *(signal.SIGILL, signal.SIGTRAP, signal.SIGSYS),
    )
}
_EXCEPTIONS = {
    f"std::{name}"
    for name in (
        *("exception", "logic_error", "invalid_argument", "domain_error", "length_error"),
        *("out_of_range", "runtime_error", "range_error", "overflow_error", "underflow_error"),
        *("system_error", "regex_error", "bad_cast", "bad_array_new_length", "bad_function_call"),
        *("bad_optional_access", "bad_variant_access", "bad_any_cast", "bad_weak_ptr"),
    )
}
NAMES = frozenset({*_SIGNALS.values(), *_EXCEPTIONS})

_UNCAUGHT = re.compile(rb"terminate called after throwing an instance of '([^'\n]+)'")
_NOTES_OF_NO_MEMORY = ("failed-allocation", "stack-overflow")  # from support.c
_LOADER_FAILED = 127
_PT_LOAD = 1


def read_ending(facts: RunFacts, built: Built, limits: Limits) -> RunFacts:
    return replace(facts, exception=_name(facts, built, limits))


def _name(facts: RunFacts, built: Built, limits: Limits) -> str | None:
    is_signalled = facts.ending is Ending.SIGNALLED
    if not is_signalled and not (facts.ending is Ending.EXITED and facts.status):
        return None  # a program may do without the memory that it was refused
    note = facts.exception
    if note in _NOTES_OF_NO_MEMORY:
        return OUT_OF_MEMORY
    # Once a program has started, support.c leaves a note of any SIGSEGV.
    did_not_start = not note and facts.status == (
        signal.SIGSEGV if is_signalled else _LOADER_FAILED
    )
    if did_not_start and _loaded_bytes(built.files[PROGRAM_FILE]) > limits.memory_kib * 1024:
        return OUT_OF_MEMORY
    if not is_signalled:
        return None
    if facts.status == signal.SIGABRT and (thrown := _UNCAUGHT.findall(facts.stderr)):
        name: str = thrown[-1].decode(errors="replace")
        if name == "std::bad_alloc":
            return OUT_OF_MEMORY
        if name in _EXCEPTIONS:
            return name
    return _SIGNALS.get(facts.status)


def _loaded_bytes(elf: bytes) -> int:
    """The size in memory of an executable's code and static data."""
    try:
        start, size, count = struct.unpack_from("<Q14xHH", elf, 32)
        segments = [struct.unpack_from("<I36xQ", elf, start + at * size) for at in range(count)]
    except (struct.error, OverflowError):
        return 0
    return sum(memory_bytes for kind, memory_bytes in segments if kind == _PT_LOAD)
