"""What solvers are shown of a problem: its statement, its samples and its public files."""

import html
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from pansa_problems.constants import substitute
from pansa_problems.dialogues import Turn, read_interaction, said_by
from pansa_problems.messages import Message, counted
from pansa_problems.package import SAMPLE, Package
from pansa_problems.statements.assets import Assets, attachments, media_type
from pansa_problems.statements.latex import latex_to_html
from pansa_problems.statements.losses import Loss, Losses, TooComplex
from pansa_problems.statements.markdown import markdown_to_html
from pansa_problems.statements.raw_html import RawHtml
from pansa_problems.statements.sanitizer import sanitize
from pansa_problems.testsets import TestSet
from pansa_problems.words import Words

MAX_NOTES = 30

_DIALOGUE = ".interaction"
_SHOWN_INPUT = (".in.statement",)
_SHOWN_ANSWER = (".ans.statement", ".out")


@dataclass(frozen=True)
class Sample:
    input: str  # of a dialogue, the judge's lines
    answer: str  # of a dialogue, the program's lines
    dialogue: tuple[Turn, ...] | None = None
    is_test: bool = True  # a dialogue may have no input file, and is then only shown


def render_statement(words: Words, language: str, asset_url: Callable[[str], str]) -> str:
    """Safe HTML without the title and the samples; `asset_url` gives a package path's address."""
    path = words.statements.get(language := words.nearest_language(language))
    return _render(words, language, asset_url)[0] if path else ""


def public_assets(words: Words) -> dict[str, str]:
    """Every path that may be served, with its media type: attachments, and what statements show.

    A figure that only the jury's solution slides use lies in the same folder, and stays private.
    """
    paths = set(attachments(words.files))

    def record(path: str) -> str:
        paths.add(path)
        return ""

    for language in words.statements:
        render_statement(words, language, record)
    return {path: media_type(words.files, path) for path in sorted(paths)}


def statement_notes(words: Words) -> tuple[Message, ...]:
    """What the statements hold that their readers will not see as it was meant."""
    notes = [
        note
        for language, path in words.statements.items()
        for note in _render(words, language, str)[1].notes(path)
    ]
    if (more := len(notes) - MAX_NOTES) > 0:
        notes[MAX_NOTES:] = [
            counted(
                "%(count)s more note on the statements",
                "%(count)s more notes on the statements",
                more,
            )
        ]
    return tuple(notes)


def samples(test_set: TestSet) -> list[Sample]:
    """The samples as they are to be shown, which the package may set apart from what is run."""
    files = test_set.package.files

    def shown(name: str, endings: tuple[str, ...], content_hash: str) -> str:
        path = _override(files, name, endings)
        return _text(files[path] if path else test_set.data[content_hash])

    plain = {
        test.name: Sample(
            input=shown(test.name, _SHOWN_INPUT, test.input_hash),
            answer=shown(test.name, _SHOWN_ANSWER, test.answer_hash),
        )
        for test in test_set.tests
        if test.is_sample
    }
    return _with_dialogues(test_set.package, plain)


def planned_samples(package: Package) -> list[Sample]:
    """The samples that can be shown before tests are built: those that the files give in full."""
    files = package.files

    def shown(name: str, endings: tuple[str, ...], path: str | None) -> str | None:
        return _override(files, name, endings) or path

    plain = {
        test.name: Sample(_text(files[input_path]), _text(files[answer_path]))
        for test in package.tests
        if test.group == SAMPLE
        and (input_path := shown(test.name, _SHOWN_INPUT, test.input_path))
        and (answer_path := shown(test.name, _SHOWN_ANSWER, test.answer_path))
    }
    return _with_dialogues(package, plain)


def _with_dialogues(package: Package, plain: Mapping[str, Sample]) -> list[Sample]:
    """In an interactive problem, a `.interaction` file is shown in place of its sample."""
    if not package.interactive:
        return list(plain.values())
    found, tests = dict(plain), {test.name for test in package.tests}
    for path in package.files:
        if path.startswith(f"data/{SAMPLE}/") and path.endswith(_DIALOGUE):
            name = path.removeprefix("data/").removesuffix(_DIALOGUE)
            turns = read_interaction(_text(package.files[path]))
            sides = said_by("judge", turns), said_by("program", turns)
            found[name] = Sample(*sides, dialogue=turns, is_test=name in tests)
    return [found[name] for name in sorted(found)]


def _override(files: Mapping[str, bytes], name: str, endings: tuple[str, ...]) -> str | None:
    """The path of the file that is shown in place of a sample's input or answer, if any."""
    return next(filter(files.__contains__, (f"data/{name}{ending}" for ending in endings)), None)


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _render(words: Words, language: str, asset_url: Callable[[str], str]) -> tuple[str, Losses]:
    path = words.statements[language]
    assets = Assets(words.files, posixpath.dirname(path), asset_url, Losses())
    try:
        shown = sanitize(_markup(words, language, assets), assets)
    except TooComplex:
        assets = replace(assets, losses=Losses())  # the source leaves nothing out
        assets.losses.add(Loss.SOURCE)
        shown = sanitize(_preformatted(_text(words.files[path])), assets)
    offered = "".join(
        f"<li>{sanitize(_link(file, assets), assets)}</li>" for file in attachments(words.files)
    )
    return shown + (f"<hr><ul>{offered}</ul>" if offered else ""), assets.losses


def _markup(words: Words, language: str, assets: Assets) -> str:
    path = words.statements[language]
    if path.endswith(".pdf"):
        return f"<p>{_link(path, assets)}</p>"
    text = _text(words.files[path])
    if path.endswith(".md"):
        return markdown_to_html(substitute(text, words.constants), assets.losses)
    if path.endswith(".tex"):
        return latex_to_html(text, words, language, assets.losses)
    if path.endswith(".html"):
        return RawHtml(text, assets.losses, is_markdown=False).rendered(text)
    return _preformatted(text)


def _preformatted(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"


def _link(path: str, assets: Assets) -> str:
    return f'<a href="{assets.reference(path)}">{html.escape(posixpath.basename(path))}</a>'
