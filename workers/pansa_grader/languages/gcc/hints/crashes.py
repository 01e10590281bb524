"""How a C or C++ program died, from its signal and from what the standard library last said.

The program can write anything to standard error, so only line numbers that its source has are
believed.
"""

import re
import signal

from pansa_grader.excerpts import end_of
from pansa_grader.languages.gcc.hints import wording
from pansa_grader.languages.toolkit import Version
from pansa_grader.sandbox import Ending, RunFacts
from pansa_problems.diagnoses import Hint

UNCAUGHT = re.compile(r"terminate called after throwing an instance of '(.{1,200})'\n(  what.*\n)?")
FAILED_ASSERT = re.compile(
    r"(?<![\w.-])main\.(?:c|cpp):(\d{1,9}): .{1,300}?: Assertion `(.{1,1000})' failed\.\n"
)


def crash_hint(name: str) -> Hint | None:
    """The hint that a crash's name alone supports, which is all that a hidden test shows."""
    if name.startswith("std::"):
        return wording.uncaught_exception(name)
    return wording.signal(name) if name in wording.SIGNALS else None


def run_hints(
    source: str, version: Version, stdin: bytes, facts: RunFacts, answer: bytes | None
) -> list[Hint]:
    if facts.ending is Ending.EXITED:
        return [wording.exit_status(facts.status)] if facts.status else []
    if thrown := _abort_message(UNCAUGHT, facts):
        return [wording.uncaught_exception(thrown[1])]
    if failed := _abort_message(FAILED_ASSERT, facts):
        return [wording.failed_assert(own_line(failed[1], source))]
    found = crash_hint(facts.exception or "")
    return [found] if found else []


def traceback_of(facts: RunFacts, source: str) -> str | None:
    """A compiled program leaves no traceback, but the standard library may say why it aborts."""
    said = _abort_message(UNCAUGHT, facts) or _abort_message(FAILED_ASSERT, facts)
    return said[0] if said else None


def own_line(number: str, source: str) -> int | None:
    return int(number) if 1 <= int(number) <= source.count("\n") + 1 else None


def _abort_message(pattern: re.Pattern[str], facts: RunFacts) -> re.Match[str] | None:
    is_abort = facts.ending is Ending.SIGNALLED and facts.status == signal.SIGABRT
    return pattern.search(end_of(facts.stderr)) if is_abort else None
