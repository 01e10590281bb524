"""Hints from what a program printed in a run that ended well, in any language.

The source is only searched for text, never parsed: parsing a stranger's code is the sandbox's job.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from pansa_grader import hints
from pansa_grader.hints import may_hold_a_prompt
from pansa_grader.hints.printing import Printing
from pansa_problems.diagnoses import Hint

_NOT_AS_WRITTEN = re.compile(r"\\.|\{[^{}]*\}|%[\d.]*[a-z]")
_LIST_MARKS = frozenset("[](),'\"")
_MOST_LITERALS = 100
DECIMAL = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?")
_LAST_DIGITS = Decimal("1e-9")  # of a number's size


def output_hints(
    printing: Printing | None, source: str, stdout: str, expected: str | None
) -> list[Hint]:
    """Hints on prompts, layout and stray text. `expected` is None if it is unknown or secret."""
    if not stdout.strip():
        return [hints.no_output()] if expected is None or expected.strip() else []
    prompts, code = [], ""
    if printing:
        lines = source.split("\n")
        code = "\n".join("" if printing.unjudged_line.search(line) else line for line in lines)
        for line, prompt in _printed_literals(printing.prompt, code, stdout, expected or ""):
            prompts.append(printing.prompt_hint(prompt.strip(), line))
            stdout = stdout.replace(prompt + "\n", "").replace(prompt, "")
    found = None
    if expected is not None and expected.strip() and not _same_lines(stdout, expected):
        found = (
            _layout(stdout, expected)
            or _float_digits(stdout, expected)
            or (_debug_output(printing, code, stdout, expected) if printing else None)
        )
    if expected is not None and may_hold_a_prompt(expected, stdout):
        prompts = []
    return [*prompts[:1], found] if found else prompts[:1]


def _float_digits(stdout: str, expected: str) -> Hint | None:
    values, wanted = stdout.split(), expected.split()
    if len(values) != len(wanted):
        return None
    unequal = [pair for pair in zip(values, wanted, strict=True) if pair[0] != pair[1]]
    is_all_digits = unequal and all(_differ_in_last_digits(*pair) for pair in unequal)
    return hints.float_digits(*unequal[0]) if is_all_digits else None


def _differ_in_last_digits(one: str, other: str) -> bool:
    """Whether one is the other rounded, or they agree to nine places."""
    if not (DECIMAL.fullmatch(one) and DECIMAL.fullmatch(other)) or "." not in one + other:
        return False
    fewer, more = sorted(len(text.partition(".")[2]) for text in (one, other))
    gap = abs(Decimal(one) - Decimal(other))
    is_rounding = 0 < fewer < more and 2 * gap <= Decimal(10) ** -fewer
    return is_rounding or gap <= _LAST_DIGITS * abs(Decimal(other))


def _printed_literals(
    call: re.Pattern[str], code: str, stdout: str, expected: str
) -> Iterator[tuple[int, str]]:
    """Text given to such calls that came out more often than the answer has it, with its line."""
    pieces = (
        (match.start("text"), text)
        for match in call.finditer(code)
        for text in _NOT_AS_WRITTEN.split(match["text"])
        if text.strip()
    )
    for place, text in islice(pieces, _MOST_LITERALS):
        if stdout.count(text) > expected.count(text):
            yield code.count("\n", 0, place) + 1, text


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().split("\n")]


def _same_lines(stdout: str, expected: str) -> bool:
    return _lines(stdout) == _lines(expected)


def _layout(stdout: str, expected: str) -> Hint | None:
    for mark in _LIST_MARKS - set(expected):
        stdout = stdout.replace(mark, " ")
    values, wanted = stdout.split(), expected.split()
    # "1 23" is not "12 3", but a grid may have come out with a space after each cell, or without.
    spread = all(len(value) == 1 for value in values) or all(len(value) == 1 for value in wanted)
    if values == wanted or (spread and "".join(values) == "".join(wanted)):
        return hints.layout()
    return None


def _debug_output(printing: Printing, code: str, stdout: str, expected: str) -> Hint | None:
    if _surplus(stdout.split(), expected.split()):
        for line, label in _printed_literals(printing.label, code, stdout, expected):
            if label.strip() not in expected:
                return hints.debug_output(label.strip(), printing.to_standard_error, line)
    # With one print, surplus lines are more likely a loop that runs too far than debugging.
    prints = len(printing.call.findall(code))
    extra = [line for line in _surplus(_lines(stdout), _lines(expected)) if line]
    return (
        hints.debug_output(extra[0], printing.to_standard_error) if extra and prints > 1 else None
    )


def _surplus(items: list[str], wanted: list[str]) -> list[str]:
    """What is left of `items` without `wanted`; nothing unless it has all of them, in order."""
    missing = list(wanted)
    surplus = []
    for item in reversed(items):  # the answer is usually printed last
        if missing and item == missing[-1]:
            missing.pop()
        else:
            surplus.append(item)
    return [] if missing else surplus[::-1]
