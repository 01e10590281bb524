"""The builds of collections' problems that have failed: listing them, and trying them again."""

from sqlalchemy import exists, func, select
from sqlalchemy.orm import aliased, undefer

from pansa_problems.messages import Message, message
from pansa_problems.messages.documents import Text
from pansa_problems.reports import Checks, Severity
from pansa_problems.testsets import draw_seed
from pansa_service.access.permissions import MANAGE_COLLECTIONS, SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.names import printable
from pansa_service.operations import audit
from pansa_service.problems.finding import lock_problem
from pansa_service.problems.first_builds import IS_FIRST_BUILD, start_if_needed
from pansa_service.problems.readiness import lacking
from pansa_service.problems.revisions import package_refusals
from pansa_service.queue import leases, workers
from pansa_service.service import Service
from pansa_service.storage.models import (
    Job,
    Origin,
    Problem,
    Revision,
    Submission,
    TestSetRow,
)
from pansa_service.storage.states import Status, TestSetStatus
from pansa_service.testsets.building import queue_build
from pansa_service.views import PAGE_SIZE, Page, View, page_of

_Other = aliased(TestSetRow)
_ANOTHER = exists().where(_Other.problem_id == TestSetRow.problem_id).correlate(TestSetRow)
_ORIGIN = exists().where(Origin.problem_id == TestSetRow.problem_id).correlate(TestSetRow)
# These are conditions on the `TestSetRow` in a query.
_LEFT_NO_TESTS = _ORIGIN & ~_ANOTHER.where(
    _Other.status.in_((TestSetStatus.ACTIVE, TestSetStatus.BUILDING, TestSetStatus.UNBUILT))
)
# An import made it from a changed folder, and an earlier package still grades.
_IS_FAILED_UPDATE = (
    (TestSetRow.status == TestSetStatus.FAILED)
    & _ORIGIN.where(Origin.revision_id == TestSetRow.revision_id)
    & _ANOTHER.where(
        _Other.status == TestSetStatus.ACTIVE, _Other.revision_id < TestSetRow.revision_id
    )
)
HAS_FAILED = (
    TestSetRow.status.in_((TestSetStatus.FAILED, TestSetStatus.CANCELLED))
    & ~_ANOTHER.where(_Other.version > TestSetRow.version)
    & (_LEFT_NO_TESTS | _IS_FAILED_UPDATE)
)
_FAILURES = select(TestSetRow, _IS_FAILED_UPDATE.label("is_update")).where(HAS_FAILED)


class FailedBuild(View):
    problem: str
    titles: dict[str, str]
    version: int
    reason: Text
    is_update: bool  # the problem goes on grading with the tests that it had
    waiting: int  # submissions, for first tests


class BuildTrouble(View):
    failed: int
    to_install: Text | None  # for builds that wait because no worker has their toolchains


def list_failed_builds(
    service: Service, viewer: Viewer, *, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[FailedBuild]:
    """By slug, in all collections. A problem that outlived its collection is listed too."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    waiting = select(func.count()).where(
        Submission.problem_id == TestSetRow.problem_id, Submission.status == Status.QUEUED
    )
    query = _FAILURES.add_columns(waiting.scalar_subquery()).join(Problem)
    query = query.where(Problem.slug > printable(cursor or "")).order_by(Problem.slug)
    with service.database.read() as session:
        rows = session.execute(query.options(undefer(TestSetRow.report)).limit(limit + 1))
        found = [
            FailedBuild(
                problem=row.problem.slug,
                titles=row.problem.titles,
                version=row.version,
                reason=_reason(row),
                is_update=is_update,
                waiting=0 if is_update else count,
            )
            for row, is_update, count in rows
        ]
    return page_of(found, limit, lambda build: build.problem)


def build_trouble(service: Service, viewer: Viewer) -> BuildTrouble:
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        stranded = leases.stranded([worker.interpreters for worker in workers.alive(session)])
        needed = session.scalar(stranded.where(IS_FIRST_BUILD).with_only_columns(Job.toolchains))
        return BuildTrouble(
            failed=session.execute(
                select(func.count(TestSetRow.id)).where(HAS_FAILED)
            ).scalar_one(),
            to_install=lacking(session, needed or ()),
        )


def retry_failed_builds(service: Service, viewer: Viewer) -> int:
    """Give each a new version with a new seed. First tests wait until they are needed."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        failures = session.execute(_FAILURES).all()
    for failed, is_update in failures:
        _retry(service, failed, is_update)
    if failures:
        with service.database.write() as session:
            audit.record(session, viewer, "retry failed builds", str(len(failures)))
        service.announce()
    return len(failures)


def _retry(service: Service, failed: TestSetRow, is_update: bool) -> None:
    with package_refusals():
        update = service.library.package(failed.revision_id) if is_update else None
    with service.database.write() as session:
        lock_problem(session, failed.problem)
        now = session.execute(_FAILURES.where(TestSetRow.id == failed.id)).first()
        if now is None or now.is_update != is_update:  # somebody else has acted on it meanwhile
            return
        if update:
            revision = session.get_one(Revision, failed.revision_id)
            queue_build(session, revision, update, failed.checks, activate=True, as_imported=True)
        else:
            session.add(_unbuilt_again(failed))
            start_if_needed(session, failed.problem_id)


def _unbuilt_again(failed: TestSetRow) -> TestSetRow:
    same = ("problem_id", "revision_id", "as_imported", "hide", "empty_output_ok", "limits")
    return TestSetRow(
        **{name: getattr(failed, name) for name in (*same, "checker_toolchains", "all_toolchains")},
        version=failed.version + 1,
        status=TestSetStatus.UNBUILT,
        seed=draw_seed(),
        checks=Checks.QUICK,
        activate=True,
    )


def _reason(row: TestSetRow) -> Message:
    findings = row.report.findings if row.report else ()
    errors = (finding.message for finding in findings if finding.severity is Severity.ERROR)
    return next(errors, message("The build was cancelled"))
