import html
import re

import pytest
from bs4 import BeautifulSoup
from markupsafe import escape
from pygments.lexers.python import PythonLexer

from pansa_problems.bundled import bundled_folders
from pansa_problems.diagnoses import Difference
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_service.web import highlighting
from pansa_service.web.differences import marked_outputs
from pansa_service.web.highlighting import MAX_NUMBERED_LINES, highlighted


def parsed(markup):
    return BeautifulSoup(f"<pre>{markup}</pre>", "html.parser")


def test_lines_are_counted_as_python_counts_them():
    source = '\n"""a <b>\n\x0c\u2028"""\nif x: pass\n'
    page = parsed(highlighted(source, {}))
    assert page.text == source
    assert page.select_one("#L3 .string")
    assert page.select_one("#L4 .keyword").text == "if"


TRICKY = """\
match x:
    case _ if not_ or é1or: pass
def __f__(a=rb'x', b=f"{c!r:>{d}} if", e=.5, f=x.y1-2e3j) -> int:  # is
    yield from (i for i in __name__ if i is not None)
class  Kind(type): 합if = a1 @ b != 0x1f
"""


def test_the_shortcut_colours_as_pygments_does(monkeypatch):
    programs = [path for folder in bundled_folders().values() for path in folder.rglob("*.py")]
    sources = [TRICKY, *(path.read_text() for path in programs)]
    monkeypatch.setattr(highlighting, "_BUDGET_S", 60)
    quick = [highlighted(source, {}) for source in sources]
    monkeypatch.setattr(highlighting, "_LEXER", PythonLexer())
    assert quick == [highlighted(source, {}) for source in sources]


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        ("match", " "),
        ("", "\n"),
        ("", '"""\\\n'),
        ("f'", "{"),
        ("case", " " * 299 + "\n"),
        ("", "1"),
    ],
)
def test_a_source_made_to_stall_the_lexer_is_shown_whole(start, repeated):
    source = (start + repeated * MAX_SOURCE_BYTES)[: MAX_SOURCE_BYTES - 2] + "x\n"
    markup = highlighted(source, {})
    assert html.unescape(re.sub("<.*?>", "", markup)) == source
    assert markup.count('class="line"') <= MAX_NUMBERED_LINES + 1


@pytest.mark.parametrize(
    ("expected", "actual", "at", "shown"),
    [
        ("1\n23\n", "1 \n2<\n", (2, 2), ("1\n2[3]\n", "1 \n2[<]\n")),
        ("12\n", "1\n", (1, 2), ("1[2]\n", "1[]\n")),
        ("1\n2\n", "1", (2, 1), ("1\n[2]\n", "1\n[]")),
        ("1\n", "", (1, 1), ("[1]\n", "[]")),
        ("1 2\n", "1\n\n3\n", (3, 1), ("1 2\n", "1\n\n[3]\n")),
        ("11…", "11…", (1, 70000), ("11…", "11…")),
    ],
)
def test_the_first_difference_is_marked(expected, actual, at, shown):
    def bracketed(text):
        return parsed(str(escape(text)).replace("<mark>", "[").replace("</mark>", "]")).text

    assert tuple(map(bracketed, marked_outputs(Difference(*at), expected, actual))) == shown
