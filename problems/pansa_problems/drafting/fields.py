"""The editor's fields. Each has a name and a text, and one that is absent is empty.

| Name | Text |
|---|---|
| `title.LANGUAGE`, `statement.LANGUAGE`, `format.LANGUAGE` | The words; a format is an ending |
| `picture.NAME` | The hash of a figure beside the statements |
| `starter`, `starter.LANGUAGE` | Starter code in Python, and in another programming language |
| `language.LANGUAGE` | A switch: whether the problem takes that programming language |
| `written_in.PROGRAM`, `protocol.PROGRAM` | A program's language, and its declared protocol |
| `test.ID` | A `DraftTest` |
| The others, named below | As they are typed; a switch is `on` or empty |
"""

import json
import unicodedata
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from decimal import Decimal, InvalidOperation

from pansa_problems.messages import Message
from pansa_problems.package import PackageError
from pansa_problems.sources import clean_text

Fields = Mapping[str, str]

SLUG = "slug"
HIDDEN_TESTS = "hidden_tests"  # like the slug, it belongs to the problem and not to its package
STARTER = "starter"
LANGUAGE = "language."
TIME_LIMIT = "time_limit"
MEMORY = "memory"
SOLUTION = "solution"
CHECKER = "checker"
VALIDATOR = "validator"
TESTLIB = "testlib"  # the header that those two may include
SOURCES = (SOLUTION, CHECKER, VALIDATOR, TESTLIB)
LANGUAGE_OF = "written_in."
PROTOCOL_OF = "protocol."
COMPARISON = "comparison"
TOLERANCE = "tolerance"
IGNORE_PROMPTS = "ignore_prompts"
PYTHON_PACKAGES = "python_packages"
FUNCTION = "function"  # the whole file of a function exercise
PICTURE = "picture."
TEST = "test."
ON = "on"
# What can be locked, beside single fields.
TESTS = "tests"  # all changes to tests
ARRANGEMENT = "arrangement"  # adding and removing tests, and making them samples
POINTS = "points"

_OF_WORDS = ("title.", "statement.", "format.", PICTURE, STARTER, LANGUAGE)


class FieldError(PackageError):
    """A field holds what cannot be published."""

    def __init__(self, field: str, fault: Message) -> None:
        super().__init__(fault)
        self.field = field


@dataclass(frozen=True)
class DraftTest:
    """One row of the table of tests. Its data is stored elsewhere, under these hashes."""

    input: str
    output: str = ""  # empty where the reference solution is to give it
    sample: str = ""
    points: str = ""
    removed: str = ""  # it stays in the table until it is published, so that this can be undone

    @classmethod
    def of(cls, text: str) -> "DraftTest":
        return cls(*json.loads(text))

    @property
    def text(self) -> str:
        return json.dumps(astuple(self))


def is_of_words(name: str) -> bool:
    """Whether a change to this field leaves the tests and every verdict as they are."""
    return name.startswith(_OF_WORDS)


def as_stored(name: str, typed: str) -> str:
    """A field's text in the form in which a package would give it back."""
    text = clean_text(typed)
    if name.startswith("statement."):
        return text.rstrip()
    if name.startswith(STARTER) or name in (*SOURCES, FUNCTION):
        return text if text.strip() else ""
    line = "".join(filter(str.isprintable, " ".join(unicodedata.normalize("NFC", text).split())))
    if name in (TIME_LIMIT, MEMORY, TOLERANCE) or name.endswith(f".{POINTS}"):
        number = number_in(line, "1e-30", "1e9")
        return plain(number) if number else line
    return ", ".join(names_in(line)) if name == PYTHON_PACKAGES else line


def names_in(line: str) -> list[str]:
    """The names between commas or spaces, each once."""
    return list(dict.fromkeys(line.replace(",", " ").split()))


def tests_in(fields: Fields) -> dict[str, DraftTest]:
    """The tests by field name, in the table's order: the samples come first."""
    tests = {n: DraftTest.of(text) for n, text in fields.items() if n.startswith(TEST) and text}
    return dict(sorted(tests.items(), key=lambda item: not item[1].sample))


def test_numbers(fields: Fields) -> dict[str, int]:
    """The number that the table gives to each test, by its field's name."""
    return {name: number for number, name in enumerate(tests_in(fields), start=1)}


def number_in(text: str, least: str, most: str) -> Decimal | None:
    """The number that was typed, or None if it is not one within these bounds."""
    try:
        number = Decimal(text)
    except InvalidOperation:
        return None
    return number if number.is_finite() and Decimal(least) <= number <= Decimal(most) else None


def plain(number: Decimal) -> str:
    """A number as someone would type it, with no exponent and no trailing zeros."""
    return f"{number.normalize() + 0:f}"
