"""Says how a wrong result relates to the expected one, such as the right items in another order.

Invariant: a deviation is given only if it holds of the whole result. A result that is simply
another value has none, so no deviation gathers whatever is left over.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

from pansa_problems.bugs import Deviation
from pansa_problems.functions.comparing import function_of, outcomes
from pansa_problems.functions.portable.kinds import Function, fits
from pansa_problems.functions.portable.reading import NotLiteral, read_value
from pansa_problems.functions.portable.writing import in_order, write_value

_LARGEST_BYTES = 64 * 1024  # of a result that is looked into


def deviation_of_output(answer: bytes, output: bytes) -> Deviation | None:
    """An output's items are its words."""
    return _of_items(answer.split(), output.split()) if len(output) <= _LARGEST_BYTES else None


def deviation_of_call(
    functions: Sequence[Function], call: bytes, answer: bytes, output: bytes
) -> Deviation | None:
    """None for an input of several calls, whose results could deviate in several ways."""
    found = outcomes(call, answer, output) if len(output) <= _LARGEST_BYTES else []
    if len(found) != 1 or not (found[0].expected and found[0].actual):
        return None
    try:
        expected, actual = read_value(found[0].expected), read_value(found[0].actual)
    except NotLiteral:  # a function, a generator or another object has no literal
        return Deviation.TYPE if " object>" in found[0].actual else None
    if not fits(function_of(functions, found[0].call).returns, actual, bounded=False):
        # None is a forgotten `return` or a path that lacks one, and no mistake about types.
        return None if actual is None else Deviation.TYPE
    if type(expected) is type(actual) and isinstance(expected, list | tuple | set | dict):
        return _of_items(_items(expected), _items(actual))
    return None


def _items(container: Any) -> list[str]:
    if isinstance(container, set | dict):  # whose order means nothing
        container = in_order(container.items() if isinstance(container, dict) else container)
    return [write_value(it) for it in container]


def _of_items(expected: Sequence[Hashable], actual: Sequence[Hashable]) -> Deviation | None:
    wanted, given = Counter(expected), Counter(actual)
    if wanted == given:
        return None if expected == actual else Deviation.ORDER
    if given > wanted:
        return Deviation.EXTRA
    return Deviation.MISSING if given.keys() <= wanted.keys() else None
