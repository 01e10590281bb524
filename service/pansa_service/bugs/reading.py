"""The bugs on one problem of a round, for the round's staff."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.diagnoses import NO_NEW_INPUTS
from pansa_service.access.permissions import MANAGE_PROBLEM, may
from pansa_service.access.viewer import Viewer
from pansa_service.bugs.adopting import adoption_view
from pansa_service.bugs.finding import as_shown, find_bug, find_survey, may_read_probe
from pansa_service.bugs.selecting import Entry, select_submissions
from pansa_service.bugs.surveying import is_out_of_date, topic
from pansa_service.bugs.views import (
    Breach,
    Bugs,
    BugView,
    Sender,
    TypicalProgram,
    Ungrouped,
    WrongResult,
)
from pansa_service.problems.surveys import IS_CURRENT, queue_survey
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Bug, Placement, ProbeRow, Submission, Survey
from pansa_service.storage.models.bugs import NoGroup
from pansa_service.storage.states import JobKind, Status


def get_bugs(service: Service, viewer: Viewer, slug: str, name: str, *, wait_s: float = 0) -> Bugs:
    """The first request starts the survey, which from then on follows the results by itself."""
    survey_id = watch(service, viewer, slug, name)

    def read() -> Bugs:
        with service.database.read() as session:
            return _Reader(service, session, viewer, slug, name).bugs()

    return service.wakeups.wait(
        topic(survey_id), wait_s, read, lambda it: it.status == Status.FINISHED
    )


def get_bug(service: Service, viewer: Viewer, slug: str, name: str, bug_id: int) -> BugView:
    """One bug, even if nobody has it any more."""
    watch(service, viewer, slug, name)
    with service.database.read() as session:
        return _Reader(service, session, viewer, slug, name).bug(bug_id)


def watch(service: Service, viewer: Viewer, slug: str, name: str) -> int:
    """Start the survey, or queue it if it is out of date, and give its id."""
    with service.database.read() as session:
        round_, problem, survey = find_survey(session, viewer, slug, name)
        is_queued = survey and jobs.find(session, JobKind.SURVEY, survey.id)
        if survey and (is_queued or not is_out_of_date(session, survey)):
            return survey.id
    with service.database.write() as session:
        take_lock(session, f"bugs of round:{round_.id}")
        round_, problem, survey = find_survey(session, viewer, slug, name)
        if survey is None:
            session.add(survey := Survey(round_id=round_.id, problem_id=problem.id))
            session.flush()
        queue_survey(session, survey)
    service.announce()
    return survey.id


class _Reader:
    def __init__(
        self, service: Service, session: Session, viewer: Viewer, slug: str, name: str
    ) -> None:
        self._session, self._viewer = session, viewer
        _, self._problem, survey = find_survey(session, viewer, slug, name)
        assert survey, "`watch` has made it"
        self._survey, self._selection = survey, select_submissions(session, survey)
        test_set_id = self._selection.test_set_id
        package = service.library.test_set(test_set_id).package if test_set_id else None
        self._has_calls = bool(package and package.calls)
        self._is_interactive = bool(package and package.interactive)
        ids = [it.submission_id for it in self._selection.latest]
        stored = select(Placement).filter_by(survey_id=survey.id).where(IS_CURRENT)
        found = session.scalars(stored.where(Placement.submission_id.in_(ids)))
        self._placed = {it.submission_id: it for it in found}
        self._groups: dict[int | None, list[Entry]] = defaultdict(list)
        for entry in self._selection.failing:
            place = self._placed.get(entry.submission_id)
            self._groups[place.bug_id if place else None].append(entry)

    def bugs(self) -> Bugs:
        session, survey = self._session, self._survey
        job = jobs.find(session, JobKind.SURVEY, survey.id)
        probes = select(ProbeRow.id).filter_by(survey_id=survey.id)
        is_listed = Bug.id.in_([it for it in self._groups if it]) | Bug.note.is_not(None)
        rows = session.scalars(select(Bug).where(Bug.probe_id.in_(probes), is_listed)).all()
        views = sorted(map(self._view, rows), key=lambda it: (-len(it.users), it.id))
        may_manage = may(self._viewer, MANAGE_PROBLEM, self._problem)
        return Bugs(
            problem=self._problem.slug,
            status=jobs.status_of(job) if job else Status.FINISHED,
            error=NO_NEW_INPUTS if self._is_interactive else survey.error,
            failing=len(self._selection.failing),
            items=[it for it in views if it.users],
            past=[it for it in views if not it.users],
            ungrouped=self._ungrouped(NoGroup.WAITING if job else NoGroup.NOT_RUN),
            accepted=self._breaches(),
            may_add_tests=may_manage,
            adoption=adoption_view(session, survey) if may_manage else None,
        )

    def bug(self, bug_id: int) -> BugView:
        return self._view(find_bug(self._session, self._survey, bug_id))

    def _view(self, bug: Bug) -> BugView:
        entries = self._groups.get(bug.id, [])
        text, expected = self._input_and_answer(bug.probe)
        is_shown, deviation = text is not None, bug.behaviour.deviation
        return BugView(
            id=bug.id,
            input=text,
            expected=expected,
            actual=self._shown(bug.behaviour.actual) if is_shown and not deviation else None,
            deviation=deviation if is_shown else None,
            results=self._results(entries) if is_shown and deviation else [],
            verdict=bug.behaviour.verdict,
            exception=bug.behaviour.exception if is_shown else None,
            from_hidden_test=bug.probe.probe.origin == "hidden",
            users=[it.person.name for it in entries],
            members=_members(entries),
            typical=self._typical(entries),
            note=bug.note,
            note_author=bug.note_author,
            note_is_outdated=bug.note_is_outdated,
            note_edits=bug.note_edits,
        )

    def _input_and_answer(self, row: ProbeRow) -> tuple[str | None, str | None]:
        if not may_read_probe(self._session, self._viewer, self._problem, row.probe):
            return None, None
        is_answered = self._survey.test_set_id == self._selection.test_set_id
        answer = row.probe.answer if is_answered else None
        return self._shown(row.probe.input), answer and self._shown(answer)

    def _shown(self, text: str) -> str:
        return as_shown(text, has_calls=self._has_calls)

    def _results(self, entries: Sequence[Entry]) -> list[WrongResult]:
        by_output = defaultdict(list)
        for entry in entries:
            by_output[self._placed[entry.submission_id].actual].append(entry)
        return [
            WrongResult(actual=self._shown(actual), members=_members(senders))
            for actual, senders in sorted(by_output.items(), key=lambda it: -len(it[1]))
        ]

    def _typical(self, entries: Sequence[Entry]) -> TypicalProgram | None:
        if not entries:
            return None
        id_ = max((it.submission_id for it in entries), key=lambda it: self._placed[it].likeness)
        sent = self._session.get_one(Submission, id_)
        return TypicalProgram(
            submission=id_, user=sent.user.name, language=sent.language, source=sent.source
        )

    def _ungrouped(self, if_unknown: NoGroup) -> list[Ungrouped]:
        by_reason = defaultdict(list)
        for entry in self._groups.get(None, []):
            place = self._placed.get(entry.submission_id)
            by_reason[(place and place.reason) or if_unknown].append(entry)
        return [
            Ungrouped(reason=it, members=_members(by_reason[it]))
            for it in NoGroup
            if it in by_reason
        ]

    def _breaches(self) -> list[Breach]:
        """The inputs that break the most come first; one that breaks no further one is left out."""
        broken = defaultdict(list)
        for entry in self._selection.accepted:
            place = self._placed.get(entry.submission_id)
            for key in place.broken_by if place else ():
                broken[key].append(entry)
        probes = select(ProbeRow).filter_by(survey_id=self._survey.id)
        rows = sorted(
            self._session.scalars(probes.where(ProbeRow.key.in_(broken))),
            key=lambda row: (-len(broken[row.key]), len(row.probe.input), row.id),
        )
        breaches, listed = [], set[Entry]()
        for row in rows:
            if row.probe.answer is not None and not listed.issuperset(broken[row.key]):
                listed.update(broken[row.key])
                text, expected = self._input_and_answer(row)
                members = _members(broken[row.key])
                breaches.append(Breach(id=row.id, input=text, expected=expected, members=members))
        return breaches


def _members(entries: Sequence[Entry]) -> list[Sender]:
    return [
        Sender(
            user=it.person.name,
            display_name=it.person.display_name,
            student_id=it.person.student_id,
            submission=it.submission_id,
        )
        for it in entries
    ]
