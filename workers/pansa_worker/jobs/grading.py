"""Grading a submission, for the first time or in a rejudge."""

import logging
from decimal import Decimal

from sqlalchemy.orm import Session

from pansa_grader.judge import judge
from pansa_grader.reuse import results_that_hold
from pansa_problems.messages import Message
from pansa_problems.results import Judgement, TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict
from pansa_service.diagnoses import explanations
from pansa_service.disputes import agreement
from pansa_service.queue.leases import Lease
from pansa_service.rejudges import previews
from pansa_service.service import Service
from pansa_service.storage.blobs import Pruned
from pansa_service.storage.progress import JudgingProgress
from pansa_service.submissions import grading
from pansa_worker.jobs.kind import Recording, Task

log = logging.getLogger(__name__)


def run(task: Task) -> Recording:
    service = task.service
    with service.database.read() as session:
        order = grading.grading_order(session, task.lease.subject_id)
        basis = previews.basis_of(session, task.lease)
    test_set = service.library.test_set(order.test_set_id)
    known = _known_results(task, test_set, order.language, basis) if basis else {}
    results = [known.get(index) for index in range(len(test_set.tests))]

    def on_test(index: int, result: TestResult) -> None:
        results[index] = result
        task.report(JudgingProgress(order.test_set_id, tuple(results)))

    first_wrong: list[tuple[int, bytes]] = []

    def on_wrong(index: int, output: bytes) -> None:
        if not first_wrong and task.lease.rejudge_id is None:
            first_wrong.append((index, output))

    def judge_once() -> Judgement:
        first_wrong.clear()
        return judge(task.runner, test_set, order.source, order.language, on_test, on_wrong, known)

    task.report(JudgingProgress(order.test_set_id, ()))
    judgement = judge_once()
    if judgement.verdict == Verdict.JE:  # it may have been a passing fault, such as a killed box
        log.warning("a judge error; trying once more")
        judgement = judge_once()
    log.info("judged", extra={"verdict": judgement.verdict, "shared_tests": judgement.shared_tests})
    wrong = None
    if first_wrong and judgement.verdict == Verdict.WA:
        wrong = agreement.telling_output(
            test_set, judgement, *first_wrong[0], order.source, order.language
        )
    return lambda session: record(
        service, session, task.lease, order.test_set_id, judgement, wrong, basis
    )


def _known_results(
    task: Task, test_set: TestSet, language: str, basis: previews.Basis
) -> dict[int, TestResult]:
    try:
        earlier_set = task.service.library.test_set(basis.test_set_id)
    except Pruned:  # nothing tells any longer what its tests were
        return {}
    return results_that_hold(task.runner, test_set, language, earlier_set, basis.result)


def fail(service: Service, session: Session, lease: Lease, reason: Message) -> None:
    test_set_id = grading.grading_order(session, lease.subject_id).test_set_id
    judgement = Judgement(Verdict.JE, Decimal(0), Decimal(0), judge_error=str(reason))
    record(service, session, lease, test_set_id, judgement)


def record(
    service: Service,
    session: Session,
    lease: Lease,
    test_set_id: int,
    judgement: Judgement,
    wrong: agreement.WrongOutput | None = None,
    basis: previews.Basis | None = None,
) -> None:
    """A first result becomes current at once; a rejudge's is a preview until it is applied."""
    judging = grading.new_judging(lease.subject_id, test_set_id, judgement)
    if lease.rejudge_id is not None:
        previews.record_preview(session, lease.rejudge_id, judging, basis)
        return
    submission = grading.record_result(service, session, judging)
    previews.include_if_late(session, judging)
    if wrong:
        agreement.record_wrong_output(session, submission, judging, wrong)
    explanations.queue_if_due(session, service.settings, submission, judging, lease.turn)
