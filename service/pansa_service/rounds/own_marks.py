"""One participant's marks in many rounds at once, in two queries however many rounds there are.

They equal what `marks.marks_of` gives round by round.
"""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_service.access.enrolment import belongs_to_round
from pansa_service.access.windows import Window
from pansa_service.rounds.marks import NO_MARK, Columns, Mark, add_results, results_where
from pansa_service.storage.models import Override, Round, Submission
from pansa_service.storage.states import Status
from pansa_service.storage.toolchains import allows


def own_marks(
    session: Session, user_id: int, windows: Mapping[Round, Window]
) -> dict[tuple[int, int], Mark]:
    """By a round's id and a problem's. A problem that was skipped has no entry."""
    if not windows:
        return {}
    ids = [round_.id for round_ in windows]
    sent = results_where(
        Round.id.in_(ids),
        Submission.user_id == user_id,
        Submission.status != Status.CANCELLED,
        belongs_to_round(),
        allows(Round.languages, Submission.language),
    )
    results = defaultdict(list)
    for row in session.connection().execute(sent.add_columns(Round.id.label("round_id"))):
        results[row.round_id].append(row)
    marks: dict[tuple[int, int], Mark] = {}
    for round_, window in windows.items():
        columns: Columns = {entry.problem_id: {} for entry in round_.problems}
        held = [row[:-1] for row in results[round_.id] if row.problem_id in columns]
        add_results(columns, round_, {user_id: window}, held)
        marks |= {(round_.id, id_): column[user_id] for id_, column in columns.items() if column}
    given = select(Override).where(Override.user_id == user_id, Override.round_id.in_(ids))
    for override in session.scalars(given):
        cell = override.round_id, override.problem_id
        marks[cell] = marks.get(cell, NO_MARK).overridden_by(override.points)
    return marks
