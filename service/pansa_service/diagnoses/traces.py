"""Storing the trace of a failed run, and showing it.

Invariant: a trace is shown only with a finished diagnosis that the viewer has just been given, and
only if that shows the same input. A sample's trace is withheld wherever counterexamples are.
"""

from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from pansa_problems.testsets import content_hash
from pansa_problems.traces import Trace
from pansa_service.access.feedback import hidden_tests_now, is_sealed
from pansa_service.access.viewer import Viewer
from pansa_service.diagnoses.explanations import DiagnosisView, get_diagnosis
from pansa_service.service import Service
from pansa_service.storage.models import DiagnosisRow, Judging, Submission, TraceRow
from pansa_service.storage.states import HiddenTests, JudgingState, Status
from pansa_service.views import View


class TraceView(View):
    status: Status  # the diagnosis's
    trace: Trace | None = None


def get_trace(
    service: Service, viewer: Viewer, submission_id: int, *, wait_s: float = 0
) -> TraceView:
    diagnosis = get_diagnosis(service, viewer, submission_id, wait_s=wait_s)
    with service.database.read() as session:
        row = _shown_row(session, viewer, submission_id, diagnosis)
        return TraceView(status=diagnosis.status, trace=row.trace if row else None)


def has_trace(
    service: Service, viewer: Viewer, submission_id: int, diagnosis: DiagnosisView
) -> bool:
    """Whether a trace goes with the `diagnosis` that `get_diagnosis` gave this viewer."""
    with service.database.autocommit() as session:
        return _shown_row(session, viewer, submission_id, diagnosis) is not None


def may_trace_hidden_test(session: Session, judging_id: int) -> bool:
    """Whether the sender may be shown a hidden test. If only staff are, no trace is made."""
    submission = session.get_one(Submission, session.get_one(Judging, judging_id).submission_id)
    return hidden_tests_now(session, submission.problem) != HiddenTests.SECRET


def record_trace(
    session: Session, judging_id: int, trace: Trace | None, *, from_hidden_test: bool = False
) -> None:
    """Store a trace in place of an earlier diagnosis's. None only deletes that one."""
    key = {"judging_id": judging_id, "from_hidden_test": from_hidden_test}
    session.execute(delete(TraceRow).filter_by(**key))
    if trace:
        input_hash = content_hash(trace.input.encode())
        session.add(TraceRow(**key, sample=trace.sample, input_hash=input_hash, trace=trace))


def _shown_row(
    session: Session, viewer: Viewer, submission_id: int, diagnosis: DiagnosisView
) -> TraceRow | None:
    if diagnosis.status != Status.FINISHED:
        return None
    is_shown: ColumnElement[bool] = TraceRow.sample.is_not(None)
    if example := diagnosis.counterexample:
        is_shown |= TraceRow.input_hash == content_hash(example.input.encode())
    query = (
        select(TraceRow, Submission.round_id, Submission.problem_id)
        .where(Submission.id == submission_id, Judging.submission_id == Submission.id)
        .where(Judging.state == JudgingState.CURRENT, TraceRow.judging_id == Judging.id)
        .where(DiagnosisRow.judging_id == Judging.id, ~DiagnosisRow.exam, is_shown)
        .order_by(TraceRow.sample.is_not(None))
    )
    found = session.execute(query).first()
    if found is None or is_sealed(viewer, found.round_id, found.problem_id):
        return None
    row: TraceRow = found.TraceRow
    return row
