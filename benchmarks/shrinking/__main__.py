"""Counterexamples for mutants of real accepted solutions, on problems that declare no shape.

    python benchmarks/shrinking --checkout TESTCASE_AC [--count 110] [--contests FOLDER ...]
        [--shrinkray PYTHON] [--results DIR] [--minutes M] [--again] [--only TEXT] [--show]
        [--python 0] [--subtle] [--build-once]

TESTCASE_AC is a checkout of testcase-ac/testcase-ac, whose folders are taken in an order that the
seed decides. Each problem gives one mutant that its tests reject. Most mutants fail a sample;
`--subtle`, which needs a DIR of its own, tries up to eight for one that does not. Every mutant is
diagnosed on fresh inputs, and apart from that its first failing test is shrunk. PYTHON is an
interpreter that has shrinkray installed, which then gets the same test and the time that shrinking
it took. A tie on the shortest possible input is still a tie, and is also counted apart.

Nearly all folders are solved in C++, so `--python` adds some that are solved only in Python.
Results are kept for each problem, so a run can be stopped and resumed, and `--again` repeats only
the misses. A folder's first run spends most of its time on compiling. `--build-once` spares each
diagnosis its own compiling and the sanitizers, which count only on the clock.

The targets: no false counterexample; one for 95% of the mutants; a median of 6 tokens where the
generator's inputs are small; 2 s at the median; a smaller input than shrinkray's in 9 cases of 10.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from random import Random

from measuring import Outcome, Search, measure
from rival import Rival

from pansa_grader.languages import open_sandbox
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, Build, Sandbox, SandboxError
from pansa_problems.package import Program

SMALL_TOKENS = 100  # a generator's inputs are small if their median has no more
MOST_PACKAGE_BYTES = 8 * 2**20


def chosen_folders(options: argparse.Namespace) -> dict[str, Path]:
    folders = {}
    if options.checkout:
        able = [
            folder
            for folder in sorted((options.checkout / "testcase" / "boj").iterdir())
            if all(any(folder.glob(name)) for name in ("correct*", "generator*", "validator.cpp"))
        ]
        Random(options.seed).shuffle(able)
        in_python = [f for f in able if {path.suffix for path in f.glob("correct*")} == {".py"}]
        chosen = [*in_python[: options.python], *able[: options.count]]
        folders |= {f"boj-{folder.name}": folder for folder in chosen}
    packages = [
        (f"{contest.resolve().name}-{path.parent.name}", path.parent)
        for contest in options.contests
        for path in sorted(contest.rglob("problem.yaml"))
        if sum(file.lstat().st_size for file in path.parent.rglob("*")) <= MOST_PACKAGE_BYTES
        and any((path.parent / "data" / "secret").rglob("*.in"))
    ]
    Random(options.seed).shuffle(packages)
    folders |= dict(packages[: options.packages])
    return {name: folder for name, folder in folders.items() if options.only in name}


def read_outcome(path: Path) -> Outcome:
    fields = json.loads(path.read_text())
    return Outcome(**fields | {"searches": [Search(**search) for search in fields["searches"]]})


def race_result(outcome: Outcome, *, by_bytes: bool = False) -> str:
    ours, theirs = (outcome.race[name][by_bytes:] for name in ("ours", "shrinkray"))
    return "wins" if ours < theirs else "ties" if ours == theirs else "losses"


def is_a_miss(outcome: Outcome) -> bool:
    lost = bool(outcome.race) and race_result(outcome) != "wins" and not outcome.is_shortest
    is_false = any(search.fault for search in outcome.searches)
    return not outcome.left_out and (not outcome.needed[-1].size or is_false or lost)


def describe(title: str, attempts: list[list[Search]]) -> None:
    """Each attempt is the searches for one mutant, of which the last gives the result."""
    if found := [searches[-1] for searches in attempts if searches[-1].size]:
        work = [sum(search.seconds for search in searches) for searches in attempts]
        wall = [sum(search.wall_seconds for search in searches) for searches in attempts]
        print(
            f"  {title}: found {len(found)} of {len(attempts)}, "
            f"{sum(bool(search.fault) for search in found)} false, "
            f"{sum(searches[-1].disagreement for searches in attempts)} with a disagreement; "
            f"at the median {statistics.median(search.size[0] for search in found)} tokens, "
            f"{statistics.median(work):.1f} s of work (worst {max(work):.1f} s), "
            f"{statistics.median(wall):.1f} s on the clock"
        )


def summarise(title: str, outcomes: list[Outcome]) -> None:
    mutants = [outcome for outcome in outcomes if not outcome.left_out]
    left_out = Counter(o.left_out.partition(":")[0] for o in outcomes if o.left_out)
    print(f"{title}: {len(mutants)} problems with a rejected mutant; left out: {dict(left_out)}")
    print(f"  {sum(outcome.fails_a_sample for outcome in mutants)} mutants fail a sample;", end=" ")
    print(f"{sum(not outcome.has_samples for outcome in mutants)} problems have none")
    describe("fresh inputs alone", [outcome.searches[:1] for outcome in mutants])
    describe("the failing test alone", [outcome.searches[1:] for outcome in mutants])
    describe("under `shrunk`", [outcome.needed for outcome in mutants])
    small = [o.needed for o in mutants if o.has_generator and o.usual_tokens <= SMALL_TOKENS]
    describe("with a generator of small inputs", small)
    if raced := [outcome for outcome in mutants if outcome.race]:
        for by_bytes, order in enumerate(("tokens, then bytes", "bytes")):
            results = Counter(race_result(o, by_bytes=bool(by_bytes)) for o in raced)
            print(f"  against shrinkray, by {order}: {dict(sorted(results.items()))}")
        shortest = sum(outcome.is_shortest for outcome in raced)
        print(f"  ties in which every shorter input was tried, and none fails: {shortest}")
        for name in ("start", "ours", "shrinkray"):
            print(f"  median tokens, {name}: {statistics.median(o.race[name][0] for o in raced)}")


def options_given() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--checkout", type=Path, metavar="TESTCASE_AC")
    parser.add_argument("--count", type=int, default=110, help="folders of the checkout")
    parser.add_argument("--python", type=int, default=0, help="more folders, solved in Python")
    parser.add_argument("--contests", nargs="*", type=Path, default=[], metavar="FOLDER")
    parser.add_argument("--packages", type=int, default=30, help="of those in the contests")
    parser.add_argument("--shrinkray", type=Path, metavar="PYTHON")
    default_results = Path(tempfile.gettempdir(), "pansa-shrinking")
    parser.add_argument("--results", type=Path, default=default_results, metavar="DIR")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=float("inf"))
    parser.add_argument(
        "--subtle", action="store_true", help="prefer mutants that pass the samples"
    )
    parser.add_argument("--build-once", action="store_true", help="leave compiling off the clock")
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--only", default="", metavar="TEXT")
    parser.add_argument("--show", action="store_true", help="print each problem's result")
    return parser.parse_args()


def build_once(sandbox: Sandbox) -> None:
    """Have a mutant compiled only once, as a jury's program is, and never with the sanitizers."""
    usual = sandbox.open

    def cached(program: Program, *, scratch: bool = False, build: Build = Build.JURY) -> Box:
        if build is Build.SANITIZED:
            raise SandboxError("left out of the benchmark")
        return usual(program, scratch=scratch, build=build)

    sandbox.open = cached  # type: ignore[method-assign]


def main() -> None:
    options = options_given()
    deadline = time.monotonic() + 60 * options.minutes
    rival = Rival(options.shrinkray) if options.shrinkray else None
    options.results.mkdir(parents=True, exist_ok=True)
    outcomes = {}
    with open_sandbox() as sandbox:
        if options.build_once:
            build_once(sandbox)
        runner = Runner(sandbox)
        for name, folder in (folders := chosen_folders(options)).items():
            kept = options.results / f"{name}.json"
            outcome = read_outcome(kept) if kept.exists() else None
            is_due = outcome is None or (options.again and is_a_miss(outcome))
            if is_due and (started := time.monotonic()) < deadline:
                built = kept.with_suffix(".pickle")
                outcome = measure(runner, folder, options.seed, rival, built, subtle=options.subtle)
                kept.write_text(json.dumps(asdict(outcome), indent=1))
                print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
            if outcome:
                outcomes[name] = outcome
                if options.show or is_a_miss(outcome):
                    print(name, outcome, flush=True)
    if rival:
        rival.close()
    summarise("testcase.ac", [o for name, o in outcomes.items() if name.startswith("boj-")])
    summarise("contests", [o for name, o in outcomes.items() if not name.startswith("boj-")])
    summarise("pass the samples", [o for o in outcomes.values() if not o.fails_a_sample])
    summarise("all", list(outcomes.values()))
    if left := len(folders) - len(outcomes):
        print(f"{left} problems are still to do.")


main()
