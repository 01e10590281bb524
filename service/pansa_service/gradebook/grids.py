"""The gradebook: a row for each learner, with a mark for each problem of each round."""

from dataclasses import dataclass
from decimal import Decimal

from pansa_service.access.viewer import Viewer
from pansa_service.gradebook.scopes import Scope, find_scope
from pansa_service.gradebook.tallies import tally
from pansa_service.names import search_key
from pansa_service.rounds.finding import Participant, label
from pansa_service.rounds.marks import Columns, Mark
from pansa_service.service import Service
from pansa_service.storage.models import Round, RoundKind
from pansa_service.views import Score, View

_ZERO = Decimal(0)


class GradedProblem(View):
    label: str
    problem: str
    titles: dict[str, str]
    points: Score


class GradedRound(View):
    slug: str
    title: str
    kind: RoundKind
    max_points: Score
    problems: list[GradedProblem]


@dataclass(frozen=True)
class Row:
    """Both lists follow the grid's rounds. A skipped problem's mark is None."""

    learner: Participant
    marks: list[list[Mark | None]]
    totals: list[Decimal]

    @property
    def total(self) -> Decimal:
        return sum(self.totals, _ZERO)


@dataclass(frozen=True)
class Grid:
    scope: Scope
    rounds: list[GradedRound]
    rows: list[Row]
    matching: int  # learners, of whom `rows` may be one page

    @property
    def max_points(self) -> Decimal:
        return sum((round_.max_points for round_ in self.rounds), _ZERO)


def read_grid(
    service: Service,
    viewer: Viewer,
    scope: Scope,
    *,
    search: str = "",
    page: slice = slice(None),
    afresh: bool = False,
) -> Grid:
    """`search` is any part of a learner's name, login name or student number.

    With `afresh`, as for an export, nothing that an earlier request worked out is used.
    """
    with service.database.read() as session:
        covered = find_scope(session, viewer, scope)
        matching = _matching(covered.learners, search_key(search))
        rows = [Row(learner, [], []) for learner in matching[page]]
        user_ids = [row.learner.user_id for row in rows]
        for round_ in covered.rounds:
            _add_round(rows, tally(session, round_, user_ids, afresh=afresh))
        rounds = [graded_round(round_) for round_ in covered.rounds]
    return Grid(Scope(scope.kind, covered.slug), rounds, rows, len(matching))


def graded_round(round_: Round) -> GradedRound:
    problems = [
        GradedProblem(
            label=label(entry.position),
            problem=entry.problem.slug,
            titles=entry.problem.titles,
            points=entry.points,
        )
        for entry in round_.problems
    ]
    most = sum((problem.points for problem in problems), _ZERO)
    return GradedRound(
        slug=round_.slug, title=round_.title, kind=round_.kind, max_points=most, problems=problems
    )


def is_unsettled(mark: Mark | None) -> bool:
    """Whether a result that is still to come could change the points."""
    return mark is not None and mark.pending and not mark.overridden


def count_unsettled(grid: Grid) -> int:
    marks = (mark for row in grid.rows for in_round in row.marks for mark in in_round)
    return sum(is_unsettled(mark) for mark in marks if mark and mark.pending)


def _matching(learners: list[Participant], key: str) -> list[Participant]:
    if not key:
        return learners
    return [
        it
        for it in learners
        if any(key in search_key(text or "") for text in (it.name, it.display_name, it.student_id))
    ]


def _add_round(rows: list[Row], tallied: Columns) -> None:
    user_ids = [row.learner.user_id for row in rows]
    columns = [map(column.get, user_ids) for column in tallied.values()]
    for row, *marks in zip(rows, *columns, strict=True):
        total = _ZERO
        for mark in marks:
            if mark and mark.points:
                total += mark.points
        row.marks.append(marks)
        row.totals.append(total)
