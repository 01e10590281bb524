"""Explaining one failed submission.

Invariant: nothing here comes from a hidden test. Of the judgement, only the
verdicts, the compile error and the exceptions' names are read, which the learner already sees.
"""

from collections.abc import Collection

from pansa_grader.diagnosis.advice import Adviser, first_of_each
from pansa_grader.diagnosis.budget import Effort, MeteredRunner
from pansa_grader.diagnosis.calls.advice import call_hints
from pansa_grader.diagnosis.calls.search import search_calls
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.dialogues import diagnose_dialogue
from pansa_grader.diagnosis.differences import first_difference
from pansa_grader.diagnosis.experiments import checked_hints
from pansa_grader.diagnosis.profiles import Measure, explain_cost
from pansa_grader.diagnosis.search import Findings, search
from pansa_grader.diagnosis.subject import Subject, is_stalled, is_wrong
from pansa_grader.diagnosis.summaries import SWITCHED_OFF, search_note
from pansa_grader.evaluation import Evaluation
from pansa_grader.excerpts import start_of
from pansa_grader.languages import TOOLKITS
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.tools import ProblemTools
from pansa_problems.diagnoses import Counterexample, Diagnosis, Hint
from pansa_problems.package import Package
from pansa_problems.results import Judgement
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict

_WHEN_WRONG = Effort(search_ms=11_000, total_ms=16_000, most_inputs=1200)
_WHEN_COSTLY = Effort(search_ms=4000, total_ms=8000, most_inputs=120)
MEASURES: dict[Verdict, Measure] = {Verdict.TLE: "time", Verdict.MLE: "memory"}


def diagnose(
    runner: Runner,
    test_set: TestSet,
    source: str,
    language: str,
    judgement: Judgement,
    *,
    seed: int,
    counterexamples: bool = True,
    offered: Collection[str] | None = None,
) -> Diagnosis:
    """Explain a judgement with hints, a counterexample and a profile, as far as each applies.

    `seed` must be unrelated to the test set's. Without `counterexamples`, output is compared with
    an answer on the samples alone. `offered` are the languages that the learner may choose.
    """
    if judgement.verdict in (Verdict.AC, Verdict.JE):
        return Diagnosis()
    program = test_set.package.submission(source, language)
    limits = runner.limits(test_set, language)
    adviser = Adviser(runner.sandbox, test_set, program, limits, offered)
    if judgement.compile_error:
        return Diagnosis(hints=adviser.on_compile_error(judgement.compile_error))
    try:
        box = runner.sandbox.open(program)
    except DoesNotCompile as refusal:  # it was judged by a worker with another interpreter
        return Diagnosis(hints=adviser.on_compile_error(refusal.error))
    if test_set.package.interactive:
        with box:
            return diagnose_dialogue(runner, test_set, box, limits, adviser, judgement)
    metered = MeteredRunner.around(runner)
    with box, ProblemTools(metered, test_set.package) as tools:
        subject = Subject(metered, tools, box, limits)
        cases = Cases(tools, test_set, seed)
        measure = MEASURES.get(judgement.verdict)
        on_samples = subject.on_samples(cases.samples, may_hang=judgement.verdict is Verdict.TLE)
        if counterexamples:
            find = search_calls if test_set.package.calls else search
            findings = find(subject, cases, on_samples, _WHEN_COSTLY if measure else _WHEN_WRONG)
            note = search_note(findings, test_set.package, judgement.verdict)
        else:
            stalled = next((run.case for run in on_samples if is_stalled(run)), None)
            findings, note = Findings(stalled=stalled, inputs_tried=len(on_samples)), SWITCHED_OFF
        found = findings.counterexample
        on_calls = []
        if failed := found or next(filter(is_wrong, on_samples), None):
            case = failed.case
            on_calls = call_hints(tools, box, limits, case.input, failed.facts, case.answer)
        checked = []
        if shown := failed or next(filter(is_stalled, on_samples), None):
            checked = checked_hints(runner, program, limits, shown.case.input, shown.case.answer)
        varying = [TOOLKITS[language].varying_hint()] if findings.varies else []
        on_runs = _hints(adviser, on_samples, findings, judgement)
        profile, remedies = None, list[Hint]()
        if measure:
            profile, remedies = explain_cost(subject, cases, measure, findings.stalled, offered)
        return Diagnosis(
            hints=(*on_calls, *first_of_each([*checked, *on_runs, *varying, *remedies])),
            counterexample=counterexample_of(found, source, test_set.package) if found else None,
            profile=profile,
            inputs_tried=findings.inputs_tried,
            note=None if found else note,
            disagreement=findings.disagreement,
        )


def _hints(
    adviser: Adviser, on_samples: list[Evaluation], findings: Findings, judgement: Judgement
) -> list[Hint]:
    hints = []
    for evaluation in (findings.counterexample, *on_samples):
        if evaluation and is_wrong(evaluation):
            hints += adviser.on_run(evaluation.case.input, evaluation.facts, evaluation.case.answer)
    # In a scored problem, a later subtask may have another verdict than the whole.
    if Verdict.OLE in (judgement.verdict, *(test.verdict for test in judgement.tests if test)):
        hints += adviser.on_output_limit()
    for test in judgement.tests:
        if test and test.exception:
            hints += adviser.on_exception(test.exception)
    return hints


def counterexample_of(evaluation: Evaluation, source: str, package: Package) -> Counterexample:
    """The run as a page shows it. A call and its result are shown without their line feeds."""
    case, facts, verdict = evaluation.case, evaluation.facts, evaluation.verdict
    line_end = "\n" if package.calls else ""
    return Counterexample(
        input=case.input.decode(errors="replace").removesuffix(line_end),
        expected=start_of(case.answer).removesuffix(line_end),
        actual=start_of(facts.stdout).removesuffix(line_end),
        verdict=verdict,
        difference=first_difference(package, verdict, facts.stdout, case),
        traceback=TOOLKITS[evaluation.language].traceback(facts, source),
        checker_message=evaluation.team_message,
    )
