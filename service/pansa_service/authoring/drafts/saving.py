"""Saving what was typed. Anything of a sensible length is kept; publishing is what checks it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from sqlalchemy import delete

from pansa_problems.drafting.fields import (
    COMPARISON,
    FUNCTION,
    HIDDEN_TESTS,
    IGNORE_PROMPTS,
    ON,
    PICTURE,
    SOURCES,
    STARTER,
    TEST,
    DraftTest,
    Fields,
    tests_in,
)
from pansa_problems.drafting.judging import COMPARISONS
from pansa_problems.drafting.programs import PROGRAM_LANGUAGES
from pansa_problems.drafting.words import FORMATS
from pansa_problems.messages import Message, message
from pansa_problems.package import Protocol
from pansa_problems.reader.additions import MAX_TESTS
from pansa_problems.testsets import content_hash
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.changes import Stale
from pansa_service.authoring.drafts import entries
from pansa_service.authoring.drafts.entries import DATA, EMPTY_FILE, mark_of, tidied
from pansa_service.authoring.drafts.state import OpenDraft, retried, write_back
from pansa_service.errors import Invalid
from pansa_service.names import printable
from pansa_service.operations import audit
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.models import Draft
from pansa_service.storage.states import HiddenTests

MAX_TEXT_LENGTH = 1 << 18  # of a statement or a source; more than can be published
MAX_DATA_LENGTH = 4 << 20  # of a typed input or output
MAX_LINE_LENGTH = 1000


class InvalidEntry(Invalid):
    """A refusal that a page can show beside the entry that it concerns."""

    def __init__(self, entry: str, fault: Message) -> None:
        super().__init__(fault)
        self.entry = entry


@dataclass(frozen=True)
class Saved:
    saves: int  # how often the draft has been saved
    marks: dict[str, str] = field(default_factory=dict)  # of the entries that are now as typed
    clashes: dict[str, str] = field(default_factory=dict)  # others' text, in entries not saved


def save_draft(
    service: Service,
    viewer: Viewer,
    draft_id: int,
    typed: Mapping[str, str],
    seen: Mapping[str, str],
) -> Saved:
    """Save the entries that differ from their marks in `seen`, unless others have changed them.

    An entry with no mark is simply set. A test that is not there yet is added.
    """

    def save(opened: OpenDraft) -> Saved:
        texts, marks, clashes = {}, {}, {}
        for name, text in typed.items():
            if (mark := mark_of(name, text)) == seen.get(name):
                continue
            _check(opened, name, text)
            present = entries.text_of(opened, name)
            is_there = _field_of(name) in opened.fields
            now = mark_of(name, present)
            if is_there and now != mark and seen.get(name, now) != now:
                clashes[name] = present
                continue
            marks[name] = mark
            if now != mark or not is_there:
                texts[name] = tidied(name, text)
        saves = set_fields(service, opened, _as_fields(service, opened, texts, typed))
        return Saved(saves, marks, clashes)

    return retried(service, viewer, draft_id, save)


def set_fields(service: Service, opened: OpenDraft, texts: Fields) -> int:
    """Store these fields, whose files are stored already. Gives the count of saves."""
    texts = {name: text for name, text in texts.items() if text != opened.fields.get(name, "")}
    for name, text in texts.items():
        if reason := opened.sheet.lock_against(name, text):
            raise InvalidEntry(name, reason)
    is_adding = any(name.startswith(TEST) and name not in opened.fields for name in texts)
    if is_adding and len(tests_in(opened.fields | texts)) > MAX_TESTS:
        raise Invalid("A problem has at most %(most)s tests.", most=MAX_TESTS)
    if texts:
        with service.database.write() as session:
            write_back(session, opened.row, opened.edited(texts))
    return opened.row.saves + bool(texts)


def settle(
    service: Service,
    viewer: Viewer,
    draft_id: int,
    *,
    keep: Collection[str] = (),
    revert: Collection[str] = (),
) -> None:
    """Let edits replace what was published since they were made, or give edits up."""

    def change(opened: OpenDraft) -> None:
        published = opened.sheet.fields
        edits = opened.edited(
            {name: published.get(name, "") for name in opened.edits.keys() & revert}
        )
        for name in edits.keys() & keep:
            edits[name] = replace(edits[name], was=published.get(name, ""))
        with service.database.write() as session:
            write_back(session, opened.row, edits)

    retried(service, viewer, draft_id, change)


def discard_draft(
    service: Service, viewer: Viewer, draft_id: int, *, saves: int | None = None
) -> None:
    """Drop all that is not published. `saves` is the count of saves that the viewer has seen."""

    def discard(opened: OpenDraft) -> None:
        if opened.problem and not opened.edits:
            return
        if saves not in (None, opened.row.saves):
            raise Stale("This draft has been changed since you opened it, so it is kept.")
        with service.database.write() as session:
            write_back(session, opened.row, {})
            if opened.problem is None:
                session.execute(delete(Draft).filter_by(id=draft_id))
            subject = opened.problem.slug if opened.problem else f"#{draft_id}"
            audit.record(session, viewer, "discard draft", subject)

    retried(service, viewer, draft_id, discard)


def _field_of(name: str) -> str:
    return (entries.test_column(name) or (name, ""))[0]


def _check(opened: OpenDraft, name: str, text: str) -> None:
    column = (entries.test_column(name) or ("", ""))[1]
    if not column and (name not in opened.sheet.fields or name.startswith((PICTURE, TEST))):
        raise Invalid("This draft has no field %(name)s.", name=printable(name))
    is_long = name in (*SOURCES, FUNCTION) or name.startswith(("statement.", STARTER))
    most = MAX_DATA_LENGTH if column in DATA else MAX_TEXT_LENGTH if is_long else MAX_LINE_LENGTH
    if len(text) > most:
        fault = message("This is too long to save: at most %(most)s characters fit.", most=most)
        raise InvalidEntry(name, fault)
    choices = {
        "format": FORMATS,
        "written_in": PROGRAM_LANGUAGES,
        "protocol": ("", *(protocol.value for protocol in Protocol)),
        "language": (ON, ""),
        COMPARISON: COMPARISONS,
        IGNORE_PROMPTS: (ON, ""),
    }
    choices[HIDDEN_TESTS] = tuple(each.value for each in HiddenTests)
    if text not in (allowed := choices.get(name.partition(".")[0], (text,))):
        fault = message("%(name)s is one of %(choices)s.", name=name, choices=list(allowed))
        raise InvalidEntry(name, fault)


def _as_fields(service: Service, opened: OpenDraft, texts: Fields, typed: Fields) -> dict[str, str]:
    """The fields that these changed entries make. The tests' data is stored here."""
    fields = {name: text for name, text in texts.items() if not entries.test_column(name)}
    data: list[bytes] = []

    def kept(text: str) -> str:
        data.append(text.encode())
        return content_hash(data[-1])

    for name in dict.fromkeys(_field_of(name) for name in texts if name not in fields):
        is_there = bool(opened.fields.get(name))
        test = DraftTest.of(opened.fields[name]) if is_there else DraftTest(kept(""))
        # A test that has gone from under a form comes back with all that the form holds of it.
        given = {
            column: tidied(entry, typed[entry])
            for column in entries.COLUMNS
            if (entry := f"{name}.{column}") in (texts if is_there else typed)
        }
        is_silent = given.pop("silent", test.output == EMPTY_FILE)
        if "input" in given:
            given["input"] = kept(given["input"])
        if given.get("output"):
            given["output"] = kept(given["output"])
        elif "output" in given or test.output in ("", EMPTY_FILE):
            given["output"] = kept("") if is_silent else ""
        fields[name] = replace(test, **given).text
    blobs.store(service.database, data)
    return fields
