"""Which results of an earlier judging still hold on another version of the tests.

A result is kept only if nothing that it depends on has changed. In doubt, the test runs again.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator

from pansa_grader.runner import Runner
from pansa_problems.results import Judgement, TestResult
from pansa_problems.testsets import TestSet

# The fields of a package that decide how a submission is run, and how its output is checked.
DECIDING_FIELDS = (
    "checker_limits",
    "comparison",
    "full_points",
    "functions",
    "ignore_prompts",
    "included",
    "interactive",
    "interactor",
    "light_tools",
    "output_validator",
    "python_packages",
    "scored",
    "trim_outputs",
)


def results_that_hold(
    runner: Runner, test_set: TestSet, language: str, earlier_set: TestSet, earlier: Judgement
) -> dict[int, TestResult]:
    """The earlier results that need no new run here, by the index of their test in `test_set`."""
    is_run_alike = (
        earlier.limits == runner.limits(test_set, language)
        and earlier.interpreter == runner.sandbox.toolchains.get(language)
        and all(
            getattr(test_set.package, name) == getattr(earlier_set.package, name)
            for name in DECIDING_FIELDS
        )
    )
    if not is_run_alike or not earlier.tests:
        return {}
    # A set may hold one test twice, and a program may have passed it only once.
    results: defaultdict[Hashable, deque[TestResult | None]] = defaultdict(deque)
    for key, result in zip(_keys(earlier_set), earlier.tests, strict=True):
        results[key].append(result)
    return {
        index: result
        for index, key in enumerate(_keys(test_set))
        if results[key] and (result := results[key].popleft())
    }


def _keys(test_set: TestSet) -> Iterator[Hashable]:
    """For each test, all that its own result depends on. Its name and its place do not matter."""
    package = test_set.package
    # A checker's score is stored as points of the test's group.
    worth = {
        group.name: (group.aggregation, group.max_score, group.test_score, group.most_points)
        for group in package.root.walk()
        if package.output_validator or package.interactor
    }
    for test in test_set.tests:
        data = test.input_hash, test.answer_hash
        yield data, test.checker_args, test.is_sample, worth.get(test.group)
