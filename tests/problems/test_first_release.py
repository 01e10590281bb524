"""A test set of the first release stored only its files, and must keep the meaning it had."""

import json
import re
from pathlib import Path

import pytest

from pansa_problems.frozen import freeze, thaw
from pansa_problems.reader import read_as_first_release, read_words
from tests.support.first_release import meaning, packages

FIXTURE = Path(__file__).parents[1] / "fixtures" / "first_release_meanings.json"
MEANINGS = json.loads(FIXTURE.read_text(encoding="utf-8"))
PACKAGES = packages(is_migrated=True)
WORDS = re.compile(r"problem\.yaml|pansa\.yaml|domjudge-problem\.ini|statement/.*")
LATER_DEFAULTS = [("language", "python3"), ("protocol", "icpc")]


def without_later_fields(now, then):
    """A field that the first release did not have must ask for nothing."""
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_later_fields, now, then))
    if not (isinstance(now, dict) and isinstance(then, dict)):
        return now
    return {
        key: without_later_fields(value, then.get(key))
        for key, value in now.items()
        if key in then or (value and (key, value) not in LATER_DEFAULTS)
    }


@pytest.mark.parametrize("name", PACKAGES)
def test_a_stored_package_means_what_it_meant(name):
    package = read_as_first_release(PACKAGES[name])
    assert without_later_fields(meaning(package), MEANINGS[name]) == MEANINGS[name]
    assert meaning(thaw(freeze(package), {})) == meaning(package)


@pytest.mark.parametrize("name", PACKAGES)
def test_its_words_are_read_from_their_own_files_alone(name):
    files = {path: data for path, data in PACKAGES[name].items() if WORDS.fullmatch(path)}
    words, then = read_words(files), MEANINGS[name]
    assert (words.titles, words.statements) == (then["titles"], then["statements"])
