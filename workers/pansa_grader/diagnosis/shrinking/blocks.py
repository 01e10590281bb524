"""Guessing where each of several cases begins, when their lengths differ.

Nothing is run for this. A guess is offered only if it accounts for every line.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from pansa_grader.diagnosis.shrinking.text import Text, integer

_MOST_GUESSES = 3
_MOST_STEPS = 300_000  # blocks that are walked over, by all rules together
_SUMS = ((0,), (1,), (0, 1), (2,), (0, 0), (1, 2), (0, 2), (0, 1, 2))


@dataclass(frozen=True)
class _Part:
    """A stretch of `fixed` lines, and as many more as some integers of one of its lines say."""

    fixed: int
    columns: tuple[int, ...]
    row: int = 0


_SIMPLE = [_Part(fixed, (column,)) for fixed in (1, 2, 0) for column in (0, 1)]
_RULES: list[tuple[_Part, ...]] = [
    *((_Part(fixed, sum_, row),) for row in (0, 1) for fixed in (1, 2, 3, 0, 4) for sum_ in _SUMS),
    *product(_SIMPLE, _SIMPLE),
]


def block_bounds(text: Text, rows: range, count: int | None) -> list[list[int]]:
    """Ways to split these lines into `count` blocks, or into any number if it is None.

    Each way lists the first line of every block, and then the end of the last.
    """
    found: list[list[int]] = []
    if count == 1 or len(rows) <= max(count or 0, 2):
        return found
    for bounds in _guesses(text, rows, count):
        blocks = len(bounds) - 1
        fits = 1 < blocks < len(rows) and bounds[-1] == rows.stop and count in (None, blocks)
        if fits and bounds not in found:
            found.append(bounds)
        if len(found) == _MOST_GUESSES:
            break
    return found


def _guesses(text: Text, rows: range, count: int | None) -> Iterator[list[int]]:
    steps_left = _MOST_STEPS
    for rule in _RULES:
        bounds = _walk(text, rows, rule, min(count or len(rows), steps_left))
        steps_left -= len(bounds)
        if bounds[-1] == rows.stop:
            yield bounds
    for length in (2, 3) if count is None else ():
        if len(rows) % length == 0:
            yield [*rows[::length], rows.stop]
    lines = text.lines
    first, last = lines[rows[0]], lines[rows[-1]]
    yield [row for row in rows if len(lines[row]) == len(first)] + [rows.stop]
    yield [rows.start] + [row + 1 for row in rows if lines[row] == last]
    yield [rows.start] + [row for row in rows[1:] if lines[row] == [b""]] + [rows.stop]


def _walk(text: Text, rows: range, rule: tuple[_Part, ...], most: int) -> list[int]:
    """The bounds that the rule gives, as far as it fits the lines."""
    bounds = [rows.start]
    while (row := bounds[-1]) < rows.stop:
        if len(bounds) > most or len(text.lines[row]) != len(text.lines[rows.start]):
            break
        for part in rule:
            line = text.lines[row + part.row] if row + part.row < rows.stop else []
            values = [integer(line[at]) if at < len(line) else None for at in part.columns]
            if any(value is None or value < 0 for value in values):
                return bounds
            row += part.fixed + sum(filter(None, values))
        if row == bounds[-1]:
            break
        bounds.append(row)
    return bounds
