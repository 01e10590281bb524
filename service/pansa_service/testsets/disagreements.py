"""Inputs whose answer is in doubt, as a problem's staff see them. One may be a hidden test.

Builds and diagnoses find some, and `disputes/` adds those that come from learners. What learners
are told of them is in `problems/doubts.py`.
"""

from dataclasses import dataclass, replace

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session, aliased

from pansa_problems.frozen import thaw
from pansa_problems.package import Package, PackageError
from pansa_problems.reports import Disagreement, Side
from pansa_problems.testsets import content_hash
from pansa_service.access.permissions import (
    AUTHOR,
    INSPECT_SUBMISSION,
    MANAGE_PROBLEM,
    SITE,
    may,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, NotFound
from pansa_service.operations import audit
from pansa_service.problems.doubts import STILL_COUNTS
from pansa_service.problems.finding import active_set, lock_problem, managed_problem
from pansa_service.service import Service
from pansa_service.storage.blobs import Pruned
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import DisagreementRow, Problem, Submission, TestSetRow
from pansa_service.storage.states import DisagreementKind, TestSetStatus
from pansa_service.views import Page, View, When

MOST_KEPT = 10  # of a kind for each test set; a wrong program would add one with every diagnosis


@dataclass(frozen=True)
class SideView(Side):
    program: str | None = None  # its source; null for a stored answer, or one that is private


class DisagreementView(View):
    id: int
    version: int  # of the tests
    kind: DisagreementKind
    input: str
    is_cut: bool  # `input` is only the start of the input
    sides: tuple[SideView, ...]
    reason: str | None  # what the learner wrote in a report
    solutions: tuple[str, ...]  # the package's programs that could be made the reference
    created_at: When


def lock_disagreements(session: Session, test_set_id: int) -> None:
    take_lock(session, f"disagreements:{test_set_id}")


def record_disagreement(
    session: Session, test_set_id: int, found: Disagreement, kind: DisagreementKind | None = None
) -> None:
    """Without a kind, it is one among the package's own programs. A repeat is not recorded."""
    lock_disagreements(session, test_set_id)
    rows = select(DisagreementRow.input_hash, DisagreementRow.kind, DisagreementRow.dismissed)
    known = session.execute(rows.filter_by(test_set_id=test_set_id)).all()
    digest = content_hash(f"{kind or ''}{found.input}".encode(errors="replace"))
    if kind is None:
        # Once the staff have stood by the reference, the same dissent must not close it again.
        is_settled = any(row.dismissed and row.kind == DisagreementKind.REFERENCES for row in known)
        closes = not is_settled and _must_agree(session.get_one(TestSetRow, test_set_id))
        kind = DisagreementKind.REFERENCES if closes else DisagreementKind.SOLUTIONS
    is_new = all(row.input_hash != digest for row in known)
    if is_new and sum(row.kind == kind for row in known) < MOST_KEPT:
        session.add(
            DisagreementRow(test_set_id=test_set_id, input_hash=digest, found=found, kind=kind)
        )
        session.flush()


def list_disagreements(service: Service, viewer: Viewer, name: str) -> Page[DisagreementView]:
    """Those that are still to be settled, the shortest input first."""
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        rows = session.execute(_unsettled().where(TestSetRow.problem_id == problem.id)).all()
        sent = {side.submission for row, _ in rows for side in row.found.sides if side.submission}
        submissions = session.scalars(select(Submission).where(Submission.id.in_(sent))).all()
        sources = {it.id: it.source for it in submissions if may(viewer, INSPECT_SUBMISSION, it)}
    views = [_view(service, row, test_set, sources) for row, test_set in rows]
    return Page(items=sorted(views, key=lambda view: (len(view.input), view.id)))


def find_unsettled(
    session: Session, problem: Problem, disagreement_id: int
) -> tuple[DisagreementRow, TestSetRow]:
    _find(session, problem, disagreement_id)
    found = session.execute(_unsettled().where(DisagreementRow.id == disagreement_id)).first()
    if found is None:
        raise Conflict("This disagreement has been settled already.")
    return found[0], found[1]


def dismiss(service: Service, viewer: Viewer, name: str, disagreement_id: int) -> None:
    """Stand by the answers that grade. The same disagreement is not raised again on these tests."""
    with service.database.write() as session:
        problem = lock_problem(session, managed_problem(session, viewer, name))
        row = _find(session, problem, disagreement_id)
        if row.dismissed:
            return
        if active_set(session, problem.id) is None:
            raise Conflict("This problem has no tests to stand by. Choose a reference for it.")
        row.dismissed = True
        audit.record(session, viewer, "dismiss dispute", f"{problem.slug} #{row.id}")


def problems_in_doubt(service: Service, viewer: Viewer) -> list[str]:
    """The slugs of the viewer's problems that have a disagreement to list."""
    require(viewer, AUTHOR, SITE)
    doubted = _unsettled().with_only_columns(TestSetRow.problem_id)
    query = select(Problem).where(Problem.id.in_(doubted)).order_by(Problem.slug)
    with service.database.read() as session:
        return [p.slug for p in session.scalars(query) if may(viewer, MANAGE_PROBLEM, p)]


def _find(session: Session, problem: Problem, disagreement_id: int) -> DisagreementRow:
    own = select(DisagreementRow).join(TestSetRow).where(TestSetRow.problem_id == problem.id)
    row = session.scalar(own.where(DisagreementRow.id == disagreement_id))
    if row is None:
        raise NotFound("%(slug)s has no such disagreement.", slug=problem.slug)
    return row


def _must_agree(test_set: TestSetRow) -> bool:
    """Where a jury stands behind the tests, a difference on another input leaves them sound."""
    if test_set.status == TestSetStatus.BUILDING:  # only such a package's build finds one
        return True
    return bool(test_set.frozen_package and thaw(test_set.frozen_package, {}).solvers_must_agree)


def _unsettled() -> Select[DisagreementRow, TestSetRow]:
    is_told = (DisagreementRow.kind != DisagreementKind.SOLUTIONS) & STILL_COUNTS
    rows = select(DisagreementRow, TestSetRow).join_from(DisagreementRow, TestSetRow)
    return rows.where(~DisagreementRow.dismissed, _is_current() | is_told)


def _is_current() -> ColumnElement[bool]:
    """Of the `TestSetRow` in the query: it grades, or no version has been made since."""
    other = aliased(TestSetRow)
    newest = select(func.max(other.version)).where(other.problem_id == TestSetRow.problem_id)
    is_newest = TestSetRow.version == newest.correlate(TestSetRow).scalar_subquery()
    return (TestSetRow.status == TestSetStatus.ACTIVE) | is_newest


def _view(
    service: Service, row: DisagreementRow, test_set: TestSetRow, sources: dict[int, str]
) -> DisagreementView:
    """`sources` are those of the submissions that the viewer may read."""
    package = _package(service, test_set)
    programs = [solution.program for solution in package.solutions] if package else []
    own = {program.name: program.files[program.entry] for program in programs}
    sides = []
    for side in row.found.sides:
        program = sources.get(side.submission) if side.submission else own.get(side.source)
        if side.submission and program is None and row.kind == DisagreementKind.REPORT:
            side = replace(side, output="", has_output=False)  # it may quote the source
        sides.append(SideView(**vars(side), program=program))
    return DisagreementView(
        id=row.id,
        version=test_set.version,
        kind=row.kind,
        input=row.found.input,
        is_cut=row.found.is_cut,
        sides=tuple(sides),
        reason=row.reason,
        solutions=() if package and (package.calls or package.interactive) else tuple(own),
        created_at=row.created_at,
    )


def _package(service: Service, test_set: TestSetRow) -> Package | None:
    """None if it went when its version was pruned."""
    try:
        if test_set.status == TestSetStatus.ACTIVE:
            return service.library.test_set(test_set.id).package
        return service.library.package(test_set.revision_id)
    except (Pruned, PackageError):
        return None
