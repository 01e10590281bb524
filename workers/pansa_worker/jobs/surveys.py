"""Running a round's programs on each other's counterexamples, to group them by their bugs."""

import time

from sqlalchemy.orm import Session

from pansa_grader.diagnosis.surveys import open_surveyor
from pansa_problems.bugs import Probe
from pansa_problems.messages import Message
from pansa_problems.testsets import draw_seed
from pansa_service.bugs import surveying
from pansa_service.bugs.adopting import start_due_rejudge
from pansa_service.queue.leases import Lease
from pansa_service.service import Service
from pansa_worker.jobs.kind import Recording, Task

# After this long the runs so far are stored, and the job goes to the end of the queue.
SLICE_S = 30


def run(task: Task) -> Recording:
    service, survey_id = task.service, task.lease.subject_id
    start_due_rejudge(service, survey_id)
    with service.database.read() as session:
        order = surveying.survey_order(session, survey_id)
    if order is None:
        return lambda session: None
    test_set, installed = (
        service.library.test_set(order.test_set_id),
        task.runner.sandbox.interpreters,
    )
    probes, is_complete = dict[str, Probe](), True
    if not test_set.package.interactive:
        specimens = [it for it in order.specimens.values() if it.language in installed]
        until = time.monotonic() + SLICE_S
        with open_surveyor(
            task.runner, test_set, seed=draw_seed(), searches_done=order.searches_done
        ) as surveyor:
            surveyor.start_from(order.probes, are_answered=order.are_answered)
            surveyor.offer(order.counterexamples)
            is_complete = surveyor.observe(specimens, lambda: time.monotonic() < until)
        probes = surveyor.probes
    return lambda session: surveying.record_survey(
        service, session, survey_id, order, probes, is_complete=is_complete
    )


def fail(service: Service, session: Session, lease: Lease, reason: Message) -> None:
    surveying.record_failure(service, session, lease.subject_id, reason)
