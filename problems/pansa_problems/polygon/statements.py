"""A Polygon package's titles, statements and figures, and its samples as they are to be shown."""

import json
import posixpath
import re
from collections.abc import Iterator
from itertools import zip_longest
from xml.etree.ElementTree import Element

from pansa_problems.contents import Content
from pansa_problems.messages import message
from pansa_problems.package import PackageError
from pansa_problems.polygon.description import MAX_XML_CHARACTERS, Description
from pansa_problems.reader.metadata import MAX_TITLE_LENGTH
from pansa_problems.reader.texts import MAX_STATEMENT_BYTES
from pansa_problems.statements.assets import FIGURE_TYPES

_NAMES_AND_CODES = """
    afrikaans:af albanian:sq arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn
    bosnian:bs bulgarian:bg catalan:ca chinese:zh croatian:hr czech:cs danish:da dutch:nl
    english:en estonian:et finnish:fi french:fr georgian:ka german:de greek:el hebrew:he hindi:hi
    hungarian:hu icelandic:is indonesian:id italian:it japanese:ja kazakh:kk korean:ko kyrgyz:ky
    latvian:lv lithuanian:lt macedonian:mk malay:ms mongolian:mn norwegian:no persian:fa polish:pl
    portuguese:pt romanian:ro russian:ru serbian:sr slovak:sk slovene:sl slovenian:sl spanish:es
    swedish:sv tajik:tg tatar:tt thai:th turkish:tr turkmen:tk ukrainian:uk uzbek:uz vietnamese:vi
"""
_CODES = dict(pair.split(":") for pair in _NAMES_AND_CODES.split())
_SECTIONS = {
    "legend": "",
    "input": r"\InputFile",
    "output": r"\OutputFile",
    "interaction": r"\Interaction",
    "scoring": r"\Scoring",
    "notes": r"\Note",
}
# The page shows the title, the limits and the samples itself.
_TEX_SAMPLES = re.compile(
    r"\\Examples?\s*\\begin\{example\}\s*(?:\\exmpfile\{[^{}]*\}\{[^{}]*\}%?\s*)*\\end\{example\}"
)
_BEFORE_A_FIGURE = r"""\\includegraphics(?:\[[^\]]{0,200}\])?\s*\{|src=["']"""
_HTML_PARTS = re.compile(r'(?=<div class="(?:legend|sample-tests|note|tutorial)")', re.IGNORECASE)
_HTML_LEFT_OUT = re.compile(r'<div class="(?:sample-tests|tutorial)"', re.IGNORECASE)
_HTML_STYLES = {
    'div class="section-title': "h2",
    'span class="tex-font-style-tt': "code",
    'span class="tex-font-style-bf': "b",
    'span class="tex-font-style-it': "i",
}


def read_titles(found: Description) -> dict[str, str]:
    """By language code."""
    names = found.problem.findall("names/name")
    titles = {_code(name): name.get("value", "").strip()[:MAX_TITLE_LENGTH] for name in names}
    return {code: title for code, title in titles.items() if code and title}


def read_statements(found: Description) -> dict[str, Content]:
    """The files for `statement/`. One that cannot be used is left out, with a note."""
    files: dict[str, Content] = {}
    languages = _languages(found)
    for language in languages:
        code = _CODES.get(language) or ("" if "english" in languages else "en")
        if not code or any(path.startswith(f"statement/problem.{code}.") for path in files):
            unknown = message("the statement in %(language)s is left out", language=language[:80])
            found.notes.append(unknown)
            continue
        try:
            files |= _statement(found, language, code, files)
        except PackageError as error:
            found.notes.append(error.message)
    return files


def shown_samples(found: Description) -> list[tuple[str, str]]:
    """Each sample's input and output as the statement gives them, which may not be the test's."""
    for language in _languages(found):
        path = f"statements/{language}/problem-properties.json"
        try:
            listed = json.loads(found.text(path, MAX_XML_CHARACTERS))["sampleTests"]
            return [(_as_file(one["input"]), _as_file(one["output"])) for one in listed]
        except (PackageError, LookupError, ValueError, TypeError, AttributeError, RecursionError):
            if pairs := list(_example_files(found, language)):
                return pairs
    return []


def as_interaction(judge: str, program: str) -> str | None:
    """A `.interaction` file, if blank lines in the two columns show whose turn each line is."""
    rows = [
        (theirs.rstrip(), ours.rstrip())
        for theirs, ours in zip_longest(judge.split("\n"), program.split("\n"), fillvalue="")
    ]
    if any(theirs and ours for theirs, ours in rows):
        return None
    lines = (f"<{theirs}\n" if theirs else f">{ours}\n" for theirs, ours in rows if theirs or ours)
    return "".join(lines) or None


def _languages(found: Description) -> list[str]:
    """Polygon's names for those that have a statement, English first."""
    listed = (one.get("language", "") for one in found.problem.findall("statements/statement"))
    sections = (p.split("/")[1] for p in found.files if p.startswith("statement-sections/"))
    return sorted({*listed, *sections}, key=lambda name: (name != "english", name))[:100]


def _code(named: Element) -> str:
    return _CODES.get(named.get("language", ""), "")


def _statement(
    found: Description, language: str, code: str, taken: dict[str, Content]
) -> dict[str, Content]:
    paths = {
        one.get("type"): path
        for one in found.problem.findall("statements/statement")
        if one.get("language") == language and (path := one.get("path", "")) in found.files
    }
    sections = f"statement-sections/{language}"
    if path := paths.get("application/x-tex", ""):
        ending, text = "tex", _TEX_SAMPLES.sub("", found.text(path, MAX_XML_CHARACTERS))
    elif text := _from_sections(found, sections):
        ending, path = "tex", f"{sections}/legend.tex"
    elif path := paths.get("text/html", ""):
        ending, text = "html", _html_body(found.text(path, MAX_XML_CHARACTERS))
    else:
        pdf = paths.get("application/pdf")
        return {f"statement/problem.{code}.pdf": found.files[pdf]} if pdf else {}
    if len(text) >= MAX_STATEMENT_BYTES - 1000:  # which leaves room for renaming its figures
        raise PackageError(
            "%(path)s is larger than %(size)s KiB", path=path, size=(MAX_STATEMENT_BYTES >> 10) - 1
        )
    files: dict[str, Content] = {}
    for name, content in _figures(found, posixpath.dirname(path), text):
        if f"statement/{name}" in taken or name.startswith("problem."):  # another language's
            text, name = _renamed(text, name, f"{code}-{name}"), f"{code}-{name}"
        files[f"statement/{name}"] = content
    return files | {f"statement/problem.{code}.{ending}": lambda: (text.encode(),)}


def _renamed(text: str, old: str, new: str) -> str:
    """The statement with a figure's new name. LaTeX may give the old one without its ending."""
    stem = re.escape(posixpath.splitext(old)[0])
    place = rf"""({_BEFORE_A_FIGURE})(?:{re.escape(old)}|{stem})(?=[}}"'])"""
    return re.sub(place, lambda match: match[1] + new, text, count=100, flags=re.IGNORECASE)


def _from_sections(found: Description, folder: str) -> str:
    paths = {heading: f"{folder}/{name}.tex" for name, heading in _SECTIONS.items()}
    texts = {h: found.text(p, MAX_STATEMENT_BYTES) for h, p in paths.items() if p in found.files}
    return "\n\n".join(f"{heading}\n{text}" for heading, text in texts.items() if text.strip())


def _html_body(page: str) -> str:
    parts = _HTML_PARTS.split(page)
    body = "".join(part for part in parts[1:] or parts if not _HTML_LEFT_OUT.match(part))
    for start, tag in _HTML_STYLES.items():
        body = re.sub(f'(?i)<{start}">([^<]*)</(?:div|span)>', rf"<{tag}>\1</{tag}>", body)
    return body


def _figures(found: Description, folder: str, text: str) -> Iterator[tuple[str, Content]]:
    """The pictures beside a statement that it names. The others are the tutorial's."""
    for path, content in found.files.items():
        place, name = posixpath.split(path)
        stem, ending = posixpath.splitext(name)
        is_whole_statement = ending == ".pdf" and stem in ("problem", "statement", "tutorial")
        is_figure = place == folder and ending.lower() in FIGURE_TYPES and not is_whole_statement
        if is_figure and stem in text:
            yield name, content


def _example_files(found: Description, language: str) -> Iterator[tuple[str, str]]:
    for folder in (f"statements/{language}", f"statement-sections/{language}"):
        pattern = re.compile(rf"{re.escape(folder)}/example\.\d{{1,5}}")
        paths = [p for p in found.files if pattern.fullmatch(p) and f"{p}.a" in found.files]
        for path in sorted(paths, key=lambda path: int(path.rpartition(".")[2])):
            given, answer = (found.text(one, MAX_XML_CHARACTERS) for one in (path, f"{path}.a"))
            yield _as_file(given), _as_file(answer)
        if paths:
            return


def _as_file(text: str) -> str:
    text = text.replace("\r\n", "\n").encode(errors="replace").decode()
    return text if not text or text.endswith("\n") else f"{text}\n"
