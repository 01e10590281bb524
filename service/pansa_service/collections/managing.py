"""Collections as an administrator sees them; hiding them, and trying failed builds again."""

from sqlalchemy import Select, exists, func, select, update
from sqlalchemy.orm import Session, aliased, undefer

from pansa_problems.messages import Message, message
from pansa_problems.messages.documents import Text
from pansa_problems.reports import Checks, Severity
from pansa_problems.testsets import draw_seed
from pansa_service.access.permissions import MANAGE_COLLECTIONS, SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import problems_of_coming_rounds
from pansa_service.collections.finding import find_collection, lock_collection
from pansa_service.names import printable
from pansa_service.operations import audit
from pansa_service.problems.finding import latest_version, lock_problem
from pansa_service.problems.first_builds import IS_FIRST_BUILD, lacking, start_if_needed
from pansa_service.queue import leases, workers
from pansa_service.service import Service
from pansa_service.storage.models import (
    Collection,
    Job,
    Origin,
    Problem,
    SkippedFolder,
    Submission,
    TestSetRow,
)
from pansa_service.storage.states import Status, TestSetStatus
from pansa_service.views import PAGE_SIZE, Page, View, When, page_of

_Other = aliased(TestSetRow)
# Of a `TestSetRow`: the last try at the first tests of a collection's problem, which gave none.
_HAS_FAILED = (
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


class CollectionView(View):
    slug: str
    title: str
    hidden: bool
    problems: int
    built: int  # of those, the ones with active tests
    failed: int  # and the ones whose first tests could not be built
    remarks: int  # folders that were skipped, or not taken whole
    imported_at: When | None  # null until an import has run to its end


class FailedBuild(View):
    problem: str
    titles: dict[str, str]
    version: int
    reason: Text
    waiting: int  # submissions


class Remark(View):
    path: str
    reason: Text


class BuildTrouble(View):
    failed: int
    to_install: Text | None  # for builds that wait because no worker has their toolchains


def list_collections(service: Service, viewer: Viewer) -> Page[CollectionView]:
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        collections = session.scalars(select(Collection).order_by(Collection.slug)).all()
        return Page(items=[_view(session, collection) for collection in collections])


def get_collection(service: Service, viewer: Viewer, slug: str) -> CollectionView:
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        return _view(session, find_collection(session, slug))


def list_remarks(
    service: Service,
    viewer: Viewer,
    slug: str,
    *,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page[Remark]:
    """The folders that were skipped, or not taken whole, by path."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.read() as session:
        query = select(SkippedFolder).filter_by(collection_id=find_collection(session, slug).id)
        query = query.where(SkippedFolder.path > printable(cursor or "", 4096))
        rows = session.scalars(query.order_by(SkippedFolder.path).limit(limit + 1))
        return page_of([Remark.model_validate(row) for row in rows], limit, lambda it: it.path)


def list_failed_builds(
    service: Service, viewer: Viewer, *, cursor: str | None = None, limit: int = PAGE_SIZE
) -> Page[FailedBuild]:
    """By slug, in all collections. A problem that outlived its collection is listed too."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    waiting = select(func.count()).where(
        Submission.problem_id == TestSetRow.problem_id, Submission.status == Status.QUEUED
    )
    query = select(TestSetRow, waiting.scalar_subquery()).join(Problem).where(_HAS_FAILED)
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
            failed=_count(session, select(TestSetRow.id).where(_HAS_FAILED)),
            to_install=lacking(session, needed or ()),
        )


def set_hidden(service: Service, viewer: Viewer, slug: str, hidden: bool) -> CollectionView:
    """Showing it leaves hidden what was hidden by itself, and what a coming round holds."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    with service.database.write() as session:
        collection = lock_collection(session, slug)
        chosen = select(Problem.id).where(Problem.collection_id == collection.id)
        origins, execute = update(Origin), session.connection().execute
        marked = select(Origin.problem_id).where(Origin.hidden_with_collection)
        if hidden:
            shown = Origin.problem_id.in_(chosen.where(~Problem.hidden))
            execute(origins.where(shown).values(hidden_with_collection=True))
        else:
            marked = marked.where(Origin.problem_id.not_in(problems_of_coming_rounds()))
        problems = update(Problem).where(Problem.collection_id == collection.id)
        execute(problems.where(Problem.id.in_(marked)).values(hidden=hidden))
        if not hidden:
            shown = Origin.problem_id.in_(chosen.where(~Problem.hidden))
            execute(origins.where(shown).values(hidden_with_collection=False))
        if hidden != collection.hidden:
            collection.hidden = hidden
            action = "hide collection" if hidden else "show collection"
            audit.record(session, viewer, action, collection.slug)
        return _view(session, collection)


def retry_failed_builds(service: Service, viewer: Viewer) -> int:
    """Give each a new unbuilt version. Those that are needed now are built at once."""
    require(viewer, MANAGE_COLLECTIONS, SITE)
    failures = select(TestSetRow).where(_HAS_FAILED)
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


def _count(session: Session, query: Select[int] | Select[str]) -> int:
    return session.execute(select(func.count()).select_from(query.subquery())).scalar_one()


def _view(session: Session, collection: Collection) -> CollectionView:
    is_own = Problem.collection_id == collection.id
    sets = select(TestSetRow.id).join(Problem).where(is_own)
    return CollectionView(
        slug=collection.slug,
        title=collection.title,
        hidden=collection.hidden,
        problems=_count(session, select(Problem.id).where(is_own)),
        built=_count(session, sets.where(TestSetRow.status == TestSetStatus.ACTIVE)),
        failed=_count(session, sets.where(_HAS_FAILED)),
        remarks=_count(session, select(SkippedFolder.path).filter_by(collection_id=collection.id)),
        imported_at=collection.imported_at,
    )
