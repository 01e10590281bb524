"""Keeping some of the items that a count counts, and mending the numbers that depend on them."""

from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial

from pansa_grader.diagnosis.shrinking.spans import HEADER_TOKENS, Axis, Guess, Span
from pansa_grader.diagnosis.shrinking.text import Place, Text, integer, width

Remains = dict[int, list[bytes]]  # the lines that remain, by their row in the input before the cut
Rename = Callable[[int], int]
_HEADER_LINES = 3


def remains_of(text: Text, kept: Mapping[Span, Sequence[int]]) -> Remains:
    """The input with only these items of each span. Its lines are shared: replace, never change."""
    rows: list[int] = []
    start = 0
    for span in sorted(kept, key=lambda span: span.rows.start):
        if span.axis is Axis.LINES:
            rows += range(start, span.rows.start)
            rows += [span.rows.start + unit for unit in span.layout.units(kept[span])]
            start = span.rows.stop
    remains = {row: text.lines[row] for row in (*rows, *range(start, len(text.lines)))}
    for span, items in kept.items():
        if span.axis is not Axis.LINES:
            units = span.layout.units(items)
            for row in remains if len(remains) < len(span.rows) else span.rows:
                if row in remains and row in span.rows:
                    remains[row] = span.narrowed(remains[row], units)
    return remains


def with_numbers(remains: Remains, changes: Mapping[Place, int]) -> Remains:
    remains = remains.copy()
    for (row, column), value in changes.items():
        if column < len(remains.get(row, ())):
            remains[row] = [*remains[row][:column], b"%d" % value, *remains[row][column + 1 :]]
    return remains


def renamed(line: list[bytes], rename: Rename, first: int = 0) -> list[bytes]:
    """The line with its integers, from token `first` on, renamed."""
    return line[:first] + [
        token if (value := integer(token)) is None else b"%d" % rename(value)
        for token in line[first:]
    ]


def counts_what_follows(text: Text, row: int) -> bool:
    """Whether a line is one integer that looks like the count of a further list."""
    line, rest = text.lines[row], len(text.lines) - row - 1
    if width(line) > 1 or not rest or (value := integer(line[0])) is None:
        return False
    following = text.lines[row + 1]
    if value == rest or value == width(following) > 1:
        return True
    return width(following) > 1 and value == len(text.run_at(row + 1))


class Cut:
    """An input with only the `kept` items of a list, and with that list's `counts` lowered.

    `others` are the places of other lists' counts, which no repair may change.
    """

    def __init__(
        self,
        text: Text,
        counts: Sequence[Place],
        guess: Guess,
        kept: Sequence[int],
        others: Collection[Place] = (),
    ) -> None:
        self._text, self._counts, self._size = text, counts, guess[0].layout.count
        self._fixed = {*counts, *others}
        self._guess, self._kept = guess, kept
        self._remains = remains_of(text, dict.fromkeys(guess, kept))

    def repairs(self) -> list[Callable[[], bytes]]:
        """Ways to make the cut valid, the one that changes least first. Each is made when called.

        They come in the same order for every cut of one list, so a caller may remember a place.
        """
        plain = partial(self._finished, self._remains, {})
        if not self._counts or not self._kept:
            return [plain]
        shifted, capped = self._shifted, self._capped
        return [
            plain,
            lambda: self._renaming(shifted),
            lambda: self._renaming(shifted, own=shifted),
            lambda: self._renaming(shifted, own=self._ranks()),
            lambda: self._renaming(shifted, header=shifted),
            lambda: self._renaming(shifted, first=1),
            lambda: self._renaming(capped, own=capped),
            lambda: self._renaming(capped, own=capped, header=capped),
            *self._with_parameters(capped),
            *self._with_parameters(self._lowered),
        ]

    def variations(self) -> list[Callable[[], bytes]]:
        """Further valid forms of a valid cut, in which values keep in step with the items."""
        if not self._counts or not self._kept:
            return []
        in_step = self._with_parameters(self._lowered) if len(self._kept) == self._size - 1 else []
        return [
            lambda: self._renaming(self._shifted),
            lambda: self._renaming(self._shifted, header=self._shifted, first=1),
            *in_step,
        ]

    def _with_parameters(self, change: Rename) -> list[Callable[[], bytes]]:
        changes = {place: change(value) for place, value in self._parameters.items()}
        each = ({place: value} for place, value in changes.items())
        return [partial(self._finished, self._remains, some) for some in (*each, changes)]

    @cached_property
    def _parameters(self) -> dict[Place, int]:
        """The other positive integers at the count, which it often bounds."""
        text, first = self._text, self._counts[0][0]
        found: dict[Place, int] = {}
        for row in range(first, min(first + _HEADER_LINES, len(text.lines))):
            if self._is_own(row) or width(text.lines[row]) > HEADER_TOKENS:
                break
            found |= text.numbers_in(row)
        return {at: value for at, value in found.items() if value > 0 and at not in self._fixed}

    def _is_own(self, row: int) -> bool:
        return any(row in span.rows for span in self._guess)

    @cached_property
    def _first_name(self) -> int:
        """Items are numbered from 1, unless there is a 0, and no value is as high as the count."""
        times = self._text.token_counts
        return 0 if times[b"0"] and times[b"%d" % self._size] <= len(self._counts) else 1

    def _shifted(self, value: int) -> int:
        """An item's new number. A dropped item takes that of the kept one before it."""
        first = self._first_name
        if not first <= value < self._size + first:
            return value
        return max(bisect_right(self._kept, value - first) - 1, 0) + first

    def _capped(self, value: int) -> int:
        return min(value, len(self._kept)) if value <= self._size else value

    def _lowered(self, value: int) -> int:
        return max(value - self._size + len(self._kept), 1)

    def _ranks(self) -> Rename:
        """The renaming that makes what is left of a permutation one again."""
        below = self._counts[0][0]
        own = (line for row, line in self._remains.items() if row > below and self._is_own(row))
        values = {value for line in own for value in map(integer, line) if value is not None}
        ranks = {value: rank for rank, value in enumerate(sorted(values), self._first_name)}
        return lambda value: ranks.get(value, value)

    def _renaming(
        self,
        others: Rename,
        *,
        own: Rename | None = None,
        header: Rename | None = None,
        first: int = 0,
    ) -> bytes:
        """Rename in the lines below the count: `own` in its spans, and `others` in the rest."""
        below = self._counts[0][0]
        remains = self._remains.copy()
        for row, line in self._remains.items():
            if row > below and self._is_own(row):
                remains[row] = renamed(line, own) if own else line
            elif row > below and not counts_what_follows(self._text, row):
                remains[row] = renamed(line, others, first if len(line) > 1 else 0)
        beside = {at: value for at, value in self._parameters.items() if at[0] == below}
        changes = {at: header(value) for at, value in beside.items()} if header else {}
        return self._finished(remains, changes)

    def _finished(self, remains: Remains, changes: Mapping[Place, int]) -> bytes:
        counts = dict.fromkeys(self._counts, len(self._kept))
        return self._text.render(with_numbers(remains, {**changes, **counts}).values())
