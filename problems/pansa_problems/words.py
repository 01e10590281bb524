"""A problem's words: what solvers read. No verdict depends on them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from pansa_problems.languages import LANGUAGES

STATEMENT_FOLDERS = ("statement/", "problem_statement/", "attachments/")
STARTER_FOLDER = "attachments/starter/"


def starter_path(language: str) -> str:
    """Where a package keeps the code that a learner's editor starts with."""
    return f"{STARTER_FOLDER}{language}{PurePath(LANGUAGES[language].file_name).suffix}"


def holds_words(path: str) -> bool:
    """Whether the words may need this file of a package: settings, statements and their figures."""
    return "/" not in path or path.startswith((*STATEMENT_FOLDERS, "data/sample/"))


@dataclass(frozen=True, kw_only=True)
class Words:
    files: Mapping[str, bytes]  # by path; may load each file only when it is asked for
    titles: Mapping[str, str]  # by natural language
    statements: Mapping[str, str]  # the statement's path, by natural language
    aliases: tuple[str, ...] = ()
    credit: str | None = None
    licence: str | None = None  # its name, and who holds the rights
    tags: tuple[str, ...] = ()
    difficulty: int | None = None
    constants: Mapping[str, str] = field(default_factory=dict)  # by `name` and `name.variant`
    starter: Mapping[str, str] = field(default_factory=dict)  # by programming language

    def nearest_language(self, language: str) -> str:
        """The key of `titles` and `statements` that best serves a reader of this language."""
        base = language.partition("-")[0]
        return min(
            self.titles,
            key=lambda own: (own != language, own.partition("-")[0] != base, own != "en"),
        )
