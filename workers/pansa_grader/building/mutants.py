"""The mutation score: how many slips in the accepted solvers do the tests catch?

A mutant counts as killed only by a verdict that a learner would get with it. Tight time limits
merely put off a test on which it is slow; they never decide.
"""

import difflib
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pansa_grader.building.bench import Bench
from pansa_grader.building.fresh import fresh_inputs
from pansa_grader.building.log import Log
from pansa_grader.evaluation import Manner, evaluate
from pansa_grader.exercise_checks import quoted_code
from pansa_grader.languages import TOOLKITS
from pansa_grader.languages.toolkit import CannotMutate
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, DoesNotCompile
from pansa_grader.tools import Case, ProblemTools, derive_seed
from pansa_problems.functions.comparing import first_wrong
from pansa_problems.functions.exercise import read_exercise
from pansa_problems.limits import Limits
from pansa_problems.messages import message
from pansa_problems.package import Package, Program
from pansa_problems.reports import MutationScore, SolutionRow, Survivor
from pansa_problems.verdicts import Verdict

MAX_MUTANTS = 400
BUDGET_MS = 600_000  # of the mutants' CPU time, before the time factor
MAX_SOLVER_CHARACTERS = 20_000
MAX_GAP_INPUT_BYTES = 256 * 1024

# A function exercise is scored at every import, and each of its inputs holds many calls.
_MAX_EXERCISE_MUTANTS = 60
_EXERCISE_BUDGET_MS = 60_000
_EXERCISE_DRAWS = 8

_TIGHT_FACTOR = 3
_TIGHT_SLACK_MS = 100
_TESTS_PUT_OFF = 2
_SMALL_DRAWS = 300
_LARGE_DRAWS = 12  # for each size, while the reference has spent less than:
_LARGE_BUDGET_MS = 500


@dataclass(frozen=True)
class Mutant:
    program: Program  # under its original's name
    original: str

    @property
    def line(self) -> int:
        """Where the slip is."""
        texts = self.original, self.program.files[self.program.entry]
        pairs = zip(*(text.split("\n") for text in texts), strict=False)
        return next((number for number, (old, new) in enumerate(pairs, start=1) if old != new), 0)

    @property
    def diff(self) -> str:
        return diff(self.original, self.program.files[self.program.entry])


def diff(original: str, mutant: str) -> str:
    """The changed lines alone, under the line's number."""
    lines = difflib.unified_diff(original.split("\n"), mutant.split("\n"), n=0, lineterm="")
    return "\n".join(list(lines)[2:])


def mutation_score(
    bench: Bench, rows: Sequence[SolutionRow], seed: int, log: Log
) -> MutationScore | None:
    passed = {row.program for row in rows if row.verdict is Verdict.AC and row.as_expected}
    solvers = [s.program for s in bench.test_set.package.solutions if s.must_pass]
    mutants = [m for solver in solvers if solver.name in passed for m in _mutants_of(solver, log)]
    package = bench.test_set.package
    if package.calls and package.reference:
        mutants = _in_the_solution(mutants, package.reference)
    if not mutants:
        log.note(message("There is no mutation score: no accepted Python solution can be mutated."))
        return None
    # Shuffled, so that those within the caps are a fair sample.
    most, budget_ms = _caps(package)
    chosen = random.Random(seed).sample(mutants, min(len(mutants), most))
    sieve = _Sieve(bench)
    killed, alive = sieve.sift(chosen, log)
    if sieve.tried < len(mutants):
        log.note(
            message(
                "%(tried)s of %(all)s mutants were tried: at most %(most)s are, "
                "for at most %(minutes)s minutes of CPU time.",
                tried=sieve.tried,
                all=len(mutants),
                most=most,
                minutes=budget_ms // 60_000,
            )
        )
    alive.sort(key=mutants.index)
    fresh = list(_fresh_inputs(bench.tools, derive_seed(seed, "mutants"))) if alive else []
    survivors = tuple(sieve.search(mutant, fresh, log) for mutant in log.each("search", alive))
    if alive and not fresh and not package.interactive:
        log.note(
            message("The survivors were not tried on fresh inputs: the package has no generator.")
        )
    return MutationScore(killed + len(survivors), killed, survivors)


def _caps(package: Package) -> tuple[int, int]:
    """How many mutants are tried at most, and for how long."""
    if package.calls:
        return min(MAX_MUTANTS, _MAX_EXERCISE_MUTANTS), _EXERCISE_BUDGET_MS
    return MAX_MUTANTS, BUDGET_MS


def _in_the_solution(mutants: Sequence[Mutant], exercise: Program) -> list[Mutant]:
    """Without the slips in an exercise's bounds and preconditions, which solve nothing."""
    lines = read_exercise(exercise.files[exercise.entry]).solving_lines
    return [m for m in mutants if m.program.name != exercise.name or m.line in lines]


def _mutants_of(solver: Program, log: Log) -> list[Mutant]:
    source = solver.files[solver.entry]
    try:
        if len(source) <= MAX_SOLVER_CHARACTERS:
            mutate = TOOLKITS[solver.language].mutate
            versions = ({**solver.files, solver.entry: text} for text in mutate(source))
            return [Mutant(replace(solver, files=files), source) for files in versions]
        note = message(
            "It is not mutated: it is longer than %(most)s characters.", most=MAX_SOLVER_CHARACTERS
        )
    except CannotMutate:
        note = message("It is not mutated: the Python that runs Pansa cannot parse it.")
    log.note(note, program=solver.name)
    return []


def _fresh_inputs(tools: ProblemTools, seed: int) -> Iterator[Case]:
    """Small ones first, so that a gap is shown by an input that is easy to read."""
    generator = tools.package.generator
    if generator is None or tools.package.interactive:
        return
    if tools.package.calls:
        sizes = (*generator.small_sizes, *generator.large_sizes[-1:])
        yield from fresh_inputs(tools, seed, [("random", s) for s in sizes], _EXERCISE_DRAWS)
        return
    small = fresh_inputs(tools, seed, [("random", s) for s in generator.small_sizes], _SMALL_DRAWS)
    yield from sorted(small, key=lambda case: len(case.input))
    for size in generator.large_sizes:
        spent_ms = 0
        recipes = [("random", size), ("worst", size), ("random", size)]
        for case in fresh_inputs(tools, seed, recipes, _LARGE_DRAWS):
            if len(case.input) <= MAX_GAP_INPUT_BYTES:
                yield case
            spent_ms += case.reference_ms
            if spent_ms > _LARGE_BUDGET_MS:
                break


class _Sieve:
    """Runs mutants on the tests, first on those that have killed the most for their cost."""

    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._runner = bench.tools.runner
        self._kills: Counter[int] = Counter()  # by test
        self._spent_ms = 0
        self.tried = 0

    def sift(self, mutants: Sequence[Mutant], log: Log) -> tuple[int, list[Mutant]]:
        """The number killed, and those that pass every test."""
        killed, alive = 0, []
        for mutant in log.each("mutants", mutants):
            if self._spent_ms > _caps(self._bench.test_set.package)[1] * self._runner.time_factor:
                continue
            self.tried += 1
            try:
                with self._runner.open_one_of_many(mutant.program) as box:
                    killer = self._killer(mutant, box)
            except DoesNotCompile:
                continue  # no test can take credit for that
            if killer is None:
                alive.append(mutant)
            else:
                killed += 1
                self._kills[killer] += 1
        return killed, alive

    def _killer(self, mutant: Mutant, box: Box) -> int | None:
        limits = self._bench.limits(mutant.program)
        indices = range(len(self._bench.test_set.tests))
        key = mutant.program.name, mutant.program.language
        cost_ms = [self._bench.known[*key, index].time_ms for index in indices]
        put_off: list[int] = []
        waiting = sorted(indices, key=lambda i: (cost_ms[i] + 2) / (self._kills[i] + 0.1))
        while waiting and len(put_off) < _TESTS_PUT_OFF:
            tight_ms = _TIGHT_FACTOR * cost_ms[waiting[0]] + _TIGHT_SLACK_MS
            if tight_ms > limits.time_ms / 2:
                break
            index = waiting.pop(0)
            verdict = self._verdict(box, index, replace(limits, time_ms=tight_ms), Runner.run_once)
            if verdict is Verdict.TLE:
                put_off.append(index)
            elif verdict is not Verdict.AC:
                return index
        for index in [*put_off, *waiting]:
            if self._verdict(box, index, limits, Runner.run) is not Verdict.AC:
                return index
        return None

    def _verdict(self, box: Box, index: int, limits: Limits, manner: Manner) -> Verdict:
        found = evaluate(box, self._bench.case(index), limits, self._bench.tools, manner=manner)
        self._spent_ms += found.facts.cpu_ms
        return found.verdict

    def search(self, mutant: Mutant, fresh: Sequence[Case], log: Log) -> Survivor:
        """A survivor that fails on a fresh input is wrong, and shows a gap in the tests."""
        name, limits = mutant.program.name, self._bench.limits(mutant.program)
        with self._runner.open_one_of_many(mutant.program) as box:
            for case in fresh:
                found = evaluate(box, case, limits, self._bench.tools)
                if (verdict := found.verdict) is not Verdict.AC:
                    command, text = case.name, case.input.decode(errors="replace")
                    if functions := self._bench.test_set.package.functions:
                        wrong = first_wrong(functions, case.input, case.answer, found.facts.stdout)
                        if wrong:
                            command, text = quoted_code(wrong.call), f"{wrong.call}\n"
                    gap = message(
                        "A mutant passes every test, but gets %(verdict)s on `%(command)s`. "
                        "Add that input to close the gap.",
                        verdict=verdict,
                        command=command,
                    )
                    log.warning(gap, program=name)
                    return Survivor(name, mutant.diff, text)
        return Survivor(name, mutant.diff)
