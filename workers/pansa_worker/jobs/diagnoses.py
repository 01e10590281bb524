"""Explaining why a submission failed."""

from sqlalchemy.orm import Session

from pansa_grader.diagnosis import diagnose
from pansa_grader.tracing import trace_failure
from pansa_problems.diagnoses import Diagnosis
from pansa_problems.messages import Message, message
from pansa_problems.testsets import draw_seed
from pansa_service.diagnoses import explanations
from pansa_service.diagnoses.traces import record_trace
from pansa_service.queue.leases import Lease
from pansa_service.service import Service
from pansa_worker.jobs.kind import Recording, Task

_UNFINISHED = message("The judge could not finish this diagnosis. The verdict stands.")


def run(task: Task) -> Recording:
    service, judging_id = task.service, task.lease.subject_id
    with service.database.read() as session:
        order = explanations.diagnosis_order(session, judging_id)
    test_set = service.library.test_set(order.test_set_id)
    failure = (task.runner, test_set, order.source, order.language)
    result = diagnose(
        *failure,
        order.judgement,
        seed=draw_seed(),  # unrelated to the hidden tests'
        counterexamples=not order.exam,
        offered=order.offered,
    )
    trace = None
    if not order.exam:
        trace = trace_failure(*failure, result.counterexample, order.judgement.tests)

    def record(session: Session) -> None:
        explanations.record_diagnosis(service, session, judging_id, result, exam=order.exam)
        record_trace(session, judging_id, trace)

    return record


def fail(service: Service, session: Session, lease: Lease, reason: Message) -> None:
    exam = explanations.diagnosis_order(session, lease.subject_id).exam
    result = Diagnosis(note=_UNFINISHED)
    explanations.record_diagnosis(service, session, lease.subject_id, result, exam=exam)
