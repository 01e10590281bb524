"""How a language prints, which is all that the hints on a program's output must know of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pansa_grader import hints
from pansa_problems.diagnoses import Hint

_STRING = r'"(?P<text>(?:\\.|[^"\\\n]){1,200})"'
# Text that is printed just before a read may be the last case's answer, unless it asks something.
_ASKING = r'(?="[^"\n]{0,200}?(?:[:?>=] *(?:\\n)?"|(?i:enter|input)|입력))'


@dataclass(frozen=True)
class Printing:
    """Patterns for a source. In `label` and `prompt`, the group `text` is a string's content."""

    call: re.Pattern[str]  # any call that prints to standard output
    label: re.Pattern[str]  # such a call that starts with a string
    prompt: re.Pattern[str]  # a string that is printed to ask for input
    unjudged_line: re.Pattern[str]  # a comment, or a line that prints to standard error
    to_standard_error: str  # how a learner would print there
    prompt_hint: Callable[[str, int], Hint] = hints.input_prompt

    @classmethod
    def with_semicolons(
        cls, *, prints: str, reads: str, to_standard_error: str, error_stream: str
    ) -> "Printing":
        """For a language with the strings, comments and statements of C.

        `prints` matches a printing call up to its first value, `reads` a call that reads input,
        and `error_stream` the names of standard error.
        """
        then_reads = rf"[^;]{{0,80}};(?:[^;]{{0,80}};)??[^;]{{0,80}}?(?:{reads})"
        return cls(
            call=re.compile(prints),
            label=re.compile(rf"(?:{prints})\s*{_STRING}"),
            prompt=re.compile(rf"(?:{prints})\s*{_ASKING}{_STRING}{then_reads}"),
            unjudged_line=re.compile(rf"^\s*//|{error_stream}"),
            to_standard_error=to_standard_error,
        )
