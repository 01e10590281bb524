"""Comparing all accepted solutions on all tests, for a package that sets `solvers_must_agree`.

Such a package has no jury behind it, so a difference leaves the answers in doubt and fails the
build. The finding holds the shortest such input, and what each side makes of it.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pansa_grader.building.answers import Answered
from pansa_grader.building.log import Log, quote
from pansa_grader.excerpts import is_cut, start_of
from pansa_grader.tool_errors import how_it_ended
from pansa_grader.tools import ProblemTools, ToolError
from pansa_grader.verdicts import failure
from pansa_problems.messages import message
from pansa_problems.package import Package, Program
from pansa_problems.reports import ANSWERS_DISAGREE, Disagreement, Finding, Severity, Side
from pansa_problems.verdicts import Verdict

_TIMES_THE_LIMIT = 5  # a slow solution still confirms answers, but is not waited for without end


def check_agreement(tools: ProblemTools, tests: Sequence[Answered], log: Log) -> None:
    """Another solution that gives no answer is dropped from `tools.package`, with a warning."""
    reference = tools.package.reference
    if not (tools.package.solvers_must_agree and reference):
        return
    shortest_first = sorted(tests, key=lambda test: len(test.data))
    stored = [test for test in shortest_first if test.plan.answer_path]
    for program in (reference, *confirming_solvers(tools.package)):
        checked = stored if program is reference else shortest_first
        try:
            for test in log.each("cross-check", checked):
                output = _output(tools, program, test.data)
                if tools.check(output, test.case).verdict is not Verdict.AC:
                    log.findings.append(_finding(tools, test, program, output))
                    return
        except ToolError as error:
            if program is not reference:  # whose faults the next step of the build reports
                log.warning(
                    message("It is left out, and confirms no answer: %(cause)s", cause=error),
                    program=program.name,
                )
                tools.package = tools.package.without({program.name})


def confirming_solvers(package: Package) -> list[Program]:
    """The accepted solutions other than the reference."""
    accepted = (solution.program for solution in package.solutions if solution.must_pass)
    reference = package.reference.name if package.reference else None
    return [program for program in accepted if program.name != reference]


def _output(tools: ProblemTools, program: Program, data: bytes) -> bytes:
    limits = tools.reference_limits
    if declared_ms := tools.package.time_limit_ms:
        own_ms = tools.package.limits(declared_ms).of(program.language).time_ms
        limits = replace(
            limits, time_ms=round(_TIMES_THE_LIMIT * own_ms * tools.runner.time_factor)
        )
    facts = tools.run(program, data, limits)
    if failure(facts):
        raise ToolError(how_it_ended(program.name, facts))
    return facts.stdout


def _finding(tools: ProblemTools, test: Answered, dissenter: Program, output: bytes) -> Finding:
    reference = tools.package.reference
    assert reference, "without one there is nothing to compare"
    grading = test.plan.answer_path or reference.name
    outputs = {grading: test.answer, dissenter.name: output}
    for program in (reference, *confirming_solvers(tools.package)):
        if program.name not in outputs:
            with suppress(ToolError):
                outputs[program.name] = _output(tools, program, test.data)
    sides = tuple(Side(source, start_of(printed)) for source, printed in outputs.items())
    words = message(
        "The answer to %(input)s is in doubt: %(one)s gives %(answer)s, %(other)s %(output)s.",
        input=quote(test.data),
        one=grading,
        answer=quote(test.answer),
        other=dissenter.name,
        output=quote(output),
    )
    found = Disagreement(start_of(test.data), sides, is_cut(test.data))
    return Finding(Severity.ERROR, words, test.plan.name, dissenter.name, ANSWERS_DISAGREE, found)
