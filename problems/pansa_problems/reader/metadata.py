"""`problem.yaml` in every version of the format, with what DOMjudge keeps beside it."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, field_validator

from pansa_problems.constants import MAX_CONSTANT_LENGTH
from pansa_problems.documents import (
    MAX_YAML_BYTES,
    Section,
    fault_in,
    read_text,
    read_yaml,
    validate,
    words,
)
from pansa_problems.labels import clean_tags
from pansa_problems.language_choice import WRITTEN_LANGUAGES
from pansa_problems.languages import LANGUAGES
from pansa_problems.limits import (
    MAX_MEMORY_MIB,
    MAX_TIME_MS,
    MIN_MEMORY_MIB,
    MIN_TIME_MS,
    Limits,
)
from pansa_problems.messages import Message, message
from pansa_problems.package import PackageError, Timing
from pansa_problems.reader.notes import unknown_key, unused_key
from pansa_problems.sources import MAX_SOURCE_BYTES

PROBLEM_YAML = "problem.yaml"
DOMJUDGE_INI = "domjudge-problem.ini"
TIMELIMIT_FILE = ".timelimit"
FORMAT_VERSION = "2025-09"
MAX_TITLE_LENGTH = 200

Seconds = Annotated[float, Field(ge=MIN_TIME_MS / 1000, le=MAX_TIME_MS // 1000)]
MemoryMiB = Annotated[int, Field(ge=MIN_MEMORY_MIB, le=MAX_MEMORY_MIB)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TITLE_LENGTH)]
_Multiplier = Annotated[float, Field(ge=1, le=100)]
_Constant = Annotated[str, StringConstraints(max_length=MAX_CONSTANT_LENGTH)]

_VERSIONS = re.compile(r"legacy(-icpc)?|2025-09|2023-07|(20\d\d-\d\d-)?draft")
_UNSUPPORTED = {
    "multi-pass": message("multi-pass problems are not supported"),
    "multipass": message("multi-pass problems are not supported"),
    "submit-answer": message("submit-answer problems are not supported"),
}
_KNOWN_KINDS = {"pass-fail", "score", "scoring", "default", "custom", "interactive"}
_UNUSED_KEYS = {"uuid", "version", "license", "rights_owner", "keywords", "source_url"}
# The format's other values, such as `permission`, give a reader no rights.
_LICENCES = {
    "public domain": "Public domain",
    "cc0": "CC0",
    "cc by": "CC BY",
    "cc by-sa": "CC BY-SA",
    "educational": "Educational use",
}
_ON_REJECT = {"first_error": "break", "grade": "continue"}
# Those that are read, and those that only name or colour the problem in DOMjudge.
_INI_KEYS = {
    *("name", "timelimit", "special_run", "special_compare", "special_compare_args"),
    *("probid", "externalid", "short-name", "color"),
}
_INI_LINE = re.compile(r"^[ \t]*([\w-]+)[ \t]*=(.*)$", re.MULTILINE)


class Multipliers(Section):
    ac_to_time_limit: _Multiplier = 2.0
    time_limit_to_tle: _Multiplier = 1.5


class DeclaredLimits(Section):
    time_limit: Seconds | None = None
    time_resolution: Annotated[float, Field(ge=0.001, le=300)] = 1.0
    time_multipliers: Multipliers = Multipliers()
    time_multiplier: _Multiplier = 5.0  # this and the next are the legacy format's
    time_safety_margin: _Multiplier = 2.0
    memory: MemoryMiB = 2048
    output: Annotated[int, Field(ge=1, le=1024)] = 8
    code: int | None = None

    @field_validator("time_multipliers", mode="before")
    @classmethod
    def _lone_multiplier(cls, given: Any) -> Any:
        """Real packages confuse this key with the legacy `time_multiplier`."""
        return {"ac_to_time_limit": given} if isinstance(given, str) else given


class _Guarantees(Section):
    """What the output validator must be given, in seconds and MiB; the format's typical values."""

    validation_time: Annotated[float, Field(ge=0, le=600)] = 60
    validation_memory: Annotated[int, Field(ge=0, le=16384)] = 2048
    validation_output: Annotated[int, Field(ge=0, le=1024)] = 8


class _Grading(Section):
    """The keys of the legacy `grading` that problemtools lays over every group's settings."""

    accept_score: Annotated[Decimal, Field(ge=0, le=1_000_000)] | None = None
    reject_score: Decimal | None = None
    range: Any = None
    on_reject: Literal["first_error", "worst_error", "grade"] | None = None


class Metadata(Section):
    """The keys of `problem.yaml`.

    A stored package must stay readable, so a key that is newly followed is checked by the property
    that follows it, and not by its field's type.
    """

    problem_format_version: str = "legacy"
    type: list[str] | str = "pass-fail"
    name: dict[str, Title] | Title = ""
    author: Any = None
    credits: Any = None
    source: Any = None
    embargo_until: str | None = None
    limits: DeclaredLimits = DeclaredLimits()
    languages: list[str] | str = "all"
    allow_file_writing: bool = False
    constants: dict[str, dict[str, _Constant] | _Constant] = Field(default_factory=dict)
    validation: dict[str, bool] | str = "default"
    validator_flags: str = ""
    grading: dict[str, Any] = Field(default_factory=dict)
    scoring: dict[str, Any] = Field(default_factory=dict)

    @property
    def is_legacy(self) -> bool:
        return self.problem_format_version.startswith("legacy")

    @property
    def kinds(self) -> set[str]:
        """The words of `type` and `validation`, between which the versions have moved them."""
        if isinstance(self.validation, str):
            return {*words(self.type), *self.validation.split()}
        chosen = (key for key, is_set in self.validation.items() if is_set)
        return {*words(self.type), "custom", *("score" if k == "scoring" else k for k in chosen)}

    @property
    def time_limit_ms(self) -> int | None:
        return round(self.limits.time_limit * 1000) if self.limits.time_limit else None

    @property
    def timing(self) -> Timing:
        limits = self.limits
        resolution_ms = round(limits.time_resolution * 1000)
        if self.is_legacy and "time_multipliers" not in limits.model_fields_set:
            return Timing(limits.time_multiplier, limits.time_safety_margin, resolution_ms)
        margins = limits.time_multipliers
        return Timing(margins.ac_to_time_limit, margins.time_limit_to_tle, resolution_ms)

    @property
    def checker_limits(self) -> Limits:
        given = validate(_Guarantees, f"{PROBLEM_YAML}: limits", self.limits.model_extra)
        return Limits(
            time_ms=round(given.validation_time * 1000),
            memory_kib=given.validation_memory * 1024,
            output_bytes=given.validation_output << 20,
        )

    @property
    def source_bytes(self) -> int | None:
        if self.limits.code is not None and self.limits.code < 1:
            reason = message("should be greater than or equal to %(ge)s", ge=1)
            raise fault_in(f"{PROBLEM_YAML}: limits.code", reason)
        return self.limits.code and self.limits.code * 1024

    @property
    def group_overrides(self) -> dict[str, Any]:
        """The settings that `grading` gives to every group, whatever the group's own file says."""
        if not self._follows_grading:
            return {}
        grading = validate(_Grading, f"{PROBLEM_YAML}: grading", self.grading)
        overrides = {key: getattr(grading, key) for key in _Grading.model_fields}
        overrides["on_reject"] = _ON_REJECT.get(grading.on_reject or "")
        return {key: value for key, value in overrides.items() if value is not None}

    @property
    def unused_grading_keys(self) -> list[str]:
        followed = {f"grading.{key}" for key in _Grading.model_fields if self._follows_grading}
        sections = {"grading": self.grading, "scoring": self.scoring}
        given = (
            f"{name}.{key}"
            for name, section in sections.items()
            for key, value in section.items()
            # Subtasks are always shown, and an objective other than `max` is refused.
            if key != "objective" and (key, str(value).lower()) != ("show_test_data_groups", "true")
        )
        return [key for key in given if key not in followed]

    @property
    def _follows_grading(self) -> bool:
        return self.is_legacy and "scoring" in self.kinds

    @property
    def constant_values(self) -> dict[str, str]:
        values: dict[str, str] = {}
        for name, given in self.constants.items():
            variants = given if isinstance(given, dict) else {"value": given}
            values |= {f"{name}.{variant}": value for variant, value in variants.items()}
            if "value" in variants:
                values[name] = variants["value"]
        return values

    @property
    def credit(self) -> str | None:
        """One line that names the source and the authors."""
        authors = self.credits.get("authors") if isinstance(self.credits, dict) else self.credits
        parts = (", ".join(_names(self.source)), ", ".join(_names(authors or self.author)))
        return " · ".join(filter(None, parts)) or None

    @property
    def licence(self) -> str | None:
        """One line that names the licence and the owner of the rights."""
        given = self.model_extra or {}
        name = _LICENCES.get(str(given.get("license")).lower())
        owners = ", ".join(_names(given.get("rights_owner")))
        return " · ".join(filter(None, (name, owners and f"© {owners}"))) or None

    @property
    def tags(self) -> tuple[str, ...]:
        """From `keywords`, which the legacy format gives as one string."""
        given = (self.model_extra or {}).get("keywords")
        if isinstance(given, str):
            given = given.split("," if "," in given else None)
        return clean_tags(_names(given))


def read_metadata(files: Mapping[str, bytes], notes: list[Message]) -> Metadata:
    metadata = read_names(files)
    if reason := next(_refusals(metadata), None):
        raise fault_in(PROBLEM_YAML, reason)
    metadata = _with_domjudge_settings(metadata, files)
    notes.extend(_remarks(metadata))
    notes.extend(unused_key(DOMJUDGE_INI, key) for key in _read_ini(files) if key not in _INI_KEYS)
    return metadata


def read_names(files: Mapping[str, bytes]) -> Metadata:
    """The metadata for a problem's words. Nothing is refused for how the problem is judged."""
    if PROBLEM_YAML not in files and DOMJUDGE_INI not in files:
        raise PackageError("this is not a problem package: it has no problem.yaml")
    metadata = validate(Metadata, PROBLEM_YAML, read_yaml(files, PROBLEM_YAML))
    in_ini = {"name": _read_ini(files).get("name")}
    name = metadata.name or validate(Metadata, DOMJUDGE_INI, in_ini).name
    return metadata.model_copy(update={"name": name})


def with_time_limit(limits: Mapping[str, Any], time_ms: int, timing: Timing) -> dict[str, Any]:
    """The `limits` of `problem.yaml`, where a time limit must be a multiple of the resolution."""
    steps = (timing.resolution_ms, 1000, 100, 10, 1)
    resolution_ms = next(step for step in steps if time_ms % step == 0)
    changed = {**limits, "time_limit": time_ms / 1000}
    if resolution_ms != timing.resolution_ms:
        changed["time_resolution"] = resolution_ms / 1000
    return changed


def _with_domjudge_settings(metadata: Metadata, files: Mapping[str, bytes]) -> Metadata:
    ini = _read_ini(files)
    for key in ("special_run", "special_compare"):
        # An export names the output validator there, beside its sources.
        kind = "custom" if key == "special_compare" else "interactive"
        if ini.get(key) and kind not in metadata.kinds:
            raise PackageError(
                "domjudge-problem.ini: %(key)s names a program that is not in the package; "
                "such programs are not supported",
                key=key,
            )
    declared = {}
    if ini.get("timelimit"):
        declared[DOMJUDGE_INI] = ini["timelimit"]
    if TIMELIMIT_FILE in files:
        declared[TIMELIMIT_FILE] = read_text(files, TIMELIMIT_FILE, MAX_YAML_BYTES).strip()
    limits = metadata.limits
    if declared and limits.time_limit is None:
        path, text = declared.popitem()
        seconds = validate(DeclaredLimits, path, {"time_limit": text}).time_limit
        limits = limits.model_copy(update={"time_limit": seconds})
    flags = metadata.validator_flags or ini.get("special_compare_args", "")
    return metadata.model_copy(update={"limits": limits, "validator_flags": flags})


def _read_ini(files: Mapping[str, bytes]) -> dict[str, str]:
    text = read_text(files, DOMJUDGE_INI, MAX_YAML_BYTES) if DOMJUDGE_INI in files else ""
    return {key: _ini_value(value.strip()) for key, value in _INI_LINE.findall(text)}


def _ini_value(text: str) -> str:
    quoted = re.match(r"""(["'])(.*)\1""", text)
    return quoted[2] if quoted else text.partition(";")[0].strip()


def _refusals(metadata: Metadata) -> Iterator[Message]:
    if not _VERSIONS.fullmatch(version := metadata.problem_format_version):
        yield message("version %(version)s of the format is not supported", version=version)
    for kind in sorted(metadata.kinds - _KNOWN_KINDS):
        other = message("problems of type %(kind)s are not supported", kind=kind)
        yield _UNSUPPORTED.get(kind, other)
    if "min" in (metadata.grading.get("objective"), metadata.scoring.get("objective")):
        yield message("problems in which the lowest score wins are not supported")
    if metadata.allow_file_writing:
        yield message("allow_file_writing is not supported")
    if not {"all", *LANGUAGES} & set(words(metadata.languages)):
        yield message("`languages` allows none of %(known)s", known=", ".join(WRITTEN_LANGUAGES))


def _remarks(metadata: Metadata) -> Iterator[Message]:
    for key in sorted(set(metadata.model_extra or ()) - _UNUSED_KEYS):
        yield unknown_key(PROBLEM_YAML, key)
    for key in metadata.limits.model_extra or ():
        if key in ("compilation_time", "compilation_memory"):
            yield unused_key(PROBLEM_YAML, f"limits.{key}")
        elif key not in ("validation_time", "validation_memory", "validation_output"):
            yield unknown_key(PROBLEM_YAML, f"limits.{key}")
    for key in metadata.limits.time_multipliers.model_extra or ():
        yield unknown_key(PROBLEM_YAML, f"limits.time_multipliers.{key}")
    if (metadata.limits.code or 0) > MAX_SOURCE_BYTES >> 10:
        yield message(
            "problem.yaml: `limits.code` is larger than the %(size)s KiB that can be submitted",
            size=MAX_SOURCE_BYTES >> 10,
        )
    if metadata.embargo_until:
        yield message(
            "problem.yaml: its authors ask that it is not published before %(time)s",
            time=metadata.embargo_until,
        )


def _names(given: object) -> list[str]:
    """The names in a person, a source or a list of them, without e-mail addresses."""
    entries = given if isinstance(given, list) else [given]
    names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
    return [re.sub(r" ?<[^<>]*>", "", name).strip() for name in names if isinstance(name, str)]
