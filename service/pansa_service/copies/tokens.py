"""A source as tokens that are blind to names, comments and layout.

Some of Pygments' patterns take quadratic time. So it never sees a long line, and what it has not
read when its time is up is left out.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from time import thread_time

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

from pansa_problems.languages import LANGUAGES

MAX_TOKENS = 20_000
_LONGEST_LINE = 1000
_BUDGET_S = 2
_TOKENS_BETWEEN_CHECKS = 64

_NAME, _LITERAL, _STRING, _SIGNS, _IMPORT = "name", "literal", "string", "signs", "import"
_NOTHING = ""
_KINDS = (
    (Comment, _NOTHING),  # with the preprocessor's lines
    (String.Doc, _NOTHING),
    (Name, _NAME),
    (Keyword.Namespace, _IMPORT),  # with Java's `package`
    (Keyword, _LITERAL),
    (Operator.Word, _LITERAL),
    (Number, _LITERAL),
    (String, _STRING),
)
_LAYOUT = frozenset("{};")

_Piece = tuple[str, str, int]  # its kind, its text and its line


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    line: int  # from 1


def tokens_of(source: str, language: str) -> list[Token]:
    """Every name becomes one and the same token, and imports are left out."""
    cut = "".join(line[:_LONGEST_LINE] + "\n" for line in source.split("\n"))
    tokens: list[Token] = []
    for kind, text, line in _without_imports(_pieces(_lexer(LANGUAGES[language].syntax), cut)):
        if kind == _NAME:
            tokens.append(Token(_NAME, line))
        elif kind == _LITERAL:
            tokens.append(Token(text.strip(), line))
        elif kind == _STRING:  # by words, as a lexer cuts strings anywhere and quotes are layout
            tokens += (Token('"' + word, line) for word in re.findall(r"[^\s\"']+", text))
        else:
            tokens += (Token(it, line) for it in "".join(text.split()) if it not in _LAYOUT)
        if len(tokens) >= MAX_TOKENS:
            break
    return tokens[:MAX_TOKENS]


def _without_imports(pieces: Iterator[_Piece]) -> Iterator[_Piece]:
    """An import, or C++'s `using`, ends at a semicolon or with its line."""
    skipped_line = None
    for kind, text, line in pieces:
        if kind == _IMPORT or (kind, text) == (_LITERAL, "using"):
            skipped_line = line
        elif line != skipped_line:
            yield kind, text, line
        elif ";" in text:
            skipped_line = None


def _pieces(lexer: Lexer, text: str) -> Iterator[_Piece]:
    deadline, line = thread_time() + _BUDGET_S, 1
    for count, (_, type_, piece) in enumerate(lexer.get_tokens_unprocessed(text)):
        if count % _TOKENS_BETWEEN_CHECKS == 0 and thread_time() > deadline:
            return
        if (kind := _kind_of(type_)) and piece.strip():
            yield kind, piece, line
        line += piece.count("\n")


@cache
def _lexer(syntax: str) -> Lexer:
    return get_lexer_by_name(syntax)


@cache
def _kind_of(type_: _TokenType) -> str:
    return next((kind for parent, kind in _KINDS if parent in type_.split()), _SIGNS)
