"""What changed between two sources, at a bounded cost. All of it is pure."""

from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import Literal

MAX_STEPS = 200_000  # of comparing one line with another
MAX_SHOWN_LINES = 400
_CONTEXT_LINES = 2


@dataclass(frozen=True)
class DiffLine:
    change: Literal["same", "removed", "added"]
    number: int  # in the earlier source if it was removed, and otherwise in the later
    text: str


@dataclass(frozen=True)
class Diff:
    added: int
    removed: int
    hunks: list[list[DiffLine]]  # each run of changes, with the lines around it
    cut: bool  # there are more changes than the hunks hold


class _BoundedMatcher(SequenceMatcher[str]):
    """difflib takes cubic time at worst. This stops looking for matches when its steps are spent,
    so that what remains is shown as replaced: a longer diff, and still a true one.
    """

    b2j: dict[str, list[int]]

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__(None, before, after)
        self._steps_before = [0, *accumulate(1 + len(self.b2j.get(it, ())) for it in before)]
        self._steps_left = MAX_STEPS

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        steps = self._steps_before[-1 if ahi is None else ahi] - self._steps_before[alo]
        if steps > self._steps_left:
            return Match(alo, blo, 0)
        self._steps_left -= steps
        return super().find_longest_match(alo, ahi, blo, bhi)


def diff_of(earlier: str, later: str) -> Diff:
    before, after = _lines(earlier), _lines(later)
    hunks: list[list[DiffLine]] = []
    added = removed = total = 0
    for group in _BoundedMatcher(before, after).get_grouped_opcodes(_CONTEXT_LINES):
        hunk: list[DiffLine] = []
        for tag, old_start, old_end, new_start, new_end in group:
            old, new = range(old_start, old_end), range(new_start, new_end)
            if tag == "equal":
                hunk += [DiffLine("same", at + 1, after[at]) for at in new]
            else:
                hunk += [DiffLine("removed", at + 1, before[at]) for at in old[:MAX_SHOWN_LINES]]
                hunk += [DiffLine("added", at + 1, after[at]) for at in new[:MAX_SHOWN_LINES]]
                added, removed = added + len(new), removed + len(old)
        if total < MAX_SHOWN_LINES:
            hunks.append(hunk[: MAX_SHOWN_LINES - total])
        total += len(hunk)
    shown = sum(line.change != "same" for hunk in hunks for line in hunk)
    return Diff(added, removed, hunks, cut=shown < added + removed)


def _lines(source: str) -> list[str]:
    """As a submission's page numbers them. A change of line endings alone is no change."""
    return source.replace("\r\n", "\n").removesuffix("\n").split("\n") if source else []
