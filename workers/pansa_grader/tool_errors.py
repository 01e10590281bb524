"""What is said when one of a package's own programs fails."""

from pansa_grader.excerpts import last_line
from pansa_grader.sandbox import DoesNotCompile, Ending, RunFacts, SandboxError
from pansa_grader.verdicts import failure
from pansa_problems.messages import Explained, Message, joined, message


class ToolError(Explained):
    """A program or setting of the package failed, not the solution. May quote a hidden test."""


OUR_FAULTS = (SandboxError, ToolError, OSError)  # a solution is never to blame for these


def does_not_compile(name: str, refusal: DoesNotCompile) -> Message:
    if line := refusal.error.line:
        return message(
            "%(name)s does not compile, line %(line)s: %(cause)s",
            name=name,
            line=line,
            cause=refusal,
        )
    return message("%(name)s does not compile: %(cause)s", name=name, cause=refusal)


def how_it_ended(name: str, facts: RunFacts) -> Message:
    """A sentence about the failed run of the program with this name."""
    if facts.ending is Ending.EXITED:
        cause = message("%(name)s exited with %(status)s", name=name, status=facts.status)
    elif facts.ending is Ending.SIGNALLED:
        cause = message("%(name)s was ended by signal %(signal)s", name=name, signal=facts.status)
    else:
        cause = message(
            "%(name)s was stopped (%(verdict)s, %(time)s ms, %(memory)s KiB)",
            name=name,
            verdict=failure(facts),
            time=facts.cpu_ms,
            memory=facts.memory_kib,
        )
    words = last_line(facts.stderr)
    return joined([cause, f": {words}" if words else "."], "")
