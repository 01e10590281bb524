"""How many of real contests' packages import, and how many jury solutions get their verdicts.

    python benchmarks/contests.py FOLDER... [--results DIR] [--minutes M] [--again] [--only TEXT]

Each FOLDER is one contest's checkout. Every package below it that holds hidden tests and at most
`--most-mib` of test data is read and built as an import is, those with the fewest runs first.
Each result is kept in DIR, so a run can be stopped and resumed; `--minutes` starts no package after
that time, and `--again` repeats those that were refused or had a miss. Exits with 1 unless every
package has a result, 95% import, and 98% of the solutions in our languages get the jury's verdict.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pansa_grader.building import build_test_set
from pansa_grader.languages import open_sandbox
from pansa_grader.runner import Runner
from pansa_problems.files import read_folder
from pansa_problems.package import PackageError
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks, Report, Severity

LEAST_IMPORTED, LEAST_AS_EXPECTED = 0.95, 0.98


@dataclass
class Outcome:
    refusal: str | None = None
    languages: list[str] = field(default_factory=list)  # of each solution that was judged
    misses: dict[str, str] = field(default_factory=dict)  # what went wrong, by solution
    skipped: list[str] = field(default_factory=list)  # the notes on programs that were not run
    warnings: list[str] = field(default_factory=list)
    time_limit_ms: int = 0
    seconds: float = 0


def packages_in(contest: Path, most_bytes: int) -> Iterator[Path]:
    for settings in sorted(contest.rglob("problem.yaml")):
        data = settings.parent / "data"
        size = sum(path.lstat().st_size for path in data.rglob("*") if not path.is_dir())
        if size <= most_bytes and any((data / "secret").rglob("*.in")):
            yield settings.parent


def runs_in(folder: Path) -> int:
    """About how many runs the package's build makes."""
    return len([*folder.glob("data/**/*.in")]) * len([*folder.glob("submissions/*/*")])


def try_package(runner: Runner, folder: Path) -> Outcome:
    try:
        package = read_package(read_folder(folder))
    except PackageError as error:
        return Outcome(refusal=str(error))
    build = build_test_set(runner, package, seed=1, checks=Checks.FULL)
    if build.test_set is None:
        return Outcome(refusal=" ".join(said(build.report, Severity.ERROR)))
    language_of = {s.program.name: s.program.language for s in package.solutions}
    rows = build.report.solutions
    return Outcome(
        languages=[language_of[row.program] for row in rows],
        misses={
            row.program: " ".join(said(build.report, Severity.WARNING, row.program))
            for row in rows
            if not row.as_expected
        },
        skipped=[note for note in said(build.report, Severity.NOTE) if "skipped" in note],
        warnings=said(build.report, Severity.WARNING),
        time_limit_ms=build.test_set.limits.base.time_ms,
    )


def said(report: Report, severity: Severity, program: str | None = None) -> list[str]:
    return [
        " ".join(filter(None, (None if program else finding.program, finding.test)))
        + f": {finding.message}"
        for finding in report.findings
        if finding.severity is severity and program in (None, finding.program)
    ]


def summarise(outcomes: dict[str, Outcome]) -> bool:
    """Print each refusal and miss, and the totals. Gives whether both targets are met."""
    for name, outcome in outcomes.items():
        if outcome.refusal:
            print(f"REFUSED {name}: {outcome.refusal}")
        for program, cause in outcome.misses.items():
            print(f"MISS {name} {program} (limit {outcome.time_limit_ms} ms) {cause}")
    imported = sum(outcome.refusal is None for outcome in outcomes.values())
    languages = Counter(name for outcome in outcomes.values() for name in outcome.languages)
    right = languages.total() - sum(len(outcome.misses) for outcome in outcomes.values())
    shares = imported / max(len(outcomes), 1), right / max(languages.total(), 1)
    contests = {name.partition("/")[0] for name in outcomes}
    print(f"{len(outcomes)} packages of {len(contests)} contests")
    print(f"{imported} import ({shares[0]:.1%})")
    print(f"{right} of {languages.total()} solutions get the jury's verdict ({shares[1]:.1%})")
    print(", ".join(f"{count} in {name}" for name, count in languages.most_common()))
    print(f"{sum(outcome.seconds for outcome in outcomes.values()):.0f} s in all")
    return shares[0] >= LEAST_IMPORTED and shares[1] >= LEAST_AS_EXPECTED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("contests", nargs="+", metavar="FOLDER", type=Path)
    default_results = Path(tempfile.gettempdir(), "pansa-contests")
    parser.add_argument("--results", type=Path, default=default_results, metavar="DIR")
    parser.add_argument("--most-mib", type=float, default=2)
    parser.add_argument("--minutes", type=float, default=float("inf"))
    parser.add_argument("--again", action="store_true")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="packages with this in their path"
    )
    parser.add_argument("--time-factor", type=float, default=1)
    options = parser.parse_args()
    folders = {
        f"{contest.resolve().name}/{folder.relative_to(contest)}": folder
        for contest in options.contests
        for folder in packages_in(contest, round(options.most_mib * 2**20))
        if options.only in str(folder)
    }
    deadline = time.monotonic() + 60 * options.minutes
    outcomes = {}
    with open_sandbox() as sandbox:
        for name, folder in sorted(folders.items(), key=lambda item: runs_in(item[1])):
            kept = options.results / f"{name}.json"
            outcome = Outcome(**json.loads(kept.read_text())) if kept.exists() else None
            is_due = outcome is None or (options.again and (outcome.refusal or outcome.misses))
            if is_due and (started := time.monotonic()) < deadline:
                outcome = try_package(Runner(sandbox, options.time_factor), folder)
                outcome.seconds = time.monotonic() - started
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_text(json.dumps(asdict(outcome), indent=1))
                print(f"{name}: {outcome.seconds:.0f} s", file=sys.stderr, flush=True)
            if outcome:
                outcomes[name] = outcome
    is_met = summarise(dict(sorted(outcomes.items())))
    if left := len(folders) - len(outcomes):
        print(f"{left} packages are still to do.")
    return 0 if is_met and not left else 1


if __name__ == "__main__":
    sys.exit(main())
