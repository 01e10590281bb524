"""A package's own programs: its generator, validators and solvers, each in a box of its own."""

import hashlib
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import astuple, dataclass, replace
from statistics import mode
from typing import Self

from pansa_grader import checkers, protocols
from pansa_grader.checkers import Checked
from pansa_grader.exercise_checks import check_generated, check_returns
from pansa_grader.idleness import has_idle_core
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, Build, Compiler, DoesNotCompile, RunFacts
from pansa_grader.tool_errors import ToolError, does_not_compile, how_it_ended
from pansa_grader.verdicts import failure
from pansa_problems.diagnoses import NO_NEW_INPUTS
from pansa_problems.functions.comparing import first_wrong
from pansa_problems.limits import Limits
from pansa_problems.messages import Explained, Message, message
from pansa_problems.package import SECRET, Comparison, Group, Package, Program, Protocol
from pansa_problems.testsets import TestCase, TestSet
from pansa_problems.verdicts import Verdict

__all__ = ["Case", "InvalidInput", "ProblemTools", "ToolError", "derive_seed", "with_line_end"]

# Time and memory are what the ICPC format promises to a validator.
_TOOL_LIMITS = Limits(time_ms=60_000, memory_kib=2048 * 1024, output_bytes=64 * 1024 * 1024)
# A default bound may well be too much for a teacher's function, who should hear of it soon.
_REFERENCE_CALLS_MS = 3000
# Generators that were written for other judges often read their seed into a 32-bit integer.
_SEED_BOUND = 10**9

ValidatorArgs = Mapping[str, tuple[str, ...]]


class InvalidInput(Explained):
    """The message is the rule that the input breaks, in the validator's words."""


@dataclass(frozen=True)
class Case:
    """An input with its answer."""

    input: bytes
    answer: bytes
    checker_args: tuple[str, ...]
    reference_ms: int = 0
    name: str = ""  # by which an author can find it again

    @classmethod
    def of_test(cls, test_set: TestSet, test: TestCase) -> Self:
        try:
            data, answer = test_set.data[test.input_hash], test_set.data[test.answer_hash]
        except KeyError:
            raise ToolError("Its data is missing.") from None
        return cls(data, answer, test.checker_args, name=test.name)


def derive_seed(seed: int, *labels: object) -> int:
    """A seed below 2**63 from which neither `seed` nor any other derived one can be told."""
    digest = hashlib.sha256("\0".join(map(str, (seed, *labels))).encode()).digest()
    return int.from_bytes(digest[:8]) >> 1


def with_line_end(data: bytes) -> bytes:
    """An input with its last line ended, as validators expect. No other byte is changed."""
    return data if not data or data.endswith(b"\n") else data + b"\n"


class ProblemTools:
    """Opens each program on first use. Whatever fails in one of them is a `ToolError`."""

    def __init__(self, runner: Runner, package: Package) -> None:
        self.runner = runner
        self.package = package
        self.limits = Limits(
            time_ms=max(_TOOL_LIMITS.time_ms, 2 * (package.time_limit_ms or 0)),
            memory_kib=max(_TOOL_LIMITS.memory_kib, package.memory_kib),
            output_bytes=max(_TOOL_LIMITS.output_bytes, package.output_bytes),
        ).scaled(runner.time_factor)
        asked = (package.checker_limits or _TOOL_LIMITS).scaled(runner.time_factor)
        self.checker_limits = Limits(*map(max, astuple(self.limits), astuple(asked)))
        self.reference_limits = replace(self.limits, output_bytes=package.output_bytes)
        if package.calls:
            time_ms = max(_REFERENCE_CALLS_MS, package.time_limit_ms or 0) * runner.time_factor
            self.reference_limits = replace(self.reference_limits, time_ms=round(time_ms))
        self.cpu_ms = 0  # of all runs so far, for budgets
        self._boxes: dict[tuple[str, str], Box] = {}
        self._ahead: dict[str, Future[None]] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._boxes.clear()
        self._stack.close()

    def run(
        self,
        program: Program,
        stdin: bytes,
        limits: Limits | None = None,
        *,
        args: Sequence[str] = (),
        files: Mapping[str, bytes] | None = None,
    ) -> RunFacts:
        box = self.box(program)
        facts = self.runner.run_once(box, stdin, limits or self.limits, args=args, files=files)
        self.cpu_ms += facts.cpu_ms
        return facts

    def generate(self, seed: int, args: Sequence[str]) -> bytes:
        if self.package.generator is None:
            raise ToolError("The package has no generator.")
        program = self.package.generator.program
        if program.protocol is Protocol.TESTLIB:
            args = (*args, str(seed % _SEED_BOUND))
        else:
            args = (str(seed), *args)
        facts = self.run(program, b"", args=args)
        if self.package.calls:
            check_generated(facts)
        return _ended_well(program, facts).stdout

    def generate_from_seed(self, program: Program, seed: int, args: Sequence[str] = ()) -> bytes:
        """The input that one of the package's `seed_generators` prints."""
        return self.output_of(program, (str(seed % _SEED_BOUND), *args))

    def output_of(self, program: Program, args: Sequence[str]) -> bytes:
        """What a program that reads no input prints."""
        return _ended_well(program, self.run(program, b"", args=args)).stdout

    def run_reference(self, data: bytes, limits: Limits | None = None) -> RunFacts:
        if self.package.interactive:
            raise ToolError(NO_NEW_INPUTS)
        if self.package.reference is None:
            raise ToolError("The package has no accepted solution to give the answer.")
        facts = self.run(self.package.reference, data, limits or self.reference_limits)
        if self.package.calls:
            check_returns(self.package.functions, data, facts)
        return _ended_well(self.package.reference, facts)

    def answer(self, data: bytes) -> bytes:
        return self.run_reference(data).stdout

    def case(self, data: bytes, group: Group, name: str = "") -> Case:
        """An input that `place` put in this group, answered by the reference."""
        facts = self.run_reference(data)
        return Case(data, facts.stdout, group.checker_args, facts.cpu_ms, name)

    def complaint(self, data: bytes, validator_args: ValidatorArgs | None = None) -> Message | None:
        """The first rule that the input breaks; without arguments, of the problem as a whole."""
        for validator in self.package.input_validators:
            args = (validator_args or {}).get(validator.name, ())
            if rule := self.complaint_of(validator, data, args):
                return rule
        return None

    def complaint_of(self, validator: Program, data: bytes, args: Sequence[str]) -> Message | None:
        """The rule by which this validator refuses the input, in each language that it gives."""
        return protocols.broken_rule(validator, self.run(validator, data, args=args))

    def place(self, data: bytes) -> Group:
        """The first secret group that takes this input, with the checker's arguments for it."""
        used = {test.group for test in self.package.tests if test.group.split("/")[0] == SECRET}
        groups = [group for group in self.package.root.walk() if group.name in used]
        are_alike = all(group.validator_args == groups[0].validator_args for group in groups)
        if are_alike or self.package.has_skipped_validators:
            groups = groups[-1:]  # nothing shows that the input fits an easier subtask
        rule = message("The problem has no secret tests.")
        for group in groups:
            if (broken := self.complaint(data, group.validator_args)) is None:
                return self._checked_like_its_tests(group)
            rule = broken
        raise InvalidInput(rule)

    def _checked_like_its_tests(self, group: Group) -> Group:
        """Each test may set a tolerance of its own, and a new input needs one too."""
        used = [test.checker_args for test in self.package.tests if test.group == group.name]
        return group if group.checker_args in used else replace(group, checker_args=mode(used))

    def check(self, output: bytes, case: Case) -> Checked:
        """Whether `output` is a right answer to the case."""
        if self.package.calls:
            wrong = first_wrong(self.package.functions, case.input, case.answer, output)
            return Checked(Verdict.WA if wrong else Verdict.AC)
        if checker := self.package.output_validator:
            facts = self._run_checker(checker, output, case)
            return protocols.checker_says(checker, facts, self.package)
        if self.package.comparison is Comparison.TOKENS:
            return Checked(checkers.compare_tokens(output, case.answer, case.checker_args))
        if self.package.comparison is Comparison.JOINED_LINES:
            return Checked(checkers.compare_joined_lines(output, case.answer))
        return Checked(checkers.compare_lines(output, case.answer))

    def _run_checker(self, checker: Program, output: bytes, case: Case) -> RunFacts:
        answer = case.answer
        if self.package.trim_outputs:
            output, answer = (b"\n".join(checkers.trimmed_lines(it)) for it in (output, answer))
        files = {"test.in": case.input, "test.ans": answer}
        if checker.protocol is Protocol.TESTLIB:
            stdin, args = b"", ("test.in", "test.out", "test.ans", *case.checker_args)
            files["test.out"] = output
        else:
            stdin, args = output, ("test.in", "test.ans", "./", *case.checker_args)
        return self.run(checker, stdin, self.checker_limits, args=args, files=files)

    def compile_ahead(self) -> None:
        """Have an idle core fill the cache with the programs that a build needs after its inputs.

        Whatever fails here fails again, and is reported, when the program is opened.
        """
        package, sandbox = self.package, self.runner.sandbox

        def compile_if_idle(program: Program) -> None:
            if has_idle_core():
                with sandbox.open(program, build=self._build_of(program)):
                    pass

        pool = ThreadPoolExecutor(1, "compiling-ahead")
        self._stack.callback(pool.shutdown, cancel_futures=True)
        for program in (*package.input_validators, package.output_validator, package.reference):
            if program and isinstance(sandbox.runtimes.get(program.language), Compiler):
                self._ahead[program.name] = pool.submit(compile_if_idle, program)

    def _build_of(self, program: Program) -> Build:
        """A solver is always optimized, since its time is measured."""
        package = self.package
        generators = (*package.seed_generators, *package.single_generators)
        tools = (*generators, *package.input_validators, package.output_validator)
        return Build.LIGHT if package.light_tools and program in tools else Build.JURY

    def box(self, program: Program) -> Box:
        """The program's box, which stays open until these tools are closed."""
        key = program.name, program.language
        if key not in self._boxes:
            scratch = program is self.package.output_validator or program is self.package.interactor
            if (ahead := self._ahead.get(program.name)) and not ahead.cancel():
                ahead.exception()  # waits for it
            try:
                build = self._build_of(program)
                opened = self.runner.sandbox.open(program, scratch=scratch, build=build)
                box = self._stack.enter_context(opened)
            except DoesNotCompile as refusal:
                raise ToolError(does_not_compile(program.name, refusal)) from None
            self._boxes[key] = box
        return self._boxes[key]


def _ended_well(program: Program, facts: RunFacts) -> RunFacts:
    if failure(facts):
        raise ToolError(how_it_ended(program.name, facts))
    return facts
