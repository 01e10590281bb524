"""Why a program is too slow or too large: how its cost grows, and which lines it goes to."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pansa_grader.diagnosis.budget import Budget
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.experiments import checked_hints, speedup_hints
from pansa_grader.diagnosis.subject import Subject
from pansa_grader.diagnosis.summaries import growth_summary
from pansa_grader.languages import TOOLKITS
from pansa_grader.languages.toolkit import Cost
from pansa_grader.sandbox import Ending, RunFacts
from pansa_grader.tools import Case, ToolError
from pansa_grader.verdicts import failure
from pansa_problems.diagnoses import GrowthPoint, Hint, HotLine, Profile
from pansa_problems.verdicts import Verdict

_GROWTH_MS = 8000  # no larger size is begun after this
_GROWTH_RUN_MS = 3000
_SAMPLED_RUN_MS = 1500
_DRAWS = 12  # from each generator that takes only a seed
_LENGTH = "bytes"  # stands for the size of such a generator's inputs
_WORTH_SAMPLING_MS = 200
_WORTH_SAMPLING_SHARE = 0.25  # of the memory limit

Measure = Literal["time", "memory"]


@dataclass(frozen=True)
class _Measurement:
    size: int
    input: bytes
    yours: RunFacts
    reference: RunFacts | None

    @property
    def stopped(self) -> bool:
        return failure(self.yours) is not None


def explain_cost(
    subject: Subject,
    cases: Cases,
    measure: Measure,
    stalled: Case | None,
    offered: Collection[str] | None,
    *,
    growth: bool = True,
) -> tuple[Profile | None, list[Hint]]:
    """Measure how the cost grows, find the lines that it goes to, and try a usual remedy.

    `stalled` is a case that the program did not finish. It is profiled if no size is costly, or
    without `growth`.
    """
    measurements = list(_measure_growth(subject, cases)) if growth else []
    if not cases.tools.package.generator and not _costly_input(
        measurements, measure, subject.limits.memory_kib
    ):
        measurements = []  # a generator that takes no size often makes only small inputs
    hints = []
    if measure == "time" and measurements:
        hints = speedup_hints(subject, measurements[-1].input, measurements[-1].yours, offered)
    elif measure == "time" and stalled:
        slow = subject.run(stalled.input, subject.runner.scaled(_GROWTH_RUN_MS))
        hints = speedup_hints(subject, stalled.input, slow, offered)
    elif measurements and measurements[-1].yours.ending is Ending.MEMORY_LIMIT:
        full = measurements[-1].input  # perhaps by endless recursion, which the checks can tell
        hints = checked_hints(subject.runner, subject.program, subject.limits, full, None)
    return _profile(subject, cases, measure, stalled, measurements), hints


def _profile(
    subject: Subject,
    cases: Cases,
    measure: Measure,
    stalled: Case | None,
    measurements: list[_Measurement],
) -> Profile | None:
    limits = subject.limits
    costly = _costly_input(measurements, measure, limits.memory_kib)
    stdin = costly.input if costly else stalled.input if stalled else None
    hot_lines: tuple[HotLine, ...] = ()
    if stdin is not None:
        waited = costly is not None and costly.yours.ending is Ending.WALL_LIMIT
        cost: Cost = "waiting" if waited and measure == "time" else measure
        is_whole = measure == "memory" or (costly is not None and not costly.stopped)
        time_ms = subject.runner.scaled(_GROWTH_RUN_MS if is_whole else _SAMPLED_RUN_MS)
        brief = replace(limits, time_ms=min(time_ms, limits.time_ms))
        toolkit = TOOLKITS[subject.program.language]
        hot_lines = toolkit.hot_lines(subject.runner, subject.program, stdin, brief, cost)
    if not hot_lines and not measurements:
        return None
    generator = cases.tools.package.generator
    size_name = generator.size_name if generator else _LENGTH if measurements else ""
    growth = tuple(_point(measurement, measure) for measurement in measurements)
    limit = limits.time_ms if measure == "time" else limits.memory_kib
    summary = growth_summary(measure, growth, size_name)
    return Profile(measure, hot_lines, growth, size_name, limit, summary)


def _measure_growth(subject: Subject, cases: Cases) -> Iterator[_Measurement]:
    """Plain runs, with no sampler to slow them, up to the first that has to be stopped."""
    budget = subject.runner.budget(_GROWTH_MS)
    for size, data in _growing_inputs(cases, budget):
        if budget.left_ms <= 0:
            return
        if data is None or not cases.is_valid(data):
            continue
        facts = subject.run(data, subject.runner.scaled(_GROWTH_RUN_MS))
        if failure(facts) in (Verdict.RE, Verdict.OLE):
            return  # it broke off, so this is not what the size costs
        try:
            reference = cases.tools.run_reference(data)
        except ToolError:
            reference = None
        yield _Measurement(size, data, facts, reference)
        if failure(facts):
            return


def _growing_inputs(cases: Cases, budget: Budget) -> Iterator[tuple[int, bytes | None]]:
    """The costliest input of each size; with no sizes, inputs that at least double in length."""
    package = cases.tools.package
    if generator := package.generator:
        for size in sorted({*generator.small_sizes[-1:], *generator.large_sizes}):
            if budget.left_ms > 0:
                yield _costliest(cases, size)
        return
    drawing = budget.less(budget.left_ms / 2)
    drawn = [
        data
        for number in range(_DRAWS)
        for program in package.seed_generators
        if drawing.left_ms > 0
        and (data := cases.draw(program, number))
        and not cases.is_hidden_test(data, program)
    ]
    chosen: list[bytes] = []
    for data in sorted(drawn, key=len, reverse=True):
        if not chosen or 2 * len(data) <= len(chosen[-1]):
            chosen.append(data)
    yield from ((len(data), data) for data in reversed(chosen))


def _costliest(cases: Cases, size: int) -> tuple[int, bytes | None]:
    """A size and its costliest input; one size less, if that input is a hidden test."""
    for tried in (size, max(size - 1, 1)):
        data = cases.generate("worst", tried, 1)
        if data is None or not cases.is_hidden_test(data):
            return tried, data
    return size, None


def _costly_input(
    measurements: list[_Measurement], measure: Measure, memory_kib: int
) -> _Measurement | None:
    last = measurements[-1] if measurements else None
    if measure == "memory":
        is_large = last and last.yours.memory_kib >= _WORTH_SAMPLING_SHARE * memory_kib
        return last if last and (is_large or last.stopped) else None
    # A whole run shows every phase of the program, and a stopped one only the first. But a whole
    # run that is no slower than the smallest size's shows only what the program always does.
    long_enough = [
        m for m in measurements if not m.stopped and m.yours.cpu_ms >= _WORTH_SAMPLING_MS
    ]
    if long_enough and long_enough[-1].yours.cpu_ms >= 2 * measurements[0].yours.cpu_ms:
        return long_enough[-1]
    return last if last and (last.stopped or long_enough) else None


def _point(measurement: _Measurement, measure: Measure) -> GrowthPoint:
    def amount(facts: RunFacts) -> int:
        return facts.cpu_ms if measure == "time" else facts.memory_kib

    reference = amount(measurement.reference) if measurement.reference else None
    return GrowthPoint(measurement.size, amount(measurement.yours), reference, measurement.stopped)
