"""Which submissions to one problem of a round a survey takes in."""

import hashlib
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.verdicts import Verdict
from pansa_service.problems.finding import active_set
from pansa_service.rounds.finding import Participant, participants
from pansa_service.rounds.marks import sent_to
from pansa_service.storage.models import Round, Submission, Survey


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

    @property
    def entries(self) -> tuple[Entry, ...]:
        return *self.failing, *self.accepted

    @property
    def digest(self) -> str:
        results = sorted((it.submission_id, str(it.verdict)) for it in self.entries)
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
    latest, accepted = {}, {}
    for id_, user_id, verdict in session.execute(results):
        if user_id in people and verdict and verdict != Verdict.JE:
            latest[user_id] = Entry(id_, people[user_id], verdict)
            if verdict == Verdict.AC:
                accepted[user_id] = latest[user_id]
    failing = (latest[it] for it in people if it in latest and latest[it].verdict != Verdict.AC)
    active = active_set(session, survey.problem_id)
    return Selection(
        active.id if active else None,
        tuple(failing),
        tuple(accepted[it] for it in people if it in accepted),
    )
