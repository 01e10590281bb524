"""A learner's report that an expected answer is wrong. Each has one for a version of the tests."""

import unicodedata
from datetime import timedelta

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from pansa_problems.reports import Disagreement, Side
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import REPORT_ANSWER, require, require_user
from pansa_service.access.quotas import seconds_until_free
from pansa_service.access.viewer import Viewer
from pansa_service.disputes import evidence
from pansa_service.errors import Conflict, Invalid, TooMany
from pansa_service.problems.doubts import STILL_COUNTS
from pansa_service.service import Service
from pansa_service.storage.models import (
    DiagnosisRow,
    DisagreementRow,
    Judging,
    Submission,
    TestSetRow,
    WrongOutputRow,
)
from pansa_service.storage.states import DisagreementKind, TestSetStatus
from pansa_service.submissions.admission import lock_user
from pansa_service.submissions.finding import current_judging, find_submission
from pansa_service.testsets.disagreements import lock_disagreements
from pansa_service.views import View, When

MAX_REASON_LENGTH = 1000
REPORTS_PER_DAY = 5
MOST_OPEN = 20  # for each version of the tests
_REPORTABLE = (Verdict.WA, Verdict.PE)


class ReportView(View):
    reason: str
    dismissed: bool  # the problem's staff stand by the answer
    created_at: When


class Reporting(View):
    """What a submission's page offers its sender."""

    may_report: bool = False
    report: ReportView | None = None  # theirs on these tests, from this submission or another


def report_answer(service: Service, viewer: Viewer, submission_id: int, reason: str) -> ReportView:
    """The staff get the submission's counterexample, or else the first test that it failed."""
    user_id, reason = require_user(viewer), _checked(reason)
    with service.database.read() as session:
        judging = _reportable(session, service, viewer, submission_id)
        judgement, diagnosis = judging.result, session.get(DiagnosisRow, judging.id)
        wrong = session.get(WrongOutputRow, submission_id)
    test_set = service.library.test_set(judging.test_set_id)
    example = diagnosis.result.counterexample if diagnosis and diagnosis.result else None
    if example and example.verdict in _REPORTABLE:
        theirs = Side("", example.actual, submission_id)
        grading = Side(_answerer(test_set, example.input), example.expected)
        found = Disagreement(example.input, (grading, theirs))
    else:
        output = wrong.output if wrong and wrong.test_set_id == judging.test_set_id else None
        found = _on_failed_test(test_set, judgement, submission_id, output)
    with service.database.write() as session:
        lock_user(session, viewer)
        lock_disagreements(session, judging.test_set_id)
        if row := session.scalar(_own_report(user_id, judging)):
            if row.reason != reason:
                raise Conflict("You have reported an answer of these tests already.")
            return ReportView.model_validate(row)
        _require_room(session, user_id, judging)
        row = DisagreementRow(
            test_set_id=judging.test_set_id,
            input_hash=f"report:{user_id}",
            found=found,
            kind=DisagreementKind.REPORT,
            reporter_id=user_id,
            reason=reason,
        )
        session.add(row)
        session.flush()
        return ReportView.model_validate(row)


def get_reporting(service: Service, viewer: Viewer, submission_id: int) -> Reporting:
    user_id = require_user(viewer)
    with service.database.read() as session:
        submission = find_submission(session, service.settings, viewer, submission_id)
        require(viewer, REPORT_ANSWER, submission)
        judging = current_judging(session, submission_id)
        if judging is None or _obstacle(session, viewer, submission, judging):
            return Reporting()
        row = session.scalar(_own_report(user_id, judging))
        return Reporting(may_report=not row, report=row and ReportView.model_validate(row))


def _checked(reason: str) -> str:
    text = unicodedata.normalize("NFC", reason.replace("\r\n", "\n"))
    text = "".join(c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs"))
    if not 0 < len(text.strip()) <= MAX_REASON_LENGTH:
        raise Invalid(
            "Say why the answer is wrong, in at most %(most)s characters.", most=MAX_REASON_LENGTH
        )
    return text.strip()


def _reportable(session: Session, service: Service, viewer: Viewer, submission_id: int) -> Judging:
    submission = find_submission(session, service.settings, viewer, submission_id)
    require(viewer, REPORT_ANSWER, submission)
    judging = current_judging(session, submission_id)
    if refusal := _obstacle(session, viewer, submission, judging):
        raise refusal
    assert judging is not None, "its lack is an obstacle"
    return judging


def _obstacle(
    session: Session, viewer: Viewer, submission: Submission, judging: Judging | None
) -> Conflict | None:
    if judging is None or judging.verdict not in _REPORTABLE or viewer.id != submission.user_id:
        return Conflict("Only a wrong answer of your own can be reported.")
    counts = select(TestSetRow.id).where(TestSetRow.id == judging.test_set_id, STILL_COUNTS)
    if judging.test_set.status == TestSetStatus.PRUNED or not session.scalar(counts):
        return Conflict("The tests have changed since this was judged. Submit it again first.")
    return None


def _own_report(user_id: int, judging: Judging) -> Select[DisagreementRow]:
    return select(DisagreementRow).filter_by(test_set_id=judging.test_set_id, reporter_id=user_id)


def _require_room(session: Session, user_id: int, judging: Judging) -> None:
    own = select(DisagreementRow.created_at).filter_by(reporter_id=user_id)
    newest_first = own.order_by(DisagreementRow.id.desc())
    if wait_s := seconds_until_free(session, newest_first, REPORTS_PER_DAY, timedelta(days=1)):
        raise TooMany(
            "You may report %(most)s answers a day.", most=REPORTS_PER_DAY, retry_after_s=wait_s
        )
    waiting = select(func.count(DisagreementRow.id)).filter_by(
        test_set_id=judging.test_set_id, kind=DisagreementKind.REPORT, dismissed=False
    )
    if session.execute(waiting).scalar_one() >= MOST_OPEN:
        raise Conflict(
            "%(most)s reports on this problem are waiting for its staff already.", most=MOST_OPEN
        )


def _answerer(test_set: TestSet, shown_input: str) -> str:
    """A counterexample's answer is the reference's, unless the input is a sample."""
    words = shown_input.encode().split()
    for index, test in enumerate(test_set.tests):
        if test.is_sample and test_set.data[test.input_hash].split() == words:
            return evidence.stored_answer(test_set, index) or evidence.reference_name(test_set)
    return evidence.reference_name(test_set)


def _on_failed_test(
    test_set: TestSet, judgement: Judgement, submission_id: int, output: str | None
) -> Disagreement:
    """`output` is that on the first failed test, if it was kept. A checker may score no test WA."""
    results = [(index, test) for index, test in enumerate(judgement.tests) if test]
    index, test = next((it for it in results if it[1].verdict in _REPORTABLE), results[0])
    output = test.stdout if output is None else output
    theirs = Side("", output or "", submission_id, has_output=output is not None)
    return evidence.on_test(test_set, index, [theirs])
