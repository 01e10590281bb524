"""The languages in which a problem may be solved, which `languages` in `problem.yaml` lists."""

from collections.abc import Collection, Mapping

from pansa_problems.documents import words
from pansa_problems.language_choice import written_in
from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.reader.additions import read_additions
from pansa_problems.reader.metadata import read_names

ALL = "all"


def listed_languages(files: Mapping[str, bytes]) -> tuple[str, ...]:
    """The format's codes as they are written, ours or not; empty if every language is allowed."""
    listed = words(read_names(files).languages)
    return () if ALL in listed else listed


def allowed_languages(files: Mapping[str, bytes]) -> frozenset[str]:
    """Those of our languages that the problem takes; empty if it takes them all."""
    return _ours((DEFAULT_LANGUAGE,) if read_additions(files).calls else listed_languages(files))


def _ours(codes: Collection[str]) -> frozenset[str]:
    """The format has no code for PyPy, so `python3` stands for both interpreters."""
    return frozenset(name for name in LANGUAGES if name in codes or written_in(name) in codes)
