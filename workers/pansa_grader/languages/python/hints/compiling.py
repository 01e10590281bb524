"""Hints for a source that does not compile."""

import re

from pansa_grader.hints.pasting import pasted_character
from pansa_grader.languages.python.hints import wording
from pansa_grader.languages.toolkit import Version
from pansa_problems.diagnoses import Hint
from pansa_problems.results import CompileError

_LONGEST_LINE = 1000  # keeps the patterns quick on any source

_PYTHON_2 = (
    (r"(^|[:;])\s*print\s+[^\s(=]", "print x", "print(x)"),
    (r"^\s*except\s+[\w.]+\s*,\s*[a-z_]\w*\s*:", "except Error, e", "except Error as e"),
    (r"^\s*raise\s+\w+\s*,", "raise Error, text", "raise Error(text)"),
    (r"\w\s*<>\s*\w", "a <> b", "a != b"),
    (r"\b\d+L\b", "10L", "10"),
)
_NEWER_SYNTAX = (
    (r"^\s*match\s+[^=\s].*:\s*$", "match", (3, 10)),
    (r"^\s*except\s*\*", "except*", (3, 11)),
    (r"^\s*type\s+\w+(\[.*\])?\s*=", "type X = …", (3, 12)),
    (r"^\s*(def|class)\s+\w+\[", "def f[T](…)", (3, 12)),
    (r"""(?<![\w"'])t"{2}""", 't"…"', (3, 14)),
)
# The start of an f-string, up to a backslash or its own quote inside a field that is closed later.
_NEWER_F_STRING = re.compile(
    r"""(?<!\w)[fF](["'])(?:(?!\1).)*\{(?:(?!\1)[^{}])*(?:\1|\\)[^{}]*\}.*\1"""
)
_INVALID_CHARACTER = re.compile(r"invalid (non-printable )?character")
_STRING_OR_COMMENT = re.compile(r"""(["'])(?:\\.|(?!\1)[^\\])*\1|#.*""")


def compile_hints(source: str, error: CompileError, version: Version) -> tuple[Hint, ...]:
    """At most one hint, for the likeliest cause, since a compiler stops at the first fault."""
    lines = [line[:_LONGEST_LINE] for line in source.split("\n")]
    text = lines[error.line - 1] if error.line and 0 < error.line <= len(lines) else ""
    code = _STRING_OR_COMMENT.sub(lambda match: '""' if match[1] else "", text)
    found = (
        _pasted_character(code, error)
        or _indentation(error)
        or _python_2(code, error.line)
        or _newer_syntax(text, code, error.line, version)
    )
    return (found,) if found else ()


def _pasted_character(code: str, error: CompileError) -> Hint | None:
    return pasted_character(code, error.line) if _INVALID_CHARACTER.search(error.message) else None


def _indentation(error: CompileError) -> Hint | None:
    is_indentation = error.message.startswith(("IndentationError", "TabError"))
    return wording.indentation(error.line) if is_indentation else None


def _python_2(code: str, line: int | None) -> Hint | None:
    for sign, old, new in _PYTHON_2:
        if re.search(sign, code):
            return wording.python_2(old, new, line)
    return None


def _newer_syntax(text: str, code: str, line: int | None, version: Version) -> Hint | None:
    for sign, feature, needed in _NEWER_SYNTAX:
        if re.search(sign, code):
            return wording.newer_python(feature, needed, version, line)
    if _NEWER_F_STRING.search(text):
        return wording.newer_python('f"{d["key"]}", f"{\'\\n\'}"', (3, 12), version, line)
    return None
