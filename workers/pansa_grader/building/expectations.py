"""Do a solution's results meet what its package expects? Nothing here starts a process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from pansa_grader.scoring import Results, group_score
from pansa_problems.globs import matches
from pansa_problems.messages import Message, joined, message, verbatim
from pansa_problems.package import Group, Requirement, Solution
from pansa_problems.quantities import SCORE_STEP
from pansa_problems.results import Judgement, TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

_OF_A_RUN = frozenset(Verdict) - {Verdict.CE, Verdict.JE}


@dataclass(frozen=True)
class Miss:
    """How a solution falls short of what its package expects."""

    message: Message
    test: str | None = None


def covered(requirement: Requirement, test_set: TestSet) -> list[int]:
    """The indices of the tests that the requirement speaks of."""
    glob = requirement.tests
    tests = enumerate(test_set.tests)
    return [index for index, test in tests if glob is None or matches(glob, test.name)]


def results_for(
    requirement: Requirement, test_set: TestSet, results: Results
) -> dict[str, TestResult]:
    """Of the covered tests that were run, by name."""
    indices = covered(requirement, test_set)
    return {test_set.tests[i].name: result for i in indices if (result := results[i])}


def must_be_quick(requirement: Requirement) -> bool:
    return requirement.for_time_limit and Verdict.TLE not in requirement.permitted


def must_be_slow(requirement: Requirement) -> bool:
    return requirement.for_time_limit and requirement.required == {Verdict.TLE}


def forbidden(solution: Solution, test_set: TestSet, results: Results) -> Miss | None:
    """The first result that is not permitted. No further run can make up for it."""
    for requirement in solution.requirements:
        for name, result in results_for(requirement, test_set, results).items():
            if result.verdict not in requirement.permitted:
                got = result.verdict + (f" ({result.exception})" if result.exception else "")
                return Miss(
                    message(
                        "It gets %(got)s, but may only get %(permitted)s.",
                        got=got,
                        permitted=_or(requirement.permitted),
                    ),
                    name,
                )
    return None


def lacks_required(requirement: Requirement, test_set: TestSet, results: Results) -> bool:
    got = {result.verdict for result in results_for(requirement, test_set, results).values()}
    return not _asks_nothing(requirement.required) and got.isdisjoint(requirement.required)


def _asks_nothing(required: frozenset[Verdict]) -> bool:
    return not required or required >= _OF_A_RUN


def first_miss(
    solution: Solution, test_set: TestSet, judgement: Judgement, results: Results
) -> Miss | None:
    """`judgement` is what a learner would get; `results` may hold tests beyond that."""
    if miss := forbidden(solution, test_set, results):
        return miss
    for requirement in solution.requirements:
        # Outputs that are all accepted still give WA, if the checker withholds some points.
        is_met_by_whole = requirement.tests is None and judgement.verdict in requirement.required
        if lacks_required(requirement, test_set, results) and not is_met_by_whole:
            required = _or(requirement.required)
            if glob := requirement.tests:
                return Miss(
                    message(
                        "No test in %(tests)s gives it %(required)s.", tests=glob, required=required
                    )
                )
            return Miss(message("No test gives it %(required)s.", required=required))
    tests = zip(test_set.tests, judgement.tests, strict=True)
    failed = next((t.name for t, result in tests if result and result.verdict != Verdict.AC), None)
    if solution.verdict and judgement.verdict is not solution.verdict:
        return Miss(
            message(
                "Its verdict is %(got)s, not %(expected)s.",
                got=judgement.verdict,
                expected=solution.verdict,
            ),
            failed,
        )
    wrong_scores = (m for r in solution.requirements for m in _wrong_scores(r, test_set, judgement))
    return next((Miss(wrong, failed) for wrong in wrong_scores), None)


def _wrong_scores(
    requirement: Requirement, test_set: TestSet, judgement: Judgement
) -> Iterator[Message]:
    if requirement.score is None:
        return
    low, high = requirement.score
    scores = {"": judgement.score}
    if requirement.tests is not None:
        scores = {
            group.name: group_score(test_set, group, judgement.tests)
            for group in _groups_named(requirement.tests, test_set.package.root)
        }
    for name, score in scores.items():
        if low - SCORE_STEP / 2 <= score <= high + SCORE_STEP / 2:
            continue
        both = {"got": score, "expected": _range(low, high)}
        if name:
            yield message("It scores %(got)s in %(group)s, not %(expected)s.", group=name, **both)
        else:
            yield message("It scores %(got)s, not %(expected)s.", **both)


def _groups_named(glob: str, parent: Group) -> Iterator[Group]:
    for group in parent.groups:
        yield from [group] if matches(glob, group.name) else _groups_named(glob, group)


def in_words(solution: Solution) -> Message:
    """What is expected of the solution as a whole, such as "TLE, score 100"."""
    whole = [requirement for requirement in solution.requirements if requirement.tests is None]
    permitted = _OF_A_RUN.intersection(*(requirement.permitted for requirement in whole))
    required = [r.required for r in solution.requirements if not _asks_nothing(r.required)]
    verdicts = {solution.verdict} if solution.verdict else permitted.intersection(*required[:1])
    scores = [message("score %(range)s", range=_range(*r.score)) for r in whole if r.score]
    allowed = message("anything") if verdicts == _OF_A_RUN else _or(verdicts)
    return joined([allowed, *scores[:1]], ", ")


def _or(verdicts: Iterable[Verdict]) -> Message:
    ordered = sorted(verdicts, key=list(Verdict).index)
    if len(ordered) < 2:
        return verbatim("".join(ordered))
    return message("%(some)s or %(last)s", some=_or(ordered[:-1]), last=ordered[-1])


def _range(low: Decimal, high: Decimal) -> Message:
    if low == high:
        return verbatim(f"{low:f}")
    return message("%(low)s to %(high)s", low=f"{low:f}", high=f"{high:f}")
