"""Where fresh inputs come from: the problem's generators, and edits that its validator accepts."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, islice
from random import Random

from pansa_grader.diagnosis.budget import Budget
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.schedule import REPEATS_UNTIL_EXHAUSTED, Schedule
from pansa_grader.diagnosis.shrinking import Text, edited
from pansa_problems.diagnoses import can_check_new_inputs
from pansa_problems.package import Program

_BATCH = 24  # seeded inputs are drawn so many at a time, and the shortest is tried first
_BATCH_MS = 250
_SEEDED_BEFORE_EDITS = 72
_EDITS_MS = 3000
_EDITED_BYTES = 2000  # no longer input is edited
_REFUSALS_UNTIL_EXHAUSTED = 150  # in a row


class Source(Enum):
    SIZED = auto()  # the generator that takes a size
    SEEDED = auto()  # a generator that takes only a seed
    EDITED = auto()


Fresh = tuple[Source, bytes]


@dataclass
class _Seeded:
    program: Program
    drawn: int = 0
    spent_ms: float = 0
    repeats: int = 0  # in a row


class Sources:
    """Gives each input once, to one search. A generated copy of a hidden test is left out."""

    def __init__(self, cases: Cases) -> None:
        package = cases.tools.package
        self.schedule = Schedule(cases, package.generator) if package.generator else None
        self._cases = cases
        self._seeded = [_Seeded(program) for program in package.seed_generators]
        self._may_edit = can_check_new_inputs(package)
        self._seen = {hash(case.input) for case in cases.samples}
        self._originals = [c.input for c in cases.samples if len(c.input) <= _EDITED_BYTES]
        self._edits: list[bytes] = []
        self._edits_left_ms = _EDITS_MS * cases.tools.runner.time_factor
        self._random = Random(cases.seed)

    def inputs(self, budget: Budget) -> Iterator[Fresh]:
        """All fresh inputs. Generators come first, as their authors know where faults hide."""
        sized = self._sized(self.schedule.inputs(budget) if self.schedule else iter(()))
        seeded, edits = self._drawn(budget), self._edited(budget)
        later = _in_turn(seeded, edits) if self._seeded else iter(())
        return chain(_in_turn(sized, chain(islice(seeded, _SEEDED_BEFORE_EDITS), later)), edits)

    def small_inputs(self, largest_size: int, budget: Budget) -> Iterator[Fresh]:
        """Further inputs, for a search that has a failure and wants a smaller one."""
        if self.schedule:
            return self._sized(self.schedule.inputs_up_to(largest_size, budget))
        return chain(self._drawn(budget), self._edited(budget))

    def _sized(self, inputs: Iterator[bytes]) -> Iterator[Fresh]:
        for data in inputs:
            if not self._cases.is_hidden_test(data):
                self._add_original(data)
                yield Source.SIZED, data

    def _drawn(self, budget: Budget) -> Iterator[Fresh]:
        while batch := sorted(self._batch(budget), key=len):
            for data in batch:
                if budget.left_ms <= 0:
                    return
                self._add_original(data)
                yield Source.SEEDED, data

    def _batch(self, budget: Budget) -> Iterator[bytes]:
        """Some new inputs. Each generator gets the same time, however large its inputs are."""
        count, start_ms = 0, budget.left_ms
        while count < _BATCH and (left_ms := budget.left_ms) > 0:
            ready = [each for each in self._seeded if each.repeats < REPEATS_UNTIL_EXHAUSTED]
            if not ready or (count and start_ms - left_ms > _BATCH_MS):
                return
            generator = min(ready, key=lambda each: each.spent_ms)
            data = self._cases.draw(generator.program, generator.drawn)
            generator.drawn += 1
            generator.repeats += 1
            generator.spent_ms += max(left_ms - budget.left_ms, 1)
            if data is None or not self._is_new(data):
                continue
            if not self._cases.is_hidden_test(data, generator.program):
                generator.repeats = 0
                count += 1
                yield data

    def _edited(self, budget: Budget) -> Iterator[Fresh]:
        """Valid edits of known inputs. They are edited again, and so stray ever further."""
        refusals = 0
        while self._may_edit and self._originals and refusals < _REFUSALS_UNTIL_EXHAUSTED:
            if min(left_ms := budget.left_ms, self._edits_left_ms) <= 0:
                return
            pool = self._random.choice([self._originals, self._edits or self._originals])
            data = edited(Text(self._random.choice(pool)), self._random, may_grow=True)
            refusals += 1
            if self._is_new(data) and self._cases.is_valid(data):
                refusals = 0
                if len(data) <= _EDITED_BYTES:
                    self._edits.append(data)
                yield Source.EDITED, data
            self._edits_left_ms -= left_ms - budget.left_ms

    def _add_original(self, data: bytes) -> None:
        self._seen.add(hash(data))
        if len(data) <= _EDITED_BYTES:
            self._originals.append(data)

    def _is_new(self, data: bytes) -> bool:
        is_new = hash(data) not in self._seen
        self._seen.add(hash(data))
        return is_new


def _in_turn(*iterators: Iterator[Fresh]) -> Iterator[Fresh]:
    waiting = list(iterators)
    while waiting:
        iterator = waiting.pop(0)
        if (fresh := next(iterator, None)) is not None:
            waiting.append(iterator)
            yield fresh
