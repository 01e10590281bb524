"""The ways in which a count can decide how many lines, tokens or characters there are."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

_LARGEST_EXPONENT = 24
_FORMULAS: tuple[Callable[[int], int], ...] = (
    lambda n: n * n,
    lambda n: n * (n - 1) // 2,
    lambda n: 2 ** min(n, _LARGEST_EXPONENT),
    lambda n: 2 ** min(n, _LARGEST_EXPONENT) - 1,
)


@dataclass(frozen=True)
class Layout:
    """How `count` items lie in `length` units, such as lines."""

    count: int
    length: int
    units: Callable[[Sequence[int]], Sequence[int]]  # those that remain, given the items that do
    rarity: int = 0  # a layout that problems use less often has more
    is_flat: bool = True  # an item is at most one unit, so no item holds lines of its own


def one_each(count: int) -> Layout:
    return Layout(count, count, lambda kept: kept)


def repeated(count: int, repeats: int) -> Layout:
    """A list of `count` items that is written `repeats` times."""
    return _regular(count, rarity=0, repeats=repeats)


def in_blocks(bounds: Sequence[int]) -> Layout:
    """Items of different lengths: item i runs from `bounds[i]` up to `bounds[i + 1]`."""
    first = bounds[0]

    def units(kept: Sequence[int]) -> list[int]:
        return [unit - first for item in kept for unit in range(bounds[item], bounds[item + 1])]

    return Layout(len(bounds) - 1, bounds[-1] - first, units, is_flat=False)


def layouts(count: int, factors: Iterable[int]) -> Iterator[Layout]:
    """N units, N - 1, 2N and so on. `factors` are nearby counts, as in N * M."""
    yield one_each(count)
    yield _regular(count, rarity=1, extra=-1)
    yield _regular(count, rarity=2, extra=1)
    for times, rarity in {4: 3, 3: 2, **dict.fromkeys(factors, 2), 2: 1}.items():
        if times > 1:
            yield _regular(count, rarity=rarity, period=times)
            yield _regular(count, rarity=rarity + 1, repeats=times)
    yield _regular(count, rarity=4, period=2, extra=-1)
    yield _regular(count, rarity=4, period=2, extra=1)
    for formula in _FORMULAS:
        yield Layout(count, formula(count), partial(_first_units, formula), rarity=4)


def _first_units(formula: Callable[[int], int], kept: Sequence[int]) -> range:
    return range(formula(len(kept)))


def _regular(
    count: int, *, rarity: int, period: int = 1, repeats: int = 1, extra: int = 0
) -> Layout:
    """`period` units for each item, the whole `repeats` times, and one unit more or less first."""

    def units(kept: Sequence[int]) -> list[int]:
        whole = [
            (repeat * count + item) * period + part + extra
            for repeat in range(repeats)
            for item in kept
            for part in range(period)
        ]
        return [0, *whole] if extra > 0 else whole[-extra:]

    return Layout(count, count * period * repeats + extra, units, rarity, is_flat=period == 1)
