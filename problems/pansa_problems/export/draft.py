"""A scored 2025-09 package in the 2023-07 draft, whose scoring problemtools reads.

The draft is used only if reading it back gives rules that run and score every test as before.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from pansa_problems.contents import LazyFiles
from pansa_problems.documents import read_yaml, write_yaml
from pansa_problems.package import Aggregation, Group, Package, PackageError
from pansa_problems.quantities import plain_number
from pansa_problems.reader import read_package
from pansa_problems.reader.metadata import PROBLEM_YAML
from pansa_problems.reader.protocols import gives_points
from pansa_problems.testsets import TestSet

_DRAFT_VERSION = "2023-07-draft"
_FLAG_KEYS = {
    "input_validator_args": "input_validator_flags",
    "output_validator_args": "output_validator_flags",
}


def as_draft(files: LazyFiles, test_set: TestSet) -> LazyFiles | None:
    """`files` are the whole 2025-09 export. None if the draft cannot say the same."""
    package = test_set.package
    if package.constants or not _has_only_group_flags(files, test_set):
        return None  # problemtools would silently pass these over
    if package.output_validator and gives_points(package.output_validator):
        return None  # the draft gives a checker's scores another meaning
    draft = LazyFiles({new: files.contents[p] for p in files for new in _new_paths(p, package)})
    problem_yaml = read_yaml(files, PROBLEM_YAML) | {"problem_format_version": _DRAFT_VERSION}
    draft[PROBLEM_YAML] = write_yaml(problem_yaml)
    draft |= _testdata_files(files, test_set)
    try:
        is_exact = _rules(read_package(draft)) == _rules(read_package(files))
    except PackageError:  # the reader refuses what the default grader would score differently
        return None
    return draft if is_exact else None


def _has_only_group_flags(files: Mapping[str, bytes], test_set: TestSet) -> bool:
    """The draft has one list of flags for all of a group's tests and input validators."""
    own = (read_yaml(files, f"data/{test.name}.yaml") for test in test_set.tests)
    shared = (_settings(files, group) for group in test_set.package.root.walk())
    return not any(_FLAG_KEYS.keys() & settings.keys() for settings in own) and not any(
        isinstance(settings.get("input_validator_args"), dict) for settings in shared
    )


def _settings(files: Mapping[str, bytes], group: Group) -> dict[str, Any]:
    return read_yaml(files, f"data/{group.name}/test_group.yaml")


def _new_paths(path: str, package: Package) -> list[str]:
    if re.match(r"data/(in)?valid_", path):  # problemtools would take it for a group of tests
        return [path.removeprefix("data/")]
    if path.startswith("data/") and path.endswith("/test_group.yaml"):
        return []
    has_markdown = any(statement.endswith(".md") for statement in package.statements.values())
    if has_markdown and path.startswith("statement/") and not path.endswith(".tex"):
        # problemtools takes one statement a language and no SVG, so it is left the LaTeX twins.
        aside = f"problem_{path}"
        return [aside] if path.endswith(".md") else [path, aside]
    return [path]


def _testdata_files(files: Mapping[str, bytes], test_set: TestSet) -> dict[str, bytes]:
    root = test_set.package.root
    counts = Counter(test.group for test in test_set.tests)
    barriers = _barriers(root, counts)
    written = {}
    for group in root.walk():
        within = [inner.name for inner in group.walk() if counts[inner.name]]
        breaks = bool(within) and within[0] in barriers[within[-1]]
        if group is root:  # whose first part may be the samples, or nothing
            breaks = breaks and bool(counts[root.groups[0].name])
        given = _settings(files, group)
        document = {new: " ".join(given[old]) for old, new in _FLAG_KEYS.items() if old in given}
        path = posixpath.join("data", group.name, "testdata.yaml")
        written[path] = write_yaml(document | _grading(group, breaks, counts[group.name]))
    return written


def _grading(group: Group, breaks: bool, test_count: int) -> dict[str, Any]:
    worth = group.max_score
    if not group.name:
        flags = "first_error" if breaks else "ignore_sample"
    elif group.aggregation is Aggregation.SUM:  # a rejected group would lose its partial score
        flags, worth = "first_error sum accept_if_any_accepted", worth / (test_count or 1)
    else:
        flags = "first_error min"
    return {
        "on_reject": "break" if breaks else "continue",
        "grader_flags": flags,
        "range": f"0 {plain_number(group.max_score)}",
    } | ({} if group.groups else {"accept_score": plain_number(worth)})


def _barriers(root: Group, counts: Mapping[str, int]) -> dict[str, set[str]]:
    """For each group with tests, the groups in which a failure skips the rest of those tests."""
    groups = {group.name: group for group in root.walk()}
    holds = {name: {inner.name for inner in group.walk()} for name, group in groups.items()}
    barriers: dict[str, set[str]] = {}
    for name in filter(counts.get, groups):
        lineage = [group for group in groups.values() if name in holds[group.name]]
        needed = [other for group in lineage for other in group.requires]
        needed += [group.name for group in lineage if group.stops_on_failure]
        barriers[name] = set()
        direct = barriers.keys() & {inner for other in needed for inner in holds[other]}
        barriers[name] = direct.union(*(barriers[earlier] for earlier in direct))
    return barriers


def _rules(package: Package) -> tuple[object, ...]:
    """All that decides a judgement, however the package's format words it."""
    counts = Counter(test.group for test in package.tests)
    groups = [
        (group.name, group.max_score, _aggregation(group), group.validator_args, group.checker_args)
        for group in package.root.walk()
    ]
    return package.tests, groups, _barriers(package.root, counts)


def _aggregation(group: Group) -> Aggregation:
    is_all_or_nothing = group.aggregation is Aggregation.MIN and not group.groups
    return Aggregation.PASS_FAIL if is_all_or_nothing else group.aggregation
