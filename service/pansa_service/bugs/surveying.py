"""What a worker needs to survey a round's programs, and recording what it saw."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from pansa_problems.bugs import Observations, Probe, Specimen
from pansa_problems.messages import Message
from pansa_problems.verdicts import Verdict
from pansa_service.bugs.adopting import is_rejudge_due
from pansa_service.bugs.placing import COSTLY, place
from pansa_service.bugs.selecting import Selection, select_submissions
from pansa_service.diagnoses.failed_tests import failed_number
from pansa_service.problems.surveys import lock_survey, queue_survey
from pansa_service.service import Service
from pansa_service.storage.models import (
    Bug,
    DiagnosisRow,
    Judging,
    ObservationsRow,
    ProbeRow,
    Submission,
    Survey,
)
from pansa_service.storage.states import JudgingState


@dataclass(frozen=True)
class SurveyOrder:
    test_set_id: int
    selection: Selection
    digests: dict[int, str]  # of each submission's source, unless that did not compile
    specimens: dict[str, Specimen]  # by those digests, the failing ones first
    probes: tuple[Probe, ...]
    are_answered: bool  # the probes, by this test set
    counterexamples: tuple[str, ...]  # from learners' diagnoses, the commonest first
    searches_done: int


def topic(survey_id: int) -> str:
    return f"bugs:{survey_id}"


def is_out_of_date(session: Session, survey: Survey) -> bool:
    selection = select_submissions(session, survey)
    is_changed = survey.basis != selection.digest or bool(selection.replaced and not survey.error)
    return is_changed or is_rejudge_due(session, survey)


def survey_order(session: Session, survey_id: int) -> SurveyOrder | None:
    """None if the round or the problem's tests are gone."""
    if (survey := session.get(Survey, survey_id)) is None:
        return None
    selection = select_submissions(session, survey)
    if selection.test_set_id is None:
        return None
    is_same_set = survey.test_set_id == selection.test_set_id
    stored = session.scalars(select(ObservationsRow).filter_by(survey_id=survey_id))
    known = {row.source_digest: row.seen for row in stored if is_same_set}
    entries = (*selection.latest, *selection.replaced)
    ids = [it.submission_id for it in entries if it.verdict != Verdict.CE]
    failing = {it.submission_id for it in selection.failing}
    sources = select(Submission.id, Submission.source, Submission.language)
    rows = session.execute(sources.where(Submission.id.in_(ids)).order_by(Submission.id))
    examples = _counterexamples(session, selection)
    counts = Counter(examples.values())
    digests, specimens = {}, {}
    for id_, source, language in sorted(rows, key=lambda row: row.id not in failing):
        digests[id_] = digest = hashlib.sha256(f"{language}\n{source}".encode()).hexdigest()
        if digest not in specimens:
            seen = known.get(digest) or Observations()
            specimens[digest] = it = Specimen(source, language, seen, needs_group=id_ in failing)
            if it.needs_group and not (seen.searched or seen.failures):
                it.failed_test = _failed_test(session, id_, selection.test_set_id)
        specimens[digest].has_counterexample |= id_ in examples
    probes = select(ProbeRow.probe).filter_by(survey_id=survey_id).order_by(ProbeRow.id)
    return SurveyOrder(
        selection.test_set_id,
        selection,
        digests,
        specimens,
        tuple(session.scalars(probes)),
        is_same_set,
        tuple(sorted(counts, key=lambda text: (-counts[text], len(text), text))),
        sum(it.searched for it in known.values()),
    )


def record_survey(
    service: Service,
    session: Session,
    survey_id: int,
    order: SurveyOrder,
    probes: Mapping[str, Probe],
    *,
    is_complete: bool,
) -> None:
    """Keep the runs. The groups change only when all are done; until then the job comes again."""
    lock_survey(session, survey_id)
    if (survey := session.get(Survey, survey_id)) is None:
        return
    rows = _store_probes(session, survey, probes)
    _store_observations(session, survey, order)
    survey.test_set_id, survey.error = order.test_set_id, None
    if is_complete:
        seen = {id_: order.specimens[digest].seen for id_, digest in order.digests.items()}
        place(session, survey, order.selection, seen, rows)
        survey.basis = order.selection.digest
    if not is_complete or is_out_of_date(session, survey):
        queue_survey(session, survey)
    service.wakeups.send(session, topic(survey_id))


def record_failure(service: Service, session: Session, survey_id: int, reason: Message) -> None:
    """It is tried again when there is something else to survey."""
    lock_survey(session, survey_id)
    if survey := session.get(Survey, survey_id):
        survey.basis, survey.error = select_submissions(session, survey).digest, reason
        service.wakeups.send(session, topic(survey_id))


def _failed_test(session: Session, submission_id: int, test_set_id: int) -> int | None:
    current = select(Judging).filter_by(
        submission_id=submission_id, state=JudgingState.CURRENT, test_set_id=test_set_id
    )
    judging = session.scalar(current)
    number = failed_number(session, judging) if judging else None
    test = judging.result.tests[number - 1] if judging and number else None
    return number if test and test.verdict not in COSTLY else None


def _counterexamples(session: Session, selection: Selection) -> dict[int, str]:
    """The input that each submission's diagnosis found, if it did."""
    diagnoses = (
        select(Judging.submission_id, DiagnosisRow.result)
        .join(DiagnosisRow)
        .where(Judging.state == JudgingState.CURRENT, Judging.test_set_id == selection.test_set_id)
        .where(Judging.submission_id.in_([it.submission_id for it in selection.failing]))
    )
    found = ((id_, it.counterexample) for id_, it in session.execute(diagnoses) if it)
    return {id_: it.input for id_, it in found if it}


def _store_probes(
    session: Session, survey: Survey, probes: Mapping[str, Probe]
) -> dict[str, ProbeRow]:
    rows = {it.key: it for it in session.scalars(select(ProbeRow).filter_by(survey_id=survey.id))}
    for key, probe in probes.items():
        if key not in rows:
            rows[key] = ProbeRow(survey_id=survey.id, key=key, probe=probe)
            session.add(rows[key])
        elif rows[key].probe.answer != probe.answer:
            noted = update(Bug).filter_by(probe_id=rows[key].id).where(Bug.note.is_not(None))
            session.execute(noted.values(note_is_outdated=True, note_edits=Bug.note_edits + 1))
        rows[key].probe = probe
    session.flush()
    return rows


def _store_observations(session: Session, survey: Survey, order: SurveyOrder) -> None:
    if survey.test_set_id != order.test_set_id:
        session.execute(delete(ObservationsRow).filter_by(survey_id=survey.id))
    stored = session.scalars(select(ObservationsRow).filter_by(survey_id=survey.id))
    rows = {row.source_digest: row for row in stored}
    for digest, it in order.specimens.items():
        if digest in rows:
            rows[digest].seen = it.seen
        else:
            session.add(ObservationsRow(survey_id=survey.id, source_digest=digest, seen=it.seen))
