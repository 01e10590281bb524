"""What a zip of tests holds, whichever judge or teacher laid it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from pansa_problems.contents import Content
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.listing import some_of
from pansa_problems.messages import Message, message
from pansa_problems.package import Comparison, PackageError, Program, Protocol


@dataclass(frozen=True)
class ZipTest:
    name: str  # the input's path in the zip; the output's, if the test has no input
    input: Content
    output: Content | None  # None where a solution is to compute it
    is_sample: bool = False


@dataclass(frozen=True)
class ZipSubtask:
    """Tests that earn their points together or not at all."""

    points: Decimal
    tests: tuple[str, ...]  # by name
    requires: tuple[int, ...] = ()  # the indexes of earlier subtasks that must pass too


@dataclass(frozen=True)
class ZipStatement:
    path: str
    title: str | None  # the heading that the file opens with
    text: str  # the Markdown after that heading

    @property
    def likely_language(self) -> str:
        """Korean if a fair share of the letters are Hangul, and otherwise English."""
        hangul = sum("가" <= letter <= "힣" for letter in self.text)
        return "ko" if 10 * hangul > sum(map(str.isalpha, self.text)) else "en"


@dataclass(frozen=True, kw_only=True)
class Judging:
    """What another judge's settings file or a checker asks for. None is where it says nothing."""

    settings_path: str | None = None
    title: str | None = None
    time_limit_ms: int | None = None
    memory_mib: int | None = None
    comparison: Comparison | None = None
    checker_args: tuple[str, ...] = ()  # flags of the ICPC default validator
    checker_path: str | None = None
    checker_protocol: Protocol | None = None
    full_points: Decimal | None = None  # as in `Package`
    subtasks: tuple[ZipSubtask, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TestZip(Judging):
    tests: tuple[ZipTest, ...]  # in running order, samples first
    statements: Mapping[str, ZipStatement] = field(default_factory=dict)  # by language, or ""
    pictures: Mapping[str, Content] = field(default_factory=dict)  # by path from the statement
    checker: Program | None = None
    solution: Content | None = None
    solution_language: str = DEFAULT_LANGUAGE
    notes: tuple[Message, ...] = ()

    def check_outputs(self) -> None:
        """Refuse inputs that have no output. For callers with no solution to compute them."""
        if unanswered := [test.name for test in self.tests if test.output is None]:
            raise PackageError(no_output_for(unanswered))

    def with_samples(self, count: int) -> "TestZip":
        """This zip with its first `count` tests as samples, unless it names its own samples."""
        if count == 0 or any(test.is_sample for test in self.tests):
            return self
        if count == len(self.tests) == 1:
            note = message("the only test stays hidden, so the problem shows no sample")
            return replace(self, notes=(*self.notes, note))
        if not 0 < count < len(self.tests):
            raise PackageError(
                "the zip holds %(count)s tests and one must stay hidden, "
                "so the number of samples must be from 0 to %(most)s",
                count=len(self.tests),
                most=len(self.tests) - 1,
            )
        shown = [replace(test, is_sample=True) for test in self.tests[:count]]
        note = message(
            "no test is named as a sample, so these are shown to everyone: %(files)s",
            files=some_of([test.name for test in shown]),
        )
        return replace(self, tests=(*shown, *self.tests[count:]), notes=(*self.notes, note))


def no_output_for(inputs: list[str]) -> Message:
    return message("there is no output (.out or .ans) for %(files)s", files=some_of(inputs))
