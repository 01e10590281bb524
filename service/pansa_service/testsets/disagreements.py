"""Inputs on which a problem's accepted programs differ, so that one of them must be wrong.

Builds and diagnoses find them. Only the problem's staff see them, since one may be a hidden test.
"""

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, aliased

from pansa_problems.reports import Disagreement, Side
from pansa_problems.testsets import content_hash
from pansa_service.access.permissions import AUTHOR, MANAGE_PROBLEM, SITE, may, require
from pansa_service.access.viewer import Viewer
from pansa_service.problems.finding import managed_problem
from pansa_service.service import Service
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import DisagreementRow, Problem, TestSetRow
from pansa_service.storage.states import TestSetStatus
from pansa_service.views import Page, View, When

MOST_KEPT = 10  # for each test set; a wrong program would otherwise add one with every diagnosis


class DisagreementView(View):
    id: int
    version: int  # of the tests
    input: str
    is_cut: bool  # `input` is only the start of the input
    sides: tuple[Side, ...]
    created_at: When


def record_disagreement(session: Session, test_set_id: int, found: Disagreement) -> None:
    take_lock(session, f"disagreements:{test_set_id}")
    known = set(
        session.scalars(select(DisagreementRow.input_hash).filter_by(test_set_id=test_set_id))
    )
    digest = content_hash(found.input.encode(errors="replace"))
    if digest not in known and len(known) < MOST_KEPT:
        session.add(DisagreementRow(test_set_id=test_set_id, input_hash=digest, found=found))
        session.flush()


def list_disagreements(service: Service, viewer: Viewer, name: str) -> Page[DisagreementView]:
    """Those of the active version and of the newest one, the shortest input first."""
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        query = select(DisagreementRow, TestSetRow.version).join(TestSetRow)
        rows = session.execute(query.where(TestSetRow.problem_id == problem.id, _is_current()))
        views = [
            DisagreementView(
                id=row.id, version=version, created_at=row.created_at, **vars(row.found)
            )
            for row, version in rows
        ]
    return Page(items=sorted(views, key=lambda view: (len(view.input), view.id)))


def problems_in_doubt(service: Service, viewer: Viewer) -> list[str]:
    """The slugs of the viewer's problems that have a disagreement to list."""
    require(viewer, AUTHOR, SITE)
    doubted = select(TestSetRow.problem_id).join(DisagreementRow).where(_is_current())
    query = select(Problem).where(Problem.id.in_(doubted)).order_by(Problem.slug)
    with service.database.read() as session:
        return [p.slug for p in session.scalars(query) if may(viewer, MANAGE_PROBLEM, p)]


def _is_current() -> ColumnElement[bool]:
    """Of the `TestSetRow` in the query: it grades, or no version has been made since."""
    other = aliased(TestSetRow)
    newest = select(func.max(other.version)).where(other.problem_id == TestSetRow.problem_id)
    is_newest = TestSetRow.version == newest.correlate(TestSetRow).scalar_subquery()
    return (TestSetRow.status == TestSetStatus.ACTIVE) | is_newest
