"""Rounds as a viewer sees them: their times and problems, and the viewer's own standing."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from pansa_problems.language_choice import in_order
from pansa_service.access.enrolment import rounds_of
from pansa_service.access.permissions import ASSIST_ROUND, MANAGE_ROUND, READ_SITE, may, require
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.access.windows import Window, window_of
from pansa_service.courses.finding import find_course
from pansa_service.courses.managing import DEFAULT_TIMEZONE
from pansa_service.rounds.finding import find_round, label
from pansa_service.rounds.marks import NO_MARK, Mark
from pansa_service.rounds.own_marks import own_marks
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Participation, Round, RoundKind, RoundProblem, Scoring
from pansa_service.storage.paging import newest_first
from pansa_service.views import PAGE_SIZE, Page, Score, View, When

WITH_PROBLEMS = selectinload(Round.problems)


class Phase(StrEnum):
    """Where a round stands for the viewer, by their own times if they have any."""

    UPCOMING = "upcoming"
    OPEN = "open"
    LATE = "late"  # past the due time, and still taking work
    CLOSED = "closed"


class RoundProblemView(View):
    label: str
    problem: str
    titles: dict[str, str]
    points: Score
    # The viewer's own. `earned` is null if nothing has a result yet, or while marks are sealed.
    attempted: bool = False
    earned: Score | None = None
    late_percent: Score = Decimal(0)
    pending: bool = False
    overridden: bool = False


class OwnStanding(View):
    """A participant's own times and total."""

    due_at: When
    ends_at: When | None  # null if late work is taken for good
    extension_minutes: int
    started_at: When | None
    finished_at: When | None
    sitting: bool
    late_percent: Score  # that work sent now would lose
    total: Score | None  # null while marks are sealed


class RoundView(View):
    slug: str
    title: str
    kind: RoundKind
    course: str | None
    course_title: str | None
    timezone: str
    opens_at: When
    due_at: When
    closes_at: When | None
    late_percent_per_day: Score
    duration_minutes: int | None
    has_code: bool
    code: str | None  # for staff
    scoring: Scoring
    penalty_minutes: int
    freeze_minutes: int
    languages: tuple[str, ...]  # the only ones that it takes; empty for all
    edits: int
    now: datetime  # by the server's clock
    phase: Phase
    may_start: bool  # the viewer can start or join it, and must before it takes their work
    may_assist: bool
    may_manage: bool
    problems: list[RoundProblemView]  # empty until they are open to the viewer
    max_points: Score | None  # likewise null
    own: OwnStanding | None  # null for anyone who takes no part

    @property
    def takes_work(self) -> bool:
        """Whether what the viewer sent now would count."""
        return bool(self.own) and self.phase in (Phase.OPEN, Phase.LATE) and not self.may_start

    @property
    def joins_by_sending(self) -> bool:
        """Whether a submission would make the viewer a participant."""
        asks_first = self.has_code or self.duration_minutes or self.may_assist
        return self.may_start and not asks_first and self.phase != Phase.UPCOMING

    def entry(self, problem: str) -> RoundProblemView | None:
        return next((entry for entry in self.problems if entry.problem == problem), None)


def first_problem(service: Service, viewer: Viewer, slug: str) -> str | None:
    """For the round's staff, whose tabs open on it."""
    with service.database.read() as session:
        entries = find_round(session, viewer, slug, ASSIST_ROUND).problems
        return entries[0].problem.slug if entries else None


def get_round(service: Service, viewer: Viewer, slug: str) -> RoundView:
    require(viewer, READ_SITE, service.settings)
    with service.database.read() as session:
        return round_view(session, viewer, find_round(session, viewer, slug))


def list_rounds(
    service: Service,
    viewer: Viewer,
    *,
    course: str | None = None,
    cursor: int | None = None,
    limit: int = PAGE_SIZE,
) -> Page[RoundView]:
    """Newest first: those of one course, or all that the viewer can see."""
    require(viewer, READ_SITE, service.settings)
    query = select(Round).where(visible_rounds(viewer))
    with service.database.read() as session:
        if course:
            query = query.where(Round.course_id == find_course(session, viewer, course).id)
        page = newest_first(
            session,
            query.options(WITH_PROBLEMS),
            Round.id,
            lambda it: it,
            cursor=cursor,
            limit=limit,
        )
        return Page(items=round_views(session, viewer, page.items), next=page.next)


def round_view(session: Session, viewer: Viewer, round_: Round) -> RoundView:
    return round_views(session, viewer, [round_])[0]


def round_views(session: Session, viewer: Viewer, rounds: Sequence[Round]) -> list[RoundView]:
    """It takes three queries in all, if the rounds were loaded `WITH_PROBLEMS`."""
    entered: dict[Round, Participation | None] = {}
    marks: dict[tuple[int, int], Mark] = {}
    if viewer.id is not None and rounds:
        among = rounds_of(viewer.id).where(Round.id.in_([round_.id for round_ in rounds]))
        entered = {row.Round: row.Participation for row in session.execute(among)}
        windows = {round_: window_of(round_, own) for round_, own in entered.items()}
        marks = own_marks(session, viewer.id, windows)
    return [_view(viewer, round_, entered, marks) for round_ in rounds]


def _view(
    viewer: Viewer,
    round_: Round,
    entered: Mapping[Round, Participation | None],
    marks: Mapping[tuple[int, int], Mark],
) -> RoundView:
    now, may_assist = utc_now(), may(viewer, ASSIST_ROUND, round_)
    is_participant, own = round_ in entered, entered.get(round_)
    window = window_of(round_, own)
    # A score tells more of the hidden tests than a verdict does.
    is_sealed = round_.id in viewer.unended_exams
    is_opened = may_assist or round_.id in viewer.opened_rounds
    problems = [
        _problem(entry, marks.get((round_.id, entry.problem_id)), is_sealed)
        for entry in round_.problems
    ]
    total = (
        None
        if is_sealed
        else sum((problem.earned or Decimal(0) for problem in problems), Decimal(0))
    )
    phase = _phase(window, now)
    may_join = viewer.id is not None and (is_participant or round_.course_id is None)
    is_early = phase == Phase.UPCOMING and round_.kind == RoundKind.EXAM
    return RoundView(
        **{name: getattr(round_, name) for name in _SHOWN_AS_STORED},
        course=round_.course.slug if round_.course else None,
        course_title=round_.course.title if round_.course else None,
        timezone=round_.course.timezone if round_.course else DEFAULT_TIMEZONE,
        languages=in_order(round_.languages),
        has_code=bool(round_.code),
        code=round_.code if may_assist else None,
        now=now,
        phase=phase,
        may_start=may_join and window.awaits_start and phase != Phase.CLOSED and not is_early,
        may_assist=may_assist,
        may_manage=may(viewer, MANAGE_ROUND, round_),
        problems=problems if is_opened else [],
        max_points=sum((p.points for p in problems), Decimal(0)) if is_opened else None,
        own=_standing(viewer, round_, own, now, total) if is_participant else None,
    )


_SHOWN_AS_STORED = (
    *("slug", "title", "kind", "opens_at", "due_at", "closes_at", "late_percent_per_day"),
    *("duration_minutes", "scoring", "penalty_minutes", "freeze_minutes", "edits"),
)


def _phase(window: Window, now: datetime) -> Phase:
    if now < window.opens_at:
        return Phase.UPCOMING
    if now > window.ends_at:
        return Phase.CLOSED
    return Phase.LATE if now > window.due_at else Phase.OPEN


def _problem(entry: RoundProblem, mark: Mark | None, is_sealed: bool) -> RoundProblemView:
    shown = NO_MARK if is_sealed or mark is None else mark
    return RoundProblemView(
        label=label(entry.position),
        problem=entry.problem.slug,
        titles=entry.problem.titles,
        points=entry.points,
        attempted=mark is not None,
        earned=shown.points,
        late_percent=shown.late_percent,
        pending=shown.pending,
        overridden=shown.overridden,
    )


def _standing(
    viewer: Viewer, round_: Round, own: Participation | None, now: datetime, total: Decimal | None
) -> OwnStanding:
    window = window_of(round_, own)
    return OwnStanding(
        due_at=window.due_at,
        ends_at=window.shown_end,
        extension_minutes=own.extension_minutes if own else 0,
        started_at=own.started_at if own else None,
        finished_at=own.finished_at if own else None,
        sitting=round_.id in viewer.sitting,
        late_percent=window.late_percent(now),
        total=total,
    )
