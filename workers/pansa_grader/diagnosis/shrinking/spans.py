"""Guessing what an integer counts, from lengths alone. The validator then tests each guess."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations, groupby, islice

from pansa_grader.diagnosis.shrinking.blocks import block_bounds
from pansa_grader.diagnosis.shrinking.layouts import Layout, in_blocks, layouts
from pansa_grader.diagnosis.shrinking.text import Place, Text, integer, width

HEADER_TOKENS = 6  # a longer line is a list, in which only the first token may be a count
_NEAR_RUNS = 12
_WORD_COLUMNS = 3
_MOST_SPANS = 8
_FEW_LINES = 60
_MANY_LINES = 200


class Axis(Enum):
    LINES = auto()
    TOKENS = auto()  # of each line in the span
    CHARACTERS = auto()  # of one token in each line


@dataclass(frozen=True)
class Span:
    """A part of the input whose length follows a count."""

    axis: Axis
    rows: range
    layout: Layout
    column: int = 0  # the first token that is counted, or the token whose characters are
    rarity: int = 0  # the higher, the less likely it is that the count means this span

    def clashes_with(self, other: "Span") -> bool:
        """Whether both cannot follow one count. Only a square's rows and columns may overlap."""
        if not overlap(self.rows, other.rows):
            return False
        if (self.axis is Axis.LINES) != (other.axis is Axis.LINES):
            return False
        return not (self.axis is other.axis is Axis.CHARACTERS and self.column != other.column)

    def narrowed(self, line: list[bytes], units: Sequence[int]) -> list[bytes]:
        """One of this span's lines, with only these of its counted tokens or characters."""
        before, after = line[: self.column], self.column + self.layout.length
        if self.axis is Axis.TOKENS:
            return [*before, *(line[self.column + unit] for unit in units), *line[after:]]
        word = line[self.column]
        return [*before, bytes(word[unit] for unit in units), *line[self.column + 1 :]]


Guess = tuple[Span, ...]  # all that one count counts


def overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def possible_counts(text: Text) -> dict[Place, int]:
    """The integers that may count something, in reading order."""
    rows: Sequence[int] = range(len(text.lines))
    if len(rows) > _FEW_LINES:
        edges = (row for run in text.runs[:_FEW_LINES] for row in (run[0], run[-1]))
        rows = sorted({0, 1, 2, *edges})
    return {
        place: value
        for row in rows
        for place, value in text.numbers_in(row, _header_tokens(text, row)).items()
        if 0 < value <= len(text.data)
    }


def _header_tokens(text: Text, row: int) -> int:
    return HEADER_TOKENS if row == 0 or len(text.lines[row]) <= HEADER_TOKENS else 1


def spans_of(text: Text, place: Place) -> list[Span]:
    """What the integer at this place may count, the likeliest first."""
    row, count = place[0], int(text.token(place))
    near = {
        other: value
        for other_row in range(max(row - 1, 0), min(row + 2, len(text.lines)))
        for other, value in text.numbers_in(other_row, _header_tokens(text, other_row)).items()
        if 0 < value <= len(text.data)
    }
    factors = [value for other, value in near.items() if other[0] == row and other != place]
    options = [layout for layout in layouts(count, factors) if layout.length > 0]
    first = bisect_right(text.runs, row + 1, key=lambda run: run.stop)
    runs = [
        range(max(run.start, row + 1), run.stop) for run in text.runs[first : first + _NEAR_RUNS]
    ]
    lengths = [value for other, value in near.items() if other != place]
    spans = [
        *_in_its_line(text, place, options),
        *_of_lines(text, row, runs, options, lengths),
        *_of_tokens(text, runs, options, [count, *lengths]),
        *_of_characters(text, runs, options),
    ]
    if width(text.lines[row]) == 1 or row == 0:
        rest = range(row + 1, len(text.lines))
        for rarity, bounds in enumerate(block_bounds(text, rest, count)):
            spans.append(Span(Axis.LINES, rest, in_blocks(bounds), rarity=rarity))
    return sorted(spans, key=lambda span: (span.rarity, span.rows.start))[:_MOST_SPANS]


def guesses(spans: Sequence[Span]) -> list[Guess]:
    """The sets of spans that can follow one count together, the likeliest first."""
    sets = [
        chosen
        for size in (1, 2, 3)
        for chosen in combinations(spans, size)
        if not any(one.clashes_with(other) for one, other in combinations(chosen, 2))
    ]
    together: list[Span] = []
    for span in spans:
        if span.rarity <= 1 and not any(map(span.clashes_with, together)):
            together.append(span)
    sets.sort(key=lambda chosen: sum(span.rarity + 1 for span in chosen))
    return list(dict.fromkeys(filter(None, [tuple(together), *sets])))


def _in_its_line(text: Text, place: Place, options: list[Layout]) -> Iterator[Span]:
    row, column = place
    line, rows = text.lines[row], range(row, row + 1)
    for layout in options:
        spare = width(line) - column - 1 - layout.length
        if spare == 0:
            yield Span(Axis.TOKENS, rows, layout, column + 1, layout.rarity + (row == 0))
        elif spare > 0 and layout.rarity <= 1 and width(line) > 3:
            yield Span(Axis.TOKENS, rows, layout, column + 1 + spare, layout.rarity + 2)
            yield Span(Axis.TOKENS, rows, layout, column + 1, layout.rarity + 3)
    for at, token in enumerate(line[:HEADER_TOKENS]):
        if len(token) == options[0].length > 1 and at != column:
            yield Span(Axis.CHARACTERS, rows, options[0], at, 1 + _looks_like_a_number(token))


def _of_lines(
    text: Text, row: int, runs: list[range], options: list[Layout], lengths: list[int]
) -> Iterator[Span]:
    """The spans of lines. Alike lines may be two lists, so other counts also suggest bounds."""
    end = len(text.lines)
    starts = [run.start for run in runs]
    rarities = {start + length: 1 for start in (*starts[:2], row + 2) for length in lengths}
    rarities |= {end - length: 1 for length in lengths}
    most_rarity = 2 if end <= _MANY_LINES else 1  # among many lines, each wrong guess is slow
    rarities |= {row + 2: 1} | dict.fromkeys([*starts, *(run.stop for run in runs), end], 0)
    for layout in options:
        for start in {*rarities, end - layout.length}:
            stop = start + layout.length
            rarity = rarities.get(start, 2) + rarities.get(stop, 2)
            if row < start and stop <= end and rarity <= most_rarity:
                is_ragged = any(start < other < stop for other in starts) and layout.is_flat
                yield Span(
                    Axis.LINES, range(start, stop), layout, 0, rarity + layout.rarity + is_ragged
                )


def _of_tokens(
    text: Text, runs: list[range], options: list[Layout], lengths: list[int]
) -> Iterator[Span]:
    for run in runs:
        parts = {run[:length]: 2 for length in (*lengths, 2)} | {run[:1]: 1, run: 0}
        for layout in options:
            if width(text.lines[run.start]) == layout.length:
                for rows, rarity in parts.items():
                    yield Span(Axis.TOKENS, rows, layout, 0, rarity + layout.rarity)


def _of_characters(text: Text, runs: list[range], options: list[Layout]) -> Iterator[Span]:
    for run in runs:
        for rows, column in equal_words(text, run):
            token = text.lines[rows.start][column]
            for layout in options:
                if len(token) == layout.length > 1:
                    rarity = layout.rarity + 2 * _looks_like_a_number(token)
                    yield Span(Axis.CHARACTERS, rows, layout, column, rarity)
                    if len(rows) > 1:
                        yield Span(Axis.CHARACTERS, rows[:1], layout, column, rarity + 2)


def equal_words(text: Text, run: range) -> Iterator[tuple[range, int]]:
    """The first stretches of a run in which a column's tokens are equally long."""
    columns = len(text.lines[run.start])
    for column in range(columns if columns <= _WORD_COLUMNS else 0):
        start = run.start
        lengths = (len(text.lines[row][column]) for row in run)
        for _, alike in islice(groupby(lengths), _WORD_COLUMNS):
            yield range(start, start := start + len(list(alike))), column


def _looks_like_a_number(token: bytes) -> bool:
    return integer(token) is not None and bool(token.strip(b"01"))
