"""Judge one source against one test set.

A fault of ours on any test makes the whole submission JE: it never passes for a learner's verdict.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cache

from pansa_grader.evaluation import evaluate
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, DoesNotCompile, SandboxError
from pansa_grader.scoring import judgement_of, run_in_order
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.limits import Limits
from pansa_problems.results import CompileError, Judgement, TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

OnTest = Callable[[int, TestResult], None]
OnWrong = Callable[[int, bytes], None]

_OUR_FAULTS = (SandboxError, ToolError, OSError)


def judge(
    runner: Runner,
    test_set: TestSet,
    source: str,
    language: str = DEFAULT_LANGUAGE,
    on_test: OnTest | None = None,
    on_wrong: OnWrong | None = None,
    known: Mapping[int, TestResult] | None = None,
) -> Judgement:
    """`on_test` is given each test's index and result as soon as it is known.

    `on_wrong` is given the index and the output of each test that gets WA. The tests in
    `known` have those results, and are neither run nor announced.
    """
    interpreter = runner.sandbox.interpreters.get(language)
    if interpreter is None:
        return _not_judged(test_set, Verdict.JE, f"This worker cannot run {language}.")
    limits = runner.limits(test_set, language)
    try:
        _check_size(source, test_set.package.source_bytes)
        program = test_set.package.submission(source, language)
        with ExitStack() as stack:
            box = cache(lambda: stack.enter_context(runner.sandbox.open(program)))
            if not known:  # otherwise it is known to compile, and may need no run at all
                box()
            judgement = _judge_in(box, runner, test_set, limits, on_test, on_wrong, known or {})
    except DoesNotCompile as refusal:
        judgement = replace(_not_judged(test_set, Verdict.CE), compile_error=refusal.error)
    except _OUR_FAULTS as fault:
        cause = " ".join([*getattr(fault, "__notes__", ()), str(fault)])
        judgement = _not_judged(test_set, Verdict.JE, cause)
    return replace(judgement, limits=limits, interpreter=interpreter.description)


def _check_size(source: str, most_bytes: int | None) -> None:
    """The package's `limits.code`. Like a compiler's messages, this one is in English."""
    size = len(source.encode(errors="replace"))
    if most_bytes and size > most_bytes:
        cause = f"The source has {size} bytes, and this problem allows {most_bytes}."
        raise DoesNotCompile(CompileError(cause))


def _judge_in(
    box: Callable[[], Box],
    runner: Runner,
    test_set: TestSet,
    limits: Limits,
    on_test: OnTest | None,
    on_wrong: OnWrong | None,
    known: Mapping[int, TestResult],
) -> Judgement:
    def run(index: int) -> TestResult:
        if index in known:
            return known[index]
        test = test_set.tests[index]
        try:
            evaluation = evaluate(box(), Case.of_test(test_set, test), limits, tools)
        except _OUR_FAULTS as fault:
            fault.add_note(f"On {test.name}:")
            raise
        result = evaluation.result(is_sample=test.is_sample)
        if on_wrong and result.verdict is Verdict.WA:
            on_wrong(index, evaluation.facts.stdout)
        if on_test:
            on_test(index, result)
        return result

    with ProblemTools(runner, test_set.package) as tools:
        return judgement_of(test_set, run_in_order(test_set, run))


def _not_judged(test_set: TestSet, verdict: Verdict, judge_error: str | None = None) -> Judgement:
    nothing = judgement_of(test_set, [None] * len(test_set.tests))
    return replace(nothing, verdict=verdict, judge_error=judge_error)
