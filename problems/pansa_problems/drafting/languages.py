"""The fields that say which languages a problem takes: a switch for each."""

from collections.abc import Collection

from pansa_problems.drafting.fields import LANGUAGE, ON, FieldError, Fields
from pansa_problems.drafting.tree import Tree
from pansa_problems.language_choice import WRITTEN_LANGUAGES, allows
from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import message
from pansa_problems.reader.languages import allowed_languages, listed_languages
from pansa_problems.reader.metadata import PROBLEM_YAML


def read_language_fields(tree: Tree) -> dict[str, str]:
    allowed = allowed_languages(tree)
    return {LANGUAGE + name: ON if allows(allowed, name) else "" for name in WRITTEN_LANGUAGES}


def check_languages(fields: Fields, changed: Collection[str]) -> None:
    if (switched := _switched(changed)) and not _chosen(fields):
        raise FieldError(switched, message("Allow at least one language."))


def write_languages(tree: Tree, fields: Fields, changed: Collection[str]) -> None:
    """Codes of languages that Pansa lacks stay in the list, for other judges."""
    if _switched(changed) and (chosen := _chosen(fields)):
        foreign = [code for code in listed_languages(tree) if code not in LANGUAGES]
        is_all = len(chosen) == len(WRITTEN_LANGUAGES) and not foreign
        tree.set_keys(PROBLEM_YAML, languages=None if is_all else chosen + foreign)


def _switched(changed: Collection[str]) -> str | None:
    return next((name for name in changed if name.startswith(LANGUAGE)), None)


def _chosen(fields: Fields) -> list[str]:
    return [name for name in WRITTEN_LANGUAGES if fields[LANGUAGE + name]]
