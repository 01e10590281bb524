"""What the judge and a program say to each other in an interactive problem."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

Speaker = Literal["judge", "program"]

_SPEAKERS: dict[str, Speaker] = {"<": "judge", ">": "program"}


@dataclass(frozen=True)
class Turn:
    """All that one side wrote before the other wrote again."""

    speaker: Speaker
    text: str
    skipped: int = 0  # how many turns of a long transcript are left out before this one


def read_interaction(text: str) -> tuple[Turn, ...]:
    """The turns in a `.interaction` file. A line that starts with neither `<` nor `>` is none."""
    lines = [line for line in text.split("\n") if line[:1] in _SPEAKERS]
    return tuple(
        Turn(_SPEAKERS[mark], "".join(f"{line[1:]}\n" for line in own))
        for mark, own in groupby(lines, key=lambda line: line[0])
    )


def said_by(speaker: Speaker, turns: Iterable[Turn]) -> str:
    return "".join(turn.text for turn in turns if turn.speaker == speaker)
