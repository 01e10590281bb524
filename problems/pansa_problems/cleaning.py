"""Turns a package's text files into UTF-8 with line feeds, as the package comes in.

Each file is read through once here, so that every fault and every guess is known before anything is
stored. It is converted when it is read again. Neither pass holds more than a chunk of it.
"""

import codecs
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial

from pansa_problems.contents import Content, hash_of
from pansa_problems.listing import some_of
from pansa_problems.messages import Message, message
from pansa_problems.package import PackageError
from pansa_problems.sources import (
    ENCODINGS,
    best_encoding,
    extends_ascii,
    is_unicode,
    is_western,
    may_outrank_utf_8,
    source_encodings,
    with_line_feeds,
    with_utf_8_coding_line,
)

_UNICODE = tuple(filter(is_unicode, ENCODINGS))
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_CONTROL_CHARACTERS = bytes([*range(0x09), *range(0x0E, 0x20)])  # all but white space

_COMMON_HANGUL = re.compile(r"[\0-\x7f가-힣]*")

_TEST_DATA = re.compile(  # an invalid output may be invalid for its very bytes
    r"(data/(sample|secret)|(data/)?valid_outputs?)/.*\.(in|ans|out)"
    r"|(data/)?invalid_outputs?/.*\.(in|ans)"
)
_SETTINGS = re.compile(
    r"[^/]*\.yaml|data/.*\.yaml|(submissions|generators)/\1\.yaml|domjudge-problem\.ini|\.timelimit"
)
# LaTeX can include any file beside the statement, and any of the samples' files.
_WORDS = re.compile(r"problem\.[^/]*|(problem_)?statement/.*|data/sample/.*")
_FIGURE = re.compile(r".*\.(png|jpe?g|gif|webp|bmp|svgz?|pdf|eps|ps|zip|[ot]tf)", re.IGNORECASE)
_PROGRAM = re.compile(
    r".*\.(py[23]?|pypy3?|[cC]|cc|cpp|cxx|c\+\+|h(h|pp|xx)?|java|kt|cs|go|rs|js|rb|sh)"
)
_NO_PROGRAMS = ("attachments/", "data/", "invalid_", "valid_")


class Kind(Enum):
    TEST_DATA = auto()
    TEXT = auto()  # settings and statements
    PROGRAM = auto()
    SCRIPT = auto()  # a file with no ending, which is a program if it starts with `#!`
    BYTES = auto()  # attachments, figures, validators' data files, invalid inputs and outputs


def kind_of(path: str) -> Kind:
    if _TEST_DATA.fullmatch(path):
        return Kind.TEST_DATA
    if _PROGRAM.fullmatch(path) and not path.startswith(_NO_PROGRAMS):
        return Kind.PROGRAM
    if _SETTINGS.fullmatch(path) or (_WORDS.fullmatch(path) and not _FIGURE.fullmatch(path)):
        return Kind.TEXT
    has_ending = "." in path.rpartition("/")[2]
    return Kind.BYTES if has_ending or path.startswith(_NO_PROGRAMS) else Kind.SCRIPT


class Cleaner:
    """Cleans the files of one package, and remembers what it must tell their author."""

    def __init__(self, encoding: str | None = None, keep_data: bool = False) -> None:
        """`encoding` is that of the files which are not Unicode; without it, it is guessed."""
        self._told = _known_encoding(encoding) if encoding else None
        self._keep_data = keep_data
        self._read_as: dict[str, list[str]] = defaultdict(list)
        self._not_text: list[str] = []
        self._maybe_korean: list[str] = []  # UTF-8 that is also common Hangul in CP949
        self._following: list[str] = []  # those of them that are CP949 if another file is

    def clean_all(self, contents: Mapping[str, Content]) -> dict[str, Content]:
        return {path: self.clean(path, contents[path], kind_of(path)) for path in contents}

    def clean(self, path: str, content: Content, kind: Kind) -> Content:
        """Read the result once all files are cleaned, as a later one may decide its encoding."""
        head = next(iter(content()), b"")
        if kind is Kind.SCRIPT:
            kind = Kind.PROGRAM if head.startswith(b"#!") else Kind.BYTES
        if kind is Kind.TEST_DATA and head.startswith(_LFS_POINTER):
            raise PackageError(
                "%(path)s is a Git LFS pointer, not the data; run `git lfs pull` first", path=path
            )
        if kind is Kind.BYTES or (kind is Kind.TEST_DATA and self._keep_data):
            deque(content(), maxlen=0)  # which finds damage
            return content
        if all(map(_is_plain, content())):
            return content
        encoding = self._encoding(path, content, kind, head)
        if encoding is None:
            self._not_text.append(path)
            return content
        if not is_unicode(encoding):
            self._read_as[codecs.lookup(encoding).name.upper()].append(path)
        elif encoding == "utf_8" and not self._told and _is_common_hangul(content):
            self._maybe_korean.append(path)
            if not any(map(is_western, content())):
                self._following.append(path)
                return lambda: _converted(
                    path, content, "cp949" if "CP949" in self._read_as else encoding, kind
                )
        return partial(_converted, path, content, encoding, kind)

    def notes(self) -> list[Message]:
        notes = []
        followed = self._following if "CP949" in self._read_as else []
        for encoding, paths in sorted(self._read_as.items()):
            more = followed if encoding == "CP949" else []
            named = {"encoding": encoding, "files": some_of([*paths, *more])}
            notes.append(
                message("read as %(encoding)s: %(files)s", **named)
                if self._told
                else message(
                    "not Unicode, and so read as %(encoding)s: %(files)s. "
                    "If that is wrong, import again and name the encoding",
                    **named,
                )
            )
        if doubtful := set(self._maybe_korean) - set(followed):
            notes.append(
                message(
                    "read as UTF-8, but also Korean in CP949: %(files)s. "
                    "If they are Korean, import again and name the encoding cp949",
                    files=some_of(doubtful),
                )
            )
        if self._not_text:
            files = some_of(self._not_text)
            notes.append(message("not text, and so kept byte for byte: %(files)s", files=files))
        if self._keep_data:
            notes.append(message("the test data is kept byte for byte"))
        return notes

    def _encoding(self, path: str, content: Content, kind: Kind, head: bytes) -> str | None:
        """The encoding in which the whole file is text; None for a binary file."""
        encodings: Sequence[str] = ENCODINGS if kind is Kind.TEST_DATA else source_encodings(head)
        if self._told and encodings == ENCODINGS:  # a coding line knows its own file best
            if _outranks_utf_8(self._told, content) and _is_text(content, self._told, kind):
                return self._told
            encodings = (*_UNICODE, self._told)
        fitting = (encoding for encoding in encodings if _is_text(content, encoding, kind))
        first = next(fitting, None)
        if first is None and self._told and not any(map(_has_control_character, content())):
            raise PackageError(
                "%(path)s is neither Unicode nor %(encoding)s text",
                path=path,
                encoding=self._told.upper(),
            )
        if first is None and kind is Kind.PROGRAM and _is_text(content, "latin_1", kind):
            return "latin_1"  # as `decode_source` does
        if first is None or first in _UNICODE or not (others := list(fitting)):
            return first
        sample = next(chunk for chunk in content() if not chunk.isascii() or 0 in chunk)
        # The chunk may end in the middle of a character.
        sample = sample.removeprefix(codecs.BOM_UTF8).decode(first, "ignore").encode(first)
        return best_encoding(sample, (first, *others))


def would_change(test_data: Content) -> bool:
    """Whether an import that does not keep test data byte for byte would change this file."""
    if all(map(_is_plain, test_data())):
        return False
    cleaned = Cleaner().clean("", test_data, Kind.TEST_DATA)
    return hash_of(cleaned()) != hash_of(test_data())


def _known_encoding(name: str) -> str:
    name = name.strip()
    if extends_ascii(name) or re.fullmatch(r"(?i)utf[-_]?(16|32)([-_]?[bl]e)?", name):
        with suppress(LookupError):
            return codecs.lookup(name).name
    raise PackageError(
        "%(encoding)s is not a known encoding; give one such as cp949 or cp1252",
        encoding=repr(name[:40]),
    )


def _outranks_utf_8(encoding: str, content: Content) -> bool:
    """Whether the file has more than ASCII, and nothing that speaks against the encoding."""
    return not all(chunk.isascii() for chunk in content()) and all(
        may_outrank_utf_8(encoding, chunk) for chunk in content()
    )


def _is_common_hangul(content: Content) -> bool:
    """Whether a UTF-8 file is Korean too. EUC-KR has the common 2,350 of CP949's syllables."""
    texts = codecs.iterdecode(content(), "euc_kr", "replace")
    return _outranks_utf_8("cp949", content) and all(map(_COMMON_HANGUL.fullmatch, texts))


def _is_plain(chunk: bytes) -> bool:
    return chunk.isascii() and b"\r" not in chunk and b"\0" not in chunk


def _has_control_character(chunk: bytes) -> bool:
    return len(chunk.translate(None, _CONTROL_CHARACTERS)) < len(chunk)


def _is_text(content: Content, encoding: str, kind: Kind) -> bool:
    """Test data with any control character is binary; a program may well hold an escape."""
    try:
        chunks = _in_utf_8(content(), encoding)
        if kind is Kind.TEST_DATA:
            return not any(map(_has_control_character, chunks))
        return not any(b"\0" in chunk for chunk in chunks)
    except UnicodeError:
        return False


def _converted(path: str, content: Content, encoding: str, kind: Kind) -> Iterator[bytes]:
    chunks = _in_utf_8(content(), encoding)
    try:
        if kind is Kind.PROGRAM:
            yield with_utf_8_coding_line(next(chunks))
        yield from chunks
    except UnicodeError:
        raise PackageError("%(path)s changed while it was being read", path=path) from None


def _in_utf_8(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """What `sources.decode` gives for the whole file, a chunk at a time."""
    decoder = codecs.getincrementaldecoder(encoding)()
    held = ""  # the end of a chunk, which the next may show to be part of a line end
    for number, chunk in enumerate(chunks):
        if number == 0:
            text = decoder.decode(chunk.removeprefix(codecs.BOM_UTF8)).lstrip("\ufeff")
        else:
            text = held + decoder.decode(chunk)
        end = max(len(text.rstrip("\r\x1a")), len(text) - 4)
        held = text[end:]
        yield with_line_feeds(text[:end]).encode()
    yield with_line_feeds((held + decoder.decode(b"", final=True)).removesuffix("\x1a")).encode()
