"""What learners are told of a problem's disagreements, and whether it takes their submissions.

Invariant: they learn only which kinds there are, and nothing that would help in an exam or a
contest. Inputs, outputs, reasons and names are for its staff, in `testsets/disagreements.py`.
"""

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from pansa_problems.messages import Message, message
from pansa_problems.messages.documents import Text
from pansa_problems.verdicts import Verdict
from pansa_service.access.feedback import withholds_test_facts
from pansa_service.access.permissions import MANAGE_PROBLEM, may
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict
from pansa_service.problems.finding import active_set
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import (
    DisagreementRow,
    Problem,
    Round,
    RoundProblem,
    Submission,
    TestSetRow,
    User,
)
from pansa_service.storage.states import DisagreementKind, TestSetStatus
from pansa_service.views import View

_Other = aliased(TestSetRow)
_ANOTHER = exists().where(_Other.problem_id == TestSetRow.problem_id).correlate(TestSetRow)
_ACTIVE = _ANOTHER.where(_Other.status == TestSetStatus.ACTIVE)
_FOLLOWED = _ANOTHER.where(
    _Other.version > TestSetRow.version,
    _Other.status.not_in((TestSetStatus.FAILED, TestSetStatus.CANCELLED)),
)
# Of the `TestSetRow` in a query: its package is the one that grades, so new tests from another seed
# settle nothing. While none grades, a failed set counts until one that has not failed follows it.
STILL_COUNTS = _ACTIVE.where(_Other.revision_id == TestSetRow.revision_id) | ~(_ACTIVE | _FOLLOWED)
# Of the `TestSetRow` in a query, joined to its `Problem`. Staff may have sent the reference itself.
SOLVED_BY_A_LEARNER = (
    exists()
    .where(
        Submission.problem_id == TestSetRow.problem_id,
        Submission.verdict == Verdict.AC,
        Submission.test_set_version >= TestSetRow.version,
        Submission.user_id.is_distinct_from(Problem.owner_id),
        User.id == Submission.user_id,
        ~User.is_admin,
    )
    .correlate(TestSetRow, Problem)
)
_KINDS_TOLD = (
    select(DisagreementRow.kind)
    .join(TestSetRow)
    .join(Problem)
    .where(TestSetRow.problem_id == bindparam("id"), ~DisagreementRow.dismissed, STILL_COUNTS)
    .where(DisagreementRow.kind != DisagreementKind.SOLUTIONS)
    .where((DisagreementRow.kind != DisagreementKind.PROGRAMS) | ~SOLVED_BY_A_LEARNER)
)
_CLOSED = message(
    "This problem's own solutions or stored answers disagree on an input, so its verdicts could "
    "be wrong. It takes no submissions until its staff have settled that."
)
_WORDS = {  # the gravest first
    DisagreementKind.REFERENCES: message(
        "This problem's own solutions or stored answers disagree on an input, so its verdicts "
        "could be wrong. Your work is still taken, and its staff can have it judged again."
    ),
    DisagreementKind.PROGRAMS: message(
        "Several learners' programs agree with each other against an expected answer. They may "
        "share a mistake, or that answer may be wrong. The problem's staff have not decided yet."
    ),
    DisagreementKind.REPORT: message(
        "A learner has reported that an expected answer may be wrong. The problem's staff have "
        "not decided yet."
    ),
}


class Dispute(View):
    kind: DisagreementKind  # the gravest, where there are several
    takes_submissions: bool  # from this viewer
    summary: Text


def dispute_of(session: Session, viewer: Viewer, problem: Problem) -> Dispute | None:
    kinds = set(session.connection().scalars(_KINDS_TOLD, {"id": problem.id}))
    if not kinds or withholds_test_facts(session, viewer, problem):
        return None
    kind = next(kind for kind in _WORDS if kind in kinds)
    is_open = kind != DisagreementKind.REFERENCES or _is_excepted(session, viewer, problem)
    summary: Message = _WORDS[kind] if is_open else _CLOSED
    return Dispute(kind=kind, takes_submissions=is_open, summary=summary)


def require_open(session: Session, viewer: Viewer, problem: Problem) -> None:
    dispute = dispute_of(session, viewer, problem)
    if dispute and not dispute.takes_submissions:
        raise Conflict(dispute.summary)


def _is_excepted(session: Session, viewer: Viewer, problem: Problem) -> bool:
    """A verdict can be mended by a rejudge, and a missed deadline cannot. Staff try solutions."""
    has_deadline = exists().where(
        RoundProblem.problem_id == problem.id,
        RoundProblem.round_id.in_(sorted(viewer.opened_rounds)),
        Round.id == RoundProblem.round_id,
        Round.over_at >= utc_now(),
    )
    is_needed = may(viewer, MANAGE_PROBLEM, problem) or session.scalar(select(has_deadline))
    return bool(is_needed and active_set(session, problem.id))
