"""The marks of a whole class, without a Python object for each submission.

Submissions that were on time for everyone, and have the same result, earn the same. So the
database lists their senders result by result, and each result is worked out once. A later
submission is weighed by the rules of `rounds.marks`, and only if it could change its cell.
"""

import json
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from itertools import repeat
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Double, Text, bindparam, cast, func, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.access.windows import Window
from pansa_service.rounds.marks import (
    NO_MARK,
    NO_PENALTY,
    Columns,
    Mark,
    add_overrides,
    add_results,
    is_sent,
    points_for,
    results_where,
    sent_values,
    windows_of,
)
from pansa_service.storage.models import Round, Submission

# Each query runs once for each round, and building one costs half as much as running it.
_SENT = (
    is_sent(
        bindparam("round_id"),
        bindparam("plain_goes_to"),
        bindparam("stamp"),
        bindparam("problem_ids", expanding=True),
        bindparam("forbidden", expanding=True),
    ),
    # Written into the statement, or PostgreSQL would plan for a few users and take twice as long.
    Submission.user_id.between(
        bindparam("first_user", literal_execute=True), bindparam("last_user", literal_execute=True)
    ),
)
_LAST_SENT = (
    select(Submission.user_id, func.max(Submission.created_at))
    .where(Submission.created_at > bindparam("first_end"), *_SENT)
    .group_by(Submission.user_id)
)
_IS_ON_TIME = Submission.created_at <= bindparam("on_time_until")
_SENDER, _ID = cast(Submission.user_id, Text), cast(Submission.id, Text)
_SENDERS_BY_RESULT = (
    select(
        Submission.problem_id,
        Submission.verdict,
        cast(Submission.score, Double),
        cast(Submission.max_score, Double),
        func.aggregate_strings(_SENDER, ",").filter(_IS_ON_TIME),
        func.aggregate_strings(_SENDER + "," + _ID, ",").filter(~_IS_ON_TIME),
    )
    .where(Submission.created_at.between(bindparam("opens_at"), bindparam("last_end")), *_SENT)
    # In the order of `ix_submissions_results`, so that nothing is sorted.
    .group_by(Submission.problem_id, Submission.max_score, Submission.score, Submission.verdict)
)
# The ids are written into the statement, since both databases limit its parameters.
_LISTED = results_where(Submission.id.in_(bindparam("ids", expanding=True, literal_execute=True)))


def tally(session: Session, round_: Round, user_ids: Collection[int]) -> Columns:
    """The marks that `marks_of` gives, except that most lack their `submission_id`.

    The columns follow the round's problems, and may also hold users who were not asked for.
    """
    columns: Columns = {entry.problem_id: {} for entry in round_.problems}
    if not (user_ids and columns):
        return columns
    connection, windows = session.connection(), windows_of(session, round_, user_ids)
    ends = [window.ends_at for window in windows.values()]
    values = sent_values(round_) | {"first_user": min(user_ids), "last_user": max(user_ids)}
    values |= {"opens_at": round_.opens_at, "first_end": min(ends), "last_end": max(ends)}
    values["on_time_until"] = _on_time_until(connection, round_, windows, values)
    if later := _add_on_time(columns, round_, connection.execute(_SENDERS_BY_RESULT, values).all()):
        add_results(columns, round_, windows, connection.execute(_LISTED, {"ids": later}).all())
    add_overrides(columns, session, round_, windows)
    return columns


def _on_time_until(
    connection: Connection, round_: Round, windows: Mapping[int, Window], values: dict[str, Any]
) -> datetime:
    """A moment up to which all that the participants sent was on time.

    It is the round's due time, unless someone has work from after their own, earlier end. That
    happens when a teacher shortens an exam's duration afterwards.
    """
    first_end: datetime = values["first_end"]
    if first_end < round_.due_at:
        for user_id, sent_at in connection.execute(_LAST_SENT, values).all():
            if user_id in windows and sent_at > windows[user_id].ends_at:
                return first_end
    return round_.due_at


def _add_on_time(columns: Columns, round_: Round, rows: Iterable[Any]) -> list[int]:
    """Takes the rows of `_SENDERS_BY_RESULT`, and gives the later submissions that may matter."""
    worth, scoring = {entry.problem_id: entry.points for entry in round_.problems}, round_.scoring
    judged, unjudged = [], []
    for problem_id, verdict, score, most, on_time, later in rows:
        if verdict is None or verdict is Verdict.JE:
            unjudged.append((verdict, columns[problem_id], on_time, later))
        else:
            points = points_for(worth[problem_id], scoring, verdict, score, most, NO_PENALTY)
            judged.append((points, columns[problem_id], on_time, later))
    to_weigh = []
    # From the worst result to the best, each replacing those before it.
    for points, column, on_time, _ in sorted(judged, key=itemgetter(0)):
        column.update(zip(_numbers(on_time), repeat(Mark(points))))
    for points, column, _, later in judged:
        pairs = _numbers(later)
        for user_id, id_ in zip(pairs[::2], pairs[1::2], strict=True):
            best = column.get(user_id, NO_MARK).points
            if best is None or points > best:
                to_weigh.append(id_)
    for verdict, column, on_time, later in unjudged:
        for user_id in _numbers(on_time):
            column[user_id] = column.get(user_id, NO_MARK).awaiting(verdict)
        to_weigh += _numbers(later)[1::2]
    return to_weigh


def _numbers(listed: str | None) -> list[int]:
    """Those between the commas. Read as JSON, they take a third of the time of `split`."""
    numbers: list[int] = json.loads(f"[{listed or ''}]")
    return numbers
