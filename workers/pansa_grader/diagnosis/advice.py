"""Chooses the hints for one run: those that suit every language, and its language's own."""

from collections.abc import Collection, Iterable

from pansa_grader import hints
from pansa_grader.diagnosis.cases import samples
from pansa_grader.excerpts import head
from pansa_grader.hints.outputs import output_hints
from pansa_grader.hints.python_packages import with_listed_packages
from pansa_grader.hints.wrong_language import other_language_hint
from pansa_grader.languages import TOOLKITS
from pansa_grader.sandbox import Ending, RunFacts, Sandbox
from pansa_problems.diagnoses import Hint
from pansa_problems.languages import DEFAULT_LANGUAGE
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.results import CompileError
from pansa_problems.testsets import TestSet

_BY_ITSELF = (Ending.EXITED, Ending.SIGNALLED)
# These speak of reading and printing, which a function exercise has none of.
_NOT_FOR_CALLS = ("end-of-input", "local-file", "output-limit", "exit-status", "input-is-text")


class Adviser:
    """Gives hints about one learner's program.

    `offered` are the languages that the learner may choose; by default, all that can run here.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        test_set: TestSet,
        program: Program,
        limits: Limits,
        offered: Collection[str] | None = None,
    ) -> None:
        runnable = [DEFAULT_LANGUAGE] if test_set.package.calls else sandbox.interpreters
        self._offered = runnable if offered is None else offered
        self._language = program.language
        self._test_set = test_set
        self._toolkit = TOOLKITS[program.language]
        self._version = sandbox.interpreters[program.language].version
        self._source = program.files[program.entry]
        self._limits = limits

    def on_compile_error(self, error: CompileError) -> tuple[Hint, ...]:
        if other := other_language_hint(self._source, self._language, self._offered):
            return (other,)
        return self._toolkit.compile_hints(self._source, error, self._version)

    def on_run(self, stdin: bytes, facts: RunFacts, answer: bytes | None) -> list[Hint]:
        """Hints for a run that was not accepted. `answer` is None if it is secret."""
        if facts.ending is Ending.OUTPUT_LIMIT:
            return self.on_output_limit()
        if facts.ending not in _BY_ITSELF or (self._test_set.package.calls and not facts.status):
            return []
        found = self._toolkit.run_hints(self._source, self._version, stdin, facts, answer)
        if facts.ending is Ending.EXITED and not self._crashed(facts):
            if facts.status == 0:
                found = self._on_output(facts.stdout, answer) + found
            elif not found:
                found = [hints.exit_status(facts.status)]
        if not self._may_advise_on_prompts(answer):
            found = [hint for hint in found if hint.code != "input-prompt"]
        packages = self._test_set.package.python_packages
        return self._suitable([with_listed_packages(h, packages, self._language) for h in found])

    def on_output_limit(self) -> list[Hint]:
        return self._suitable([hints.output_limit(self._limits)])

    def on_exception(self, name: str) -> list[Hint]:
        found = self._toolkit.exception_hint(name)
        return self._suitable([found] if found else [])

    def _crashed(self, facts: RunFacts) -> bool:
        return bool(facts.exception or self._toolkit.traceback(facts, self._source))

    def _on_output(self, stdout: bytes, answer: bytes | None) -> list[Hint]:
        if max(len(stdout), len(answer or b"")) > hints.EXAMINED_BYTES:
            return []
        expected = None if answer is None else head(answer, hints.EXAMINED_BYTES)
        printed = head(stdout, hints.EXAMINED_BYTES)
        return output_hints(self._toolkit.printing, self._source, printed, expected)

    def _suitable(self, found: list[Hint]) -> list[Hint]:
        unsuitable = _NOT_FOR_CALLS if self._test_set.package.calls else ()
        return [hint for hint in found if hint.code not in unsuitable]

    def _may_advise_on_prompts(self, answer: bytes | None) -> bool:
        """With no answer to go by, the samples must show that answers hold no prompt."""
        if self._test_set.package.ignore_prompts:
            return False
        if answer is not None:
            return True
        known = [head(case.answer) for case in samples(self._test_set)]
        return bool(known) and not any(hints.may_hold_a_prompt(text, "") for text in known)


def first_of_each(found: Iterable[Hint]) -> tuple[Hint, ...]:
    """The first hint with each code."""
    first: dict[str, Hint] = {}
    for hint in found:
        first.setdefault(hint.code, hint)
    return tuple(first.values())
