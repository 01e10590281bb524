"""The search for the smallest input on which a program is wrong.

Invariant: a counterexample is an input that the problem supplied or that its validator accepts. Its
answer is a stored one, or one that the problem's solutions agree on. The run shown with it is an
ordinary one under the real limits, made after the search, which failed.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from pansa_grader.diagnosis.agreement import Doubt, doubt_about
from pansa_grader.diagnosis.budget import Budget, BudgetSpent, Effort
from pansa_grader.diagnosis.cases import MAX_INPUT_BYTES, Cases, can_be_shown
from pansa_grader.diagnosis.shrinking import Declared, Lightest, Scale, count_cells, explore, shrink
from pansa_grader.diagnosis.sources import Fresh, Source, Sources
from pansa_grader.diagnosis.subject import Subject, is_stalled, is_wrong
from pansa_grader.evaluation import Evaluation
from pansa_grader.tools import Case
from pansa_problems.diagnoses import can_check_new_inputs
from pansa_problems.reports import Disagreement
from pansa_problems.testsets import content_hash
from pansa_problems.verdicts import Verdict

_SPARE_CELLS = 3  # a failure with no more than these beyond the least valid input is small enough
_RETRY_MS = 1000  # for other failing inputs, which may shrink further than the first
_RETRY_INPUTS = 60
_RETRY_FAILURES = 4
_EXPLORING_MS = 500
_EXPLORING_TRIES = 100
_CONFIRMING_RUNS = 6


@dataclass(frozen=True)
class Findings:
    """What a search tried and found."""

    counterexample: Evaluation | None = None
    stalled: Case | None = None  # the shortest input that the program did not finish
    inputs_tried: int = 0
    fresh_checked: int = 0  # the inputs, samples apart, on which it was seen to be right or wrong
    largest_size: int = 0  # of the inputs that were tried from a generator that takes a size
    sources: frozenset[Source] = frozenset()  # of the fresh inputs that were tried
    # How many of the inputs tried had each outcome. The checker failed on any that remain.
    passed: int = 0
    unfinished: int = 0
    failed: int = 0  # whether or not a second run confirmed it
    varies: bool = False  # two runs on one input differed
    disagreement: Disagreement | None = None  # among the problem's solutions, on a failing input


def search(
    subject: Subject, cases: Cases, on_samples: list[Evaluation], effort: Effort
) -> Findings:
    """Find a failure among the samples and fresh inputs, and shrink it."""
    sources = Sources(cases) if cases.tools.package.reference else None
    return _Search(subject, cases, effort, sources).run(on_samples)


def search_below(
    subject: Subject, cases: Cases, on_tests: list[Evaluation], effort: Effort
) -> Findings:
    """Shrink the failure among these evaluations, and try no input that is not made from it."""
    return _Search(subject, cases, effort, None).run(on_tests)


class _Search:
    def __init__(
        self, subject: Subject, cases: Cases, effort: Effort, sources: Sources | None
    ) -> None:
        self._subject, self._cases, self._effort, self._sources = subject, cases, effort, sources
        package = cases.tools.package
        self._may_shrink = can_check_new_inputs(package)
        self._declared = Declared.of(package.input_format)
        self._scale = Scale(self._declared.simplest_first)
        self._total = self._stage = subject.budget(effort.total_ms)
        self._verdicts: dict[str, Verdict] = {}  # by the input's hash
        self._failed: set[str] = set()
        self._failures: list[Evaluation] = []  # the lightest that can be shown, lightest first
        self._supplied: list[Evaluation] = []  # the failures on tests and generated inputs
        self._latest: Evaluation | None = None  # the last failure
        self._least_cells = MAX_INPUT_BYTES  # of any valid input
        self._findings = Findings()

    def run(self, on_tests: list[Evaluation]) -> Findings:
        for evaluation in on_tests:
            self._record(evaluation)
        self._supplied += filter(is_wrong, on_tests)
        with suppress(BudgetSpent):
            if self._latest is None and self._sources:
                inputs = self._sources.inputs(self._subject.budget(self._effort.search_ms))
                next(self._failing(islice(inputs, self._effort.most_inputs)), None)
            if self._latest and self._may_shrink:
                self._improve(self._shrink(self._latest.case.input))
        self._confirm()
        passed = {key for key, verdict in self._verdicts.items() if verdict is Verdict.AC}
        samples = {content_hash(case.input) for case in self._cases.samples}
        return replace(
            self._findings,
            inputs_tried=len(self._verdicts),
            fresh_checked=len((passed | self._failed) - samples),
            passed=len(passed),
            failed=len(self._failed),
        )

    def _failing(self, inputs: Iterator[Fresh]) -> Iterator[bytes]:
        """Run the program on each new input, and give those on which it fails."""
        schedule = self._sources.schedule if self._sources else None
        for source, data in inputs:
            if len(data) > MAX_INPUT_BYTES and not self._may_shrink:
                continue
            tried, before = len(self._verdicts), self._findings
            fails = self._fails(data)
            if len(self._verdicts) == tried:
                continue
            size = 0
            if schedule and source is Source.SIZED:
                size = schedule.current_size
                if self._findings.unfinished > before.unfinished:
                    schedule.stalled()
            largest, sources = max(before.largest_size, size), before.sources | {source}
            self._findings = replace(self._findings, largest_size=largest, sources=sources)
            if fails and self._latest:
                if source is not Source.EDITED:
                    self._supplied.append(self._latest)
                yield data

    def _shrink(self, data: bytes) -> Lightest:
        return shrink(
            data,
            self._cases.is_valid,
            self._fails,
            declared=self._declared,
            samples=[case.input for case in self._cases.samples],
            check_budget=self._check_budget,
        )

    def _improve(self, best: Lightest) -> None:
        """If shrinking stuck on a large input, shrink other failures, then try random edits."""
        if self._sources and not self._is_small_enough():
            generator = self._cases.tools.package.generator
            largest = max(
                [self._findings.largest_size, *(generator.small_sizes if generator else ())]
            )
            self._stage = self._subject.runner.budget(_RETRY_MS)
            inputs = islice(self._sources.small_inputs(largest, self._stage), _RETRY_INPUTS)
            with suppress(BudgetSpent):
                for data in islice(self._failing(inputs), _RETRY_FAILURES):
                    best = min(best, self._shrink(data), key=lambda each: each.weight)
                    if self._is_small_enough():
                        return
        if not (self._sources and self._is_small_enough()):  # a hidden test has no other source
            self._stage = self._subject.runner.budget(_EXPLORING_MS)
            explore(best, Random(self._cases.seed), _EXPLORING_TRIES)

    def _is_small_enough(self) -> bool:
        most = self._least_cells + _SPARE_CELLS
        return bool(self._failures) and count_cells(self._failures[0].case.input) <= most

    def _budget(self) -> Budget:
        """The time that is left once some is kept for the confirming run."""
        last = self._latest.facts.cpu_ms if self._latest else self._total.left_ms / 2
        return min(self._stage, self._total.less(last), key=lambda budget: budget.left_ms)

    def _check_budget(self) -> None:
        self._budget().check()

    def _fails(self, data: bytes) -> bool:
        if (key := content_hash(data)) not in self._verdicts:
            self._check_budget()
            if case := self._cases.answered(data):
                self._record(self._subject.briefly(case, self._budget()))
        return key in self._failed

    def _record(self, evaluation: Evaluation) -> None:
        data = evaluation.case.input
        self._verdicts[key := content_hash(data)] = evaluation.verdict
        self._least_cells = min(self._least_cells, count_cells(data))
        if is_wrong(evaluation):
            self._failed.add(key)
            self._latest = evaluation
            self._failures = self._to_confirm([*self._failures, evaluation])
        if is_stalled(evaluation):
            cases = filter(None, (self._findings.stalled, evaluation.case))
            self._findings = replace(
                self._findings,
                stalled=min(cases, key=lambda case: len(case.input)),
                unfinished=self._findings.unfinished + 1,
            )

    def _to_confirm(self, failures: list[Evaluation]) -> list[Evaluation]:
        """The few lightest of these failures that can be shown, lightest first."""
        shown = [failure for failure in failures if can_be_shown(failure.case.input)]
        shown.sort(key=lambda failure: self._scale.weight(failure.case.input))
        return shown[:_CONFIRMING_RUNS]

    def _confirm(self) -> None:
        """Confirm the lightest failure; if its answer is in doubt, one of the problem's own.

        Shrinking may have left what the statement allows. Solutions that agree on a neighbouring
        input may then do so by chance, so no other input of our own making is shown.
        """
        supplied = self._to_confirm(self._supplied)
        doubt = self._confirm_one_of(self._failures)
        if doubt and not doubt.reference_varies:
            doubt = self._confirm_one_of(supplied)
        if doubt:
            self._confirm_one_of([failure for failure in supplied if failure.case.name])

    def _confirm_one_of(self, failures: list[Evaluation]) -> Doubt | None:
        """Run the first failure again. If chance lets it pass, the next is tried."""
        for number, earlier in enumerate((failures * _CONFIRMING_RUNS)[:_CONFIRMING_RUNS]):
            if number and self._total.left_ms < earlier.facts.cpu_ms:
                break
            is_stored = bool(earlier.case.name)
            if not is_stored and (doubt := doubt_about(self._cases.tools, earlier.case)):
                disagreement = self._findings.disagreement or doubt.disagreement
                self._findings = replace(self._findings, disagreement=disagreement)
                return doubt
            last = self._subject.as_judged(earlier.case)
            if not is_stalled(last) and last.facts.stdout != earlier.facts.stdout:
                self._findings = replace(self._findings, varies=True)
            if is_wrong(last):
                self._findings = replace(self._findings, counterexample=last)
                break
        return None
