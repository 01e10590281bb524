"""Names as people type them, made fit to compare, store and quote."""

import re
import unicodedata

from pansa_problems.messages import Message
from pansa_service.errors import Invalid

_SLUG = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")


def name_key(name: str) -> str:
    """Equal for names that differ only in case, width, composition or spacing."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return printable(" ".join(folded.split()), 200)


def printable(text: str, length: int = 80) -> str:
    """The start of the text, without what a terminal would obey or PostgreSQL refuse."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in text[:length])


def search_key(name: str) -> str:
    """A name's key without its spaces, which Korean sets freely: 생명게임 finds 생명 게임."""
    return name_key(name).replace(" ", "")


def checked_slug(slug: str) -> str:
    """A name for use in addresses."""
    if not _SLUG.fullmatch(slug.lower()):
        raise Invalid(
            "%(slug)s cannot be a slug. Give one of at most 64 letters a-z, digits, hyphens "
            "or underscores.",
            slug=printable(slug),
        )
    return slug.lower()


def one_line(text: str, what: Message, most: int) -> str:
    """A typed title or name, with its spaces evened out. It may be empty."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    if len(line) > most:
        raise Invalid("%(what)s has at most %(most)s characters.", what=what, most=most)
    return "".join(letter for letter in line if unicodedata.category(letter) not in ("Cc", "Cs"))


def plain_lines(typed: str) -> str:
    """The text with plain newlines, and without what a terminal would obey or a database refuse."""
    lines = "\n".join(unicodedata.normalize("NFC", typed).splitlines())
    kept = (it for it in lines if it in "\n\t" or unicodedata.category(it) not in ("Cc", "Cs"))
    return "".join(kept).strip()
