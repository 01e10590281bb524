"""The gradebook: a row for each learner, with a mark for each problem of each round."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import repeat, starmap
from typing import TypeVar

from pansa_service.access.viewer import Viewer
from pansa_service.gradebook.scopes import Scope, find_scope
from pansa_service.gradebook.tallies import tally
from pansa_service.rounds.finding import Participant, label
from pansa_service.rounds.marks import NO_MARK, Columns, Mark
from pansa_service.service import Service
from pansa_service.storage.models import Round, RoundKind
from pansa_service.views import Score, View

_ZERO = Decimal(0)

T = TypeVar("T")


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
    learner: Participant
    marks: Sequence[Mark]  # for each problem of each round; a skipped one has `NO_MARK`
    totals: Sequence[Decimal]  # for each round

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
    service: Service, viewer: Viewer, scope: Scope, *, search: str = "", page: slice = slice(None)
) -> Grid:
    with service.database.read() as session:
        covered = find_scope(session, viewer, scope)
        matching = [learner for learner in covered.learners if learner.matches(search)]
        learners = matching[page]
        user_ids = [learner.user_id for learner in learners]
        tallies = [tally(session, round_, user_ids) for round_ in covered.rounds]
        rounds = [graded_round(round_) for round_ in covered.rounds]
    return Grid(Scope(scope.kind, covered.slug), rounds, _rows(learners, tallies), len(matching))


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


def count_unsettled(grid: Grid) -> int:
    return sum(mark.is_unsettled for row in grid.rows for mark in row.marks if mark.pending)


def _rows(learners: list[Participant], tallies: list[Columns]) -> list[Row]:
    """Works a column at a time, which is twice as quick as a learner at a time."""
    user_ids = [learner.user_id for learner in learners]
    marks, totals = [], []
    for columns in tallies:
        in_round = [list(map(it.get, user_ids, repeat(NO_MARK))) for it in columns.values()]
        points = ([mark.points or _ZERO for mark in column] for column in in_round)
        marks += in_round
        totals.append(list(map(sum, _across(points, len(learners)), repeat(_ZERO))))
    rows = zip(learners, _across(marks, len(learners)), _across(totals, len(learners)), strict=True)
    return list(starmap(Row, rows))


def _across(columns: Iterable[list[T]], height: int) -> list[tuple[T, ...]]:
    """The rows of these columns, even if there is no column."""
    return list(zip(*columns, strict=True)) or [()] * height
