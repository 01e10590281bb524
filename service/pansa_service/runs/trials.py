"""Trying a source before submitting it. A run is not scored, and is kept for a day."""

from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from pansa_problems.diagnoses import Difference, Hint, Trial
from pansa_problems.dialogues import Turn
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages.documents import Sentence
from pansa_problems.results import CompileError
from pansa_problems.sources import clean_input
from pansa_problems.verdicts import Verdict
from pansa_service.access.enrolment import viewer_of
from pansa_service.access.feedback import is_sealed, withholds_answers
from pansa_service.access.permissions import (
    READ_RUN,
    require,
    require_user,
)
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, NotFound, TooLarge
from pansa_service.problems.finding import require_active_set
from pansa_service.problems.readiness import AwaitedTests, awaited_tests, is_stuck
from pansa_service.problems.texts import read_input, read_source
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Run
from pansa_service.storage.states import JobKind, Status
from pansa_service.submissions import admission, entering
from pansa_service.views import View, When

MAX_STDIN_BYTES = 1024 * 1024
KEPT_FOR = timedelta(days=1)
KEPT_FOR_USER = 100  # the newest


class RunView(View):
    """`trials` has one entry for each input; the fields above it repeat the first that failed,
    or else the first."""

    id: int
    problem: str
    language: str
    encoding: str | None  # that the source was read in, if it was not Unicode
    status: Status
    created_at: When
    verdict: Verdict | None = None
    stdout: str | None = None
    stderr: str | None = None
    time_ms: int | None = None
    memory_kib: int | None = None
    compile_error: CompileError | None = None
    expected: str | None = None
    difference: Difference | None = None
    input_error: Sentence | None = None
    hints: tuple[Hint, ...] = ()
    transcript: tuple[Turn, ...] | None = None
    trials: tuple[Trial, ...] = ()
    awaited_tests: AwaitedTests | None = None  # why it waits, or has ended with no trial


@dataclass(frozen=True)
class RunRequest:
    """What was sent, so that a form can be filled with it again."""

    source: str
    language: str
    stdin: str | None


@dataclass(frozen=True)
class RunOrder:
    test_set_id: int
    source: str
    language: str
    stdin: bytes | None
    exam: bool
    offered: tuple[str, ...]  # the languages that a hint may advise


def start_run(
    service: Service,
    viewer: Viewer,
    problem_name: str,
    source: bytes | str,
    stdin: bytes | None,
    language: str = DEFAULT_LANGUAGE,
) -> RunView:
    """Without `stdin`, the source is run on each sample."""
    require_user(viewer)
    decoded = read_source(source)
    if stdin is not None and len(stdin) > MAX_STDIN_BYTES:
        raise TooLarge("An input has at most %(most)s MiB.", most=MAX_STDIN_BYTES >> 20)
    stdin = None if stdin is None else clean_input(read_input(stdin))
    with service.database.write() as session:
        user = admission.lock_user(session, viewer)
        active = admission.tests_for(session, viewer, problem_name, language, is_run=True)
        if (awaited := awaited_tests(session, active.problem_id)) and awaited.is_stuck:
            raise Conflict(awaited.message)
        entry = entering.entry_for(
            session, viewer, user, active.problem, None, utc_now(), language, is_scored=False
        )
        admission.check_room(session, service.settings, user, Run, active)
        run = Run(
            user_id=user.id,
            problem=active.problem,
            round_id=entry.round_id,
            language=language,
            source=decoded.text,
            encoding=decoded.encoding,
            stdin=stdin,
        )
        session.add(run)
        admission.enqueue(session, run, user, active)
        own = select(Run.id).where(Run.user_id == user.id).order_by(Run.id.desc())
        _forget(session, own.offset(KEPT_FOR_USER))
        view = _view(session, run)
    service.announce()
    return view


def get_run(service: Service, viewer: Viewer, run_id: int, *, wait_s: float = 0) -> RunView:
    require_user(viewer)

    def read() -> RunView:
        with service.database.read() as session:
            return _view(session, _own_run(session, viewer, run_id))

    def is_over(view: RunView) -> bool:
        return view.status == Status.FINISHED or is_stuck(view.awaited_tests)

    return service.wakeups.wait(_topic(run_id), wait_s, read, is_over)


def get_request(service: Service, viewer: Viewer, run_id: int) -> RunRequest:
    require_user(viewer)
    with service.database.read() as session:
        run = _own_run(session, viewer, run_id)
        stdin = None if run.stdin is None else run.stdin.decode()
        return RunRequest(run.source, run.language, stdin)


def run_order(session: Session, run_id: int) -> RunOrder:
    run = session.get_one(Run, run_id)
    active = require_active_set(session, run.problem)
    exam, offered = _gets_no_answers(session, run), entering.languages_open_to(session, run)
    return RunOrder(active.id, run.source, run.language, run.stdin, exam, offered)


def record_run(service: Service, session: Session, run_id: int, trials: tuple[Trial, ...]) -> None:
    session.get_one(Run, run_id).trials = trials
    service.wakeups.send(session, _topic(run_id))


def forget_old_runs(session: Session) -> None:
    _forget(session, select(Run.id).where(Run.created_at < utc_now() - KEPT_FOR).limit(1000))


def _forget(session: Session, ids: Select[int]) -> None:
    session.connection().execute(delete(Run).where(Run.id.in_(ids), Run.trials.is_not(None)))


def _gets_no_answers(session: Session, run: Run) -> bool:
    """Whether the reference's answers are kept from its sender, as in an exam or a contest."""
    if is_sealed(viewer_of(session, run.user_id, utc_now()), run.round_id, run.problem_id):
        return True
    return withholds_answers(session, run.problem, run.user_id)


def _unanswered(trial: Trial) -> Trial:
    """Without all that comparing with the reference's answer showed."""
    if trial.expected is None:
        return trial
    verdict = None if trial.verdict in (Verdict.AC, Verdict.WA, Verdict.PE) else trial.verdict
    return replace(trial, verdict=verdict, expected=None, difference=None, hints=())


def _own_run(session: Session, viewer: Viewer, run_id: int) -> Run:
    run = session.get(Run, run_id)
    if run is None:
        raise NotFound("There is no run %(id)s. Runs are kept for a day.", id=run_id)
    require(viewer, READ_RUN, run)
    return run


def _topic(run_id: int) -> str:
    return f"run:{run_id}"


def _view(session: Session, run: Run) -> RunView:
    status, trials = Status.FINISHED, run.trials or ()
    if run.trials is None:
        status = jobs.status_of(jobs.find(session, JobKind.RUN, run.id))
    elif run.stdin is not None and _gets_no_answers(session, run):  # a round may have begun since
        trials = tuple(map(_unanswered, trials))
    failed = (trial for trial in trials if trial.verdict not in (None, Verdict.AC))
    shown = next(failed, trials[0] if trials else None)
    return RunView(
        id=run.id,
        problem=run.problem.slug,
        language=run.language,
        encoding=run.encoding,
        status=status,
        created_at=run.created_at,
        trials=trials,
        awaited_tests=None if trials else awaited_tests(session, run.problem_id),
        **(vars(shown) if shown else {}),
    )
