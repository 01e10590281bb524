"""Trials and diagnoses of an interactive problem, where a transcript stands for the output."""

from pansa_grader import hints
from pansa_grader.diagnosis.advice import Adviser
from pansa_grader.evaluation import Evaluation, evaluate
from pansa_grader.excerpts import end_of
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, Ending
from pansa_grader.tools import Case, ProblemTools
from pansa_problems.diagnoses import NO_NEW_INPUTS, Diagnosis, Hint, Trial
from pansa_problems.dialogues import said_by
from pansa_problems.limits import Limits
from pansa_problems.results import Judgement, TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict


def dialogue_trial(
    box: Box, case: Case, limits: Limits, tools: ProblemTools, adviser: Adviser
) -> Trial:
    """A run on a sample. Its input is the judge's lines: the sample's file is the interactor's."""
    found = evaluate(box, case, limits, tools, manner=Runner.run_once, tolerant=True)
    return Trial(
        input=said_by("judge", found.transcript),
        verdict=found.verdict,
        stdout=said_by("program", found.transcript),
        stderr=end_of(found.facts.stderr),
        time_ms=found.facts.cpu_ms,
        memory_kib=found.facts.memory_kib,
        limits=limits,
        hints=tuple(_hints_on_run(found, adviser)),
        checker_message=found.team_message,
        transcript=found.transcript,
    )


def diagnose_dialogue(
    runner: Runner,
    test_set: TestSet,
    box: Box,
    limits: Limits,
    adviser: Adviser,
    judgement: Judgement,
) -> Diagnosis:
    """Hints on the first failure. A sample is run again, and a hidden test never."""
    for test, result in zip(test_set.tests, judgement.tests, strict=False):
        if result is None or result.verdict is Verdict.AC:
            continue
        if not test.is_sample:
            found = _hints_on_result(result, judgement.limits or limits, adviser)
            return Diagnosis(hints=tuple(found), note=NO_NEW_INPUTS)
        with ProblemTools(runner, test_set.package) as tools:
            trial = dialogue_trial(box, Case.of_test(test_set, test), limits, tools, adviser)
        return Diagnosis(hints=trial.hints, note=NO_NEW_INPUTS)
    return Diagnosis(note=NO_NEW_INPUTS)


def _hints_on_run(found: Evaluation, adviser: Adviser) -> list[Hint]:
    if found.verdict in (Verdict.AC, Verdict.JE):
        return []
    if found.facts.ending is Ending.WALL_LIMIT:
        return [hints.waiting()]
    return adviser.on_run(said_by("judge", found.transcript).encode(), found.facts, None)


def _hints_on_result(result: TestResult, limits: Limits, adviser: Adviser) -> list[Hint]:
    if result.verdict is Verdict.TLE and result.time_ms < limits.time_ms:
        return [hints.waiting()]
    if result.verdict is Verdict.OLE:
        return adviser.on_output_limit()
    return adviser.on_exception(result.exception) if result.exception else []
