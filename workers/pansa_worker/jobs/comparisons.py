"""Comparing a round's sources with each other. No source is run."""

from sqlalchemy.orm import Session

from pansa_problems.messages import Message
from pansa_service.copies import comparing
from pansa_service.queue.leases import Lease
from pansa_service.service import Service
from pansa_worker.jobs.kind import Recording, Task


def run(task: Task) -> Recording:
    service, row_id = task.service, task.lease.subject_id
    found = comparing.compare(service, row_id, task.runner.between_runs)
    return lambda session: comparing.record(service, session, row_id, found)


def fail(service: Service, session: Session, lease: Lease, reason: Message) -> None:
    comparing.record_failure(service, session, lease.subject_id, reason)
