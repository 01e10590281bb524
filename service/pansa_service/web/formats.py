"""The filters that show values on pages, in the viewer's language."""

import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime

from markupsafe import Markup

from pansa_problems import quantities, verdict_names
from pansa_problems.messages import Message
from pansa_problems.package import SAMPLE
from pansa_problems.quantities import mebibytes, milliseconds, percent
from pansa_problems.verdicts import Verdict
from pansa_service.problems.summaries import title_in
from pansa_service.submissions.views import SubtaskView, TestView
from pansa_service.web.preferences import language
from pansa_service.web.translation import _

_ISOLATE, _END_ISOLATE = "\N{FIRST STRONG ISOLATE}", "\N{POP DIRECTIONAL ISOLATE}"
# Unicode's bidirectional classes: those that can reorder their neighbours, and those that could
# end our isolate early or keep it open.
_REORDERING = {"R", "AL", "AN", "LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_ESCAPING = {"LRI", "RLI", "FSI", "PDI", "B"}


def seconds(time_ms: int | None) -> str:
    return quantities.NO_VALUE if time_ms is None else in_language(quantities.seconds(time_ms))


def byte_size(size: int) -> str:
    """Exactly, in the largest unit that divides it."""
    unit, name = next(
        pair for pair in ((2**20, "MiB"), (2**10, "KiB"), (1, "B")) if not size % pair[0]
    )
    return f"{size // unit:,}\xa0{name}"


def when(moment: datetime) -> Markup:
    """In UTC; the page's script moves it to the viewer's zone."""
    moment = moment.astimezone(UTC)
    return Markup(
        f'<time datetime="{moment:%Y-%m-%dT%H:%M:%SZ}">{moment:%Y-%m-%d %H:%M} UTC</time>'
    )


def isolated(text: str) -> str:
    """A title or a name whose right-to-left letters and marks cannot reorder the text around it.

    The result is plain text, so unlike `<bdi>` it also serves in `<title>` and in attributes.
    """
    if text.isascii() or _REORDERING.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    kept = (letter for letter in text if unicodedata.bidirectional(letter) not in _ESCAPING)
    return _ISOLATE + "".join(kept) + _END_ISOLATE


def with_code(text: str) -> Markup:
    """A hint, in which what stands between backticks is code."""
    parts = text.split("`")
    if len(parts) % 2 == 0:  # the learner's own text holds one, so no pair is sure
        return Markup.escape(text)
    shapes = (Markup("{}"), Markup("<code>{}</code>"))
    return Markup().join(shapes[index % 2].format(part) for index, part in enumerate(parts))


def in_language(text: Message | dict[str, str]) -> str:
    """A message, or one of a problem's titles, which is isolated."""
    if isinstance(text, Message):
        return text.render(language())
    return isolated(title_in(text, language()))


def verdict_name(verdict: Verdict) -> str:
    return in_language(verdict_names.verdict_name(verdict))


def group_title(group: str, subtasks: Sequence[SubtaskView]) -> str:
    """What a group of tests is called: by the subtask that holds it, never by its folder."""
    if group == SAMPLE:
        return _("Sample")
    numbered = enumerate((subtask for subtask in subtasks if subtask.name != SAMPLE), start=1)
    for number, subtask in numbered:
        if f"{group}/".startswith(f"{subtask.name}/"):
            if subtask.title is None:
                return _("Subtask %(number)s", number=number)
            return isolated(in_language(subtask.title))
    return _("Hidden test")


def rows_of_tests(tests: Sequence[TestView]) -> list[tuple[TestView, int]]:
    """Each row's first test and last number. A group's tests that were not run share a row."""
    rows: list[tuple[TestView, int]] = []
    for test in tests:
        above = rows[-1][0] if rows else None
        if above and above.group == test.group and not (above.verdict or test.verdict):
            rows[-1] = above, test.number
        else:
            rows.append((test, test.number))
    return rows


FILTERS = (
    *(milliseconds, seconds, mebibytes, byte_size, percent, when),
    *(isolated, in_language, with_code, verdict_name, group_title, rows_of_tests),
)
