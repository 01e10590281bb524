"""`pansa.yaml`: what Pansa adds to the format. Unlike in `problem.yaml`, no key may be unknown."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    field_validator,
    model_validator,
)

from pansa_problems.documents import BadValue, Section, read_yaml, validate
from pansa_problems.input_format import InputFormat, Integers, Table
from pansa_problems.labels import EASIEST, HARDEST
from pansa_problems.languages import LANGUAGES
from pansa_problems.limits import LimitOverride
from pansa_problems.messages import Message, message, verbatim
from pansa_problems.package import Comparison, Protocol
from pansa_problems.python_packages import fault_in_list
from pansa_problems.reader.metadata import MemoryMiB, Seconds, Title
from pansa_problems.verdicts import Verdict
from pansa_problems.wordings import worded

PANSA_YAML = "pansa.yaml"
# The keys with which a package that gains this file is judged as it was without it.
AS_WITHOUT_IT: Mapping[str, Any] = {"comparison": "tokens", "strict": False}
MAX_TESTS = 10_000
MAX_GENERATORS = 100  # under `generators`, and again as the `program`s of tests
TOO_MANY_TESTS = message("there are more than %(most)s tests", most=MAX_TESTS)

_Alias = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=64)]
_Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_-]*$", max_length=64)]
_Path = Annotated[str, AfterValidator(lambda path: path.rstrip("/"))]
_Title = Annotated[Title, StringConstraints(min_length=1)]
_Wordings = Annotated[dict[str, _Title], Field(min_length=1)]
_Sizes = Annotated[tuple[Annotated[int, Field(ge=0)], ...], Field(max_length=50)]
_Count = Annotated[Annotated[int, Field(ge=0)] | str, Field(union_mode="left_to_right")]


class _Closed(Section):
    model_config = ConfigDict(extra="forbid")


class _LanguageLimits(_Closed):
    time_limit: Seconds | None = None
    memory: MemoryMiB | None = None


class GeneratorSettings(_Closed):
    program: str
    size: str = "N"
    small_sizes: _Sizes = ()
    large_sizes: _Sizes = ()

    @field_validator("small_sizes", "large_sizes")
    @classmethod
    def _rising(cls, sizes: tuple[int, ...]) -> tuple[int, ...]:
        if list(sizes) != sorted(set(sizes)):
            raise BadValue("the sizes must rise")
        return sizes


class Recipe(_Closed):
    """`count` tests that one generator makes from the same arguments."""

    name: _Name
    generator: _Path | None = None  # one of `generators`, in place of the main one
    program: _Path | None = None  # prints this one test, and gets no seed
    args: tuple[str, ...] = ()
    count: Annotated[int, Field(ge=1, le=MAX_TESTS)] = 1
    small: bool = False
    heavy: bool = False

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.program and (self.generator or self.count > 1):
            raise BadValue("a test with a `program` takes no `generator` and no `count`")
        return self


class _TableShape(_Closed):
    rows: _Count
    columns: _Count
    characters: Annotated[str, StringConstraints(min_length=1)] | None = None


class _InputPart(_Closed):
    integers: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    table: _TableShape | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.integers is None) == (self.table is None):
            raise BadValue("give either `integers` or `table`")
        return self


class Protocols(_Closed):
    """None leaves it to the program's source."""

    output_validator: Protocol | None = None
    input_validators: Protocol | None = None
    generator: Protocol = Protocol.ICPC
    full_points: Annotated[Decimal, Field(gt=0, le=1_000_000)] | None = None


class Additions(_Closed):
    aliases: Annotated[tuple[_Alias, ...], Field(max_length=20)] = ()
    difficulty: Annotated[int, Field(ge=EASIEST, le=HARDEST)] | None = None
    comparison: Comparison | None = None
    protocols: Protocols = Protocols()
    interactor: _Path | None = None
    reference: str | None = None
    independent: str | None = None
    limits: dict[str, _LanguageLimits] = Field(default_factory=dict)
    verdicts: dict[str, Verdict] = Field(default_factory=dict)
    generator: GeneratorSettings | None = None
    generators: Annotated[tuple[_Path, ...], Field(max_length=MAX_GENERATORS)] = ()
    tests: dict[str, tuple[Recipe, ...]] = Field(default_factory=dict)
    input: tuple[_InputPart, ...] = ()
    subtasks: dict[str, _Wordings | _Title] = Field(default_factory=dict)
    empty_output_ok: bool = False
    ignore_prompts: bool = False
    calls: bool = False
    python_packages: tuple[str, ...] = ()
    strict: bool = True
    solvers_must_agree: bool = False
    light_tools: bool = False
    trim_outputs: bool = False

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if fault := next(self._faults(), None):
            raise BadValue(fault)
        return self

    def _faults(self) -> Iterator[Message]:
        for language in self.limits.keys() - LANGUAGES.keys():
            yield message(
                "limits: `%(language)s` is none of %(known)s",
                language=language,
                known=", ".join(LANGUAGES),
            )
        if self.calls and (self.comparison or self.input or not self.reference):
            yield message("`calls` needs a `reference`, and takes no `comparison` and no `input`")
        yield from self._faults_in_tests()
        if fault := fault_in_list(self.python_packages):
            yield fault
        known: set[str] = set()
        for part in self.input:
            known.update(part.integers or ())
            for count in (part.table.rows, part.table.columns) if part.table else ():
                if isinstance(count, str) and count not in known:
                    yield message(
                        "input: `%(name)s` is not among the integers read before the table",
                        name=count,
                    )

    def _faults_in_tests(self) -> Iterator[Message]:
        recipes = [recipe for recipes in self.tests.values() for recipe in recipes]
        for recipe in recipes:
            if not (recipe.generator or recipe.program or self.generator):
                yield message("`tests` needs a `generator`")
            if recipe.generator and recipe.generator not in self.generators:
                yield message("tests: %(path)s is not among `generators`", path=recipe.generator)
            if recipe.program in self.generators:
                yield message(
                    "tests: %(path)s takes a seed, so name it as the test's `generator`",
                    path=recipe.program,
                )
        if sum(recipe.count for recipe in recipes) > MAX_TESTS:
            yield TOO_MANY_TESTS
        if len(self.single_generators) > MAX_GENERATORS:
            yield message("tests: there are more than %(most)s `program`s", most=MAX_GENERATORS)

    @property
    def single_generators(self) -> list[str]:
        """The paths of the programs that print one test each."""
        paths = (recipe.program for recipes in self.tests.values() for recipe in recipes)
        return list(dict.fromkeys(filter(None, paths)))

    @property
    def input_format(self) -> InputFormat | None:
        parts = (
            Table(**part.table.model_dump()) if part.table else Integers(part.integers or ())
            for part in self.input
        )
        return tuple(parts) or None

    @property
    def subtask_titles(self) -> dict[str, Message]:
        """By the group's name."""
        return {
            group: worded(title) if isinstance(title, dict) else verbatim(title)
            for group, title in self.subtasks.items()
        }

    @property
    def language_limits(self) -> dict[str, LimitOverride]:
        return {
            language: LimitOverride(
                time_ms=round(limits.time_limit * 1000) if limits.time_limit else None,
                memory_kib=limits.memory * 1024 if limits.memory else None,
            )
            for language, limits in self.limits.items()
        }


def read_additions(files: Mapping[str, bytes]) -> Additions:
    return _parsed(files.get(PANSA_YAML, b""))


@lru_cache(16)  # importing a package asks four times, and a collection has thousands
def _parsed(data: bytes) -> Additions:
    return validate(Additions, PANSA_YAML, read_yaml({PANSA_YAML: data}, PANSA_YAML))
