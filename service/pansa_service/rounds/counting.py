"""Telling a learner what a submission will count for, and afterwards what it earned."""

from collections.abc import Collection
from decimal import Decimal
from functools import lru_cache, partial

from pydantic import Field
from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from pansa_problems.language_choice import allows, in_order
from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import belongs_to_round, takes_part
from pansa_service.access.permissions import ASSIST_ROUND, may
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.access.windows import sole_taker
from pansa_service.rounds.finding import find_round
from pansa_service.rounds.marks import NO_MARK, counts, marks_of, points_for, windows_of
from pansa_service.rounds.reading import WITH_PROBLEMS, RoundView, round_views
from pansa_service.service import Service
from pansa_service.storage.models import (
    Member,
    Problem,
    Round,
    RoundKind,
    RoundProblem,
    Submission,
    User,
)
from pansa_service.storage.states import Status
from pansa_service.submissions.finding import find_submission
from pansa_service.submissions.views import SubmissionView
from pansa_service.views import Score, View


class Destination(View):
    """Where a submission to one problem would go, if the viewer sent it now."""

    round: str | None = None  # to name in sending it
    rounds: list[RoundView] = Field(default_factory=list)  # that it would count for

    def takes(self, language: str) -> bool:
        return all(allows(round_.languages, language) for round_ in self.rounds)


class Credit(View):
    """What one submission is worth in one round."""

    round: str
    title: str
    timezone: str | None  # its course's; a round of the site is shown in each viewer's own
    points: Score | None = None  # of the problem; null if the submission does not count
    earned: Score | None = None  # null until it has a result, and while marks are sealed
    late_percent: Score = Decimal(0)
    mark: Score | None = None  # that its sender has for the problem, from all submissions
    overridden: bool = False
    only_languages: tuple[str, ...] = ()  # the round's, if the submission is in none of them


def destination(
    service: Service, viewer: Viewer, problem: str, named: RoundView | None
) -> Destination:
    """`named` is the round through which the viewer came to the problem.

    An exam or a contest is always named, so that work which misses its end is refused and does not
    pass for practice.
    """
    if named and (not viewer.sitting or (named.own and named.own.sitting)):
        if named.joins_by_sending:
            return Destination(round=named.slug, rounds=[named])
        if named.entry(problem) and (named.takes_work or named.may_assist):
            return Destination(round=named.slug, rounds=[named])
    if not viewer.opened_rounds:
        return Destination()
    holding = (
        select(Round)
        .join(RoundProblem)
        .join(Problem)
        .where(Problem.slug == problem)
        .where(Round.id.in_(sorted(viewer.sitting or viewer.opened_rounds)))
        .order_by(Round.due_at)
    )
    with service.database.read() as session:
        rounds = session.scalars(holding.options(WITH_PROBLEMS)).all()
        taking = [view for view in round_views(session, viewer, rounds) if view.takes_work]
    if (place := sole_taker([view.kind for view in taking])) is not None:
        return Destination(round=taking[place].slug, rounds=[taking[place]])
    return Destination(rounds=[view for view in taking if view.kind == RoundKind.ASSIGNMENT])


def credits_of(service: Service, viewer: Viewer, shown: SubmissionView) -> list[Credit]:
    """For the submission's sender, and for each round's own staff."""
    if not (shown.is_owner and (shown.round or viewer.has_rounds)):
        return []
    with service.database.read() as session:
        sent = find_submission(session, service.settings, viewer, shown.id)
        rounds = session.execute(_rounds_of_submission(viewer.stand_in), {"id": sent.id}).all()
        return [
            _credit(session, viewer, round_, sent, shown, is_participant)
            for round_, is_participant in rounds
            if viewer.id == sent.user_id or may(viewer, ASSIST_ROUND, round_)
        ]


@lru_cache(256)
def _rounds_of_submission(viewer: Viewer) -> Select[Round, bool]:
    """Each with whether the submission's sender takes part."""
    return (
        select(Round, takes_part(Submission.user_id))
        .where(visible_rounds(viewer), Submission.id == bindparam("id"), belongs_to_round())
        .order_by(Round.due_at)
    )


def display_names(
    service: Service, viewer: Viewer, slug: str, users: Collection[str]
) -> dict[str, str]:
    """What the round's course calls these users, by their names. Only its staff are told."""
    with service.database.read() as session:
        round_ = find_round(session, viewer, slug, ASSIST_ROUND)
        named = select(User.name, Member.display_name).join(Member)
        named = named.where(Member.course_id == round_.course_id, User.name.in_(users))
        return {name: display for name, display in session.execute(named) if display}


def _credit(
    session: Session,
    viewer: Viewer,
    round_: Round,
    sent: Submission,
    shown: SubmissionView,
    is_participant: bool,
) -> Credit:
    timezone = round_.course.timezone if round_.course else None
    credit = partial(Credit, round=round_.slug, title=round_.title, timezone=timezone)
    if not allows(round_.languages, sent.language):
        return credit(only_languages=in_order(round_.languages))
    window = windows_of(session, round_, [sent.user_id])[sent.user_id]
    points = {entry.problem_id: entry.points for entry in round_.problems}.get(sent.problem_id)
    is_counted = is_participant and sent.status != Status.CANCELLED
    if points is None or not (is_counted and counts(window, sent.created_at)):
        return credit()
    if round_.id in viewer.unended_exams:
        return credit(points=points)
    lost, gained = window.late_percent(sent.created_at), None
    verdict, score, most = shown.verdict, shown.score, shown.max_score
    if verdict is None:  # its page tells of the mark together with the verdict
        return credit(points=points, late_percent=lost)
    if verdict != Verdict.JE and score is not None and most is not None:
        gained = points_for(points, round_.scoring, verdict, float(score), float(most), lost)
    mark = marks_of(session, round_, [sent.user_id]).get((sent.user_id, sent.problem_id), NO_MARK)
    return credit(
        points=points,
        earned=gained,
        late_percent=lost,
        mark=mark.points,
        overridden=mark.overridden,
    )
