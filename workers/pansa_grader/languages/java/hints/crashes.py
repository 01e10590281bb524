"""Hints from the exception that ended a run."""

import re
from collections.abc import Callable

from pansa_grader import hints
from pansa_grader.languages.java.hints import wording
from pansa_grader.languages.java.stack_traces import Crash, crash_of
from pansa_grader.languages.toolkit import Version
from pansa_grader.sandbox import RunFacts
from pansa_problems.diagnoses import Hint

_HINTS_BY_EXCEPTION: dict[str, Callable[[int | None], Hint]] = {
    "ArrayIndexOutOfBoundsException": wording.index_range_somewhere,
    "IndexOutOfBoundsException": wording.index_range_somewhere,
    "StringIndexOutOfBoundsException": wording.index_range_somewhere,
    "InputMismatchException": wording.other_kind_of_value,
    "NumberFormatException": wording.other_kind_of_value,
    "NullPointerException": wording.null_value,
    "StackOverflowError": wording.thread_stack,
}
_INDEX = re.compile(r"Index (-?\d{1,10}) out of bounds for length (\d{1,10})")
_BAD_NUMBER = re.compile(r'For input string: "(.*)"')
_NO_NUMBER = ("null", "Cannot parse null string")  # by the version of Java
_READER = re.compile(r"\bnew +\w+\( *System\.in\b")
_FILE = re.compile(r"(.+?)(?: \([^()]*\))?")
_FILE_ERRORS = ("FileNotFoundException", "NoSuchFileException", "AccessDeniedException")


def exception_hint(name: str) -> Hint | None:
    """The hint that an exception's name alone supports, which is all that a hidden test shows."""
    return _HINTS_BY_EXCEPTION[name](None) if name in _HINTS_BY_EXCEPTION else None


def run_hints(
    source: str, version: Version, stdin: bytes, facts: RunFacts, answer: bytes | None
) -> list[Hint]:
    crash = crash_of(facts, source)
    if crash is None:
        return []
    if found := _from_reading(crash, source, stdin) or _from_message(crash):
        return [found]
    general = _HINTS_BY_EXCEPTION.get(crash.exception)
    return [general(crash.line)] if general else []


def _from_reading(crash: Crash, source: str, stdin: bytes) -> Hint | None:
    if _found_no_input(crash, source):
        has_several = len(_READER.findall(source)) > 1 and bool(stdin.strip())
        return (wording.several_readers if has_several else hints.end_of_input)(crash.line)
    if (crash.exception, crash.thrower) == ("NoSuchElementException", "java.util.StringTokenizer"):
        return wording.no_more_tokens(crash.line)
    if not (bad := _BAD_NUMBER.fullmatch(crash.message)):
        return None
    if not bad[1]:
        return wording.empty_text_as_number(crash.line)
    if re.fullmatch(r"-?[0-9]+", bad[1]):
        return wording.number_too_large(bad[1], crash.line)
    is_a_line = " " in bad[1] and bad[1].encode() in stdin
    return wording.not_a_number(bad[1], crash.line) if is_a_line else None


def _found_no_input(crash: Crash, source: str) -> bool:
    if crash.exception == "NoSuchElementException":
        return crash.thrower == "java.util.Scanner" and "Scanner(System.in" in source
    reads_a_line = crash.line is not None and "readLine()" in source.split("\n")[crash.line - 1]
    if crash.exception == "NullPointerException":
        is_passed_on = reads_a_line and crash.thrower == "java.util.StringTokenizer"
        return is_passed_on or 'BufferedReader.readLine()" is null' in crash.message
    return (
        crash.exception == "NumberFormatException" and crash.message in _NO_NUMBER and reads_a_line
    )


def _from_message(crash: Crash) -> Hint | None:
    if index := _INDEX.fullmatch(crash.message):
        return wording.index_range(index[1], index[2], crash.line)
    if crash.exception == "ArithmeticException" and crash.message.endswith("by zero"):
        return wording.division_by_zero(crash.line)
    if crash.exception in _FILE_ERRORS and (path := _FILE.fullmatch(crash.message)):
        return hints.local_file(path[1], crash.line)
    return None
