"""The passes that bring an input's integers nearer to zero."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations

from pansa_grader.diagnosis.shrinking.lightest import Lightest, Outcome, halvings
from pansa_grader.diagnosis.shrinking.text import Place, integer

_MOST_IN_PAIRS = 6
_MOST_VALUES_BISECTED = 10  # among more, lowering each a little costs many runs and helps no reader
_FIRST_VALUES = 40  # of a lone integer, which are always tried in order
_NEIGHBOURS = 8  # of a lone integer, tried on each side of the boundary that a bisection found
_LONGEST_SCAN = 2000
_DOUBLED_UP_TO = 16
_MOST_REFUSALS = 12
_TOKEN = re.compile(rb"\S+")
_DIGITS = re.compile(rb"(?<![0-9.])[1-9][0-9]{0,17}(?![0-9])")


def _free(lightest: Lightest) -> dict[Place, int]:
    """The integers that are neither counts, nor rows of digits, nor zero already."""
    return {
        place: value
        for place, value in lightest.text.numbers.items()
        if value
        and place not in lightest.counts
        and not any(place[0] in rows for rows in lightest.rows_of_characters)
    }


def _set(lightest: Lightest, places: Iterable[Place], value: int) -> Outcome:
    return lightest.offer(lightest.text.with_numbers(dict.fromkeys(places, value)))


def lower_parameters(lightest: Lightest) -> None:
    """Lower the declared parameters first: one such as a number of steps may make runs slow."""
    for place in lightest.declared.parameters:
        is_there = place[0] < len(lightest.text.lines)
        if is_there and (value := lightest.text.numbers_in(place[0]).get(place)):
            _lower(lightest, [place], value)


def clear_numbers(lightest: Lightest) -> None:
    """Set ever shorter stretches of integers to 0, or to 1 where 0 is not allowed."""
    places = list(_free(lightest))
    refusals = 0  # of zeros, in a row
    for count in (len(places), *halvings(len(places))) if len(places) > 1 else ():
        for start in range(0, len(places), count):
            stretch = places[start : start + count]
            if refusals == _MOST_REFUSALS or _set(lightest, stretch, 0) is Outcome.INVALID:
                refusals = min(refusals + 1, _MOST_REFUSALS)
                _set(lightest, stretch, 1)
            else:
                refusals = 0


def lower_all(lightest: Lightest) -> None:
    """Replace the integers by their ranks, or divide them: often only order or ratios matter."""
    free = _free(lightest)
    for least in (0, 1):
        ranks = {
            size: rank for rank, size in enumerate(sorted(set(map(abs, free.values()))), least)
        }
        ranked = {place: _signed_like(value, ranks[abs(value)]) for place, value in free.items()}
        if lightest.keeps(lightest.text.with_numbers(ranked)):
            return
    for divisor in (1000, 10, 2):
        while lightest.keeps(lightest.text.with_numbers(_divided(_free(lightest), divisor))):
            pass


def _divided(numbers: dict[Place, int], divisor: int) -> dict[Place, int]:
    return {at: _signed_like(value, abs(value) // divisor or 1) for at, value in numbers.items()}


def lower_each(lightest: Lightest) -> None:
    """Lower each integer. Equal ones go together first, as a failure may need them equal."""
    equals: dict[int, list[Place]] = {}
    for place, value in _free(lightest).items():
        equals.setdefault(value, []).append(place)
    lower = _lower if len(equals) <= _MOST_VALUES_BISECTED else _lower_roughly
    for value, places in equals.items():
        if len(places) > 1:
            lower(lightest, places, value)
    for place, value in _free(lightest).items():
        lower(lightest, [place], value)


def _lower(lightest: Lightest, places: Sequence[Place], value: int) -> None:
    _bisect(partial(_set, lightest, places), value)


def _bisect(offer: Callable[[int], Outcome], value: int) -> None:
    """Climb from zero, where runs are cheap, to the first failure; then bisect below it."""
    if value < 0 and offer(-value) is Outcome.KEPT:
        value = -value
    passing, failing = -1, abs(value)
    while failing - passing > 1:
        step = max(passing * (2 if passing < _DOUBLED_UP_TO else 8), passing + 1)
        size = min(step, (passing + failing + 1) // 2)
        if offer(_signed_like(value, size)) is Outcome.KEPT:
            failing = size
        else:
            passing = size


def _lower_roughly(lightest: Lightest, places: Sequence[Place], value: int) -> None:
    sizes = (1, abs(value) // 100, abs(value) // 10)
    any(_set(lightest, places, _signed_like(value, size)) is Outcome.KEPT for size in sizes)


def lower_within_words(lightest: Lightest) -> None:
    """Lower the integers that are parts of tokens, as in `3/40`, `f(12)` and `250.5`."""
    if lightest.text.is_large or lightest.rows_of_characters:
        return
    spans = [
        digits.span()
        for token in _TOKEN.finditer(lightest.data)
        if not token[0].isdigit() and integer(token[0]) is None
        for digits in _DIGITS.finditer(lightest.data, *token.span())
    ]
    # The last comes first, so that a shorter integer moves none that is still to do.
    for start, stop in reversed(spans) if len(spans) <= _MOST_VALUES_BISECTED else ():
        data = lightest.data
        _bisect(partial(_set_between, lightest, data[:start], data[stop:]), int(data[start:stop]))


def _set_between(lightest: Lightest, before: bytes, after: bytes, value: int) -> Outcome:
    return lightest.offer(b"%b%d%b" % (before, value, after))


def lower_together(lightest: Lightest) -> None:
    """Lower several integers at once, as they may bound each other or keep a difference."""
    places = [place for place, value in _free(lightest).items() if value > 0]
    pairs = combinations(places, 2) if len(places) <= _MOST_IN_PAIRS else ()
    for group in (places, *pairs) if len(places) > 1 else ():
        while any(
            lightest.keeps(lightest.text.with_numbers(dict(zip(group, values, strict=True))))
            for values in _lowered([lightest.text.numbers[place] for place in group])
        ):
            pass


def _lowered(values: list[int]) -> Iterator[list[int]]:
    least = min(values)
    for cap in (1, 2, 4):
        yield [min(value, cap) for value in values]
    for amount in (least, least - 1, least // 2, least // 8, 1) if least else ():
        yield [value - amount for value in values]
    yield [(value + 1) // 2 for value in values]


def find_least(lightest: Lightest) -> None:
    """Lower an input that is one integer.

    Failure need not be monotone, so only a scan from below is sure of the least value. A scan may
    be too long to finish, so bisection first gets near in few runs.
    """
    place = (0, 0)

    def value() -> int:
        return lightest.text.numbers[place]

    def keeps_first(sizes: Iterable[int]) -> bool:
        values = (_signed_like(value(), size) for size in sizes if size >= 0)
        return any(_set(lightest, [place], smaller) is Outcome.KEPT for smaller in values)

    _lower(lightest, [place], value())
    if keeps_first(range(min(abs(value()), _FIRST_VALUES))):
        return
    while keeps_first(range(abs(value()) - _NEIGHBOURS, abs(value()))):
        _lower(lightest, [place], value())
    sizes = range(abs(value()) + 1, abs(value()) + _NEIGHBOURS + 1)
    above = (lightest.text.with_numbers({place: _signed_like(value(), size)}) for size in sizes)
    # All just below passed. If all just above fail, the fault begins here.
    if not all(lightest.fails(data) for data in above if lightest.is_valid(data)):
        keeps_first(range(min(abs(value()), _LONGEST_SCAN)))


def _signed_like(value: int, size: int) -> int:
    return -size if value < 0 else size
