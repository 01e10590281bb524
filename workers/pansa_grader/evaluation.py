"""Run a program on a case, then check its output. Every verdict on a case is reached here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from pansa_grader.checkers import Checked
from pansa_grader.languages import TOOLKITS
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, RunFacts
from pansa_grader.tools import Case, ProblemTools, ToolError
from pansa_grader.verdicts import failure, result_of
from pansa_problems.limits import Limits
from pansa_problems.results import TestResult
from pansa_problems.verdicts import Verdict

# One of the ways in which a `Runner` runs a program, such as `Runner.run_once`.
Manner = Callable[[Runner, Box, bytes, Limits], RunFacts]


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
    facts = manner(tools.runner, box, case.input, limits)
    try:
        checked = Checked(failed) if (failed := failure(facts)) else tools.check(facts.stdout, case)
    except ToolError:
        if not tolerant:
            raise
        checked = Checked(Verdict.JE)
    return Evaluation(
        case,
        facts,
        checked.verdict,
        box.program.language,
        checked.judge_message,
        checked.team_message,
        checked.points,
        checked.share,
    )
