"""Publishing a draft: as new words on the same tests, or as a version that must pass the gate.

Edits that were sent to the gate stay in the draft until their version has become active, so a
build that fails or is cancelled loses nothing.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.drafting import table
from pansa_problems.drafting.fields import (
    FUNCTION,
    HIDDEN_TESTS,
    SLUG,
    SOLUTION,
    TEST,
    FieldError,
    is_of_words,
)
from pansa_problems.drafting.sheets import Written, write_sheet
from pansa_problems.drafting.tree import Tree
from pansa_problems.drafting.wording import relabelled, statement_labels
from pansa_problems.messages import message
from pansa_problems.package import Package, PackageError
from pansa_problems.reader import read_package, read_words
from pansa_problems.reports import Checks
from pansa_problems.statements import public_assets
from pansa_problems.words import holds_words
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.changes import Stale, require_same_reading
from pansa_service.authoring.drafts.saving import InvalidEntry
from pansa_service.authoring.drafts.state import OpenDraft, Overtaken, basis_of, retried, write_back
from pansa_service.authoring.words import WordsEdit, publish_edit
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import checked_slug
from pansa_service.operations import audit
from pansa_service.problems.finding import active_set, lock_problem
from pansa_service.problems.revisions import add_problem, add_revision, lock_slug
from pansa_service.problems.states import set_hidden_tests
from pansa_service.problems.words import add_words, is_alias, publish
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.models import Draft, Problem
from pansa_service.storage.models.drafts import Sending
from pansa_service.storage.states import HiddenTests
from pansa_service.testsets.building import allows_empty_output, queue_build
from pansa_service.testsets.versions import subject

_MAX_SUGGESTED_SLUG = 40


def publish_draft(
    service: Service,
    viewer: Viewer,
    draft_id: int,
    *,
    hidden: bool = False,
    empty_output_ok: bool = False,
) -> None:
    """Publish what has changed; a repeat does nothing. `hidden` is for a new problem alone."""

    def attempt(opened: OpenDraft) -> None:
        # A collection's tests count before they are built, unless a failed build is confirmed.
        are_coming = bool(opened.basis and opened.basis.is_collected and not empty_output_ok)
        has_tests = are_coming or bool(opened.basis and opened.basis.has_tests)
        is_all_sent = all(edit.now == edit.sent for edit in opened.edits.values())
        if (opened.is_building and is_all_sent) or (has_tests and not opened.edits):
            return
        if opened.outdated:
            raise Stale(
                "Someone has changed this problem since you began. Choose what to keep first."
            )
        changes = {name: text for name, text in opened.changes.items() if name != HIDDEN_TESTS}
        is_words_alone = has_tests and all(map(is_of_words, changes))
        if opened.is_building and not is_words_alone:
            raise Conflict("The tests are being built. Wait for that, or cancel the build.")
        with _in_the_editors_words(opened):
            written = write_sheet(opened.sheet, changes)
            if has_tests and written.tree.hashes == opened.sheet.tree.hashes:
                _publish_setting_alone(service, viewer, opened)
            elif is_words_alone:
                _publish_words(service, viewer, opened, written.tree)
            else:
                _send(service, viewer, opened, written, hidden, empty_output_ok)

    retried(service, viewer, draft_id, attempt)
    service.announce()


def free_slug(session: Session, wanted: str) -> str:
    slugs = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(slug for slug in slugs if not _is_taken(session, slug))


def require_free(session: Session, slug: str) -> None:
    if _is_taken(session, slug):
        raise InvalidEntry(SLUG, message("The slug %(slug)s is taken.", slug=slug))


def _is_taken(session: Session, slug: str) -> bool:
    return bool(session.scalar(select(Problem.id).filter_by(slug=slug))) or is_alias(session, slug)


@contextmanager
def _in_the_editors_words(opened: OpenDraft) -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        raise InvalidEntry(error.field, error.message) from None
    except PackageError as error:
        labels = dict(statement_labels(opened.sheet.words))
        raise Invalid(relabelled(error.message, labels)) from None


def _publish_setting_alone(service: Service, viewer: Viewer, opened: OpenDraft) -> None:
    """For a draft whose edits change no file of the package."""
    assert opened.problem
    with service.database.write() as session:
        _publish_setting(session, viewer, opened, lock_problem(session, opened.problem))
        write_back(session, opened.row, {})


def _publish_setting(session: Session, viewer: Viewer, opened: OpenDraft, problem: Problem) -> None:
    """`hidden_tests` needs no build, so it holds from the moment of publishing."""
    if chosen := opened.changes.get(HIDDEN_TESTS):
        set_hidden_tests(session, viewer, problem, HiddenTests(chosen))


def _publish_words(service: Service, viewer: Viewer, opened: OpenDraft, tree: Tree) -> None:
    assert opened.problem
    words = read_words(tree)
    public_assets(words)  # renders the statements, so that a bad one is refused now
    _store(service, tree)
    hashes = {path: digest for path, digest in tree.hashes.items() if holds_words(path)}
    with service.database.write() as session:
        problem = _lock_unchanged(session, opened, opened.problem)
        edit = WordsEdit(problem.words_version, words, hashes)
        publish_edit(session, viewer, problem, edit, based_on=None)
        _publish_setting(session, viewer, opened, problem)
        write_back(session, opened.row, {})


def _send(
    service: Service,
    viewer: Viewer,
    opened: OpenDraft,
    written: Written,
    hidden: bool,
    empty_output_ok: bool,
) -> None:
    tree, changed = written.tree, opened.edits.keys()
    with service.database.read() as session:
        active = active_set(session, opened.problem.id) if opened.problem else None
    if active:
        require_same_reading(service, active)
    package = read_package(tree)
    public_assets(package)
    _store(service, tree)
    fields = {name: field for field, name in written.test_names.items()}
    known = {row.mark: field for field, row in opened.sheet.rows.items()}
    known |= {r.mark: fields[r.name] for r in table.read_rows(tree, package) if r.name in fields}
    has_new_tests = any(name.startswith((TEST, FUNCTION, SOLUTION)) for name in changed)
    with service.database.write() as session:
        if opened.problem:
            problem = _lock_unchanged(session, opened, opened.problem)
        else:
            problem = _add_problem(session, opened, package, hidden=hidden)
        _publish_setting(session, viewer, opened, problem)
        active = active_set(session, problem.id)
        revision = add_revision(session, problem, tree.hashes)
        # A statement may include a sample's files, so new tests come with their words.
        if active is None or has_new_tests or any(map(is_of_words, changed)):
            words = add_words(session, problem, revision.id, viewer.name)
            if active is None:
                publish(session, problem, words.version, package)
        if active and not has_new_tests:
            empty_output_ok |= allows_empty_output(session, active.revision_id)
        version = queue_build(
            session,
            revision,
            package,
            Checks.FULL,
            activate=True,
            seed=active.seed if active else None,
            as_imported=active.as_imported if active else True,
            empty_output_ok=empty_output_ok,
        )
        audit.record(session, viewer, "publish draft", subject(version))
        # Until a problem has tests, its fields are read from its last package, which is this one.
        edits = {
            name: replace(edit, sent=edit.now)
            for name, edit in opened.edits.items()
            if active and name != HIDDEN_TESTS
        }
        sending = Sending(revision.id, dict(written.test_names), known)
        write_back(session, opened.row, edits, problem_id=problem.id, sending=sending)


def _store(service: Service, tree: Tree) -> None:
    used = set(tree.hashes.values())
    blobs.store(service.database, (data for h, data in tree.unstored.items() if h in used))


def _lock_unchanged(session: Session, opened: OpenDraft, problem: Problem) -> Problem:
    problem = lock_problem(session, problem)
    if basis_of(session, problem) != opened.basis:
        raise Overtaken
    return problem


def _add_problem(session: Session, opened: OpenDraft, package: Package, *, hidden: bool) -> Problem:
    typed = opened.fields[SLUG]
    try:
        slug = checked_slug(typed) if typed else free_slug(session, _suggested_slug(package))
    except Invalid as refusal:
        raise InvalidEntry(SLUG, refusal.message) from None
    taken = lock_slug(session, slug)
    is_saved = session.scalar(select(Draft.saves).filter_by(id=opened.row.id)) != opened.row.saves
    if is_saved or (taken and not typed):  # as by the other half of a double click
        raise Overtaken
    require_free(session, slug)
    problem = add_problem(session, slug, package, owner_id=opened.row.owner_id)
    problem.hidden = hidden
    return problem


def _suggested_slug(package: Package) -> str:
    names = [package.titles.get("en", ""), *(function.name for function in package.functions)]
    slugs = ("-".join(re.findall("[a-z0-9]+", name.lower())) for name in names if name.isascii())
    return next(filter(None, slugs), "problem")[:_MAX_SUGGESTED_SLUG]
