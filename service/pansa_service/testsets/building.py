"""Asking for a new version of a problem's tests, and taking the request back."""

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pansa_problems.package import Package
from pansa_problems.reports import Checks
from pansa_problems.testsets import draw_seed
from pansa_problems.toolchains import (
    all_toolchains,
    checker_toolchains,
    optional_toolchains,
    required_toolchains,
)
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, Invalid, TooMany
from pansa_service.operations import audit
from pansa_service.problems.finding import (
    active_set,
    is_building,
    latest_version,
    lock_problem,
    managed_problem,
    under_way,
)
from pansa_service.problems.first_builds import cancel_unbuilt, end_waiting_runs
from pansa_service.problems.revisions import package_refusals, source_revision
from pansa_service.queue import jobs, workers
from pansa_service.queue.jobs import Priority, enqueue
from pansa_service.service import Service
from pansa_service.storage.columns import MAX_ID
from pansa_service.storage.models import Revision, TestSetRow
from pansa_service.storage.states import JobKind, TestSetStatus
from pansa_service.testsets.repeats import Fingerprint, fingerprint, made_before
from pansa_service.testsets.versions import (
    TestSetView,
    awaits_confirmation,
    find_version,
    get_test_set,
    newest_sound_version,
    subject,
    topic,
)

MAX_SEED = MAX_ID
MAX_BUILDING = 20  # for one problem


def regenerate(
    service: Service,
    viewer: Viewer,
    name: str,
    *,
    seed: int | None = None,
    activate: bool = False,
    mutants: bool = False,
    empty_output_ok: bool = False,
    idempotency_key: str | None = None,
) -> TestSetView:
    """Queue a new version from the package of the active one. Its own seed gives the same tests."""
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        revision = source_revision(session, problem.id)
    if seed is not None and abs(seed) > MAX_SEED:
        raise Invalid("A seed lies between -%(most)s and %(most)s.", most=MAX_SEED)
    asked = ("regenerate", seed, activate, mutants, empty_output_ok)
    request = fingerprint(viewer, idempotency_key, *asked)
    with package_refusals():
        package = service.library.package(revision.id)
    with service.database.write() as session:
        problem = lock_problem(session, problem)
        if not (row := made_before(session, problem, request)):
            # It would be built from the package that an import or an edit replaces.
            is_replaced = source_revision(session, problem.id).id != revision.id
            if is_replaced or is_building(session, problem.id, newer_than=revision):
                raise under_way(problem)
            row = queue_build(
                session,
                revision,
                package,
                Checks.MUTANTS if mutants else Checks.FULL,
                seed=seed,
                activate=activate,
                as_imported=_keeps_imported_data(session, revision, seed),
                empty_output_ok=empty_output_ok or allows_empty_output(session, revision.id),
                request=request,
            )
            audit.record(session, viewer, "regenerate tests", subject(row))
    service.announce()
    return get_test_set(service, viewer, problem.slug, row.version)


def confirm_empty_output(
    service: Service, viewer: Viewer, name: str, version: int, *, idempotency_key: str | None = None
) -> TestSetView:
    """Build a failed version again, with its author's word that printing nothing may pass."""
    request = fingerprint(viewer, idempotency_key, "confirm", version)
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        failed = find_version(session, problem, version)
        if not awaits_confirmation(failed):
            raise Conflict("Version %(version)s has nothing to confirm.", version=version)
        if not made_before(session, problem, request):
            _require_not_overtaken(session, failed)  # or its package may have been pruned
    with package_refusals():
        package = service.library.package(failed.revision_id)
    with service.database.write() as session:
        problem = lock_problem(session, problem)
        if not (row := made_before(session, problem, request)):
            _require_not_overtaken(session, failed)
            row = queue_build(
                session,
                session.get_one(Revision, failed.revision_id),
                package,
                failed.checks,
                seed=failed.seed,
                activate=failed.activate,
                as_imported=failed.as_imported,
                hide=failed.hide,
                empty_output_ok=True,
                request=request,
            )
            audit.record(session, viewer, "confirm empty output", subject(row))
    service.announce()
    return get_test_set(service, viewer, problem.slug, row.version)


def cancel_build(service: Service, viewer: Viewer, name: str, version: int) -> TestSetView:
    """Take a build out of the queue, or away from its worker."""
    with service.database.write() as session:
        row = find_version(session, managed_problem(session, viewer, name), version)
        # The job decides who was first. A worker takes it before the problem's lock.
        if jobs.withdraw(session, JobKind.BUILD, row.id):
            lock_problem(session, row.problem)  # or a trial could begin to wait unseen
            row.status = TestSetStatus.CANCELLED
            end_waiting_runs(session, row.problem_id)
            audit.record(session, viewer, "cancel build", subject(row))
            service.wakeups.send(session, topic(row.problem.slug, version))
    view = get_test_set(service, viewer, row.problem.slug, version)
    if view.status != TestSetStatus.CANCELLED:
        raise Conflict("The build of version %(version)s has ended already.", version=version)
    return view


def allows_empty_output(session: Session, revision_id: int) -> bool:
    """Whether an author has confirmed that for this package. A new import is asked about again."""
    confirmed = exists().where(TestSetRow.revision_id == revision_id, TestSetRow.empty_output_ok)
    return bool(session.scalar(select(confirmed)))


def queue_build(
    session: Session,
    revision: Revision,
    package: Package,
    checks: Checks,
    *,
    activate: bool,
    seed: int | None = None,
    as_imported: bool = False,
    hide: bool = False,
    empty_output_ok: bool = False,
    request: Fingerprint | None = None,
    priority: Priority = Priority.UPKEEP,
) -> TestSetRow:
    """Add the next version and the job that builds it. The caller holds the problem's lock."""
    building = select(func.count()).where(
        TestSetRow.problem_id == revision.problem_id, TestSetRow.status == TestSetStatus.BUILDING
    )
    if session.execute(building).scalar_one() >= MAX_BUILDING:
        raise TooMany(
            "%(most)s versions of this problem are being built already.",
            most=MAX_BUILDING,
            retry_after_s=60,
        )
    cancel_unbuilt(session, revision)
    row = TestSetRow(
        problem_id=revision.problem_id,
        version=latest_version(session, revision.problem_id) + 1,
        revision_id=revision.id,
        seed=draw_seed() if seed is None else seed,
        checks=checks,
        as_imported=as_imported,
        activate=activate,
        hide=hide,
        empty_output_ok=empty_output_ok,
        request_key=request.key if request else None,
        request_digest=request.digest if request else None,
        limits=package.limits(package.time_limit_ms or 0),
        checker_toolchains=checker_toolchains(package),
        all_toolchains=all_toolchains(package),
    )
    session.add(row)
    session.flush()
    toolchains = _build_toolchains(session, package)
    enqueue(session, JobKind.BUILD, row.id, priority, toolchains, problem_id=row.problem_id)
    return row


def _keeps_imported_data(session: Session, revision: Revision, seed: int | None) -> bool:
    """Generated tests that came as files were made from another seed, which we do not know."""
    active = active_set(session, revision.problem_id)
    return bool(active and active.as_imported and active.seed == seed)


def _build_toolchains(session: Session, package: Package) -> frozenset[str]:
    """What the build needs, and as many of its optional toolchains as one live worker has too."""
    required, optional = required_toolchains(package), optional_toolchains(package)
    installations = (frozenset(worker.interpreters) for worker in workers.alive(session))
    usable = (optional & installed for installed in installations if required <= installed)
    return required | max([frozenset[str](), *usable], key=len)


def _require_not_overtaken(session: Session, failed: TestSetRow) -> None:
    """Building an old failure again must not undo the work that has followed it."""
    if (version := newest_sound_version(session, failed.problem_id)) > failed.version:
        raise Conflict("Version %(version)s has been made since this one failed.", version=version)
