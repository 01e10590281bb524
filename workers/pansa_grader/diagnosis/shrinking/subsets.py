"""Finding few of a list's items with which a program still fails."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from itertools import combinations, pairwise

from pansa_grader.diagnosis.shrinking.lightest import Outcome, halvings

Keep = Callable[[Sequence[int]], Outcome]  # offers the input that has only these items

_FEW = 8  # items, among which any one or two may be picked, and any two dropped
_SOME = 40
_QUICK_PIECES = 16
_MOST_BLIND_SUBSETS = 6
_AFRESH_ABOVE = 200


class Depth(IntEnum):
    """How many subsets are tried. Every list gets each depth before any gets the next."""

    ENDS = 0  # only short stretches at either end
    QUICK = 1
    THOROUGH = 2


def keep_few(size: int, keep: Keep, depth: Depth) -> None:
    """Offer ever smaller subsets of a list of `size` items.

    This gives up early if none is valid, as the list may be a wrong guess. A long list is left as
    soon as most of it has gone, so that the caller can read it afresh.
    """
    kept: Sequence[int] = range(size)
    thorough = depth is Depth.THOROUGH
    best = Outcome.HEAVIER
    for number, subset in enumerate(_first_subsets(size)):
        is_blind = best < Outcome.PASSES and number >= _MOST_BLIND_SUBSETS
        is_short = 2 * len(subset) < size
        if (is_blind and is_short) or (depth is Depth.ENDS and not is_short):
            continue
        best = max(best, keep(subset))
        if best is Outcome.KEPT:
            kept = subset
            break
    if depth is Depth.ENDS or (best < Outcome.PASSES and not (thorough and size <= _FEW)):
        return
    enough = size // 4 if size > _AFRESH_ABOVE else 0
    kept = _without_pieces(kept, keep, enough, _QUICK_PIECES)
    if len(kept) <= enough:
        return
    kept = _trimmed(kept, keep)
    if thorough and len(kept) > _QUICK_PIECES:
        kept = _without_pieces(kept, keep, enough, len(kept))
    if thorough and len(kept) <= _SOME:
        any(keep(subset) is Outcome.KEPT for subset in _last_resorts(kept))


def _first_subsets(size: int) -> Iterator[range]:
    """The first subsets to try. Short ends lead, as they are cheap to run and gain the most."""
    items = range(size)
    length = 1
    while 2 * length < size:
        yield items[:length]
        yield items[-length:]
        length *= 2 if length < _FEW else 4
    if size > 1:
        yield from dict.fromkeys([items[: size // 2], items[size // 2 :], items[:-1], items[1:]])


def _trimmed(kept: Sequence[int], keep: Keep) -> Sequence[int]:
    """Bisect each end of a long list, as a fault often needs only some least length."""
    for from_end in (True, False):
        for count in halvings(len(kept)) if len(kept) > _SOME else ():
            shorter = kept[:-count] if from_end else kept[count:]
            if shorter and keep(shorter) is Outcome.KEPT:
                kept = shorter
    return kept


def _without_pieces(
    kept: Sequence[int], keep: Keep, enough: int, most_pieces: int
) -> Sequence[int]:
    """Drop ever shorter pieces, until only `enough` items are left."""
    for count in halvings(len(kept)):
        if count * most_pieces < len(kept):
            break
        start = 0
        while start < len(kept) > enough:
            rest = [*kept[:start], *kept[start + count :]]
            if rest and keep(rest) is Outcome.KEPT:
                kept = rest
            else:
                start += count
    return kept


def _last_resorts(kept: Sequence[int]) -> Iterator[list[int]]:
    """No items, single items, and all but a pair: brackets, for one, can only go in pairs."""
    yield []
    if len(kept) <= _FEW:
        yield from ([item] for item in kept if len(kept) > 1)
        pairs = list(combinations(kept, 2))
    else:
        pairs = list(pairwise(kept))
    for pair in pairs if len(kept) > 2 else ():
        yield [item for item in kept if item not in pair]
