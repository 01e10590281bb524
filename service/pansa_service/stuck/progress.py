"""Where each participant of a round stands, for its staff, with those who most need help first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import in_any_of
from pansa_service.access.permissions import ASSIST_ROUND
from pansa_service.access.viewer import Ids, Viewer
from pansa_service.access.windows import Window
from pansa_service.comments.requests import IS_WAITING
from pansa_service.rounds.finding import Participant, find_round, participants
from pansa_service.rounds.marks import counts, sent_to, windows_of
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Round, Submission, Thread
from pansa_service.stuck.efforts import Effort, Sent, effort_of, to_compare
from pansa_service.stuck.failures import Failure, failures_of
from pansa_service.views import View, When

AWAY_AFTER = timedelta(hours=2)  # with nothing sent, after which a learner has probably left

_Attempts = dict[int, list[Sent]]  # one learner's, by the problem's id


class Standing(StrEnum):
    """In the order in which learners are listed."""

    ASKED = "asked"  # for help, and is still waiting
    STUCK = "stuck"
    NOT_STARTED = "not_started"  # has sent nothing that counts
    WORKING = "working"
    DONE = "done"  # every problem is accepted


class Asking(View):
    submission: int
    asked_at: When
    helper: str | None = Field(description="Who has taken the request")


class LearnerProgress(View):
    user: str
    display_name: str | None
    student_id: str | None
    standing: Standing
    request: Asking | None = Field(description="Their oldest request for help that waits")
    last_submission_at: When | None
    problems: list[Effort | None] = Field(description="In the round's order; null if untried")


class RoundProgress(View):
    problems: list[str]
    items: list[LearnerProgress]
    next: None = None


def get_progress(service: Service, viewer: Viewer, slug: str) -> RoundProgress:
    now = utc_now()
    with service.database.read() as session:
        round_ = find_round(session, viewer, slug, ASSIST_ROUND)
        people = participants(session, round_)
        windows = windows_of(session, round_, [person.user_id for person in people])
        attempts = _attempts(session, round_, windows)
        compared = [
            id_ for own in attempts.values() for it in own.values() for id_ in to_compare(it)
        ]
        failures = failures_of(service, session, round_.id, compared)
        requests = _requests(session, round_)
        problems = {entry.problem_id: entry.problem.slug for entry in round_.problems}
    items = []
    for person in people:
        own, until = attempts.get(person.user_id, {}), min(now, windows[person.user_id].ends_at)
        last_at = max((sent[-1].at for sent in own.values()), default=None)
        efforts = _efforts(own, failures, last_at, until)
        row = [efforts.get(problem_id) for problem_id in problems]
        items.append(_view(person, row, requests.get(person.user_id), last_at))
    items.sort(key=lambda item: _urgency(item, now))
    return RoundProgress(problems=list(problems.values()), items=items)


def _attempts(
    session: Session, round_: Round, windows: Mapping[int, Window]
) -> dict[int, _Attempts]:
    """By the user's id. The index of marks holds all that is read here."""
    query = select(
        Submission.user_id,
        Submission.problem_id,
        Submission.id,
        Submission.verdict,
        Submission.created_at,
    ).where(*sent_to(round_, list(windows)))
    found: dict[int, _Attempts] = defaultdict(lambda: defaultdict(list))
    rows = session.connection().execute(query.order_by(Submission.created_at, Submission.id))
    for user_id, problem_id, id_, verdict, sent_at in rows.all():
        if user_id in windows and counts(windows[user_id], sent_at):
            found[user_id][problem_id].append(Sent(id_, verdict, sent_at))
    return found


def _requests(session: Session, round_: Round) -> dict[int, Asking]:
    waiting = select(Submission.user_id, Thread).select_from(Thread).join(Submission)
    waiting = waiting.where(IS_WAITING, in_any_of(Ids([round_.id])))
    return {
        user_id: Asking(
            submission=thread.submission_id,
            asked_at=thread.asked_at,
            helper=thread.helper.name if thread.helper else None,
        )
        for user_id, thread in session.execute(waiting.order_by(Thread.asked_at.desc()))
        if thread.asked_at
    }


def _efforts(
    own: _Attempts, failures: Mapping[int, Failure], last_at: datetime | None, until: datetime
) -> dict[int, Effort]:
    """A problem's clock stops at its last attempt if the learner has since tried another."""
    return {
        problem_id: effort_of(sent, failures, until if sent[-1].at == last_at else sent[-1].at)
        for problem_id, sent in own.items()
    }


def _view(
    person: Participant,
    efforts: Sequence[Effort | None],
    request: Asking | None,
    last_at: datetime | None,
) -> LearnerProgress:
    if request:
        standing = Standing.ASKED
    elif last_at is None:
        standing = Standing.NOT_STARTED
    elif all(it and it.verdict == Verdict.AC for it in efforts):
        standing = Standing.DONE
    else:
        standing = Standing.STUCK if any(it and it.stuck for it in efforts) else Standing.WORKING
    return LearnerProgress(
        user=person.name,
        display_name=person.display_name,
        student_id=person.student_id,
        standing=standing,
        request=request,
        last_submission_at=last_at,
        problems=list(efforts),
    )


def _urgency(item: LearnerProgress, now: datetime) -> tuple[int, bool, float]:
    """Within a standing: the oldest request first, or the most stuck of those still here."""
    place = list(Standing).index(item.standing)
    if item.request:
        return place, False, item.request.asked_at.timestamp()
    if item.standing == Standing.DONE or item.last_submission_at is None:
        return place, False, 0
    unsolved = [it.weight for it in item.problems if it and it.verdict != Verdict.AC]
    return place, now - item.last_submission_at > AWAY_AFTER, -max(unsolved, default=0)
