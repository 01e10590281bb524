"""What judging a source found.

These are stored as JSON, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass
from decimal import Decimal

from pansa_problems.dialogues import Turn
from pansa_problems.limits import Limits
from pansa_problems.messages.documents import Text
from pansa_problems.verdicts import Verdict


@dataclass(frozen=True)
class CompileError:
    message: str
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class TestResult:
    verdict: Verdict
    time_ms: int
    memory_kib: int
    exception: str | None = None  # only ever a name from a fixed list of built-in exceptions
    stdout: str | None = None  # the start of it, kept for a failed sample alone
    stderr: str | None = None  # the end of it, likewise
    judge_message: str | None = None  # the output validator's, for staff: it may quote the test
    team_message: str | None = None  # the output validator's, kept for a sample alone
    # What the output validator gave an accepted test, in one of two ways; with neither, all of it.
    points: Decimal | None = None
    share: Decimal | None = None  # of the test's whole score; scoring turns it into `points`
    transcript: tuple[Turn, ...] | None = None  # in an interactive problem, for a sample alone


@dataclass(frozen=True)
class Subtask:
    name: str
    verdict: Verdict | None  # None if it was not run
    score: Decimal
    max_score: Decimal
    title: Text | None = None  # None in results that were stored under schema 0001


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    score: Decimal
    max_score: Decimal
    tests: tuple[TestResult | None, ...] = ()  # one for each test of the set; None if not run
    subtasks: tuple[Subtask, ...] = ()  # empty unless the problem is scored
    limits: Limits | None = None  # as applied, with the time factor
    interpreter: str | None = None  # such as "CPython 3.11.7"
    compile_error: CompileError | None = None
    judge_error: str | None = None  # for administrators: it may quote a hidden test
    shared_tests: int = 0  # how many of the tests ran beside others of this judging

    @property
    def time_ms(self) -> int | None:
        return max((test.time_ms for test in self.tests if test), default=None)

    @property
    def memory_kib(self) -> int | None:
        return max((test.memory_kib for test in self.tests if test), default=None)
