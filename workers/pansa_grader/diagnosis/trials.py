"""Unscored runs, on the learner's own input or on the samples."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from pansa_grader.checkers import trimmed_lines
from pansa_grader.diagnosis.advice import Adviser, first_of_each
from pansa_grader.diagnosis.agreement import doubt_about
from pansa_grader.diagnosis.calls.advice import call_hints
from pansa_grader.diagnosis.cases import samples
from pansa_grader.diagnosis.dialogues import dialogue_trial
from pansa_grader.diagnosis.differences import first_difference
from pansa_grader.diagnosis.experiments import checked_hints
from pansa_grader.evaluation import evaluate
from pansa_grader.excerpts import end_of, start_of
from pansa_grader.runner import Runner
from pansa_grader.sandbox import Box, DoesNotCompile
from pansa_grader.tools import Case, InvalidInput, ProblemTools, ToolError, with_line_end
from pansa_grader.verdicts import failure
from pansa_problems.diagnoses import Trial, can_check_new_inputs
from pansa_problems.functions.descriptions import malformed
from pansa_problems.functions.portable.reading import lines_of
from pansa_problems.limits import Limits
from pansa_problems.messages import Message
from pansa_problems.package import Group
from pansa_problems.testsets import TestSet
from pansa_problems.verdicts import Verdict


@dataclass(frozen=True)
class _Input:
    """What a trial is run on."""

    data: bytes
    case: Case | None = None  # None where no answer is known, or none may be shown
    broken_rule: Message | None = None


def try_inputs(
    runner: Runner,
    test_set: TestSet,
    source: str,
    language: str,
    stdin: bytes | None,
    *,
    answers: bool = True,
    offered: Collection[str] | None = None,
) -> tuple[Trial, ...]:
    """Give one trial on `stdin`, or one for each sample if it is None.

    A source that does not compile gets one trial in all. Without `answers`, output is compared
    with an answer on the samples alone. In a function exercise, nothing is run unless each line
    of `stdin` is a call. `offered` are the languages that a hint may tell the learner to choose.
    """
    program = test_set.package.submission(source, language)
    limits = runner.limits(test_set, language)
    if stdin is not None and (functions := test_set.package.functions):
        calls = [
            call.removeprefix(">>>").strip() for call in lines_of(stdin.decode(errors="replace"))
        ]
        if fault := next(
            filter(None, (malformed(functions, call) for call in calls or [""])), None
        ):
            return (Trial(start_of(with_line_end(stdin)), None, limits=limits, input_error=fault),)
        stdin = "\n".join(calls).encode()
    adviser = Adviser(runner.sandbox, test_set, program, limits, offered)
    try:
        box = runner.sandbox.open(program)
    except DoesNotCompile as refusal:
        hints = adviser.on_compile_error(refusal.error)
        typed = start_of(with_line_end(stdin or b""))
        return (Trial(typed, Verdict.CE, limits=limits, compile_error=refusal.error, hints=hints),)
    with box, ProblemTools(runner, test_set.package) as tools:
        known = samples(test_set)
        if test_set.package.interactive and stdin is None:
            return tuple(dialogue_trial(box, case, limits, tools, adviser) for case in known)
        if test_set.package.interactive:
            inputs = [_Input(with_line_end(stdin or b""))]  # the judge's lines, as typed
        elif stdin is None:
            inputs = [_Input(case.input, case) for case in known]
        else:
            inputs = [_typed_input(tools, known, stdin, answers)]
        trials = [_trial(box, given, limits, tools, adviser) for given in inputs]
    for place, (given, trial) in enumerate(zip(inputs, trials, strict=True)):
        # The checks take seconds, so only one crash gets them. Endless recursion ends as MLE.
        if trial.verdict in (Verdict.RE, Verdict.MLE):
            checked = checked_hints(runner, program, limits, given.data, None)
            trials[place] = replace(trial, hints=first_of_each([*checked, *trial.hints]))
            break
    return tuple(trials)


def _typed_input(tools: ProblemTools, known: list[Case], stdin: bytes, answers: bool) -> _Input:
    """The input with its answer if it is a sample or is valid, or with the rule that it breaks."""
    typed = with_line_end(stdin)
    trimmed = _trimmed(typed)
    for case in known:
        if _trimmed(case.input) == trimmed:
            return _Input(case.input, case)
    if not tools.package.input_validators:
        return _Input(typed)  # the reference's output means nothing if the input may be invalid
    answers = answers and can_check_new_inputs(tools.package)
    rule = None
    # Trailing spaces stay where the problem allows them, as they may then matter.
    for data in dict.fromkeys((typed, trimmed)):
        try:
            group = tools.place(data)
            return _Input(data, _answered(tools, data, group) if answers else None)
        except InvalidInput as refusal:
            rule = refusal.message
        except ToolError:
            return _Input(data)
    return _Input(typed, broken_rule=rule)


def _answered(tools: ProblemTools, data: bytes, group: Group) -> Case | None:
    """The input with its answer, or None if the problem's solutions do not agree on that."""
    case = tools.case(data, group)
    return None if not tools.package.calls and doubt_about(tools, case) else case


def _trimmed(data: bytes) -> bytes:
    return b"".join(line + b"\n" for line in trimmed_lines(data))


def _trial(box: Box, given: _Input, limits: Limits, tools: ProblemTools, adviser: Adviser) -> Trial:
    verdict: Verdict | None
    answer, difference, checker_message = None, None, None
    if case := given.case:
        found = evaluate(box, case, limits, tools, manner=Runner.run_keeping_output, tolerant=True)
        facts, verdict, answer = found.facts, found.verdict, case.answer
        checker_message = found.team_message
        difference = first_difference(tools.package, verdict, facts.stdout, case)
    else:
        facts = tools.runner.run_keeping_output(box, given.data, limits)
        verdict = failure(facts)
    hints = call_hints(tools, box, limits, given.data, facts, answer)
    if verdict not in (Verdict.AC, Verdict.JE):
        hints += adviser.on_run(given.data, facts, answer)
    return Trial(
        input=start_of(given.data),
        verdict=verdict,
        stdout=start_of(facts.stdout),
        stderr=end_of(facts.stderr),
        time_ms=facts.cpu_ms,
        memory_kib=facts.memory_kib,
        limits=limits,
        expected=None if answer is None else start_of(answer),
        difference=difference,
        input_error=given.broken_rule,
        hints=tuple(hints),
        checker_message=checker_message,
    )
