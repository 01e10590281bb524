"""The steps of a build, in order. A set is given out only if none of them found an error."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from pansa_grader.building import answers, examples, inputs
from pansa_grader.building.agreement import check_agreement
from pansa_grader.building.answers import Answered
from pansa_grader.building.bench import Bench
from pansa_grader.building.cross_check import cross_check
from pansa_grader.building.log import BuildFailed, Log
from pansa_grader.building.mutants import mutation_score
from pansa_grader.building.reference import prove_reference
from pansa_grader.building.solutions import check_margins, check_solutions
from pansa_grader.building.time_limit import MEASURING_LIMIT_MS, derive_limits
from pansa_grader.runner import Runner
from pansa_grader.sandbox import SandboxError
from pansa_grader.tools import ProblemTools, ToolError
from pansa_problems.messages import Message, message
from pansa_problems.package import Package
from pansa_problems.reports import Checks, Finding, Progress, Report, Severity
from pansa_problems.statements import statement_notes
from pansa_problems.testsets import TestCase, TestSet, content_hash
from pansa_problems.toolchains import lack_of, limited_to, required_toolchains


@dataclass(frozen=True)
class Build:
    test_set: TestSet | None  # None if the report did not pass
    report: Report


def build_test_set(
    runner: Runner,
    package: Package,
    seed: int,
    *,
    checks: Checks,
    added: Sequence[bytes] = (),
    on_progress: Callable[[Progress], None] | None = None,
    notes: Iterable[Message] = (),
    empty_output_ok: bool = False,
) -> Build:
    """The same package, seed and added inputs give the same tests, whatever the checks.

    `notes` are those from the package's entry, and join the report. `empty_output_ok` is the
    author's word that a program which prints nothing may be accepted.
    """
    started = time.monotonic()
    if package.calls and checks is Checks.FULL:
        checks = Checks.MUTANTS  # nobody wrote these tests, so their teacher gets a measure of them
    installed = runner.sandbox.toolchains
    if missing := required_toolchains(package).difference(installed):
        refusal = Finding(Severity.ERROR, lack_of(missing))
        return Build(None, Report(checks, passed=False, findings=(refusal,)))
    package = limited_to(package, installed)
    log = Log(package.strict, on_progress)
    for note in (*notes, *package.notes):
        log.note(note)
    for note in statement_notes(package):
        log.warning(note)
    test_set, report = None, Report(checks, passed=False)
    try:
        with ProblemTools(runner, package) as tools:
            tools.compile_ahead()
            tests = _make_tests(tools, seed, added, checks, log)
            is_ok = empty_output_ok or package.empty_output_ok
            built = _test_set(tools.package, tests)
            examples.check_empty_output(tools, built, log, is_ok=is_ok)
            log.stop_on_errors()
            test_set, report = _prove(tools, built, tests, seed, checks, log)
    except BuildFailed:
        pass
    except ToolError as error:
        log.error(error.message)
    except SandboxError as error:
        log.error(message("The sandbox failed: %(cause)s", cause=error))
    duration_ms = round((time.monotonic() - started) * 1000)
    passed = not log.has_errors
    report = replace(report, passed=passed, findings=tuple(log.findings), duration_ms=duration_ms)
    return Build(test_set if passed else None, report)


def _make_tests(
    tools: ProblemTools, seed: int, added: Sequence[bytes], checks: Checks, log: Log
) -> list[Answered]:
    if not tools.package.tests:
        raise ToolError("The package has no tests.")
    planned = inputs.make_inputs(tools, seed, log)
    inputs.validate(tools, planned, log)
    if checks is not Checks.QUICK:
        inputs.check_repeatable(tools, seed, planned, log)
    log.stop_on_errors()
    tests = answers.make_answers(tools, planned, log)
    answers.check_checker(tools, tests, log)
    log.stop_on_errors()
    examples.check_output_examples(tools, log)
    log.stop_on_errors()
    check_agreement(tools, tests, log)
    log.stop_on_errors()
    supplies_answers = bool(added) or any(test.reference_result for test in tests)
    briefly = checks is Checks.QUICK and not supplies_answers
    tests = prove_reference(tools, tests, log, briefly=briefly)
    log.stop_on_errors()
    if added:
        tests = answers.make_answers(tools, inputs.with_added(tools, tests, added, log), log)
    return tests


def _prove(
    tools: ProblemTools,
    built: TestSet,
    tests: Sequence[Answered],
    seed: int,
    checks: Checks,
    log: Log,
) -> tuple[TestSet, Report]:
    bench = _bench(tools, built, tests, log)
    report = Report(checks, passed=False, tests=tuple(test.plan.name for test in tests))
    if checks is not Checks.QUICK:
        report = replace(report, cross_checked=cross_check(tools, tests, seed, log))
    if checks is Checks.QUICK and tools.package.time_limit_ms is not None:
        _check_reference_margin(bench, log)
    elif not log.has_errors:
        report = replace(report, solutions=check_solutions(bench, log))
    if checks is Checks.MUTANTS and not log.has_errors:
        report = replace(report, mutation=mutation_score(bench, report.solutions, seed, log))
    return _noting_pypy(bench.test_set, report), report


def _noting_pypy(test_set: TestSet, report: Report) -> TestSet:
    package = test_set.package
    only_there = {row.program for row in report.solutions if row.under_pypy}
    if any(s.must_pass and s.program.name in only_there for s in package.solutions):
        return replace(test_set, package=replace(package, needs_pypy=True))
    return test_set


def _bench(tools: ProblemTools, built: TestSet, tests: Sequence[Answered], log: Log) -> Bench:
    """The finished set, with the reference's results where they are known from answering."""
    package = tools.package
    bench = Bench(tools, built)
    for index, test in enumerate(tests):
        if package.reference and test.reference_result:
            bench.known[package.reference.name, package.reference.language, index] = (
                test.reference_result
            )
    if package.time_limit_ms is not None:
        return bench
    limits = derive_limits(bench, log)
    return replace(bench, test_set=replace(bench.test_set, limits=limits))


def _test_set(package: Package, tests: Sequence[Answered]) -> TestSet:
    data: dict[str, bytes] = {}
    cases = []
    for test in tests:
        input_hash, answer_hash = content_hash(test.data), content_hash(test.answer)
        data |= {input_hash: test.data, answer_hash: test.answer}
        plan = test.plan
        cases.append(TestCase(plan.name, plan.group, input_hash, answer_hash, plan.checker_args))
    limits = package.limits(package.time_limit_ms or MEASURING_LIMIT_MS)
    return TestSet(package, limits, tuple(cases), data)


def _check_reference_margin(bench: Bench, log: Log) -> None:
    """Costs no run, and tells a host at the first start that the machine is too slow."""
    for solution in bench.test_set.package.solutions:
        key = solution.program.name, solution.program.language
        results = [bench.known.get((*key, index)) for index in range(len(bench.test_set.tests))]
        if any(results):
            check_margins(bench, solution, results, log)
