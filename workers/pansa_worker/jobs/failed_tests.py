"""Running a submission on the first hidden test that it failed, and shrinking that test."""

from sqlalchemy.orm import Session

from pansa_grader.diagnosis import run_failed_test, shrink_test
from pansa_grader.tracing import trace_failure
from pansa_problems.diagnoses import Diagnosis
from pansa_problems.messages import Message, message
from pansa_service.diagnoses import failed_tests, traces
from pansa_service.queue.leases import Lease
from pansa_service.service import Service
from pansa_worker.jobs.kind import Recording, Task

_UNFINISHED = message("The judge could not run the failed test again. The verdict stands.")


def run(task: Task) -> Recording:
    service, judging_id = task.service, task.lease.subject_id
    with service.database.read() as session:
        order = failed_tests.shrinking_order(session, judging_id)
        may_trace = traces.may_trace_hidden_test(session, judging_id)
    test_set = service.library.test_set(order.test_set_id)
    program = (task.runner, test_set, order.source, order.language)
    test = run_failed_test(*program, order.number)
    shrunk = shrink_test(*program, test_set.tests[order.number - 1])
    example = shrunk.counterexample if may_trace else None
    trace = trace_failure(*program, example)

    def record(session: Session) -> None:
        failed_tests.record_shrinking(service, session, judging_id, test, shrunk)
        traces.record_trace(session, judging_id, trace, from_hidden_test=True)

    return record


def fail(service: Service, session: Session, lease: Lease, reason: Message) -> None:
    shrunk = Diagnosis(note=_UNFINISHED)
    failed_tests.record_shrinking(service, session, lease.subject_id, None, shrunk)
