"""What the editor calls each field of a draft, for messages about it."""

from collections.abc import Iterable

from pansa_problems.drafting.fields import (
    CHECKER,
    COMPARISON,
    FUNCTION,
    HIDDEN_TESTS,
    IGNORE_PROMPTS,
    LANGUAGE_OF,
    MEMORY,
    PROTOCOL_OF,
    PYTHON_PACKAGES,
    SLUG,
    SOLUTION,
    STARTER,
    TEST,
    TESTLIB,
    TIME_LIMIT,
    TOLERANCE,
    VALIDATOR,
    Fields,
    test_numbers,
)
from pansa_problems.drafting.words import language_name
from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import Message, joined, message, verbatim
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.drafts.state import open_draft
from pansa_service.service import Service


def entry_labels(
    service: Service, viewer: Viewer, draft_id: int, names: Iterable[str]
) -> dict[str, Message]:
    fields = open_draft(service, viewer, draft_id).fields
    return {name: label_of(fields, name) for name in names}


def label_of(fields: Fields, name: str) -> Message:
    """What the editor calls a field or an entry."""
    kind, _, rest = name.partition(".")
    if name.startswith(TEST):
        number = test_numbers(fields).get(TEST + rest.partition(".")[0], "?")
        return message("Test %(number)s", number=number)
    if kind == "title":
        return message("%(language)s title", language=language_name(rest))
    if kind in ("statement", "format"):
        return message("%(language)s statement", language=language_name(rest))
    if kind == STARTER and rest in LANGUAGES:
        return message("Starter code in %(language)s", language=LANGUAGES[rest].title)
    if kind == "language" and rest in LANGUAGES:
        return message("Allow %(language)s", language=LANGUAGES[rest].title)
    if name.startswith(LANGUAGE_OF):
        return joined([label_of(fields, rest), message("Language")], ": ")
    if name.startswith(PROTOCOL_OF):
        return joined([label_of(fields, rest), message("Protocol")], ": ")
    labels = {
        SLUG: message("Slug: its name in addresses"),
        HIDDEN_TESTS: message("When a submission fails a hidden test"),
        STARTER: message("Starter code"),
        SOLUTION: message("Reference solution"),
        CHECKER: message("Checker"),
        VALIDATOR: message("Input validator"),
        TESTLIB: verbatim("testlib.h"),
        FUNCTION: message("Your function"),
        TIME_LIMIT: message("Time limit in seconds"),
        MEMORY: message("Memory limit in MiB"),
        COMPARISON: message("How outputs are compared"),
        TOLERANCE: message("Tolerance"),
        IGNORE_PROMPTS: message("Ignore prompts"),
        PYTHON_PACKAGES: message("Python packages"),
    }
    return labels.get(name, verbatim(rest))
