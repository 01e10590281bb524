"""What a run of a package's checker or input validator says, in the ICPC protocol or testlib's.

Invariant: a run that its protocol gives no meaning to is a `ToolError`, never a verdict on the
output and never a refusal of the input.
"""

import re
import signal
from dataclasses import replace
from decimal import Decimal

from pansa_grader.checkers import Checked, number_in
from pansa_grader.excerpts import head, tail
from pansa_grader.sandbox import Ending, RunFacts
from pansa_grader.tool_errors import ToolError, how_it_ended
from pansa_problems.messages import Message, message
from pansa_problems.package import Package, Program, Protocol
from pansa_problems.verdicts import Verdict
from pansa_problems.wordings import rule_in

EXIT_ACCEPTED = 42
EXIT_REJECTED = 43
MESSAGE_BYTES = 2048  # kept of each of an output validator's messages
_PRAISE_BYTES = 256  # of one about an accepted output, which every test of a set may have

_POINTS_FILE, _SHARE_FILE = "score.txt", "score_multiplier.txt"
_MOST_POINTS = 1_000_000
_FINEST_POINTS = 18  # decimal places, which is more than a double has

# 3 is `_fail`. 4 is text after the answer, and 8 an output that ends too soon.
_TESTLIB_VERDICTS = {0: Verdict.AC, 1: Verdict.WA, 2: Verdict.PE, 4: Verdict.PE, 8: Verdict.PE}
_TESTLIB_EXIT_POINTS = 7
TESTLIB_ACCEPTING = frozenset({0, _TESTLIB_EXIT_POINTS})
_TESTLIB_POINTS = re.compile(rb"^points (\S+)", re.MULTILINE)
# `_pc(n)` exits with n, which could pass for any verdict. Judges differ on what n is worth.
_TESTLIB_PARTLY = re.compile(rb"^partially correct \(", re.MULTILINE)
_TESTLIB_FAIL = "FAIL "
# Uncaught exceptions that tell of a fault in the validator itself, whatever it was reading.
_OWN_FAULTS = {
    *("NameError", "UnboundLocalError", "ImportError", "ModuleNotFoundError", "RecursionError"),
    *("StackOverflowError", "NoClassDefFoundError", "PermissionError", "FileNotFoundError"),
}


def checker_says(checker: Program, facts: RunFacts, package: Package) -> Checked:
    """The verdict that a checker's or an interactor's run gives."""
    if checker.protocol is Protocol.TESTLIB:
        checked = testlib_says(checker.name, facts, package.full_points)
    else:
        checked = validator_says(checker.name, facts)
    if not package.scored and (checked.points is not None or checked.share not in (None, 1)):
        raise ToolError("%(name)s gave a score, but this problem has none.", name=checker.name)
    return checked


def validator_says(name: str, facts: RunFacts) -> Checked:
    """What a run of an ICPC output validator says."""
    if "nextpass.in" in facts.files:
        raise ToolError("%(name)s asks for another pass, which is not supported.", name=name)
    if facts.ending is not Ending.EXITED or facts.status not in (EXIT_ACCEPTED, EXIT_REJECTED):
        raise ToolError(
            "An output validator must exit with 42 or 43, but %(ending)s",
            ending=how_it_ended(name, facts),
        )
    verdict = Verdict.AC if facts.status == EXIT_ACCEPTED else Verdict.WA
    judge, team = (
        _kept(facts.files.get(file, b""), verdict)
        for file in ("judgemessage.txt", "teammessage.txt")
    )
    if verdict is not Verdict.AC:  # many write a score of 0 as they reject, which changes nothing
        return Checked(verdict, judge, team)
    points, share = (
        _score(name, facts.files[file], most) if file in facts.files else None
        for file, most in ((_POINTS_FILE, _MOST_POINTS), (_SHARE_FILE, 1))
    )
    if points is not None and share is not None:
        raise ToolError("%(name)s wrote both score.txt and score_multiplier.txt.", name=name)
    return Checked(verdict, judge, team, points, share)


def testlib_says(name: str, facts: RunFacts, full_points: Decimal | None = None) -> Checked:
    """What a run of a testlib checker says. Its comment is for staff, as it quotes the answer."""
    # An uncaught exception exits with 1 too, which must not pass for a wrong answer.
    has_ended_well = facts.ending is Ending.EXITED and not facts.exception
    if has_ended_well and not _TESTLIB_PARTLY.search(facts.stderr):
        if verdict := _TESTLIB_VERDICTS.get(facts.status):
            return Checked(verdict, _kept(facts.stderr, verdict))
        if facts.status == _TESTLIB_EXIT_POINTS and (said := _TESTLIB_POINTS.findall(facts.stderr)):
            points = _score(name, said[-1], full_points or _MOST_POINTS)
            checked = Checked(Verdict.AC, _kept(facts.stderr, Verdict.AC))
            if not points:
                return Checked(Verdict.WA, _kept(facts.stderr, Verdict.WA))
            if full_points:
                return replace(checked, share=points / full_points)
            return replace(checked, points=points)
    raise ToolError("The checker gave no verdict: %(ending)s", ending=how_it_ended(name, facts))


def broken_rule(validator: Program, facts: RunFacts) -> Message | None:
    """The rule by which an input validator's run refuses the input; None if it accepts it."""
    is_testlibs = validator.protocol is Protocol.TESTLIB
    # A testlib validator in an ICPC package often ends with `return 42`.
    accepting = (0, EXIT_ACCEPTED) if is_testlibs else (EXIT_ACCEPTED,)
    if facts.ending is Ending.EXITED and facts.status in accepting:
        return None
    if not _is_refusal(facts):
        raise ToolError(how_it_ended(validator.name, facts))
    errors = tail(facts.stderr.rstrip())
    rule = rule_in(errors.removeprefix(_TESTLIB_FAIL) if is_testlibs else errors)
    return (
        rule
        or rule_in(tail(facts.stdout.rstrip()))
        or message("%(name)s refuses this input without saying why.", name=validator.name)
    )


def _is_refusal(facts: RunFacts) -> bool:
    """Many validators refuse by failing an assertion, so that is a refusal and no crash."""
    if facts.ending is Ending.SIGNALLED:
        return facts.status == signal.SIGABRT and b"Assertion" in facts.stderr
    return facts.ending is Ending.EXITED and facts.exception not in _OWN_FAULTS


def _kept(said: bytes, verdict: Verdict) -> str | None:
    return head(said.strip(), _PRAISE_BYTES if verdict is Verdict.AC else MESSAGE_BYTES) or None


def _score(name: str, written: bytes, most: Decimal | int) -> Decimal:
    score = number_in(written.strip())
    if score is None or not 0 <= score <= most:
        raise ToolError(
            "%(name)s gave the score %(score)s, which is no number from 0 to %(most)s.",
            name=name,
            score=repr(head(written.strip(), 40)),
            most=most,
        )
    return round(score.copy_abs(), _FINEST_POINTS).normalize()
