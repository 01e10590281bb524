"""Laying a folder's files out as a package."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pansa_problems.cleaning import Cleaner, Kind
from pansa_problems.contents import Content, LazyFiles, StreamedFiles, hash_of
from pansa_problems.disk import unreadable_refused
from pansa_problems.documents import MAX_YAML_BYTES, read_text, read_yaml, validate, write_yaml
from pansa_problems.listing import left_out_notes
from pansa_problems.messages import Message, joined
from pansa_problems.package import SAMPLE, SECRET, Comparison, PackageError
from pansa_problems.reader.additions import PANSA_YAML
from pansa_problems.reader.any_language import TESTLIB_HEADER, included_names
from pansa_problems.reader.metadata import PROBLEM_YAML
from pansa_problems.reader.notes import skipped_program
from pansa_problems.reader.programs import MAX_PROGRAM_FILE_BYTES
from pansa_problems.testcase_ac.checkout import METADATA, Folder, open_folder
from pansa_problems.testcase_ac.parts import (
    CHECKER,
    VALIDATOR,
    Parts,
    best_first,
    obstacle_to,
    sort_out,
)
from pansa_problems.testcase_ac.settings import Settings, language_limits, limit_notes, problem_yaml

# The generators' inputs are small, so a test costs little more than starting the program.
GENERATED_TESTS = 40
LEAST_FOR_A_GENERATOR = 10
_LICENCE = "LICENSE"

# How the collection's own runner compares. Many of its checkers refuse a space at a line's end.
_WITH_CHECKER = {"trim_outputs": True}
_WITHOUT_CHECKER = {"comparison": Comparison.JOINED_LINES.value}


def read_problem(path: Path, *, encoding: str | None = None, keep_data: bool = False) -> LazyFiles:
    """The package for a problem's folder. Raises PackageError for one that Pansa cannot judge."""
    with unreadable_refused(path):
        folder = open_folder(path)
    layout = _Layout(folder, Cleaner(encoding, keep_data))
    settings, parts = layout.settings(), sort_out(folder.files)
    reference = layout.add_references(parts.references)
    if settings.needs_checker and CHECKER not in folder.files:
        raise PackageError("several answers may be right, but the folder has no checker.cpp")
    for name, place in ((VALIDATOR, "input_validators"), (CHECKER, "output_validator")):
        if name in folder.files:
            layout.add_program(name, place)
    layout.add_tests(parts.samples, f"{SAMPLE}/")
    if settings.has_no_input:
        layout.files[f"data/{SECRET}/00-empty.in"] = b""
    layout.add_tests(parts.fixed_tests, f"{SECRET}/00-")
    generating = layout.add_generators(parts)
    if not (generating or any(name.startswith(f"data/{SECRET}/") for name in layout.files)):
        raise PackageError("the folder has no generator, and no test other than samples")
    additions = {
        **({"aliases": [folder.place[1]]} if _is_numbered(folder) else {}),
        **(_WITH_CHECKER if CHECKER in folder.files else _WITHOUT_CHECKER),
        "reference": reference,
        "solvers_must_agree": True,
        "light_tools": True,
        "limits": language_limits(settings, folder.place),
        **generating,
    }
    layout.files[PANSA_YAML] = write_yaml(additions)
    metadata = problem_yaml(settings, folder.place, layout.add_licence())
    layout.files[PROBLEM_YAML] = write_yaml(metadata)
    return LazyFiles(layout.files.contents, (*limit_notes(settings), *layout.notes()))


def _is_numbered(folder: Folder) -> bool:
    return len(folder.place) == 2 and folder.place[1].isdecimal()


class _Layout:
    """The package so far. Each of the folder's files is cleaned when it is first used."""

    def __init__(self, folder: Folder, cleaner: Cleaner) -> None:
        self.files = LazyFiles({})
        self._folder = folder
        self._cleaner = cleaner
        self._cleaned: dict[str, Content] = {}
        self._inputs: set[str] = set()  # their hashes
        self._skipped: list[Message] = []

    def settings(self) -> Settings:
        if METADATA in self._folder.files:
            self._clean(METADATA, Kind.TEXT)
        return validate(Settings, METADATA, read_yaml(StreamedFiles(self._cleaned), METADATA))

    def add_references(self, names: Iterable[str]) -> str:
        """Gives the one that is to answer the tests, by its path under `submissions/`."""
        runnable = self._runnable(names)
        if not runnable and self._skipped:
            raise PackageError(
                "no reference can be run: %(reasons)s", reasons=joined(self._skipped, "; ")
            )
        if not runnable:
            raise PackageError("the folder has no reference: no file is named correct_*")
        paths = [self.add_program(name, "submissions/accepted") for name in best_first(runnable)]
        return paths[0].removeprefix("submissions/")

    def add_program(self, name: str, place: str) -> str:
        path = f"{place}/{_spelled(name)}"
        while path in self.files:
            path = f"{place}/_{path.removeprefix(f'{place}/')}"
        self.files.contents[path] = self._clean(name, Kind.PROGRAM)
        if TESTLIB_HEADER in included_names(self._source(name)):
            if self._folder.testlib is None:
                raise PackageError(
                    "%(path)s needs testlib.h. Import the folder from within its checkout, "
                    "which has third_party/testlib/testlib.h",
                    path=name,
                )
            self.files.contents[f"{place}/{TESTLIB_HEADER}"] = self._folder.testlib
        return path

    def add_tests(self, tests: Mapping[str, str | None], prefix: str) -> None:
        """A repeated input is left out, unless it comes with an answer to check."""
        width = len(str(len(tests)))
        for number, (name, answer) in enumerate(tests.items(), start=1):
            content = self._clean(name, Kind.TEST_DATA)
            digest = hash_of(content())
            if digest in self._inputs and not answer:
                continue
            self._inputs.add(digest)
            stem = f"data/{prefix}{number:0{width}}-{_stem(name)}"
            self.files.contents[f"{stem}.in"] = content
            if answer:
                self.files.contents[f"{stem}.ans"] = self._clean(answer, Kind.TEST_DATA)

    def add_generators(self, parts: Parts) -> dict[str, Any]:
        """Gives the keys of `pansa.yaml` that make the generated tests; none if there are none."""
        seeded = {n: self.add_program(n, "generators") for n in self._runnable(parts.generators)}
        count = max(GENERATED_TESTS // max(len(seeded), 1), LEAST_FOR_A_GENERATOR)
        recipes: list[dict[str, Any]] = [
            {"name": _stem(name), "generator": path, "count": count}
            for name, path in seeded.items()
        ]
        single, made = self._runnable(parts.single_generators), count * len(seeded)
        width = max(2, len(str(made + len(single))))  # as the reader numbers generated tests
        for number, name in enumerate(single, start=made + 1):
            path = self.add_program(name, "generators")
            recipes.append({"name": _stem(name), "program": path, "heavy": True})
            if answer := parts.single_generators[name]:
                stored = f"data/{SECRET}/{number:0{width}}-{_stem(name)}.ans"
                self.files.contents[stored] = self._clean(answer, Kind.TEST_DATA)
        return {"generators": list(seeded.values()), "tests": {SECRET: recipes}} if recipes else {}

    def add_licence(self) -> str:
        """The checkout's licence, whose terms ask that it goes with every copy. Gives its text."""
        if self._folder.licence is None:
            return ""
        self.files.contents[_LICENCE] = self._cleaner.clean(
            _LICENCE, self._folder.licence, Kind.TEXT
        )
        return read_text(self.files, _LICENCE, MAX_YAML_BYTES)

    def notes(self) -> list[Message]:
        unused = [*self._folder.left_out, *(self._folder.files.keys() - self._cleaned.keys())]
        return [*self._skipped, *self._cleaner.notes(), *left_out_notes(unused)]

    def _runnable(self, names: Iterable[str]) -> dict[str, str]:
        """The sources of those programs that can be run. The others get a note."""
        sources = {}
        for name in names:
            source = self._source(name)
            if obstacle := obstacle_to(name, source):
                self._skipped.append(skipped_program(name, obstacle))
            else:
                sources[name] = source
        return sources

    def _source(self, name: str) -> str:
        source = StreamedFiles({name: self._clean(name, Kind.PROGRAM)})
        return read_text(source, name, MAX_PROGRAM_FILE_BYTES)

    def _clean(self, name: str, kind: Kind) -> Content:
        if name not in self._cleaned:
            self._cleaned[name] = self._cleaner.clean(name, self._folder.files[name], kind)
        return self._cleaned[name]


def _spelled(name: str) -> str:
    """A file's name in the characters that the package format allows."""
    return re.sub(r"[^\w.-]+", "_", name)


def _stem(name: str) -> str:
    """A name for the tests that come from this file."""
    return re.sub(r"[^A-Za-z0-9_]+", "_", name.partition(".")[0])[:40] or "test"
