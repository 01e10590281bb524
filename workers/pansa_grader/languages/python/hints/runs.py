"""Hints from one run."""

from pansa_grader.excerpts import head
from pansa_grader.hints import EXAMINED_BYTES
from pansa_grader.languages.python.hints.crashes import crash_hint
from pansa_grader.languages.python.hints.outputs import added_as_text
from pansa_grader.languages.python.tracebacks import crash_of
from pansa_grader.languages.toolkit import Version
from pansa_grader.sandbox import RunFacts
from pansa_problems.diagnoses import Hint


def run_hints(
    source: str, version: Version, stdin: bytes, facts: RunFacts, answer: bytes | None
) -> list[Hint]:
    """Hints for a run that failed by itself. `answer` is None if it is secret."""
    if crash := crash_of(facts, source):
        found = crash_hint(crash, source, head(stdin, EXAMINED_BYTES), version)
        return [found] if found else []
    if facts.status or answer is None or max(len(facts.stdout), len(answer)) > EXAMINED_BYTES:
        return []
    texts = (head(data, EXAMINED_BYTES) for data in (stdin, facts.stdout, answer))
    return added_as_text(source, *texts)
