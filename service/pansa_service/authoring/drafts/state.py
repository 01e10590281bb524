"""Reading a draft together with its problem, and writing it back if nobody was quicker."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from pansa_problems.drafting.fields import HIDDEN_TESTS, PICTURE, SLUG, TEST, DraftTest, Fields
from pansa_problems.drafting.sheets import Sheet, blank_sheet, read_sheet, sheet_of_words
from pansa_problems.drafting.tree import Tree
from pansa_problems.editing import language_changes, statement_files, title_changes
from pansa_problems.messages import message
from pansa_problems.package import PackageError
from pansa_service.access.permissions import AUTHOR, MANAGE_PROBLEM, SITE, may, require
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, NotFound
from pansa_service.problems.finding import active_set, is_building
from pansa_service.problems.readiness import is_collected
from pansa_service.problems.revisions import source_revision
from pansa_service.problems.words import published_words
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Draft, DraftFile, Problem, TestSetRow
from pansa_service.storage.models.drafts import Edit
from pansa_service.storage.states import HiddenTests, TestSetStatus

T = TypeVar("T")

_TRIES = 10
_BATCH_ROWS = 500


class Overtaken(Exception):
    """The draft or its problem changed after it was read. `retried` reads it again."""


@dataclass(frozen=True)
class Basis:
    """The stored packages from which a draft reads the fields that it has not changed."""

    revision_id: int  # of the active tests, or else of the last try to build some
    words_revision_id: int
    has_tests: bool
    is_building: bool
    is_collected: bool  # so learners can read it, and staff edit its words, before it has tests


@dataclass(frozen=True)
class OpenDraft:
    """A draft, and the problem that it changes, as they were at one moment."""

    row: Draft
    problem: Problem | None
    basis: Basis | None
    sheet: Sheet
    edits: Mapping[str, Edit]  # those that are not published yet
    files: blobs.Blobs

    @property
    def is_building(self) -> bool:
        return bool(self.basis and self.basis.is_building)

    @cached_property
    def changes(self) -> dict[str, str]:
        return {name: edit.now for name, edit in self.edits.items()}

    @cached_property
    def fields(self) -> dict[str, str]:
        return {**self.sheet.fields, **self.changes}

    @property
    def outdated(self) -> list[str]:
        """The edited fields that someone has changed in the problem itself since."""
        return [
            name
            for name, edit in self.edits.items()
            if self.sheet.fields.get(name, "") not in (edit.was, edit.now)
        ]

    def edited(self, texts: Fields) -> dict[str, Edit]:
        """The edits, with these fields set too."""
        edits = dict(self.edits)
        for name, text in texts.items():
            edit = edits.get(name) or Edit(self.sheet.fields.get(name, ""), text)
            edits[name] = replace(edit, now=text)
        return edits


def find_draft(session: Session, viewer: Viewer, draft_id: int) -> tuple[Draft, Problem | None]:
    require(viewer, AUTHOR, SITE)
    row = session.get(Draft, draft_id)
    problem = session.get(Problem, row.problem_id) if row and row.problem_id else None
    if row is None or not may_edit(viewer, row, problem):
        raise NotFound("There is no draft %(id)s.", id=draft_id)
    return row, problem


def may_edit(viewer: Viewer, row: Draft, problem: Problem | None) -> bool:
    """A draft that has no problem yet is treated as the problem that its owner would make."""
    return may(viewer, MANAGE_PROBLEM, problem or Problem(owner_id=row.owner_id))


def basis_of(session: Session, problem: Problem) -> Basis:
    active = active_set(session, problem.id)
    return Basis(
        revision_id=active.revision_id if active else source_revision(session, problem.id).id,
        words_revision_id=published_words(session, problem).revision_id,
        has_tests=active is not None,
        is_building=is_building(session, problem.id),
        is_collected=is_collected(session, problem.id),
    )


def open_draft(service: Service, viewer: Viewer, draft_id: int) -> OpenDraft:
    with service.database.read() as session:
        row, problem = find_draft(session, viewer, draft_id)
        basis = basis_of(session, problem) if problem else None
        has_landed = _has_been_active(session, row)
    files = blobs.Blobs(service.database)
    if problem and basis:
        sheet = _sheet_of(service, files, basis, row.sending.known if row.sending else {})
        fixed = message("A problem keeps the address that it was first published at.")
        fields, locks = {**sheet.fields, SLUG: problem.slug}, {**sheet.locks, SLUG: fixed}
        sheet = replace(sheet, fields=fields, locks=locks)
    else:
        sheet = blank_sheet(files.chunks, is_function=row.is_function)
        sheet = replace(sheet, fields={**sheet.fields, SLUG: ""})
    hidden_tests = problem.hidden_tests if problem else HiddenTests.SECRET
    sheet = replace(sheet, fields={**sheet.fields, HIDDEN_TESTS: hidden_tests.value})
    is_on_the_way = bool(basis and basis.is_building)
    edits = dict(_unpublished(row.edits, sheet.fields, has_landed, is_on_the_way))
    return OpenDraft(row, problem, basis, sheet, edits, files)


def _has_been_active(session: Session, row: Draft) -> bool:
    """Whether the package that the draft last sent has passed, and replaced the problem's own."""
    if row.sending is None:
        return False
    passed = (TestSetStatus.READY, TestSetStatus.PRUNED)
    built = select(TestSetRow.id).where(
        TestSetRow.problem_id == row.problem_id,
        TestSetRow.revision_id == row.sending.revision_id,
        (TestSetRow.status == TestSetStatus.ACTIVE)
        | (TestSetRow.status.in_(passed) & TestSetRow.activate),
    )
    return session.scalar(built.limit(1)) is not None


def retried(service: Service, viewer: Viewer, draft_id: int, change: Callable[[OpenDraft], T]) -> T:
    """Make a change to the draft as it is now. Files are read outside any transaction."""
    for _ in range(_TRIES):
        try:
            return change(open_draft(service, viewer, draft_id))
        except Overtaken:
            continue
    raise Conflict("Others are saving this draft at this very moment. Try again.")


def write_back(session: Session, row: Draft, edits: Mapping[str, Edit], **columns: Any) -> None:
    """Store the edits, and hold the files that they name. Raises Overtaken."""
    unchanged = update(Draft).where(Draft.id == row.id, Draft.saves == row.saves)
    saved = unchanged.values(edits=dict(edits), saves=row.saves + 1, saved_at=utc_now(), **columns)
    execute = session.connection().execute
    if not execute(saved).rowcount:
        raise Overtaken
    held = set(session.scalars(select(DraftFile.hash).filter_by(draft_id=row.id)))
    needed = {digest for name, edit in edits.items() for digest in _files_of(name, edit.now)}
    if needed - held:
        execute(insert(DraftFile), [{"draft_id": row.id, "hash": h} for h in sorted(needed - held)])
    freed = sorted(held - needed)
    for start in range(0, len(freed), _BATCH_ROWS):
        batch = freed[start : start + _BATCH_ROWS]
        execute(delete(DraftFile).where(DraftFile.draft_id == row.id, DraftFile.hash.in_(batch)))
    if freed:
        blobs.delete_unused(session, freed)


def _files_of(name: str, text: str) -> list[str]:
    if text and name.startswith(TEST):
        test = DraftTest.of(text)
        return [test.input, test.output] if test.output else [test.input]
    return [text] if text and name.startswith(PICTURE) else []


def _unpublished(
    edits: Mapping[str, Edit], published: Fields, has_landed: bool, is_on_the_way: bool
) -> Iterator[tuple[str, Edit]]:
    for name, edit in edits.items():
        if has_landed and edit.sent is not None:
            if edit.now == edit.sent:
                continue
            is_gone = name.startswith(TEST) and name not in published
            edit = Edit("" if is_gone else edit.sent, edit.now)
        # Going back to the published text is a change while another text is being built.
        if edit.now != published.get(name, "") or (is_on_the_way and edit.sent is not None):
            yield name, edit


def _sheet_of(service: Service, files: blobs.Blobs, basis: Basis, known: Fields) -> Sheet:
    library = service.library
    tree = Tree(files.chunks, library.hashes(basis.revision_id))
    if basis.words_revision_id != basis.revision_id:
        own, words = library.words(basis.revision_id), library.words(basis.words_revision_id)
        hashes = library.hashes(basis.words_revision_id)
        tree.remove(*statement_files(own))
        for path in statement_files(words):
            tree.link(path, hashes[path])
        if own.titles != words.titles:
            tree.change(title_changes(tree, words.titles))
        tree.change(language_changes(tree, words))
    try:
        return read_sheet(tree, library.package(basis.revision_id), known)
    except PackageError as fault:
        return sheet_of_words(tree, fault)
