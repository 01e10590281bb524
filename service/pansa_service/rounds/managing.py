"""Making, changing and deleting rounds."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pansa_problems.language_choice import in_order, titles_of
from pansa_problems.messages import message
from pansa_service.access.enrolment import belongs_to_round, takes_part
from pansa_service.access.permissions import (
    MAKE_SITE_ROUND,
    MANAGE_COURSE,
    MANAGE_ROUND,
    SITE,
    require,
)
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import usable_problems
from pansa_service.access.windows import needs_start, round_ends_at
from pansa_service.courses.finding import find_course, lock_course
from pansa_service.courses.managing import checked_title
from pansa_service.errors import Conflict, Invalid, NotFound
from pansa_service.names import checked_slug, one_line, printable
from pansa_service.operations import audit
from pansa_service.problems.finding import find_problem
from pansa_service.problems.first_builds import build_ahead
from pansa_service.rounds.finding import find_round, lock_round
from pansa_service.rounds.plans import MAX_CODE_LENGTH, PlannedProblem, RoundPlan, check_plan
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import (
    Member,
    Override,
    Participation,
    Problem,
    Role,
    Round,
    RoundKind,
    RoundProblem,
    Scoring,
    Submission,
    User,
)

_STORED_AS_GIVEN = (
    *("kind", "opens_at", "due_at", "closes_at", "late_percent_per_day"),
    *("duration_minutes", "penalty_minutes", "freeze_minutes"),
)


def create_round(service: Service, viewer: Viewer, slug: str, plan: RoundPlan) -> str:
    """Gives the slug as it is stored."""
    with service.database.write() as session:
        course_id = None
        if plan.course is None:
            require(viewer, MAKE_SITE_ROUND, SITE)
        else:
            lock_course(session, plan.course)
            course_id = find_course(session, viewer, plan.course, MANAGE_COURSE).id
        return add_round(session, viewer, slug, course_id, plan).slug


def add_round(
    session: Session, viewer: Viewer, slug: str, course_id: int | None, plan: RoundPlan
) -> Round:
    """The caller has checked that the viewer may add a round there."""
    slug = checked_slug(slug)
    lock_round(session, slug)
    if session.scalar(select(exists().where(Round.slug == slug))):
        raise Conflict("The slug %(slug)s is taken.", slug=slug)
    round_ = Round(slug=slug, course_id=course_id)
    _follow(session, viewer, round_, plan)
    round_.over_at = round_ends_at(round_)
    session.add(round_)
    session.flush()
    audit.record(session, viewer, "make round", slug)
    return round_


def change_round(
    service: Service,
    viewer: Viewer,
    slug: str,
    changes: Mapping[str, Any],
    *,
    based_on: int | None = None,
) -> None:
    """`changes` are fields of `RoundPlan`. `based_on` is the `edits` that the teacher last saw."""
    with service.database.write() as session:
        lock_round(session, slug)
        round_ = find_round(session, viewer, slug, MANAGE_ROUND)
        before = plan_of(round_)
        if changes.get("course", before.course) != before.course:
            raise Invalid("A round stays in its course.")
        if changes.get("kind", before.kind) != before.kind:
            if _has_work(session, round_):
                raise Conflict("A round that has been started keeps its kind.")
            changes = {"scoring": None, **changes}
        plan = before.model_copy(update=changes)
        if plan.freeze_minutes == before.freeze_minutes:
            freeze_minutes = freeze_with(round_, plan.due_at)
            plan = plan.model_copy(update={"freeze_minutes": freeze_minutes})
        if (plan.code or plan.duration_minutes) and _is_under_way(session, round_):
            raise Conflict(
                "%(title)s is under way, so it cannot be given a code or a duration now.",
                title=round_.title,
            )
        _follow(session, viewer, round_, plan)
        after = plan_of(round_)
        changed = [name for name, value in after if value != getattr(before, name)]
        if not changed:
            return
        if based_on not in (None, round_.edits):
            raise Conflict("Someone has changed %(slug)s since this form was opened.", slug=slug)
        round_.edits += 1
        reckon_end(session, round_)
        values = after.model_dump(mode="json", include=set(changed) - {"code"})
        described = ", ".join(f"{name} {values.get(name, '')}".strip() for name in changed)
        audit.record(session, viewer, "change round", f"{round_.slug}: {described}")


def delete_round(service: Service, viewer: Viewer, slug: str) -> None:
    """Only for a mistake: a round that holds anyone's work or grade stays."""
    with service.database.write() as session:
        lock_round(session, slug)
        round_ = find_round(session, viewer, slug, MANAGE_ROUND)
        if _has_work(session, round_):
            raise Conflict("A round that has been started cannot be deleted.")
        session.delete(round_)
        audit.record(session, viewer, "delete round", round_.slug)


def plan_of(round_: Round) -> RoundPlan:
    return RoundPlan(
        **{name: getattr(round_, name) for name in _STORED_AS_GIVEN},
        title=round_.title,
        code=round_.code,
        scoring=round_.scoring,
        languages=in_order(round_.languages),
        course=round_.course.slug if round_.course else None,
        problems=tuple(
            PlannedProblem(problem=entry.problem.slug, points=entry.points)
            for entry in round_.problems
        ),
    )


def freeze_with(round_: Round, due_at: datetime) -> int:
    """The freeze's minutes if the round were due then. One that has begun keeps its start, since
    moving that would show what it has hidden."""
    start = round_.due_at - timedelta(minutes=round_.freeze_minutes)
    if (
        round_.freeze_minutes
        and due_at > round_.due_at
        and utc_now() >= max(start, round_.opens_at)
    ):
        return -((start - due_at) // timedelta(minutes=1))
    return round_.freeze_minutes


def reckon_end(session: Session, round_: Round) -> None:
    """Call this, under the round's lock, after any change of its times or of an extension."""
    longest = select(func.max(Participation.extension_minutes)).filter_by(round_id=round_.id)
    round_.over_at = round_ends_at(round_) + timedelta(minutes=session.scalar(longest) or 0)


def _follow(session: Session, viewer: Viewer, round_: Round, plan: RoundPlan) -> None:
    check_plan(plan)
    problems = _problems(session, viewer, plan)
    for problem in sorted(problems, key=lambda problem: problem.id):
        build_ahead(session, problem.id)
    kept = {entry.problem_id: entry for entry in round_.problems}
    entries = [kept.get(p.id) or RoundProblem(problem_id=p.id, problem=p) for p in problems]
    for position, (entry, planned) in enumerate(zip(entries, plan.problems, strict=True)):
        entry.position, entry.points = position, planned.points
    round_.problems = entries
    for name in _STORED_AS_GIVEN:
        setattr(round_, name, getattr(plan, name))
    if plan.kind != RoundKind.ASSIGNMENT:
        round_.closes_at = None  # so that moving the due time moves the end
    round_.languages = frozenset(plan.languages)
    round_.title = checked_title(plan.title)
    round_.code = one_line(plan.code or "", message("A code"), MAX_CODE_LENGTH) or None
    usual = Scoring.ICPC if plan.kind == RoundKind.CONTEST else Scoring.POINTS
    round_.scoring = plan.scoring or usual


def _problems(session: Session, viewer: Viewer, plan: RoundPlan) -> list[Problem]:
    problems: list[Problem] = []
    for planned in plan.problems:
        try:
            problem = find_problem(session, viewer, planned.problem)
        except NotFound as error:
            raise Invalid(error.message) from None
        is_usable = exists().where(Problem.id == problem.id, usable_problems(viewer))
        if not session.scalar(select(is_usable)):
            raise Invalid("No problem is called %(name)s.", name=printable(planned.problem))
        if problem in problems:
            raise Invalid("%(slug)s is in the round twice.", slug=problem.slug)
        if plan.languages and problem.languages and problem.languages.isdisjoint(plan.languages):
            raise Invalid(
                "%(slug)s takes none of the round's languages. It takes only: %(allowed)s.",
                slug=problem.slug,
                allowed=titles_of(problem.languages),
            )
        problems.append(problem)
    return problems


def _is_under_way(session: Session, round_: Round) -> bool:
    """Whether people are in it who never had to start it, and so would be put out."""
    if round_.kind == RoundKind.ASSIGNMENT or needs_start(round_):
        return False
    return round_.opens_at <= utc_now() <= round_.over_at and _has_work(session, round_)


def _has_work(session: Session, round_: Round) -> bool:
    """Whether anyone has started it or sent anything to it. Staff's trials do not count."""
    members = select(Member.user_id).filter_by(course_id=round_.course_id)
    staff = members.where(Member.role != Role.LEARNER).union(select(User.id).where(User.is_admin))
    is_work = takes_part(Submission.user_id) | Submission.user_id.not_in(staff)
    sent = exists().where(Round.id == round_.id, belongs_to_round(), is_work)
    started = exists().where(
        Participation.round_id == round_.id, Participation.started_at.is_not(None)
    )
    graded = exists().where(Override.round_id == round_.id)
    return bool(session.scalar(select(sent | started | graded)))
