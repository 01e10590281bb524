"""Which sources of a round are compared, and a worker's part in comparing them."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pansa_problems.messages import Message
from pansa_service.copies.likeness import Comparison
from pansa_service.copies.tokens import tokens_of
from pansa_service.problems.words import published_words
from pansa_service.rounds.finding import participants
from pansa_service.rounds.marks import marks_of, sent_to
from pansa_service.service import Service
from pansa_service.storage.models import ComparisonRow, Problem, Round, Submission
from pansa_service.storage.models.comparisons import Likenesses, Side, SimilarPair

MAX_PAIRS = 100


@dataclass(frozen=True)
class Selection:
    submission_ids: tuple[int, ...]
    words_revision_id: int  # which holds the starter code

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()


def select_sources(session: Session, round_: Round, problem: Problem) -> Selection:
    """Each participant's counted submission, or their latest if nothing has earned points."""
    user_ids = {it.user_id for it in participants(session, round_)}
    latest = (
        select(Submission.user_id, func.max(Submission.id))
        .where(*sent_to(round_, user_ids), Submission.problem_id == problem.id)
        .where(Submission.created_at.between(round_.opens_at, round_.over_at))
        .group_by(Submission.user_id)
    )
    chosen = {user_id: id_ for user_id, id_ in session.execute(latest) if user_id in user_ids}
    for (user_id, problem_id), mark in marks_of(session, round_, user_ids).items():
        if problem_id == problem.id and mark.points and mark.submission_id:
            chosen[user_id] = mark.submission_id
    return Selection(tuple(sorted(chosen.values())), published_words(session, problem).revision_id)


def compare(service: Service, row_id: int, pause: Callable[[], None]) -> Likenesses:
    """`pause` is called between sources, so that the worker can do more urgent jobs."""
    with service.database.read() as session:
        if (selection := _selection_of(session, row_id)) is None:
            return Likenesses()
        query = select(Submission.id, Submission.user_id, Submission.source, Submission.language)
        query = query.where(Submission.id.in_(selection.submission_ids)).order_by(Submission.id)
        sent = session.execute(query).all()
    sources = []
    for it in sent:
        pause()
        sources.append(tokens_of(it.source, it.language))
    starters = service.library.words(selection.words_revision_id).starter
    comparison = Comparison(sources, [tokens_of(text, name) for name, text in starters.items()])

    def side(own: int, other: int) -> Side:
        return Side(sent[own].user_id, sent[own].id, comparison.matching_lines(own, other))

    pairs = [
        SimilarPair(
            (side(it.first, it.second), side(it.second, it.first)),
            it.score,
            comparison.is_slight(it.first) or comparison.is_slight(it.second),
        )
        for it in comparison.closest(MAX_PAIRS, pause)
    ]
    slight = sum(map(comparison.is_slight, range(len(sent))))
    return Likenesses(selection.digest, len(sent), slight, tuple(pairs))


def record(service: Service, session: Session, row_id: int, found: Likenesses) -> None:
    if row := session.get(ComparisonRow, row_id):  # or its round was deleted meanwhile
        row.found = found
        service.wakeups.send(session, topic(row_id))


def record_failure(service: Service, session: Session, row_id: int, reason: Message) -> None:
    """It is tried again when there is something else to compare."""
    if selection := _selection_of(session, row_id):
        record(service, session, row_id, Likenesses(selection.digest, error=reason))


def topic(row_id: int) -> str:
    return f"comparison:{row_id}"


def _selection_of(session: Session, row_id: int) -> Selection | None:
    if (row := session.get(ComparisonRow, row_id)) is None:
        return None
    round_, problem = session.get_one(Round, row.round_id), session.get_one(Problem, row.problem_id)
    return select_sources(session, round_, problem)
