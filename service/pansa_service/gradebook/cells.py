"""One cell of the gradebook: a learner's submissions to a problem, and what each of them earned."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from pydantic import Field
from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from pansa_problems.language_choice import allows
from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import ASSIST_ROUND
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_submissions
from pansa_service.access.windows import Window
from pansa_service.gradebook.grids import GradedProblem, graded_round
from pansa_service.rounds.finding import Participant, find_entry, find_participant, find_round
from pansa_service.rounds.marks import (
    NO_MARK,
    Mark,
    counts,
    earned,
    is_sent,
    marks_of,
    sent_values,
    share_of,
    windows_of,
)
from pansa_service.service import Service
from pansa_service.storage.models import Override, Round, RoundProblem, Submission
from pansa_service.storage.states import Status
from pansa_service.submissions.views import SUMMARY_COLUMNS, SubmissionSummary, summary_of
from pansa_service.views import Score, View, When

MAX_LISTED = 500  # submissions, the newest; the counted one is listed whatever its age


@dataclass(frozen=True)
class Address:
    """A cell, as it was named in a request."""

    round: str
    user: str
    problem: str


@dataclass(frozen=True)
class Place:
    """A cell, once it is found."""

    round: Round
    learner: Participant
    entry: RoundProblem

    def mark(self, session: Session) -> Mark:
        marks = marks_of(session, self.round, [self.learner.user_id])
        return marks.get((self.learner.user_id, self.entry.problem_id), NO_MARK)

    def override(self, session: Session) -> Override | None:
        return session.get(Override, (self.round.id, self.learner.user_id, self.entry.problem_id))


class Standing(StrEnum):
    """Whether a submission is the one that counts, and if it is not, why."""

    COUNTED = "counted"
    NOT_BEST = "not_best"
    WAITING = "waiting"
    JUDGE_ERROR = "judge_error"
    CANCELLED = "cancelled"
    TOO_EARLY = "too_early"
    TOO_LATE = "too_late"
    SENT_ELSEWHERE = "sent_elsewhere"
    FORBIDDEN_LANGUAGE = "forbidden_language"


class WeighedSubmission(View):
    submission: SubmissionSummary
    standing: Standing
    late: bool = False
    late_percent: Score | None = None
    earned: Score | None = None  # null if it cannot count, or has no result


class OverrideView(View):
    points: Score
    reason: str
    author: str
    created_at: When


class CellView(View):
    round: str
    problem: GradedProblem
    user: str
    display_name: str | None
    student_id: str | None
    due_at: When  # the learner's own
    ends_at: When | None  # null if late work is taken for good
    points: Score | None = Field(description="The override if there is one, or else `earned`")
    earned: Score | None = Field(description="By the counted submission")
    pending: bool
    override: OverrideView | None
    version: str = Field(description="Changes with the override; send it back as `based_on`")
    submissions: list[WeighedSubmission] = Field(description=f"The newest {MAX_LISTED}")


def read_cell(service: Service, viewer: Viewer, address: Address) -> CellView:
    with service.database.read() as session:
        round_ = find_round(session, viewer, address.round, ASSIST_ROUND)
        place = find_place(session, viewer, round_, address)
        learner, mark, override = place.learner, place.mark(session), place.override(session)
        window = windows_of(session, round_, [learner.user_id])[learner.user_id]
        is_sent_here = is_sent(**sent_values(round_)).label("is_sent_here")
        query = select(*SUMMARY_COLUMNS, is_sent_here).where(
            visible_submissions(service.settings, viewer),
            Submission.user_id == learner.user_id,
            Submission.problem_id == place.entry.problem_id,
        )
        newest = query.order_by(Submission.id.desc()).limit(MAX_LISTED)
        rows: list[Row[Any]] = list(session.execute(newest))
        if mark.submission_id and all(row.id != mark.submission_id for row in rows):
            rows += session.execute(query.where(Submission.id == mark.submission_id))
        weighed = [_weighed(place, window, mark, summary_of(viewer, row), row) for row in rows]
        counted = (it.earned for it in weighed if it.standing == Standing.COUNTED)
        return CellView(
            round=round_.slug,
            problem=graded_round(round_).problems[round_.problems.index(place.entry)],
            user=learner.name,
            display_name=learner.display_name,
            student_id=learner.student_id,
            due_at=window.due_at,
            ends_at=window.shown_end,
            points=mark.points,
            earned=next(counted, None),
            pending=mark.is_unsettled,
            override=OverrideView.model_validate(override) if override else None,
            version=version_of(override),
            submissions=weighed,
        )


def find_place(session: Session, viewer: Viewer, round_: Round, address: Address) -> Place:
    learner = find_participant(session, round_, address.user)
    return Place(round_, learner, find_entry(session, viewer, round_, address.problem))


def version_of(override: Override | None) -> str:
    if override is None:
        return "none"
    facts = (f"{override.points:.2f}", override.author, override.created_at, override.reason)
    return hashlib.sha256("\n".join(map(str, facts)).encode()).hexdigest()[:16]


def _weighed(
    place: Place, window: Window, mark: Mark, submission: SubmissionSummary, row: Row[Any]
) -> WeighedSubmission:
    sent_at = row.created_at  # the summary's time is cut to the second
    if standing := _why_excluded(place.round, window, row):
        return WeighedSubmission(submission=submission, standing=standing)
    verdict, score, most = submission.verdict, submission.score, submission.max_score
    lost, points = window.late_percent(sent_at), None
    if verdict is None or verdict == Verdict.JE or score is None or most is None:
        standing = Standing.JUDGE_ERROR if verdict == Verdict.JE else Standing.WAITING
    else:
        points = earned(place.entry.points, share_of(place.round, verdict, score, most), lost)
        standing = Standing.COUNTED if submission.id == mark.submission_id else Standing.NOT_BEST
    return WeighedSubmission(
        submission=submission,
        standing=standing,
        late=sent_at > window.due_at,
        late_percent=lost,
        earned=points,
    )


def _why_excluded(round_: Round, window: Window, row: Row[Any]) -> Standing | None:
    """Whether it is excluded is decided by the rules of the marks. This only finds the words."""
    if row.is_sent_here:
        if counts(window, row.created_at):
            return None
        return Standing.TOO_EARLY if row.created_at < window.opens_at else Standing.TOO_LATE
    if row.status == Status.CANCELLED:
        return Standing.CANCELLED
    if row.round_id in (None, round_.id) and not allows(round_.languages, row.language):
        return Standing.FORBIDDEN_LANGUAGE
    return Standing.SENT_ELSEWHERE
