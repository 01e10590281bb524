"""How much of a result is told to whom, so that no hidden test gets out."""

from dataclasses import replace

from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from pansa_problems.quantities import rounded_score
from pansa_problems.results import TestResult
from pansa_service.access.enrolment import viewer_of
from pansa_service.access.viewer import Ids, Viewer
from pansa_service.access.visibility import problems_set_to_all_at_once, visible_problems
from pansa_service.storage.columns import utc_now
from pansa_service.storage.models import Problem, Round, RoundKind, RoundProblem
from pansa_service.storage.states import HiddenTests

TIME_STEP_MS = 10
MEMORY_STEP_KIB = 1024


def withholds_answers(session: Session, problem: Problem, user_id: int) -> bool:
    """Whether this user's programs get no counterexamples and no reference answers."""
    if problem.exam or not problem.hidden:
        return problem.exam
    is_visible = visible_problems(viewer_of(session, user_id, utc_now()))
    return not session.scalar(select(exists().where(Problem.id == problem.id, is_visible)))


def hidden_tests_now(session: Session, problem: Problem) -> HiddenTests:
    """The problem's setting, unless an exam or a contest that holds the problem is running.

    That holds for everyone, since anyone who was shown a test could pass it to a participant.
    """
    if problem.hidden_tests == HiddenTests.SECRET or is_under_examination(session, problem):
        return HiddenTests.SECRET
    return problem.hidden_tests


def withholds_test_facts(session: Session, viewer: Viewer, problem: Problem) -> bool:
    """Whether the viewer is told neither what the problem's tests are like, nor of its disputes.

    As with tags, an exam in which each has a clock of their own withholds them only from those who
    are sitting it, because their absence would tell the others which problems await them.
    """
    if problem.exam or viewer.sitting:
        return True
    running = problems_set_to_all_at_once().where(RoundProblem.problem_id == problem.id)
    return bool(session.scalar(select(running.exists())))


def is_under_examination(session: Session, problem: Problem) -> bool:
    """Whether the problem's exam switch is on, or an exam or a contest that holds it is running."""
    if problem.exam:
        return True
    now = utc_now()
    is_in_running_round = exists().where(
        RoundProblem.problem_id == problem.id,
        Round.id == RoundProblem.round_id,
        Round.kind != RoundKind.ASSIGNMENT,
        Round.opens_at <= now,
        Round.over_at >= now,
    )
    return bool(session.scalar(select(is_in_running_round)))


def is_sealed(viewer: Viewer, round_id: int | None, problem_id: int) -> bool:
    """Whether the viewer is told only a submission's verdict, until a round has ended for all.

    That leaves out each hidden test's result, the time, the memory and the diagnosis, any of which
    a program could make spell out its input. In an exam it leaves out the score too. A contest
    seals its problems wherever they are sent, since homework may hold the same ones.
    """
    return round_id in sealed_rounds(viewer) or problem_id in viewer.contest_problems


def sealed_rounds(viewer: Viewer) -> Ids:
    return viewer.unended_exams | viewer.unended_contests


def coarse(result: TestResult) -> TestResult:
    """All that anyone may see of a hidden test. Exact figures could spell out its input."""
    return TestResult(
        verdict=result.verdict,
        time_ms=_rounded(result.time_ms, TIME_STEP_MS),
        memory_kib=_rounded(result.memory_kib, MEMORY_STEP_KIB),
        exception=result.exception,
        points=None if result.points is None else rounded_score(result.points),
    )


def shown_result(
    result: TestResult, *, is_sample: bool, is_owner: bool, is_staff: bool = False
) -> TestResult:
    """What one viewer sees of a test's result.

    The owner also gets a sample's output or transcript, its traceback and the checker's message,
    which may quote the source. The problem's staff also get the checker's message for judges, which
    may quote the test.
    """
    shown = coarse(result)
    if is_staff:
        shown = replace(shown, judge_message=result.judge_message)
    if is_sample and is_owner:
        return replace(
            shown,
            stdout=result.stdout,
            stderr=result.stderr,
            team_message=result.team_message,
            transcript=result.transcript,
        )
    return shown


def _rounded(value: int, step: int) -> int:
    return (value + step // 2) // step * step
