"""How alike sources are. All of it is pure.

A source's fingerprints are its runs of five tokens. In a class's `Comparison`, each weighs less the
more sources have it, and nothing if the starter code or half the class does. Two sources' likeness
is the share of their weight that they have in common. Outside a class, two sources are compared by
their sketches, in which all fingerprints weigh the same.
"""

import heapq
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from pansa_service.copies.tokens import Token

_RUN = 5
_SMALLEST_CLASS = 8  # in a smaller one, what two or three learners share is not yet common
_CROWD = 100  # what so many wrote is common in a class of any size, which also bounds the cost
_LEAST_OWN_RUNS = 20  # a source with less of its own cannot reach a likeness of 1
_TOKENS_WITHOUT_WINNOWING = 150_000
_SHORTEST_PART = 10  # tokens in a row that are shown as a match
_SKETCH_SIZE = 64
_ALIKE = 0.6  # the share of their sketches that two copies have in common, at least


@dataclass(frozen=True)
class Pair:
    """Two sources, by their positions in the list that was compared."""

    first: int
    second: int
    score: float


class Comparison:
    def __init__(
        self, sources: Sequence[Sequence[Token]], starters: Iterable[Sequence[Token]] = ()
    ) -> None:
        self._sources = sources
        window = 1 + sum(map(len, sources)) // _TOKENS_WITHOUT_WINNOWING
        self._runs = [_fingerprints(tokens) for tokens in sources]
        self._prints = [_winnowed(runs, window) for runs in self._runs]
        given = {run for tokens in starters for run in _fingerprints(tokens)}
        common = min(max(len(sources), _SMALLEST_CLASS) / 2, _CROWD)
        holders = Counter(run for runs in self._runs for run in set(runs))
        self._weights = {
            run: math.log(common / max(count - 1, 1))
            for run, count in holders.items()
            if count <= common and run not in given
        }
        self._own = [sum(self._weights.get(run, 0) for run in it) for it in self._prints]
        self._least_own = _LEAST_OWN_RUNS * math.log(common) * 2 / (window + 1)

    def closest(self, count: int, pause: Callable[[], None] = lambda: None) -> list[Pair]:
        """`pause` is called between sources. Pairs that share nothing are left out."""
        return heapq.nlargest(count, self._pairs(pause), key=lambda pair: pair.score)

    def is_slight(self, position: int) -> bool:
        """Whether the source has too little of its own for likeness to mean much."""
        return self._own[position] < self._least_own

    def matching_lines(self, position: int, other: int) -> tuple[int, ...]:
        """The lines of one source that hold a longer part of the other, not all of it common."""
        theirs, runs = set(self._runs[other]), self._runs[position]
        lines: set[int] = set()
        for is_shared, group in groupby(range(len(runs)), key=lambda at: runs[at] in theirs):
            starts = list(group)
            if is_shared and len(starts) + _RUN - 1 >= _SHORTEST_PART:
                rare = (at for at in starts if runs[at] in self._weights)
                lines.update(self._sources[position][at + _RUN // 2].line for at in rare)
        return tuple(sorted(lines))

    def _pairs(self, pause: Callable[[], None]) -> Iterator[Pair]:
        earlier: Mapping[int, list[int]] = defaultdict(list)
        for second, prints in enumerate(self._prints):
            pause()
            shared: dict[int, float] = defaultdict(float)
            for run in prints & self._weights.keys():
                weight = self._weights[run]
                for first in earlier[run]:
                    shared[first] += weight
                earlier[run].append(second)
            for first, weight in shared.items():
                whole = max((self._own[first] + self._own[second]) / 2, self._least_own)
                yield Pair(first, second, round(weight / whole, 4))


def sketch_of(tokens: Sequence[Token]) -> tuple[int, ...]:
    """A source's lowest fingerprints, which can be stored and compared without the source."""
    return tuple(heapq.nsmallest(_SKETCH_SIZE, set(_fingerprints(tokens))))


def are_alike(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Whether most of either sketch is in the other, so that padding does not hide a copy."""
    full = [sketch[-1] for sketch in (one, other) if len(sketch) == _SKETCH_SIZE]
    first, second = ({h for h in it if not full or h <= min(full)} for it in (one, other))
    return len(first & second) >= _ALIKE * min(len(first), len(second))


def _fingerprints(tokens: Sequence[Token]) -> list[int]:
    """The hash of each run of tokens. Stored sketches hold these, so it must not change."""
    texts = [token.text.encode() for token in tokens]
    return [zlib.crc32(b" ".join(texts[at : at + _RUN])) for at in range(len(texts) - _RUN + 1)]


def _winnowed(hashes: list[int], window: int) -> set[int]:
    """The least of each window, so that any part of `window + 4` tokens still leaves a print."""
    starts = range(max(len(hashes) - window, 0) + 1) if hashes else ()
    return {min(hashes[at : at + window]) for at in starts}
