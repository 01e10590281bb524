"""Every kind of job: how it is done, and what is recorded if it cannot be."""

from pansa_service.storage.states import JobKind
from pansa_worker.jobs import (
    added_tests,
    builds,
    comparisons,
    diagnoses,
    failed_tests,
    grading,
    hunts,
    runs,
    surveys,
)
from pansa_worker.jobs.kind import Handling

HANDLINGS = {
    JobKind.GRADE: Handling(grading.run, grading.fail, subject="submission_id"),
    JobKind.REJUDGE: Handling(grading.run, grading.fail, subject="submission_id"),
    JobKind.RUN: Handling(runs.run, runs.fail),
    JobKind.DIAGNOSE: Handling(diagnoses.run, diagnoses.fail),
    JobKind.SHRINK: Handling(failed_tests.run, failed_tests.fail),
    JobKind.BUILD: Handling(builds.run, builds.fail),
    JobKind.ADD_TEST: Handling(added_tests.run, added_tests.fail),
    JobKind.HUNT: Handling(hunts.run, hunts.fail),
    JobKind.COMPARE: Handling(comparisons.run, comparisons.fail),
    JobKind.SURVEY: Handling(surveys.run, surveys.fail),
}
assert HANDLINGS.keys() == set(JobKind), "a job of a kind that is not handled would wait for ever"
