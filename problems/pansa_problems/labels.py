"""What a problem is filed under: its tags, its difficulty and its number."""

import unicodedata
from collections.abc import Iterable

MAX_TAGS = 20
MAX_TAG_LENGTH = 40
EASIEST, HARDEST = 1, 5
_MAX_DIGITS = 9


def clean_tags(given: Iterable[str]) -> tuple[str, ...]:
    """In lower case, each once. What is too long or not printable is left out."""
    tags = (" ".join(unicodedata.normalize("NFC", tag).lower().split()) for tag in given)
    usable = (tag for tag in tags if 0 < len(tag) <= MAX_TAG_LENGTH and tag.isprintable())
    return tuple(dict.fromkeys(usable))[:MAX_TAGS]


def number_among(aliases: Iterable[str]) -> int | None:
    """A problem's number is the first of its aliases that is one."""
    numbers = (it for it in aliases if it.isascii() and it.isdigit() and len(it) <= _MAX_DIGITS)
    return next(map(int, numbers), None)
