"""The tests that `problem.xml` lists, and the folders and settings that score them as it says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from typing import Any
from xml.etree.ElementTree import Element

from pansa_problems.listing import some_of
from pansa_problems.messages import message
from pansa_problems.package import SAMPLE, SECRET, PackageError
from pansa_problems.polygon.description import Description, unreadable, unsupported
from pansa_problems.quantities import plain_number
from pansa_problems.reader.additions import MAX_TESTS, TOO_MANY_TESTS

MAX_POINTS = 1_000_000

_POLICIES = ("complete-group", "each-test")


@dataclass(frozen=True)
class Test:
    number: int
    input_path: str
    answer_path: str | None
    is_sample: bool
    group: str
    points: Decimal


@dataclass
class Layout:
    """Where the tests go. Each key is a folder's path under `data/`."""

    tests: dict[str, Sequence[Test]] = field(default_factory=dict)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)
    group_names: dict[str, str] = field(default_factory=dict)  # what Polygon calls each subtask

    @property
    def is_scored(self) -> bool:
        return bool(self.group_names)


def read_tests(found: Description, testset: Element) -> list[Test]:
    listed = testset.findall("tests/test")
    if not listed:
        raise PackageError("problem.xml lists no tests")
    if len(listed) > MAX_TESTS:
        raise PackageError(TOO_MANY_TESTS)
    inputs, answers = (_pattern(testset, f"{kind}-path-pattern") for kind in ("input", "answer"))
    tests = [
        Test(
            number,
            inputs % number,
            answers % number if answers % number in found.files else None,
            is_sample=test.get("sample") == "true",
            group=test.get("group", ""),
            points=_points(test),
        )
        for number, test in enumerate(listed, start=1)
    ]
    if missing := [test.input_path for test in tests if test.input_path not in found.files]:
        raise not_the_full_package(missing)
    return tests


def not_the_full_package(missing: Sequence[str]) -> PackageError:
    return PackageError(
        "this Polygon package lacks %(files)s. Its Standard download has no generated tests and "
        "no answers: on Polygon's Packages page, create a Full package, and download that for "
        "Linux or Windows",
        files=some_of(missing),
    )


def lay_out(testset: Element, tests: Sequence[Test], *, points_are: str | None) -> Layout:
    """`points_are` is "percent" or "points" if the checker gives any, and otherwise None."""
    samples = [test for test in tests if test.is_sample]
    layout = Layout({SAMPLE: samples} if samples else {})
    declared = {group.get("name", ""): group for group in testset.findall("groups/group")}
    members: dict[str, list[Test]] = {}
    for test in tests:
        members.setdefault(test.group, []).append(test)
    worth = {name: _worth(declared.get(name), own) for name, own in members.items()}
    if not (total := sum(worth.values(), Decimal(0))):
        if points_are:
            raise unsupported(message("points from a checker, where the tests have no points"))
        layout.tests[SECRET] = [test for test in tests if not test.is_sample] or tests
        return layout
    if total > MAX_POINTS:
        raise PackageError(_POINTS_OUT_OF_RANGE)
    layout.settings[SECRET] = {"max_score": plain_number(total)}
    needs = {name: _dependencies(name, declared, members) for name in members}
    folders: dict[str, str] = {}
    for name in _in_running_order(needs):
        if members[name] == samples and not worth[name] and not needs[name]:
            folders[name] = SAMPLE
            continue
        folder = f"{SECRET}/{len(layout.group_names) + 1:0{len(str(len(members)))}}"
        folders[name], layout.group_names[folder] = folder, name
        layout.settings[folder] = {"max_score": plain_number(worth[name])}
        if needs[name]:
            layout.settings[folder]["require_pass"] = [folders[other] for other in needs[name]]
        if _is_whole(declared.get(name)):
            _add_whole_group(layout, folder, members[name], points_are)
        else:
            _add_single_tests(layout, folder, members[name])
    return layout


_POINTS_OUT_OF_RANGE = message(
    "%(path)s: the points must add up to between 0 and %(most)s",
    path="problem.xml",
    most=MAX_POINTS,
)


def _add_whole_group(
    layout: Layout, folder: str, tests: Sequence[Test], points_are: str | None
) -> None:
    layout.tests[folder] = tests
    if points_are == "points":
        raise unsupported(
            message(
                "points from a checker in the complete group %(name)s, unless they are percentages",
                name=tests[0].group[:80],
            )
        )
    if points_are:
        layout.settings[folder]["score_aggregation"] = "min"


def _add_single_tests(layout: Layout, folder: str, tests: Sequence[Test]) -> None:
    """A group shares its points evenly, so each run of tests of equal worth is a group within."""
    layout.settings[folder]["score_aggregation"] = "sum"
    runs = [list(run) for _, run in groupby(tests, key=lambda test: test.points)]
    if len(runs) == 1:
        layout.tests[folder] = tests
        return
    for number, run in enumerate(runs, start=1):
        inner = f"{folder}/{number:0{len(str(len(runs)))}}"
        score = plain_number(run[0].points * len(run))
        layout.tests[inner] = run
        layout.settings[inner] = {"max_score": score, "score_aggregation": "sum"}


def _is_whole(group: Element | None) -> bool:
    """Whether the group's tests earn their points together or not at all."""
    policy = "each-test" if group is None else group.get("points-policy", "each-test")
    if policy not in _POLICIES:
        raise unsupported(message("the points policy %(name)s", name=policy[:80]))
    return policy == "complete-group"


def _worth(group: Element | None, tests: Sequence[Test]) -> Decimal:
    if group is not None and _is_whole(group) and group.get("points"):
        return _points(group)
    return sum((test.points for test in tests), Decimal(0))


def _dependencies(
    name: str, declared: Mapping[str, Element], members: Mapping[str, object]
) -> list[str]:
    """The groups with tests that this one needs, also by way of groups that have none."""
    found: dict[str, None] = {}
    waiting = [name]
    while waiting:
        group = declared.get(waiting.pop(), Element("group"))
        for other in (one.get("group", "") for one in group.findall("dependencies/dependency")):
            if other not in declared and other not in members:
                raise PackageError(
                    "problem.xml: group %(name)s depends on %(other)s, which is no group",
                    name=name[:80],
                    other=other[:80],
                )
            if other not in found and other not in members:
                waiting.append(other)
            found[other] = None
    return [other for other in found if other in members]


def _in_running_order(needs: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """In the order of their tests, except that a group comes after those that it needs."""
    sorter, places = TopologicalSorter(needs), {name: place for place, name in enumerate(needs)}
    try:
        sorter.prepare()
    except CycleError as error:
        raise PackageError(
            "problem.xml: the groups %(names)s depend on each other",
            names=some_of({*error.args[1]}),
        ) from None
    ready: list[str] = []
    while sorter.is_active():
        ready = sorted([*ready, *sorter.get_ready()], key=places.__getitem__)
        yield ready[0]
        sorter.done(ready.pop(0))


def _pattern(testset: Element, tag: str) -> str:
    pattern = testset.findtext(tag, "").strip()
    if not re.fullmatch(r"[^%]*%(0\d)?d[^%]*", pattern):
        raise unreadable()
    return pattern


def _points(element: Element) -> Decimal:
    try:
        points = Decimal(element.get("points") or 0)
    except ArithmeticError:
        raise unreadable() from None
    if not (points.is_finite() and 0 <= points <= MAX_POINTS):
        raise PackageError(_POINTS_OUT_OF_RANGE)
    return round(points, 6)
