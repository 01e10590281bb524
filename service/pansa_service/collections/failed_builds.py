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
from pansa_service.problems.finding import latest_version, lock_problem
from pansa_service.problems.first_builds import IS_FIRST_BUILD, lacking, start_if_needed
from pansa_service.queue import leases, workers
from pansa_service.service import Service
from pansa_service.storage.models import (
    Job,
    Origin,
    Problem,
    Submission,
    TestSetRow,
)
from pansa_service.storage.states import Status, TestSetStatus
from pansa_service.views import PAGE_SIZE, Page, View, page_of

_Other = aliased(TestSetRow)
# Of a `TestSetRow`: the last try at the first tests of a collection's problem, which gave none.
HAS_FAILED = (
    TestSetRow.status.in_((TestSetStatus.FAILED, TestSetStatus.CANCELLED))
    & exists().where(Origin.problem_id == TestSetRow.problem_id).correlate(TestSetRow)
    & ~exists()
    .where(
        _Other.problem_id == TestSetRow.problem_id,
        _Other.status.in_((TestSetStatus.ACTIVE, TestSetStatus.BUILDING, TestSetStatus.UNBUILT))
        | (_Other.version > TestSetRow.version),
    )
    .correlate(TestSetRow)
)


class FailedBuild(View):
    problem: str
    titles: dict[str, str]
    version: int
    reason: Text
    waiting: int  # submissions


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
    query = select(TestSetRow, waiting.scalar_subquery()).join(Problem).where(HAS_FAILED)
    query = query.where(Problem.slug > printable(cursor or "")).order_by(Problem.slug)
    with service.database.read() as session:
        rows = session.execute(query.options(undefer(TestSetRow.report)).limit(limit + 1))
        found = [
            FailedBuild(
                problem=row.problem.slug,
                titles=row.problem.titles,
                version=row.version,
                reason=_reason(row),
                waiting=count,
            )
            for row, count in rows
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
    """Give each a new unbuilt version. Those that are needed now are built at once."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    failures = select(TestSetRow).where(HAS_FAILED)
    with service.database.read() as session:
        problems = [row.problem for row in session.scalars(failures)]
    for problem in problems:
        with service.database.write() as session:
            lock_problem(session, problem)
            if failed := session.scalar(failures.filter_by(problem_id=problem.id)):
                session.add(_another_try(failed, latest_version(session, problem.id) + 1))
                start_if_needed(session, problem.id)
    if problems:
        with service.database.write() as session:
            audit.record(session, viewer, "retry failed builds", str(len(problems)))
        service.announce()
    return len(problems)


def _another_try(failed: TestSetRow, version: int) -> TestSetRow:
    same = ("problem_id", "revision_id", "as_imported", "hide", "empty_output_ok", "limits")
    return TestSetRow(
        **{name: getattr(failed, name) for name in (*same, "checker_toolchains", "all_toolchains")},
        version=version,
        status=TestSetStatus.UNBUILT,
        seed=draw_seed(),
        checks=Checks.QUICK,
        activate=True,
    )


def _reason(row: TestSetRow) -> Message:
    findings = row.report.findings if row.report else ()
    errors = (finding.message for finding in findings if finding.severity is Severity.ERROR)
    return next(errors, message("The build was cancelled"))
