"""Inputs that a problem's staff add. Each joins every later version of the problem's tests."""

from functools import partial

from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session

from pansa_problems.messages import Message
from pansa_problems.messages.documents import Sentence
from pansa_problems.sources import clean_input
from pansa_problems.testsets import content_hash
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Conflict, NotFound, TooLarge
from pansa_service.operations import audit
from pansa_service.problems.finding import lock_problem, managed_problem, require_active_set
from pansa_service.problems.texts import decode_input
from pansa_service.queue import jobs
from pansa_service.service import Service
from pansa_service.storage.models import AddedTest, Problem, TestRow, TestSetRow
from pansa_service.storage.paging import newest_first
from pansa_service.storage.states import AddedTestStatus, JobKind, TestSetStatus
from pansa_service.views import Page, View, When

MAX_INPUT_BYTES = 4 * 1024 * 1024
MAX_ADDED = 200  # for one problem
_SHOWN_CHARACTERS = 64 * 1024


class AddedTestView(View):
    id: int
    problem: str
    status: AddedTestStatus
    in_active_version: bool  # only then are submissions graded on it
    group: str | None
    error: Sentence | None
    input: str  # its start, if it is long; likewise the answer
    answer: str | None
    created_at: When
    encoding: str | None = None  # that a file which was not Unicode was read in; only on adding

    @property
    def is_unused(self) -> bool:
        return self.status == AddedTestStatus.ACCEPTED and not self.in_active_version


def add_test(service: Service, viewer: Viewer, name: str, data: bytes) -> AddedTestView:
    """Queue an input to be validated and answered. An input that was added before is given back."""
    if len(data) > MAX_INPUT_BYTES:
        raise TooLarge("An added input has at most %(most)s MiB.", most=MAX_INPUT_BYTES >> 20)
    decoded = decode_input(data)
    # Editors leave spaces at the ends of lines, which a validator would refuse.
    data = clean_input("\n".join(line.rstrip(" \t") for line in decoded.text.rstrip().split("\n")))
    with service.database.write() as session:
        problem = lock_problem(session, managed_problem(session, viewer, name))
        toolchains = require_active_set(session, problem).all_toolchains
        kept = (AddedTest.problem_id == problem.id, AddedTest.status != AddedTestStatus.REJECTED)
        if same := session.scalar(select(AddedTest).where(*kept, AddedTest.input == data)):
            return _view(session, problem, same, decoded.encoding)
        if session.execute(select(func.count()).where(*kept)).scalar_one() >= MAX_ADDED:
            raise Conflict("A problem has at most %(most)s added tests.", most=MAX_ADDED)
        row = AddedTest(problem_id=problem.id, input=data)
        session.add(row)
        session.flush()
        # It takes a moment, and somebody is waiting: it need not queue behind a build.
        jobs.enqueue(
            session,
            JobKind.ADD_TEST,
            row.id,
            jobs.Priority.DIAGNOSIS,
            toolchains,
            problem_id=problem.id,
        )
        audit.record(session, viewer, "add test", f"{problem.slug} added test {row.id}")
        view = _view(session, problem, row, decoded.encoding)
    service.announce()
    return view


def get_added_test(
    service: Service, viewer: Viewer, name: str, test_id: int, *, wait_s: float = 0
) -> AddedTestView:

    def read() -> AddedTestView:
        with service.database.read() as session:
            problem = managed_problem(session, viewer, name)
            return _view(session, problem, _find(session, problem, test_id))

    return service.wakeups.wait(
        _topic(test_id), wait_s, read, lambda view: view.status != AddedTestStatus.CHECKING
    )


def list_added_tests(
    service: Service,
    viewer: Viewer,
    name: str,
    *,
    cursor: int | None = None,
    limit: int = MAX_ADDED,
) -> Page[AddedTestView]:
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        query = select(AddedTest).where(AddedTest.problem_id == problem.id)
        view = partial(_view, session, problem)
        return newest_first(session, query, AddedTest.id, view, cursor=cursor, limit=limit)


def remove_added_test(service: Service, viewer: Viewer, name: str, test_id: int) -> None:
    """Leave an added test out of later versions. Versions that have it keep it."""
    with service.database.write() as session:
        problem = managed_problem(session, viewer, name)
        row = _find(session, problem, test_id)
        jobs.withdraw(session, JobKind.ADD_TEST, row.id)
        session.delete(row)
        audit.record(session, viewer, "remove test", f"{problem.slug} added test {test_id}")


def input_to_check(session: Session, test_id: int) -> tuple[int, bytes]:
    """The id of the active test set, whose package checks the input, and the input."""
    row = session.get_one(AddedTest, test_id)
    return require_active_set(session, session.get_one(Problem, row.problem_id)).id, row.input


def record_accepted(
    service: Service, session: Session, test_id: int, group: str, answer: bytes
) -> None:
    row = session.get_one(AddedTest, test_id)
    row.status, row.group_name, row.answer = AddedTestStatus.ACCEPTED, group, answer
    service.wakeups.send(session, _topic(test_id))


def record_rejected(service: Service, session: Session, test_id: int, error: Message) -> None:
    row = session.get_one(AddedTest, test_id)
    row.status, row.error = AddedTestStatus.REJECTED, error
    service.wakeups.send(session, _topic(test_id))


def _topic(test_id: int) -> str:
    return f"added-test:{test_id}"


def _find(session: Session, problem: Problem, test_id: int) -> AddedTest:
    row = session.get(AddedTest, test_id)
    if row is None or row.problem_id != problem.id:
        raise NotFound("%(slug)s has no added test %(id)s.", slug=problem.slug, id=test_id)
    return row


def _view(
    session: Session, problem: Problem, row: AddedTest, encoding: str | None = None
) -> AddedTestView:
    in_active_version = exists().where(
        TestRow.input_hash == content_hash(row.input),
        TestRow.test_set_id == TestSetRow.id,
        TestSetRow.problem_id == problem.id,
        TestSetRow.status == TestSetStatus.ACTIVE,
    )
    return AddedTestView(
        id=row.id,
        problem=problem.slug,
        status=row.status,
        in_active_version=bool(session.scalar(select(in_active_version))),
        group=row.group_name,
        error=row.error,
        input=_start(row.input),
        answer=None if row.answer is None else _start(row.answer),
        created_at=row.created_at,
        encoding=encoding,
    )


def _start(data: bytes) -> str:
    return data[:_SHOWN_CHARACTERS].decode(errors="replace")
