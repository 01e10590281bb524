"""The words that rows use for their kind and state."""

from enum import StrEnum

from pansa_problems.messages import Message, message


class Status(StrEnum):
    """Of a submission, run, diagnosis or hunt. `running` is read from its job, never stored."""

    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class TestSetStatus(StrEnum):
    UNBUILT = "unbuilt"  # a collection's, until somebody needs the tests
    BUILDING = "building"
    READY = "ready"
    ACTIVE = "active"
    FAILED = "failed"
    PRUNED = "pruned"
    CANCELLED = "cancelled"


class AddedTestStatus(StrEnum):
    CHECKING = "checking"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class JudgingState(StrEnum):
    PREVIEW = "preview"
    CURRENT = "current"
    SUPERSEDED = "superseded"


class RejudgeStatus(StrEnum):
    """`ready` is read from its jobs, never stored."""

    RUNNING = "running"
    READY = "ready"
    APPLIED = "applied"
    DISCARDED = "discarded"


class HiddenTests(StrEnum):
    """How much a learner is told of the first hidden test that their submission fails."""

    SECRET = "secret"  # nothing
    SHRUNK = "shrunk"  # it may be made small, and then shown as the counterexample
    SHOWN = "shown"  # that, and the test itself


class DisagreementKind(StrEnum):
    """Who differs from the answers that grade."""

    REFERENCES = "references"  # the package's own sources of answers; it takes no submissions
    SOLUTIONS = "solutions"  # an accepted solution, on an input that is no test; only staff know
    PROGRAMS = "programs"  # several learners' programs, which agree with each other
    REPORT = "report"  # a learner says so


class JobKind(StrEnum):
    GRADE = "grade"  # of a submission
    RUN = "run"
    DIAGNOSE = "diagnose"  # of a judging
    SHRINK = "shrink"  # of a judging: its first failed hidden test
    REJUDGE = "rejudge"  # of a submission
    BUILD = "build"  # of a test set
    ADD_TEST = "add-test"
    HUNT = "hunt"
    COMPARE = "compare"  # the sources of one problem of a round
    SURVEY = "survey"  # of the bugs on one problem of a round


def state_name(status: TestSetStatus | RejudgeStatus) -> Message:
    """The state of a version or a rejudge, as a word within a sentence."""
    names = (
        *(message("building"), message("ready"), message("active"), message("failed")),
        *(message("unbuilt"), message("pruned"), message("cancelled")),
        *(message("running"), message("applied"), message("discarded")),
    )
    return {name.id: name for name in names}[status.value]
