"""One problem's part of the benchmark: a mutant, its two searches, and a check of each result."""

import pickle
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from pathlib import Path

from floors import is_shortest
from mutants import WRONG, Mutant, mutants_of, rejected
from rival import Rival, size

from pansa_grader.building import build_test_set
from pansa_grader.diagnosis import diagnose, shrink_test
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.evaluation import evaluate
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Build, RunFacts
from pansa_grader.tools import InvalidInput, ProblemTools, ToolError
from pansa_problems.diagnoses import Diagnosis, can_check_new_inputs
from pansa_problems.files import read_path
from pansa_problems.package import Package, PackageError, Program
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks, Severity
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

KEPT_CHARACTERS = 400
MOST_BUILDING_MS = 8000
MOST_TRIED, MOST_TRIED_FOR_SUBTLE = 5, 8  # of one problem's mutants
MUTATED = ("python3", "pypy3", "c", "cpp")


class LeftOut(Exception):
    """The problem gives no rejected mutant. The argument says why."""


@dataclass
class Search:
    """What one search showed: the one among fresh inputs, or the one from the failing test."""

    seconds: float  # of runs and of this thread, which a busy machine changes little
    wall_seconds: float
    disagreement: bool
    size: list[int] = field(default_factory=list)  # tokens and bytes; empty if nothing was shown
    input: str = ""
    fault: str | None = None  # why the counterexample is false


@dataclass
class Outcome:
    left_out: str | None = None
    language: str = ""
    has_generator: bool = False
    has_samples: bool = False
    usual_tokens: float = 0  # the median over the hidden tests
    fails_a_sample: bool = False
    searches: list[Search] = field(default_factory=list)  # of fresh inputs, then from the test
    race: dict[str, list[int]] = field(default_factory=dict)  # tokens and bytes, by shrinker
    race_inputs: list[str] = field(default_factory=list)
    is_shortest: bool = False  # of a race that was not won: every shorter input was tried

    @property
    def needed(self) -> list[Search]:
        """As under `hidden_tests: shrunk`: the test is used if fresh inputs show nothing."""
        return self.searches[:1] if self.searches[0].size else self.searches


def measure(
    runner: Runner, folder: Path, seed: int, rival: Rival | None, kept: Path, *, subtle: bool
) -> Outcome:
    """The tests and the mutant are stored at `kept`, since they take longer than the searches."""
    try:
        test_set, mutant = tests_and_mutant(runner, folder, seed, kept, subtle=subtle)
    except LeftOut as reason:
        return Outcome(left_out=str(reason))
    package, test = test_set.package, test_set.tests[mutant.test]
    judgement = Judgement(mutant.verdict, Decimal(0), Decimal(100))
    fresh = _search(runner, test_set, mutant, partial(diagnose, judgement=judgement, seed=seed + 1))
    shrunk = _search(runner, test_set, mutant, partial(shrink_test, test=test))
    hidden = [test_set.data[each.input_hash] for each in test_set.tests if not each.is_sample]
    outcome = Outcome(
        language=mutant.language,
        has_generator=package.has_generator,
        has_samples=len(hidden) < len(test_set.tests),
        usual_tokens=statistics.median(len(data.split()) for data in hidden),
        fails_a_sample=test.is_sample,
        searches=[fresh, shrunk],
    )
    if rival and can_check_new_inputs(package):
        start = test_set.data[test.input_hash]
        submission = package.submission(mutant.source, mutant.language)
        with runner.sandbox.open(submission, build=Build.JURY) as box:
            theirs = rival.shrink(runner, test_set, box, start, 1000 * shrunk.seconds)
        ours = shrunk.size or size(start)
        outcome.race = {"start": size(start), "ours": ours, "shrinkray": size(theirs)}
        outcome.race_inputs = [data[:KEPT_CHARACTERS].decode("latin1") for data in (start, theirs)]
        if ours == size(theirs):
            outcome.is_shortest = _is_shortest(runner, test_set, mutant, theirs)
    return outcome


def _is_shortest(runner: Runner, test_set: TestSet, mutant: Mutant, data: bytes) -> bool:
    submission = test_set.package.submission(mutant.source, mutant.language)
    limits = runner.limits(test_set, mutant.language)
    box = runner.sandbox.open(submission, build=Build.JURY)
    with box, ProblemTools(runner, test_set.package) as tools:
        cases = Cases(tools, test_set, seed=0)

        def fails(shorter: bytes) -> bool:
            case = cases.answered(shorter)
            return case is not None and evaluate(box, case, limits, tools).verdict in WRONG

        return is_shortest(data, [test_set.data[t.input_hash] for t in test_set.tests], fails)


def tests_and_mutant(
    runner: Runner, folder: Path, seed: int, kept: Path, *, subtle: bool
) -> tuple[TestSet, Mutant]:
    """The folder's tests, and the mutant to explain."""
    try:
        package = read_package(read_path(folder))
    except PackageError as error:
        raise LeftOut(f"refused: {error}") from None
    if kept.exists():
        *built, mutant = pickle.loads(kept.read_bytes())
        return TestSet(package, *built), mutant
    if package.interactive:
        raise LeftOut("interactive")
    program = _to_mutate(package)
    if program is None or not mutants_of(program):
        raise LeftOut("no solution can be mutated")
    build = build_test_set(_impatient(runner), package, seed, checks=Checks.QUICK)
    if (test_set := build.test_set) is None:
        errors = (found for found in build.report.findings if found.severity is Severity.ERROR)
        raise LeftOut(f"not built: {next(errors).message}")
    most = MOST_TRIED_FOR_SUBTLE if subtle else MOST_TRIED
    found = []
    for mutant in rejected(runner, test_set, program, f"{seed} {folder.name}", most):
        found.append(mutant)
        if not (subtle and test_set.tests[mutant.test].is_sample):
            break
    if not found:
        raise LeftOut("no mutant was rejected")
    mutant = min(found, key=lambda each: test_set.tests[each.test].is_sample)
    kept.write_bytes(pickle.dumps((test_set.limits, test_set.tests, dict(test_set.data), mutant)))
    return test_set, mutant


def _impatient(runner: Runner) -> Runner:
    """A runner that raises LeftOut once its runs have taken `MOST_BUILDING_MS`."""
    times_ms = []

    def after_run(facts: RunFacts) -> None:
        times_ms.append(facts.cpu_ms)
        if sum(times_ms) > MOST_BUILDING_MS:
            raise LeftOut("its tests take too long")

    return replace(runner, after_run=after_run)


def _to_mutate(package: Package) -> Program | None:
    accepted = [package.reference, *(s.program for s in package.solutions if s.must_pass)]
    return next((p for p in accepted if p and p.language in MUTATED and len(p.files) == 1), None)


def _search(
    runner: Runner,
    test_set: TestSet,
    mutant: Mutant,
    explain: Callable[[Runner, TestSet, str, str], Diagnosis],
) -> Search:
    runs: list[RunFacts] = []
    counting = replace(runner, after_run=runs.append)
    start_s, own_start_s = time.perf_counter(), time.thread_time()
    found = explain(counting, test_set, mutant.source, mutant.language)
    search = Search(
        seconds=time.thread_time() - own_start_s + sum(run.wall_ms + 1 for run in runs) / 1000,
        wall_seconds=time.perf_counter() - start_s,
        disagreement=bool(found.disagreement),
    )
    if example := found.counterexample:
        search.size, search.input = size(example.input.encode()), example.input[:KEPT_CHARACTERS]
        search.fault = _fault_in(runner, test_set, mutant, found)
    return search


def _fault_in(runner: Runner, test_set: TestSet, mutant: Mutant, found: Diagnosis) -> str | None:
    """Check a counterexample as the judge would a test, in new boxes and apart from the search."""
    assert found.counterexample is not None
    data, package = found.counterexample.input.encode(), test_set.package
    if any(test_set.data[test.input_hash] == data for test in test_set.tests[: mutant.test + 1]):
        is_that_test = test_set.data[test_set.tests[mutant.test].input_hash] == data
        return None if is_that_test else "it passed this test"
    accepted = [solution.program for solution in package.solutions if solution.must_pass]
    with ProblemTools(runner, package) as tools:
        try:
            case = tools.case(data, tools.place(data))
        except (InvalidInput, ToolError) as error:
            return str(error)
        if not case.answer.decode(errors="replace").startswith(found.counterexample.expected[:-1]):
            return "the expected output is not the reference's"
        for program in accepted:
            verdict = evaluate(tools.box(program), case, tools.limits, tools).verdict
            if verdict is not Verdict.AC:
                return f"{program.name} gets {verdict}"
        submission = package.submission(mutant.source, mutant.language)
        with runner.sandbox.open(submission, build=Build.JURY) as box:
            verdict = evaluate(box, case, runner.limits(test_set, mutant.language), tools).verdict
    return None if verdict in WRONG else f"the mutant gets {verdict}"
