"""Whether the reference's answer to a new input can be relied on.

A validator may be laxer than the statement, and a reference may be wrong where no test looks. So an
answer is shown only if the reference repeats it and the problem's other solutions give it too.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from pansa_grader.diagnosis.subject import is_wrong
from pansa_grader.evaluation import Evaluation, evaluate
from pansa_grader.excerpts import KEPT_OUTPUT_BYTES, head, last_line
from pansa_grader.runner import Runner
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_problems.package import SAMPLE, Package, Program
from pansa_problems.reports import Disagreement, Side
from pansa_problems.verdicts import Verdict

_MOST_OTHERS = 2
_MOST_REPEATS = 8  # a reference that tosses a coin survives these once in 256 times
_REPEATS_MS = 60  # after this long, no further repeat is begun


@dataclass(frozen=True)
class Doubt:
    """Why an answer is not relied on. With no disagreement, a program that was asked gave none."""

    disagreement: Disagreement | None = None
    reference_varies: bool = False


def doubt_about(tools: ProblemTools, case: Case) -> Doubt | None:
    """Why the reference's answer to this case cannot be relied on, or None if it can."""
    reference = tools.package.reference
    assert reference is not None, "only a reference answers new inputs"
    spent_ms = 0
    for _ in range(_MOST_REPEATS):
        again = _evaluate(tools, reference, case)
        if again is None or again.verdict is not Verdict.AC:
            if again and is_wrong(again):
                return Doubt(_disagreement(reference, reference, again), reference_varies=True)
            return Doubt()
        if (spent_ms := spent_ms + again.facts.cpu_ms) > _REPEATS_MS * tools.runner.time_factor:
            break
    asked = agreed = 0
    for program, must_finish in _others(tools):
        if agreed and program.language != reference.language:
            break  # a third opinion is not worth a compiler's or a virtual machine's start
        if (found := _evaluate(tools, program, case)) is None:
            continue
        if is_wrong(found):
            if _fails_a_sample(tools, program):  # the jury accepted it, but it is not accepted here
                continue
            return Doubt(_disagreement(reference, program, found))
        asked += must_finish
        agreed += found.verdict is Verdict.AC
        if asked == _MOST_OTHERS:
            break
    runnable = tools.runner.sandbox.interpreters
    lacks_a_language = any(program.language not in runnable for program in _accepted(tools.package))
    return Doubt() if (asked or lacks_a_language) and not agreed else None


def _accepted(package: Package) -> list[Program]:
    """The accepted solutions other than the reference."""
    assert package.reference is not None
    programs = (solution.program for solution in package.solutions if solution.must_pass)
    return [program for program in programs if program.name != package.reference.name]


def _others(tools: ProblemTools) -> Iterator[tuple[Program, bool]]:
    """The programs to ask, each with whether it must finish; the independent solver need not."""
    package = tools.package
    assert package.reference is not None
    runnable = tools.runner.sandbox.interpreters
    accepted = [program for program in _accepted(package) if program.language in runnable]
    language = package.reference.language  # another may need compiling first
    accepted.sort(key=lambda other: (other != package.independent, other.language != language))
    yield from ((program, True) for program in accepted)
    if not accepted and package.independent and package.independent.language in runnable:
        yield package.independent, False


def _fails_a_sample(tools: ProblemTools, program: Program) -> bool:
    files = tools.package.files
    for test in tools.package.tests:
        if test.group == SAMPLE and test.input_path and test.answer_path:
            case = Case(files[test.input_path], files[test.answer_path], test.checker_args)
            if (found := _evaluate(tools, program, case)) and is_wrong(found):
                return True
    return False


def _evaluate(tools: ProblemTools, program: Program, case: Case) -> Evaluation | None:
    """Run one of the package's solutions on a case. None if it does not compile here."""
    try:
        box = tools.box(program)
    except ToolError:
        return None
    limits = tools.reference_limits
    return evaluate(box, case, limits, tools, manner=Runner.run_once, tolerant=True)


def _disagreement(reference: Program, other: Program, found: Evaluation) -> Disagreement:
    case, facts = found.case, found.facts
    output = head(facts.stdout) + (last_line(facts.stderr) if found.verdict is Verdict.RE else "")
    sides = (Side(reference.name, head(case.answer)), Side(other.name, output))
    return Disagreement(head(case.input), sides, is_cut=len(case.input) > KEPT_OUTPUT_BYTES)
