"""The tests under `data/` and the settings that apply to each. No test's content is read."""

import posixpath
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal

from pydantic import Field

from pansa_problems.constants import substitute
from pansa_problems.documents import (
    MAX_YAML_BYTES,
    Section,
    fault_in,
    parse_yaml,
    read_text,
    validate,
    words,
)
from pansa_problems.messages import Message, message
from pansa_problems.package import SAMPLE, SECRET, PackageError, PlannedTest, Program
from pansa_problems.reader.additions import MAX_TESTS, TOO_MANY_TESTS, Additions
from pansa_problems.reader.metadata import Metadata
from pansa_problems.reader.notes import skipped_for_lack_of, unknown_key

SETTINGS_FILES = ("test_group.yaml", "testdata.yaml")
MAX_GROUP_DEPTH = 10
SCORING_KEYS = {"max_score", "score_aggregation", "require_pass"}  # which are not inherited

_Score = Annotated[Decimal, Field(ge=0, le=1_000_000)]
_Args = list[str] | str
_RENAMED = {
    "input_validator_flags": "input_validator_args",
    "output_validator_flags": "output_validator_args",
}
_DRAFT_SCORING = {"score": "max_score", "aggregation": "score_aggregation"}
_UNUSED_KEYS = {"hint", "description", "full_feedback", "range", "static_validator_args"}


class Settings(Section):
    """The keys of `test_group.yaml`, of `testdata.yaml`, and of a test's own YAML file."""

    args: _Args = ""
    input_validator_args: dict[str, _Args] | _Args = ""
    output_validator_args: dict[str, str] | _Args = ""
    static_validation_score: str | None = None
    max_score: _Score | Literal["unbounded"] | None = None
    score_aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: _Args = ""
    # The legacy format's scoring.
    on_reject: Literal["break", "continue"] = "break"
    grading: str = "default"
    grader_flags: str = ""
    accept_score: _Score = Decimal(1)
    reject_score: Decimal = Decimal(0)

    @property
    def args_by_validator(self) -> dict[str, _Args] | _Args:
        """The arguments for each input validator by its name, or those for all of them."""
        given = self.input_validator_args
        if isinstance(given, dict) and given.keys() == {"name", "flags"}:
            return {str(given["name"]): given["flags"]}
        return given


@dataclass(frozen=True)
class Folder:
    """A folder of tests. Which folders are groups is decided later, by the format's version."""

    name: str  # its path under `data/`
    settings: Settings  # with what it inherits
    has_settings_file: bool
    validator_args: Mapping[str, tuple[str, ...]]
    checker_args: tuple[str, ...]
    items: tuple["Folder | PlannedTest", ...]  # in the order of their names

    @property
    def folders(self) -> list["Folder"]:
        return [item for item in self.items if isinstance(item, Folder)]

    @property
    def own_tests(self) -> list[PlannedTest]:
        return [item for item in self.items if isinstance(item, PlannedTest)]

    def walk(self) -> Iterator["Folder"]:
        yield self
        for folder in self.folders:
            yield from folder.walk()

    def tests(self) -> Iterator[PlannedTest]:
        for item in self.items:
            yield from item.tests() if isinstance(item, Folder) else (item,)


class DataReader:
    """Reads `data/` into a tree of folders, and hands each folder's settings down to its tests."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        metadata: Metadata,
        validators: Sequence[Program],
        notes: list[Message],
    ) -> None:
        self._files = files
        self._metadata = metadata
        self._constants = metadata.constant_values
        self._validators = validators
        self._notes = notes

    def read(self, additions: Additions) -> Folder:
        """The root, which holds `sample` and `secret`. A test's group is its folder so far."""
        generated = list(_generated_tests(additions, self._files))
        answers = {test.answer_path for test in generated}
        tests = {test.name: test for test in self._stored_tests(answers)}
        for test in generated:
            stored = tests.get(test.name, test)
            tests[test.name] = replace(
                test, input_path=stored.input_path, answer_path=stored.answer_path
            )
        if len(tests) > MAX_TESTS:
            raise PackageError(TOO_MANY_TESTS)
        if not any(name.startswith(f"{SECRET}/") for name in tests):
            if "generators/generators.yaml" in self._files:
                raise PackageError("there is no test in data/secret/; run its generators first")
            raise PackageError("there is no test in data/secret/")
        return self._folder("", list(tests.values()), {})

    def example(self, input_path: str) -> PlannedTest:
        """An input outside `sample` and `secret`, with the arguments that its folders give it."""
        stem = input_path.removesuffix(".in")
        folders = ["data", *map(str, PurePosixPath(stem).parents[-2::-1])]
        paths = [*(settings_path(self._files, folder) for folder in folders), f"{stem}.yaml"]
        given: dict[str, Any] = {}
        for path in paths:
            given |= self.document(path) if path and path in self._files else {}
        settings = validate(Settings, input_path, given)
        return PlannedTest(
            name=stem.removeprefix("data/"),
            group="",
            validator_args=self._validator_args(settings),
            checker_args=self._checker_args(settings),
        )

    def _stored_tests(self, answers_of_generated: Container[str | None]) -> Iterator[PlannedTest]:
        for path in self._files:
            if not path.startswith((f"data/{SAMPLE}/", f"data/{SECRET}/")):
                continue
            if path in answers_of_generated:
                continue
            if ".files/" in path:
                raise fault_in(path, message("tests that come with files are not supported"))
            stem, ending = posixpath.splitext(path)
            if ending == ".in":
                name = stem.removeprefix("data/")
                answer = f"{stem}.ans" if f"{stem}.ans" in self._files else None
                yield PlannedTest(name, posixpath.dirname(name), path, answer)
            elif ending == ".ans" and f"{stem}.in" not in self._files:
                self._notes.append(skipped_for_lack_of(f"{stem}.in", path))

    def _folder(self, name: str, tests: list[PlannedTest], inherited: Mapping[str, Any]) -> Folder:
        depth = name.count("/") + 1 if name else 0
        if depth > MAX_GROUP_DEPTH:
            raise PackageError(
                "data/%(name)s is nested more than %(most)s deep", name=name, most=MAX_GROUP_DEPTH
            )
        path = settings_path(self._files, posixpath.join("data", name))
        given = {key: value for key, value in inherited.items() if key not in SCORING_KEYS}
        given |= self.document(path) if path else {}
        given |= self._metadata.group_overrides
        settings = self._settings(path or f"data/{name}", given)
        below: dict[str, list[PlannedTest]] = {} if name else {SAMPLE: []}
        items: list[Folder | PlannedTest] = []
        for test in tests:
            if test.group == name:
                items.append(self._configured(test, settings, given))
            else:
                below.setdefault("/".join(test.name.split("/")[: depth + 1]), []).append(test)
        items += (self._folder(child, inside, given) for child, inside in below.items())
        return Folder(
            name=name,
            settings=settings,
            has_settings_file=path is not None,
            validator_args=self._validator_args(settings),
            checker_args=self._checker_args(settings),
            items=tuple(sorted(items, key=lambda item: item.name)),
        )

    def _configured(
        self, test: PlannedTest, settings: Settings, inherited: Mapping[str, Any]
    ) -> PlannedTest:
        if (path := f"data/{test.name}.yaml") in self._files:
            settings = self._settings(path, {**inherited, **self.document(path)})
        return replace(
            test,
            validator_args=self._validator_args(settings),
            checker_args=self._checker_args(settings),
        )

    def document(self, path: str) -> dict[str, Any]:
        """A settings file's keys under the names that the present format gives them."""
        text = substitute(read_text(self._files, path, MAX_YAML_BYTES), self._constants)
        given = {_RENAMED.get(key, key): value for key, value in parse_yaml(path, text).items()}
        if isinstance(given.get("scoring"), dict):
            given |= {_DRAFT_SCORING.get(k, k): value for k, value in given.pop("scoring").items()}
        for key in sorted(map(str, given.keys() - Settings.model_fields.keys() - _UNUSED_KEYS)):
            if not key.endswith("_visualizer_args"):
                self._notes.append(unknown_key(path, key))
        return given

    def _settings(self, path: str, given: Mapping[str, Any]) -> Settings:
        settings = validate(Settings, path, dict(given))
        if settings.args:
            raise fault_in(path, message("tests with command-line arguments are not supported"))
        if settings.static_validation_score is not None:
            raise fault_in(path, message("static validators are not supported"))
        if settings.grading != "default":
            raise fault_in(path, message("custom graders are not supported"))
        return settings

    def _validator_args(self, settings: Settings) -> dict[str, tuple[str, ...]]:
        given = settings.args_by_validator
        found = {}
        for validator in self._validators:
            name = posixpath.basename(validator.name)
            stem = posixpath.splitext(name)[0]
            args = given.get(name, given.get(stem, "")) if isinstance(given, dict) else given
            if args:
                found[validator.name] = words(args)
        return found

    def _checker_args(self, settings: Settings) -> tuple[str, ...]:
        given = settings.output_validator_args
        own = given.get("flags", "") if isinstance(given, dict) else given
        return words(self._metadata.validator_flags) + words(own)


def settings_path(files: Mapping[str, bytes], folder: str) -> str | None:
    """The settings file that is read for a folder, if it has one."""
    candidates = (posixpath.join(folder, name) for name in SETTINGS_FILES)
    return next((path for path in candidates if path in files), None)


def _generated_tests(additions: Additions, files: Container[str]) -> Iterator[PlannedTest]:
    for group, recipes in additions.tests.items():
        if group.split("/")[0] != SECRET or {"", ".", ".."} & set(group.split("/")):
            raise PackageError(
                "pansa.yaml: tests: `%(group)s` is not `secret` or `secret/NAME`", group=group
            )
        repeated = [recipe for recipe in recipes for _ in range(recipe.count)]
        width = max(2, len(str(len(repeated))))
        for number, recipe in enumerate(repeated, start=1):
            name = f"{group}/{number:0{width}}-{recipe.name}"
            # Only a program with no seed prints an input whose answer can be known beforehand.
            answer = f"data/{name}.ans"
            yield PlannedTest(
                name=name,
                group=group,
                answer_path=answer if recipe.program and answer in files else None,
                generator=recipe.generator or recipe.program,
                generator_args=recipe.args,
                small=recipe.small,
                heavy=recipe.heavy,
            )
