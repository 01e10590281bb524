"""Which tests are run, and what their results are worth. Nothing here starts a process."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal

from pansa_grader.tool_errors import ToolError
from pansa_problems.messages import message
from pansa_problems.package import Aggregation, Group, Package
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
        result = None if skipped else run(index)
        if result and not test.is_sample:
            _check_score(test, lineage[-1], result)
        if not _is_accepted(result):
            failed.update(group.name for group in lineage)
        results.append(result)
    return results


def _check_score(test: TestCase, group: Group, result: TestResult) -> None:
    """Raise ToolError if the checker gave a score that the test's group has no place for."""
    if group.aggregation is Aggregation.PASS_FAIL:
        if result.share not in (None, 1) or result.points not in (None, group.max_score):
            raise ToolError(
                "The checker gave %(test)s a score, but its group is worth all or nothing.",
                test=test.name,
            )
    elif rounded_score(result.points or Decimal(0)) > rounded_score(group.test_score):
        raise ToolError(
            "The checker gave %(test)s %(points)s points, but it is worth at most %(most)s.",
            test=test.name,
            points=f"{result.points:f}",
            most=rounded_score(group.test_score),
        )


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
    else:
        score, subtasks = package.max_score if verdict is Verdict.AC else Decimal(0), ()
    return Judgement(verdict, score, package.max_score, tuple(results), subtasks)


def _first_failure(results: Results) -> Verdict | None:
    """AC if every test that ran was accepted, and None if none ran."""
    verdicts = [result.verdict for result in results if result]
    failures = (verdict for verdict in verdicts if verdict is not Verdict.AC)
    return next(failures, Verdict.AC) if verdicts else None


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
    if group.aggregation is Aggregation.PASS_FAIL:
        within = _results_within(group, test_set.tests, results)
        return group.max_score if all(map(_is_accepted, within)) else Decimal(0)
    tests = zip(test_set.tests, results, strict=True)
    own = [result for test, result in tests if test.group == group.name]
    worth = _test_worth(test_set.package, group, len(own))
    scores = [_test_score(result, group, worth) for result in own]
    scores += [_exact_score(test_set, inner, results) for inner in group.groups]
    return min(_AGGREGATE[group.aggregation](scores), group.max_score) if scores else Decimal(0)


def _test_score(result: TestResult | None, group: Group, worth: Decimal) -> Decimal:
    """A checker's points are out of `group.test_score`, of which added tests leave `worth`."""
    if result is None or result.verdict is not Verdict.AC:
        return Decimal(0)
    if result.points is None or rounded_score(result.points) >= rounded_score(group.test_score):
        return worth if result.share is None else worth * result.share
    return result.points if worth == group.test_score else result.points * worth / group.test_score


def _test_worth(package: Package, group: Group, count: int) -> Decimal:
    """Tests that were added to a sum share its points; they bring none of their own."""
    if group.aggregation is not Aggregation.SUM or not count:
        return group.test_score
    planned = Counter(test.group for test in package.tests)[group.name]
    return group.test_score * planned / count
