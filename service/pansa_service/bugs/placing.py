"""Storing which group each submission of a finished survey is in.

Invariant: a submission is placed in a bug only if a run of its own source showed that bug, under
the test set that its placement names.
"""

from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.bugs import Behaviour, Failure, Observations
from pansa_problems.verdicts import Verdict
from pansa_service.bugs.grouping import Suspect, group, join
from pansa_service.bugs.selecting import Entry, Selection
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Bug, Placement, ProbeRow, Survey
from pansa_service.storage.models.bugs import NoGroup

COSTLY = (Verdict.TLE, Verdict.MLE)


def place(
    session: Session,
    survey: Survey,
    selection: Selection,
    seen: Mapping[int, Observations],
    probes: Mapping[str, ProbeRow],
) -> None:
    """`seen` is by the submission's id. The latest failures form the groups; others join them."""
    of_survey = select(Bug).where(Bug.probe_id.in_([it.id for it in probes.values()]))
    bugs = {(it.probe.key, it.symptom): it for it in session.scalars(of_survey)}
    names: dict[int | None, Failure] = {bug.id: name for name, bug in bugs.items()}
    noted = {name for name, bug in bugs.items() if bug.note}
    placed = _placements(session, survey, selection)
    own = {entry: seen.get(entry.submission_id, Observations()) for entry in placed}
    suspects = {
        entry: Suspect(it.failures, names.get(placed[entry].bug_id), it.deviations)
        for entry, it in own.items()
    }
    failing = [suspects[it] for it in selection.failing]
    memberships = group(failing, {key: row.probe for key, row in probes.items()}, noted)
    chosen: dict[Entry, Failure | None] = {}
    for entry, member in zip(selection.failing, memberships, strict=True):
        chosen[entry] = member.bug if member else None
        placed[entry].likeness = round(member.likeness, 3) if member else 0
    grouped = [replace(suspects[entry], former=name) for entry, name in chosen.items()]
    joined = join([suspects[it] for it in selection.replaced], grouped, noted)
    chosen.update(zip(selection.replaced, joined, strict=True))
    for entry, name in chosen.items():
        if name and name not in bugs:
            bugs[name] = _new_bug(session, probes[name[0]], name[1], own[entry].behaviours[name[0]])
    for entry, placement in placed.items():
        placement.test_set_id = selection.test_set_id
        shown = sorted(bugs[it].id for it in suspects[entry].shown & bugs.keys())
        placement.shown_bugs = tuple(shown)
        name = chosen.get(entry)
        _fill(placement, entry.verdict, own[entry], bugs[name] if name else None)


def _placements(session: Session, survey: Survey, selection: Selection) -> dict[Entry, Placement]:
    """One for each selected submission; those that are missing are added."""
    entries = {it.submission_id: it for it in (*selection.latest, *selection.replaced)}
    stored = select(Placement).filter_by(survey_id=survey.id)
    found = session.scalars(stored.where(Placement.submission_id.in_(entries)))
    placed = {it.submission_id: it for it in found}
    for id_ in entries.keys() - placed.keys():
        placed[id_] = Placement(survey_id=survey.id, submission_id=id_)
        session.add(placed[id_])
    return {entry: placed[id_] for id_, entry in entries.items()}


def _new_bug(session: Session, probe: ProbeRow, symptom: str, example: Behaviour) -> Bug:
    """Of one member's behaviour, the bug keeps only what is true of every member."""
    if symptom == example.symptom:
        shared = replace(example, deviation=None)
    else:
        shared = replace(example, symptom=symptom, actual="")
    session.add(bug := Bug(probe=probe, symptom=symptom, behaviour=shared))
    session.flush()
    return bug


def _fill(placement: Placement, verdict: Verdict, seen: Observations, bug: Bug | None) -> None:
    if placement.bug_id != (bug_id := bug.id if bug else None):
        placement.bug_id, placement.created_at = bug_id, utc_now()
    placement.actual, placement.reason, placement.broken_by = "", None, ()
    if verdict == Verdict.AC:
        placement.broken_by = tuple(sorted(key for key, _ in seen.failures))
    elif bug is None:
        placement.reason = _reason(verdict, seen)
    elif bug.behaviour.deviation:
        placement.actual = seen.behaviours[bug.probe.key].actual


def _reason(verdict: Verdict, seen: Observations) -> NoGroup:
    if verdict == Verdict.CE:
        return NoGroup.COMPILE_ERROR
    if not seen.compiles or not (seen.behaviours or seen.searched):
        return NoGroup.NOT_RUN
    return NoGroup.TOO_SLOW if verdict in COSTLY else NoGroup.NOTHING_FOUND
