"""Putting a submission in the queue, and taking it out.

A submission and its job are written in one transaction, so one that was acknowledged is graded.
One that waits for its problem's first tests gets its job when they become active.
"""

import logging
from datetime import datetime

from sqlalchemy import bindparam, exists, select, update
from sqlalchemy.orm import Session, lazyload

from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import viewer_of
from pansa_service.access.permissions import (
    CANCEL_SUBMISSION,
    MANAGE_PROBLEM,
    REJUDGE,
    SITE,
    may,
    require,
    require_user,
)
from pansa_service.access.viewer import HOST, Viewer
from pansa_service.access.visibility import regradable_submissions
from pansa_service.errors import Conflict, Invalid, NotFound
from pansa_service.operations import audit
from pansa_service.problems.doubts import require_open
from pansa_service.problems.finding import (
    active_set,
    find_problem,
    lock_problem,
    require_active_set,
)
from pansa_service.problems.texts import read_source
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import COPIED_FROM_JUDGING, Judging, Submission, User
from pansa_service.storage.states import JobKind, JudgingState, Status
from pansa_service.submissions import admission, entering
from pansa_service.submissions.finding import find_submission, lock_results, topic

MAX_KEY_LENGTH = 200
_BY_KEY = (
    select(Submission)
    .where(Submission.user_id == bindparam("user_id"))
    .where(Submission.idempotency_key == bindparam("key"))
    .options(lazyload("*"))
)

log = logging.getLogger(__name__)


def submit(
    service: Service,
    viewer: Viewer,
    problem_name: str,
    source: bytes | str,
    language: str = DEFAULT_LANGUAGE,
    *,
    idempotency_key: str | None = None,
    round_slug: str | None = None,
    arrived_at: datetime | None = None,
) -> int:
    """The new submission's id, or that of the one first sent with this key.

    Deadlines are held against `arrived_at`, so that no wait for a thread or a lock makes work late.
    """
    require_user(viewer)
    now, decoded = arrived_at or utc_now(), read_source(source)
    _check_key(idempotency_key)
    with service.database.write() as session:
        user = admission.lock_user(session, viewer)
        # First, since the round may have closed between the two sendings.
        if earlier := _sent_before(session, user, idempotency_key):
            _require_same(session, earlier, problem_name, language, decoded.text)
            return earlier.id
        named = entering.open_round(session, viewer, round_slug, now) if round_slug else None
        if named and named.id not in viewer.opened_rounds:  # this may have joined it
            viewer = viewer_of(session, user.id, now)
        active = admission.tests_for(session, viewer, problem_name, language)
        entry = entering.entry_for(session, viewer, user, active.problem, named, now, language)
        require_open(session, viewer, active.problem)
        admission.check_room(session, service.settings, user, Submission, active)
        submission = Submission(
            **vars(entry),
            user_id=user.id,
            problem_id=active.problem_id,
            language=language,
            source=decoded.text,
            encoding=decoded.encoding,
            idempotency_key=idempotency_key,
            created_at=now,
        )
        session.add(submission)
        admission.enqueue(session, submission, user, active)
    service.announce()
    log.info("submitted", extra={"submission_id": submission.id})
    return submission.id


def cancel(service: Service, viewer: Viewer, submission_id: int) -> None:
    require_user(viewer)
    with service.database.write() as session:
        submission = find_submission(session, service.settings, viewer, submission_id)
        require(viewer, CANCEL_SUBMISSION, submission)
        if submission.status == Status.CANCELLED:
            return
        if submission.round_id in viewer.unended_contests:  # it would spare a failure its penalty
            raise Conflict("A submission to a contest cannot be taken back.")
        if not _withdraw(session, submission):
            raise Conflict("Submission %(id)s has its verdict already.", id=submission.id)
        submission.status = Status.CANCELLED
        if viewer.id != submission.user_id:
            audit.record(session, viewer, "cancel submission", str(submission.id))
        service.wakeups.send(session, topic(submission.id))


def retry(service: Service, viewer: Viewer, submission_id: int) -> None:
    """Grade again a submission that ended in a judge error, which stays in its history."""
    require(viewer, REJUDGE, SITE)
    with service.database.write() as session:
        lock_results(session)  # or a rejudge could give it a result while its job waits
        submission = find_submission(session, service.settings, viewer, submission_id)
        if not _is_regradable(session, viewer, submission):
            require(viewer, MANAGE_PROBLEM, submission.problem)
        if submission.verdict != Verdict.JE:
            raise Conflict("Only a submission with a judge error can be retried.")
        current = (Judging.submission_id == submission.id, Judging.state == JudgingState.CURRENT)
        session.execute(update(Judging).where(*current).values(state=JudgingState.SUPERSEDED))
        submission.status, submission.test_set_version = Status.QUEUED, None
        for name in COPIED_FROM_JUDGING:
            setattr(submission, name, None)
        toolchains = require_active_set(session, submission.problem).checker_toolchains
        jobs.enqueue_in_turn(session, JobKind.GRADE, submission, submission.user, toolchains)
        audit.record(session, viewer, "retry submission", str(submission.id))
    service.announce()


def may_retry(service: Service, viewer: Viewer, submission_id: int) -> bool:
    if not may(viewer, REJUDGE, SITE):
        return False
    with service.database.read() as session:
        submission = find_submission(session, service.settings, viewer, submission_id)
        manages = may(viewer, MANAGE_PROBLEM, submission.problem)
        return manages or _is_regradable(session, viewer, submission)


def _withdraw(session: Session, submission: Submission) -> bool:
    """False if it has been graded. One that waits for its problem's first tests has no job."""
    if active_set(session, submission.problem_id) is None:
        lock_problem(session, submission.problem)
        if active_set(session, submission.problem_id) is None:
            return True
    return jobs.withdraw(session, JobKind.GRADE, submission.id)


def _is_regradable(session: Session, viewer: Viewer, submission: Submission) -> bool:
    theirs = exists().where(Submission.id == submission.id, regradable_submissions(viewer))
    return bool(session.scalar(select(theirs)))


def _check_key(key: str | None) -> None:
    if key is not None and not (0 < len(key) <= MAX_KEY_LENGTH and key.isprintable()):
        raise Invalid(
            "An Idempotency-Key has 1 to %(most)s printable characters.", most=MAX_KEY_LENGTH
        )


def _sent_before(session: Session, user: User, key: str | None) -> Submission | None:
    return session.scalar(_BY_KEY, {"user_id": user.id, "key": key}) if key else None


def _require_same(
    session: Session, earlier: Submission, problem_name: str, language: str, source: str
) -> None:
    try:
        # As the host, since its problem may have closed to the sender along with its round.
        is_same = find_problem(session, HOST, problem_name).id == earlier.problem_id
    except NotFound:  # a problem that only the host sees may share the number
        is_same = problem_name == str(earlier.problem.number)
    if is_same and (earlier.language, earlier.source) == (language, source):
        return
    raise Invalid(
        "That Idempotency-Key was used for submission %(id)s, which differs from this one.",
        id=earlier.id,
    )
