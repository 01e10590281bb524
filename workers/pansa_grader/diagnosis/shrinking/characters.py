"""The pass that makes the characters of words, grids and decimals simpler."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from pansa_grader.diagnosis.shrinking.lightest import Lightest, Outcome, halvings
from pansa_grader.diagnosis.shrinking.text import LARGE_BYTES, integer

_TOKEN = re.compile(rb"[^ \n]+")
_FIRST_OF_THEIR_KIND = ((bytes.isdigit, b"01"), (bytes.islower, b"ab"), (bytes.isupper, b"AB"))
_MOST_REPLACEMENTS = 3
_MOST_WORDS_REPLACED = 12
_MOST_KNOWN_WORDS = 8
_KEYWORD = re.compile(rb"(?<!\S)[A-Za-z_]{1,20}(?!\S)")
_LONGEST_NAME = 100
_MOST_SWAPPED = 9


def simplify_characters(lightest: Lightest) -> None:
    """Each kind of character is replaced everywhere, and then in ever shorter stretches."""
    _replace_words(lightest)
    _use_known_words(lightest)
    offsets = _offsets(lightest)
    present = sorted({lightest.data[at] for at in offsets}, key=lightest.scale.ranks.__getitem__)
    for count in (len(offsets), *halvings(len(offsets))) if len(offsets) > 1 else ():
        for start in range(0, len(offsets), count) if count > 1 else ():
            stretch = offsets[start : start + count]
            _fill(lightest, stretch, _replacements(lightest, present[-1], present)[:1])
    for character in present:
        replacements = _replacements(lightest, character, present)
        same = [at for at in offsets if lightest.data[at] == character]
        if not _fill(lightest, same, replacements) and len(same) > 1:
            for at in same:
                _fill(lightest, [at], replacements)
    if len(offsets) <= _MOST_SWAPPED:
        _gather(lightest, offsets)


def _gather(lightest: Lightest, offsets: Sequence[int]) -> None:
    """Move the simplest characters to the front, where a whole row of them may then be dropped."""
    for first, second in combinations(offsets, 2):
        data = bytearray(lightest.data)
        data[first], data[second] = data[second], data[first]
        lightest.offer(bytes(data))


def _offsets(lightest: Lightest) -> list[int]:
    """Where the characters are that belong to no integer."""
    offsets: list[int] = []
    start = 0
    for row, line in enumerate(lightest.data.split(b"\n")):
        is_grid = any(row in rows for rows in lightest.rows_of_characters)
        for token in _TOKEN.finditer(line):
            if token[0].isascii() and (is_grid or integer(token[0]) is None):
                offsets += range(start + token.start(), start + token.end())
        start += len(line) + 1
    return offsets


def _replacements(lightest: Lightest, character: int, present: Sequence[int]) -> list[int]:
    """Simpler characters of the same kind, and then others that the input has."""
    one, ranks = bytes([character]), lightest.scale.ranks
    alike = next((first for is_kind, first in _FIRST_OF_THEIR_KIND if is_kind(one)), b"")
    others = [other for other in present if bytes([other]).isdigit() or not one.isdigit()]
    blank = lightest.declared.simplest_first[:1] or (b"" if one.isalnum() else b".")
    options = dict.fromkeys([*blank, *others[:1], *alike, *others])
    return [other for other in options if ranks[other] < ranks[character]][:_MOST_REPLACEMENTS]


def _fill(lightest: Lightest, offsets: Sequence[int], replacements: Sequence[int]) -> bool:
    for replacement in replacements:
        data = bytearray(lightest.data)
        for at in offsets:
            data[at] = replacement
        if lightest.offer(bytes(data)) is Outcome.KEPT:
            return True
    return False


def shortest_words(inputs: Iterable[bytes]) -> list[bytes]:
    """The few shortest words of these inputs, the shortest first."""
    words = {word for data in inputs for word in _KEYWORD.findall(data, 0, LARGE_BYTES)}
    return sorted(words, key=lambda word: (len(word), word))[:_MOST_KNOWN_WORDS]


def _use_known_words(lightest: Lightest) -> None:
    """Put a shorter known word in each word's place: a keyword is invalid with any letter less."""
    words = [] if lightest.rows_of_characters else list(_KEYWORD.finditer(lightest.data))
    for word in reversed(words) if len(words) <= _MOST_WORDS_REPLACED else ():
        before, after = lightest.data[: word.start()], lightest.data[word.end() :]
        shorter = (known for known in lightest.known_words if len(known) < len(word[0]))
        any(lightest.keeps(before + known + after) for known in shorter)


def _replace_words(lightest: Lightest) -> None:
    """Shorten each word that occurs several times, in all its places at once."""
    words = Counter({w: times for w, times in lightest.text.token_counts.items() if w.isalpha()})
    for word, times in words.most_common(_MOST_WORDS_REPLACED):
        for shorter in (word[:1], word[-1:], word[:2]) if times > 1 else ():
            pattern = rb"(?<![^ \n])%b(?![^ \n])" % word
            if len(word) < _LONGEST_NAME and lightest.keeps(
                re.sub(pattern, shorter, lightest.data)
            ):
                break
