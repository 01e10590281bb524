"""How small and how quick the counterexamples are, for the bundled problems' wrong Python programs.

    python benchmarks/counterexamples.py [SLUG ...] [--seeds 3] [--short] [--only TEXT] [--show]

Each program under a problem's `submissions/`, but for the accepted ones, is diagnosed as if it
had got its expected verdict. A line tells the size of its counterexample (each number or
other character is a cell) and the wall time of the whole diagnosis. Programs that are
only too slow or too large have no counterexample, and are left out of the totals. The targets are
2 s at the median and 20 s at most, on a quiet machine.
"""

import argparse
import statistics
import time
from dataclasses import dataclass
from decimal import Decimal
from importlib.resources import files
from pathlib import Path

from pansa_grader.diagnosis import diagnose
from pansa_grader.diagnosis.shrinking import count_cells
from pansa_grader.languages import open_sandbox
from pansa_grader.runner import Runner
from pansa_problems.diagnoses import Diagnosis
from pansa_problems.files import read_folder
from pansa_problems.package import SAMPLE, Solution
from pansa_problems.reader import read_package
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestCase, TestSet, content_hash
from pansa_problems.verdicts import Verdict

BUNDLED = Path(str(files("pansa_problems.bundled")))
SHORT_RUN_PROGRAMS = 3
SHOWN_BYTES = 30
BY_FOLDER = {"time_limit_exceeded": Verdict.TLE, "run_time_error": Verdict.RE}


@dataclass(frozen=True)
class Row:
    verdict: Verdict
    found: bool
    seconds: float


def samples_only(slug: str) -> TestSet:
    """A diagnosis reads no hidden test, so none needs to be built."""
    package = read_package(read_folder(BUNDLED / slug))
    data, tests = {}, []
    for test in package.tests:
        if test.group == SAMPLE and test.input_path and test.answer_path:
            contents = [package.files[test.input_path], package.files[test.answer_path]]
            hashes = [content_hash(content) for content in contents]
            data.update(zip(hashes, contents, strict=True))
            tests.append(TestCase(test.name, SAMPLE, *hashes, test.checker_args))
    return TestSet(package, package.limits(package.time_limit_ms or 0), tuple(tests), data)


def expected_verdict(solution: Solution) -> Verdict:
    folder = Path(solution.program.name).parent.name
    return solution.verdict or BY_FOLDER.get(folder, Verdict.WA)


def size_of(diagnosis: Diagnosis) -> str:
    if diagnosis.counterexample is None:
        return "none found"
    data = diagnosis.counterexample.input.encode()
    return f"{count_cells(data)} cells, {len(data)} bytes: {data[:SHOWN_BYTES].decode()!r}"


def measure(runner: Runner, test_set: TestSet, options: argparse.Namespace) -> list[Row]:
    solutions = [
        solution
        for solution in test_set.package.solutions
        if "accepted/" not in solution.program.name and options.only in solution.program.name
        if solution.program.language == "python3"
    ]
    rows = []
    for solution in solutions[-SHORT_RUN_PROGRAMS:] if options.short else solutions:
        program = solution.program
        source = program.files[program.entry]
        judgement = Judgement(expected_verdict(solution), Decimal(0), Decimal(100))
        for seed in range(options.seeds):
            start = time.perf_counter()
            diagnosis = diagnose(runner, test_set, source, program.language, judgement, seed=seed)
            seconds = time.perf_counter() - start
            rows.append(Row(judgement.verdict, diagnosis.counterexample is not None, seconds))
            print(
                f"  {Path(program.name).stem:40} {judgement.verdict:3} {seconds:5.1f} s "
                f"{diagnosis.inputs_tried:4} inputs  {size_of(diagnosis)}",
                flush=True,
            )
            if options.show:
                print(diagnosis)
    return rows


def summarise(title: str, rows: list[Row]) -> None:
    wrong = [row for row in rows if row.found or row.verdict not in (Verdict.TLE, Verdict.MLE)]
    if wrong:
        seconds = [row.seconds for row in wrong]
        print(
            f"{title}: found {sum(row.found for row in wrong)} of {len(wrong)}; "
            f"median {statistics.median(seconds):.1f} s, worst {max(seconds):.1f} s"
        )


def main() -> None:
    slugs = sorted(path.parent.name for path in BUNDLED.glob("*/problem.yaml"))
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("slugs", nargs="*", default=slugs)
    parser.add_argument("--seeds", type=int, default=1, help="diagnoses of each program")
    parser.add_argument("--short", action="store_true", help="three programs of each problem")
    parser.add_argument("--only", default="", help="programs whose path holds this text")
    parser.add_argument("--show", action="store_true", help="print each diagnosis")
    options = parser.parse_args()
    everything = []
    with open_sandbox() as sandbox:
        runner = Runner(sandbox)
        for slug in options.slugs:
            print(slug, flush=True)
            rows = measure(runner, samples_only(slug), options)
            summarise(slug, rows)
            everything += rows
    summarise("all", everything)


if __name__ == "__main__":
    main()
