"""Where a wrong output first departs from the answer, by the problem's own comparison."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import AnyStr

from pansa_grader.checkers import TOKEN, compare_tokens, trimmed_lines
from pansa_grader.tools import Case
from pansa_problems.diagnoses import Difference
from pansa_problems.functions.comparing import first_wrong
from pansa_problems.package import Comparison, Package
from pansa_problems.verdicts import Verdict


def first_difference(
    package: Package, verdict: Verdict, output: bytes, case: Case
) -> Difference | None:
    """The first wrong place. None with an output validator, as other outputs may be right too."""
    if verdict not in (Verdict.WA, Verdict.PE) or package.output_validator or package.interactive:
        return None
    answer = case.answer
    if package.calls:
        wrong = first_wrong(package.functions, case.input, answer, output)
        if wrong is None:
            return None
        same = _common_length(wrong.actual or "", wrong.expected or "")
        return Difference(wrong.index + 1, same + 1)
    if package.comparison is Comparison.LINES:
        return _in_lines(output, answer)
    if package.comparison is Comparison.JOINED_LINES:
        return _in_tokens(output, answer, ("case_sensitive",)) or _in_lines(output, answer)
    if verdict is Verdict.PE:
        return _at(output, _common_length(output.lower(), answer.lower()))
    return _in_tokens(output, answer, case.checker_args)


def _in_lines(output: bytes, answer: bytes) -> Difference | None:
    pairs = zip_longest(trimmed_lines(output), trimmed_lines(answer), fillvalue=b"")
    for number, (line, wanted) in enumerate(pairs, start=1):
        if line != wanted:
            return Difference(number, _at(line, _common_length(line, wanted)).column)
    return None


def _in_tokens(output: bytes, answer: bytes, checker_args: Sequence[str]) -> Difference | None:
    for token, wanted in zip_longest(TOKEN.finditer(output), answer.split()):
        if token is None:
            return _at(output, len(output.rstrip()))
        if wanted is None or compare_tokens(token[0], wanted, checker_args) is not Verdict.AC:
            return _at(output, token.start())
    return None


def _at(output: bytes, offset: int) -> Difference:
    before = output[:offset]
    last_line = before.rpartition(b"\n")[2].decode(errors="ignore")
    return Difference(before.count(b"\n") + 1, len(last_line) + 1)


def _common_length(first: AnyStr, second: AnyStr) -> int:
    unequal = (
        at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other
    )
    return next(unequal, min(len(first), len(second)))
