"""Run a program on a case, then check its output. Every verdict on a case is reached here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from pansa_grader import interaction
from pansa_grader.checkers import Checked
from pansa_grader.languages import TOOLKITS
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, Partner, RunFacts
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_grader.verdicts import failure, result_of
from pansa_problems.dialogues import Turn
from pansa_problems.limits import Limits
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict

# One of the ways in which a `Runner` runs a program, such as `Runner.run_once`.
Manner = Callable[[Runner, Box, bytes | Partner, Limits], RunFacts]


@dataclass(frozen=True)
class Evaluation:
    """A run on a case, and its verdict."""

    case: Case
    facts: RunFacts
    verdict: Verdict
    language: str
    judge_message: str | None = None  # the output validator's; this and the next may quote the case
    team_message: str | None = None
    points: Decimal | None = None  # this and the next are as in `TestResult`
    share: Decimal | None = None

    @property
    def transcript(self) -> tuple[Turn, ...]:
        """Empty unless the problem is interactive. It may reveal the case."""
        return self.facts.conversation.transcript if self.facts.conversation else ()

    def result(self, *, is_sample: bool) -> TestResult:
        """What may be stored and shown of this evaluation, if its case is a test."""
        names = TOOLKITS[self.language].exception_names
        result = result_of(self.facts, self.verdict, is_sample=is_sample, exception_names=names)
        team_message = self.team_message if is_sample else None
        return replace(
            result,
            judge_message=self.judge_message,
            team_message=team_message,
            points=self.points,
            share=self.share,
            transcript=self.transcript if is_sample and self.facts.conversation else None,
        )


def evaluate(
    box: Box,
    case: Case,
    limits: Limits,
    tools: ProblemTools,
    *,
    manner: Manner = Runner.run,
    tolerant: bool = False,
) -> Evaluation:
    """If the package's checker fails, this raises ToolError; when `tolerant`, it gives JE."""
    stdin = interaction.partner_for(tools, case) if tools.package.interactive else case.input
    facts = manner(tools.runner, box, stdin, limits)
    try:
        checked = _check(tools, case, facts)
    except ToolError:
        if not tolerant:
            raise
        checked = Checked(Verdict.JE)
    return Evaluation(
        case,
        interaction.as_judged(facts, checked.verdict, limits) if facts.conversation else facts,
        checked.verdict,
        box.program.language,
        checked.judge_message,
        checked.team_message,
        checked.points,
        checked.share,
    )


def _check(tools: ProblemTools, case: Case, facts: RunFacts) -> Checked:
    if facts.conversation:
        return interaction.check_conversation(tools, case, facts)
    return Checked(failed) if (failed := failure(facts)) else tools.check(facts.stdout, case)
