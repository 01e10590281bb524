import html
import itertools
import re
from unittest.mock import Mock

import pytest
from bs4 import BeautifulSoup
from markupsafe import escape
from pygments.lexers.python import PythonLexer

from pansa_problems.diagnoses import Difference
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_service.web import highlighting
from pansa_service.web.differences import marked_outputs
from pansa_service.web.formats import byte_size, isolated
from pansa_service.web.highlighting import MAX_NUMBERED_LINES, highlighted


def parsed(markup):
    return BeautifulSoup(f"<pre>{markup}</pre>", "html.parser")


def test_lines_are_counted_as_python_counts_them():
    source = '\n"""a <b>\n\x0c\u2028"""\nif x: pass\n'
    page = parsed(highlighted(source, {}))
    assert page.text == source
    assert page.select_one("#L3 .string")
    assert page.select_one("#L4 .keyword").text == "if"


def test_colouring_stops_when_its_time_is_up_and_the_rest_stays_plain(monkeypatch):
    clock = itertools.count(step=0.01)  # each reading finds 10 ms more spent
    monkeypatch.setattr(highlighting, "thread_time", lambda: next(clock))
    source = "pass\n" * 1000
    page = parsed(highlighted(source, {}))
    assert page.text == source
    assert 50 <= len(page.select(".keyword")) <= 150


def test_the_lexer_never_sees_a_long_line_as_one_match_cannot_be_stopped(monkeypatch):
    lexer = Mock(wraps=PythonLexer())
    monkeypatch.setattr(highlighting, "_lexer", lambda language: lexer)
    page = parsed(highlighted("match" + " " * 1000 + "x\npass\n", {}))
    (seen,) = lexer.get_tokens_unprocessed.call_args.args
    assert seen == "\npass\n"
    assert [keyword.text for keyword in page.select(".keyword")] == ["pass"]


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


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("합 Sum", "합 Sum"),
        ("שלום", "\u2068שלום\u2069"),
        ("a\u202eb", "\u2068a\u202eb\u2069"),
        ("a\u2069\u2029\u202eb\u2067", "\u2068a\u202eb\u2069"),
    ],
)
def test_right_to_left_text_cannot_reach_its_neighbours(text, shown):
    assert isolated(text) == shown


def test_a_size_is_never_rounded():
    assert [byte_size(size) for size in (8 << 20, 1536 << 10, 1000)] == [
        "8\xa0MiB",
        "1,536\xa0KiB",
        "1,000\xa0B",
    ]
