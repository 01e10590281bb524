"""Each learner's best score that was on time, as the database picks it for a whole class.

Invariant: once a round has ended, only an applied rejudge can change this summary. No submission
can arrive any more, and one that waits or may be retried is listed by its id, to be read afresh.
So a process keeps the summaries of ended rounds, under the number of rejudges applied so far.
"""

import threading
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from cachetools import LRUCache, cached
from sqlalchemy import Double, Text, bindparam, case, cast, func, select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.rounds.marks import is_sent
from pansa_service.storage import counters
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Submission

# A problem's id, a score and its maximum, the users whose best that is, and other submissions of
# theirs that could change a mark. The last two are ids between commas.
Summary = Sequence[tuple[int, float | None, float, str, str | None]]

_ARRIVAL_LAG = timedelta(hours=1)  # far longer than from a request's arrival to its row

# Each query runs once for each round, and building one costs half as much as running it.
SENT = (
    is_sent(
        bindparam("round_id"),
        bindparam("plain_goes_to"),
        bindparam("stamp"),
        bindparam("problem_ids", expanding=True),
        bindparam("forbidden", expanding=True),
    ),
    Submission.user_id.between(bindparam("first_user"), bindparam("last_user")),
)
_IS_SETTLED = Submission.verdict.is_not(None) & (Submission.verdict != Verdict.JE)
_IS_USUAL = (
    (Submission.created_at <= bindparam("due_at")) & _IS_SETTLED & (Submission.max_score > 0)
)
_ABOVE_ANY_SCORE = 10**15
_GROUP = (Submission.problem_id, Submission.user_id, Submission.max_score)  # as the index runs
_BEST = (
    select(
        *_GROUP,
        func.max(Submission.score).filter(_IS_USUAL).label("score"),
        func.max(case((_IS_SETTLED, Submission.score), else_=_ABOVE_ANY_SCORE)).label("reach"),
        func.aggregate_strings(cast(Submission.id, Text), ",").filter(~_IS_USUAL).label("others"),
    )
    .where(Submission.created_at.between(bindparam("opens_at"), bindparam("over_at")), *SENT)
    .group_by(*_GROUP)
    .subquery()
)
_USERS_BY_BEST = select(
    _BEST.c.problem_id,
    cast(_BEST.c.score, Double),
    cast(_BEST.c.max_score, Double),
    func.aggregate_strings(cast(_BEST.c.user_id, Text), ","),
    func.aggregate_strings(_BEST.c.others, ",").filter(
        _BEST.c.score.is_(None) | (_BEST.c.reach > _BEST.c.score)
    ),
).group_by(_BEST.c.problem_id, _BEST.c.score, _BEST.c.max_score)


def summarize(session: Session, values: Mapping[str, Any], *, afresh: bool) -> Summary:
    """`values` are those of `SENT`, and the round's `opens_at`, `due_at` and `over_at`."""
    if afresh or utc_now() < values["over_at"] + _ARRIVAL_LAG:
        return _read(session, values)
    return _kept(session, values, counters.read(session, counters.REJUDGES_APPLIED))


def _read(session: Session, values: Mapping[str, Any]) -> Summary:
    return session.connection().execute(_USERS_BY_BEST, values).all()


@cached(
    LRUCache(maxsize=256),
    key=lambda session, values, rejudges: (session.get_bind(), repr(values), rejudges),
    lock=threading.Lock(),
)
def _kept(session: Session, values: Mapping[str, Any], rejudges: int) -> Summary:
    return _read(session, values)
