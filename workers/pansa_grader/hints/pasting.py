"""Finds the character that came with pasted code, and that a compiler refuses."""

import unicodedata

from pansa_problems.diagnoses import Hint
from pansa_problems.messages import message


def pasted_character(code: str, line: int | None) -> Hint | None:
    """`code` is the refused line, without its strings and comments."""
    odd = next((c for c in code if not c.isascii() and not f"x{c}".isidentifier()), None)
    if odd is None:
        return None
    words = message(
        "Your source holds the character %(character)s, which often comes with code pasted from a "
        "blog or a document. Type that line again with plain spaces, quotes and signs.",
        character=f"U+{ord(odd):04X} {unicodedata.name(odd, '')}".strip(),
    )
    return Hint("pasted-character", words, line)
