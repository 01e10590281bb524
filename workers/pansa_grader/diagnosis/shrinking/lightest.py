"""The lightest failing input so far, which every pass of the shrinker tries to replace.

Invariant: a candidate is run only if it is valid, and kept only if it is lighter still and fails
too. So `data` is always a valid failing input, and shrinking ends.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import IntEnum
from hashlib import blake2b

from pansa_grader.diagnosis.shrinking.declared import Declared
from pansa_grader.diagnosis.shrinking.text import Place, Scale, Text, Weight

Check = Callable[[bytes], bool]

_NEAR_MISS_BYTES = 1000


class Outcome(IntEnum):
    HEAVIER = 0  # nothing was asked about it
    INVALID = 1
    PASSES = 2
    KEPT = 3


class Lightest:
    """That input, and what is known of the candidates that were offered to replace it."""

    def __init__(
        self,
        data: bytes,
        is_valid: Check,
        fails: Check,
        declared: Declared,
        known_words: Sequence[bytes],
        check_budget: Callable[[], None],
    ) -> None:
        self.data = data
        self.declared = declared
        self.known_words = known_words  # that valid inputs have, shortest first
        self.scale = Scale(declared.simplest_first)
        self.weight = self.scale.weight(data)
        self.fails = fails
        self.near_misses: list[tuple[Weight, bytes]] = []  # shorter inputs that passed
        # What the passes that drop have learnt about `data`, for those that change values.
        self.counts: set[Place] = set()
        self.rows_of_characters: list[range] = []
        self.outlines: dict[Place, Hashable] = {}  # of the guess that last held for each count
        self._is_valid = is_valid
        self._check_budget = check_budget
        self._text: Text | None = None
        self._validity: dict[bytes, bool] = {}
        self._passed: set[bytes] = set()

    @property
    def text(self) -> Text:
        if self._text is None or self._text.data is not self.data:
            self._text = Text(self.data)
        return self._text

    def is_valid(self, data: bytes) -> bool:
        self._check_budget()
        if (key := _digest(data)) not in self._validity:
            self._validity[key] = self._is_valid(data)
        return self._validity[key]

    def offer(self, data: bytes) -> Outcome:
        self._check_budget()
        if (weight := self.scale.weight(data)) >= self.weight:
            return Outcome.HEAVIER
        if not self.is_valid(data):
            return Outcome.INVALID
        if (key := _digest(data)) in self._passed:
            return Outcome.PASSES
        if self.fails(data):
            self.data, self.weight = data, weight
            return Outcome.KEPT
        self._passed.add(key)
        if weight[:2] < self.weight[:2] and len(data) < _NEAR_MISS_BYTES:
            self.near_misses.append((weight, data))
        return Outcome.PASSES

    def keeps(self, data: bytes) -> bool:
        return self.offer(data) is Outcome.KEPT

    def improves(self, step: Callable[["Lightest"], None]) -> bool:
        before = self.data
        step(self)
        return self.data is not before


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=16).digest()


def halvings(number: int) -> Iterator[int]:
    """Half of `number`, a quarter, and so on down to one."""
    while number > 1:
        number //= 2
        yield number
