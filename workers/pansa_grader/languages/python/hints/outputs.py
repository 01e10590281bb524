"""How Python prints, and the one hint on a program's output that is Python's own."""

import re

from pansa_grader.hints.outputs import DECIMAL
from pansa_grader.hints.printing import Printing
from pansa_grader.languages.python.hints import wording
from pansa_grader.languages.python.hints.beginners import names_kept_as_text
from pansa_problems.diagnoses import Hint

_LITERAL = (
    r"""\(\s*[fFrR]?(?P<quote>["'])(?P<text>(?:\\.|(?!(?P=quote))[^\\\n]){1,200})(?P=quote)"""
)

PRINTING = Printing(
    call=re.compile(r"(?:(?<![\w.])p?print|\.write)(?=\()"),
    label=re.compile(rf"(?:(?<![\w.])print|\.write){_LITERAL}"),
    prompt=re.compile(rf"(?<![\w.])input{_LITERAL}"),
    unjudged_line=re.compile(r"^\s*#|stderr"),
    to_standard_error="print(..., file=sys.stderr)",
    prompt_hint=wording.input_prompt,
)


def added_as_text(source: str, stdin: str, stdout: str, expected: str) -> list[Hint]:
    """The hint for `a + b` on text from `input`, which joins the digits and raises nothing."""
    values, last = stdin.split(), "".join(stdout.split()[-1:])
    if len(values) < 2 or not all(map(DECIMAL.fullmatch, values)):
        return []
    is_joined = last.endswith("".join(values)) and "".join(values) not in expected
    return [wording.input_is_text()] if is_joined and names_kept_as_text(source) else []
