"""Which program may give answers.

Invariant: one that was seen to fail a test with a stored answer never does.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from pansa_grader.building.answers import Answered
from pansa_grader.building.log import Log, quote
from pansa_grader.building.pypy import ONLY_UNDER_PYPY, under_pypy, with_pypy_reference
from pansa_grader.evaluation import evaluate
from pansa_grader.exercise_checks import check_against_stored
from pansa_grader.runner import Runner
from pansa_grader.tools import ProblemTools, ToolError
from pansa_grader.verdicts import result_of
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.limits import Limits
from pansa_problems.messages import joined, message
from pansa_problems.package import SAMPLE, Package, Program
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict

_BRIEF_PROOF_MS = 2000
# A foreign jury's program may have been timed on PyPy, but is not waited for without end.
_TIMES_THE_LIMIT = 5
# A reference mostly answers tiny inputs, on which starting a virtual machine is the greatest cost.
_SLOWNESS = {DEFAULT_LANGUAGE: 1, "java": 2}


def prove_reference(
    tools: ProblemTools, tests: Sequence[Answered], log: Log, *, briefly: bool
) -> list[Answered]:
    """Leave `tools` with the first candidate that gives the stored answers, or with none.

    A brief proof takes the samples, then the smallest tests until its time is spent.
    The tests come back with the proven program's results.
    """
    budget_ms = _BRIEF_PROOF_MS * tools.runner.time_factor if briefly else math.inf
    for place, candidate in enumerate(_candidates(tools.package, briefly=briefly)):
        faults = Log(log.strict)
        proven = _passed(tools, candidate, tests, budget_ms, faults)
        for_pypy = None if proven else under_pypy(tools, candidate)
        if for_pypy and (proven := _passed(tools, for_pypy, tests, budget_ms, Log(log.strict))):
            tools.package = with_pypy_reference(tools.package, for_pypy)
            log.note(ONLY_UNDER_PYPY, program=candidate.name)
        if proven:
            if place:
                log.note(message("It is the reference instead."), program=candidate.name)
            return proven
        log.findings += faults.findings
    tools.package = tools.package.with_reference(None)
    return list(tests)


def _candidates(package: Package, *, briefly: bool) -> list[Program]:
    """A foreign jury's accepted solutions, the fastest language first; or else the one reference.

    A brief proof keeps the package's order, so that it compiles nothing where Python will do.
    """
    if package.reference is None:
        return []
    accepted = [s.program for s in package.solutions if s.must_pass and not package.strict]
    given = [package.reference, *(other for other in accepted if other != package.reference)]
    if briefly or not all(test.answer_path for test in package.tests):
        return given
    return sorted(given, key=lambda program: _SLOWNESS.get(program.language, 0))


def _passed(
    tools: ProblemTools, candidate: Program, tests: Sequence[Answered], budget_ms: float, log: Log
) -> list[Answered] | None:
    tools.package = replace(tools.package, reference=candidate)
    stored = [test for test in tests if test.plan.answer_path or tools.package.interactive]
    deadline_ms = tools.cpu_ms + budget_ms
    passed = {}
    for test in sorted(stored, key=lambda test: (test.plan.group != SAMPLE, len(test.data))):
        if test.plan.group != SAMPLE and tools.cpu_ms > deadline_ms:
            break
        try:
            passed[test.plan.name] = replace(test, reference_result=_accepted_result(tools, test))
        except ToolError as error:
            log.fault(error.message, test.plan.name, candidate.name)
            return None
    return [passed.get(test.plan.name, test) for test in tests]


def _accepted_result(tools: ProblemTools, test: Answered) -> TestResult:
    if tools.package.interactive:
        return _accepted_dialogue(tools, test)
    facts = tools.run_reference(test.data, _limits(tools))
    if tools.package.calls:
        check_against_stored(tools.package.functions, test.data, test.answer, facts.stdout)
    elif tools.check(facts.stdout, test.case).verdict is not Verdict.AC:
        quoted = {"output": quote(facts.stdout), "answer": quote(test.answer)}
        if test.plan.group == SAMPLE:
            raise ToolError("The reference prints %(output)s, the sample %(answer)s.", **quoted)
        raise ToolError("The reference prints %(output)s, the stored answer %(answer)s.", **quoted)
    return result_of(facts, Verdict.AC, is_sample=False)


def _accepted_dialogue(tools: ProblemTools, test: Answered) -> TestResult:
    assert tools.package.reference is not None
    box, limits = tools.box(tools.package.reference), _limits(tools) or tools.reference_limits
    found = evaluate(box, test.case, limits, tools, manner=Runner.run_once)
    tools.cpu_ms += found.facts.cpu_ms
    if found.verdict is not Verdict.AC:
        failed = message("The reference gets %(verdict)s.", verdict=found.verdict)
        raise ToolError(joined([failed, found.judge_message]) if found.judge_message else failed)
    return found.result(is_sample=False)


def _limits(tools: ProblemTools) -> Limits | None:
    package = tools.package
    if package.strict or package.time_limit_ms is None:
        return None
    time_ms = round(_TIMES_THE_LIMIT * package.time_limit_ms * tools.runner.time_factor)
    return replace(tools.limits, time_ms=time_ms, output_bytes=package.output_bytes)
