"""Grouping real students' wrong programs by their bugs: how few groups hold them, and how soon.

    python benchmarks/bugs.py DATA [--questions 1 2] [--sample N] [--keep FOLDER]

DATA is the `data` folder from `data.zip` in github.com/githubhuyang/refactory. The programs are
those that the course filed as wrong. No diagnosis is given, so the time includes finding the
counterexamples. It leaves out judging, which comes before any survey, and the database.

A program that no input breaks is judged afterwards. If Pansa accepts it, it would be in no survey,
and the share is given both with and without such programs. So is how many of them call `sort` or
`sorted`, which the course seems to have refused in its sorting tasks.

With --keep, each question's runs and groups are saved. The next run goes on from there, or only
groups them again.
"""

import argparse
import ast
import json
import pickle
import random
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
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
SAVED_EVERY_S = 10


@dataclass
class Survey:
    """One question's runs so far."""

    sources: dict[str, str]  # by the program's name
    specimens: dict[str, Specimen]  # by the source
    probes: dict = field(default_factory=dict)
    verdicts: dict = field(default_factory=dict)  # of the sources that no input breaks
    wall_s: float = 0
    cpu_s: float = 0
    is_complete: bool = False

    @property
    def seen(self):
        return {name: self.specimens[text].seen for name, text in self.sources.items()}

    @property
    def accepted(self):
        return [text for text in self.sources.values() if self.verdicts.get(text) == "AC"]


def new_survey(question, sample):
    paths = sorted(question.folder.glob("code/wrong/*.py"))
    random.Random(0).shuffle(paths)
    sources = {path.name: question.prelude + path.read_text() for path in paths[:sample]}
    return Survey(sources, {it: Specimen(it, "python3", Observations()) for it in sources.values()})


def finish(runner, question, survey, save):
    """Do the runs that are left, and `save` every few seconds."""
    specimens = list(survey.specimens.values())
    searches = sum(it.seen.searched for it in specimens)
    cpu, wall = cpu_seconds(), time.perf_counter()

    def note_progress(after_s=SAVED_EVERY_S):
        nonlocal cpu, wall
        if time.perf_counter() - wall >= after_s:
            before, (cpu, wall) = (cpu, wall), (cpu_seconds(), time.perf_counter())
            survey.cpu_s += cpu - before[0]
            survey.wall_s += wall - before[1]
            save()
        return True

    with open_surveyor(runner, question.test_set, seed=2, searches_done=searches) as surveyor:
        surveyor.start_from(survey.probes.values(), are_answered=True)
        survey.probes = surveyor.probes
        surveyor.observe(specimens, note_progress)
        note_progress(after_s=0)
    for text, it in survey.specimens.items():
        if not (it.seen.failures or text in survey.verdicts):
            survey.verdicts[text] = judge(runner, question.test_set, text).verdict
            save()
    survey.is_complete = True
    save()


def calls_a_sort(source):
    called = (it.func for it in ast.walk(ast.parse(source)) if isinstance(it, ast.Call))
    return any(getattr(it, "attr", getattr(it, "id", "")) in ("sort", "sorted") for it in called)


def suspect(seen, former=None):
    return Suspect(seen.failures, former, seen.deviations)


def arriving(seen, probes):
    """The bugs if the programs come a few at a time, and how often a program changed its group."""
    bugs, moves = [], 0
    for count in range(ARRIVING_AT_ONCE, len(seen) + ARRIVING_AT_ONCE, ARRIVING_AT_ONCE):
        formers = bugs + [None] * ARRIVING_AT_ONCE
        found = group(list(map(suspect, seen[:count], formers)), probes)
        moves += sum(bool(it) and old != it.bug for old, it in zip(bugs, found, strict=False))
        bugs = [it and it.bug for it in found]
    return bugs, moves


def held(bugs):
    return sum(size for _, size in Counter(filter(None, bugs)).most_common(LARGEST))


def report(number, survey):
    probes, seen, accepted = survey.probes, survey.seen, survey.accepted
    start = time.perf_counter()
    bugs = [it and it.bug for it in group(list(map(suspect, seen.values())), probes)]
    grouping_s = time.perf_counter() - start
    total, rejected = len(seen), len(seen) - len(accepted)
    exact = [it and it.bug for it in group([Suspect(it.failures) for it in seen.values()], probes)]
    later, moves = arriving(list(seen.values()), probes)
    print(
        f"question {number}: {total} programs, of which Pansa rejects {rejected}; "
        f"{len(probes)} inputs, {sum(it.searched for it in seen.values())} searches, "
        f"{len(set(filter(None, bugs)))} groups\n"
        f"  ten groups hold {held(bugs)}: {held(bugs) / rejected:.1%} of the rejected, "
        f"{held(bugs) / total:.1%} of all\n"
        f"  with no deviations, {held(exact) / rejected:.1%} of the rejected\n"
        f"  arriving in tens, {held(later) / rejected:.1%} of the rejected, with {moves} moves\n"
        f"  of the {len(accepted)} accepted, {sum(map(calls_a_sort, accepted))} call a sort\n"
        f"  {survey.wall_s + grouping_s:.1f} s; {survey.cpu_s + grouping_s:.1f} s of CPU"
    )
    members = defaultdict(list)
    for name, bug in zip(seen, bugs, strict=True):
        if bug:
            members[bug].append(name)
    groups = []
    for (key, symptom), names in sorted(members.items(), key=lambda it: -len(it[1])):
        did = seen[names[0]].behaviours[key]
        result = did.actual.strip() or did.exception or did.verdict
        outcome = result if symptom == did.symptom else f"({symptom})"
        groups.append({"bug": f"{probes[key].input.strip()} -> {outcome}", "programs": names})
    for it in groups[:LARGEST]:
        print(f"    {len(it['programs']):4} {it['bug'][:110]}", flush=True)
    return groups


def measure(runner, number, options):
    kept = options.keep and options.keep / f"{number}-{options.sample or 'all'}.pickle"
    survey = pickle.loads(kept.read_bytes()) if kept and kept.exists() else None

    def save():
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.with_suffix(".new").write_bytes(pickle.dumps(survey))
            kept.with_suffix(".new").replace(kept)

    if not (survey and survey.is_complete):
        question = Question(number, options.data, runner, oracle=None)
        survey = survey or new_survey(question, options.sample)
        finish(runner, question, survey, save)
    groups = report(number, survey)
    if kept:
        kept.with_suffix(".json").write_text(json.dumps(groups, indent=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--questions", type=int, nargs="+", default=list(EXERCISES))
    parser.add_argument("--sample", type=int, help="so many programs of each, drawn at random")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with open_sandbox() as sandbox:
        for number in options.questions:
            measure(Runner(sandbox), number, options)


if __name__ == "__main__":
    main()
