"""Choosing among the languages: by a file's name, and within what a problem or a round allows."""

import re
from collections.abc import Collection
from pathlib import PurePath

from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES

# An include, a `main` or a class with its brace, or a statement that ends a block.
_BRACED_CODE = re.compile(
    rb"""\#\s{0,9}include\s{0,9}[<"] | ;\s{0,200}\}
    | (\bmain\s{0,9}\([^()]{0,200}\) | \bclass\s{1,9}\w{1,200}) \s{0,200}\{""",
    re.VERBOSE,
)


def written_in(language: str) -> str:
    """The language whose sources this one runs: `python3` for `pypy3`, and else itself."""
    file_name = LANGUAGES[language].file_name
    return next(name for name, other in LANGUAGES.items() if other.file_name == file_name)


WRITTEN_LANGUAGES = tuple(name for name in LANGUAGES if written_in(name) == name)


def language_of_file(file_name: str, source: bytes) -> str | None:
    """The language that a file's ending names, or None if it names none.

    A Python program may be in a file of any name, so a compiled language's ending counts only if
    the source has the look of one.
    """
    ending = PurePath(file_name).suffix
    for spelling in (ending, ending.lower()):  # `.C` is C++, and `.CPP` is too
        for name, language in LANGUAGES.items():
            if spelling in language.endings:
                is_braced = _BRACED_CODE.search(source.replace(b"\0", b""))  # it may be UTF-16
                return name if name == DEFAULT_LANGUAGE or is_braced else None
    return None


def allows(allowed: Collection[str], language: str) -> bool:
    """Whether a restriction lets the language through. An empty one is no restriction."""
    return not allowed or language in allowed


def in_order(languages: Collection[str]) -> tuple[str, ...]:
    """These languages in the order in which they are offered, the default first."""
    return tuple(name for name in LANGUAGES if name in languages)


def titles_of(languages: Collection[str]) -> str:
    """Such as "Python, C++"."""
    return ", ".join(LANGUAGES[name].title for name in in_order(languages))
