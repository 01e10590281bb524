"""What each participant has earned on each problem of a round.

No total is stored: marks are worked out from the current results, so a rejudge, an extension or a
moved deadline needs no repair. Points are exact fractions until they are rounded once, half up.
"""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Double, Select, and_, bindparam, cast, func, select
from sqlalchemy.orm import Session

from pansa_problems.language_choice import allows
from pansa_problems.languages import LANGUAGES
from pansa_problems.quantities import SCORE_STEP, rounded_score
from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import stamp_of
from pansa_service.access.windows import Window, window_of
from pansa_service.storage.models import (
    Override,
    Participation,
    Round,
    RoundKind,
    Scoring,
    Submission,
)
from pansa_service.storage.states import Status

Cell = tuple[int, int]  # a user's id and a problem's

NO_PENALTY = Decimal(0)
_MOST_LISTED_USERS = 50  # in a query; a longer list costs more to send than it saves
_HALF_STEP = SCORE_STEP / 2
# A stored score has 18 digits, so a quotient of 40 tells which ratio of two scores it stands for.
_LARGEST_DENOMINATOR = 10**18
_FINE = Context(prec=40)

_OWN_TIMES = select(Participation.__table__).where(Participation.round_id == bindparam("round_id"))
_OVERRIDES = select(Override.user_id, Override.problem_id, Override.points).where(
    Override.round_id == bindparam("round_id")
)


class Mark(NamedTuple):
    """What one participant has earned on one problem. A tuple, as a gradebook makes thousands."""

    points: Decimal | None = None  # None until a submission has a result, or a teacher gives some
    late_percent: Decimal = NO_PENALTY  # that the counted submission lost
    submission_id: int | None = None  # the counted one: the best, and of equals the first
    pending: bool = False  # one is waiting, or met a judge error, so the points may still rise
    overridden: bool = False
    late: bool = False  # the counted submission came after the due time, at a cost or not
    judge_error: bool = False

    @property
    def is_unsettled(self) -> bool:
        """Whether a result that is still to come could change the points."""
        return self.pending and not self.overridden

    def awaiting(self, verdict: Verdict | None) -> "Mark":
        """With a submission that has no verdict yet, or met a judge error."""
        return self._replace(pending=True, judge_error=self.judge_error or verdict is Verdict.JE)

    def overridden_by(self, points: Decimal) -> "Mark":
        return self._replace(points=rounded_score(points), overridden=True)


Columns = dict[int, dict[int, Mark]]  # by a problem's id, and then by a user's

NO_MARK = Mark()  # for a problem to which nothing that counts was sent


def marks_of(session: Session, round_: Round, user_ids: Collection[int]) -> dict[Cell, Mark]:
    """The marks of these participants. A problem that one of them skipped has no entry.

    This reads every submission. For a whole course, `gradebook.tallies` is several times quicker.
    """
    windows = windows_of(session, round_, user_ids)
    columns: Columns = {entry.problem_id: {} for entry in round_.problems}
    results = session.connection().execute(results_where(*sent_to(round_, user_ids)))
    add_results(columns, round_, windows, results.all())
    add_overrides(columns, session, round_, windows)
    return {
        (user_id, problem_id): mark
        for problem_id, column in columns.items()
        for user_id, mark in column.items()
    }


def results_where(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    """The rows that `add_results` takes, in the order of their arrival."""
    columns = (
        *(Submission.id, Submission.user_id, Submission.problem_id, Submission.verdict),
        *(cast(Submission.score, Double), cast(Submission.max_score, Double)),
        Submission.created_at,
    )
    return select(*columns).where(*conditions).order_by(Submission.created_at, Submission.id)


def add_results(
    columns: Columns, round_: Round, windows: Mapping[int, Window], results: Iterable[Any]
) -> None:
    """Let each result take its cell's place if it counts and earns more."""
    worth, scoring = {entry.problem_id: entry.points for entry in round_.problems}, round_.scoring
    for id_, user_id, problem_id, verdict, score, most, sent_at in results:
        window = windows.get(user_id)
        if window is None or not counts(window, sent_at):
            continue
        column = columns[problem_id]
        mark = column.get(user_id, NO_MARK)
        if verdict is None or verdict is Verdict.JE:
            column[user_id] = mark.awaiting(verdict)
        elif mark.points != worth[problem_id]:  # or nothing could earn more
            lost = window.late_percent(sent_at)
            points = points_for(worth[problem_id], scoring, verdict, score, most, lost)
            if mark.points is None or points > mark.points:
                is_late = sent_at > window.due_at
                column[user_id] = Mark(
                    points, lost, id_, mark.pending, late=is_late, judge_error=mark.judge_error
                )


def add_overrides(
    columns: Columns, session: Session, round_: Round, user_ids: Collection[int]
) -> None:
    given = session.connection().execute(_OVERRIDES, {"round_id": round_.id}).all()
    for user_id, problem_id, points in given:
        if user_id in user_ids and problem_id in columns:
            column = columns[problem_id]
            column[user_id] = column.get(user_id, NO_MARK).overridden_by(points)


@lru_cache(maxsize=16384)
def points_for(
    worth: Decimal, scoring: Scoring, verdict: Verdict, score: float, most: float, lost: Decimal
) -> Decimal:
    """What one result earns. A class has few distinct results, so each is worked out once.

    Scores come as floats, which are far quicker to fetch, and are put back to their six places.
    """
    share = _share(scoring, verdict, Decimal(f"{score:.6f}"), Decimal(f"{most:.6f}"))
    return earned(worth, share, lost)


def share_of(round_: Round, verdict: Verdict, score: Decimal, most: Decimal) -> Decimal:
    """Of a problem's points, from 0 to 1. Under ICPC scoring it is all or nothing."""
    return _share(round_.scoring, verdict, score, most)


def _share(scoring: Scoring, verdict: Verdict, score: Decimal, most: Decimal) -> Decimal:
    if scoring == Scoring.ICPC or not most:
        return Decimal(verdict == Verdict.AC)
    # A score is rounded to hundredths and its maximum is not, so a full score may be off by that.
    if score >= most or (score and most - score <= _HALF_STEP and score == rounded_score(most)):
        return Decimal(1)
    return _FINE.divide(score, most)


@lru_cache(maxsize=4096)
def earned(points: Decimal, share: Decimal, late_percent: Decimal) -> Decimal:
    """To hundredths, half up. The share is first put back to the exact ratio of two scores."""
    ratio = Fraction(share).limit_denominator(_LARGEST_DENOMINATOR)
    hundredths = Fraction(points) * ratio * (100 - Fraction(late_percent))
    return rounded_score(Decimal(math.floor(hundredths + Fraction(1, 2))) / 100)


def counts(window: Window, sent_at: datetime) -> bool:
    """Work that was taken stays counted if the round is given a code or a duration afterwards."""
    return window.opens_at <= sent_at <= window.ends_at


def sent_to(round_: Round, user_ids: Collection[int]) -> list[ColumnElement[bool]]:
    """The submissions that may count; `counts` says which lie within their senders' windows.

    With many `user_ids` it also lets in some other users' submissions, which the caller skips.
    """
    if len(user_ids) <= _MOST_LISTED_USERS:
        is_theirs = Submission.user_id.in_(user_ids)
    else:
        is_theirs = Submission.user_id.between(min(user_ids), max(user_ids))
    return [is_sent(**sent_values(round_)), is_theirs]


def is_sent(
    round_id: Any, plain_goes_to: Any, stamp: Any, problem_ids: Any, forbidden: Any
) -> ColumnElement[bool]:
    """`enrolment.belongs_to_round` for one known round, in a form that the index of marks answers.

    It leaves out work in a language that the round forbids.
    Each argument is a value from `sent_values`, or a parameter that will be given one.
    """
    sent: ColumnElement[bool] = and_(
        Submission.problem_id.in_(problem_ids),
        # This also keeps SQLite from the index of rounds, which is ten times slower here.
        func.coalesce(Submission.round_id, plain_goes_to) == round_id,
        Submission.courses.is_(None) | Submission.courses.like(stamp),
        Submission.status != Status.CANCELLED,
        Submission.language.not_in(forbidden),
    )
    return sent


def sent_values(round_: Round) -> dict[str, Any]:
    """Only an assignment takes submissions that name no round; no round has the id 0."""
    return {
        "round_id": round_.id,
        "plain_goes_to": round_.id if round_.kind == RoundKind.ASSIGNMENT else 0,
        "stamp": f"%{stamp_of([round_.course_id])}%" if round_.course_id else "%",
        "problem_ids": [entry.problem_id for entry in round_.problems],
        # Never empty, since SQLite would be given a subquery to ask for each row.
        "forbidden": [name for name in LANGUAGES if not allows(round_.languages, name)] or [""],
    }


def windows_of(session: Session, round_: Round, user_ids: Collection[int]) -> dict[int, Window]:
    query = _OWN_TIMES
    if len(user_ids) <= _MOST_LISTED_USERS:
        query = query.where(Participation.user_id.in_(user_ids))
    windows = dict.fromkeys(user_ids, window_of(round_, None))
    # Plain rows stand in for participations, which take twice as long to load.
    rows: Sequence[Any] = session.connection().execute(query, {"round_id": round_.id}).all()
    windows.update({own.user_id: window_of(round_, own) for own in rows if own.user_id in windows})
    return windows
