"""Changing a package's words or limits, as a form does. An edit gives the files that change."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass

from pansa_problems.contents import LazyFiles, contents_of
from pansa_problems.documents import read_yaml, write_yaml
from pansa_problems.package import PackageError
from pansa_problems.reader import read_words
from pansa_problems.reader.languages import listed_languages
from pansa_problems.reader.metadata import (
    DOMJUDGE_INI,
    PROBLEM_YAML,
    TIMELIMIT_FILE,
    read_metadata,
    with_time_limit,
)
from pansa_problems.reader.texts import LANGUAGE_CODE
from pansa_problems.sources import clean_text
from pansa_problems.words import STATEMENT_FOLDERS, Words

Changes = dict[str, bytes | None]  # by path; None removes the file


@dataclass(frozen=True)
class Details:
    """A problem as a form shows it, in one natural language."""

    language: str
    title: str
    statement: str  # Markdown; empty where the statement is in another format, and is to stay
    time_limit_ms: int | None  # None where it is derived from the solutions
    memory_mib: int


def changed(files: Mapping[str, bytes], changes: Changes) -> LazyFiles:
    """The files with the changes made. None of the others is loaded."""
    kept = {path: content for path, content in contents_of(files).items() if path not in changes}
    return LazyFiles(kept) | {path: data for path, data in changes.items() if data is not None}


def editable_words(words: Words, language: str) -> tuple[str, str]:
    """The title and the Markdown; with no statement in that language, the nearest title alone."""
    path = words.statements.get(language, "")
    markdown = words.files[path].decode(errors="replace") if path.endswith(".md") else ""
    return words.titles[words.nearest_language(language)], markdown


def word_changes(words: Words, language: str, title: str, statement: str) -> Changes:
    """Empty if the words are so already."""
    if not re.fullmatch(LANGUAGE_CODE, language):
        raise PackageError(
            "%(text)s is not a language code such as en or pt-BR", text=repr(language[:20])
        )
    if not title.strip():
        raise PackageError("the title is empty")
    changes = _statement_changes(words, language, clean_text(statement).rstrip())
    # A title belongs to a statement: with none in this language, it is the one that readers get.
    titled = (
        language if statement.strip() or not words.statements else words.nearest_language(language)
    )
    titles = {**(words.titles if words.statements else {}), titled: " ".join(title.split())}
    return changes | (title_changes(words.files, titles) if titles != words.titles else {})


def limit_changes(
    files: Mapping[str, bytes], time_limit_ms: int | None, memory_mib: int
) -> Changes:
    metadata, document = read_metadata(files, notes=[]), read_yaml(files, PROBLEM_YAML)
    limits = {**(document.get("limits") or {}), "memory": memory_mib}
    limits.pop("time_limit", None)
    changes: Changes = {TIMELIMIT_FILE: None}
    if DOMJUDGE_INI in files:
        changes[DOMJUDGE_INI] = re.sub(rb"(?m)^[ \t]*timelimit\b.*\n?", b"", files[DOMJUDGE_INI])
    if time_limit_ms is not None and metadata.is_legacy:  # that format has no key for it
        changes[TIMELIMIT_FILE] = f"{time_limit_ms / 1000}\n".encode()
    elif time_limit_ms is not None:
        limits = with_time_limit(limits, time_limit_ms, metadata.timing)
    return changes | {PROBLEM_YAML: write_yaml({**document, "limits": limits})}


def with_words(files: Mapping[str, bytes], words: Words) -> Mapping[str, bytes]:
    """A package's files, with these words in place of those that it came with."""
    own = read_words(files)
    changes: Changes = dict.fromkeys(statement_files(own))
    changes |= {path: words.files[path] for path in statement_files(words)}
    if own.titles != words.titles:
        changes |= title_changes(files, words.titles)
    files = changed(files, changes)
    return changed(files, language_changes(files, words))


def language_changes(files: Mapping[str, bytes], words: Words) -> Changes:
    """What makes a package take the languages that were published with these words."""
    listed = listed_languages(words.files)
    if listed == listed_languages(files):
        return {}
    document = {k: v for k, v in read_yaml(files, PROBLEM_YAML).items() if k != "languages"}
    return {PROBLEM_YAML: write_yaml(document | ({"languages": list(listed)} if listed else {}))}


def statement_files(words: Words) -> list[str]:
    """The paths of the statements and of all that lies beside them."""
    beside = (path for path in words.files if path.startswith(STATEMENT_FOLDERS))
    return [*words.statements.values(), *beside]


def _statement_changes(words: Words, language: str, text: str) -> Changes:
    old = words.statements.get(language)
    if not text:
        if old and old.endswith(".md"):
            raise PackageError("the statement is empty")
        return {}
    if text == editable_words(words, language)[1].rstrip():
        return {}
    # Beside the other statements, so that it finds their figures.
    neighbour = old or next(iter(words.statements.values()), "")
    folder = posixpath.dirname(neighbour) or "statement"
    removed: Changes = {old: None} if old else {}
    return removed | {f"{folder}/problem.{language}.md": f"{text}\n".encode()}


def title_changes(files: Mapping[str, bytes], titles: Mapping[str, str]) -> Changes:
    is_lone = read_metadata(files, notes=[]).is_legacy and len(titles) == 1
    name = next(iter(titles.values())) if is_lone else dict(titles)
    return {PROBLEM_YAML: write_yaml({**read_yaml(files, PROBLEM_YAML), "name": name})}
