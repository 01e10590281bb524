"""Which submissions to one problem of a round a survey takes in."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.problems.finding import active_set
from pansa_service.problems.surveys import IS_CURRENT, VERDICTS_WITHOUT_A_BUG
from pansa_service.rounds.finding import Participant, participants
from pansa_service.rounds.marks import sent_to
from pansa_service.storage.models import Bug, Placement, Round, Submission, Survey


@dataclass(frozen=True)
class Entry:
    submission_id: int
    person: Participant
    verdict: Verdict


@dataclass(frozen=True)
class Selection:
    test_set_id: int | None  # the active one
    failing: tuple[Entry, ...]  # each participant's latest result, unless it is accepted
    accepted: tuple[Entry, ...]  # each participant's latest accepted one
    replaced: tuple[Entry, ...]  # earlier failures that a note may be for, and that await a survey

    @property
    def latest(self) -> tuple[Entry, ...]:
        return *self.failing, *self.accepted

    @property
    def digest(self) -> str:
        results = sorted((it.submission_id, str(it.verdict)) for it in self.latest)
        return hashlib.sha256(repr((self.test_set_id, results)).encode()).hexdigest()


def select_submissions(session: Session, survey: Survey) -> Selection:
    round_ = session.get_one(Round, survey.round_id)
    people = {it.user_id: it for it in participants(session, round_)}
    results = (
        select(Submission.id, Submission.user_id, Submission.verdict)
        .where(*sent_to(round_, people), Submission.problem_id == survey.problem_id)
        .where(Submission.created_at.between(round_.opens_at, round_.over_at))
        .order_by(Submission.id)
    )
    entries = [
        Entry(id_, people[user_id], verdict)
        for id_, user_id, verdict in session.execute(results)
        if user_id in people and verdict and verdict != Verdict.JE
    ]
    latest = {it.person.user_id: it for it in entries}
    accepted = {it.person.user_id: it for it in entries if it.verdict == Verdict.AC}
    failing = (latest[it] for it in people if it in latest and latest[it].verdict != Verdict.AC)
    awaiting = _awaiting(session, survey) - {it.submission_id for it in latest.values()}
    replaced = (it for it in entries if it.submission_id in awaiting)
    active = active_set(session, survey.problem_id)
    return Selection(
        active.id if active else None,
        tuple(failing),
        tuple(accepted[it] for it in people if it in accepted),
        tuple(it for it in replaced if it.verdict not in VERDICTS_WITHOUT_A_BUG),
    )


def _awaiting(session: Session, survey: Survey) -> set[int]:
    """The submissions that no survey has seen, and those whose note rests on former tests."""
    placed = select(Placement.submission_id).filter_by(survey_id=survey.id).outerjoin(Bug)
    is_due = Placement.test_set_id.is_(None) | (Bug.note.is_not(None) & ~IS_CURRENT)
    return set(session.scalars(placed.where(is_due)))
