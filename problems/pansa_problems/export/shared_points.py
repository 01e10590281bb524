"""Added tests share their group's points, but a legacy `accept_score` is given for each test."""

import posixpath
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal

from pansa_problems.contents import LazyFiles
from pansa_problems.documents import read_yaml, write_yaml
from pansa_problems.export.settings import data_reader
from pansa_problems.package import Aggregation, Group, Package, PackageError
from pansa_problems.quantities import plain_number
from pansa_problems.reader import read_package
from pansa_problems.reader.additions import read_additions
from pansa_problems.reader.data import SETTINGS_FILES
from pansa_problems.reader.legacy_groups import aggregation_of
from pansa_problems.reader.metadata import Metadata
from pansa_problems.reader.protocols import gives_points, own_source
from pansa_problems.testsets import TestSet


def refuse_rescaled_points(test_set: TestSet) -> None:
    """No setting of the format can scale a checker's own points to make room for added tests."""
    package = test_set.package
    if not (package.output_validator and gives_points(package.output_validator)):
        return
    are_shares = package.full_points or "score_multiplier" in own_source(package.output_validator)
    added = Counter(t.group for t in test_set.tests) - Counter(t.group for t in package.tests)
    for group in package.root.walk():
        if added[group.name] and group.aggregation is Aggregation.SUM and not are_shares:
            raise PackageError(
                "data/%(group)s would score differently after an import, as its checker's points "
                "leave no room for the added tests",
                group=group.name,
            )


def with_shared_points(files: LazyFiles, package: Package, metadata: Metadata) -> LazyFiles:
    """`files` are the package's own with every built test. Raises PackageError if no score fits."""
    if _changed_group(files, package) is None:
        return files
    shared = LazyFiles(files.contents)
    for name, score in _accept_scores(files, package, metadata).items():
        paths = [posixpath.join("data", name, file) for file in SETTINGS_FILES]
        path = next((path for path in paths if path in files), paths[-1])
        shared[path] = write_yaml(read_yaml(files, path) | {"accept_score": plain_number(score)})
    if (group := _changed_group(shared, package)) is not None:
        raise PackageError(
            "data/%(group)s would score differently after an import, as no accept_score fits",
            group=group,
        )
    return shared


def _accept_scores(
    files: Mapping[str, bytes], package: Package, metadata: Metadata
) -> dict[str, Decimal]:
    planned = Counter(posixpath.dirname(test.name) for test in package.tests)
    root = data_reader(files, package, metadata).read(read_additions(files))
    scores = {}
    for folder in root.walk():
        count = len(folder.own_tests)
        if count > planned[folder.name] and aggregation_of(folder) is Aggregation.SUM:
            scores[folder.name] = folder.settings.accept_score * planned[folder.name] / count
            # The folders below would inherit that.
            scores |= {child.name: child.settings.accept_score for child in folder.folders}
    return scores


def _changed_group(files: Mapping[str, bytes], package: Package) -> str | None:
    """The last group that an import would score differently; those that hold it come before."""
    imported = {group.name: _rules(group) for group in read_package(files).root.walk()}
    changed = [g.name for g in package.root.walk() if imported.get(g.name) != _rules(g)]
    return changed[-1] if changed else None


def _rules(group: Group) -> tuple[object, ...]:
    return round(group.max_score, 6), group.aggregation, group.requires, group.stops_on_failure
