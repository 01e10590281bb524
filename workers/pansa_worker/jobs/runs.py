"""Running a source on the samples, or on its author's own input."""

from sqlalchemy.orm import Session

from pansa_grader.diagnosis import try_inputs
from pansa_problems.diagnoses import Trial
from pansa_problems.messages import Message
from pansa_problems.verdicts import Verdict
from pansa_service.queue.leases import Lease
from pansa_service.runs import trials
from pansa_service.service import Service
from pansa_worker.jobs.kind import Recording, Task


def run(task: Task) -> Recording:
    service, run_id = task.service, task.lease.subject_id
    with service.database.read() as session:
        order = trials.run_order(session, run_id)
    test_set = service.library.test_set(order.test_set_id)
    tried = try_inputs(
        task.runner,
        test_set,
        order.source,
        order.language,
        order.stdin,
        answers=not order.exam,
        offered=order.offered,
    )
    return lambda session: trials.record_run(service, session, run_id, tried)


def fail(service: Service, session: Session, lease: Lease, reason: Message) -> None:
    trials.record_run(service, session, lease.subject_id, (Trial(input="", verdict=Verdict.JE),))
