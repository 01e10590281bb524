"""Sorts a zip's files into tests, settings, programs, statements, pictures and the rest."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath
from typing import IO

from pansa_problems.archives import list_archive
from pansa_problems.cleaning import Cleaner, Kind
from pansa_problems.contents import Content
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.listing import KEEP_DATA_FILE, left_out_notes, resolve, some_of
from pansa_problems.messages import Message, message
from pansa_problems.package import PackageError
from pansa_problems.reader.additions import MAX_TESTS, TOO_MANY_TESTS
from pansa_problems.reader.any_language import language_of_file
from pansa_problems.zips.checkers import find_checkers, read_checker, unusable_checker
from pansa_problems.zips.judges import read_settings
from pansa_problems.zips.model import Judging, TestZip, ZipTest
from pansa_problems.zips.pairing import Pair, find_pairs, shared_folder
from pansa_problems.zips.settings import Settings
from pansa_problems.zips.texts import find_pictures, read_statements

_UPLOADED_SOLUTION = "solution.py"  # what messages call the file that came beside the zip
_SOLUTION_STEMS = ("solution", "sol", "풀이", "정답")


def read_test_zip(
    archive: bytes | IO[bytes],
    *,
    solution: bytes | None = None,
    solution_name: str = "",
    encoding: str | None = None,
    keep_data: bool = False,
) -> TestZip:
    """Raises PackageError. `solution` is a program that came beside the zip.

    The ending of `solution_name` gives its language, or else it is Python. The other
    arguments are as for `files.read_archive`.
    """
    left_out: list[str] = []
    files = resolve(list_archive(archive, left_out))
    return read_test_files(
        files,
        left_out,
        solution=solution,
        solution_name=solution_name,
        encoding=encoding,
        keep_data=keep_data,
    )


def read_test_files(
    files: Mapping[str, Content],
    left_out: Collection[str] = (),
    *,
    solution: bytes | None = None,
    solution_name: str = "",
    encoding: str | None = None,
    keep_data: bool = False,
) -> TestZip:
    """As `read_test_zip`, for files that are listed already. `left_out` is added to the note."""
    keep_data = keep_data or KEEP_DATA_FILE in files
    cleaner = Cleaner(encoding, keep_data)
    settings, used = read_settings(files, cleaner)
    pairs, test_files = _pairs(files, settings)
    used |= {*test_files, KEEP_DATA_FILE}
    checker_path = _checker_path(settings, [path for path in files if path not in used])
    judging = replace(settings.judging, checker_path=checker_path)
    checker = None
    if checker_path:
        checker, checker_files = read_checker(checker_path, judging, files, cleaner)
        used |= checker_files

    def cleaned(path: str, content: Content, kind: Kind = Kind.TEST_DATA) -> Content:
        content = cleaner.clean(path, content, kind)
        return content if keep_data and kind is Kind.TEST_DATA else partial(with_line_end, content)

    program = None
    if solution:
        program = cleaned(solution_name or _UPLOADED_SOLUTION, lambda: (solution,), Kind.PROGRAM)
    elif path := _solution_path(files.keys() - used, pairs):
        program = cleaned(path, files[path], Kind.PROGRAM)
        used.add(solution_name := path)
    tests = tuple(
        ZipTest(
            pair.name,
            cleaned(pair.input, files[pair.input]) if pair.input else lambda: (),
            cleaned(pair.output, files[pair.output]) if pair.output else None,
            pair.is_sample,
        )
        for pair in pairs
    )
    statements = read_statements(files, cleaner)
    folders = {shared_folder([statement.path]) for statement in statements.values()}
    pictures = find_pictures(files, folders or {shared_folder(files)})
    used |= {*pictures.values(), *(statement.path for statement in statements.values())}
    unused = left_out_notes([*left_out, *(files.keys() - used)])
    return TestZip(
        **vars(judging),
        tests=tests,
        statements=statements,
        pictures={name: files[path] for name, path in pictures.items()},
        checker=checker,
        solution=program,
        solution_language=language_of_file(solution_name) or DEFAULT_LANGUAGE,
        notes=(*cleaner.notes(), *unused, *_followed(judging, tests)),
    )


def _pairs(files: Mapping[str, Content], settings: Settings) -> tuple[list[Pair], set[str]]:
    """The tests with the samples first, and the paths of their files."""
    if settings.pairs:
        pairs = [*settings.pairs, *_unlisted_samples(files, settings)]
        paths = {path for pair in pairs for path in (pair.input, pair.output) if path}
    else:
        pairs, paths = find_pairs(files)
    if len(pairs) > MAX_TESTS:
        raise PackageError(TOO_MANY_TESTS)
    # A name that every test has, as in sample1 to sample20, does not say which may be shown.
    if all(pair.is_sample for pair in pairs):
        pairs = [replace(pair, is_sample=False) for pair in pairs]
    return sorted(pairs, key=lambda pair: not pair.is_sample), paths


def _unlisted_samples(files: Mapping[str, Content], settings: Settings) -> list[Pair]:
    """A settings file lists the tests that count, and the samples may lie beside them."""
    if any(pair.is_sample for pair in settings.pairs):
        return []
    try:
        found, _ = find_pairs(files)
    except PackageError:  # what is not listed need not pair up; it is named as left out
        return []
    listed = {pair.input for pair in settings.pairs}
    return [pair for pair in found if pair.is_sample and pair.input not in listed]


def _checker_path(settings: Settings, paths: list[str]) -> str | None:
    if settings.judging.checker_path or settings.replaces_checkers:
        return settings.judging.checker_path
    found = find_checkers(paths)
    if found and settings.judging.comparison:
        raise PackageError(
            "%(path)s does not use the checker %(files)s; take one of them out of the zip",
            path=settings.judging.settings_path,
            files=some_of(found),
        )
    if len(found) > 1:
        raise unusable_checker(*found)
    return found[0] if found else None


def _solution_path(paths: Collection[str], pairs: list[Pair]) -> str | None:
    """The program that is to compute missing outputs: one named so, or else the only one.

    Python comes before the other languages, as it needs no compiler.
    """
    python = [path for path in paths if path.lower().endswith(".py")]
    compiled = [path for path in paths if language_of_file(path)]
    return _solution_among(python, pairs) or _solution_among(compiled, pairs, may_guess=not python)


def _solution_among(programs: list[str], pairs: list[Pair], may_guess: bool = True) -> str | None:
    named = [path for path in programs if PurePosixPath(path).stem.lower() in _SOLUTION_STEMS]
    if all(pair.output for pair in pairs):
        return None
    # Beside outputs, a program of another name may be anything, such as a generator.
    candidates = named if named or not may_guess or any(pair.output for pair in pairs) else programs
    return candidates[0] if len(candidates) == 1 else None


def _followed(judging: Judging, tests: tuple[ZipTest, ...]) -> Iterator[Message]:
    if path := judging.settings_path:
        yield message("the settings in %(path)s are followed", path=path)
    if path and not judging.subtasks:
        yield message("%(path)s gives no points, so a program must pass every test", path=path)
    if judging.checker_path:
        yield message("outputs are judged by %(path)s", path=judging.checker_path)
    if samples := [test.name for test in tests if test.is_sample]:
        yield message(
            "marked as samples, and so shown to everyone: %(files)s", files=some_of(samples)
        )


def with_line_end(content: Content) -> Iterator[bytes]:
    last = b"\n"
    for last in filter(None, content()):
        yield last
    if not last.endswith(b"\n"):
        yield b"\n"
