"""Files that come into a draft: a picture, one test's data, or a zip of tests."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import IO

from pansa_problems.cleaning import Cleaner, Kind
from pansa_problems.contents import LazyFiles, chunks_of
from pansa_problems.drafting.fields import PICTURE, DraftTest
from pansa_problems.drafting.words import PICTURE_ENDINGS
from pansa_problems.listing import MAX_FILE_BYTES, too_large
from pansa_problems.messages import Message
from pansa_problems.package import PackageError
from pansa_problems.svg import svg_fault
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.drafts.saving import set_fields
from pansa_service.authoring.drafts.state import OpenDraft, open_draft, retried
from pansa_service.errors import Invalid, NotFound, TooLarge
from pansa_service.names import printable
from pansa_service.service import Service
from pansa_service.storage import blobs

MAX_PICTURE_BYTES = 8 << 20
MAX_PICTURES = 100
_MAX_STEM_LENGTH = 60


@contextmanager
def plain_refusals() -> Iterator[None]:
    """Refuse in a fault's own words, for someone who has not been asked for a package."""
    try:
        yield
    except PackageError as error:
        raise Invalid(error.message) from None


def add_picture(
    service: Service, viewer: Viewer, draft_id: int, filename: str, file: IO[bytes]
) -> str:
    """Keep a picture beside the statements, and give its name. It never replaces another."""
    open_draft(service, viewer, draft_id)  # refuse before anything is stored
    stem, ending = posixpath.splitext(
        re.split(r"[/\\]", unicodedata.normalize("NFC", filename))[-1]
    )
    stem, ending = re.sub(r"[^\w-]+", "-", stem).strip("-")[:_MAX_STEM_LENGTH], ending.lower()
    shown, data = printable(filename), file.read(MAX_PICTURE_BYTES + 1)
    if ending not in PICTURE_ENDINGS or not data:
        raise Invalid("%(name)s is not a PNG, JPEG, GIF, WebP or SVG picture.", name=shown)
    if len(data) > MAX_PICTURE_BYTES:
        raise TooLarge("A picture has at most %(most)s MiB.", most=MAX_PICTURE_BYTES >> 20)
    if ending == ".svg" and (fault := svg_fault(data)):
        raise Invalid("The picture %(name)s %(fault)s.", name=shown, fault=fault)
    (digest,) = blobs.store(service.database, [data])

    def add(opened: OpenDraft) -> str:
        taken = {n: text for n, text in opened.fields.items() if n.startswith(PICTURE) and text}
        if len(taken) >= MAX_PICTURES:
            raise Invalid("A problem has at most %(most)s pictures.", most=MAX_PICTURES)
        suffixes = ("", *(f"-{number}" for number in range(2, MAX_PICTURES + 2)))
        names = (f"{stem or 'picture'}{suffix}{ending}" for suffix in suffixes)
        name = next(name for name in names if taken.get(PICTURE + name, digest) == digest)
        set_fields(service, opened, {PICTURE + name: digest})
        return name

    return retried(service, viewer, draft_id, add)


def remove_picture(service: Service, viewer: Viewer, draft_id: int, name: str) -> None:
    retried(service, viewer, draft_id, lambda it: set_fields(service, it, {PICTURE + name: ""}))


def replace_data(
    service: Service, viewer: Viewer, draft_id: int, test: str, column: str, file: IO[bytes]
) -> list[Message]:
    """Make a file the input or the output of the test with this field. Gives notes on its text."""
    require_test(open_draft(service, viewer, draft_id), test)
    cleaner, name = Cleaner(), column

    def content() -> Iterator[bytes]:
        file.seek(0)
        return chunks_of(file)

    with plain_refusals():
        if file.seek(0, 2) > MAX_FILE_BYTES:
            raise too_large(name, MAX_FILE_BYTES)
        cleaned = LazyFiles({name: cleaner.clean(name, content, Kind.TEST_DATA)})
        hashes = blobs.store_files(service.database, cleaned)
    retried(service, viewer, draft_id, partial(_set_data, service, test, hashes))
    return cleaner.notes()


def require_test(opened: OpenDraft, name: str) -> DraftTest:
    if not (name.startswith("test.") and opened.fields.get(name)):
        raise NotFound("This draft has no such test.")
    return DraftTest.of(opened.fields[name])


def _set_data(service: Service, name: str, hashes: dict[str, str], opened: OpenDraft) -> None:
    set_fields(service, opened, {name: replace(require_test(opened, name), **hashes).text})
