"""A hunt: searching accepted submissions for the inputs that the tests lack."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from pansa_grader.diagnosis.budget import Effort, MeteredRunner
from pansa_grader.diagnosis.calls.search import search_calls
from pansa_grader.diagnosis.cases import Cases
from pansa_grader.diagnosis.search import search
from pansa_grader.diagnosis.subject import Subject, is_wrong
from pansa_grader.excerpts import start_of
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.tools import Case, ProblemTools
from pansa_problems.diagnoses import Exposure, why_no_hunt
from pansa_problems.messages import Explained
from pansa_problems.reports import Disagreement, Progress
from pansa_problems.testsets import TestSet

_EFFORT = Effort(search_ms=5000, total_ms=10_000, most_inputs=300)
_QUOTED_CHARACTERS = 300


class NothingTried(Explained):
    """A hunt could check no new input, so it says nothing about the tests."""


@dataclass
class _Suspect:
    """A source, and all the submissions that consist of it."""

    source: str
    language: str
    submissions: list[int] = field(default_factory=list)
    fails: dict[Case, bool] = field(default_factory=dict)  # on each exposing input tried so far


def find_exposures(
    runner: Runner,
    test_set: TestSet,
    sources: Iterable[tuple[int, str, str]],
    *,
    seed: int,
    total: int,
    on_progress: Callable[[Progress], None] | None = None,
) -> tuple[Exposure, ...]:
    """Find inputs on which accepted submissions fail; the one that breaks the most comes first.

    `sources` gives `total` submissions as (id, source, language). A language that this machine
    lacks is passed over. Raises NothingTried rather than give an empty result that no run backs.
    """
    if reason := why_no_hunt(test_set.package):
        raise NothingTried(reason)
    done = 0
    metered = MeteredRunner.around(runner)
    suspects: dict[tuple[str, str], _Suspect] = {}
    with ProblemTools(metered, test_set.package) as tools:
        hunt = _Hunt(metered, test_set, Cases(tools, test_set, seed))
        for done, (submission, source, language) in enumerate(sources, start=1):
            if language in runner.sandbox.interpreters:
                suspect = suspects.setdefault((source, language), _Suspect(source, language))
                if not suspect.submissions:
                    hunt.examine(suspect, may_search=True)
                suspect.submissions.append(submission)
            if on_progress:
                on_progress(Progress("search", done, max(total, done)))
        for suspect in suspects.values():  # the earlier have not met the inputs found later
            if len(suspect.fails) < len(hunt.exposing):
                hunt.examine(suspect, may_search=False)
    if not hunt.exposing and (disagreement := hunt.disagreement):
        raise NothingTried(
            "%(first)s and %(second)s give different answers on this input, so the search "
            "cannot tell which submissions are wrong: %(input)s",
            first=disagreement.sides[0].source,
            second=disagreement.sides[1].source,
            input=repr(disagreement.input[:_QUOTED_CHARACTERS]),
        )
    if done and not hunt.exposing and not hunt.has_checked_a_fresh_input:
        raise NothingTried(
            "No submission could be checked on any new input, so this search shows nothing. "
            "The problem's generator, validator, reference solution or checker may be failing, "
            "or the submissions may not run on this worker."
        )
    exposures = [_exposure(case, suspects.values()) for case in hunt.exposing]
    return tuple(sorted(exposures, key=lambda found: (-len(found.submissions), len(found.input))))


class _Hunt:
    def __init__(self, runner: MeteredRunner, test_set: TestSet, cases: Cases) -> None:
        self.exposing: list[Case] = []
        self.has_checked_a_fresh_input = False
        self.disagreement: Disagreement | None = None
        self._runner = runner
        self._test_set = test_set
        self._cases = cases

    def examine(self, suspect: _Suspect, *, may_search: bool) -> None:
        """Try the known inputs on a source, and search for a new one only if none breaks it."""
        with suppress(DoesNotCompile), self._open(suspect) as subject:
            for case in self.exposing:
                if case not in suspect.fails:
                    suspect.fails[case] = is_wrong(subject.as_judged(case))
            if may_search and not any(suspect.fails.values()):
                self._search(subject, suspect)

    def _search(self, subject: Subject, suspect: _Suspect) -> None:
        on_samples = subject.on_samples(self._cases.samples, may_hang=False)
        find = search_calls if self._test_set.package.calls else search
        findings = find(subject, self._cases, on_samples, _EFFORT)
        self.has_checked_a_fresh_input |= findings.fresh_checked > 0
        self.disagreement = self.disagreement or findings.disagreement
        if found := findings.counterexample:
            if found.case not in self.exposing:
                self.exposing.append(found.case)
            suspect.fails[found.case] = True

    @contextmanager
    def _open(self, suspect: _Suspect) -> Iterator[Subject]:
        limits = self._runner.limits(self._test_set, suspect.language)
        program = self._test_set.package.submission(suspect.source, suspect.language)
        with self._runner.sandbox.open(program) as box:
            yield Subject(self._runner, self._cases.tools, box, limits)


def _exposure(case: Case, suspects: Iterable[_Suspect]) -> Exposure:
    broken = [id_ for suspect in suspects if suspect.fails.get(case) for id_ in suspect.submissions]
    return Exposure(case.input.decode(), start_of(case.answer), tuple(sorted(broken)))
