"""Do copies rank above independent work, and how long do 500 sources take?

python benchmarks/copies.py DATA

DATA is the unpacked IR-Plag-Dataset.zip of oscarkarnalim/sourcecodeplagiarismdataset. Each of its
seven tasks has an original, copies of it, and 15 programs that were written independently. The
figure is the chance that a copy is closer to the original than an independent program is (AUC).
It is taken with a task's sources all in one class, where most are copies, and with one copy at a
time among the independent ones, as in a real class. `copydetect` must be installed.
"""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import copydetect

from pansa_service.copies.likeness import Comparison
from pansa_service.copies.tokens import tokens_of


def tokens(path):
    return tokens_of(path.read_text(errors="replace"), "java")


def chance(copies, others):
    return mean((copy > other) + (copy == other) / 2 for copy in copies for other in others)


def our_scores(sources):
    """Of each source after the first, against the first."""
    pairs = Comparison(sources).closest(len(sources) ** 2)
    scores = {pair.second: pair.score for pair in pairs if pair.first == 0}
    return [scores.get(position, 0) for position in range(1, len(sources))]


def their_scores(original, paths, combine):
    def prints(path):
        return copydetect.CodeFingerprint(str(path), k=25, win_size=1, encoding="latin-1")

    first = prints(original)
    return [combine(copydetect.compare_files(first, prints(path))[1]) for path in paths]


def measure(task):
    (original,) = task.glob("original/*.java")
    others = sorted(task.glob("non-plagiarized/**/*.java"))
    copies = sorted(task.glob("plagiarized/**/*.java"))
    honest, copied = [tokens(path) for path in (original, *others)], list(map(tokens, copies))
    together = our_scores(honest + copied)
    apart = (our_scores([*honest, copy]) for copy in copied)
    figures = {
        "Pansa, all together": chance(together[len(others) :], together[: len(others)]),
        "Pansa, one copy in a class": mean(chance(it[-1:], it[:-1]) for it in apart),
    }
    # copydetect gives a share of each source, and takes no account of the rest of the class.
    for name, combine in (("mean", mean), ("larger", max), ("smaller", min)):
        scores = (their_scores(original, paths, combine) for paths in (copies, others))
        figures[f"copydetect, {name} share"] = chance(*scores)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    tasks = [measure(task) for task in sorted(data.glob("case-*"))]
    for name in tasks[0]:
        each = " ".join(f"{task[name]:.2f}" for task in tasks)
        print(f"{name}: {mean(task[name] for task in tasks):.3f} ({each})")
    started = time.perf_counter()
    Comparison(list(map(tokens, islice(cycle(sorted(data.glob("**/*.java"))), 500)))).closest(100)
    print(f"500 sources: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
