"""A learner's progress: what they solved, what they left failing, and on which days they worked.

It is made only of the submissions that the viewer could also list, and tells no score or time.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import own_submissions, visible_submissions
from pansa_service.errors import Invalid, NotFound
from pansa_service.names import name_key, printable
from pansa_service.service import Service
from pansa_service.storage.columns import MAX_ID, utc_now
from pansa_service.storage.models import Problem, Submission, User
from pansa_service.views import PAGE_SIZE, Page, View, When


class ProblemReached(View):
    """A problem, with its first accepted submission or else its latest."""

    problem: str
    titles: dict[str, str]
    number: int | None
    submission: int
    verdict: Verdict
    created_at: When


class ProblemsReached(Page[ProblemReached]):
    total: int


class ActiveDay(View):
    day: date
    submissions: int
    accepted: int


class UserProgress(View):
    user: str
    solved: ProblemsReached  # the latest first
    failing: ProblemsReached
    timezone: str
    first_day: date  # of the calendar, which covers this month and the eleven before it
    last_day: date
    activity: list[ActiveDay]  # without the days on which nothing was sent


def get_progress(
    service: Service,
    viewer: Viewer,
    name: str,
    *,
    timezone: str = "UTC",
    solved_cursor: int = MAX_ID,
    failing_cursor: int = MAX_ID,
    limit: int = PAGE_SIZE,
) -> UserProgress:
    """A user of whom the viewer may see nothing counts as unknown, so no login is given away."""
    visible = visible_submissions(service.settings, viewer)
    if not is_timezone(timezone):
        raise Invalid("%(name)s is not a time zone such as Asia/Seoul.", name=printable(timezone))
    zone = ZoneInfo(timezone)
    today = utc_now().astimezone(zone).date()
    first_day = date(today.year - (today.month < 12), today.month % 12 + 1, 1)
    with service.database.read() as session:
        user = session.scalar(select(User).where(User.name_key == name_key(name)))
        theirs: ColumnElement[bool] = visible & (Submission.user_id == (user.id if user else 0))
        if user and user.id == viewer.id:  # the same rows, which an index alone can then give
            theirs = own_submissions(viewer)
        is_known = viewer.is_admin or session.scalar(select(Submission.id).where(theirs).limit(1))
        if user is None or not (is_known or user.id == viewer.id):
            raise NotFound(
                "There are no results of %(name)s that you may see.", name=printable(name)
            )
        first_accepted = func.min(Submission.id).filter(Submission.verdict == Verdict.AC)
        tried = session.execute(
            select(first_accepted, func.max(Submission.id))
            .where(theirs, Submission.verdict != Verdict.JE)
            .group_by(Submission.problem_id)
        ).all()
        solved = [accepted for accepted, _ in tried if accepted]
        failing = [latest for accepted, latest in tried if not accepted]
        return UserProgress(
            user=user.name,
            solved=_page(session, solved, solved_cursor, limit),
            failing=_page(session, failing, failing_cursor, limit),
            timezone=timezone,
            first_day=first_day,
            last_day=today,
            activity=_activity(session, theirs, zone, first_day, today),
        )


def is_timezone(name: str) -> bool:
    return name in _timezones()


@cache
def _timezones() -> set[str]:
    return available_timezones() - {"localtime"}


def _page(
    session: Session, submission_ids: Sequence[int], cursor: int, limit: int
) -> ProblemsReached:
    remaining = sorted((id_ for id_ in submission_ids if id_ < cursor), reverse=True)
    query = (
        select(Problem.slug.label("problem"), Problem.titles, Problem.number)
        .add_columns(Submission.id.label("submission"), Submission.verdict, Submission.created_at)
        .join_from(Submission, Problem)
        .where(Submission.id.in_(remaining[:limit]))
        .order_by(Submission.id.desc())
    )
    return ProblemsReached(
        items=list(map(ProblemReached.model_validate, session.execute(query))),
        next=str(remaining[limit - 1]) if len(remaining) > limit else None,
        total=len(submission_ids),
    )


def _activity(
    session: Session, theirs: ColumnElement[bool], zone: ZoneInfo, first_day: date, last_day: date
) -> list[ActiveDay]:
    # A day early, since the first day begins at another moment in each zone.
    since = datetime.combine(first_day - timedelta(days=1), time(), UTC)
    query = select(Submission.created_at, Submission.verdict == Verdict.AC)
    sent: Counter[date] = Counter()
    accepted: Counter[date] = Counter()
    rows = session.connection().execute(query.where(theirs, Submission.created_at >= since))
    for moment, is_accepted in rows.all():
        day = moment.astimezone(zone).date()
        sent[day] += 1
        accepted[day] += bool(is_accepted)
    return [
        ActiveDay(day=day, submissions=sent[day], accepted=accepted[day])
        for day in sorted(sent)
        if first_day <= day <= last_day
    ]
