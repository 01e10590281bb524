"""A draft as the entries of a form: its fields, with each test taken apart into its columns.

A test's entries are `test.ID.input`, `.output`, `.silent` (the right output is empty), `.sample`,
`.points` and `.removed`. A *mark* is a short hash of an entry's text. A form sends the marks of
what it showed, so that what its user changed can be told from what others have changed since.
"""

import re
from dataclasses import dataclass

from pansa_problems.drafting.fields import ON, DraftTest, as_stored
from pansa_problems.sources import clean_input
from pansa_problems.testsets import content_hash
from pansa_service.authoring.drafts.state import OpenDraft

TYPED_BYTES = 4096  # a larger test is shown in part, and replaced by a file
EMPTY_FILE = content_hash(b"")
DATA = ("input", "output")
SWITCHES = ("silent", "sample", "removed")
COLUMNS = (*DATA, *SWITCHES, "points")
_OF_A_TEST = re.compile(rf"(test\.[a-z0-9]{{1,32}})\.({'|'.join(COLUMNS)})")
_SHOWN_LINES = 6
_SHOWN_CHARACTERS = 300
_NOT_TYPED = re.compile("[\0-\x08\x0b-\x1f\ufeff\ufffd]")  # a browser would not send these back


@dataclass(frozen=True)
class Data:
    """A test's input or output."""

    text: str  # all of it, or its start
    size: int
    is_whole: bool  # and so it can be changed by typing


def test_column(name: str) -> tuple[str, str] | None:
    """The test's field and the column, if the entry belongs to a test."""
    found = _OF_A_TEST.fullmatch(name)
    return (found[1], found[2]) if found else None


def data_of(opened: OpenDraft, digest: str) -> Data:
    head, size = opened.files.head(digest, TYPED_BYTES) if digest else (b"", 0)
    text = head.decode(errors="replace")
    if size <= TYPED_BYTES and not _NOT_TYPED.search(text):
        return Data(text, size, is_whole=True)
    start = "\n".join(text.split("\n")[:_SHOWN_LINES])[:_SHOWN_CHARACTERS]
    return Data(_NOT_TYPED.sub("\ufffd", start), size, is_whole=False)


def tidied(name: str, typed: str) -> str:
    """An entry's text as it is kept."""
    column = (test_column(name) or ("", ""))[1]
    if column in DATA:
        return clean_input(typed).decode()
    return as_stored(name, typed) if column not in SWITCHES else ON if typed else ""


def mark_of(name: str, text: str) -> str:
    return content_hash(tidied(name, text).encode())[:12]


def text_of(opened: OpenDraft, name: str) -> str:
    """What the entry holds now. Data that cannot be typed is stood for by its start and hash."""
    field, column = test_column(name) or (name, "")
    if not (column and opened.fields.get(field)):
        return opened.fields.get(field, "")
    test = DraftTest.of(opened.fields[field])
    if column == "silent":
        return ON if test.output == EMPTY_FILE else ""
    text: str = getattr(test, column)
    if column not in DATA:
        return text
    data = data_of(opened, text)
    return data.text if data.is_whole else f"{data.text}\n… ({text[:12]})"
