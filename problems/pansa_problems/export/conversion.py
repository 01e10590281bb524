"""A package's files, other than its data, as the 2025-09 format wants them."""

import posixpath
import re
import uuid
from collections.abc import Mapping
from typing import Any

from pansa_problems.constants import substitute
from pansa_problems.contents import LazyFiles, contents_of
from pansa_problems.documents import read_yaml, write_yaml
from pansa_problems.export.latex_twin import TWIN_MARK, latex_twin
from pansa_problems.export.settings import settings_files
from pansa_problems.package import Package
from pansa_problems.reader.data import SETTINGS_FILES
from pansa_problems.reader.metadata import (
    DOMJUDGE_INI,
    FORMAT_VERSION,
    PROBLEM_YAML,
    TIMELIMIT_FILE,
    Metadata,
    with_time_limit,
)
from pansa_problems.reader.solutions import LEGACY_FOLDERS, SUBMISSIONS_YAML
from pansa_problems.testsets import TestSet

_MOVED_FOLDERS = {
    "problem_statement/": "statement/",
    "input_format_validators/": "input_validators/",
    "data/invalid_inputs/": "data/invalid_input/",
}
_KEPT_KEYS = (
    *("version", "credits", "source", "license", "rights_owner", "embargo_until"),
    *("keywords", "languages", "constants"),
)
_KEPT_LIMITS = ("code", "compilation_", "validation_")


def convert(slug: str, test_set: TestSet, metadata: Metadata, time_limit_ms: int) -> LazyFiles:
    package = test_set.package
    contents = contents_of(package.files)
    files = LazyFiles({new: contents[p] for p in contents if (new := _new_path(package, p))})
    files[PROBLEM_YAML] = write_yaml(_problem_yaml(slug, package, time_limit_ms))
    files |= settings_files(test_set, metadata)
    return files | latex_twins(files, package) | _folder_rules(files, metadata)


def latex_twins(files: Mapping[str, bytes], package: Package) -> dict[str, bytes]:
    twins = {}
    for language, path in package.statements.items():
        twin = f"statement/problem.{language}.tex"
        is_free = twin not in files or files[twin].startswith(TWIN_MARK.encode())
        if path.endswith(".md") and is_free:
            markdown = substitute(package.files[path].decode(errors="replace"), package.constants)
            # BAPCtools fills an empty title in; problemtools, which gets scored problems, does not.
            title = package.titles[language] if package.scored else ""
            twins[twin] = latex_twin(markdown, title).encode()
    return twins


def _folder_rules(files: Mapping[str, bytes], metadata: Metadata) -> dict[str, bytes]:
    """The folders' rules were looser before, and `partially_accepted` has none now."""
    rules = {
        folder: rule
        for folder, rule in LEGACY_FOLDERS.items()
        if (metadata.is_legacy or folder == "partially_accepted")
        and any(path.startswith(f"submissions/{folder}/") for path in files)
    }
    given = read_yaml(files, SUBMISSIONS_YAML)
    merged = {folder: rule | (given.get(folder) or {}) for folder, rule in rules.items()}
    return {SUBMISSIONS_YAML: write_yaml(given | merged)} if merged else {}


def _new_path(package: Package, path: str) -> str | None:
    """None for a file whose content is written anew, or was not in use."""
    name = posixpath.basename(path)
    if path in (TIMELIMIT_FILE, DOMJUDGE_INI):
        return None
    if name in SETTINGS_FILES and re.match(r"data/(sample/|secret/|[^/]*$)", path):
        return None
    if path.startswith("output_validators/"):
        used = package.output_validator.name if package.output_validator else None
        if used is None or not (path == used or path.startswith(f"{used}/")):
            return None
        return f"output_validator/{name if path == used else path.removeprefix(f'{used}/')}"
    for language, statement in package.statements.items():
        # One at the root keeps its place if it may have figures beside it.
        if path == statement and ("/" in path or path.endswith(".pdf")):
            return f"statement/problem.{language}{posixpath.splitext(path)[1]}"
    for old, new in _MOVED_FOLDERS.items():
        if path.startswith(old):
            return new + path.removeprefix(old)
    return path


def _problem_yaml(slug: str, package: Package, time_limit_ms: int) -> dict[str, Any]:
    given = read_yaml(package.files, PROBLEM_YAML)
    kept = {key: given[key] for key in _KEPT_KEYS if given.get(key)}
    kind = "scoring" if package.scored else "pass-fail"
    return {
        "problem_format_version": FORMAT_VERSION,
        "type": [kind, "interactive"] if package.interactive else kind,
        "name": dict(package.titles),
        "uuid": given.get("uuid") or str(uuid.uuid5(uuid.NAMESPACE_URL, f"pansa:{slug}")),
        **kept,
        **_renamed_keys(given),
        "limits": _limits(package, given.get("limits") or {}, time_limit_ms),
    }


def _renamed_keys(given: Mapping[str, Any]) -> dict[str, Any]:
    renamed: dict[str, Any] = {}
    if isinstance(author := given.get("author"), str) and not given.get("credits"):
        names = (name.strip() for name in re.split(r",|\band\b", author))
        renamed["credits"] = {"authors": list(filter(None, names))}
    if isinstance(given.get("source"), str) and given.get("source_url"):
        renamed["source"] = {"name": given["source"], "url": given["source_url"]}
    for key in ("keywords", "languages"):
        if isinstance(given.get(key), str) and given[key] != "all":
            renamed[key] = given[key].split()
    return renamed


def _limits(package: Package, given: Mapping[str, Any], time_limit_ms: int) -> dict[str, Any]:
    timing = package.timing
    limits = {
        "time_multipliers": {
            "ac_to_time_limit": timing.ac_to_time_limit,
            "time_limit_to_tle": timing.time_limit_to_tle,
        },
        "time_resolution": timing.resolution_ms / 1000,
        "memory": package.memory_kib // 1024,
        "output": package.output_bytes >> 20,
        **{key: value for key, value in given.items() if key.startswith(_KEPT_LIMITS)},
    }
    return with_time_limit(limits, time_limit_ms, timing)
