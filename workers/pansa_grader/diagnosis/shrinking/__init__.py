"""Making a failing input smaller, with the problem's validator as its only grammar.

Each pass guesses at the input's structure from lengths alone, and offers lighter candidates. A
wrong guess costs one question to the validator. Nothing here runs a program: the caller gives both
checks as functions of the input's bytes.
"""

from collections.abc import Callable, Iterable
from random import Random

from pansa_grader.diagnosis.shrinking.characters import shortest_words, simplify_characters
from pansa_grader.diagnosis.shrinking.declared import Declared
from pansa_grader.diagnosis.shrinking.dropping import (
    drop_all_but_ends,
    drop_quickly,
    drop_thoroughly,
)
from pansa_grader.diagnosis.shrinking.edits import edited
from pansa_grader.diagnosis.shrinking.lightest import Check, Lightest
from pansa_grader.diagnosis.shrinking.numbers import (
    clear_numbers,
    find_least,
    lower_all,
    lower_each,
    lower_parameters,
    lower_together,
    lower_within_words,
)
from pansa_grader.diagnosis.shrinking.text import Scale, Text, Weight, count_cells, integer

__all__ = ["Declared", "Lightest", "Scale", "Text", "count_cells", "edited", "explore", "shrink"]

_FEW_CELLS = 40  # so few can be dropped in every way before any value is lowered
_MANY_CELLS = 200  # with more, every candidate that keeps most of them is costly
_MOST_IDLE_ROUNDS = 2  # in which values fall and the input gets no shorter
_NEAR_MISSES = 30
_LOWERING = (lower_all, clear_numbers, lower_each, lower_together, lower_within_words)


def shrink(
    data: bytes,
    is_valid: Check,
    fails: Check,
    *,
    declared: Declared | None = None,
    samples: Iterable[bytes] = (),
    check_budget: Callable[[], None] = lambda: None,
) -> Lightest:
    """Shrink a valid failing input; the result's `data` is the lightest that was reached.

    `fails` is asked only about valid inputs. To stop early, raise from either check or from
    `check_budget`, which is called for every candidate. The last failure is then the lightest.
    The `samples` are valid inputs whose words may replace longer ones.
    """
    words = shortest_words([*samples, data])
    lightest = Lightest(data, is_valid, fails, declared or Declared(), words, check_budget)
    _repeat_passes(lightest)
    return lightest


def explore(lightest: Lightest, random: Random, tries: int) -> None:
    """Go on from where `shrink` stuck, by editing the shorter inputs that were seen to pass.

    Dropping an item or a digit often mends the failure only because the other values do not suit
    it. The first `tries` look for fewer cells, and as many more for fewer bytes.
    """
    for size_of in (_cells, _cells_and_bytes):
        for _ in range(tries):
            best = size_of(lightest.weight)
            shorter = [data for weight, data in lightest.near_misses if size_of(weight) < best]
            if not shorter:
                break
            candidate = edited(Text(random.choice(shorter[-_NEAR_MISSES:])), random, may_grow=False)
            if size_of(lightest.scale.weight(candidate)) < best and lightest.keeps(candidate):
                _repeat_passes(lightest)


def _cells(weight: Weight) -> tuple[int, ...]:
    return weight[:1]


def _cells_and_bytes(weight: Weight) -> tuple[int, ...]:
    return weight[:2]


def _repeat_passes(lightest: Lightest) -> None:
    """Drop items and lower values until neither helps.

    Dropping comes first, as low values leave less room for it.
    """
    lower_parameters(lightest)
    idle_rounds = 0
    while idle_rounds < _MOST_IDLE_ROUNDS:
        if integer(lightest.data.removesuffix(b"\n")) is not None:
            find_least(lightest)
            return
        if lightest.weight[0] > _MANY_CELLS and lightest.improves(drop_all_but_ends):
            continue
        if lightest.improves(drop_quickly):
            continue
        is_short = lightest.weight[0] <= _FEW_CELLS
        if is_short and lightest.improves(drop_thoroughly):
            continue
        before = lightest.data
        for step in (*_LOWERING, simplify_characters):
            step(lightest)
        if not is_short:
            drop_thoroughly(lightest)
        if lightest.data is before:
            return
        idle_rounds = idle_rounds + 1 if len(lightest.data) == len(before) else 0
