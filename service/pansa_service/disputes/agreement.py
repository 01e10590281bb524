"""Noticing that learners' programs agree with each other against a lone reference.

The rule: three users' programs, no two of them alike, pass every earlier test and print the same
wrong output on one hidden test, and no learner has solved the problem. It uses the output that
grading has in hand, so nothing is run for it.
"""

from dataclasses import dataclass, replace
from itertools import combinations

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pansa_problems.reports import Disagreement, Side
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestSet, content_hash
from pansa_problems.verdicts import Verdict
from pansa_service.copies.likeness import are_alike, sketch_of
from pansa_service.copies.tokens import tokens_of
from pansa_service.disputes import evidence
from pansa_service.problems.doubts import SOLVED_BY_A_LEARNER
from pansa_service.storage.models import Judging, Problem, Submission, TestSetRow, WrongOutputRow
from pansa_service.storage.states import DisagreementKind
from pansa_service.testsets.disagreements import lock_disagreements, record_disagreement

LEAST_USERS = 3
_MOST_COMPARED = 12  # the latest users with that output
_MOST_OUTPUT_BYTES = 1 << 20
# Programs with unrelated faults print these.
_COMMONPLACE = {b"", b"0", b"-1", b"yes", b"no", b"true", b"false", b"none", b"impossible"}


@dataclass(frozen=True)
class WrongOutput:
    """An output that would cast doubt on the answer, if other programs gave it too."""

    digest: str
    sketch: tuple[int, ...]
    output: str
    test: Disagreement  # with the reference's side alone


def telling_output(
    test_set: TestSet, judgement: Judgement, index: int, output: bytes, source: str, language: str
) -> WrongOutput | None:
    """`output` is what got WA on the test of that index. None if the rule has no use for it."""
    package = test_set.package
    is_first = all(test and test.verdict == Verdict.AC for test in judgement.tests[:index])
    others = sum(solution.must_pass for solution in package.solutions) > 1 or package.independent
    if others or not is_first or package.interactive or len(output) > _MOST_OUTPUT_BYTES:
        return None
    if test_set.tests[index].is_sample or evidence.stored_answer(test_set, index):
        return None
    words = _words(output)
    if _is_commonplace(words, test_set, index):
        return None
    digest = content_hash(b"%d:%b" % (index, words))
    test = evidence.on_test(test_set, index)
    return WrongOutput(digest, sketch_of(tokens_of(source, language)), evidence.kept(output), test)


def record_wrong_output(
    session: Session, submission: Submission, judging: Judging, wrong: WrongOutput
) -> None:
    """Keep the output, and dispute the test's answer if the rule is now met."""
    if submission.closed:  # course work: classmates share the mistakes of one lesson
        return
    test_set_id = judging.test_set_id
    lock_disagreements(session, test_set_id)  # or two that end together could miss each other
    session.merge(
        WrongOutputRow(
            submission_id=submission.id,
            test_set_id=test_set_id,
            user_id=submission.user_id,
            digest=wrong.digest,
            sketch=wrong.sketch,
            output=wrong.output,
        )
    )
    session.flush()
    is_solved = select(SOLVED_BY_A_LEARNER).select_from(TestSetRow).join(Problem)
    if session.scalar(is_solved.where(TestSetRow.id == test_set_id)):
        return
    latest = select(func.max(WrongOutputRow.submission_id)).group_by(WrongOutputRow.user_id)
    same = select(WrongOutputRow).where(
        WrongOutputRow.submission_id.in_(
            latest.filter_by(test_set_id=test_set_id, digest=wrong.digest)
        )
    )
    rows = session.scalars(same.order_by(WrongOutputRow.submission_id.desc()).limit(_MOST_COMPARED))
    for some in combinations(rows.all(), LEAST_USERS):
        if not any(are_alike(one.sketch, other.sketch) for one, other in combinations(some, 2)):
            sides = (Side("", row.output, row.submission_id) for row in reversed(some))
            found = replace(wrong.test, sides=(*wrong.test.sides, *sides))
            record_disagreement(session, test_set_id, found, DisagreementKind.PROGRAMS)
            return


def _is_commonplace(words: bytes, test_set: TestSet, index: int) -> bool:
    """A 1 counts only in place of a 0. Elsewhere it is often the answer to the smallest test."""
    tests = [test_set.tests[index], *(test for test in test_set.tests if test.is_sample)]
    answers = [_words(test_set.data[test.answer_hash]) for test in tests]
    return words.lower() in _COMMONPLACE or words in answers or (words, answers[0]) == (b"1", b"0")


def _words(output: bytes) -> bytes:
    return b" ".join(output.split())
