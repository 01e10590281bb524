"""The marks of a whole class, with the database doing most of the work.

Among results that were on time and have one maximum, the highest score earns most, so SQL picks it.
The others are read one by one, and only where they may change a mark.
The rules themselves are those of `rounds.marks`.
"""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, func, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.windows import Window
from pansa_service.gradebook.best_scores import SENT, Summary, summarize
from pansa_service.rounds.marks import (
    NO_PENALTY,
    Columns,
    Mark,
    add_overrides,
    add_results,
    points_for,
    results_where,
    sent_values,
    windows_of,
)
from pansa_service.storage.models import Round, Scoring, Submission
from pansa_service.storage.states import Status

_LISTED = results_where(
    Submission.id.in_(bindparam("ids", expanding=True)), Submission.status != Status.CANCELLED
)
_LONGEST_LIST = 20_000  # both databases limit the parameters of a query
_ALL = results_where(*SENT)
_LAST_SENT = (
    select(Submission.user_id, func.max(Submission.created_at))
    .where(Submission.created_at > bindparam("first_end"), *SENT)
    .group_by(Submission.user_id)
)


def tally(session: Session, round_: Round, user_ids: Collection[int], *, afresh: bool) -> Columns:
    """The marks that `marks_of` gives, except that most lack their `submission_id`.

    The columns follow the round's problems, and may also hold users who were not asked for.
    """
    columns: Columns = {entry.problem_id: {} for entry in round_.problems}
    if not (user_ids and columns):
        return columns
    connection, windows = session.connection(), windows_of(session, round_, user_ids)
    values = sent_values(round_) | {"first_user": min(user_ids), "last_user": max(user_ids)}
    values |= {"opens_at": round_.opens_at, "due_at": round_.due_at, "over_at": round_.over_at}
    other_ids = None
    # ICPC scoring goes by verdicts, not by scores.
    if not (round_.scoring == Scoring.ICPC or _has_overrun(connection, round_, windows, values)):
        other_ids = _add_best_scores(columns, round_, summarize(session, values, afresh=afresh))
    if other_ids is None or len(other_ids) > _LONGEST_LIST:
        others = connection.execute(_ALL, values)
    else:
        others = connection.execute(_LISTED, {"ids": other_ids})
    add_results(columns, round_, windows, others.all())
    add_overrides(columns, session, round_, windows)
    return columns


def _has_overrun(
    connection: Connection, round_: Round, windows: Mapping[int, Window], values: dict[str, Any]
) -> bool:
    """Whether anyone's exam ended before the round's due time, with work from after that end.

    That is rare: it happens when a teacher shortens the duration afterwards.
    """
    first_end = min(window.ends_at for window in windows.values())
    if first_end >= round_.due_at:
        return False
    rows = connection.execute(_LAST_SENT, values | {"first_end": first_end}).all()
    return any(id_ in windows and sent_at > windows[id_].ends_at for id_, sent_at in rows)


def _add_best_scores(columns: Columns, round_: Round, rows: Summary) -> list[int]:
    """Returns the ids of the submissions that must be weighed one by one."""
    worth = {entry.problem_id: entry.points for entry in round_.problems}
    # With a maximum above 0, the verdict makes no difference.
    groups = [
        (points_for(worth[id_], Scoring.POINTS, Verdict.WA, score, most, NO_PENALTY), id_, users)
        for id_, score, most, users, _ in rows
        if score is not None
    ]
    # Where two versions of the tests have different maximums, the better result is written last.
    for points, problem_id, users in sorted(groups):
        columns[problem_id].update(dict.fromkeys(_ids(users), Mark(points)))
    return [id_ for *_, others in rows if others for id_ in _ids(others)]


def _ids(listed: str) -> Iterator[int]:
    return map(int, listed.split(","))
