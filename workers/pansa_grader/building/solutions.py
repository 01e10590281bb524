"""Run the programs under `submissions/` and hold each to what is expected of it.

A program is judged as a learner's would be, so it stops at its first failure in each subtask.
Further tests are run only while one of its requirements is still open.

Spare cores take further programs. Whatever a neighbour's slowing could have changed is then checked
again alone: each run that ends near a limit, and each program that gives a finding.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

from pansa_grader.building import expectations
from pansa_grader.building.bench import Bench
from pansa_grader.building.expectations import Miss, must_be_quick, must_be_slow, results_for
from pansa_grader.building.log import Log
from pansa_grader.building.pypy import ONLY_UNDER_PYPY, under_pypy
from pansa_grader.lanes import Lanes, Work
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.scoring import Results, judgement_of, run_in_order
from pansa_grader.tool_errors import does_not_compile
from pansa_grader.tools import ProblemTools, ToolError
from pansa_problems.messages import Message, joined, message
from pansa_problems.package import Requirement, Solution
from pansa_problems.reports import Finding, SolutionRow
from pansa_problems.results import Judgement, TestResult
from pansa_problems.verdicts import Verdict

_OF_THE_INTERPRETER = (Verdict.TLE, Verdict.MLE, Verdict.RE)

_Checked = tuple[SolutionRow, list[Finding]]


def check_solutions(bench: Bench, log: Log) -> tuple[SolutionRow, ...]:
    solutions, size = bench.test_set.package.solutions, len(bench.test_set.tests)
    runs = [0] * len(solutions)

    def on_run(number: int, count: int) -> None:
        runs[number] = max(runs[number], count)
        log.progress("solutions", sum(runs), len(runs) * size)

    def check(tools: ProblemTools, number: int, alone: bool) -> _Checked | None:
        """None if the solution must be checked again, alone."""
        own = replace(bench, tools=tools, is_alone=alone, doubtful=[])
        row, findings = _best_row(own, solutions[number], partial(on_run, number))
        on_run(number, size)
        return (row, findings) if alone or not (findings or own.doubtful) else None

    @contextmanager
    def open_lane(runner: Runner) -> Iterator[Work[_Checked | None]]:
        with ProblemTools(runner, bench.tools.package) as tools:
            yield partial(check, tools)

    runner = bench.tools.runner
    if bench.tools.package.interactive:  # a conversation keeps more than one core busy by itself
        runner = replace(runner, spare_cores=lambda: 0)
    with closing(Lanes(runner, len(solutions), open_lane)) as lanes:
        at_first = [lanes.result(number) for number in range(len(solutions))]
    rows = []
    for solution, checked in zip(solutions, at_first, strict=True):
        row, findings = checked or _best_row(bench, solution, lambda count: None)
        rows.append(row)
        log.findings += findings
    return tuple(rows)


def _best_row(bench: Bench, solution: Solution, on_run: Callable[[int], None]) -> _Checked:
    """The solution's row, which is that under PyPy if it gets its verdict only there."""
    strict = bench.tools.package.strict
    own = Log(strict)
    row = _row(bench, solution, own, on_run)
    # Where it is only too quick, or wrong, another interpreter has no part in the miss.
    is_held_back = any(result and result.verdict in _OF_THE_INTERPRETER for result in row.tests)
    if (
        not row.as_expected
        and is_held_back
        and (program := under_pypy(bench.tools, solution.program))
    ):
        second = Log(strict)
        again = _row(bench, replace(solution, program=program), second, lambda runs: None)
        if again.as_expected:
            second.note(ONLY_UNDER_PYPY, program=program.name)
            row, own = replace(again, under_pypy=True), second
    return row, own.findings


def _row(bench: Bench, solution: Solution, log: Log, on_run: Callable[[int], None]) -> SolutionRow:
    name = solution.program.name
    results: Results = [None] * len(bench.test_set.tests)
    judgement = judgement_of(bench.test_set, results)
    miss: Miss | None
    try:
        judgement, results = _judge(bench, solution, on_run)
        miss = expectations.first_miss(solution, bench.test_set, judgement, results)
    except DoesNotCompile as refusal:
        judgement = replace(judgement, verdict=Verdict.CE)
        miss = Miss(does_not_compile(name, refusal))
    except ToolError as error:
        miss = Miss(error.message)
    if miss:
        _report_miss(bench, solution, judgement, miss, log)
    else:
        check_margins(bench, solution, results, log)
    expected = expectations.in_words(solution)
    return SolutionRow(name, expected, judgement.verdict, judgement.score, not miss, tuple(results))


def _judge(
    bench: Bench, solution: Solution, on_run: Callable[[int], None]
) -> tuple[Judgement, Results]:
    results: list[TestResult | None] = [None] * len(bench.test_set.tests)

    def run(index: int) -> TestResult:
        on_run(len(results) - results.count(None))
        results[index] = result = result_on(index)
        return result

    with bench.open(solution) as result_on:
        judgement = judgement_of(bench.test_set, run_in_order(bench.test_set, run))
        for requirement in solution.requirements:
            # The heaviest tests come last, and are the likeliest to show that it is too slow.
            order = -1 if must_be_slow(requirement) else 1
            for index in expectations.covered(requirement, bench.test_set)[::order]:
                if results[index]:
                    continue
                if not _is_open(bench, solution, requirement, results):
                    break
                run(index)
    return judgement, results


def _is_open(bench: Bench, solution: Solution, requirement: Requirement, results: Results) -> bool:
    """Could one more test change what we conclude about this requirement?"""
    if expectations.forbidden(solution, bench.test_set, results):
        return False
    return (
        requirement.permitted == {Verdict.AC}
        or expectations.lacks_required(requirement, bench.test_set, results)
        or (
            must_be_slow(requirement)
            and not _is_far_too_slow(bench, solution, requirement, results)
        )
    )


def _is_far_too_slow(
    bench: Bench, solution: Solution, requirement: Requirement, results: Results
) -> bool:
    limit_ms = bench.limits(solution.program).time_ms
    # A TLE with little CPU time was stopped by the clock: it would have waited for ever.
    return any(
        result.verdict is Verdict.TLE
        and not limit_ms < result.time_ms < bench.too_slow_ms(solution.program)
        for result in results_for(requirement, bench.test_set, results).values()
    )


def _report_miss(
    bench: Bench, solution: Solution, judgement: Judgement, miss: Miss, log: Log
) -> None:
    name = solution.program.name
    too_quick = judgement.verdict is Verdict.AC and any(map(must_be_slow, solution.requirements))
    if too_quick and bench.test_set.package.time_limit_ms is None:
        reason = message(
            "No time limit suits both it and the accepted solutions; the limit follows them."
        )
        log.warning(joined([miss.message, reason]), miss.test, name)
    elif _has_agreed(bench, solution) and judgement.verdict in (Verdict.TLE, Verdict.MLE):
        log.warning(miss.message, miss.test, name)
    elif too_quick or judgement.verdict is Verdict.TLE:
        log.fault(joined([miss.message, _the_limit(bench, solution)]), miss.test, name)
    else:
        log.fault(miss.message, miss.test, name)


def _has_agreed(bench: Bench, solution: Solution) -> bool:
    """Such a solution is there to confirm answers, and was accepted on another machine."""
    return bench.test_set.package.solvers_must_agree and solution.must_pass


def check_margins(bench: Bench, solution: Solution, results: Results, log: Log) -> None:
    """Warn, and no more: a noisy machine must not block a correct set."""
    quick_ms = bench.quick_ms(solution.program)
    for requirement in solution.requirements:
        ran = results_for(requirement, bench.test_set, results)
        time_ms, test = max(((r.time_ms, name) for name, r in ran.items()), default=(0, None))
        if must_be_quick(requirement) and time_ms > quick_ms:
            margin = message(
                "It takes %(time)s ms, but a safe margin needs at most %(most)s ms.",
                time=time_ms,
                most=quick_ms,
            )
        elif must_be_slow(requirement) and not _is_far_too_slow(
            bench, solution, requirement, results
        ):
            margin = message(
                "It takes %(time)s ms, but a safe margin needs at least %(least)s ms.",
                time=time_ms,
                least=bench.too_slow_ms(solution.program),
            )
        else:
            continue
        log.warning(joined([margin, _the_limit(bench, solution)]), test, solution.program.name)
        return


def _the_limit(bench: Bench, solution: Solution) -> Message:
    return message(
        "The limit is %(limit)s ms with PANSA_TIME_FACTOR at %(factor)s; "
        "`pansa doctor` proposes a factor for this machine.",
        limit=bench.limits(solution.program).time_ms,
        factor=f"{bench.tools.runner.time_factor:g}",
    )
