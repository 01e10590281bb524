"""How a learner is doing on one problem, and whether that is to be stuck. All of it is pure."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from pydantic import Field

from pansa_problems.verdicts import Verdict
from pansa_service.stuck.failures import Failure, Sameness, sameness
from pansa_service.views import View

STUCK_AFTER_ALIKE = 3
STUCK_AFTER_FAILURES = 6
STUCK_AFTER_MINUTES = 20
MAX_COMPARED = 20  # of a learner's latest failures on one problem
_MINUTES_FOR_A_FAILURE, _MOST_WEIGHED_MINUTES = 10, 60


class Sent(NamedTuple):
    id: int
    verdict: Verdict | None
    at: datetime


class Effort(View):
    """One learner's work on one problem."""

    submission: int = Field(description="The latest, or the first that was accepted")
    verdict: Verdict | None = Field(description="That submission's; null while it waits")
    failures: int = Field(description="In all, or before it was accepted")
    alike: int = Field(default=0, description=f"Of the last {MAX_COMPARED}, those in a row alike")
    same: Sameness | None = Field(default=None, description="What the last two have in common")
    minutes: int = Field(default=0, description="For which the last failure's cause has stood")
    stuck: bool = False

    @property
    def weight(self) -> float:
        """Orders those who are stuck. Time is capped, or whoever went home would come first."""
        waited = min(self.minutes, _MOST_WEIGHED_MINUTES) / _MINUTES_FOR_A_FAILURE
        return self.alike + (self.failures - self.alike) / 2 + waited


def failed(attempts: Sequence[Sent]) -> list[Sent]:
    """A judge error is not the learner's failure."""
    return [it for it in attempts if it.verdict not in (None, Verdict.AC, Verdict.JE)]


def to_compare(attempts: Sequence[Sent]) -> list[int]:
    """The submissions whose failures `effort_of` needs."""
    if any(it.verdict == Verdict.AC for it in attempts) or len(failures := failed(attempts)) < 2:
        return []
    return [it.id for it in failures[-MAX_COMPARED:]]


def effort_of(attempts: Sequence[Sent], known: Mapping[int, Failure], until: datetime) -> Effort:
    """`attempts` are in the order of sending. The minutes are counted up to `until`."""
    for place, sent in enumerate(attempts):
        if sent.verdict == Verdict.AC:
            before = len(failed(attempts[:place]))
            return Effort(submission=sent.id, verdict=sent.verdict, failures=before)
    last, failures = attempts[-1], failed(attempts)
    if not failures:
        return Effort(submission=last.id, verdict=last.verdict, failures=0)
    latest = known.get(failures[-1].id, Failure())
    shared: list[Sameness] = []
    for earlier in reversed(failures[-MAX_COMPARED:-1]):
        if not (same := sameness(latest, known.get(earlier.id, Failure()))):
            break
        shared.append(same)
    alike = len(shared) + 1
    minutes = max(0, (until - failures[-alike].at) // timedelta(minutes=1))
    return Effort(
        submission=last.id,
        verdict=last.verdict,
        failures=len(failures),
        alike=alike,
        same=shared[0] if shared else None,
        minutes=minutes,
        stuck=alike >= STUCK_AFTER_ALIKE
        or len(failures) >= STUCK_AFTER_FAILURES
        or minutes >= STUCK_AFTER_MINUTES,
    )
