"""Which tests are run, and what their results are worth. Nothing here starts a process."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from decimal import Decimal

from pansa_grader.tool_errors import ToolError
from pansa_problems.messages import message
from pansa_problems.package import SAMPLE, Aggregation, Group
from pansa_problems.quantities import rounded_score
from pansa_problems.results import Judgement, Subtask, TestResult
from pansa_problems.testsets import TestCase, TestSet
from pansa_problems.verdicts import Verdict

Results = Sequence[TestResult | None]

_LOST_BY_DIVISION = Decimal("1e-20")  # three thirds of a score are not quite all of it
_AGGREGATE: dict[Aggregation, Callable[[list[Decimal]], Decimal]] = {
    Aggregation.SUM: lambda scores: sum(scores, Decimal(0)),
    Aggregation.MIN: min,
    Aggregation.MAX: max,
    Aggregation.AVERAGE: lambda scores: sum(scores, Decimal(0)) / len(scores),
}


def run_in_order(test_set: TestSet, run: Callable[[int], TestResult]) -> list[TestResult | None]:
    """Call `run` with the index of each test that earlier failures leave worth running."""
    package = test_set.package
    lineages = _lineages(package.root)
    failed: set[str] = set()
    results: list[TestResult | None] = []
    for index, test in enumerate(test_set.tests):
        lineage = lineages[test.group]
        skipped = failed and (not package.scored or _is_barred(lineage, failed))
        result = None if skipped else with_points(run(index), test.name, lineage[-1])
        if not _is_accepted(result):
            failed.update(group.name for group in lineage)
        results.append(result)
    return results


def tests_to_run(test_set: TestSet, failing: Container[int]) -> set[int]:
    """The tests that `run_in_order` runs if these fail and all others pass.

    A further failure never adds a test, so it runs no others whatever the rest may give.
    """
    passed, failed = TestResult(Verdict.AC, 0, 0), TestResult(Verdict.WA, 0, 0)
    results = run_in_order(test_set, lambda index: failed if index in failing else passed)
    return {index for index, result in enumerate(results) if result}


def with_points(result: TestResult, test_name: str, group: Group) -> TestResult:
    """The result with its checker's score as points. Raises ToolError if that does not fit."""
    if result.points is None and result.share is None:
        return result
    if group.aggregation is Aggregation.PASS_FAIL:
        is_whole = result.share in (None, 1) and result.points in (None, group.max_score)
        if is_whole or (group.name == SAMPLE and not group.max_score):
            return replace(result, points=None, share=None)
        raise ToolError(
            "The checker gave %(test)s a score, but its group is worth all or nothing.",
            test=test_name,
        )
    most = group.test_score if group.most_points is None else group.most_points
    points = most * (result.share or 0) if result.points is None else result.points
    # A checker may print a third of a point as 0.3333334.
    if rounded_score(points) > rounded_score(most):
        raise ToolError(
            "The checker gave %(test)s %(points)s points, but it is worth at most %(most)s.",
            test=test_name,
            points=f"{points:f}",
            most=rounded_score(most),
        )
    return replace(result, points=min(points, most), share=None)


def _lineages(group: Group, above: tuple[Group, ...] = ()) -> dict[str, tuple[Group, ...]]:
    """Each group with those that hold it, by its name."""
    lineages = {group.name: (*above, group)}
    for child in group.groups:
        lineages |= _lineages(child, lineages[group.name])
    return lineages


def _is_barred(lineage: tuple[Group, ...], failed: set[str]) -> bool:
    return any(
        (group.stops_on_failure and group.name in failed) or not failed.isdisjoint(group.requires)
        for group in lineage
    )


def _is_accepted(result: TestResult | None) -> bool:
    return result is not None and result.verdict is Verdict.AC


def judgement_of(test_set: TestSet, results: Results) -> Judgement:
    package = test_set.package
    # Nothing is accepted by default: a set in which no test ran is our fault.
    verdict = _first_failure(results) or Verdict.JE
    if package.scored:
        score = group_score(test_set, package.root, results)
        numbered = enumerate(package.root.subtasks(), start=1)
        subtasks = tuple(_subtask(test_set, group, number, results) for number, group in numbered)
        if package.full_score_accepts and _has_full_score(test_set, results):
            verdict = Verdict.AC
        elif verdict is Verdict.AC and _is_cut_by_checker(results, score, package.max_score):
            verdict = Verdict.WA
    else:
        score, subtasks = package.max_score if verdict is Verdict.AC else Decimal(0), ()
    return Judgement(verdict, score, package.max_score, tuple(results), subtasks)


def _first_failure(results: Results) -> Verdict | None:
    """AC if every test that ran was accepted, and None if none ran."""
    verdicts = [result.verdict for result in results if result]
    failures = (verdict for verdict in verdicts if verdict is not Verdict.AC)
    return next(failures, Verdict.AC) if verdicts else None


def _is_cut_by_checker(results: Results, score: Decimal, most: Decimal) -> bool:
    """Outputs that are accepted for part of their points do not solve the problem."""
    return score < most and any(result and result.points is not None for result in results)


def _has_full_score(test_set: TestSet, results: Results) -> bool:
    """By the exact score, as a failed test may be worth less than a score is rounded by."""
    root = test_set.package.root
    lost = root.max_score - _exact_score(test_set, root, results)
    has_no_fault = all(result.verdict is not Verdict.JE for result in results if result)
    return has_no_fault and lost < root.max_score * _LOST_BY_DIVISION and root.max_score > 0


def _subtask(test_set: TestSet, group: Group, number: int, results: Results) -> Subtask:
    return Subtask(
        name=group.name,
        verdict=_first_failure(_results_within(group, test_set.tests, results)),
        score=group_score(test_set, group, results),
        max_score=rounded_score(group.max_score),
        title=group.title or message("Subtask %(number)s", number=number),
    )


def _results_within(group: Group, tests: Sequence[TestCase], results: Results) -> Results:
    names = {inner.name for inner in group.walk()}
    return [result for test, result in zip(tests, results, strict=True) if test.group in names]


def group_score(test_set: TestSet, group: Group, results: Results) -> Decimal:
    return rounded_score(_exact_score(test_set, group, results))


def _exact_score(test_set: TestSet, group: Group, results: Results) -> Decimal:
    if group.aggregation is Aggregation.PASS_FAIL or group.all_must_pass:
        if not all(map(_is_accepted, _results_within(group, test_set.tests, results))):
            return Decimal(0)
        if group.aggregation is Aggregation.PASS_FAIL:
            return group.max_score
    tests = zip(test_set.tests, results, strict=True)
    own = [result for test, result in tests if test.group == group.name]
    scores = [_test_score(result, group) for result in own]
    planned = sum(test.group == group.name for test in test_set.package.tests)
    if group.aggregation is Aggregation.SUM and len(own) != planned:
        # Tests that were added to a sum share its points; they bring none of their own.
        scores = [score * planned / len(own) for score in scores]
    scores += [_exact_score(test_set, inner, results) for inner in group.groups]
    return min(_AGGREGATE[group.aggregation](scores), group.max_score) if scores else Decimal(0)


def _test_score(result: TestResult | None, group: Group) -> Decimal:
    if result is None or result.verdict is not Verdict.AC:
        return Decimal(0)
    return group.test_score if result.points is None else result.points
