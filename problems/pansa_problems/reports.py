"""What building and checking a test set found.

These are stored as JSON, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from pansa_problems.messages.documents import Sentence
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict

# The code of the finding that a program which prints nothing is accepted. An author may confirm it.
EMPTY_OUTPUT_PASSES = "empty_output_passes"
# The code of the finding that accepted solutions, or one and a stored answer, differ on an input.
ANSWERS_DISAGREE = "answers_disagree"


class Checks(StrEnum):
    QUICK = "quick"  # inputs are valid and the samples give their answers
    FULL = "full"  # the whole gate
    MUTANTS = "mutants"  # the whole gate and the mutation score


class Severity(StrEnum):
    ERROR = "error"  # the set cannot be used
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Progress:
    # In a build: "generate", "validate", "answer", "time-limit", "cross-check", "solutions",
    # "mutants" and "search", in that order; those that are not needed are left out.
    step: str
    done: int
    total: int


@dataclass(frozen=True)
class Side:
    """One party to a disagreement, and what it takes the answer to be."""

    source: str  # the path of a program, or of a stored answer; empty for a submission
    output: str  # its start
    submission: int | None = None  # the id, where the side is a learner's program
    has_output: bool = True  # false, with an empty `output`, where that was not kept


@dataclass(frozen=True)
class Disagreement:
    """A valid input whose answer is in doubt. The first side is the one that grades."""

    input: str  # its start
    sides: tuple[Side, ...]
    is_cut: bool = False  # the input is longer than what is kept of it


@dataclass(frozen=True)
class Finding:
    severity: Severity
    message: Sentence
    test: str | None = None
    program: str | None = None
    code: str | None = None  # a stable name, for a finding that a page or a client acts on
    disagreement: Disagreement | None = None  # with the code `answers_disagree`


@dataclass(frozen=True)
class SolutionRow:
    """One row of the grid of programs by tests."""

    program: str
    expected: Sentence  # in words, such as "TLE, score 100"
    verdict: Verdict
    score: Decimal
    as_expected: bool
    tests: tuple[TestResult | None, ...]
    under_pypy: bool = False  # these are its results there, as it missed its verdict under CPython


@dataclass(frozen=True)
class Survivor:
    program: str
    diff: str
    gap_input: str | None = None  # a fresh input on which it differs from the reference


@dataclass(frozen=True)
class MutationScore:
    mutants: int
    killed: int
    survivors: tuple[Survivor, ...]


@dataclass(frozen=True)
class Report:
    checks: Checks
    passed: bool
    findings: tuple[Finding, ...] = ()
    tests: tuple[str, ...] = ()  # names: the columns of the grid
    solutions: tuple[SolutionRow, ...] = ()
    cross_checked: int = 0  # inputs on which the reference and the independent solver agree
    mutation: MutationScore | None = None
    duration_ms: int = 0
