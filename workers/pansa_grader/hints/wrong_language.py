"""Recognises a source that does not compile because it was sent as the wrong language."""

import re
from collections.abc import Container

from pansa_grader import hints
from pansa_problems.diagnoses import Hint
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES

_LONGEST_LINE = 1000  # keeps the patterns quick on any source
_PYTHON = LANGUAGES[DEFAULT_LANGUAGE]
# By title. Each is matched at the start of a line, and the first language that matches is taken.
_SIGNS = {
    "C++": r"using namespace std|#include\s*<(bits/|[a-z_]+>)",
    "C": r"#include\s*<|(int|void) main\s*\((?!String)",
    "C#": r"using System\b|Console\.Write",
    "Kotlin": r"fun main\s*\(",
    "Java": r"import java\.|public (static |class )|System\.out\.",
    "Go": r"package main\b|func main\s*\(",
    "Rust": r"fn main\s*\(|use std::",
    "JavaScript": r"(const|let|var) \w+\s*=\s*require\(|console\.log\(|function \w+\s*\(",
    _PYTHON.title: (
        r"(def \w+\(.*\).*:|for [\w, ]+ in .*:|import \w+|from \w+ import .*|print\(.*\)"
        r"|[\w, ]+=.*\binput\(.*[)\]])\s*(#.*)?$"
    ),
}


def other_language_hint(source: str, language: str, offered: Container[str]) -> Hint | None:
    """`language` is the one that the source was sent as, and `offered` those that it could be."""
    lines = [line[:_LONGEST_LINE].strip() for line in source.split("\n")]
    is_python = LANGUAGES[language].syntax == _PYTHON.syntax
    if is_python and not _has_braces_or_semicolons(lines):
        return None
    own = _PYTHON.title if is_python else LANGUAGES[language].title
    matching = (title for title, sign in _SIGNS.items() if any(re.match(sign, x) for x in lines))
    likeliest = next(matching, own)
    if likeliest == own or (own, likeliest) == ("C++", "C"):  # C's signs are at home in C++
        return None
    choices = (entry.title for name, entry in LANGUAGES.items() if name in offered)
    return hints.other_language(
        likeliest, LANGUAGES[language].title, is_offered=likeliest in choices
    )


def _has_braces_or_semicolons(lines: list[str]) -> bool:
    """False for Python with a fault, which quotes another language at most."""
    has_function = any(re.match(r"def \w+\(", line) for line in lines)
    return not has_function and any(line.endswith(tuple(";{}")) for line in lines)
