"""Finds a Polygon package among a zip's or a folder's files, and opens its `problem.xml`."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring  # type: ignore[import-untyped]

from pansa_problems.cleaning import Cleaner, Kind
from pansa_problems.contents import Content
from pansa_problems.listing import some_of
from pansa_problems.messages import Message
from pansa_problems.package import PackageError
from pansa_problems.zips.texts import read_small_text

PROBLEM_XML = "problem.xml"
MAX_XML_CHARACTERS = 2 << 20  # it lists every test

# Any file that one of these names shows that there is more here than tests.
_PARTS = ("statements/statement", "assets//source")


@dataclass(frozen=True)
class Description:
    """A package's `problem.xml`, with the files by their paths from its folder."""

    problem: Element
    files: Mapping[str, Content]
    cleaner: Cleaner
    notes: list[Message]

    def text(self, path: str, most: int, kind: Kind = Kind.TEXT) -> str:
        return read_small_text(path, self.files[path], self.cleaner, most, kind)


def find_description(
    files: Mapping[str, Content], *, encoding: str | None = None, keep_data: bool = False
) -> Description | None:
    """None unless the files are a Polygon package with more than tests. Raises PackageError."""
    paths = [path for path in files if posixpath.basename(path) == PROBLEM_XML]
    if len(paths) > 1:
        raise PackageError(
            "the archive holds several problems (%(folders)s); import one at a time",
            folders=some_of([posixpath.dirname(path) or "." for path in paths]),
        )
    if not paths:
        return None
    cleaner = Cleaner(encoding, keep_data)
    try:
        problem = fromstring(
            read_small_text(paths[0], files[paths[0]], cleaner, MAX_XML_CHARACTERS)
        )
    except (ParseError, ValueError):
        raise unreadable() from None
    root = paths[0].removesuffix(PROBLEM_XML)
    inside = {p.removeprefix(root): content for p, content in files.items() if p.startswith(root)}
    named = (part.get("path") for where in _PARTS for part in problem.findall(where))
    is_whole = problem.find("judging") is not None and any(path in inside for path in named)
    return Description(problem, inside, cleaner, notes=[]) if is_whole else None


def unreadable() -> PackageError:
    return PackageError("problem.xml is damaged, or is not Polygon's; download the package again")


def unsupported(what: Message) -> PackageError:
    return PackageError("problem.xml: Pansa cannot judge %(what)s", what=what)
