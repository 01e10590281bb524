"""What a learner is told about a failure, and what a problem lacks for telling more.

These are stored as JSON, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass
from typing import Literal

from pansa_problems.dialogues import Turn
from pansa_problems.limits import Limits
from pansa_problems.messages import Message, message
from pansa_problems.messages.documents import Sentence, Text
from pansa_problems.package import SAMPLE, Package
from pansa_problems.reports import Disagreement
from pansa_problems.results import CompileError
from pansa_problems.verdicts import Verdict


@dataclass(frozen=True)
class Hint:
    code: str  # such as "input-prompt"
    message: Text
    line: int | None = None


@dataclass(frozen=True)
class Difference:
    """Where the program's output first departs from the expected one, counted from 1."""

    line: int
    column: int


@dataclass(frozen=True)
class Counterexample:
    input: str
    expected: str
    actual: str
    verdict: Verdict
    difference: Difference | None = None
    traceback: str | None = None  # the program's own lines alone
    checker_message: str | None = None  # what the output validator wrote for the learner


@dataclass(frozen=True)
class HotLine:
    line: int
    share: float  # of the time, or of the memory allocated, from 0 to 1


@dataclass(frozen=True)
class GrowthPoint:
    size: int
    yours: int  # milliseconds or KiB, as the profile's `measure` says
    reference: int | None
    stopped: bool = False  # the run was cut short, so `yours` is a lower bound


@dataclass(frozen=True)
class Profile:
    measure: Literal["time", "memory"]
    hot_lines: tuple[HotLine, ...]
    growth: tuple[GrowthPoint, ...]
    size_name: str
    limit: int  # in the unit of the growth points
    summary: Text | None = None


@dataclass(frozen=True)
class Diagnosis:
    hints: tuple[Hint, ...] = ()
    counterexample: Counterexample | None = None
    profile: Profile | None = None
    inputs_tried: int = 0
    note: Text | None = None  # what was tried, or why nothing could be, where none was found
    from_hidden_test: bool = False  # anything above may then reveal that test
    disagreement: Disagreement | None = None  # for staff: the accepted programs differ on an input


@dataclass(frozen=True)
class Trial:
    """An unscored run of a source on one input: the learner's own, or a sample."""

    input: str
    verdict: Verdict | None  # None if it ended well and there is no answer to compare with
    stdout: str = ""
    stderr: str = ""
    time_ms: int | None = None
    memory_kib: int | None = None
    limits: Limits | None = None
    compile_error: CompileError | None = None
    expected: str | None = None
    difference: Difference | None = None
    input_error: Sentence | None = None  # the rule that the input breaks, in the validator's words
    hints: tuple[Hint, ...] = ()
    checker_message: str | None = None  # what the output validator wrote for the learner
    transcript: tuple[Turn, ...] | None = None  # of a sample of an interactive problem


@dataclass(frozen=True)
class Exposure:
    """A valid input on which accepted submissions fail."""

    input: str
    expected: str
    submissions: tuple[int, ...]


@dataclass(frozen=True)
class Lack:
    """One part that a problem does not have, and without which fewer failures are explained."""

    code: Literal["reference", "validator", "generator"]
    consequence: Sentence  # for learners
    remedy: Sentence  # for the problem's author


NO_NEW_INPUTS = message(
    "This problem is interactive, so it has no counterexamples, and no new inputs can be tried."
)
_NO_REFERENCE = Lack(
    "reference",
    message("This problem has no reference solution, so the answers to new inputs are not known."),
    message("Add an accepted solution, so that programs can be checked on new inputs."),
)
_NO_VALIDATOR = Lack(
    "validator",
    message(
        "This problem has no input validator, so only its own inputs can be shown, "
        "and none can be made smaller."
    ),
    message(
        "Add an input validator, so that failing inputs are made small, "
        "and new inputs are made by editing the samples."
    ),
)
_SKIPPED_VALIDATOR = Lack(
    "validator",
    message(
        "One of this problem's input validators cannot be run here, so only its own inputs "
        "can be shown, and none can be made smaller."
    ),
    message(
        "Rewrite the input validator that was skipped in a language that runs here, so that "
        "failing inputs are made small, and new inputs are made by editing the samples."
    ),
)
_NO_GENERATOR = Lack(
    "generator",
    message("This problem has no generator, so no random inputs can be made for it."),
    message(
        "Add a generator of random inputs, so that faults which the samples miss are found "
        "without a hidden test."
    ),
)


def can_check_new_inputs(package: Package) -> bool:
    """Whether an input that the problem did not supply can be validated and answered."""
    is_validated = bool(package.input_validators) and not package.has_skipped_validators
    return is_validated and package.reference is not None


def lacks(package: Package) -> tuple[Lack, ...]:
    """What the problem lacks for a full search, the most useful addition first."""
    if package.interactive:
        return ()  # no addition would allow a search
    found = []
    if package.reference is None:
        found.append(_NO_REFERENCE)
    if package.has_skipped_validators:
        found.append(_SKIPPED_VALIDATOR)
    elif not package.input_validators:
        found.append(_NO_VALIDATOR)
    if not package.has_generator:
        found.append(_NO_GENERATOR)
    return tuple(found)


def why_no_hunt(package: Package) -> Message | None:
    """Why accepted submissions cannot be searched on new inputs, or None if they can."""
    if package.interactive:
        return NO_NEW_INPUTS
    if package.reference is None:
        return _NO_REFERENCE.consequence
    has_samples = any(test.group == SAMPLE for test in package.tests)
    if not package.has_generator and not (has_samples and can_check_new_inputs(package)):
        return _NO_GENERATOR.consequence
    return None
