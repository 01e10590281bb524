"""Reading, activating and pruning versions. A version's tests never change."""

from functools import partial
from typing import IO

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session

from pansa_problems.export import data_archive
from pansa_problems.package import Package
from pansa_problems.reports import EMPTY_OUTPUT_PASSES, Checks, Progress, Report
from pansa_problems.words import holds_words
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, NotFound
from pansa_service.operations import audit
from pansa_service.problems.finding import (
    active_set,
    lock_problem,
    managed_problem,
    require_active_set,
)
from pansa_service.problems.first_builds import release_waiting
from pansa_service.problems.revisions import source_revision
from pansa_service.problems.surveys import queue_surveys
from pansa_service.problems.words import publish, words_version_of
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage import blobs
from pansa_service.storage.models import (
    Problem,
    Revision,
    RevisionFile,
    Survey,
    TestRow,
    TestSetRow,
    WordsRow,
)
from pansa_service.storage.paging import newest_first
from pansa_service.storage.states import JobKind, Status, TestSetStatus, state_name
from pansa_service.views import PAGE_SIZE, Page, View, When

_USABLE = (TestSetStatus.READY, TestSetStatus.ACTIVE)


class TestSetView(View):
    problem: str
    version: int
    status: TestSetStatus
    seed: int
    checks: Checks
    activate: bool  # as soon as it has passed; activating any version by hand turns this off
    hide: bool  # the problem, when this version first becomes active
    empty_output_ok: bool
    awaits_confirmation: bool  # it failed because a program that prints nothing would pass
    running: bool  # a worker is building it
    words_version: int | None  # of the words that came with its package
    created_at: When
    progress: Progress | None
    report: Report | None


def topic(slug: str, version: int) -> str:
    return f"test-set:{slug}:{version}"


def subject(row: TestSetRow) -> str:
    """The version as the audit log names it."""
    return f"{row.problem.slug} version {row.version}"


def awaits_confirmation(row: TestSetRow) -> bool:
    if row.status != TestSetStatus.FAILED or row.report is None:
        return False
    return any(finding.code == EMPTY_OUTPUT_PASSES for finding in row.report.findings)


def newest_sound_version(session: Session, problem_id: int) -> int:
    """The number of the newest version that neither failed nor was cancelled, or 0."""
    newest = select(func.max(TestSetRow.version)).where(
        TestSetRow.problem_id == problem_id,
        TestSetRow.status.not_in((TestSetStatus.FAILED, TestSetStatus.CANCELLED)),
    )
    return session.scalar(newest) or 0


def get_test_set(
    service: Service, viewer: Viewer, name: str, version: int, *, wait_s: float = 0
) -> TestSetView:
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)

    def read() -> TestSetView:
        with service.database.read() as session:
            return _view(session, find_version(session, problem, version))

    return service.wakeups.wait(
        topic(problem.slug, version),
        wait_s,
        read,
        lambda view: view.status != TestSetStatus.BUILDING,
    )


def active_seed(service: Service, viewer: Viewer, name: str) -> int:
    """Regenerating with this seed keeps the active tests, and only brings in the added ones."""
    with service.database.read() as session:
        return require_active_set(session, managed_problem(session, viewer, name)).seed


def list_test_sets(
    service: Service,
    viewer: Viewer,
    name: str,
    *,
    cursor: int | None = None,
    limit: int = PAGE_SIZE,
) -> Page[TestSetView]:
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        query = select(TestSetRow).where(TestSetRow.problem_id == problem.id)
        view = partial(_view, session)
        return newest_first(session, query, TestSetRow.version, view, cursor=cursor, limit=limit)


def activate(service: Service, viewer: Viewer, name: str, version: int) -> TestSetView:
    """Grade with this version from now on. No build that is under way will replace it."""
    package = service.library.test_set(usable_set(service, viewer, name, version).id).package
    with service.database.write() as session:
        row = _find_locked(session, viewer, name, version)
        _require_usable(row)
        building = update(TestSetRow).filter_by(
            problem_id=row.problem_id, status=TestSetStatus.BUILDING, activate=True
        )
        overruled = session.scalars(building.values(activate=False).returning(TestSetRow.id)).all()
        if overruled or row.status != TestSetStatus.ACTIVE:
            make_active(session, viewer, row, package)
        return _view(session, row)


def make_active(session: Session, viewer: Viewer, row: TestSetRow, package: Package) -> None:
    """Activate a version, and publish the words that came with it if none newer have been.

    The caller holds the problem's lock.
    """
    if previous := active_set(session, row.problem_id):
        previous.status = TestSetStatus.READY
        session.flush()
    else:
        unbuilt = update(TestSetRow).filter_by(
            problem_id=row.problem_id, status=TestSetStatus.UNBUILT
        )
        session.execute(unbuilt.values(status=TestSetStatus.CANCELLED))
        release_waiting(session, row)
    row.status = TestSetStatus.ACTIVE
    audit.record(session, viewer, "activate tests", subject(row))
    queue_surveys(session, Survey.problem_id == row.problem_id)
    if row.hide and not row.problem.hidden:
        row.problem.hidden = True
        audit.record(session, viewer, "hide problem", row.problem.slug)
    row.hide = False
    if (version := words_version_of(session, row) or 0) > row.problem.words_version:
        publish(session, row.problem, version, package)


def prune(service: Service, viewer: Viewer, name: str, version: int) -> TestSetView:
    """Drop a version's inputs and answers. Its report, and every result, stay."""
    with service.database.write() as session:
        row = _find_locked(session, viewer, name, version)
        if row.status not in (TestSetStatus.READY, TestSetStatus.PRUNED):
            raise Conflict(
                "Version %(version)s is %(status)s; only a ready version can be pruned.",
                version=version,
                status=state_name(row.status),
            )
        files = blobs.used_by(session, row.problem_id)
        row.status = TestSetStatus.PRUNED
        tests = update(TestRow).where(TestRow.test_set_id == row.id)
        session.execute(tests.values(input_hash=None, answer_hash=None))
        _drop_unused_packages(session, row.problem_id)
        blobs.delete_unused(session, files)
        audit.record(session, viewer, "prune tests", subject(row))
        return _view(session, row)


def archive(service: Service, viewer: Viewer, name: str, version: int) -> tuple[str, IO[bytes]]:
    """A file name, and a zip of the version's inputs and answers."""
    row = usable_set(service, viewer, name, version)
    with service.database.write() as session:
        audit.record(session, viewer, "download tests", subject(row))
    return f"{row.problem.slug}-{version}.zip", data_archive(service.library.test_set(row.id))


def usable_set(service: Service, viewer: Viewer, name: str, version: int) -> TestSetRow:
    with service.database.read() as session:
        row = find_version(session, managed_problem(session, viewer, name), version)
    _require_usable(row)
    return row


def _require_usable(row: TestSetRow) -> None:
    if row.status not in _USABLE:
        raise Conflict(
            "Version %(version)s is %(status)s, so it has no tests to use.",
            version=row.version,
            status=state_name(row.status),
        )


def find_version(session: Session, problem: Problem, version: int) -> TestSetRow:
    row = session.scalar(
        select(TestSetRow).where(TestSetRow.problem_id == problem.id, TestSetRow.version == version)
    )
    if row is None:
        raise NotFound("%(slug)s has no version %(version)s.", slug=problem.slug, version=version)
    return row


def _find_locked(session: Session, viewer: Viewer, name: str, version: int) -> TestSetRow:
    problem = lock_problem(session, managed_problem(session, viewer, name))
    return find_version(session, problem, version)


def _drop_unused_packages(session: Session, problem_id: int) -> None:
    """Drop the imported packages that no usable version needs, since they hold test data too.

    Bundled ones stay: they are small, and upgrades need them.
    """
    in_use = exists().where(
        TestSetRow.revision_id == Revision.id,
        TestSetRow.status.in_((*_USABLE, TestSetStatus.BUILDING))
        # A failure that nothing has followed may still be confirmed.
        | (TestSetRow.version > newest_sound_version(session, problem_id)),
    )
    unused = select(Revision.id).where(
        Revision.problem_id == problem_id,
        ~Revision.bundled,
        ~in_use,
        Revision.id != source_revision(session, problem_id).id,
    )
    of_words = set(session.scalars(select(WordsRow.revision_id).filter_by(problem_id=problem_id)))
    for file in session.scalars(
        select(RevisionFile).where(RevisionFile.revision_id.in_(unused))
    ).all():
        if not (file.revision_id in of_words and holds_words(file.path)):
            session.delete(file)
    session.flush()


def _view(session: Session, row: TestSetRow) -> TestSetView:
    building = row.status == TestSetStatus.BUILDING
    job = jobs.find(session, JobKind.BUILD, row.id) if building else None
    return TestSetView(
        problem=row.problem.slug,
        version=row.version,
        status=row.status,
        seed=row.seed,
        checks=row.checks,
        activate=row.activate,
        hide=row.hide,
        empty_output_ok=row.empty_output_ok,
        awaits_confirmation=awaits_confirmation(row),
        running=jobs.status_of(job) == Status.RUNNING,
        words_version=words_version_of(session, row),
        created_at=row.created_at,
        progress=jobs.progress_of(session, JobKind.BUILD, row.id) if building else None,
        report=row.report,
    )
