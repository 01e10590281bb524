"""Reading the file that a learner wants graded."""

from dataclasses import dataclass
from pathlib import Path

from pansa_cli.client.outcome import NoVerdict
from pansa_cli.terminal import say
from pansa_problems.language_choice import language_of_file
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import joined, message
from pansa_problems.sources import MAX_SOURCE_BYTES, NotText, decode_source


@dataclass(frozen=True)
class SourceFile:
    data: bytes  # as saved
    text: str
    encoding: str | None  # None for Unicode
    language: str  # by the file's ending; Python if that names none


def read_source(path: Path) -> SourceFile:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise NoVerdict(f"{path}: {error.strerror}") from None
    if len(data) > MAX_SOURCE_BYTES:
        raise NoVerdict(
            message(
                "%(path)s is too large: a source has at most %(limit)s KiB.",
                path=path,
                limit=MAX_SOURCE_BYTES >> 10,
            )
        )
    try:
        decoded = decode_source(data)
    except NotText as error:
        raise NoVerdict(joined([str(path), error.message], ": ")) from None
    language = language_of_file(path.name, data) or DEFAULT_LANGUAGE
    return SourceFile(data, decoded.text, decoded.encoding, language)


def tell_encoding(path: Path, encoding: str | None) -> None:
    """Any encoding but Unicode is a guess, so the learner is told which one was used."""
    if encoding:
        notice = message(
            "%(path)s is not Unicode, and was read as %(encoding)s. "
            "If that is wrong, save it as UTF-8.",
            path=path,
            encoding=encoding,
        )
        say(notice, colour="yellow", err=True)
