"""Bringing a problem's package in."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.statements import public_assets
from pansa_service.access.permissions import (
    AUTHOR,
    MANAGE_PROBLEM,
    SITE,
    may,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict
from pansa_service.names import checked_slug
from pansa_service.operations import audit
from pansa_service.problems.finding import active_set, is_building, managed_problem
from pansa_service.problems.revisions import (
    add_problem,
    add_revision,
    lock_slug,
    package_refusals,
    source_revision,
)
from pansa_service.problems.states import set_hidden_tests
from pansa_service.problems.words import add_words, is_alias, publish, published_words
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.models import Problem
from pansa_service.storage.states import HiddenTests
from pansa_service.testsets.building import queue_build
from pansa_service.testsets.repeats import fingerprint, made_before
from pansa_service.testsets.versions import TestSetView, get_test_set, subject


def import_problem(
    service: Service,
    viewer: Viewer,
    slug: str,
    files: Mapping[str, bytes],
    *,
    hidden: bool = False,
    hidden_tests: HiddenTests | None = None,
    replace: bool = True,
    empty_output_ok: bool = False,
    idempotency_key: str | None = None,
) -> TestSetView:
    """Queue a version from these files. It becomes active once it has passed the gate.

    With `replace`, a slug that is taken gets its next version. A problem that has tests, or is
    getting some, stays as it is, words and `hidden` included, until the new version is active.
    `hidden_tests` holds at once.
    """
    require(viewer, AUTHOR, SITE)
    slug = checked_slug(slug)
    request = fingerprint(viewer, idempotency_key, "import", hidden, replace, empty_output_ok)
    with service.database.read() as session:  # refuse before a large package is stored
        problem = session.scalar(select(Problem).filter_by(slug=slug))
        if not (problem and made_before(session, problem, request)):
            _require_free(session, viewer, slug, problem, replace=replace)
    with package_refusals():
        package = read_package(files)
        public_assets(package)  # renders the statements, so that a bad one is refused now
        hashes = blobs.store_files(service.database, files)
    with service.database.write() as session:
        problem = lock_slug(session, slug)
        row = made_before(session, problem, request) if problem else None
        if row is None:
            _require_free(session, viewer, slug, problem, replace=replace)
            problem = problem or add_problem(session, slug, package, owner_id=viewer.id)
            revision = add_revision(session, problem, hashes, notes=getattr(files, "notes", ()))
            words = add_words(session, problem, revision.id, viewer.name)
            is_live = bool(active_set(session, problem.id)) or is_building(session, problem.id)
            set_hidden_tests(session, viewer, problem, hidden_tests)
            if not is_live:
                problem.hidden |= hidden
                publish(session, problem, words.version, package)
            row = queue_build(
                session,
                revision,
                package,
                Checks.FULL,
                activate=True,
                as_imported=True,
                hide=hidden and is_live,
                empty_output_ok=empty_output_ok,
                request=request,
            )
            audit.record(session, viewer, "import problem", subject(row))
    service.announce()
    return get_test_set(service, viewer, slug, row.version)


def package_files(service: Service, viewer: Viewer, name: str) -> Mapping[str, bytes]:
    """The package that the next version would be built from."""
    with service.database.read() as session:
        revision_id = source_revision(session, managed_problem(session, viewer, name).id).id
    return service.library.files(revision_id)


def _require_free(
    session: Session, viewer: Viewer, slug: str, problem: Problem | None, *, replace: bool
) -> None:
    """Refuse to take another problem's address, or to replace a problem unasked."""
    if problem is None:
        if is_alias(session, slug):
            raise Conflict("%(slug)s is another problem's alias. Choose another slug.", slug=slug)
    elif not may(viewer, MANAGE_PROBLEM, problem):
        raise Conflict("The slug %(slug)s is taken.", slug=slug)
    elif not (replace or _is_own_failure(session, viewer, problem)):
        raise Conflict(
            "The slug %(slug)s is taken. Choose another, or ask for that problem's next version.",
            slug=slug,
        )


def _is_own_failure(session: Session, viewer: Viewer, problem: Problem) -> bool:
    """Whether the problem is only the viewer's own earlier try, which never got its tests."""
    if active_set(session, problem.id) or is_building(session, problem.id):
        return False
    return published_words(session, problem).author == viewer.name
