"""Checks that outputs are told apart: the package's own examples, and an output of nothing."""

from pansa_grader.building.log import Log
from pansa_grader.interaction import check_silence
from pansa_grader.scoring import judgement_of, run_in_order
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_problems.messages import message
from pansa_problems.package import OutputExample
from pansa_problems.reports import EMPTY_OUTPUT_PASSES, Finding, Severity
from pansa_problems.results import TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict


def check_output_examples(tools: ProblemTools, log: Log) -> None:
    """A misjudged example is an error in any package: a learner's output would be misjudged too."""
    for example in tools.package.output_examples:
        _check_input(tools, example, log)
        _check_output(tools, example, log)


def _check_input(tools: ProblemTools, example: OutputExample, log: Log) -> None:
    path = example.input_path
    try:
        if rule := tools.complaint(tools.package.files[path], example.validator_args):
            log.fault(message("The input is not valid: %(rule)s", rule=rule), path)
    except ToolError as error:
        log.fault(error.message, path)


def _check_output(tools: ProblemTools, example: OutputExample, log: Log) -> None:
    files, validator = tools.package.files, tools.package.output_validator
    place = (example.output_path, validator.name if validator else None)
    case = Case(files[example.input_path], files[example.answer_path], example.checker_args)
    try:
        verdict = tools.check(files[example.output_path], case).verdict
    except ToolError as error:
        log.error(error.message, *place)
        return
    if example.is_valid and verdict is not Verdict.AC:
        log.error(message("This valid output gets %(verdict)s.", verdict=verdict), *place)
    elif not example.is_valid and verdict is Verdict.AC:
        log.error(message("This invalid output is accepted."), *place)


def check_empty_output(tools: ProblemTools, test_set: TestSet, log: Log, *, is_ok: bool) -> None:
    """Judge a program that prints nothing. It needs no run, only its output checked."""
    case = None

    def result(index: int) -> TestResult:
        nonlocal case
        case = Case.of_test(test_set, test_set.tests[index])
        is_interactive = tools.package.interactive
        checked = check_silence(tools, case) if is_interactive else tools.check(b"", case)
        return TestResult(checked.verdict, 0, 0, points=checked.points, share=checked.share)

    try:
        judgement = judgement_of(test_set, run_in_order(test_set, result))
    except ToolError as error:
        failed = message("A program that prints nothing would get JE: %(cause)s", cause=error)
        log.warning(failed, case.name if case else None)
        return
    if judgement.verdict is Verdict.AC and is_ok:
        log.note(message("A program that prints nothing is accepted, as the author has confirmed."))
    elif judgement.verdict is Verdict.AC:
        refusal = message(
            "A program that prints nothing would be accepted. Check the answers, the reference and "
            "the output validator. If that is meant, confirm it when you import, or with "
            "`empty_output_ok: true` in pansa.yaml."
        )
        log.findings.append(Finding(Severity.ERROR, refusal, code=EMPTY_OUTPUT_PASSES))
    elif judgement.score and not is_ok:
        log.warning(
            message(
                "A program that prints nothing would score %(score)s of %(most)s.",
                score=judgement.score,
                most=judgement.max_score,
            )
        )
