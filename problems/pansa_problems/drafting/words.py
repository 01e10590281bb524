"""The fields of a problem's words: titles, statements, pictures, starter code and languages."""

import posixpath
import re
from collections.abc import Collection

from pansa_problems.documents import read_yaml
from pansa_problems.drafting.fields import PICTURE, STARTER, FieldError, Fields
from pansa_problems.drafting.languages import check_languages, read_language_fields, write_languages
from pansa_problems.drafting.tree import Tree
from pansa_problems.editing import title_changes
from pansa_problems.language_choice import WRITTEN_LANGUAGES
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import SITE_LANGUAGES, Message, message, verbatim
from pansa_problems.reader.metadata import MAX_TITLE_LENGTH, PROBLEM_YAML
from pansa_problems.reader.texts import DEFAULT_STATEMENT_LANGUAGE, MAX_STATEMENT_BYTES
from pansa_problems.sources import MAX_SOURCE_BYTES
from pansa_problems.words import Words, starter_path

FORMATS = {"md": "Markdown", "tex": "LaTeX", "html": "HTML", "txt": "Text"}  # best first
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
# The programming language of each field of starter code.
STARTERS = {
    STARTER if name == DEFAULT_LANGUAGE else f"{STARTER}.{name}": name for name in WRITTEN_LANGUAGES
}


def language_name(language: str) -> Message:
    names = {"en": message("English"), "ko": message("Korean")}
    return names.get(language, verbatim(language))


def languages_of(words: Words) -> list[str]:
    return list(dict.fromkeys([*SITE_LANGUAGES, *words.statements]))


def folder_of(words: Words) -> str:
    """Where the statements lie, and so where they look for pictures."""
    return posixpath.dirname(next(iter(words.statements.values()), "statement/"))


def has_pdf(words: Words, language: str) -> bool:
    return words.statements.get(language, "").endswith(".pdf")


def read_word_fields(tree: Tree, words: Words) -> dict[str, str]:
    fields = {field: words.starter.get(name, "") for field, name in STARTERS.items()}
    fields |= read_language_fields(tree)
    is_named = words.statements or read_yaml(tree, PROBLEM_YAML).get("name")
    for language in languages_of(words):
        path = "" if has_pdf(words, language) else words.statements.get(language, "")
        fields[f"title.{language}"] = words.titles.get(language, "") if is_named else ""
        fields[f"statement.{language}"] = tree.text(path).rstrip()
        fields[f"format.{language}"] = path.rpartition(".")[2] or "md"
    folder = folder_of(words)
    for path, digest in tree.hashes.items():
        is_beside = path.startswith(f"{folder}/") if folder else "/" not in path
        if is_beside and path.lower().endswith(PICTURE_ENDINGS):
            fields[PICTURE + path.removeprefix(f"{folder}/")] = digest
    return fields


def check_words(words: Words, fields: Fields, changed: Collection[str], *, is_new: bool) -> None:
    """Refuse words that would not be shown as they were typed."""
    for language in _changed_languages(words, changed):
        # An imported package may have a title and no statement at all.
        may_lack_statement = not (is_new or words.statements) and language in words.titles
        _check_language(words, fields, language, may_lack_statement)
    is_untitled = not any(fields[f"title.{code}"].strip() for code in languages_of(words))
    if is_untitled and (is_new or _changed_languages(words, changed)):
        fault = message("Write a title and a statement in at least one language.")
        raise FieldError(f"title.{DEFAULT_STATEMENT_LANGUAGE}", fault)
    for field in STARTERS:
        if len(fields[field].encode()) > MAX_SOURCE_BYTES:
            raise FieldError(field, too_long_a_source())
    check_languages(fields, changed)


def too_long_a_source() -> Message:
    return message("A source has at most %(most)s KiB.", most=MAX_SOURCE_BYTES // 1024)


def write_words(tree: Tree, words: Words, fields: Fields, changed: Collection[str]) -> None:
    """Write what has changed. `words` are those from before."""
    declared = read_yaml(tree, PROBLEM_YAML).get("name")
    before = {**(declared if isinstance(declared, dict) else {})}
    before |= words.titles if words.statements or declared else {}
    titles = dict(before)
    for language in _changed_languages(words, changed):
        if f"statement.{language}" in changed or f"format.{language}" in changed:
            _write_statement(tree, words, fields, language)
        titles[language] = " ".join(fields[f"title.{language}"].split())[:MAX_TITLE_LENGTH]
    if titles != before:
        tree.change(title_changes(tree, {code: title for code, title in titles.items() if title}))
    for name in changed:
        if name.startswith(PICTURE):
            tree.remove(path := posixpath.join(folder_of(words), name.removeprefix(PICTURE)))
            if fields[name]:
                tree.link(path, fields[name])
    for field in STARTERS.keys() & changed:
        starter = fields[field].encode() if fields[field].strip() else None
        tree.change({starter_path(STARTERS[field]): starter})
    write_languages(tree, fields, changed)


def _changed_languages(words: Words, changed: Collection[str]) -> list[str]:
    parts = ("title", "statement", "format")
    return [code for code in languages_of(words) if any(f"{p}.{code}" in changed for p in parts)]


def _check_language(words: Words, fields: Fields, language: str, may_lack_statement: bool) -> None:
    title, statement = (fields[f"{part}.{language}"].strip() for part in ("title", "statement"))
    named = language_name(language)
    if len(title) > MAX_TITLE_LENGTH:
        fault = message("A title has at most %(most)s characters.", most=MAX_TITLE_LENGTH)
        raise FieldError(f"title.{language}", fault)
    if len(statement) >= MAX_STATEMENT_BYTES:
        fault = message("A statement has fewer than %(most)s characters.", most=MAX_STATEMENT_BYTES)
        raise FieldError(f"statement.{language}", fault)
    if not title and (statement or has_pdf(words, language)):
        fault = message("The %(language)s statement needs a title.", language=named)
        raise FieldError(f"title.{language}", fault)
    if title and not (statement or has_pdf(words, language) or may_lack_statement):
        fault = message(
            "Write the %(language)s statement, or clear the %(language)s title.", language=named
        )
        raise FieldError(f"statement.{language}", fault)


def _write_statement(tree: Tree, words: Words, fields: Fields, language: str) -> None:
    text, ending = fields[f"statement.{language}"].rstrip(), fields[f"format.{language}"]
    path = words.statements.get(language, "")
    if not (text and path.endswith(f".{ending}")):
        # A twin in another format would be shown in place of this one, or of none.
        tag = rf"(\.{language})?" if language == DEFAULT_STATEMENT_LANGUAGE else rf"\.{language}"
        kinds = "|".join(FORMATS)
        twin = re.compile(rf"((problem_)?statement/)?problem{tag}\.({kinds})")
        tree.remove(*filter(twin.fullmatch, list(tree)))
        path = posixpath.join(folder_of(words), f"problem.{language}.{ending}")
    if text:
        tree.write(path, f"{text}\n".encode())
