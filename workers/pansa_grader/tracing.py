"""Choosing the failed run that a learner can step through, and having it recorded.

Invariant: the only inputs here are the diagnosis's own counterexample and the samples. A trace
therefore tells nothing of a test that the page does not tell already.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pansa_grader.languages import TOOLKITS
from pansa_grader.languages.toolkit import ConfirmedRun
from pansa_grader.runner import Runner
from pansa_problems.diagnoses import Counterexample
from pansa_problems.results import TestResult
from pansa_problems.testsets import TestSet
from pansa_problems.traces import Trace
from pansa_problems.verdicts import Verdict

MAX_INPUT_BYTES = 2048
_TRACED = (Verdict.WA, Verdict.PE, Verdict.RE)  # a run that was stopped cannot be made again alike


def trace_failure(
    runner: Runner,
    test_set: TestSet,
    source: str,
    language: str,
    counterexample: Counterexample | None,
    results: Sequence[TestResult | None] = (),
) -> Trace | None:
    """The run on the counterexample if that is small, or else on the first small failed sample."""
    program = test_set.package.submission(source, language)
    # An included file's lines and values are the problem's, and not the learner's to see.
    if test_set.package.interactive or len(program.files) > 1 or program.data_files:
        return None
    runs = _failed_runs(test_set, results, counterexample)
    small = (found for found in runs if len(found[1].input.encode()) <= MAX_INPUT_BYTES)
    sample, run = next(small, (None, None))
    if run is None:
        return None
    trace = TOOLKITS[language].trace(runner, program, runner.limits(test_set, language), run)
    return replace(trace, sample=sample) if trace else None


def _failed_runs(
    test_set: TestSet, results: Sequence[TestResult | None], example: Counterexample | None
) -> Iterator[tuple[int | None, ConfirmedRun]]:
    """The runs that could be traced, with their samples' numbers. The counterexample has none."""
    if example and example.verdict in _TRACED:
        errors, crashed = example.traceback or "", example.verdict is Verdict.RE
        yield None, ConfirmedRun(example.input, example.actual, errors, crashed)
    line_end = "\n" if test_set.package.calls else ""  # as a counterexample is shown
    for number, (test, result) in enumerate(zip(test_set.tests, results, strict=False), 1):
        if test.is_sample and result and result.verdict in _TRACED and result.stdout is not None:
            given = test_set.data[test.input_hash].decode(errors="replace").removesuffix(line_end)
            output, crashed = result.stdout.removesuffix(line_end), result.verdict is Verdict.RE
            yield number, ConfirmedRun(given, output, result.stderr or "", crashed)
