"""What a worker needs to build a version of the tests, and recording what it built."""

from dataclasses import dataclass

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from pansa_problems.frozen import freeze
from pansa_problems.messages import Message
from pansa_problems.reports import Checks, Report
from pansa_problems.testsets import TestSet
from pansa_problems.toolchains import all_toolchains
from pansa_service.access.viewer import Viewer
from pansa_service.problems.finding import (
    active_set,
    lock_problem,
)
from pansa_service.problems.first_builds import end_waiting_runs
from pansa_service.problems.readiness import is_collected
from pansa_service.service import Service
from pansa_service.storage.models import AddedTest, Revision, TestRow, TestSetRow
from pansa_service.storage.states import AddedTestStatus, TestSetStatus
from pansa_service.testsets.disagreements import record_disagreement
from pansa_service.testsets.versions import make_active, topic

_AUTOMATIC = Viewer(None, "(automatic)")  # as the audit log names it; no user's name has brackets


@dataclass(frozen=True)
class BuildOrder:
    revision_id: int
    seed: int
    checks: Checks
    as_imported: bool
    added: tuple[bytes, ...]
    notes: tuple[Message, ...]
    empty_output_ok: bool


def build_order(session: Session, test_set_id: int) -> BuildOrder:
    row = session.get_one(TestSetRow, test_set_id)
    # One that is still being checked goes along too; the builder leaves out what is invalid.
    added = select(AddedTest.input).where(
        AddedTest.problem_id == row.problem_id, AddedTest.status != AddedTestStatus.REJECTED
    )
    inputs = tuple(session.scalars(added.order_by(AddedTest.id)))
    notes = session.get_one(Revision, row.revision_id).notes or ()
    return BuildOrder(
        row.revision_id, row.seed, row.checks, row.as_imported, inputs, notes, row.empty_output_ok
    )


def record_build(
    service: Service, session: Session, test_set_id: int, report: Report, built: TestSet | None
) -> None:
    """Record a build whose data is stored already. A failed one changes only its own row."""
    row = session.get_one(TestSetRow, test_set_id)
    lock_problem(session, row.problem)
    session.refresh(row)  # an activation by hand may have come first
    row.report = report
    for finding in report.findings:
        if finding.disagreement:
            record_disagreement(session, row.id, finding.disagreement)
    service.wakeups.send(session, topic(row.problem.slug, row.version))
    if built is None or not report.passed:
        row.status = TestSetStatus.FAILED
        end_waiting_runs(session, row.problem_id)
        return
    row.status, row.limits = TestSetStatus.READY, built.limits
    row.frozen_package = freeze(built.package)
    row.all_toolchains = all_toolchains(built.package)
    row.reference = built.package.reference.name if built.package.reference else None
    tests = [
        {
            "test_set_id": row.id,
            "number": number,
            "name": test.name,
            "group_name": test.group,
            "checker_args": test.checker_args,
            "input_hash": test.input_hash,
            "answer_hash": test.answer_hash,
        }
        for number, test in enumerate(built.tests, start=1)
    ]
    session.execute(insert(TestRow), tests)
    active = active_set(session, row.problem_id)
    # Submissions may be waiting for a collection's first tests, whoever asked for this build.
    is_awaited = active is None and is_collected(session, row.problem_id)
    # Builds may end out of order, and the one asked for last is the one wanted.
    if is_awaited or (row.activate and (active is None or active.version < row.version)):
        make_active(session, _AUTOMATIC, row, built.package)
