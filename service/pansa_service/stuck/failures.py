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
from pansa_service.problems.surveys import IS_CURRENT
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
    shown_bugs: tuple[int, ...] = ()  # all that it has, though it is in the group of only one


_remembered: WeakKeyDictionary[Service, LRUCache[Hashable, Failure]] = WeakKeyDictionary()
_lock = threading.Lock()


def sameness(latest: Failure, earlier: Failure) -> Sameness | None:
    """Where both have been sorted into bugs, that decides: two bugs may fail the same test.

    The earlier bug need only be still there, since groups are split and renamed as a class works.
    """
    if not (latest.compiles or earlier.compiles):
        return Sameness.COMPILING
    if latest.bug is not None and earlier.bug is not None:
        return Sameness.BUG if earlier.bug in (latest.bug, *latest.shown_bugs) else None
    if latest.counterexample is not None and latest.counterexample == earlier.counterexample:
        return Sameness.COUNTEREXAMPLE
    return Sameness.TEST if latest.test is not None and latest.test == earlier.test else None


def failures_of(
    service: Service, session: Session, round_id: int, submission_ids: Sequence[int]
) -> dict[int, Failure]:
    """By the submission's id. One that has no current judging has no entry."""
    found: dict[int, Failure] = {}
    for start in range(0, len(submission_ids), _BATCH):
        batch = _batch(service, session, submission_ids[start : start + _BATCH])
        placed = (
            select(Placement.submission_id, Placement.bug_id, Placement.shown_bugs)
            .join(Survey)
            .where(Survey.round_id == round_id, Placement.submission_id.in_(batch), IS_CURRENT)
        )
        found |= batch
        for id_, bug, shown in session.execute(placed):
            found[id_] = replace(batch[id_], bug=bug, shown_bugs=shown)
    return found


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
