"""The answer to each input, and the quick checks that outputs can be judged against it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pansa_grader.building.inputs import Input
from pansa_grader.building.log import BuildFailed, Log
from pansa_grader.checkers import parse_flags
from pansa_grader.evaluation import evaluate
from pansa_grader.runner import Runner
from pansa_grader.scoring import with_points
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_grader.verdicts import result_of
from pansa_problems.messages import Message
from pansa_problems.package import Comparison
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict

_OUTPUT_VALIDATOR_PROBES = 3
_PROBE_MS = 5000


@dataclass(frozen=True)
class Answered(Input):
    answer: bytes
    reference_result: TestResult | None = None  # None where the reference has not run

    @property
    def case(self) -> Case:
        return Case(self.data, self.answer, self.plan.checker_args, name=self.plan.name)


def make_answers(tools: ProblemTools, inputs: Sequence[Input], log: Log) -> list[Answered]:
    answered = []
    for test in log.each("answer", inputs):
        try:
            answered.append(_answered(tools, test))
        except ToolError as error:
            reference = tools.package.reference
            log.error(error.message, test.plan.name, reference.name if reference else None)
            raise BuildFailed from None
    return answered


def _answered(tools: ProblemTools, test: Input) -> Answered:
    if isinstance(test, Answered):
        return test
    if path := test.plan.answer_path:
        return Answered(test.plan, test.data, tools.package.files[path])
    if tools.package.interactive:
        return Answered(test.plan, test.data, b"")
    facts = tools.run_reference(test.data)
    result = result_of(facts, Verdict.AC, is_sample=False)
    answered = Answered(test.plan, test.data, facts.stdout, result)
    if tools.check(facts.stdout, answered.case).verdict is not Verdict.AC:
        raise ToolError("The output validator refuses the reference's own output.")
    return answered


def check_checker(tools: ProblemTools, tests: Sequence[Answered], log: Log) -> None:
    """Refuse a package in which every submission would be JE, whoever wrote it."""
    package = tools.package
    if validator := package.interactor or package.output_validator:
        probes = tests[:_OUTPUT_VALIDATOR_PROBES]
        faults = [(test, fault) for test in probes if (fault := _fault_in_checking(tools, test))]
        # An answer file need not be a valid output, so it may upset a validator that works.
        report = log.error if len(faults) == len(probes) else log.warning
        for test, fault in faults[:1]:
            report(fault, test.plan.name, validator.name)
    if package.scored and package.output_validator and not package.interactive:
        _check_scores(tools, tests, log)
    if not package.output_validator and package.comparison is Comparison.TOKENS:
        for args, name in {test.plan.checker_args: test.plan.name for test in tests}.items():
            try:
                parse_flags(args)
            except ToolError as error:
                log.error(error.message, name)


def _check_scores(tools: ProblemTools, tests: Sequence[Answered], log: Log) -> None:
    """The score that the checker gives to one answer of each group must fit that group."""
    groups = {group.name: group for group in tools.package.root.walk()}
    for name, test in {test.plan.group: test for test in tests}.items():
        try:
            checked = tools.check(test.answer, test.case)
        except ToolError:
            continue  # as above, an answer file need not be a valid output
        result = TestResult(checked.verdict, 0, 0, points=checked.points, share=checked.share)
        try:
            with_points(result, test.plan.name, groups[name])
        except ToolError as error:
            log.error(error.message, test.plan.name)
            return


def _fault_in_checking(tools: ProblemTools, test: Answered) -> Message | None:
    try:
        if tools.package.interactive:
            _try_interactor(tools, test.case)
        else:
            tools.check(test.answer, test.case)
    except ToolError as error:
        return error.message
    return None


def _try_interactor(tools: ProblemTools, case: Case) -> None:
    """Have it talk to the reference. Without one that compiles, it need only compile itself."""
    package = tools.package
    for program in filter(None, (package.interactor, package.output_validator)):
        tools.box(program)
    try:
        box = tools.box(package.reference) if package.reference else None
    except ToolError:
        return  # which the reference's own proof reports
    if box:
        limits = package.limits(package.time_limit_ms or _PROBE_MS).of(box.program.language)
        evaluate(box, case, limits.scaled(tools.runner.time_factor), tools, manner=Runner.run_once)
