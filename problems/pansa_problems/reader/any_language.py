"""Reads a program in any of our languages, from a file or from a folder with its headers."""

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache

from pansa_problems.languages import DEFAULT_LANGUAGE, LANGUAGES
from pansa_problems.package import PackageError, Program
from pansa_problems.reader.programs import (
    ELF_MAGIC,
    CannotRun,
    is_python,
    language_title,
    paths_of,
    python_program,
    read_source,
)
from pansa_problems.reader.scripts import BUILD, RUN, Recipe, read_scripts
from pansa_problems.sources import clean_text

TESTLIB_HEADER = "testlib.h"

_LANGUAGE_BY_ENDING = {
    ending: name
    for name, language in LANGUAGES.items()
    for ending in language.endings
    if name != DEFAULT_LANGUAGE
}
_INCLUDE = re.compile(r"""^[ \t]*#[ \t]*include[ \t]*["<]([^"<>\n]+)[">]""", re.MULTILINE)
MAIN = re.compile(r"\bmain\s*\(")


def read_program(
    files: Mapping[str, bytes],
    path: str,
    constants: Mapping[str, str],
    entry: str | None = None,
    language: str | None = None,
) -> Program:
    """Raises CannotRun. `entry` and `language` are what the package declares, if anything."""
    paths = paths_of(files, path)
    recipe = _recipe_of_scripts(files, paths) or Recipe(language or _language_of(paths))
    if recipe.language.startswith(("python3", "pypy3")):
        return python_program(files, path, constants, recipe.entry or entry)
    if recipe.language not in LANGUAGES:
        raise CannotRun("is written in %(language)s", language=recipe.language)
    try:
        return _compiled(files, path, constants, replace(recipe, entry=recipe.entry or entry))
    except PackageError as error:  # a program that can be done without must not refuse its package
        raise CannotRun("cannot be read: %(cause)s", cause=error) from None


def language_of_file(name: str) -> str | None:
    """The language, other than Python, that a file's ending stands for."""
    return _LANGUAGE_BY_ENDING.get(posixpath.splitext(name)[1])


@lru_cache(16)  # many programs bring the same testlib.h
def included_names(source: str) -> tuple[str, ...]:
    """What the source's `#include` lines name."""
    return tuple(_INCLUDE.findall(source))


def _recipe_of_scripts(files: Mapping[str, bytes], paths: Mapping[str, str]) -> Recipe | None:
    scripts = {name: files[paths[name]] for name in (BUILD, RUN) if name in paths}
    if is_python(RUN, scripts.get(RUN, b"")) and BUILD not in scripts:
        return None
    if scripts.get(RUN, b"").startswith(ELF_MAGIC):  # left behind by an earlier build
        del scripts[RUN]
    # A script with no `#!` line came in as it was saved.
    texts = {name: clean_text(s.decode("utf-8-sig", "replace")) for name, s in scripts.items()}
    return read_scripts(texts.get(BUILD), texts.get(RUN)) if scripts else None


def _language_of(names: Iterable[str]) -> str:
    titles = {title: name for name in names if (title := language_title(name))}
    if len(titles) > 1:
        raise CannotRun("mixes %(languages)s", languages=", ".join(sorted(titles)))
    return next((language_of_file(name) or title for title, name in titles.items()), "python3")


def _compiled(
    files: Mapping[str, bytes], path: str, constants: Mapping[str, str], recipe: Recipe
) -> Program:
    paths = paths_of(files, path)
    names = [name for name in sorted(paths) if name.endswith(LANGUAGES[recipe.language].endings)]
    if recipe.sources:
        names = [name for name in names if any(fnmatchcase(name, s) for s in recipe.sources)]
    if not names:
        raise CannotRun("has no source in %(language)s", language=LANGUAGES[recipe.language].title)
    sources = {name: _text(files, paths[name], constants) for name in names}
    headers = _headers(files, path, sources, constants)
    macros = "".join(f"#define {name} {value}\n" for name, value in recipe.definitions)
    if macros:
        sources = {name: f"{macros}#line 1\n{text}" for name, text in sources.items()}
    return Program(path, sources | headers, _entry(sources, recipe), recipe.language)


def _text(files: Mapping[str, bytes], path: str, constants: Mapping[str, str]) -> str:
    try:
        files[path].decode()
    except UnicodeDecodeError:
        raise PackageError("%(path)s is not text; save it as UTF-8", path=path) from None
    return read_source(files, path, constants)


def _headers(
    files: Mapping[str, bytes], path: str, sources: Mapping[str, str], constants: Mapping[str, str]
) -> dict[str, str]:
    """The files that the sources include from their folder. A single file finds them beside it."""
    folder = posixpath.dirname(path) if path in files else path
    found: dict[str, str] = {}
    waiting = list(sources.items())
    while waiting:
        includer, text = waiting.pop()
        for written in included_names(text):
            places = (posixpath.join(posixpath.dirname(includer), written), written)
            names = map(posixpath.normpath, places)
            name = next((name for name in names if f"{folder}/{name}" in files), None)
            if not name and written.endswith(TESTLIB_HEADER):
                raise CannotRun("needs %(name)s, which is not in its folder", name=written)
            if name and name not in found and name not in sources:
                found[name] = _text(files, f"{folder}/{name}", constants)
                waiting.append((name, found[name]))
    return found


def _entry(sources: Mapping[str, str], recipe: Recipe) -> str:
    """The file with `main`. In Java there may be several, and the class `Main` is the default."""
    starters = [name for name, text in sources.items() if MAIN.search(text)] or list(sources)
    wanted = recipe.entry or LANGUAGES[recipe.language].file_name
    for name in starters:
        stem = posixpath.splitext(posixpath.basename(name))[0]
        if wanted == name or wanted.rpartition(".")[2] == stem:
            return name
    return starters[0]
