"""Whether a failing input is the shortest there is, so that no shrinker could have beaten it.

Every shorter input that is written like the problem's tests is tried: with their characters, one
space or line feed after each token, and their number of tokens on each line if that never varies.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

MOST_TRIED = 1500
_ODD_SPACING = re.compile(rb"^\s|\s\s|[\t\r]|\S\Z")
_INTEGER = re.compile(rb"0|-?[1-9][0-9]*")


def is_shortest(data: bytes, tests: Sequence[bytes], fails: Callable[[bytes], bool]) -> bool:
    """False also where the shorter inputs are too many to try, or the tests have other spacing."""
    if any(map(_ODD_SPACING.search, tests)):
        return False
    shorter = list(islice(_Style(tests).shorter_than(len(data)), MOST_TRIED + 1))
    return len(shorter) <= MOST_TRIED and not any(map(fails, shorter))


class _Style:
    def __init__(self, tests: Sequence[bytes]) -> None:
        tokens = {token for test in tests for token in test.split()}
        self._characters = sorted(set(b"".join(tokens)))
        self._are_integers = all(map(_INTEGER.fullmatch, tokens))
        if any(map(bytes.isdigit, tokens)):
            self._characters = sorted({*self._characters, *b"0123456789"})
        layouts = {re.sub(rb"\S+", b"", test) for test in tests}
        self._separators = layouts.pop() if len(layouts) == 1 else None

    def shorter_than(self, length: int) -> Iterator[bytes]:
        for size in range(2, length):
            yield from self._inputs(size, self._separators)

    def _inputs(self, size: int, separators: bytes | None) -> Iterator[bytes]:
        """Those of exactly this size. With `separators`, each token is followed by one of them."""
        if size == 0 and not separators:
            yield b""
        if separators is not None and not 0 < 2 * len(separators) <= size:
            return
        later = None if separators is None else separators[1:]
        for length in range(1, size):
            rest = size - length - 1
            if next(self._inputs(rest, later), None) is None:
                continue
            ends = separators[:1] if separators else b" \n" if rest else b"\n"
            for token, end in product(self._tokens(length), ends):
                yield from (token + bytes([end]) + tail for tail in self._inputs(rest, later))

    def _tokens(self, length: int) -> Iterator[bytes]:
        """At most so many that `is_shortest` gives up."""
        tokens = map(bytes, product(self._characters, repeat=length))
        written = filter(_INTEGER.fullmatch, tokens) if self._are_integers else tokens
        return islice(written, MOST_TRIED + 1)
