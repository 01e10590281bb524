"""Adding a zip of tests to a draft. All else in the zip is followed, or refused by name."""

from collections.abc import Container, Iterator
from decimal import Decimal
from typing import IO

from pansa_problems.contents import LazyFiles
from pansa_problems.drafting.fields import (
    CHECKER,
    COMPARISON,
    LANGUAGE_OF,
    MEMORY,
    ON,
    PICTURE,
    PROTOCOL_OF,
    SOLUTION,
    TEST,
    TESTLIB,
    TIME_LIMIT,
    TOLERANCE,
    DraftTest,
    as_stored,
    plain,
)
from pansa_problems.drafting.judging import comparison_choice
from pansa_problems.messages import SITE_LANGUAGES, Message, counted, message
from pansa_problems.package import Comparison
from pansa_problems.reader.any_language import TESTLIB_HEADER
from pansa_problems.reader.protocols import gives_points
from pansa_problems.testsets import content_hash
from pansa_problems.zips import read_test_zip
from pansa_problems.zips.model import TestZip
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.drafts.labels import label_of
from pansa_service.authoring.drafts.saving import set_fields
from pansa_service.authoring.drafts.state import OpenDraft, open_draft, retried
from pansa_service.authoring.drafts.uploads import plain_refusals
from pansa_service.errors import Invalid
from pansa_service.service import Service
from pansa_service.storage import blobs


def add_zip(
    service: Service,
    viewer: Viewer,
    draft_id: int,
    archive: IO[bytes],
    *,
    encoding: str | None = None,
    keep_data: bool = False,
) -> list[Message]:
    """Gives notes on what was done. The same zip a second time adds nothing."""
    open_draft(service, viewer, draft_id)  # refuse before anything is stored
    with plain_refusals():
        found = read_test_zip(archive, encoding=encoding, keep_data=keep_data)
        settings, points = dict(_settings(found)), _points(found)
        contents = {f"{n}.in": test.input for n, test in enumerate(found.tests)}
        contents |= {f"{n}.ans": test.output for n, test in enumerate(found.tests) if test.output}
        contents |= {PICTURE + name: content for name, content in found.pictures.items()}
        hashes = blobs.store_files(service.database, LazyFiles(contents))
    tests = {}
    for number, test in enumerate(found.tests):
        data = (hashes[f"{number}.in"], hashes.get(f"{number}.ans", ""))
        name = TEST + content_hash(ascii((test.name, data)).encode())[:12]
        tests[name] = DraftTest(*data, ON if test.is_sample else "", points.get(test.name, "")).text
    offered = dict(_texts(found)) | {n: h for n, h in hashes.items() if n.startswith(PICTURE)}

    def add(opened: OpenDraft) -> list[Message]:
        present = opened.fields
        new = {
            name: text
            for name, text in tests.items()
            if not present.get(name) or DraftTest.of(present[name]).removed
        }
        kept = [name for name, text in offered.items() if present.get(name, "") not in ("", text)]
        taken = {name: text for name, text in offered.items() if name not in kept}
        for name in taken.keys() & present.keys():
            if name.startswith("statement."):
                taken[name.replace("statement.", "format.")] = "md"
        set_fields(service, opened, new | taken | dict(_ways_to_run(found, taken)) | settings)
        return [
            counted("%(count)s test was added.", "%(count)s tests were added.", len(new)),
            *found.notes,
            *(
                message(
                    "The zip has another; yours is kept: %(what)s", what=label_of(present, name)
                )
                for name in kept
            ),
        ]

    return retried(service, viewer, draft_id, add)


def _texts(found: TestZip) -> Iterator[tuple[str, str]]:
    """The fields that a zip fills only where they are empty."""
    for given, statement in found.statements.items():
        language = given or statement.likely_language
        if language not in SITE_LANGUAGES:
            raise _needs_importing(statement.path)
        yield f"statement.{language}", as_stored("statement.", statement.text)
        if title := statement.title or found.title:
            yield f"title.{language}", as_stored("title.", title)
    if found.title and not found.statements:
        yield "title." + ("en" if found.title.isascii() else "ko"), as_stored("title.", found.title)
    if found.solution:
        yield SOLUTION, b"".join(found.solution()).decode(errors="replace")
    if checker := found.checker:
        if checker.files.keys() - {checker.entry, TESTLIB_HEADER} or gives_points(checker):
            raise _needs_importing(found.checker_path)
        yield CHECKER, checker.files[checker.entry]
        if TESTLIB_HEADER in checker.files:
            yield TESTLIB, checker.files[TESTLIB_HEADER]


def _ways_to_run(found: TestZip, taken: Container[str]) -> Iterator[tuple[str, str]]:
    """The language and the protocol of each program that is taken from the zip."""
    if SOLUTION in taken:
        yield LANGUAGE_OF + SOLUTION, found.solution_language
    if found.checker and CHECKER in taken:
        yield LANGUAGE_OF + CHECKER, found.checker.language
        yield PROTOCOL_OF + CHECKER, found.checker.protocol.value


def _settings(found: TestZip) -> Iterator[tuple[str, str]]:
    if found.time_limit_ms:
        yield TIME_LIMIT, plain(Decimal(found.time_limit_ms) / 1000)
    if found.memory_mib:
        yield MEMORY, str(found.memory_mib)
    if found.comparison or found.checker_args:
        choice = comparison_choice(found.comparison or Comparison.TOKENS, found.checker_args)
        if choice is None:
            raise _needs_importing(found.settings_path)
        yield COMPARISON, choice[0]
        if choice[1]:
            yield TOLERANCE, choice[1]


def _points(found: TestZip) -> dict[str, str]:
    """Each test's points, by its name in the zip."""
    names = [name for subtask in found.subtasks for name in subtask.tests]
    samples = {test.name for test in found.tests if test.is_sample}
    if len(set(names)) < len(names) or any(
        len(part.tests) != 1 or part.requires or (part.points and part.tests[0] in samples)
        for part in found.subtasks
    ):
        raise _needs_importing(found.settings_path)
    return {subtask.tests[0]: plain(subtask.points) for subtask in found.subtasks}


def _needs_importing(path: str | None) -> Invalid:
    return Invalid(
        "Nothing was added, because the editor cannot hold what %(path)s asks for. "
        "Upload the zip under Import instead.",
        path=path,
    )
