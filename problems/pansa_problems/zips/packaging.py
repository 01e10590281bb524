"""A package from what a teacher has at hand: a zip or folder of tests, and perhaps a statement."""

import uuid
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import IO, Any

from pansa_problems.contents import Content, LazyFiles, contents_of
from pansa_problems.documents import write_yaml
from pansa_problems.editing import Details, changed, limit_changes, title_changes, word_changes
from pansa_problems.languages import LANGUAGES
from pansa_problems.limits import (
    DEFAULT_MEMORY_MIB,
    DEFAULT_TIME_MS,
)
from pansa_problems.listing import KEEP_DATA_FILE, left_out_notes
from pansa_problems.messages import Message, message
from pansa_problems.package import SAMPLE, SECRET, Comparison, PackageError, Protocol
from pansa_problems.polygon import Description, find_description, polygon_package
from pansa_problems.quantities import plain_number
from pansa_problems.reader import read_package, read_words
from pansa_problems.reader.additions import PANSA_YAML
from pansa_problems.reader.metadata import FORMAT_VERSION, MAX_TITLE_LENGTH, PROBLEM_YAML
from pansa_problems.reader.protocols import gives_points
from pansa_problems.reader.texts import MAX_STATEMENT_BYTES
from pansa_problems.statements import public_assets
from pansa_problems.zips import TestZip, ZipStatement, ZipTest, read_test_files, read_test_zip
from pansa_problems.zips.pairing import shared_folder
from pansa_problems.zips.texts import find_pictures, read_statements

DEFAULT_SAMPLES = 1


@dataclass(frozen=True)
class Choices:
    """What a command's flags say about loose tests. None leaves it to the files or the default."""

    title: str | None = None
    time_limit_ms: int | None = None
    memory_mib: int | None = None
    samples: int | None = None
    solution: bytes | None = None
    keep_prompts: bool = False
    solution_name: str = ""  # of its file, whose ending gives its language


def package_of_form(
    details: Details,
    archive: bytes | IO[bytes],
    *,
    samples: int,
    solution: bytes | None = None,
    solution_name: str = "",
    encoding: str | None = None,
    keep_data: bool = False,
    ignore_prompts: bool = False,
) -> LazyFiles:
    """The package for a form's fields and its zip. Raises PackageError.

    The first `samples` tests are shown, unless the zip names its samples. The solution answers the
    inputs that have no output. The zip's statements fill in what the form leaves empty. Its limits
    replace the form's, which may be mere defaults. The rest is as for `zips.read_test_zip`.
    """
    tests = read_test_zip(
        archive,
        solution=solution,
        solution_name=solution_name,
        encoding=encoding,
        keep_data=keep_data,
    )
    if not (details.statement.strip() or tests.statements):
        raise PackageError("the statement is empty")
    return _package(tests.with_samples(samples), details, ignore_prompts)


def loose_package(
    name: str,
    files: Mapping[str, Content],
    left_out: Collection[str],
    choices: Choices,
    *,
    encoding: str | None = None,
    keep_data: bool = False,
) -> LazyFiles:
    """The package for the files of a zip or folder called `name`. A choice overrules the files."""
    keep_data = keep_data or KEEP_DATA_FILE in files
    if found := find_description(files, encoding=encoding, keep_data=keep_data):
        return _from_polygon(found, name, choices, keep_data)
    tests = read_test_files(
        files,
        left_out,
        solution=choices.solution,
        solution_name=choices.solution_name,
        encoding=encoding,
        keep_data=keep_data,
    )
    tests = replace(
        tests.with_samples(DEFAULT_SAMPLES if choices.samples is None else choices.samples),
        title=tests.title or name[:MAX_TITLE_LENGTH],
        time_limit_ms=None if choices.time_limit_ms else tests.time_limit_ms,
        memory_mib=None if choices.memory_mib else tests.memory_mib,
    )
    details = Details(
        language="en",
        title=choices.title or "",
        statement="",
        time_limit_ms=choices.time_limit_ms or DEFAULT_TIME_MS,
        memory_mib=choices.memory_mib or DEFAULT_MEMORY_MIB,
    )
    return _package(tests, details, ignore_prompts=not choices.keep_prompts)


def _from_polygon(found: Description, name: str, choices: Choices, keep_data: bool) -> LazyFiles:
    """A Markdown statement that was put beside Polygon's files is shown in place of its own."""
    files = polygon_package(
        found,
        name,
        samples=choices.samples or 0,
        solution=choices.solution,
        solution_name=choices.solution_name,
        ignore_prompts=not choices.keep_prompts,
        keep_data=keep_data,
    )
    notes = files.notes
    for language, statement in read_statements(found.files, found.cleaner).items():
        words, language = read_words(files), language or statement.likely_language
        title = statement.title or words.titles[words.nearest_language(language)]
        files = changed(files, word_changes(words, language, title, statement.text))
        pictures = find_pictures(found.files, [shared_folder([statement.path])])
        used = {name: path for name, path in pictures.items() if name in statement.text}
        files.contents |= {f"statement/{name}": found.files[path] for name, path in used.items()}
    if title := (choices.title or "").strip():
        files = changed(files, title_changes(files, dict.fromkeys(read_words(files).titles, title)))
    package = read_package(files)
    time_limit_ms = choices.time_limit_ms or package.time_limit_ms
    memory_mib = choices.memory_mib or package.memory_kib >> 10
    files = changed(files, limit_changes(files, time_limit_ms, memory_mib))
    return LazyFiles(files.contents, notes)


def _package(tests: TestZip, details: Details, ignore_prompts: bool) -> LazyFiles:
    time_limit_ms = tests.time_limit_ms or details.time_limit_ms
    if tests.solution is None:
        tests.check_outputs()
        if time_limit_ms is None:
            raise PackageError("without a solution to measure, a time limit must be given")
    files = _programs(tests) | _settings(tests, ignore_prompts)
    statements = _statements(tests, details)
    for language, (title, text) in statements.items():
        files = changed(files, word_changes(read_words(files), language, title, text))
    memory_mib = tests.memory_mib or details.memory_mib
    files = changed(files, limit_changes(files, time_limit_ms, memory_mib))
    pictures = {f"statement/{name}": content for name, content in tests.pictures.items()}
    shown = public_assets(read_words(LazyFiles(contents_of(files) | pictures)))
    files.contents |= {path: content for path, content in pictures.items() if path in shown}
    data = dict(_data(tests))
    read_package(files | dict.fromkeys(data, b""))  # which needs only the names of the tests
    texts = {text for _, text in statements.values()}
    unused = [
        statement.path for statement in tests.statements.values() if statement.text not in texts
    ]
    unshown = [name for name in tests.pictures if f"statement/{name}" not in shown]
    notes = (*tests.notes, *_limit_notes(tests), *left_out_notes(unused + unshown))
    return LazyFiles(contents_of(files) | data, notes)


def _statements(tests: TestZip, details: Details) -> dict[str, tuple[str, str]]:
    """The title and the text in each language. What was typed comes before what the zip holds."""
    found: dict[str, ZipStatement] = {}
    for named, statement in tests.statements.items():
        other = found.setdefault(named or statement.likely_language, statement)
        if other is not statement:
            raise PackageError(
                "%(one)s and %(other)s are both the statement; keep one",
                one=other.path,
                other=statement.path,
            )
    found = {language: one for language, one in found.items() if one.text.strip()}
    texts = {language: statement.text for language, statement in found.items()}
    if details.statement.strip() or not texts:
        texts[details.language] = details.statement
    if len(details.statement) >= MAX_STATEMENT_BYTES:
        raise PackageError(
            "the statement is longer than %(most)s characters", most=MAX_STATEMENT_BYTES - 1
        )
    titles = {one: title for one, s in found.items() if (title := s.title)}
    if typed := details.title.strip():
        titles[details.language if details.language in texts else next(iter(texts))] = typed
    headings = (statement.title for statement in tests.statements.values())
    fallback = typed or next(filter(None, headings), None) or tests.title or ""
    if len(fallback) > MAX_TITLE_LENGTH:
        raise PackageError("the title is longer than %(most)s characters", most=MAX_TITLE_LENGTH)
    return {language: (titles.get(language, fallback), texts[language]) for language in texts}


def _programs(tests: TestZip) -> LazyFiles:
    files = LazyFiles(
        {f"submissions/{_solution_name(tests)}": tests.solution} if tests.solution else {}
    )
    if checker := tests.checker:
        files |= {f"{checker.name}/{name}": text.encode() for name, text in checker.files.items()}
    return files


def _solution_name(tests: TestZip) -> str:
    return f"accepted/solution{LANGUAGES[tests.solution_language].endings[0]}"


def _settings(tests: TestZip, ignore_prompts: bool) -> dict[str, bytes]:
    metadata = {"problem_format_version": FORMAT_VERSION, "name": "", "uuid": str(uuid.uuid4())}
    additions: dict[str, Any] = {}
    if not tests.checker:
        additions["comparison"] = (tests.comparison or Comparison.LINES).value
    elif tests.checker.protocol is Protocol.TESTLIB:
        scale = {"full_points": plain_number(tests.full_points)} if tests.full_points else {}
        additions["protocols"] = {"output_validator": Protocol.TESTLIB.value, **scale}
    if tests.solution:
        additions["reference"] = _solution_name(tests)
    if ignore_prompts:
        additions["ignore_prompts"] = True
    groups: dict[str, dict[str, Any]] = {SECRET: {}}
    if any(test.is_sample for test in tests.tests):
        groups[SAMPLE] = {}
    for group in groups.values() if tests.checker_args else ():
        group["output_validator_args"] = list(tests.checker_args)
    if tests.subtasks:
        metadata["type"] = "scoring"
        groups[SECRET]["max_score"] = plain_number(
            sum((s.points for s in tests.subtasks), Decimal(0))
        )
    folders = _subtask_folders(tests)
    for folder, subtask in zip(folders, tests.subtasks, strict=True):
        groups[folder] = {"max_score": plain_number(subtask.points)}
        if tests.checker and gives_points(tests.checker):
            groups[folder]["score_aggregation"] = "min"
        if subtask.requires:
            groups[folder]["require_pass"] = [folders[index] for index in subtask.requires]
    documents = {f"data/{name}/test_group.yaml": group for name, group in groups.items() if group}
    documents |= {PROBLEM_YAML: metadata, PANSA_YAML: additions}
    return {path: write_yaml(document) for path, document in documents.items()}


def _subtask_folders(tests: TestZip) -> list[str]:
    width = len(str(len(tests.subtasks)))
    return [f"{SECRET}/{number:0{width}}" for number in range(1, len(tests.subtasks) + 1)]


def _data(tests: TestZip) -> Iterator[tuple[str, Content]]:
    """The tests' files by their paths in the package, with a copy in each of a test's subtasks."""
    width = len(str(len(tests.tests)))
    numbered = {test.name: (f"{n:0{width}}", test) for n, test in enumerate(tests.tests, start=1)}
    folders = {SAMPLE: [test.name for test in tests.tests if test.is_sample]}
    if not tests.subtasks:
        folders[SECRET] = [test.name for test in tests.tests if not test.is_sample]
    for folder, subtask in zip(_subtask_folders(tests), tests.subtasks, strict=True):
        folders[folder] = list(subtask.tests)
    for folder, names in folders.items():
        for number, test in map(numbered.__getitem__, names):
            yield from _test_files(f"data/{folder}/{number}", test)


def _test_files(stem: str, test: ZipTest) -> Iterator[tuple[str, Content]]:
    yield f"{stem}.in", test.input
    if test.output:
        yield f"{stem}.ans", test.output


def _limit_notes(tests: TestZip) -> Iterator[Message]:
    if tests.time_limit_ms:
        yield message(
            "the time limit is %(seconds)s s, as %(path)s says",
            seconds=f"{tests.time_limit_ms / 1000:g}",
            path=tests.settings_path,
        )
    if tests.memory_mib:
        yield message(
            "the memory limit is %(size)s MiB, as %(path)s says",
            size=tests.memory_mib,
            path=tests.settings_path,
        )
