"""The passes that drop lines, tokens and characters, with or without a count of them."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, product
from operator import eq

from pansa_grader.diagnosis.shrinking.blocks import block_bounds
from pansa_grader.diagnosis.shrinking.cuts import Cut, remains_of, with_numbers
from pansa_grader.diagnosis.shrinking.graphs import shrink_graphs
from pansa_grader.diagnosis.shrinking.layouts import in_blocks, one_each, repeated
from pansa_grader.diagnosis.shrinking.lightest import Lightest, Outcome
from pansa_grader.diagnosis.shrinking.spans import (
    HEADER_TOKENS,
    Axis,
    Guess,
    Span,
    equal_words,
    guesses,
    overlap,
    possible_counts,
    spans_of,
)
from pansa_grader.diagnosis.shrinking.subsets import Depth, keep_few
from pansa_grader.diagnosis.shrinking.text import Place, Text, integer, width

_QUICK_GUESSES = 4
_THOROUGH_GUESSES = 10
_GUESSES_WITH_REPAIRS = 4
_ALL_CROSSINGS_UP_TO = 5  # in a square this small, any row is dropped with any column
_FEW_LINES = 30
_COSTLY_REPAIRS = 3
_COSTLY_BYTES = 100_000  # a longer candidate is mended in few ways, as each takes long


class _List:
    """Items that may be dropped. The first guess that gives a valid input is held to."""

    def __init__(
        self, lightest: Lightest, counts: Sequence[Place], size: int, options: Sequence[Guess]
    ) -> None:
        self.guess: Guess | None = None
        self._lightest, self._text = lightest, lightest.text
        self._counts, self._size, self._options = counts, size, options
        self._repair = 0  # the last that gave a valid input
        self._thorough = False
        self._refused_bytes = 0

    def shorten(self, depth: Depth) -> None:
        self._thorough = depth is Depth.THOROUGH and not self._text.is_large
        keep_few(self._size, self._keep, depth)
        if self._thorough and self._lightest.data is self._text.data:
            any(map(self._lightest.keeps, self._crossings()))

    def _keep(self, kept: Sequence[int]) -> Outcome:
        if not (kept or self._counts) or self._is_hopeless():
            return Outcome.HEAVIER
        best, others = Outcome.HEAVIER, self._lightest.counts
        options = [self.guess] if self.guess else self._options
        cuts = {guess: Cut(self._text, self._counts, guess, kept, others) for guess in options}
        for guess, number, data in self._candidates(cuts):
            if (best := max(best, self._lightest.offer(data))) >= Outcome.PASSES:
                self.guess, self._repair = guess, number
                break
            self._refused_bytes += len(data)
            if self._is_hopeless():
                break
        if best is Outcome.PASSES and self._thorough and self.guess:
            further = (variation() for variation in cuts[self.guess].variations())
            return Outcome.KEPT if any(map(self._lightest.keeps, further)) else best
        return best

    def _is_hopeless(self) -> bool:
        return self.guess is None and self._text.is_too_costly(self._refused_bytes)

    def _candidates(self, cuts: dict[Guess, Cut]) -> Iterator[tuple[Guess, int, bytes]]:
        """Each guess's cut with the repair that worked last, then the likeliest with others."""
        for guess, cut in cuts.items():
            repairs = cut.repairs()
            number = self._repair if self._repair < len(repairs) else 0
            yield guess, number, repairs[number]()
        for guess, cut in islice(cuts.items(), _GUESSES_WITH_REPAIRS):
            for number, repair in enumerate(cut.repairs()):
                if number != self._repair:
                    yield guess, number, (data := repair())
                    if len(data) > _COSTLY_BYTES and (self.guess or number == _COSTLY_REPAIRS):
                        return

    def _crossings(self) -> Iterator[bytes]:
        """A square without one row and another column."""
        guess, items = self.guess or (), range(self._size)
        if len({span.axis is Axis.LINES for span in guess}) < 2 or self._size < 2:
            return
        is_small = self._size <= _ALL_CROSSINGS_UP_TO
        pairs = product(items, items) if is_small else zip(items, reversed(items), strict=True)
        for row, column in pairs:
            kept = {
                span: [at for at in items if at != (row if span.axis is Axis.LINES else column)]
                for span in guess
            }
            counts = dict.fromkeys(self._counts, self._size - 1)
            yield self._text.render(with_numbers(remains_of(self._text, kept), counts).values())


def drop_all_but_ends(lightest: Lightest) -> None:
    _Dropping(lightest, Depth.ENDS).run()


def drop_quickly(lightest: Lightest) -> None:
    _Dropping(lightest, Depth.QUICK).run()


def drop_thoroughly(lightest: Lightest) -> None:
    _Dropping(lightest, Depth.THOROUGH).run()


class _Dropping:
    def __init__(self, lightest: Lightest, depth: Depth) -> None:
        self._lightest = lightest
        self._depth, self._thorough = depth, depth is Depth.THOROUGH
        self._known: list[Span] = []  # what counts were seen to count, in the best input

    def run(self) -> None:
        lightest = self._lightest
        before = lightest.data
        # Renumbering a graph is slow, so only its cheapest tries come before plain dropping.
        if self._depth is Depth.ENDS:
            shrink_graphs(lightest, self._depth)
        self._drop_counted()
        if self._depth is not Depth.ENDS and lightest.data is before:
            shrink_graphs(lightest, self._depth)
        is_explained = self._depth is Depth.ENDS and bool(lightest.counts)
        if lightest.data is before and lightest.declared.counts is None and not is_explained:
            for span in self._uncounted(lightest.text):
                _List(lightest, (), span.layout.count, [(span,)]).shorten(self._depth)
                if lightest.data is not before:
                    return
            if self._thorough:
                any(map(lightest.keeps, self._without_stretches(lightest.text)))

    def _drop_counted(self) -> None:
        lightest = self._lightest
        lightest.counts, lightest.rows_of_characters = set(), []
        done: Place = (-1, 0)
        while True:
            text = lightest.text
            counts = {at: value for at, value in possible_counts(text).items() if at > done}
            if (declared := lightest.declared.counts) is not None:
                counts = {at: value for at, value in counts.items() if at in declared}
                lightest.counts |= declared
            for done in counts:
                self._drop_for(text, done, counts)
                if lightest.data is not text.data:
                    self._known = []
                    break
            else:
                return
            if text.is_large:  # what is left is read afresh, from its cheapest tries on
                return

    def _drop_for(self, text: Text, place: Place, counts: dict[Place, int]) -> None:
        size, lightest = counts[place], self._lightest
        is_data = self._is_known(place[0], Axis.LINES, Axis.TOKENS, Axis.CHARACTERS)
        if (is_data and self._is_known(place[0], Axis.TOKENS)) or (size < 2 and not self._thorough):
            return
        spans = spans_of(text, place)
        if is_data:  # a line of a list can count only what is in that line
            spans = [span for span in spans if place[0] in span.rows and span.rarity <= 2]
        elif place[0] > 0 and _looks_like_data(text, place[0]):
            spans = [span for span in spans if span.rarity <= self._thorough]
        if not spans or self._changes_freely(text, place, size):
            return
        most = _THOROUGH_GUESSES if self._thorough else _QUICK_GUESSES
        learnt = lightest.outlines.get(place)
        options = sorted(guesses(spans), key=lambda guess: _outline(guess) != learnt)
        options = options[: most if size > 1 else 1]  # few lists may be empty
        items = _List(lightest, [place], size, options)
        items.shorten(self._depth)
        if items.guess:
            lightest.counts.add(place)
            lightest.outlines[place] = _outline(items.guess)
            self._known += items.guess
            characters = (span.rows for span in items.guess if span.axis is Axis.CHARACTERS)
            lightest.rows_of_characters += characters
        twins = [at for at, value in counts.items() if at[0] == place[0] and value == size]
        may_be_tied = size > 1 and twins[0] == place != twins[-1]  # two sizes that must be equal
        if may_be_tied and lightest.data is text.data and (self._thorough or not items.guess):
            _List(lightest, twins, size, guesses(spans)[:2]).shorten(self._depth)

    def _changes_freely(self, text: Text, place: Place, value: int) -> bool:
        """Whether the input stays valid when this integer alone changes. It is then no count."""
        others = (text.with_numbers({place: value + step}) for step in (-1, 1))
        may_ask = not text.is_large and self._lightest.declared.counts is None
        return may_ask and any(map(self._lightest.is_valid, others))

    def _is_known(self, row: int, *axes: Axis) -> bool:
        return any(
            row in span.rows
            and span.axis in axes
            and (span.layout.is_flat or span.axis is not Axis.LINES)
            for span in self._known
        )

    def _uncounted(self, text: Text) -> Iterator[Span]:
        """Lists that end with the input, with their line or with a sentinel, and words."""
        end = len(text.lines)
        for rows in (range(end), range(end - 1), range(1, end - 1), range(1, end)):
            if len(rows) > 1 and not any(overlap(rows, span.rows) for span in self._known):
                yield Span(Axis.LINES, rows, one_each(len(rows)))
        for rows in (range(end), range(end - 1)) if (0, 0) not in self._lightest.counts else ():
            for bounds in block_bounds(text, rows, None):
                yield Span(Axis.LINES, rows, in_blocks(bounds))
        for run in text.runs[:_FEW_LINES]:
            for rows, column in equal_words(text, run):
                if len(rows) > 1 and not self._is_known(rows.start, Axis.CHARACTERS):
                    yield from _word(text, rows, column)
        for row, line in enumerate(text.lines[:_FEW_LINES]):
            rows = range(row, row + 1)
            if not self._is_known(row, Axis.TOKENS) and self._may_be_a_list(text, row):
                for length in (width(line), width(line) - 1):
                    yield Span(Axis.TOKENS, rows, one_each(length))
            if not self._is_known(row, Axis.CHARACTERS):
                for column in range(min(len(line), _FEW_LINES)):
                    yield from _word(text, rows, column)

    def _may_be_a_list(self, text: Text, row: int) -> bool:
        """Whether a line may be a list. One as wide as the line before is likelier a record."""
        is_like_the_last = row > 0 and len(text.lines[row - 1]) == len(text.lines[row])
        holds_a_count = any(row == place[0] for place in self._lightest.counts)
        return width(text.lines[row]) > 1 and not is_like_the_last and not holds_a_count

    def _without_stretches(self, text: Text) -> Iterator[bytes]:
        """The input without each stretch of lines, for cases whose bounds no guess has found."""
        lines, end = text.lines, len(text.lines)
        count = integer(lines[0][0]) if width(lines[0]) == 1 else None
        if end > _FEW_LINES or (0, 0) in self._lightest.counts:
            return
        for start in range(end):
            for stop in range(end, start, -1) if not self._is_known(start, *Axis) else ():
                if stop == end or len(lines[stop]) == len(lines[start]):
                    rest = [*lines[:start], *lines[stop:]]
                    if count and count > 1 and start > 0:
                        yield text.render([[b"%d" % (count - 1)], *rest[1:]])
                    if not self._known and count != 1:
                        yield text.render(rest)


def _outline(guess: Guess) -> Hashable:
    """What stays the same about a guess when its list gets shorter."""
    return tuple((span.axis, span.column, span.rows.start, span.layout.rarity) for span in guess)


def _looks_like_data(text: Text, row: int) -> bool:
    return width(text.lines[row]) > HEADER_TOKENS or len(text.run_at(row)) > 2


def _word(text: Text, rows: range, column: int) -> Iterator[Span]:
    token = text.lines[rows.start][column]
    if len(token) > 1 and (integer(token) is None or (len(token) > 2 and not token.strip(b"01"))):
        yield Span(Axis.CHARACTERS, rows, one_each(len(token)), column)
        for repeats in (2, 3):
            length, spare = divmod(len(token), repeats)
            if length > 1 and not spare and _is_mostly_periodic(token, length):
                yield Span(Axis.CHARACTERS, rows, repeated(length, repeats), column)


def _is_mostly_periodic(word: bytes, period: int) -> bool:
    return 2 * sum(map(eq, word, word[period:])) >= len(word) - period
