"""The cells of the gradebook's grid as HTML. A template would take too long over 30,000 of them."""

from decimal import Decimal
from functools import cache, lru_cache
from itertools import count
from urllib.parse import quote

from markupsafe import Markup, escape

from pansa_problems.quantities import NO_VALUE, rounded_score
from pansa_service.gradebook.grids import GradedRound, Grid, Row
from pansa_service.rounds.marks import NO_MARK, Mark
from pansa_service.web.translation import _


@lru_cache(maxsize=4096)
def figure(points: Decimal | None) -> str:
    return "" if points is None else str(rounded_score(points))


def signs() -> dict[str, tuple[str, str]]:
    """By CSS class, a sign and its meaning, so that colour is never all that tells it."""
    return {
        "late": ("◷", _("Late")),
        "overridden": ("✎", _("Overridden")),
        "pending": ("…", _("Still being graded")),
        "faulty": ("!", _("Judge error")),
    }


class CellWriter:
    def __init__(self, grid: Grid) -> None:
        self._signs = {
            kind: f'<abbr class="{kind}" title="{escape(meaning)}">{sign}</abbr>'
            for kind, (sign, meaning) in signs().items()
        }
        self._shown = cache(self._content)  # a class has few distinct marks
        self._pattern = _row_pattern(grid.rounds)

    def cells(self, row: Row) -> Markup:
        """Each round's marks and then its total."""
        marks, totals = map(self._shown, row.marks), map(figure, row.totals)
        return Markup(self._pattern.format(quote(row.learner.name), *totals, *marks))

    def _content(self, mark: Mark) -> str:
        if mark == NO_MARK:
            return NO_VALUE
        shown = figure(mark.points)
        if mark.overridden:
            return self._signs["overridden"] + shown
        if mark.late:
            shown = self._signs["late"] + shown
        if mark.pending:
            shown = self._signs["faulty" if mark.judge_error else "pending"] + shown
        return shown


def _row_pattern(rounds: list[GradedRound]) -> str:
    """For `str.format`, which is given a learner's name, their totals and then their marks."""
    parts, mark_fields = [], count(1 + len(rounds))
    for total_field, round_ in enumerate(rounds, 1):
        for it in round_.problems:
            link = f"/rounds/{quote(round_.slug)}/scores/{{0}}/{quote(it.problem)}"
            parts.append(f'<td><a href="{link}">{{{next(mark_fields)}}}</a></td>')
        parts.append(f'<td class="sum">{{{total_field}}}</td>')
    return "".join(parts)
