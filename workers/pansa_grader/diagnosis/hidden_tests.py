"""Explaining a failure from the hidden test on which it happened.

Invariant: whatever is returned here may reveal that test, so the caller decides who sees it. Every
diagnosis is marked `from_hidden_test`.
"""

from dataclasses import replace

from pansa_grader.diagnosis.advice import Adviser, first_of_each
from pansa_grader.diagnosis.budget import Effort, MeteredRunner
from pansa_grader.diagnosis.calls.advice import call_hints
from pansa_grader.diagnosis.calls.search import search_calls
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.experiments import checked_hints
from pansa_grader.diagnosis.explaining import MEASURES, counterexample_of
from pansa_grader.diagnosis.profiles import explain_cost
from pansa_grader.diagnosis.search import Findings, search_below
from pansa_grader.diagnosis.subject import Subject, is_wrong
from pansa_grader.diagnosis.summaries import ANSWER_IN_DOUBT
from pansa_grader.evaluation import evaluate
from pansa_grader.excerpts import is_cut, start_of
from pansa_grader.languages import TOOLKITS
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, DoesNotCompile
from pansa_grader.tools import Case, ProblemTools
from pansa_problems.diagnoses import NO_NEW_INPUTS, Diagnosis, lacks
from pansa_problems.failed_tests import FailedTest
from pansa_problems.messages import Message, joined, message
from pansa_problems.testsets import TestCase, TestSet
from pansa_problems.verdicts import Verdict

_EFFORT = Effort(search_ms=0, total_ms=16_000, most_inputs=0)
_NOT_REPEATED = message("The failure did not happen again when the test was run once more.")
_NOT_SHOWN = message("The failing test could not be made into an input to show.")


def run_failed_test(
    runner: Runner, test_set: TestSet, source: str, language: str, number: int
) -> FailedTest:
    """Run the test with this number, counted from 1, once more, as judging kept no output."""
    package, case = test_set.package, Case.of_test(test_set, test_set.tests[number - 1])
    program = package.submission(source, language)
    with runner.sandbox.open(program) as box, ProblemTools(runner, package) as tools:
        found = evaluate(box, case, runner.limits(test_set, language), tools)
    run = counterexample_of(found, source, package)
    start = start_of(case.input).removesuffix("\n" if package.calls else "")
    return FailedTest(
        **vars(replace(run, input=start, expected="" if package.interactive else run.expected)),
        number=number,
        input_bytes=len(case.input),
        is_cut=is_cut(case.input),
        is_interactive=package.interactive,
    )


def shrink_test(
    runner: Runner, test_set: TestSet, source: str, language: str, test: TestCase
) -> Diagnosis:
    """Shrink a test that the source fails; if it is too costly there, find the lines to blame."""
    if test_set.package.interactive:
        return Diagnosis(note=NO_NEW_INPUTS, from_hidden_test=True)
    try:
        box = runner.sandbox.open(test_set.package.submission(source, language))
    except DoesNotCompile:  # it was judged by a worker with another compiler
        return Diagnosis(note=_NOT_REPEATED, from_hidden_test=True)
    metered = MeteredRunner.around(runner)
    with box, ProblemTools(metered, test_set.package) as tools:
        subject = Subject(metered, tools, box, runner.limits(test_set, language))
        found = _explain(subject, box, Cases(tools, test_set, seed=0), test_set, test, source)
    return replace(found, from_hidden_test=True)


def _explain(
    subject: Subject, box: Box, cases: Cases, test_set: TestSet, test: TestCase, source: str
) -> Diagnosis:
    package, program, limits = test_set.package, subject.program, subject.limits
    first = subject.as_judged(Case.of_test(test_set, test))
    if measure := MEASURES.get(first.verdict):
        # No other language is advised, since what the problem offers is not known here.
        profile, hints = explain_cost(subject, cases, measure, first.case, (), growth=False)
        note = message("A test on which the program is too slow or too large is not made smaller.")
        return Diagnosis(tuple(hints), profile=profile, inputs_tried=1, note=note)
    if not is_wrong(first):
        note = _NOT_REPEATED if first.verdict is Verdict.AC else _NOT_SHOWN  # the checker failed
        return Diagnosis(inputs_tried=1, note=note)
    findings = (search_calls if package.calls else search_below)(subject, cases, [first], _EFFORT)
    result = Diagnosis(inputs_tried=findings.inputs_tried, disagreement=findings.disagreement)
    if (found := findings.counterexample) is None:
        return replace(result, note=_why_none(findings, test_set))
    data, answer = found.case.input, found.case.answer
    adviser = Adviser(subject.runner.sandbox, test_set, program, limits)
    hints = [
        *call_hints(cases.tools, box, limits, data, found.facts, answer),
        *checked_hints(subject.runner, program, limits, data, answer),
        *adviser.on_run(data, found.facts, answer),
        *([TOOLKITS[program.language].varying_hint()] if findings.varies else []),
    ]
    shown = counterexample_of(found, source, package)
    return replace(result, hints=first_of_each(hints), counterexample=shown)


def _why_none(findings: Findings, test_set: TestSet) -> Message:
    if findings.disagreement:
        return ANSWER_IN_DOUBT
    if findings.varies:
        return _NOT_REPEATED
    missing = (lack.consequence for lack in lacks(test_set.package) if lack.code != "generator")
    return joined([_NOT_SHOWN, *missing])
