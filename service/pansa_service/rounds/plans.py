"""A round's plan: all that its teacher chooses, and the rules that a plan must keep."""

from datetime import UTC, datetime
from decimal import Decimal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from pansa_problems.languages import LANGUAGES
from pansa_problems.quantities import rounded_score
from pansa_service.errors import Invalid
from pansa_service.names import printable
from pansa_service.storage.models import RoundKind, Scoring
from pansa_service.views import Score

MAX_PROBLEMS = 100
MAX_POINTS = 10_000
MAX_MINUTES = 366 * 24 * 60  # of a duration, an extension, a freeze or a penalty
MAX_CODE_LENGTH = 40
_EARLIEST, _LATEST = datetime(2000, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)


class PlannedProblem(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    problem: str = Field(description="A slug, alias or title")
    points: Score = Decimal(100)


class RoundPlan(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    title: str
    kind: RoundKind = RoundKind.ASSIGNMENT
    course: str | None = Field(
        default=None, description="Null for a round that is open to the site"
    )
    problems: tuple[PlannedProblem, ...] = ()
    opens_at: AwareDatetime
    due_at: AwareDatetime = Field(description="The end of an exam or a contest")
    closes_at: AwareDatetime | None = Field(
        default=None,
        description="Of an assignment. By default the due time, or with a penalty, never",
    )
    late_percent_per_day: Score = Decimal(0)
    duration_minutes: int | None = Field(default=None, description="Of an exam, from each start")
    code: str | None = Field(default=None, description="To start an exam or a contest")
    scoring: Scoring | None = Field(default=None, description="By default `icpc` for a contest")
    penalty_minutes: int = Field(default=20, description="For each rejected attempt, under `icpc`")
    freeze_minutes: int = Field(default=0, description="Before the end of a contest")
    languages: tuple[str, ...] = Field(
        default=(), description="The only ones that it takes and counts; empty for all"
    )


def check_plan(plan: RoundPlan) -> None:
    """Raises Invalid. A setting that the kind of round would ignore is refused."""
    _check_times(plan)
    if len(plan.problems) > MAX_PROBLEMS:
        raise Invalid("A round has at most %(most)s problems.", most=MAX_PROBLEMS)
    for planned in plan.problems:
        check_points(planned.points)
    for language in set(plan.languages) - LANGUAGES.keys():
        raise Invalid(
            "No language is called %(name)s. Choose from: %(known)s.",
            name=printable(language),
            known=", ".join(LANGUAGES),
        )
    percent = plan.late_percent_per_day
    if not 0 <= percent <= 100 or percent != rounded_score(percent):
        raise Invalid("The late penalty is from 0 to 100 percent a day, in hundredths.")
    takes_late_work = percent or plan.closes_at not in (None, plan.due_at)
    if takes_late_work and plan.kind != RoundKind.ASSIGNMENT:
        raise Invalid("Only an assignment takes late work; an exam or contest ends when it is due.")
    if plan.duration_minutes is not None and plan.kind != RoundKind.EXAM:
        raise Invalid("Only an exam has a duration.")
    if plan.code and plan.kind == RoundKind.ASSIGNMENT:
        raise Invalid("Only an exam or a contest has a code.")
    if (plan.scoring == Scoring.ICPC or plan.freeze_minutes) and plan.kind != RoundKind.CONTEST:
        raise Invalid("Only a contest has ICPC scoring or a freeze.")


def check_points(points: Decimal) -> None:
    if not 0 <= points <= MAX_POINTS or points != rounded_score(points):
        raise Invalid("Points are from 0 to %(most)s, in hundredths.", most=MAX_POINTS)


def check_minutes(minutes: int, least: int = 0) -> None:
    if not least <= minutes <= MAX_MINUTES:
        raise Invalid("Give from %(least)s to %(most)s minutes.", least=least, most=MAX_MINUTES)


def _check_times(plan: RoundPlan) -> None:
    closes_at = plan.closes_at or plan.due_at
    if not all(_EARLIEST <= moment < _LATEST for moment in (plan.opens_at, plan.due_at, closes_at)):
        raise Invalid("A round's times lie between the years 2000 and 2199.")
    if plan.due_at <= plan.opens_at:
        raise Invalid("A round must open before it is due.")
    if closes_at < plan.due_at:
        raise Invalid("A round cannot close before it is due.")
    check_minutes(plan.penalty_minutes)
    check_minutes(plan.freeze_minutes)
    if plan.duration_minutes is not None:
        check_minutes(plan.duration_minutes, least=1)
