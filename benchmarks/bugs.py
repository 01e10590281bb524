"""Grouping real students' wrong programs by their bugs: how few groups hold them, and how soon.

    python benchmarks/bugs.py DATA [--questions 1 2] [--sample N] [--keep FOLDER]

DATA is the `data` folder from `data.zip` in github.com/githubhuyang/refactory. The programs are
those that the course filed as wrong. No diagnosis is given, so the time includes finding the
counterexamples. It leaves out judging, which comes before any survey, and the database.

A program that no input breaks is judged afterwards. If Pansa accepts it, it would be in no survey,
and the share is given both with and without such programs.

With --keep, each question's runs and groups are saved, and the next run only groups them again.
"""

import argparse
import json
import pickle
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from refactory import EXERCISES, Question, cpu_seconds

from pansa_grader.diagnosis.surveys import open_surveyor
from pansa_grader.judge import judge
from pansa_grader.languages import open_sandbox
from pansa_grader.runner import Runner
from pansa_problems.bugs import Observations, Specimen
from pansa_service.bugs.grouping import Suspect, group

LARGEST = 10
ARRIVING_AT_ONCE = 10


def survey(runner, number, data, sample):
    question = Question(number, data, runner, oracle=None)
    paths = sorted(question.folder.glob("code/wrong/*.py"))
    random.Random(0).shuffle(paths)
    sources = {path.name: question.prelude + path.read_text() for path in paths[:sample]}
    specimens = {text: Specimen(text, "python3", Observations()) for text in sources.values()}
    cpu, wall = cpu_seconds(), time.perf_counter()
    with open_surveyor(runner, question.test_set, seed=2) as surveyor:
        surveyor.start_from((), are_answered=True)
        surveyor.observe(list(specimens.values()), lambda: True)
    times = time.perf_counter() - wall, cpu_seconds() - cpu
    seen = {name: specimens[text].seen for name, text in sources.items()}
    unbroken = {text for text, it in specimens.items() if not it.seen.failures}
    passing = {text for text in unbroken if judge(runner, question.test_set, text).verdict == "AC"}
    return surveyor.probes, seen, sum(text in passing for text in sources.values()), times


def arriving(failures, probes):
    """The bugs if the programs come a few at a time, and how often a program changed its group."""
    bugs, moves = [], 0
    for count in range(ARRIVING_AT_ONCE, len(failures) + ARRIVING_AT_ONCE, ARRIVING_AT_ONCE):
        formers = bugs + [None] * ARRIVING_AT_ONCE
        found = group(list(map(Suspect, failures[:count], formers)), probes)
        moves += sum(bool(it) and old != it.bug for old, it in zip(bugs, found, strict=False))
        bugs = [it and it.bug for it in found]
    return bugs, moves


def held(bugs):
    return sum(size for _, size in Counter(filter(None, bugs)).most_common(LARGEST))


def report(number, probes, seen, accepted, times):
    failures = [it.failures for it in seen.values()]
    start = time.perf_counter()
    bugs = [it and it.bug for it in group(list(map(Suspect, failures)), probes)]
    grouping_s = time.perf_counter() - start
    total, rejected = len(seen), len(seen) - accepted
    later, moves = arriving(failures, probes)
    print(
        f"question {number}: {total} programs, of which Pansa rejects {rejected}; "
        f"{len(probes)} inputs, {sum(it.searched for it in seen.values())} searches, "
        f"{len(set(filter(None, bugs)))} groups\n"
        f"  ten groups hold {held(bugs)}: {held(bugs) / rejected:.1%} of the rejected, "
        f"{held(bugs) / total:.1%} of all\n"
        f"  arriving in tens, {held(later) / rejected:.1%} of the rejected, with {moves} moves\n"
        f"  {times[0] + grouping_s:.1f} s; {times[1] + grouping_s:.1f} s of CPU"
    )
    members = defaultdict(list)
    for name, bug in zip(seen, bugs, strict=True):
        if bug:
            members[bug].append(name)
    groups = []
    for (key, _), names in sorted(members.items(), key=lambda it: -len(it[1])):
        did = seen[names[0]].behaviours[key]
        outcome = did.actual.strip() or did.exception or did.verdict
        groups.append({"bug": f"{probes[key].input.strip()} -> {outcome}", "programs": names})
    for it in groups[:LARGEST]:
        print(f"    {len(it['programs']):4} {it['bug'][:110]}", flush=True)
    return groups


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--questions", type=int, nargs="+", default=list(EXERCISES))
    parser.add_argument("--sample", type=int, help="so many programs of each, drawn at random")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with open_sandbox() as sandbox:
        for number in options.questions:
            kept = options.keep and options.keep / f"{number}-{options.sample or 'all'}.pickle"
            if kept and kept.exists():
                found = pickle.loads(kept.read_bytes())
            else:
                found = survey(Runner(sandbox), number, options.data, options.sample)
            groups = report(number, *found)
            if kept:
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.write_bytes(pickle.dumps(found))
                kept.with_suffix(".json").write_text(json.dumps(groups, indent=1))


if __name__ == "__main__":
    main()
