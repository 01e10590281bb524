"""Which size to ask the generator for next: small ones, then each large one, then all in turn."""

from collections.abc import Iterator
from dataclasses import dataclass

from pansa_grader.diagnosis.budget import Budget
from pansa_grader.diagnosis.cases import Cases
from pansa_problems.package import Generator

_SMALL_ROUNDS = (4, 8, 16, 32, 64)  # inputs of each small size, in each round
_SMALL_SHARE = 0.55  # of the budget, at most, before the large sizes get their turn
_LARGE_TRIES = 3
# One input in so many is of the costliest kind: the last, since it may cost more than the rest.
_WORST_EVERY = 8
REPEATS_UNTIL_EXHAUSTED = 12
_STALLS_UNTIL_TOO_SLOW = 2


@dataclass
class _Size:
    value: int
    drawn: int = 0
    spent_ms: float = 0
    repeats: int = 0  # in a row
    stalls: int = 0


class Schedule:
    def __init__(self, cases: Cases, generator: Generator) -> None:
        self._cases = cases
        self._small = [_Size(size) for size in generator.small_sizes]
        self._large = [_Size(size) for size in generator.large_sizes]
        self._seen = {case.input for case in cases.samples}
        self._current: _Size | None = None

    @property
    def current_size(self) -> int:
        return self._current.value if self._current else 0

    def stalled(self) -> None:
        """Note that the program did not finish the last input, so that its size is given up."""
        if self._current:
            is_large = self._current in self._large
            self._current.stalls += _STALLS_UNTIL_TOO_SLOW if is_large else 1

    def inputs(self, budget: Budget) -> Iterator[bytes]:
        """New inputs until the budget is spent or no size has any left."""
        small_budget = budget.less(budget.left_ms * (1 - _SMALL_SHARE))
        for count in _SMALL_ROUNDS:
            for size in self._small:
                yield from self._draw(size, count, small_budget)
        for size in self._large:
            yield from self._draw(size, _LARGE_TRIES, budget)
        yield from self._in_turn([*self._small, *self._large], budget)

    def inputs_up_to(self, largest: int, budget: Budget) -> Iterator[bytes]:
        sizes = [size for size in (*self._small, *self._large) if size.value <= largest]
        for size in sizes:
            size.spent_ms = 0
        return self._in_turn(sizes, budget)

    def _in_turn(self, sizes: list[_Size], budget: Budget) -> Iterator[bytes]:
        """Inputs of these sizes. Each size gets the same time, so small ones give more."""
        while budget.left_ms > 0 and (open_sizes := list(filter(self._is_open, sizes))):
            yield from self._draw(min(open_sizes, key=lambda size: size.spent_ms), 1, budget)

    def _draw(self, size: _Size, count: int, budget: Budget) -> Iterator[bytes]:
        for _ in range(count):
            left_ms = budget.left_ms
            if left_ms <= 0 or not self._is_open(size):
                return
            is_worst = (size.drawn + 1) % _WORST_EVERY == 0
            data = self._cases.generate("worst" if is_worst else "random", size.value, size.drawn)
            size.drawn += 1
            size.repeats += 1
            if data is not None and data not in self._seen:
                self._seen.add(data)
                size.repeats = 0
                self._current = size
                yield data
            size.spent_ms += max(left_ms - budget.left_ms, 1)

    def _is_open(self, size: _Size) -> bool:
        too_slow = any(
            other.stalls >= _STALLS_UNTIL_TOO_SLOW
            for other in (size, *self._large)
            if other.value <= size.value
        )
        return not too_slow and size.repeats < REPEATS_UNTIL_EXHAUSTED
