"""The gradebook as the API gives it. It is lists of numbers, as a course has 30,000 cells."""

from functools import lru_cache

from pydantic import Field

from pansa_problems.quantities import plain_number
from pansa_service.gradebook.grids import GradedRound, Grid, Row
from pansa_service.views import Score, View

_number = lru_cache(maxsize=4096)(plain_number)
_PLACES = "Positions in `points`, from 0, "


class LearnerScores(View):
    user: str
    display_name: str | None
    student_id: str | None
    email: str | None
    total: int | float
    totals: dict[str, int | float] = Field(description="By the slug of each round")
    points: list[int | float | None] = Field(
        description="For each problem of each of `rounds`, in order; null if it has no result"
    )
    late: list[int] = Field(description=_PLACES + "whose counted submission was late")
    overridden: list[int] = Field(description=_PLACES + "that a teacher set")
    pending: list[int] = Field(description=_PLACES + "that a result still to come may raise")
    judge_errors: list[int] = Field(description="Those of `pending` that met a judge error")


class Scores(View):
    rounds: list[GradedRound]
    max_points: Score
    items: list[LearnerScores] = Field(description="Every learner, on one page")
    next: None = None


def scores_of(grid: Grid) -> Scores:
    slugs = [round_.slug for round_ in grid.rounds]
    items = [_learner_scores(row, slugs) for row in grid.rows]
    return Scores(rounds=grid.rounds, max_points=grid.max_points, items=items)


def _learner_scores(row: Row, slugs: list[str]) -> LearnerScores:
    flagged = [
        (place, mark)
        for place, mark in enumerate(row.marks)
        if mark.late or mark.pending or mark.overridden
    ]
    return LearnerScores(
        user=row.learner.name,
        display_name=row.learner.display_name,
        student_id=row.learner.student_id,
        email=row.learner.email,
        total=plain_number(row.total),
        totals=dict(zip(slugs, map(_number, row.totals), strict=True)),
        points=[None if it.points is None else _number(it.points) for it in row.marks],
        late=[place for place, mark in flagged if mark.late and not mark.overridden],
        overridden=[place for place, mark in flagged if mark.overridden],
        pending=[place for place, mark in flagged if mark.is_unsettled],
        judge_errors=[place for place, mark in flagged if mark.is_unsettled and mark.judge_error],
    )
