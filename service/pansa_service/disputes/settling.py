"""Settling a disagreement by making another program the reference.

That is an edit of the package like any other: it makes a revision and a version of the tests, from
the same seed, and changes no result until a rejudge is applied.
"""

from sqlalchemy.orm import Session

from pansa_problems import overruling
from pansa_problems.editing import Changes, changed
from pansa_problems.package import Package
from pansa_problems.reader import read_package
from pansa_problems.reports import Disagreement, Side
from pansa_problems.verdicts import Verdict
from pansa_service.access.permissions import INSPECT_SUBMISSION, require
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.changes import require_same_reading, store_changes
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import printable
from pansa_service.operations import audit
from pansa_service.problems.finding import is_building, lock_problem, managed_problem, under_way
from pansa_service.problems.revisions import add_revision, package_refusals
from pansa_service.service import Service
from pansa_service.storage.models import Problem, Submission
from pansa_service.storage.states import TestSetStatus
from pansa_service.submissions.finding import find_submission
from pansa_service.testsets.building import allows_empty_output, queue_build
from pansa_service.testsets.disagreements import find_unsettled
from pansa_service.testsets.repeats import fingerprint, made_before
from pansa_service.testsets.versions import TestSetView, get_test_set, subject


def choose_reference(
    service: Service,
    viewer: Viewer,
    name: str,
    disagreement_id: int,
    *,
    solution: str | None = None,
    submission_id: int | None = None,
    idempotency_key: str | None = None,
) -> TestSetView:
    """Queue a version whose answers come from that solution of the package, or that submission."""
    asked = ("reference", disagreement_id, solution, submission_id)
    request = fingerprint(viewer, idempotency_key, *asked)
    with service.database.read() as session:
        problem = managed_problem(session, viewer, name)
        if (solution is None) == (submission_id is None):
            raise Invalid("Name one of the package's solutions, or a submission, but not both.")
        if not (row := made_before(session, problem, request)):
            disagreement, base = find_unsettled(session, problem, disagreement_id)
            sent = _readable(session, service, viewer, problem, submission_id)
    if row:
        return get_test_set(service, viewer, problem.slug, row.version)
    with package_refusals():
        if base.status == TestSetStatus.ACTIVE:
            require_same_reading(service, base)
        before = service.library.package(base.revision_id)
        if base.reference:  # a build may have preferred another to the one that is named
            before = before.with_reference(base.reference)
        changes = _changes(before, disagreement.found, solution, sent)
        package = read_package(changed(before.files, changes))
    hashes = store_changes(service, base.revision_id, changes)
    with service.database.write() as session:
        problem = lock_problem(session, problem)
        if not (row := made_before(session, problem, request)):
            find_unsettled(session, problem, disagreement_id)
            if is_building(session, problem.id):  # this would undo the version that is coming
                raise under_way(problem)
            row = queue_build(
                session,
                add_revision(session, problem, hashes),
                package,
                base.checks,
                activate=True,
                seed=base.seed,
                empty_output_ok=allows_empty_output(session, base.revision_id),
                request=request,
            )
            assert package.reference, "the edit names one"
            audit.record(
                session, viewer, "change reference", f"{subject(row)}: {package.reference.name}"
            )
    service.announce()
    return get_test_set(service, viewer, problem.slug, row.version)


def _readable(
    session: Session, service: Service, viewer: Viewer, problem: Problem, submission_id: int | None
) -> Submission | None:
    """The submission with its source loaded, which becomes part of the package."""
    if submission_id is None:
        return None
    submission = find_submission(session, service.settings, viewer, submission_id)
    require(viewer, INSPECT_SUBMISSION, submission)
    if submission.problem_id != problem.id or submission.verdict == Verdict.CE:
        raise Invalid(
            "Submission %(id)s is for another problem, or does not compile.", id=submission_id
        )
    session.refresh(submission, ["source"])
    return submission


def _changes(
    package: Package, found: Disagreement, solution: str | None, sent: Submission | None
) -> Changes:
    if package.calls or package.interactive:
        raise Conflict("The answers of this kind of problem are corrected in its editor.")
    wanted = Side(solution or "", "", sent.id if sent else None, has_output=False)
    same = (
        s for s in found.sides if (s.source, s.submission) == (wanted.source, wanted.submission)
    )
    overruled = overruling.overruled_by(package, found, next(same, wanted))
    if sent:
        name = f"submission_{sent.id}"
        return overruling.with_new_reference(package, name, sent.source, sent.language, overruled)
    if all(it.program.name != solution for it in package.solutions):
        raise Invalid("The package has no solution %(path)s.", path=printable(wanted.source))
    if not overruled and package.reference and package.reference.name == solution:
        raise Conflict("That program is the reference already. To stand by it, dismiss this.")
    return overruling.with_solution_as_reference(package, wanted.source, overruled)
