"""Scores and validator arguments as `test_group.yaml` and the tests' own YAML files."""

import posixpath
from collections.abc import Mapping
from typing import Any

from pansa_problems.documents import words, write_yaml
from pansa_problems.package import SECRET, Group, Package
from pansa_problems.quantities import plain_number
from pansa_problems.reader.additions import read_additions
from pansa_problems.reader.data import DataReader, Settings
from pansa_problems.reader.metadata import Metadata
from pansa_problems.reader.names import files_in_use
from pansa_problems.testsets import TestSet


def settings_files(test_set: TestSet, metadata: Metadata) -> dict[str, bytes]:
    package = test_set.package
    # `Package` has the arguments of Python validators only; other tools also run the rest.
    reader = data_reader(package.files, package, metadata)
    folders = {folder.name: folder for folder in reader.read(read_additions(package.files)).walk()}
    arguments = {
        group.name: _arguments(folders[group.name].settings, group.checker_args)
        for group in package.root.walk()
    }
    files = {}
    for group in list(package.root.walk())[1:]:
        is_subgroup = "/" in group.name
        inherited = arguments[posixpath.dirname(group.name)] if is_subgroup else {}
        document = {k: v for k, v in arguments[group.name].items() if v or inherited.get(k)}
        if package.scored and group.name.startswith(SECRET):
            document |= _scoring(group)
        if document or is_subgroup:  # a subfolder is a group only by having the file
            files[f"data/{group.name}/test_group.yaml"] = write_yaml(document)
    for test in test_set.tests:
        path = f"data/{test.name}.yaml"
        own = reader.document(path) if path in package.files else {}
        settings = folders[posixpath.dirname(test.name)].settings
        if "input_validator_args" in own:
            settings = Settings.model_validate(own)
        wanted = _arguments(settings, test.checker_args)
        own |= {k: v for k, v in wanted.items() if k in own or v != arguments[test.group][k]}
        if own:
            files[path] = write_yaml(own)
    return files


def data_reader(files: Mapping[str, bytes], package: Package, metadata: Metadata) -> DataReader:
    """Reads the files that the package's tests came from; schema 0001 excluded no names."""
    in_use = files_in_use(files, notes=[])
    has_all = all(test.input_path in in_use for test in package.tests if test.input_path)
    return DataReader(in_use if has_all else files, metadata, validators=(), notes=[])


def _scoring(group: Group) -> dict[str, Any]:
    scoring = {
        "max_score": plain_number(group.max_score),
        "score_aggregation": group.aggregation.value,
    }
    return scoring | ({"require_pass": list(group.requires)} if group.requires else {})


def _arguments(settings: Settings, checker_args: tuple[str, ...]) -> dict[str, Any]:
    given = settings.args_by_validator
    return {
        "input_validator_args": (
            {name: list(words(args)) for name, args in given.items()}
            if isinstance(given, dict)
            else list(words(given))
        ),
        "output_validator_args": list(checker_args),
    }
