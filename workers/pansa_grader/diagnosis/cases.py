"""Inputs that a learner may see, with their answers.

Invariant: of a test set's tests this module reads the samples alone. Every other input is made by a
generator from the given seed, or is given to it. Of hidden tests it knows only the hashes, so as to
hold back a generator's output that is one of them.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from pansa_grader.tools import Case, InvalidInput, ProblemTools, ToolError, derive_seed
from pansa_problems.package import Group, Program
from pansa_problems.testsets import TestSet, content_hash

MAX_INPUT_BYTES = 1024 * 1024  # a counterexample's input is shown whole
_REMEMBERED_BYTES = 128 * 1024  # of an input that is kept with its answer
_CHANCE_BYTES = 24  # an input this short can equal a hidden test by chance
_SEEDS_COMPARED = 4
# A validator may never end on a malformed input, and a diagnosis has only seconds.
_TOOL_MS = 5000

Mode = Literal["random", "worst", "boundary"]  # the last is only a function exercise's


def samples(test_set: TestSet) -> list[Case]:
    return [Case.of_test(test_set, test) for test in test_set.tests if test.is_sample]


class Cases:
    """Makes, validates and answers each input once, however many programs are tried on it.

    An input on which a program of the package fails is left out, as it can prove nothing. The
    tools' time limits are lowered to suit a search.
    """

    def __init__(self, tools: ProblemTools, test_set: TestSet, seed: int) -> None:
        self.tools = tools
        self.samples = samples(test_set)
        self.seed = seed
        self._hidden = {test.input_hash for test in test_set.tests if not test.is_sample}
        self._hidden -= {test.input_hash for test in test_set.tests if test.is_sample}
        self._generated: dict[tuple[object, ...], bytes | None] = {}
        self._groups: dict[str, Group | None] = {}
        self._cases: dict[bytes, Case | None] = {case.input: case for case in self.samples}
        if (reference := tools.package.reference) and not tools.package.calls:
            allowed_ms = 2 * tools.runner.limits(test_set, reference.language).time_ms
            time_ms = max(round(_TOOL_MS * tools.runner.time_factor), allowed_ms)
            tools.limits = replace(tools.limits, time_ms=time_ms)
            tools.reference_limits = replace(tools.reference_limits, time_ms=time_ms)

    def generate(self, mode: Mode, size: int, number: int) -> bytes | None:
        """An input from the generator that takes a size."""
        key = (mode, size, number)
        if key in self._generated:
            return self._generated[key]
        data = None
        with suppress(ToolError):
            data = self.tools.generate(derive_seed(self.seed, "diagnosis", *key), (mode, str(size)))
        return self._remember(key, data)

    def draw(self, generator: Program, number: int) -> bytes | None:
        """An input from a generator that takes only a seed."""
        key = (generator.name, number)
        if key in self._generated:
            return self._generated[key]
        data = None
        with suppress(ToolError):
            seed = derive_seed(self.seed, "diagnosis", *key)
            data = self.tools.generate_from_seed(generator, seed)
        return self._remember(key, data)

    def _remember(self, key: tuple[object, ...], data: bytes | None) -> bytes | None:
        if len(data or b"") <= _REMEMBERED_BYTES:
            self._generated[key] = data
        return data

    def is_hidden_test(self, data: bytes, generator: Program | None = None) -> bool:
        """Whether a generator printed a hidden test, and not by chance.

        That happens where it ignores its seed, always or for some kinds of input. Name the
        generator if it takes only a seed.
        """
        if content_hash(data) not in self._hidden:
            return False
        if len(data) > _CHANCE_BYTES or generator is None:
            return len(data) > _CHANCE_BYTES
        return all(self.draw(generator, number) == data for number in range(_SEEDS_COMPARED))

    def is_valid(self, data: bytes) -> bool:
        return self._group(data) is not None

    def answered(self, data: bytes) -> Case | None:
        """The input with its answer, or None unless it is valid text."""
        if data in self._cases:
            return self._cases[data]
        case = None
        if _is_text(data) and (group := self._group(data)):
            with suppress(ToolError):
                case = self.tools.case(data, group)
        if len(data) + len(case.answer if case else b"") <= _REMEMBERED_BYTES:
            self._cases[data] = case
        return case

    def _group(self, data: bytes) -> Group | None:
        if (key := content_hash(data)) not in self._groups:
            self._groups[key] = None
            with suppress(InvalidInput, ToolError):
                self._groups[key] = self.tools.place(data)
        return self._groups[key]


def can_be_shown(data: bytes) -> bool:
    """Whether the very bytes can be stored and shown as text."""
    return len(data) <= MAX_INPUT_BYTES and _is_text(data)


def _is_text(data: bytes) -> bool:
    return b"\0" not in data and data.decode(errors="replace").encode() == data
