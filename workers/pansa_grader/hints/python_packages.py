"""Tells what may be imported, on a problem that lists Python packages."""

from collections.abc import Sequence
from dataclasses import replace

from pansa_problems.diagnoses import Hint
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.messages import message


def with_listed_packages(hint: Hint, packages: Sequence[str], language: str) -> Hint:
    """The hint, reworded if it says that only the standard library is there."""
    if hint.code != "missing-module" or not packages:
        return hint
    if language == DEFAULT_LANGUAGE:
        words = message(
            "That module is not available here. Besides the standard library, this problem lets "
            "you import: %(packages)s.",
            packages=", ".join(packages),
        )
    else:
        words = message(
            "PyPy has only the standard library here. Choose Python to import: %(packages)s.",
            packages=", ".join(packages),
        )
    return replace(hint, message=words)
