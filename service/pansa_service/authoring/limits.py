"""Editing a problem's limits, which makes a new version of the same tests."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from pansa_problems.editing import changed, limit_changes
from pansa_problems.package import Package
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.changes import Stale, require_same_reading, store_changes
from pansa_service.operations import audit
from pansa_service.problems.finding import (
    is_building,
    lock_problem,
    managed_problem,
    require_active_set,
    under_way,
)
from pansa_service.problems.revisions import add_revision, package_refusals
from pansa_service.service import Service
from pansa_service.storage.models import Problem, TestSetRow
from pansa_service.testsets.building import allows_empty_output, queue_build
from pansa_service.testsets.repeats import Fingerprint, fingerprint, made_before
from pansa_service.testsets.versions import TestSetView, find_version, get_test_set, subject


@dataclass(frozen=True)
class _LimitsEdit:
    """A package with new limits, checked and stored, that no version uses yet."""

    made_from: TestSetRow
    package: Package
    hashes: dict[str, str]


def edit_limits(
    service: Service,
    viewer: Viewer,
    name: str,
    time_limit_ms: int | None,
    memory_mib: int,
    *,
    based_on: int | None = None,
    idempotency_key: str | None = None,
) -> TestSetView:
    """Queue the same tests under new limits. If the limits are not new, give the active version."""
    request = fingerprint(viewer, idempotency_key, "limits", time_limit_ms, memory_mib)
    active = _active(service, viewer, name)
    edit = _prepare_limits(service, active, time_limit_ms, memory_mib)
    with service.database.write() as session:
        problem = lock_problem(session, active.problem)
        row = made_before(session, problem, request)
        if edit and not row:
            row = _queue_limits(session, viewer, problem, edit, based_on, request)
    service.announce()
    return get_test_set(service, viewer, problem.slug, (row or active).version)


def _active(service: Service, viewer: Viewer, name: str) -> TestSetRow:
    with service.database.read() as session:
        return require_active_set(session, managed_problem(session, viewer, name))


def _prepare_limits(
    service: Service, active: TestSetRow, time_limit_ms: int | None, memory_mib: int
) -> _LimitsEdit | None:
    before = service.library.test_set(active.id).package
    if (before.time_limit_ms, before.memory_kib // 1024) == (time_limit_ms, memory_mib):
        return None
    with package_refusals():
        require_same_reading(service, active)
        changes = limit_changes(before.files, time_limit_ms, memory_mib)
        package = read_package(changed(before.files, changes))
    return _LimitsEdit(active, package, store_changes(service, active.revision_id, changes))


def _queue_limits(
    session: Session,
    viewer: Viewer,
    problem: Problem,
    edit: _LimitsEdit,
    based_on: int | None,
    request: Fingerprint | None,
) -> TestSetRow:
    active = require_active_set(session, problem)
    seen = active if based_on is None else find_version(session, problem, based_on)
    # Limits belong to the package, so tests that were only regenerated since make nothing stale.
    if {seen.revision_id, edit.made_from.revision_id} != {active.revision_id}:
        raise Stale(
            "Someone has changed the limits or the package of %(slug)s since.", slug=problem.slug
        )
    if is_building(session, problem.id):  # this edit would undo the version that is coming
        raise under_way(problem)
    row = queue_build(
        session,
        add_revision(session, problem, edit.hashes),
        edit.package,
        Checks.FULL,
        activate=True,
        seed=active.seed,
        as_imported=active.as_imported,
        empty_output_ok=allows_empty_output(session, active.revision_id),
        request=request,
    )
    audit.record(session, viewer, "edit limits", subject(row))
    return row
