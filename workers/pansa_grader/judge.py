"""Judge one source against one test set.

A fault of ours on any test makes the whole submission JE: it never passes for a learner's verdict.
"""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace

from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.scoring import judgement_of, run_in_order
from pansa_grader.sharing import SubmissionRuns
from pansa_grader.tool_errors import OUR_FAULTS
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.results import CompileError, Judgement, TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

OnTest = Callable[[int, TestResult], None]
OnWrong = Callable[[int, bytes], None]


def judge(
    runner: Runner,
    test_set: TestSet,
    source: str,
    language: str = DEFAULT_LANGUAGE,
    on_test: OnTest | None = None,
    on_wrong: OnWrong | None = None,
    known: Mapping[int, TestResult] | None = None,
) -> Judgement:
    """`on_test` is given each test's index and result, in order.

    `on_wrong` is given the index and the output of each test that gets WA. The tests in
    `known` have those results, and are neither run nor announced.
    """
    interpreter = runner.sandbox.interpreters.get(language)
    if interpreter is None:
        return _not_judged(test_set, Verdict.JE, f"This worker cannot run {language}.")
    limits = runner.limits(test_set, language)
    known = known or {}

    def result_on(index: int) -> TestResult:
        if index in known:
            return known[index]
        kept = runs.evaluation(index)
        if on_wrong and kept.wrong_output is not None:
            on_wrong(index, kept.wrong_output)
        if on_test:
            on_test(index, kept.result)
        return kept.result

    try:
        _check_size(source, test_set.package.source_bytes)
        program = test_set.package.submission(source, language)
        with closing(SubmissionRuns(runner, test_set, program, known)) as runs:
            judgement = judgement_of(test_set, run_in_order(test_set, result_on))
        judgement = replace(judgement, shared_tests=runs.shared_tests)
    except DoesNotCompile as refusal:
        judgement = replace(_not_judged(test_set, Verdict.CE), compile_error=refusal.error)
    except OUR_FAULTS as fault:
        cause = " ".join([*getattr(fault, "__notes__", ()), str(fault)])
        judgement = _not_judged(test_set, Verdict.JE, cause)
    return replace(judgement, limits=limits, interpreter=interpreter.description)


def _check_size(source: str, most_bytes: int | None) -> None:
    """The package's `limits.code`. Like a compiler's messages, this one is in English."""
    size = len(source.encode(errors="replace"))
    if most_bytes and size > most_bytes:
        cause = f"The source has {size} bytes, and this problem allows {most_bytes}."
        raise DoesNotCompile(CompileError(cause))


def _not_judged(test_set: TestSet, verdict: Verdict, judge_error: str | None = None) -> Judgement:
    nothing = judgement_of(test_set, [None] * len(test_set.tests))
    return replace(nothing, verdict=verdict, judge_error=judge_error)
