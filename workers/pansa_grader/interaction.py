"""The verdict in an interactive problem, from how the program and its interactor each ended.

| The interactor | The program | Verdict |
|---|---|---|
| gives no verdict | anything | JE |
| rejects | anything | the interactor's |
| accepts, or was still waiting for more | fails | the program's failure |
| accepts | ends well | AC, or what the checker says of the file that the interactor wrote |

An interactor is never told that a program has failed (see `sandbox/conversation.py`), so a
rejection is always about what the program had written before.
"""

from dataclasses import replace

from pansa_grader import protocols
from pansa_grader.checkers import Checked
from pansa_grader.sandbox import Ending, Partner, RunFacts
from pansa_grader.tools import Case, ProblemTools
from pansa_grader.verdicts import failure
from pansa_problems.dialogues import said_by
from pansa_problems.limits import Limits
from pansa_problems.package import Package, Program, Protocol
from pansa_problems.verdicts import Verdict

_RESULT_FILE = "test.out"  # testlib's `tout`


def partner_for(tools: ProblemTools, case: Case) -> Partner:
    interactor = _interactor(tools.package)
    if interactor.protocol is Protocol.TESTLIB:
        args, accepting = ("test.in", _RESULT_FILE, "test.ans"), protocols.TESTLIB_ACCEPTING
    else:
        args, accepting = ("test.in", "test.ans", "./"), frozenset({protocols.EXIT_ACCEPTED})
    own_args = () if tools.package.interactor else case.checker_args
    files = {"test.in": case.input, "test.ans": case.answer}
    return Partner(tools.box(interactor), tools.checker_limits, args + own_args, files, accepting)


def check_conversation(tools: ProblemTools, case: Case, facts: RunFacts) -> Checked:
    """Raises ToolError if the interactor or the checker gives no verdict."""
    assert facts.conversation is not None
    theirs, failed = facts.conversation.partner, failure(facts)
    if failed and theirs.ending is Ending.CUT_SHORT:
        return Checked(failed)
    checked = protocols.checker_says(_interactor(tools.package), theirs, tools.package)
    if checked.verdict is not Verdict.AC:
        return checked
    return Checked(failed) if failed else _with_checker(tools, case, theirs, checked)


def check_silence(tools: ProblemTools, case: Case) -> Checked:
    """The verdict on a program that ends at once, and has printed nothing."""
    interactor, partner = _interactor(tools.package), partner_for(tools, case)
    theirs = tools.run(interactor, b"", partner.limits, args=partner.args, files=partner.files)
    checked = protocols.checker_says(interactor, theirs, tools.package)
    return _with_checker(tools, case, theirs, checked) if checked.verdict is Verdict.AC else checked


def as_judged(facts: RunFacts, verdict: Verdict, limits: Limits) -> RunFacts:
    """The program's facts with its side of the transcript as its output.

    What it went on to do after a line that was rejected is left out, as that depends on timing.
    """
    assert facts.conversation is not None
    facts = replace(facts, stdout=said_by("program", facts.conversation.transcript).encode())
    if verdict not in (Verdict.WA, Verdict.PE) or not failure(facts):
        return facts
    return replace(
        facts,
        ending=Ending.CUT_SHORT,
        cpu_ms=min(facts.cpu_ms, limits.time_ms),
        memory_kib=min(facts.memory_kib, limits.memory_kib),
        exception=None,
    )


def _with_checker(tools: ProblemTools, case: Case, theirs: RunFacts, accepted: Checked) -> Checked:
    has_scored = accepted.points is not None or accepted.share is not None
    if tools.package.interactor is None or has_scored:
        return accepted
    return tools.check(theirs.files.get(_RESULT_FILE, b""), case)


def _interactor(package: Package) -> Program:
    interactor = package.interactor or package.output_validator
    assert interactor is not None, "the reader refuses an interactive problem that has neither"
    return interactor
