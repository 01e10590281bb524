"""An input as lines of tokens, and the order in which one input is lighter than another."""

import re
import string
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, groupby

Place = tuple[int, int]  # a line, and a token in it, both counted from 0
Weight = tuple[int, int, int, int, bytes]

LARGE_BYTES = 20_000  # a longer input is too slow to look at token by token for every candidate

_READINGS_FOR_A_GUESS = 2
_INTEGER = re.compile(rb"0|-?[1-9][0-9]{0,18}")
_CELL = re.compile(rb"-?[0-9]+(?:\.[0-9]+)?|\S")
_DIGITS = re.compile(rb"[0-9]{1,19}")
_USUAL_ORDER = f".{string.digits}{string.ascii_lowercase}{string.ascii_uppercase}".encode()


def integer(token: bytes) -> int | None:
    """The token's value, if it is an integer of up to 19 digits without leading zeros."""
    return int(token) if _INTEGER.fullmatch(token) else None


def width(line: Sequence[bytes]) -> int:
    """How many tokens a line has. A space at its end leaves an empty one, which is not counted."""
    return len(line) - (line[-1] == b"")


def count_cells(data: bytes) -> int:
    """How much there is to read: each number is one cell, and so is each other character."""
    return len(data) if len(data) > LARGE_BYTES else len(_CELL.findall(data))


class Scale:
    """Weighs inputs. `simplest_first` lists characters whose order the problem declares."""

    def __init__(self, simplest_first: bytes = b"") -> None:
        order = list(dict.fromkeys(simplest_first + _USUAL_ORDER + bytes(range(256))))
        self.ranks = bytes(map(order.index, range(256)))

    def weight(self, data: bytes) -> Weight:
        """Cells, bytes, and then how large the values are. A lower weight is easier to read."""
        if len(data) > LARGE_BYTES:
            return len(data), len(data), -data.count(b"0"), -data.count(b"1"), b""
        magnitude = sum(map(int, _DIGITS.findall(data)))
        ranks = data.translate(self.ranks)
        return count_cells(data), len(data), magnitude, sum(ranks), ranks


class Text:
    """An input split at line feeds and at single spaces, so that every byte can be put back."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.is_large = len(data) > LARGE_BYTES
        body = data.removesuffix(b"\n")
        self._ending = data[len(body) :]
        self.lines = [line.split(b" ") for line in body.split(b"\n")]

    def render(self, lines: Iterable[Sequence[bytes]]) -> bytes:
        return b"\n".join(map(b" ".join, lines)) + self._ending

    def is_too_costly(self, refused_bytes: int) -> bool:
        """Whether so many bytes of invalid candidates are reason to give up a guess."""
        return refused_bytes > max(_READINGS_FOR_A_GUESS * len(self.data), LARGE_BYTES)

    def token(self, place: Place) -> bytes:
        return self.lines[place[0]][place[1]]

    def with_tokens(self, changes: Mapping[Place, bytes]) -> bytes:
        lines = self.lines.copy()
        for row in {row for row, _ in changes}:
            lines[row] = lines[row].copy()
        for (row, column), token in changes.items():
            lines[row][column] = token
        return self.render(lines)

    def with_numbers(self, changes: Mapping[Place, int]) -> bytes:
        return self.with_tokens({place: b"%d" % value for place, value in changes.items()})

    def numbers_in(self, row: int, most: int | None = None) -> dict[Place, int]:
        """The integers among a line's first `most` tokens."""
        values = enumerate(map(integer, self.lines[row][:most]))
        return {(row, column): value for column, value in values if value is not None}

    @cached_property
    def numbers(self) -> dict[Place, int]:
        return {
            place: value
            for row in range(len(self.lines))
            for place, value in self.numbers_in(row).items()
        }

    @cached_property
    def token_counts(self) -> Counter[bytes]:
        return Counter(chain.from_iterable(self.lines))

    def run_at(self, row: int) -> range:
        return self.runs[bisect_right(self.runs, row, key=lambda run: run.stop)]

    @cached_property
    def runs(self) -> list[range]:
        """The stretches of lines that look alike: as many tokens, and digits first or not."""
        runs, start = [], 0
        for _, alike in groupby(self.lines, lambda line: (len(line), line[0][-1:].isdigit())):
            runs.append(range(start, start := start + len(list(alike))))
        return runs
