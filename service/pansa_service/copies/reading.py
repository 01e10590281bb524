"""The closest pairs of sources on one problem of a round, for the round's staff."""

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.messages.documents import Sentence
from pansa_service.access.permissions import ASSIST_ROUND, INSPECT_SUBMISSION, require
from pansa_service.access.viewer import Viewer
from pansa_service.copies.comparing import MAX_PAIRS, select_sources, topic
from pansa_service.errors import NotFound
from pansa_service.queue import jobs
from pansa_service.rounds.finding import Participant, find_entry, find_round, participants
from pansa_service.service import Service
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import ComparisonRow, Round, RoundProblem
from pansa_service.storage.models.comparisons import Likenesses, Side, SimilarPair
from pansa_service.storage.states import JobKind, Status
from pansa_service.submissions.finding import find_submission
from pansa_service.views import View, When

_SCORE = "From 0 to 1: the share that both have of what is not common to the class"
_SLIGHT = "One of the two has so little of its own that likeness means little"


class PairSummary(View):
    users: list[str]
    display_names: list[str | None]
    student_ids: list[str | None]
    submissions: list[int]
    score: float = Field(description=_SCORE)
    slight: bool = Field(description=_SLIGHT)


class Similarity(View):
    problem: str
    status: Status = Field(description="Until it is `finished`, the rest is the last comparison's")
    compared: int = Field(description="Sources, one for each participant who sent any")
    slight: int = Field(description="Those of them that have little of their own")
    error: Sentence | None
    items: list[PairSummary] = Field(description=f"The closest {MAX_PAIRS}, the closest first")
    next: None = None


class MatchedSource(View):
    user: str
    display_name: str | None
    student_id: str | None
    submission: int
    created_at: When
    language: str
    source: str
    lines: list[int] = Field(description="Those that match a part of the other source, from 1")


class PairView(View):
    problem: str
    score: float = Field(description=_SCORE)
    slight: bool = Field(description=_SLIGHT)
    sides: list[MatchedSource] = Field(description="In the order in which they were sent")


def get_similarity(
    service: Service, viewer: Viewer, slug: str, problem: str, *, wait_s: float = 0
) -> Similarity:
    """Has the sources compared again if they have changed since the last time."""
    row_id = _bring_up_to_date(service, viewer, slug, problem)

    def read() -> Similarity:
        with service.database.read() as session:
            round_, entry, row = _find(session, viewer, slug, problem)
            found = (row.found if row else None) or Likenesses()
            job = jobs.find(session, JobKind.COMPARE, row_id)
            people = {it.user_id: it for it in participants(session, round_)}
            return Similarity(
                problem=entry.problem.slug,
                status=jobs.status_of(job) if job else Status.FINISHED,
                compared=found.compared,
                slight=found.slight,
                error=found.error,
                items=[_summary(it, people) for it in found.pairs if _are_in(it, people)],
            )

    return service.wakeups.wait(
        topic(row_id), wait_s, read, lambda it: it.status == Status.FINISHED
    )


def get_pair(
    service: Service, viewer: Viewer, slug: str, problem: str, ids: tuple[int, int]
) -> PairView:
    """`ids` are the two submissions', in either order."""
    with service.database.read() as session:
        round_, entry, row = _find(session, viewer, slug, problem)
        people = {it.user_id: it for it in participants(session, round_)}
        for pair in row.found.pairs if row and row.found else ():
            if {it.submission_id for it in pair.sides} == set(ids) and _are_in(pair, people):
                sides = [_matched(service, session, viewer, it, people) for it in pair.sides]
                return PairView(
                    problem=entry.problem.slug,
                    score=pair.score,
                    slight=pair.is_slight,
                    sides=sorted(sides, key=lambda side: side.created_at),
                )
    raise NotFound("These two submissions are not among the closest pairs now.")


def _bring_up_to_date(service: Service, viewer: Viewer, slug: str, problem: str) -> int:
    with service.database.read() as session:
        round_, entry, row = _find(session, viewer, slug, problem)
        if row and jobs.find(session, JobKind.COMPARE, row.id):
            return row.id
        digest = select_sources(session, round_, entry.problem).digest
        if row and row.found and row.found.basis == digest:
            return row.id
    with service.database.write() as session:
        take_lock(session, f"comparison:{round_.id}")
        round_, entry, row = _find(session, viewer, slug, problem)
        if row is None:
            session.add(row := ComparisonRow(round_id=round_.id, problem_id=entry.problem_id))
            session.flush()
        if not jobs.find(session, JobKind.COMPARE, row.id):
            jobs.enqueue(session, JobKind.COMPARE, row.id, jobs.Priority.DIAGNOSIS, frozenset())
    service.announce()
    return row.id


def _find(
    session: Session, viewer: Viewer, slug: str, problem: str
) -> tuple[Round, RoundProblem, ComparisonRow | None]:
    round_ = find_round(session, viewer, slug, ASSIST_ROUND)
    entry = find_entry(session, viewer, round_, problem)
    stored = select(ComparisonRow).filter_by(round_id=round_.id, problem_id=entry.problem_id)
    return round_, entry, session.scalar(stored)


def _are_in(pair: SimilarPair, people: dict[int, Participant]) -> bool:
    return all(side.user_id in people for side in pair.sides)


def _summary(pair: SimilarPair, people: dict[int, Participant]) -> PairSummary:
    two = [people[side.user_id] for side in pair.sides]
    return PairSummary(
        users=[it.name for it in two],
        display_names=[it.display_name for it in two],
        student_ids=[it.student_id for it in two],
        submissions=[side.submission_id for side in pair.sides],
        score=pair.score,
        slight=pair.is_slight,
    )


def _matched(
    service: Service, session: Session, viewer: Viewer, side: Side, people: dict[int, Participant]
) -> MatchedSource:
    sent = find_submission(session, service.settings, viewer, side.submission_id)
    require(viewer, INSPECT_SUBMISSION, sent)
    person = people[side.user_id]
    return MatchedSource(
        user=person.name,
        display_name=person.display_name,
        student_id=person.student_id,
        submission=sent.id,
        created_at=sent.created_at,
        language=sent.language,
        source=sent.source,
        lines=list(side.lines),
    )
