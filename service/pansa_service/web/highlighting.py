"""A source as numbered, coloured lines, at a bounded cost.

Some of Pygments' patterns take quadratic time, and one match cannot be interrupted. So it never
sees a long line, it is stopped when its time is up, and what it has not coloured stays plain.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from html import escape
from time import thread_time

from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType

from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES

MAX_NUMBERED_LINES = 5000
_MAX_COLOURED_WIDTH = 300
_BUDGET_S = 0.25
_TOKENS_BETWEEN_CHECKS = 8  # reading a thread's clock costs as much as a token
# The editor gives its tokens the same classes.
_CLASSES = (
    (Comment.Preproc, "keyword"),
    (Comment.PreprocFile, "string"),
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "string"),
    (Number, "literal"),
    (Name.Function, "definition"),
    (Name.Class, "definition"),
)


def highlighted(
    source: str,
    notes: Mapping[int, str],
    language: str = DEFAULT_LANGUAGE,
    anchor: str = "L",
    *,
    plain: bool = False,
) -> Markup:
    """A line in `notes` stands out, with its note in the margin. Ids start with `anchor`."""
    lines = source.removesuffix("\n").split("\n", MAX_NUMBERED_LINES)
    short = [line if len(line) <= _MAX_COLOURED_WIDTH else "" for line in lines]
    coloured = iter(()) if plain else _coloured(short, _lexer(language))
    rows = []
    for number, line in enumerate(lines, start=1):
        note = f' data-note="{escape(notes[number])}"' if number in notes else ""
        html = next(coloured, "") or escape(line)
        rows.append(f'<span class="line" id="{anchor}{number}"{note}>{html}\n</span>')
    return Markup("".join(rows))


def _coloured(lines: list[str], lexer: Lexer) -> Iterator[str]:
    deadline = thread_time() + _BUDGET_S
    row = ""
    tokens = lexer.get_tokens_unprocessed("\n".join(lines) + "\n")
    for count, (_, token, text) in enumerate(tokens):
        if count % _TOKENS_BETWEEN_CHECKS == 0 and thread_time() > deadline:
            return
        kind = _class_of(token)
        for index, piece in enumerate(escape(text).split("\n")):
            if index:
                yield row
                row = ""
            row += f'<span class="{kind}">{piece}</span>' if kind and piece else piece


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(LANGUAGES[language].syntax)


@cache
def _class_of(token: _TokenType) -> str | None:
    return next((name for parent, name in _CLASSES if parent in token.split()), None)
