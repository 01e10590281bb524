"""One problem's part of the benchmark: a mutant, its diagnosis, and a check of what that shows."""

import statistics
import time
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from mutants import WRONG, Mutant, rejected
from rival import Rival

from pansa_grader.building import build_test_set
from pansa_grader.diagnosis import diagnose, shrink_test
from pansa_grader.evaluation import evaluate
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Build, RunFacts
from pansa_grader.tools import InvalidInput, ProblemTools, ToolError
from pansa_problems.diagnoses import Diagnosis, can_check_new_inputs
from pansa_problems.files import read_path
from pansa_problems.package import PackageError, Program
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks, Severity
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

KEPT_CHARACTERS = 400
MOST_BUILDING_MS = 8000
MOST_TRIED, MOST_TRIED_FOR_SUBTLE = 5, 15  # of one problem's mutants
MUTATED = ("python3", "pypy3", "c", "cpp")


class TooCostly(Exception):
    """Building the problem's tests takes too long for this benchmark."""


@dataclass
class Outcome:
    left_out: str | None = None  # why the problem gave no rejected mutant
    language: str = ""
    has_generator: bool = False
    has_validator: bool = False
    usual_tokens: float = 0  # the median over the hidden tests
    fails_a_sample: bool = False
    found_by: str | None = None  # "fresh inputs" or "the hidden test"
    input: str = ""
    tokens: int = 0
    fault: str | None = None  # why the counterexample is false
    disagreement: bool = False
    seconds: float = 0  # of runs and of this thread, which a busy machine changes little
    wall_seconds: float = 0
    race: dict[str, list[int]] = field(default_factory=dict)  # tokens and bytes, by shrinker
    race_inputs: list[str] = field(default_factory=list)
    race_ms: int = 0


def measure(
    runner: Runner, folder: Path, seed: int, rival: Rival | None, *, subtle: bool
) -> Outcome:
    try:
        package = read_package(read_path(folder))
    except PackageError as error:
        return Outcome(left_out=f"refused: {error}")
    if package.interactive:
        return Outcome(left_out="interactive")
    try:
        build = build_test_set(_impatient(runner), package, seed, checks=Checks.QUICK)
    except TooCostly:
        return Outcome(left_out="its tests take too long")
    if (test_set := build.test_set) is None:
        errors = (found for found in build.report.findings if found.severity is Severity.ERROR)
        return Outcome(left_out=f"not built: {next(errors).message}")
    program = _to_mutate(test_set)
    most = MOST_TRIED_FOR_SUBTLE if subtle else MOST_TRIED
    mutants = rejected(runner, test_set, program, f"{seed} {folder.name}", most) if program else ()
    mutant = next((m for m in mutants if not (subtle and test_set.tests[m.test].is_sample)), None)
    if not mutant:
        return Outcome(left_out="no mutant was rejected")
    outcome = _diagnosed(runner, test_set, mutant, seed)
    if rival and outcome.has_validator:
        start = test_set.data[test_set.tests[mutant.test].input_hash]
        submission = package.submission(mutant.source, mutant.language)
        with runner.sandbox.open(submission, build=Build.JURY) as box:
            ours, theirs, outcome.race_ms = rival.compare(runner, test_set, box, start)
        inputs = {"start": start, "ours": ours, "shrinkray": theirs}
        outcome.race = {name: [len(data.split()), len(data)] for name, data in inputs.items()}
        outcome.race_inputs = [data[:KEPT_CHARACTERS].decode("latin1") for data in inputs.values()]
    return outcome


def _impatient(runner: Runner) -> Runner:
    """A runner that raises TooCostly once its runs have taken `MOST_BUILDING_MS`."""
    times_ms = []

    def after_run(facts: RunFacts) -> None:
        times_ms.append(facts.cpu_ms)
        if sum(times_ms) > MOST_BUILDING_MS:
            raise TooCostly

    return replace(runner, after_run=after_run)


def _to_mutate(test_set: TestSet) -> Program | None:
    package = test_set.package
    accepted = [package.reference, *(s.program for s in package.solutions if s.must_pass)]
    return next((p for p in accepted if p and p.language in MUTATED and len(p.files) == 1), None)


def _diagnosed(runner: Runner, test_set: TestSet, mutant: Mutant, seed: int) -> Outcome:
    """As under `hidden_tests: shrunk`: the hidden test is used if fresh inputs show nothing."""
    runs: list[RunFacts] = []
    counting = replace(runner, after_run=runs.append)
    test, package = test_set.tests[mutant.test], test_set.package
    judgement = Judgement(mutant.verdict, Decimal(0), Decimal(100))
    start_s, own_start_s = time.perf_counter(), time.thread_time()
    found = diagnose(counting, test_set, mutant.source, mutant.language, judgement, seed=seed + 1)
    disagreement = found.disagreement
    if not found.counterexample and not test.is_sample:
        found = shrink_test(counting, test_set, mutant.source, mutant.language, test)
    hidden = [test_set.data[each.input_hash] for each in test_set.tests if not each.is_sample]
    outcome = Outcome(
        seconds=time.thread_time() - own_start_s + sum(run.wall_ms + 1 for run in runs) / 1000,
        wall_seconds=time.perf_counter() - start_s,
        language=mutant.language,
        has_generator=package.has_generator,
        has_validator=can_check_new_inputs(package),
        usual_tokens=statistics.median(len(data.split()) for data in hidden),
        fails_a_sample=test.is_sample,
        disagreement=bool(disagreement or found.disagreement),
    )
    if example := found.counterexample:
        outcome.found_by = "the hidden test" if found.from_hidden_test else "fresh inputs"
        outcome.input, outcome.tokens = example.input[:KEPT_CHARACTERS], len(example.input.split())
        outcome.fault = _fault_in(runner, test_set, mutant, found)
    return outcome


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
