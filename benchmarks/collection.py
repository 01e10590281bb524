"""A whole checkout of testcase.ac: its import, the pages, first verdicts, and real solutions.

    python benchmarks/collection.py import CHECKOUT WORK
    python benchmarks/collection.py pages WORK
    python benchmarks/collection.py builds WORK [--count 200] [--minutes 5]
    python benchmarks/collection.py solutions WORK REPOSITORY... [--count 40] [--minutes 5]
    python benchmarks/collection.py report WORK

WORK is a folder outside the project. It keeps the data and each result, so `builds` and
`solutions` go on where they stopped; they exit with 3 while there is more to do.

`builds` takes random problems. It sends each one's reference as a learner would, and times the way
from there to the verdict, which includes the build.

`solutions` reads clones of repositories that BaekjoonHub wrote, which commits only what the origin
accepted. Its rule: of the imported problems that at least five of the repositories solve, a seeded
random sample; and from each repository the first source for it in Python, C, C++ or Java. Python
that fails is sent again for PyPy, since the repositories do not say which of the two accepted it.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from sqlalchemy import func, select
from stage import cpu_s, spread, timed_ms

from pansa_cli.serving.welcome import problem_notes
from pansa_grader.languages import open_sandbox
from pansa_problems.reports import Severity
from pansa_service.access.viewer import HOST
from pansa_service.accounts.sessions import SignedIn
from pansa_service.accounts.users import new_user, store_user
from pansa_service.collections.importing import import_collection
from pansa_service.errors import Refusal
from pansa_service.problems.finding import find_problem
from pansa_service.problems.revisions import source_revision
from pansa_service.queue.jobs import Priority
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.setup import migrate
from pansa_service.storage.models import Blob, Problem, User
from pansa_service.submissions.reading import get_submission
from pansa_service.submissions.sending import submit
from pansa_service.testsets.versions import get_test_set
from pansa_worker.capacity import find_capacity
from pansa_worker.slot import Slot
from tests.support.site import Site

SEED, LEAST_REPOSITORIES, MORE_TO_DO = 18, 5, 3
LANGUAGES = {".py": "python3", ".c": "c", ".cc": "cpp", ".cpp": "cpp", ".java": "java"}
SOLVED = re.compile(r"백준/[^/]+/(\d+)\.[^/]*/[^/]+")
PAGES = ("/admin", "/admin/collections", "/", "/?search=1184", "/problems/boj-1184", "/readyz")


def administrator(site):
    with site.service.database.write() as session:
        user = session.scalar(select(User).filter_by(name="bench"))
        if user is None:
            store_user(session, user := new_user("bench", None, is_admin=True))
        return SignedIn.of(user)


def run_import(site, options):
    for name in ("import", "the same again"):
        began, began_cpu = time.monotonic(), time.process_time()
        counts = import_collection(site.service, HOST, options.checkout).counts
        spent = f"{time.monotonic() - began:.0f} s ({time.process_time() - began_cpu:.0f} s of CPU)"
        print(f"{name}: {spent};", ", ".join(f"{n} {outcome}" for outcome, n in counts.items()))
    with site.service.database.read() as session:
        count, size = session.execute(select(func.count(), func.sum(func.length(Blob.data)))).one()
    print(f"{count} files, {size >> 20} MiB without the large ones")


def time_pages(site, options):
    client, signed_in = site.app.test_client(), administrator(site)
    with client.session_transaction() as session:
        session["id"] = signed_in.session_id
    for path in PAGES:
        status = client.get(path).status_code
        print(
            f"{path} ({status}):",
            spread([timed_ms(lambda p=path: client.get(p)) for _ in range(15)]),
        )
    steps = {
        "migrating, with nothing to do": lambda: migrate(site.service),
        "counting slots": lambda: find_capacity(site.service, None),
        "the welcome text's notes": lambda: list(problem_notes(site.service, ())),
    }
    for name, step in steps.items():
        print(f"{name}:", spread([timed_ms(step) for _ in range(5)]))


def imported_slugs(site):
    with site.service.database.read() as session:
        slugs = select(Problem.slug).where(Problem.collection_id.is_not(None))
        return sorted(session.scalars(slugs))


def judged(site, slot, slug, source, language):
    viewer, began, began_cpu = administrator(site).viewer, time.monotonic(), cpu_s(os.getpid())
    site.announce_worker()
    try:
        submission_id = submit(site.service, viewer, slug, source, language)
    except Refusal as refusal:
        return {"verdict": None, "why": str(refusal)}
    slot.work(above=Priority.DIAGNOSIS)
    spent = {"seconds": time.monotonic() - began, "cpu_s": cpu_s(os.getpid()) - began_cpu}
    view = get_submission(site.service, viewer, submission_id)
    result = {"verdict": view.verdict, "submission": submission_id}
    result |= {name: round(seconds, 1) for name, seconds in spent.items()}
    if view.verdict is None:
        report = get_test_set(site.service, HOST, slug, 1).report
        errors = [it for it in report.findings if it.severity is Severity.ERROR] if report else []
        result["why"] = f"{errors[0].program}: {errors[0].message}"[:400] if errors else "not built"
    elif failed := [test for test in view.tests if test.verdict not in (None, "AC")]:
        result["why"] = f"test {failed[0].number} {failed[0].exception or ''}"
    elif view.compile_error:
        result["why"] = view.compile_error.message[:400]
    return result


def first_verdicts(site, options):
    def first_verdict(slot, slug):
        with site.service.database.read() as session:
            revision = source_revision(session, find_problem(session, HOST, slug).id)
        reference = site.service.library.package(revision.id).reference
        return judged(site, slot, slug, reference.files[reference.entry], reference.language)

    slugs = imported_slugs(site)
    random.Random(SEED).shuffle(slugs)
    return work_through(site, options, "builds", slugs[: options.count], first_verdict)


def git(repository, *words):
    return subprocess.run(["git", "-C", repository, *words], capture_output=True, check=True).stdout


def real_solutions(site, options):
    def grade(slot, key):
        slug, repository, path = key.split("\t")
        source, language = git(repository, "show", f"HEAD:{path}"), LANGUAGES[Path(path).suffix]
        result = judged(site, slot, slug, source, language)
        if language == "python3" and result["verdict"] not in ("AC", None):
            again = judged(site, slot, slug, source, "pypy3")
            return (
                again | {"under_cpython": result["verdict"]} if again["verdict"] == "AC" else result
            )
        return result

    sources = defaultdict(dict)
    for repository in sorted(options.repositories):
        for path in git(repository, "ls-tree", "-rz", "--name-only", "HEAD").decode().split("\0"):
            if (match := SOLVED.fullmatch(path)) and Path(path).suffix in LANGUAGES:
                sources[f"boj-{match[1]}"].setdefault(repository, path)
    slugs = [slug for slug in imported_slugs(site) if len(sources[slug]) >= LEAST_REPOSITORIES]
    random.Random(SEED).shuffle(slugs)
    chosen = slugs[: options.count]
    keys = ["\t".join((slug, *source)) for slug in chosen for source in sources[slug].items()]
    return work_through(site, options, "solutions", keys, grade)


def results_of(work, name):
    path = work / f"{name}.jsonl"
    return dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}


def work_through(site, options, name, keys, measure):
    done, deadline = results_of(options.work, name), time.monotonic() + 60 * options.minutes
    with (
        open_sandbox() as site.sandbox,
        closing(Slot(site.service, site.sandbox, "test", 1)) as slot,
    ):
        slot.work()  # the bundled problems' builds
        for key in (key for key in keys if key not in done):
            if time.monotonic() > deadline:
                return MORE_TO_DO
            line = json.dumps([key, measure(slot, key)], ensure_ascii=False)
            with (options.work / f"{name}.jsonl").open("a") as results:
                print(line, file=results)
    return 0


def report(site, options):
    for name in ("builds", "solutions"):
        results = results_of(options.work, name)
        verdicts = Counter(result["verdict"] or "no tests" for result in results.values())
        print(f"{name}: {len(results)};", ", ".join(f"{n} {it}" for it, n in verdicts.items()))
        for clock, label in (("seconds", "to the verdict"), ("cpu_s", "CPU for each")):
            if times := sorted(it[clock] for it in results.values() if it["verdict"]):
                ninth = times[len(times) * 9 // 10]
                print(f"  {label}: median {statistics.median(times):.1f} s, 90th {ninth:.1f} s")
        for key, result in results.items():
            if result["verdict"] != "AC" or "under_cpython" in result:
                print(f"  {key}: {result}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(required=True)
    actions = {
        "import": run_import,
        "pages": time_pages,
        "builds": first_verdicts,
        "solutions": real_solutions,
        "report": report,
    }
    for name, action in actions.items():
        command = commands.add_parser(name)
        command.set_defaults(action=action)
        if name == "import":
            command.add_argument("checkout", type=Path)
        command.add_argument("work", type=Path)
        if name == "solutions":
            command.add_argument("repositories", nargs="+")
        if name in ("builds", "solutions"):
            command.add_argument("--count", type=int, default=200 if name == "builds" else 40)
            command.add_argument("--minutes", type=float, default=5)
    options = parser.parse_args()
    settings = Settings(data_dir=options.work / "data", diagnoses_per_hour=0)
    with closing(Service(settings)) as service:
        migrate(service)
    with closing(Site(settings, None)) as site:
        return options.action(site, options)


if __name__ == "__main__":
    sys.exit(main())
