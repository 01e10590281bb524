"""The manual's links lead somewhere, and it names the commands and settings that exist."""

import re
from functools import cache
from pathlib import Path

import click
from markdown_it import MarkdownIt

from pansa_cli.main import main
from pansa_service.settings import Settings

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]


@cache
def tokens_of(page):
    return MarkdownIt().parse(page.read_text())


def links_of(page):
    for block in tokens_of(page):
        for token in block.children or ():
            target = token.attrs.get("href") or token.attrs.get("src")
            if target and "://" not in target:
                path, _, anchor = target.partition("#")
                yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    headings = [tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES) - {target for target, _ in links_of(README)} == {README}


def test_the_page_of_settings_has_a_row_for_each():
    rows = re.findall(r"^\| (`PANSA_[^|]*)", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    listed = set(re.findall(r"PANSA_(\w+)", " ".join(rows)))
    assert listed == {name.upper() for name in Settings.model_fields}


def test_every_command_and_flag_in_the_manual_exists():
    unknown = []
    text = "\n".join(page.read_text() for page in PAGES)
    for line in re.findall(r"(?:^|`|bin/)pansa ([a-z][^`#\n]*)", text, re.MULTILINE):
        command, words = main, line.split()
        while isinstance(command, click.Group) and words:
            command = command.get_command(click.Context(command), words.pop(0))
        options = command.params if command else ()
        flags = {flag for option in options for flag in option.opts + option.secondary_opts}
        if command is None or not set(re.findall(r"--[a-z-]+", line)) <= flags:
            unknown.append(line)
    assert unknown == []
