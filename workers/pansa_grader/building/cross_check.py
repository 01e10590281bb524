"""Two solvers that share no idea are unlikely to share a mistake."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from pansa_grader.building.agreement import confirming_solvers
from pansa_grader.building.answers import Answered
from pansa_grader.building.fresh import fresh_inputs
from pansa_grader.building.log import Log, quote
from pansa_grader.evaluation import evaluate
from pansa_grader.runner import Runner
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_problems.messages import Message, message
from pansa_problems.package import Program
from pansa_problems.verdicts import Verdict

RANDOM_INPUTS = 300
_DRAWS = 2 * RANDOM_INPUTS
_BUDGET_MS = 45_000


def cross_check(tools: ProblemTools, tests: Sequence[Answered], seed: int, log: Log) -> int:
    """The number of inputs on which the independent solver gives the reference's answer."""
    independent = tools.package.independent
    if tools.package.interactive:
        return 0  # the interactor alone says what is right
    if independent is None and tools.package.calls:
        return 0  # an exercise's one file has no place for a second solver
    if not independent and tools.package.solvers_must_agree and confirming_solvers(tools.package):
        return len(tests)  # `check_agreement` has compared them on every test
    if independent is None or tools.package.reference is None:
        log.note(
            message("The answers were not cross-checked: the package names no independent solver.")
        )
        return 0
    small = [test.case for test in tests if test.plan.small]
    total = len(small) + RANDOM_INPUTS
    agreed = 0
    for case in chain(small, _random_inputs(tools, seed, log)):
        log.progress("cross-check", agreed, total)
        if difference := _difference(tools, independent, case):
            log.error(difference, case.name, independent.name)
            break
        agreed += 1
    log.progress("cross-check", total, total)
    return agreed


def _random_inputs(tools: ProblemTools, seed: int, log: Log) -> Iterator[Case]:
    if tools.package.generator is None:
        return
    recipes = [("random", size) for size in tools.package.generator.small_sizes]
    deadline_ms = tools.cpu_ms + _BUDGET_MS * tools.runner.time_factor
    cases = islice(fresh_inputs(tools, seed, recipes, _DRAWS), RANDOM_INPUTS)
    for count, case in enumerate(cases, start=1):
        yield case
        if tools.cpu_ms > deadline_ms:
            log.warning(
                message(
                    "Only %(count)s random inputs were cross-checked: lower `small_sizes`.",
                    count=count,
                )
            )
            return


def _difference(tools: ProblemTools, independent: Program, case: Case) -> Message | None:
    try:
        found = evaluate(tools.box(independent), case, tools.limits, tools, manner=Runner.run_once)
    except ToolError as error:
        return error.message
    tools.cpu_ms += found.facts.cpu_ms
    if found.verdict is Verdict.AC:
        return None
    return message(
        "The solvers disagree on %(input)s: the reference prints %(answer)s, "
        "the independent one %(output)s (%(verdict)s).",
        input=quote(case.input),
        answer=quote(case.answer),
        output=quote(found.facts.stdout),
        verdict=found.verdict,
    )
