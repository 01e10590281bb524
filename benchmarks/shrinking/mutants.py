"""Programs that differ from an accepted solution in one place, and the tests that they fail."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from pansa_grader.evaluation import evaluate
from pansa_grader.languages import TOOLKITS
from pansa_grader.languages.toolkit import CannotMutate
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Build, DoesNotCompile
from pansa_grader.tools import Case, ProblemTools
from pansa_problems.package import Program
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

WRONG = (Verdict.WA, Verdict.PE, Verdict.RE, Verdict.OLE)

# Comments, literals and preprocessor lines are matched first, so that nothing in them changes.
_C_TOKEN = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^[ \t]*(?:\#|template|using).*"""
    r"|(?P<token>(?<= )(?:[<>=!]=|[-+<>*/]|&&|\|\||[-+]=)(?= )|\b(?:min|max)(?=\()"
    r"|\blong long\b|(?<=[-+=<>] )[012]\b(?!\.))",
    re.MULTILINE,
)
_C_CHANGES = {
    "<": "<=",
    "<=": "<",
    ">": ">=",
    ">=": ">",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
    "+": "-",
    "-": "+",
    "*": "+",
    "/": "*",
    "+=": "=",
    "-=": "+=",
    "min": "max",
    "max": "min",
    "long long": "int",
    "0": "1",
    "1": "0",
    "2": "1",
}


@dataclass(frozen=True)
class Mutant:
    source: str
    language: str
    test: int  # the place of the first test that it fails
    verdict: Verdict


def mutants_of(program: Program) -> list[str]:
    source = program.files[program.entry]
    if program.language in ("c", "cpp"):
        return [
            source[: found.start()] + _C_CHANGES[found["token"]] + source[found.end() :]
            for found in _C_TOKEN.finditer(source)
            if found["token"]
        ]
    try:
        return list(TOOLKITS[program.language].mutate(source))
    except CannotMutate:
        return []


def rejected(
    runner: Runner, test_set: TestSet, program: Program, seed: str, most: int
) -> Iterator[Mutant]:
    """Those of `most` mutants that a test finds wrong, and not first too slow."""
    sources = mutants_of(program)
    limits = runner.limits(test_set, program.language)
    with ProblemTools(runner, test_set.package) as tools:
        for source in Random(seed).sample(sources, min(len(sources), most)):
            submission = test_set.package.submission(source, program.language)
            try:
                box = runner.sandbox.open(submission, build=Build.JURY)
            except DoesNotCompile:
                continue
            with box:
                for place, test in enumerate(test_set.tests):
                    case = Case.of_test(test_set, test)
                    verdict = evaluate(box, case, limits, tools, tolerant=True).verdict
                    if verdict in WRONG:
                        yield Mutant(source, program.language, place, verdict)
                    if verdict is not Verdict.AC:
                        break
