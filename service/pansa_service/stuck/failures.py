"""Telling whether two failed submissions fail in the same way.

A page asks about a whole class every few seconds. A judging never changes, so a process remembers
what it has read of each, and reads one again only when its diagnosis has come.
"""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from weakref import WeakKeyDictionary

from cachetools import LRUCache
from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.diagnoses import Diagnosis
from pansa_problems.results import Judgement
from pansa_problems.verdicts import Verdict
from pansa_service.service import Service
from pansa_service.storage.models import DiagnosisRow, Judging, Placement, Survey
from pansa_service.storage.states import JudgingState

_MAX_REMEMBERED = 50_000
_BATCH = 500  # ids in one query


class Sameness(StrEnum):
    """What two failures have in common."""

    BUG = "bug"
    COUNTEREXAMPLE = "counterexample"
    TEST = "test"  # the first that failed, and its verdict
    COMPILING = "compiling"


@dataclass(frozen=True, slots=True)
class Failure:
    bug: int | None = None
    counterexample: int | None = None  # a hash of its input and verdict
    test: tuple[int, int, Verdict] | None = None  # a test set's id, a test's place, its verdict
    compiles: bool = True


_remembered: WeakKeyDictionary[Service, LRUCache[Hashable, Failure]] = WeakKeyDictionary()
_lock = threading.Lock()


def sameness(one: Failure, other: Failure) -> Sameness | None:
    """Where both have been sorted into bugs, that decides: two bugs may fail the same test."""
    if not (one.compiles or other.compiles):
        return Sameness.COMPILING
    if one.bug is not None and other.bug is not None:
        return Sameness.BUG if one.bug == other.bug else None
    if one.counterexample is not None and one.counterexample == other.counterexample:
        return Sameness.COUNTEREXAMPLE
    return Sameness.TEST if one.test is not None and one.test == other.test else None


def failures_of(
    service: Service, session: Session, round_id: int, submission_ids: Sequence[int]
) -> dict[int, Failure]:
    """By the submission's id. One that has no current judging has no entry."""
    found: dict[int, Failure] = {}
    for start in range(0, len(submission_ids), _BATCH):
        found |= _batch(service, session, submission_ids[start : start + _BATCH])
    placed = select(Placement.submission_id, Placement.bug_id).join(Survey)
    bugs = dict(session.execute(placed.where(Survey.round_id == round_id)).all())
    return found | {id_: replace(found[id_], bug=bugs[id_]) for id_ in found.keys() & bugs}


def _batch(service: Service, session: Session, submission_ids: Sequence[int]) -> dict[int, Failure]:
    current = (
        select(Judging.submission_id, Judging.id, DiagnosisRow.result.is_not(None))
        .add_columns(DiagnosisRow.exam)
        .outerjoin(DiagnosisRow, DiagnosisRow.judging_id == Judging.id)
        .where(Judging.submission_id.in_(submission_ids), Judging.state == JudgingState.CURRENT)
    )
    keys = {row[0]: tuple(row[1:]) for row in session.execute(current)}
    with _lock:
        known = _remembered.setdefault(service, LRUCache(_MAX_REMEMBERED))
        found = {id_: known[key] for id_, key in keys.items() if key in known}
    if unread := [key[0] for id_, key in keys.items() if id_ not in found]:
        results = (
            select(Judging.submission_id, Judging.test_set_id, Judging.result, DiagnosisRow.result)
            .outerjoin(DiagnosisRow, DiagnosisRow.judging_id == Judging.id)
            .where(Judging.id.in_(unread))
        )
        fresh = {
            id_: _failure(set_id, result, diagnosis)
            for id_, set_id, result, diagnosis in session.execute(results)
        }
        with _lock:
            known.update({keys[id_]: failure for id_, failure in fresh.items()})
        found |= fresh
    return found


def _failure(test_set_id: int, result: Judgement, diagnosis: Diagnosis | None) -> Failure:
    example = diagnosis.counterexample if diagnosis else None
    failed = (
        (test_set_id, place, test.verdict)
        for place, test in enumerate(result.tests)
        if test and test.verdict != Verdict.AC
    )
    return Failure(
        counterexample=hash((example.input, example.verdict)) if example else None,
        test=next(failed, None),
        compiles=result.verdict != Verdict.CE,
    )
