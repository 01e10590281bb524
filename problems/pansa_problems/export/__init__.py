"""A built test set as a zip: its data alone, or a whole package that grades in the same way."""

import re
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from typing import IO

from pansa_problems.archives import write_archive
from pansa_problems.cleaning import Kind, kind_of, would_change
from pansa_problems.contents import Content, LazyFiles, contents_of
from pansa_problems.documents import read_yaml, write_yaml
from pansa_problems.export.as_graded import as_graded
from pansa_problems.export.conversion import convert, latex_twins
from pansa_problems.export.draft import as_draft
from pansa_problems.export.shared_points import refuse_rescaled_points, with_shared_points
from pansa_problems.listing import KEEP_DATA_FILE
from pansa_problems.reader.additions import AS_WITHOUT_IT, PANSA_YAML
from pansa_problems.reader.metadata import FORMAT_VERSION, TIMELIMIT_FILE, read_metadata
from pansa_problems.testsets import TestSet

_KEEP_DATA_TEXT = b"While this file is here, Pansa imports the test data byte for byte.\n"


def data_archive(test_set: TestSet) -> IO[bytes]:
    """A zip of `data/**/*.in` and `*.ans`, in a temporary file that goes when it is closed."""
    return _temporary_archive(_with_keep_data_file(_data(test_set)).contents)


def export_package(slug: str, test_set: TestSet) -> IO[bytes]:
    """A zip of a 2025-09 package, in a temporary file that goes when it is closed.

    No other tool yet reads that format's scoring. So a scored problem of an earlier format stays
    in that, and one of 2025-09 becomes a draft where its scoring allows.
    """
    test_set = _with_derived_limits(as_graded(test_set))
    refuse_rescaled_points(test_set)
    package = test_set.package
    # A derived limit is written down, since another machine would derive another.
    time_limit_ms = test_set.limits.base.time_ms
    metadata = read_metadata(package.files, notes=[])
    if package.scored and metadata.problem_format_version != FORMAT_VERSION:
        files = LazyFiles(contents_of(package.files))
        files[TIMELIMIT_FILE] = f"{time_limit_ms / 1000}\n".encode()
        files = with_shared_points(files | _data(test_set), package, metadata)
        twins = latex_twins(files, package)
        if twins.keys() & files.keys():  # an earlier export's, whose Markdown may have been edited
            files |= twins
    else:
        files = convert(slug, test_set, metadata, time_limit_ms) | _data(test_set)
        if package.scored:
            files = as_draft(files, test_set) or files
    folder = re.sub("[^a-z0-9]", "", slug.lower()) or "problem"  # all that the format allows
    contents = _with_keep_data_file(files).contents
    return _temporary_archive({f"{folder}/{path}": contents[path] for path in sorted(contents)})


def _with_derived_limits(test_set: TestSet) -> TestSet:
    """The set with any time limit that its build gave to one language written in `pansa.yaml`."""
    package = test_set.package
    derived = {
        language: override.time_ms / 1000
        for language, override in test_set.limits.overrides.items()
        if override.time_ms and override != package.language_limits.get(language)
    }
    if package.time_limit_ms is not None or not derived:
        return test_set
    given = read_yaml(package.files, PANSA_YAML) if PANSA_YAML in package.files else AS_WITHOUT_IT
    limits = dict(given.get("limits") or {})
    limits |= {name: limits.get(name, {}) | {"time_limit": time} for name, time in derived.items()}
    written = {PANSA_YAML: write_yaml({**given, "limits": limits})}
    files = LazyFiles(contents_of(package.files)) | written
    return replace(test_set, package=replace(package, files=files))


def _data(test_set: TestSet) -> LazyFiles:
    by_hash = contents_of(test_set.data)
    contents = {}
    for test in test_set.tests:
        contents[f"data/{test.name}.in"] = by_hash[test.input_hash]
        contents[f"data/{test.name}.ans"] = by_hash[test.answer_hash]
    return LazyFiles(contents)


def _with_keep_data_file(files: LazyFiles) -> LazyFiles:
    """Adds the file that stops an import from cleaning test data, if cleaning would change any."""
    tests = (path for path in files if path.startswith(("data/sample/", "data/secret/")))
    data = (files.contents[path] for path in tests if kind_of(path) is Kind.TEST_DATA)
    return files | {KEEP_DATA_FILE: _KEEP_DATA_TEXT} if any(map(would_change, data)) else files


def _temporary_archive(contents: Mapping[str, Content]) -> IO[bytes]:
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        write_archive(contents, file)
        file.seek(0)
        on_failure.pop_all()
    return file
