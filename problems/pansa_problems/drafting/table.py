"""The table of tests, as files under `data/`.

A test keeps its name while it stays a sample or stays hidden. Points make each hidden test a group
of its own. A problem whose tests are all samples gets a hidden copy of one, as the format wants a
hidden test; the table does not show the copy.
"""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from pansa_problems.documents import read_yaml
from pansa_problems.drafting.fields import (
    ARRANGEMENT,
    ON,
    POINTS,
    SOLUTION,
    TEST,
    TESTS,
    DraftTest,
    FieldError,
    Fields,
    number_in,
    plain,
    test_numbers,
    tests_in,
)
from pansa_problems.drafting.judging import add_to_settings
from pansa_problems.drafting.tree import Tree
from pansa_problems.messages import Message, message
from pansa_problems.package import SAMPLE, SECRET, Package, PlannedTest
from pansa_problems.quantities import plain_number
from pansa_problems.reader.data import SETTINGS_FILES
from pansa_problems.reader.metadata import FORMAT_VERSION, PROBLEM_YAML, read_metadata
from pansa_problems.reader.solutions import SUBMISSIONS_YAML
from pansa_problems.testsets import content_hash

COPY_OF_SAMPLE = f"{SECRET}/same-as-sample"
_GROUP_FILE = SETTINGS_FILES[0]
# These are shown in place of a test's data, and would be untrue once that has changed.
_SHOWN_INSTEAD = (".in.statement", ".ans.statement", ".in.download", ".ans.download", ".out")
_BESIDE = (".yaml", ".desc", ".hint", ".interaction", ".png", ".jpg", ".jpeg", ".svg", ".pdf")
_ENDINGS = (".in", ".ans", *_SHOWN_INSTEAD, *_BESIDE)
_MOST_POINTS = "1000000"


@dataclass(frozen=True)
class Row:
    name: str  # the test's path under `data/`, without an ending
    test: DraftTest

    @property
    def mark(self) -> str:
        """The same in every package that has this test under this name."""
        return content_hash(f"{self.name} {self.test.input} {self.test.output}".encode())[:12]


def read_rows(tree: Tree, package: Package) -> list[Row]:
    """The tests that are files. Generated ones are not among them."""
    has_points = _has_points(tree, package)
    points = {g.name: plain(g.max_score) for g in package.root.subtasks() if has_points}
    return [
        Row(
            test.name,
            DraftTest(
                input=tree.hashes[test.input_path],
                output=tree.hashes.get(test.answer_path or "", ""),
                sample=ON if test.name.startswith(f"{SAMPLE}/") else "",
                points=points.get(test.group, ""),
            ),
        )
        for test in package.tests
        if test.input_path and test.generator_args is None and not _is_copy(tree, package, test)
    ]


def table_locks(tree: Tree, package: Package) -> dict[str, Message]:
    if _has_points(tree, package):
        return {}
    if package.scored or any(group.groups for group in package.root.groups):
        reason = message(
            "This problem's package groups or scores its tests in its own way. Their data can be "
            "replaced here; to add, remove or rescore tests, import a changed package."
        )
        return {ARRANGEMENT: reason, POINTS: reason}
    if not _could_have_points(tree, package, depth=1):
        return {
            POINTS: message("Points for this problem's tests can only be given in its package.")
        }
    return {}


def check_table(fields: Fields) -> None:
    numbers = test_numbers(fields)
    tests = {name: test for name, test in tests_in(fields).items() if not test.removed}
    hidden = {name: test for name, test in tests.items() if not test.sample}
    has_points = any(test.points for test in hidden.values())
    for name, test in tests.items():
        if not (test.output or fields[SOLUTION].strip()):
            fault = message(
                "Test %(number)s has no output. Type it, or give a reference solution.",
                number=numbers[name],
            )
            raise FieldError(f"{name}.output", fault)
        if has_points and name in hidden and _points(test) is None:
            fault = message(
                "Give test %(number)s its points too, from 0 to %(most)s with at most two "
                "decimals, or give points to no test.",
                number=numbers[name],
                most=_MOST_POINTS,
            )
            raise FieldError(f"{name}.points", fault)
    if has_points and not 0 < _total(hidden) <= Decimal(_MOST_POINTS):
        fault = message(
            "The points must add up to more than 0, and at most %(most)s.", most=_MOST_POINTS
        )
        raise FieldError(f"{next(iter(hidden))}.points", fault)


def write_table(
    tree: Tree, package: Package | None, rows: Mapping[str, Row], fields: Fields, *, in_place: bool
) -> dict[str, str]:
    """Give each test's new name, by its field. `rows` are the tests as they were, by field.

    `in_place` is for a package whose arrangement is locked.
    """
    tests = {name: test for name, test in tests_in(fields).items() if not test.removed}
    hidden = {name: test for name, test in tests.items() if not test.sample}
    planned = package.tests if package else ()
    is_generated = any(test.generator_args is not None for test in planned)
    if not (tests or is_generated):
        raise FieldError(TESTS, message("Add at least one test."))
    had_points = bool(package and _has_points(tree, package))
    has_points = not in_place and any(test.points for test in hidden.values())
    names = _names(tests, rows, had_points=had_points, has_points=has_points)
    before = tree.copy()
    copies = [test.name for test in planned if package and _is_copy(before, package, test)]
    for name in (*(row.name for row in rows.values()), *copies):
        tree.remove(*(f"data/{name}{ending}" for ending in _ENDINGS))
        if had_points and name.startswith(SECRET):
            tree.remove(f"data/{posixpath.dirname(name)}/{_GROUP_FILE}")
    for field, test in tests.items():
        _place(tree, names[field], test, before, rows.get(field))
    if not (hidden or is_generated):
        first = next(iter(tests))
        _place(tree, COPY_OF_SAMPLE, tests[first], before, None)
    if had_points or has_points:
        _write_points(tree, hidden if has_points else {}, names)
    if not (all(test.output for test in tests.values()) or (package and package.interactive)):
        add_to_settings(tree)  # only a package with that file may leave outputs to its reference
    return names


def _place(tree: Tree, name: str, test: DraftTest, before: Tree, row: Row | None) -> None:
    if row:
        is_same = (row.test.input, row.test.output) == (test.input, test.output)
        for ending in (*_BESIDE, *(_SHOWN_INSTEAD if is_same else ())):
            if digest := before.hashes.get(f"data/{row.name}{ending}"):
                tree.link(f"data/{name}{ending}", digest)
    tree.link(f"data/{name}.in", test.input)
    if test.output:
        tree.link(f"data/{name}.ans", test.output)


def _names(
    tests: Mapping[str, DraftTest], rows: Mapping[str, Row], *, had_points: bool, has_points: bool
) -> dict[str, str]:
    names = {}
    for folder, sample in ((SAMPLE, ON), (SECRET, "")):
        old = {
            field: row.name.removeprefix(f"{folder}/")
            for field, row in rows.items()
            if row.test.sample == sample
        }
        if had_points:
            old = {field: posixpath.basename(name) for field, name in old.items()}
        own = [field for field, test in tests.items() if test.sample == sample]
        last = max((name.partition("/")[0] for name in old.values()), default="000")
        fresh = _names_after(last, sum(field not in old for field in own))
        for field in own:
            name = old.get(field) or next(fresh)
            names[field] = f"{folder}/{name}" + (f"/{name}" if has_points and not sample else "")
    return names


def _names_after(last: str, count: int) -> Iterator[str]:
    """Names that follow this one when they are sorted by their letters, as the format sorts."""
    stem = last.rstrip("0123456789")
    digits = last.removeprefix(stem)
    if not digits or len(str(int(digits) + count)) > len(digits):
        stem, digits = f"{last}-", "0" * max(3, len(str(count)))
    return (f"{stem}{int(digits) + step:0{len(digits)}}" for step in range(1, count + 1))


def _write_points(tree: Tree, hidden: Mapping[str, DraftTest], names: Mapping[str, str]) -> None:
    tree.set_keys(PROBLEM_YAML, type="scoring" if hidden else None)
    total = plain_number(_total(hidden)) if hidden else None
    tree.set_keys(f"data/{SECRET}/{_GROUP_FILE}", max_score=total)
    for field, test in hidden.items():
        path = f"data/{posixpath.dirname(names[field])}/{_GROUP_FILE}"
        tree.set_keys(path, max_score=plain_number(_points(test) or Decimal(0)))


def _points(test: DraftTest) -> Decimal | None:
    points = number_in(test.points, "0", _MOST_POINTS)
    return points if points is not None and points == round(points, 2) else None


def _total(hidden: Mapping[str, DraftTest]) -> Decimal:
    return sum((_points(test) or Decimal(0) for test in hidden.values()), Decimal(0))


def _is_copy(tree: Tree, package: Package, test: PlannedTest) -> bool:
    """Whether this is the only hidden test, and no more than a copy of a sample."""
    if len(package.tests) < 2 or test is not package.tests[-1] or package.scored:
        return False
    if test.group != SECRET or package.tests[-2].group != SAMPLE or not test.input_path:
        return False

    def data(of: PlannedTest) -> list[str | None]:
        return [tree.hashes.get(path or "") for path in (of.input_path, of.answer_path)]

    return any(data(sample) == data(test) for sample in package.tests[:-1])


def _could_have_points(tree: Tree, package: Package, depth: int) -> bool:
    """Whether nothing else in the package depends on how its hidden tests are named and grouped."""
    hidden = [test for test in package.tests if test.name.startswith(f"{SECRET}/")]
    return (
        read_metadata(tree, notes=[]).problem_format_version == FORMAT_VERSION
        and not package.interactive  # giving points rewrites the problem's `type`
        and not {SUBMISSIONS_YAML, f"data/{SECRET}/{SETTINGS_FILES[1]}"} & tree.keys()
        and read_yaml(tree, f"data/{SECRET}/{_GROUP_FILE}").keys()
        <= {"max_score", "output_validator_args", "input_validator_args"}
        and not any(group.title for group in package.root.subtasks())
        and all(t.generator_args is None and t.name.count("/") == depth for t in hidden)
    )


def _has_points(tree: Tree, package: Package) -> bool:
    """Whether the package is scored just as `_write_points` scores one."""
    hidden = [test.name for test in package.tests if test.name.startswith(f"{SECRET}/")]
    return (
        package.scored
        and _could_have_points(tree, package, depth=2)
        and all(name.split("/")[1] == name.split("/")[2] for name in hidden)
        and all(
            re.fullmatch(r"max_score: [\d.]+\n", tree.text(path))
            for path in (f"data/{posixpath.dirname(name)}/{_GROUP_FILE}" for name in hidden)
        )
    )


def field_of(row: Row, known: Mapping[str, str]) -> str:
    """A test's field. `known` has the fields that tests had in the draft that published them."""
    return known.get(row.mark) or TEST + row.mark
