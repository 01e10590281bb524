"""What was measured and what was tried, in words.

Invariant: a sentence claims nothing that no run showed, and never casts doubt on the verdict.
"""

from collections.abc import Iterator, Sequence

from pansa_grader.diagnosis.search import Findings
from pansa_grader.diagnosis.sources import Source
from pansa_problems.diagnoses import GrowthPoint, lacks
from pansa_problems.messages import Message, joined, message
from pansa_problems.package import Package
from pansa_problems.quantities import mebibytes, milliseconds
from pansa_problems.verdicts import Verdict

# A shorter run is mostly the interpreter's start, and a ratio to it would be noise.
_LEAST_MS_FOR_A_RATIO = 8

SWITCHED_OFF = message(
    "Counterexamples are switched off for this problem, so none was searched for."
)
ANSWER_IN_DOUBT = message(
    "The problem's own solutions give different answers on an input that was found, "
    "so it is not shown. This is reported to the staff."
)


def search_note(findings: Findings, package: Package, verdict: Verdict) -> Message:
    """What a learner is told when the search found no counterexample."""
    if verdict in (Verdict.TLE, Verdict.MLE):
        outcome = message("The search for a wrong answer found no counterexample.")
    else:
        outcome = message(
            "Your program failed a test, but the search found no counterexample to show."
        )
    return joined([outcome, *_inputs_available(findings, package), *_outcomes(findings)])


def _inputs_available(findings: Findings, package: Package) -> Iterator[Message]:
    yield from (lack.consequence for lack in lacks(package))
    if not findings.inputs_tried:
        yield message("No input could be tried.")
    elif package.generator and findings.largest_size:
        yield message(
            "New inputs were made with %(bound)s; a larger or rarer one may show a fault.",
            bound=f"{package.generator.size_name} ≤ {findings.largest_size:,}",
        )
    elif Source.SEEDED in findings.sources:
        yield message("New inputs came from the problem's generator; a rarer one may show a fault.")
    elif Source.EDITED in findings.sources:
        yield message("New inputs were made by editing the samples, which finds only some faults.")
    elif not findings.failed:  # a sample that fails is shrunk, which makes other inputs
        yield message("Only samples could be tried.")


def _outcomes(findings: Findings) -> Iterator[Message]:
    """Sentences that together account for every input that was tried."""
    tried = findings.inputs_tried
    if tried:
        yield message(
            "Your program passed %(passed)s of the %(tried)s tried.",
            passed=f"{findings.passed:,}",
            tried=f"{tried:,}",
        )
    if findings.failed:
        yield message(
            "It failed on %(number)s, but no failure could be both confirmed and shown.",
            number=f"{findings.failed:,}",
        )
    if findings.disagreement:
        yield ANSWER_IN_DOUBT
    if findings.unfinished:
        yield message(
            "On %(number)s it was stopped before it finished.", number=f"{findings.unfinished:,}"
        )
    if (unchecked := tried - findings.passed - findings.failed - findings.unfinished) > 0:
        yield message(
            "On %(number)s the problem's checker failed, so the output was not checked.",
            number=f"{unchecked:,}",
        )


def growth_summary(measure: str, growth: Sequence[GrowthPoint], size_name: str) -> Message | None:
    """How the cost grew between the last two runs that finished, and what the last run cost."""
    if not growth:
        return None
    finished = [point for point in growth if not point.stopped]
    last = _at_size(measure, growth[-1], size_name)
    if len(finished) < 2 or (measure == "time" and finished[-2].yours < _LEAST_MS_FOR_A_RATIO):
        return joined(last)
    return joined([*_between(measure, finished[-2], finished[-1], size_name), *last])


def _between(
    measure: str, first: GrowthPoint, second: GrowthPoint, size_name: str
) -> Iterator[Message]:
    values = {
        "first": f"{size_name} = {first.size:,}",
        "second": f"{second.size:,}",
        "ratio": _ratio(first.yours, second.yours),
    }
    if measure == "time":
        yield message("From %(first)s to %(second)s yours took %(ratio)s times as long.", **values)
    else:
        yield message(
            "From %(first)s to %(second)s yours used %(ratio)s times as much memory.", **values
        )
    if first.reference and second.reference and first.reference >= _LEAST_MS_FOR_A_RATIO:
        ratio = _ratio(first.reference, second.reference)
        yield message("For the reference the factor was %(ratio)s.", ratio=ratio)


def _at_size(measure: str, point: GrowthPoint, size_name: str) -> Iterator[Message]:
    where, yours = f"{size_name} = {point.size:,}", _amount(measure, point.yours)
    if point.stopped:
        yield message(
            "At %(where)s yours was stopped unfinished, having used %(amount)s.",
            where=where,
            amount=yours,
        )
    else:
        yield message("At %(where)s yours used %(amount)s.", where=where, amount=yours)
    if point.reference is not None:
        yield message("The reference used %(amount)s.", amount=_amount(measure, point.reference))


def _ratio(before: int, after: int) -> str:
    ratio = after / max(before, 1)
    return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.1f}"


def _amount(measure: str, amount: int) -> Message:
    if measure == "memory":
        return message("%(amount)s of memory", amount=mebibytes(amount))
    return message("%(amount)s of CPU time", amount=milliseconds(amount))
