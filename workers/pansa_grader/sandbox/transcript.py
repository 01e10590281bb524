"""A record of a conversation, whose size is bounded however much the two programs write."""

from collections import deque

from pansa_grader.excerpts import head
from pansa_problems.dialogues import Speaker, Turn

KEPT_TURNS = 30  # of the start, and as many of the end
TURN_BYTES = 1000


class Transcript:
    def __init__(self) -> None:
        self._first: list[tuple[Speaker, bytearray]] = []
        self._last: deque[tuple[Speaker, bytearray]] = deque(maxlen=KEPT_TURNS)
        self._count = 0
        self._speaker: Speaker | None = None
        self._text = bytearray()

    def add(self, speaker: Speaker, chunk: bytes) -> None:
        if speaker != self._speaker:
            self._speaker, self._text = speaker, bytearray()
            kept = self._first if self._count < KEPT_TURNS else self._last
            kept.append((speaker, self._text))
            self._count += 1
        self._text += chunk[: TURN_BYTES + 1 - len(self._text)]

    def turns(self) -> tuple[Turn, ...]:
        kept = [*self._first, *self._last]
        return tuple(
            Turn(
                speaker,
                head(bytes(text), TURN_BYTES) + ("…" if len(text) > TURN_BYTES else ""),
                skipped=self._count - len(kept) if place == KEPT_TURNS else 0,
            )
            for place, (speaker, text) in enumerate(kept)
        )
