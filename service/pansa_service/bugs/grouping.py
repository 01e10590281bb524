"""Sorts failing programs into groups that fail alike. All of it is pure.

A *failure* is a probe with one symptom: a certain wrong output, or a certain exception. Each group
is named by a failure that all its members show. Two programs' *likeness* is the share of their
failures that both have, and a program *fits* a failure by its mean likeness to all who show that.
So a failure that programs of every kind show fits none of them well.

Failures are chosen greedily, each for the fit that it adds, until every program has a group. A
further one is chosen only if it takes several programs to a clearly better fit.

That leaves many small groups, each with a wrong result of its own. Several are joined if all their
members share a *deviation* on one probe, such as the right items in another order.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from pansa_problems.bugs import Failure, Probe

Failures = frozenset[Failure]

_FOR_A_GROUP = 1  # what having any group is worth, beside a fit from 0 to 1
_FOR_BREVITY = 0.15  # the most that a short input is worth
_FOR_STAYING = 0.1
_LEAST_GAIN = 0.3  # of splitting a group, in a small class
_LEAST_GAIN_EACH = 0.04  # the same for each program of a large one
_SMALL_SHARE = 0.05  # of the failing programs; a group with fewer, or with one, is small


@dataclass(frozen=True)
class Suspect:
    """A failing program, with the failure that named its group the last time."""

    failures: Failures
    former: Failure | None = None
    deviations: Failures = frozenset()

    @property
    def shown(self) -> Failures:
        """All that could name its group."""
        return self.failures | self.deviations


@dataclass(frozen=True)
class Membership:
    bug: Failure
    likeness: float  # the mean, to the group's members


def group(
    suspects: Sequence[Suspect], probes: Mapping[str, Probe], noted: Collection[Failure] = ()
) -> list[Membership | None]:
    """Each suspect's group, or None if it has no failure.

    A bug that is `noted` keeps its members. It gains only programs that had no group before.
    """
    known = _Groups(suspects, noted)
    bugs = {it: bug for it in set(suspects) if (bug := known.nearest(it)) and bug in noted}
    free = Counter(it for it in suspects if it.failures and it not in bugs)
    chosen = _Chooser(free, probes, noted).choose()
    least = max(2, _SMALL_SHARE * sum(bool(it.failures) for it in suspects))
    small = [it for it in _groups_of(chosen, free) if it.total() < least]
    bugs |= chosen | _gathered(small, probes, noted)
    members: dict[Failure, Counter[Failures]] = defaultdict(Counter)
    for it in filter(bugs.__contains__, suspects):
        members[bugs[it]][it.failures] += 1
    found = {it: Membership(bug, _fit(it.failures, members[bug])) for it, bug in bugs.items()}
    return [found.get(it) for it in suspects]


def join(
    latecomers: Sequence[Suspect], grouped: Sequence[Suspect], noted: Collection[Failure]
) -> list[Failure | None]:
    """The group that each latecomer belongs to, if any, with no change to the groups.

    Each of the `grouped` has its group as its `former`.
    """
    known = _Groups(grouped, noted)
    return [known.nearest(it) for it in latecomers]


def _likeness(one: Failures, other: Failures) -> float:
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared)


def _fit(failures: Failures, others: Counter[Failures]) -> float:
    return sum(_likeness(failures, it) * count for it, count in others.items()) / others.total()


class _Groups:
    """The groups as they were, and the noted bugs even if nobody has them."""

    def __init__(self, suspects: Sequence[Suspect], noted: Collection[Failure]) -> None:
        self._noted = noted
        self._members: dict[Failure, set[Failures]] = {bug: set() for bug in noted}
        for it in suspects:
            if it.former and it.former in it.shown:
                self._members.setdefault(it.former, set()).add(it.failures)

    def nearest(self, suspect: Suspect) -> Failure | None:
        """Its former group if it still shows that bug, or else that of the member most like it."""
        bugs = suspect.shown & self._members.keys()
        if suspect.failures.issubset(self._noted):  # so no new group could be named for it
            bugs = bugs.intersection(self._noted)
        if suspect.former in bugs:
            return suspect.former

        def nearness(bug: Failure) -> tuple[float, bool, bool, Failure]:
            likenesses = (_likeness(suspect.failures, it) for it in self._members[bug])
            # A deviation is broad, so one that nobody has now takes nobody from another group.
            is_exact = bug in suspect.failures
            return max(likenesses, default=is_exact), bug in self._noted, is_exact, bug

        return max(bugs, key=nearness, default=None)


def _groups_of(bugs: Mapping[Suspect, Failure], counts: Counter[Suspect]) -> list[Counter[Suspect]]:
    """The members of each group, in the order of the groups' names."""
    members: dict[Failure, Counter[Suspect]] = defaultdict(Counter)
    for it, bug in bugs.items():
        members[bug][it] = counts[it]
    return [members[bug] for bug in sorted(members)]


def _gathered(
    groups: Sequence[Counter[Suspect]], probes: Mapping[str, Probe], noted: Collection[Failure]
) -> dict[Suspect, Failure]:
    """Join whole groups by a deviation that all their members show, the one with the most first."""
    brevity, gathered = _brevity(probes), dict[Suspect, Failure]()
    while True:
        showing: dict[Failure, list[Counter[Suspect]]] = defaultdict(list)
        for members in (it for it in groups if gathered.keys().isdisjoint(it)):
            for deviation in frozenset.intersection(*(it.deviations for it in members)):
                showing[deviation].append(members)
        joined = {
            deviation: sum(several, Counter[Suspect]())
            for deviation, several in sorted(showing.items())
            if len(several) > 1 and deviation not in noted
        }
        worths = {
            deviation: _FOR_BREVITY * brevity[deviation[0]]
            + sum(1 + _FOR_STAYING * (it.former == deviation) for it in members.elements())
            for deviation, members in joined.items()
        }
        if not worths:
            return gathered
        best = max(worths, key=worths.__getitem__)
        gathered |= dict.fromkeys(joined[best], best)


class _Chooser:
    def __init__(
        self, suspects: Counter[Suspect], probes: Mapping[str, Probe], noted: Collection[Failure]
    ) -> None:
        self._counts = suspects
        self._least_gain = max(_LEAST_GAIN, _LEAST_GAIN_EACH * suspects.total())
        self._best: dict[Suspect, tuple[float, Failure]] = {}
        showing: dict[Failure, list[Suspect]] = defaultdict(list)
        for it in suspects:
            for failure in it.failures.difference(noted):
                showing[failure].append(it)
        brevity, likeness = _brevity(probes), cache(_likeness)
        self._worth: dict[Failure, dict[Suspect, float]] = {}
        for failure, shown_by in sorted(showing.items()):
            total = sum(suspects[it] for it in shown_by)
            self._worth[failure] = {
                one: _FOR_A_GROUP
                + sum(likeness(one.failures, it.failures) * suspects[it] for it in shown_by) / total
                + _FOR_BREVITY * brevity[failure[0]]
                + _FOR_STAYING * (one.former == failure)
                for one in shown_by
            }

    def choose(self) -> dict[Suspect, Failure]:
        while True:
            gains = {it: self._gain(self._joining(it)) for it in self._worth}
            if not any(gains.values()):
                break
            chosen = max(gains, key=gains.__getitem__)
            self._best |= {it: (self._worth[chosen][it], chosen) for it in self._joining(chosen)}
        sizes = Counter(self._best[it][1] for it in self._counts.elements() if it in self._best)
        for bug in sorted(sizes, key=lambda it: (sizes[it], it)):
            self._drop_if_needless(bug)
        return {it: bug for it, (_, bug) in self._best.items()}

    def _drop_if_needless(self, bug: Failure) -> None:
        """A failure that was chosen early may add little beside those that were chosen after it."""
        others = {chosen for _, chosen in self._best.values()} - {bug}
        moves, loss = {}, 0.0
        for it, (worth, chosen) in self._best.items():
            if chosen == bug:
                choices = [(self._worth[other][it], other) for other in it.failures & others]
                if not choices:
                    return
                moves[it] = max(choices)
                loss += self._counts[it] * (worth - moves[it][0])
        if loss < self._least_gain:
            self._best |= moves

    def _joining(self, failure: Failure) -> dict[Suspect, float]:
        """Who would join this failure's group, each with what it would gain."""
        worths = self._worth[failure]
        new = {it: worth for it, worth in worths.items() if it not in self._best}
        gains = ((it, worth - self._best[it][0]) for it, worth in worths.items() if it not in new)
        moving = {it: gain for it, gain in gains if gain > 0}
        is_a_group = bool(new) or sum(self._counts[it] for it in moving) > 1
        return new | moving if is_a_group and self._gain(moving) >= self._least_gain else new

    def _gain(self, gains: Mapping[Suspect, float]) -> float:
        return sum(self._counts[it] * gain for it, gain in gains.items())


def _brevity(probes: Mapping[str, Probe]) -> dict[str, float]:
    """From 1 for the shortest input towards 0; always 0 if it comes from a hidden test."""
    least = min((len(it.input) for it in probes.values()), default=0)
    return {
        key: 0 if it.origin == "hidden" else 4 / (4 + len(it.input) - least)
        for key, it in probes.items()
    }
