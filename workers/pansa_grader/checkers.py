"""Is this output right? Our own comparisons, and the ICPC default validator.

Outputs are compared as bytes, so one that is not UTF-8 is simply not the answer.
"""

import decimal
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from pansa_grader.tool_errors import ToolError
from pansa_problems.verdicts import Verdict

_FLOAT = re.compile(rb"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[Ee][+-]?[0-9]+)?")
TOKEN = re.compile(rb"\S+")
# Decimals make a difference of exactly the tolerance pass. No traps: 1e9999999 is merely wrong.
_ARITHMETIC = decimal.Context(prec=100, traps=[])
_TOLERANCES = {
    "float_absolute_tolerance": ("absolute",),
    "float_relative_tolerance": ("relative",),
    "float_tolerance": ("absolute", "relative"),
}


@dataclass(frozen=True)
class Checked:
    """The verdict on an output, and what the package's output validator wrote about it."""

    verdict: Verdict
    judge_message: str | None = None
    team_message: str | None = None
    points: Decimal | None = None  # this and the next are as in `TestResult`
    share: Decimal | None = None


def compare_lines(output: bytes, answer: bytes) -> Verdict:
    if output == answer or trimmed_lines(output) == trimmed_lines(answer):
        return Verdict.AC
    return Verdict.PE if output.split() == answer.split() else Verdict.WA


def compare_joined_lines(output: bytes, answer: bytes) -> Verdict:
    """As `compare_lines`, but a line break may stand for a space, and a space for a line break."""
    if output == answer or b" ".join(trimmed_lines(output)) == b" ".join(trimmed_lines(answer)):
        return Verdict.AC
    return Verdict.PE if output.split() == answer.split() else Verdict.WA


def trimmed_lines(text: bytes) -> list[bytes]:
    return [line.rstrip() for line in text.rstrip().split(b"\n")]


@dataclass(frozen=True)
class Flags:
    """The arguments of the ICPC default validator."""

    case_sensitive: bool = False
    space_change_sensitive: bool = False
    absolute: Decimal | None = None
    relative: Decimal | None = None


@lru_cache(maxsize=64)
def parse_flags(args: tuple[str, ...]) -> Flags:
    switches = set()
    tolerances: dict[str, Decimal] = {}
    words = iter(args)
    for word in words:
        if word in ("case_sensitive", "space_change_sensitive"):
            switches.add(word)
            continue
        if word not in _TOLERANCES:
            raise ToolError(
                "The default output validator has no argument %(word)s.", word=repr(word)
            )
        tolerance = number_in(next(words, "").encode())
        if tolerance is None or tolerance < 0:
            raise ToolError(
                "%(word)s must be followed by a number that is not negative.", word=word
            )
        tolerances |= dict.fromkeys(_TOLERANCES[word], tolerance)  # the last holds, as elsewhere
    return Flags("case_sensitive" in switches, "space_change_sensitive" in switches, **tolerances)


def compare_tokens(output: bytes, answer: bytes, args: Sequence[str]) -> Verdict:
    flags = parse_flags(tuple(args))
    if output == answer:
        return Verdict.AC
    if not flags.case_sensitive:
        output, answer = output.lower(), answer.lower()
    if not _tokens_match(output.split(), answer.split(), flags):
        return Verdict.WA
    if flags.space_change_sensitive and TOKEN.split(output) != TOKEN.split(answer):
        return Verdict.PE
    return Verdict.AC


def _tokens_match(given: list[bytes], expected: list[bytes], flags: Flags) -> bool:
    if len(given) != len(expected) or (flags.absolute is None and flags.relative is None):
        return given == expected
    with decimal.localcontext(_ARITHMETIC):
        return all(s == a or _is_close(s, a, flags) for s, a in zip(given, expected, strict=True))


def _is_close(given_token: bytes, expected_token: bytes, flags: Flags) -> bool:
    given, expected = number_in(given_token), number_in(expected_token)
    if given is None or expected is None:
        return False
    allowed = max(flags.absolute or 0, (flags.relative or 0) * abs(expected))
    return abs(given - expected) <= allowed


def number_in(token: bytes) -> Decimal | None:
    if not _FLOAT.fullmatch(token):
        return None
    number = _ARITHMETIC.create_decimal(token.decode())
    return number if number.is_finite() else None
