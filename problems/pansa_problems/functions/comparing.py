"""Whether a function returned the right values. This runs outside the box.

An input has one call on each line, and an output one Python literal for each call. The program can
write anything there, so a line is parsed only if it is about as large as the right value.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pansa_problems.functions.portable.kinds import Function, Kind, fits
from pansa_problems.functions.portable.reading import NotLiteral, called_name, lines_of, read_value
from pansa_problems.functions.portable.writing import in_order

_LONGEST_GROWTH = 12  # `0` may come as `-1.2345678901234567e-17`, after a comma
_MOST_FLOAT_DIGITS = 309  # `1e+308` may come as an integer


@dataclass(frozen=True)
class Outcome:
    """One call of an input, and what came of it."""

    index: int
    call: str
    expected: str | None  # None where no answer is known
    actual: str | None  # None if the call did not return


def outcomes(calls: bytes, answer: bytes | None, output: bytes) -> list[Outcome]:
    lines = lines_of(calls.decode(errors="replace"))
    expected = lines_of((answer or b"").decode(errors="replace"))
    # What follows the last line's end is unfinished, or was not written for a call.
    actual = output.decode(errors="replace").split("\n", len(lines))[:-1]
    return [
        Outcome(at, call, _nth(expected, at), _nth(actual, at)) for at, call in enumerate(lines)
    ]


def first_wrong(
    functions: Sequence[Function], calls: bytes, answer: bytes | None, output: bytes
) -> Outcome | None:
    """The first call that did not return, or returned another value than the answer has."""
    for outcome in outcomes(calls, answer, output):
        if outcome.actual is None:
            return outcome
        if answer is not None and not _is_right(function_of(functions, outcome.call), outcome):
            return outcome
    return None


def function_of(functions: Sequence[Function], call: str) -> Function:
    """The function that a valid call names."""
    name = called_name(call)
    return next((function for function in functions if function.name == name), functions[0])


def is_same(kind: Kind, expected: Any, actual: Any, tolerance: float) -> bool:
    """Whether two values that both have this type count as equal."""
    if kind.name == "union":
        members = (m for m in kind.parts if fits(m, expected, False) and fits(m, actual, False))
        return any(is_same(member, expected, actual, tolerance) for member in members)
    if kind.name == "float":
        return _is_close(expected, actual, tolerance)
    if not kind.parts:
        return type(expected) is type(actual) and bool(expected == actual)
    if len(expected) != len(actual):
        return False
    if kind.name == "dict":
        kinds: Sequence[Kind] = [Kind("record", parts=kind.parts)] * len(expected)
        expected, actual = ([(k, d[k]) for k in in_order(d)] for d in (expected, actual))
    else:
        kinds = kind.parts if kind.name == "record" else kind.parts * len(expected)
    if kind.name == "set":
        expected, actual = in_order(expected), in_order(actual)
    return all(is_same(*each, tolerance) for each in zip(kinds, expected, actual, strict=True))


def _is_right(function: Function, outcome: Outcome) -> bool:
    expected, actual = outcome.expected, outcome.actual
    if expected is None or actual is None or expected == actual:
        return expected == actual
    longest = _LONGEST_GROWTH * (len(expected) + 2) + _MOST_FLOAT_DIGITS * expected.count("e+")
    if actual.count(",") != expected.count(",") or len(actual) > longest:
        return False
    try:
        values = read_value(expected), read_value(actual)
    except NotLiteral:
        return False
    have_the_type = all(fits(function.returns, value, bounded=False) for value in values)
    return have_the_type and is_same(function.returns, *values, function.tolerance)


def _is_close(expected: float, actual: float, tolerance: float) -> bool:
    try:
        if math.isnan(expected):
            return math.isnan(actual)
        return math.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    except OverflowError:  # an integer that no float can hold
        return expected == actual


def _nth(lines: list[str], index: int) -> str | None:
    return lines[index] if index < len(lines) else None
