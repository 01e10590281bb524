"""The inputs by which a class's programs are compared, and what each program does on them.

These are stored as JSON, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from pansa_problems.testsets import content_hash
from pansa_problems.verdicts import Verdict

Origin = Literal["sample", "fresh", "hidden"]
Failure = tuple[str, str]  # a probe's key, and a symptom or a deviation


class Deviation(StrEnum):
    """How a wrong result relates to the expected one. Different results can deviate alike."""

    ORDER = "order"  # the same items in another order
    MISSING = "missing"  # an expected item is lacking; others may be repeated in its place
    EXTRA = "extra"  # all the expected items, and more
    TYPE = "type"  # a function's value that its signature does not allow


@dataclass(frozen=True)
class Probe:
    """An input that every program is run on: a sample, or somebody's counterexample."""

    input: str
    origin: Origin = "fresh"  # `hidden` if it was made from a hidden test
    answer: str | None = None  # None if the test set gives it none that can be relied on
    checker_args: tuple[str, ...] = ()
    reference_ms: int = 0

    @property
    def key(self) -> str:
        return content_hash(self.input.encode())[:16]


@dataclass(frozen=True)
class Behaviour:
    """What a program did on a probe."""

    verdict: Verdict
    symptom: str = ""  # the same for runs that fail alike; empty unless the run proves a failure
    actual: str = ""  # the start of a wrong output
    exception: str | None = None
    deviation: Deviation | None = None


@dataclass(frozen=True)
class Observations:
    """All that is known of one source under one test set."""

    behaviours: dict[str, Behaviour] = field(default_factory=dict)  # by the probe's key
    searched: bool = False  # for a counterexample of its own
    compiles: bool = True

    @property
    def failures(self) -> frozenset[Failure]:
        """The key of each probe that it fails, with the symptom."""
        return frozenset((key, it.symptom) for key, it in self.behaviours.items() if it.symptom)

    @property
    def deviations(self) -> frozenset[Failure]:
        """The key of each probe on which its result has a deviation, with that."""
        found = ((key, it.deviation) for key, it in self.behaviours.items())
        return frozenset((key, deviation.value) for key, deviation in found if deviation)


@dataclass
class Specimen:
    """A source in a survey. The survey adds what it sees to `seen`."""

    source: str
    language: str
    seen: Observations
    needs_group: bool = True  # so it may get a search; not if it is accepted, or was replaced
    has_counterexample: bool = False  # from its own diagnosis
    failed_test: int | None = None  # the number of a hidden test that it got wrong, from 1
