"""A problem package, whichever format it was read from."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum

from pansa_problems.functions.portable.kinds import Function
from pansa_problems.included import Included
from pansa_problems.input_format import InputFormat
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.limits import LanguageLimits, LimitOverride, Limits
from pansa_problems.messages import Explained
from pansa_problems.messages.documents import Sentence, Text
from pansa_problems.quantities import rounded_score
from pansa_problems.verdicts import Verdict
from pansa_problems.words import Words

SAMPLE = "sample"
SECRET = "secret"
FULL_SCORE = Decimal(100)


class PackageError(Explained):
    """The package cannot be used; the message names the file and the cause."""


class Protocol(StrEnum):
    """How a checker, a validator or a generator is started, and how it gives its result."""

    ICPC = "icpc"
    TESTLIB = "testlib"


@dataclass(frozen=True)
class Program:
    """Source files in one language, of which `entry` is the one that is started.

    A compiler is given every file with an ending of that language. The other files are headers.
    """

    name: str  # its path in the package, or "main.py" for a learner's source
    files: Mapping[str, str]
    entry: str
    language: str = DEFAULT_LANGUAGE
    data_files: Mapping[str, bytes] = field(default_factory=dict)  # the rest of its folder
    calls: bool = False  # it is loaded as a module, and the calls in the input are made
    ignore_prompts: bool = False  # `input("...")` prints nothing
    python_packages: tuple[str, ...] = ()  # what it may import besides the standard library
    protocol: Protocol = Protocol.ICPC  # it means nothing for a solution
    driver: str | None = None  # an included file that is started instead, and calls `entry`

    @classmethod
    def from_source(
        cls, source: str, name: str = "main.py", language: str = DEFAULT_LANGUAGE
    ) -> "Program":
        entry = LANGUAGES[language].file_name
        return cls(name=name, files={entry: source}, entry=entry, language=language)


@dataclass(frozen=True)
class Requirement:
    """Verdicts that a solution may and must get on the tests that `tests` matches."""

    permitted: frozenset[Verdict]
    required: frozenset[Verdict]  # at least one test gets one of these; empty asks for nothing
    tests: str | None = None  # a glob of test or group names; None for all tests
    score: tuple[Decimal, Decimal] | None = None  # inclusive range
    for_time_limit: bool = True


@dataclass(frozen=True)
class Solution:
    """A program under `submissions/` and what is expected of it."""

    program: Program
    requirements: tuple[Requirement, ...]
    verdict: Verdict | None = None  # the exact verdict, where `pansa.yaml` gives one

    @property
    def must_pass(self) -> bool:
        return any(r.tests is None and r.permitted == {Verdict.AC} for r in self.requirements)


class Aggregation(StrEnum):
    PASS_FAIL = "pass-fail"  # the full score if every test passes
    SUM = "sum"
    MIN = "min"
    MAX = "max"
    AVERAGE = "avg"


@dataclass(frozen=True)
class Group:
    """Tests that are scored together. The root has no name and holds `sample` and `secret`."""

    name: str  # its path under `data/`
    max_score: Decimal
    aggregation: Aggregation = Aggregation.PASS_FAIL
    test_score: Decimal = Decimal(0)  # what an accepted test directly in the group is worth
    requires: tuple[str, ...] = ()  # groups that must pass for this one to be run and scored
    stops_on_failure: bool = True
    validator_args: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by program name
    checker_args: tuple[str, ...] = ()
    groups: tuple["Group", ...] = ()
    title: Text | None = None  # what its author calls this subtask
    most_points: Decimal | None = None  # that a checker may give a test, if not `test_score`
    all_must_pass: bool = False  # any failed test takes all of its points away

    def walk(self) -> Iterator["Group"]:
        """This group and all below it, in the order in which they run."""
        yield self
        for group in self.groups:
            yield from group.walk()

    def subtasks(self) -> list["Group"]:
        """Of the root: the groups directly in `secret`, or `secret` itself if it has none."""
        secret = [group for group in self.groups if group.name == SECRET]
        return [subtask for group in secret for subtask in group.groups or [group]]


@dataclass(frozen=True)
class PlannedTest:
    """A test as the package gives it: a file, or arguments for a generator.

    An exported package has both, and then the file is the test.
    """

    name: str  # its path under `data/`, without an ending
    group: str
    input_path: str | None = None
    answer_path: str | None = None  # None where the reference gives the answer
    generator_args: tuple[str, ...] | None = None
    small: bool = False  # within the independent solver's reach
    heavy: bool = False
    validator_args: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    checker_args: tuple[str, ...] = ()
    # The name of one of `seed_generators` or `single_generators`; None for `Package.generator`.
    generator: str | None = None


@dataclass(frozen=True)
class OutputExample:
    """An output that the package's comparison must accept, or must reject."""

    input_path: str
    answer_path: str
    output_path: str
    is_valid: bool
    validator_args: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    checker_args: tuple[str, ...] = ()


@dataclass(frozen=True)
class Generator:
    """`program SEED ARG...` prints one input, and the same one for the same arguments.

    `program SEED random SIZE` prints a varied input of at most that size, and
    `program SEED worst SIZE` the most costly kind of input of that size. In testlib's protocol
    the seed comes after the other arguments.
    """

    program: Program
    size_name: str  # what SIZE is called in the statement
    small_sizes: tuple[int, ...]  # rising; the independent solver is quick on these
    large_sizes: tuple[int, ...]  # rising, up to the constraints' maximum


class Comparison(StrEnum):
    """How output is compared with the answer where the package has no output validator."""

    LINES = "lines"  # line by line, without spaces at line ends and blank lines at the end
    JOINED_LINES = "joined_lines"  # likewise, but a line break and a space count as the same
    TOKENS = "tokens"  # the ICPC default validator, with each test's `checker_args`


@dataclass(frozen=True)
class Timing:
    """The margins between the time limit and the package's own solutions."""

    ac_to_time_limit: float = 2.0
    time_limit_to_tle: float = 1.5
    resolution_ms: int = 1000


@dataclass(frozen=True, kw_only=True)
class Package(Words):
    """A problem's words, and all that its tests are built and judged with.

    A built test set stores these fields as JSON. So a field may be added, with a default that keeps
    the earlier behaviour, but never renamed or removed.
    """

    time_limit_ms: int | None  # None where it is to be derived from the solutions
    memory_kib: int
    output_bytes: int
    root: Group
    tests: tuple[PlannedTest, ...]  # in running order, samples first
    scored: bool = False  # False for pass-fail problems, which are worth 100 or nothing
    timing: Timing = Timing()
    language_limits: Mapping[str, LimitOverride] = field(default_factory=dict)
    comparison: Comparison = Comparison.LINES
    output_validator: Program | None = None
    interactive: bool = False  # a submission talks to `interactor`, or else to `output_validator`
    interactor: Program | None = None  # testlib's kind: it writes a file that is checked as output
    input_validators: tuple[Program, ...] = ()
    has_skipped_validators: bool = False  # input validators that we cannot run
    invalid_inputs: tuple[str, ...] = ()  # paths of inputs that a validator must refuse
    invalid_input_args: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    output_examples: tuple[OutputExample, ...] = ()
    checker_limits: Limits | None = None  # the least that the output validator is given
    # The points from a testlib checker that stand for a test's whole score, such as 1 or 100.
    full_points: Decimal | None = None
    included: Mapping[str, Included] = field(default_factory=dict)  # by language
    source_bytes: int | None = None  # a longer submission does not compile
    full_score_accepts: bool = False  # AC even if a test that is worth nothing fails
    empty_output_ok: bool = False  # the author confirms that printing nothing may pass
    ignore_prompts: bool = False  # in submissions and in the package's own solutions
    python_packages: tuple[str, ...] = ()  # what its programs and submissions may import
    functions: tuple[Function, ...] = ()  # what learners write, if this is a function exercise
    generator: Generator | None = None
    seed_generators: tuple[Program, ...] = ()  # `program SEED` prints one input
    single_generators: tuple[Program, ...] = ()  # each prints one test, and takes no seed
    solvers_must_agree: bool = False  # every build compares all accepted solutions' outputs
    light_tools: bool = False  # compiling its generators and validators outlasts their runs
    trim_outputs: bool = False  # its checker was written for a judge that trims them
    input_format: InputFormat | None = None
    reference: Program | None = None
    independent: Program | None = None
    solutions: tuple[Solution, ...] = ()
    # A foreign jury's solution may miss its verdict on this machine; ours may not.
    strict: bool = True
    needs_pypy: bool = False  # its build found accepted Python that passes only under PyPy
    notes: tuple[Sentence, ...] = ()  # what was skipped while reading, and why

    @property
    def calls(self) -> bool:
        """Whether inputs are calls, one on each line, and outputs the values that they return."""
        return bool(self.functions)

    @property
    def has_generator(self) -> bool:
        """Whether the package can make new inputs, with or without a choice of their size."""
        return bool(self.generator or self.seed_generators)

    def as_solver(self, program: Program) -> Program:
        """The program, marked to be run in the way that this problem's solutions are."""
        if included := self.included.get(program.language):
            files, driver = included.beside(program.files, program.entry)
            data_files = {**program.data_files, **included.data_files}
            program = replace(program, files=files, data_files=data_files, driver=driver)
        return replace(
            program,
            calls=self.calls,
            ignore_prompts=self.ignore_prompts,
            python_packages=self.python_packages,
        )

    def submission(self, source: str, language: str) -> Program:
        return self.as_solver(Program.from_source(source, language=language))

    @property
    def max_score(self) -> Decimal:
        return rounded_score(self.root.max_score) if self.scored else FULL_SCORE

    def limits(self, time_limit_ms: int) -> LanguageLimits:
        """The limits, given the declared or derived time limit."""
        base = Limits(time_limit_ms, self.memory_kib, self.output_bytes)
        return LanguageLimits(base, self.language_limits)

    def with_reference(self, name: str | None) -> "Package":
        """This package with the solution of that name, if there is one, as its reference."""
        named = (solution.program for solution in self.solutions if solution.program.name == name)
        return replace(self, reference=next(named, None))

    def without(self, names: Container[str]) -> "Package":
        """This package without the input validators and solutions of these names."""
        validators = tuple(v for v in self.input_validators if v.name not in names)
        solutions = tuple(s for s in self.solutions if s.program.name not in names)
        candidates = (self.reference, *(s.program for s in solutions if s.must_pass))
        skips = len(validators) < len(self.input_validators)
        return replace(
            self,
            input_validators=validators,
            has_skipped_validators=self.has_skipped_validators or skips,
            invalid_inputs=() if skips else self.invalid_inputs,  # they may be meant for that one
            solutions=solutions,
            reference=next((p for p in candidates if p and p.name not in names), None),
        )

    def without_generated_data(self) -> "Package":
        """This package as it was before an export, so that a new seed gives new tests."""
        single = {program.name for program in self.single_generators}
        tests = (
            test
            if test.generator_args is None or test.generator in single
            else replace(test, input_path=None, answer_path=None)
            for test in self.tests
        )
        return replace(self, tests=tuple(tests))
