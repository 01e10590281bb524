"""Running a class's programs on each other's counterexamples, to learn which of them fail alike.

Invariant: a probe that was made from a hidden test has the origin `hidden`. A probe has an answer
only if a test holds it, or the problem's solutions agree on it.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pansa_grader.diagnosis.agreement import doubt_about
from pansa_grader.diagnosis.budget import Effort, MeteredRunner
from pansa_grader.diagnosis.calls.search import search_calls
from pansa_grader.diagnosis.cases import Cases, can_be_shown
from pansa_grader.diagnosis.deviations import deviation_of_call, deviation_of_output
from pansa_grader.diagnosis.search import search, search_below
from pansa_grader.diagnosis.subject import Subject, is_stalled, is_wrong
from pansa_grader.evaluation import Evaluation
from pansa_grader.excerpts import head
from pansa_grader.runner import Runner
from pansa_grader.sandbox import DoesNotCompile
from pansa_grader.tools import Case, ProblemTools, with_line_end
from pansa_problems.bugs import Behaviour, Deviation, Failure, Observations, Origin, Probe, Specimen
from pansa_problems.testsets import TestSet, content_hash
from pansa_problems.verdicts import Verdict

MAX_PROBES = 48
MAX_SEARCHES = 200  # under one test set
_MOST_OFFERED = 32  # the remaining room is for programs that none of the probes breaks
_MOST_FOR_VARIETY = 40  # searches, after which only such programs get one
_MOST_SAMPLES = 3
_LARGEST_BYTES = 64 * 1024  # of a probe's input, and of its answer
_SHOWN_BYTES = 1000
_LONGEST_NAME = 80
_MOST_STALLS = 2  # after which a program is run on no further probe
_RUN_MS = 5000
_SEARCH = Effort(search_ms=3000, total_ms=6000, most_inputs=300)
_SHRINKING = Effort(search_ms=0, total_ms=12_000, most_inputs=0)  # it counts the search too


@contextmanager
def open_surveyor(
    runner: Runner, test_set: TestSet, *, seed: int, searches_done: int = 0
) -> Iterator["Surveyor"]:
    metered = MeteredRunner.around(runner)
    with ProblemTools(metered, test_set.package) as tools:
        yield Surveyor(metered, test_set, Cases(tools, test_set, seed), searches_done)


class Surveyor:
    def __init__(
        self, runner: MeteredRunner, test_set: TestSet, cases: Cases, searches_done: int
    ) -> None:
        self.probes: dict[str, Probe] = {}
        self._runner, self._test_set, self._cases = runner, test_set, cases
        self._searches = searches_done
        self._specimens: Sequence[Specimen] = ()

    def start_from(self, probes: Iterable[Probe], *, are_answered: bool) -> None:
        """Take an earlier survey's probes. Those of another test set are answered again."""
        for probe in probes:
            self.probes[probe.key] = probe if are_answered else self._answered(probe)
        for case in self._cases.samples[:_MOST_SAMPLES]:
            self._keep(case, "sample")

    def offer(self, counterexamples: Iterable[str]) -> None:
        """Add inputs that learners' diagnoses found, for as long as there is room."""
        for text in counterexamples:
            data = with_line_end(text.encode()) if self._test_set.package.calls else text.encode()
            probe = Probe(data.decode())
            if known := self.probes.get(probe.key):
                if known.origin == "hidden":  # it has now been found without that test
                    self.probes[probe.key] = replace(known, origin="fresh")
            elif self._usable_probes() < _MOST_OFFERED and len(data) <= _LARGEST_BYTES:
                self.probes[probe.key] = self._answered(probe)

    def observe(self, specimens: Sequence[Specimen], may_go_on: Callable[[], bool]) -> bool:
        """Run each on every probe that it has not met. False if `may_go_on` stopped that early."""
        self._specimens = specimens
        # A later pass gives the earlier programs the probes that the later ones brought.
        while any(map(self._has_work, specimens)):
            for specimen in filter(self._has_work, specimens):
                self._examine(specimen)
                if not may_go_on():
                    return False
        return True

    def _usable_probes(self) -> int:
        """A probe that new tests give no answer takes no room, though its bugs keep their notes."""
        return sum(it.answer is not None for it in self.probes.values())

    def _has_work(self, specimen: Specimen) -> bool:
        return specimen.seen.compiles and bool(
            self._unmet(specimen) or self._needs_search(specimen)
        )

    def _examine(self, specimen: Specimen) -> None:
        limits = self._runner.limits(self._test_set, specimen.language)
        program = self._test_set.package.submission(specimen.source, specimen.language)
        try:
            box = self._runner.sandbox.open(program)
        except DoesNotCompile:  # it was judged by a worker with another compiler
            specimen.seen = replace(specimen.seen, compiles=False)
            return
        self._runner.sandbox.warm(specimen.language)  # for the next program
        with box:
            subject = Subject(self._runner, self._cases.tools, box, limits)
            self._run_unmet(subject, specimen)
            if self._needs_search(specimen):
                self._search(Subject(self._runner, self._cases.tools, box, limits), specimen)

    def _unmet(self, specimen: Specimen) -> list[tuple[str, Probe]]:
        met = specimen.seen.behaviours
        if _stalls(specimen) >= _MOST_STALLS:
            return []
        return [(k, it) for k, it in self.probes.items() if it.answer is not None and k not in met]

    def _run_unmet(self, subject: Subject, specimen: Specimen) -> None:
        while unmet := self._unmet(specimen):
            key, probe = unmet[0]
            answer = (probe.answer or "").encode()
            case = Case(probe.input.encode(), answer, probe.checker_args, probe.reference_ms)
            found = subject.briefly(case, self._runner.budget(_RUN_MS))
            if not is_stalled(found):
                behaviour = self._behaviour(found)
            elif self._test_set.package.calls and not _stalls(specimen):
                # A call that never returns is a bug too, but it costs a whole time limit to prove.
                behaviour = self._behaviour(subject.as_judged(case))
            else:
                behaviour = Behaviour(found.verdict)
            specimen.seen.behaviours[key] = behaviour

    def _needs_search(self, specimen: Specimen) -> bool:
        """Whether no probe but a sample breaks it; or it fails in a way that nobody has shrunk."""
        seen = specimen.seen
        if not specimen.needs_group or seen.searched or self._searches >= MAX_SEARCHES:
            return False
        if all(self.probes[key].origin == "sample" for key, _ in seen.failures):
            return self._usable_probes() < MAX_PROBES
        has_room = self._usable_probes() < _MOST_OFFERED and self._searches < _MOST_FOR_VARIETY
        if not has_room or specimen.has_counterexample or _stalls(specimen):
            return False
        shrunk = (it.seen for it in self._specimens if it.seen.searched or it.has_counterexample)
        return self._shortest_failure(seen) not in map(self._shortest_failure, shrunk)

    def _shortest_failure(self, seen: Observations) -> Failure | None:
        return min(seen.failures, key=lambda it: (len(self.probes[it[0]].input), it), default=None)

    def _search(self, subject: Subject, specimen: Specimen) -> None:
        self._searches += 1
        specimen.seen = replace(specimen.seen, searched=True)
        cases, has_calls = self._cases, self._test_set.package.calls
        on_samples = subject.on_samples(cases.samples, may_hang=True)
        find = search_calls if has_calls else search
        found = find(subject, cases, on_samples, _SEARCH).counterexample
        origin: Origin = "fresh"
        if found is None and specimen.failed_test:
            test = self._test_set.tests[specimen.failed_test - 1]
            first = subject.as_judged(Case.of_test(self._test_set, test))
            if is_wrong(first):
                shrink = search_calls if has_calls else search_below
                found = shrink(subject, cases, [first], _SHRINKING).counterexample
                origin = "hidden"
        if found and (key := self._keep(found.case, origin)):
            specimen.seen.behaviours[key] = self._behaviour(found)

    def _keep(self, case: Case, origin: Origin) -> str | None:
        """Add a case whose answer is sure, and give its key; None if it cannot be a probe."""
        if (probe := _probe_of(case, origin)) is None:
            return None
        known = self.probes.get(probe.key)
        if known is None or known.answer is None:
            self.probes[probe.key] = probe
        return probe.key

    def _answered(self, probe: Probe) -> Probe:
        data, test_set = probe.input.encode(), self._test_set
        digest = content_hash(data)
        if test := next((it for it in test_set.tests if it.input_hash == digest), None):
            case: Case | None = Case.of_test(test_set, test)
        elif (case := self._cases.answered(data)) and doubt_about(self._cases.tools, case):
            case = None
        return (case and _probe_of(case, probe.origin)) or Probe(probe.input, probe.origin)

    def _behaviour(self, found: Evaluation) -> Behaviour:
        """Wrong outputs are alike if their words are, and crashes if their exceptions are."""
        verdict, facts = found.verdict, found.facts
        if not (is_wrong(found) or (is_stalled(found) and self._test_set.package.calls)):
            return Behaviour(verdict)
        if verdict in (Verdict.WA, Verdict.PE):
            output = facts.stdout
            words = output if self._test_set.package.calls else b" ".join(output.split())
            shown = head(output, _SHOWN_BYTES) + ("…" if len(output) > _SHOWN_BYTES else "")
            symptom = f"{verdict} {hashlib.sha256(words).hexdigest()[:16]}"
            return Behaviour(verdict, symptom, shown, deviation=self._deviation(found))
        name = head((facts.exception or "").encode(errors="replace"), _LONGEST_NAME)
        name = name if verdict is Verdict.RE else ""
        return Behaviour(verdict, f"{verdict} {name}", exception=name or None)

    def _deviation(self, found: Evaluation) -> Deviation | None:
        package, case, output = self._test_set.package, found.case, found.facts.stdout
        if found.verdict is not Verdict.WA:
            return None
        if package.calls:
            return deviation_of_call(package.functions, case.input, case.answer, output)
        # An output validator may accept other outputs, so the answer is nothing to measure by.
        return None if package.output_validator else deviation_of_output(case.answer, output)


def _stalls(specimen: Specimen) -> int:
    return sum(it.verdict in (Verdict.TLE, Verdict.MLE) for it in specimen.seen.behaviours.values())


def _probe_of(case: Case, origin: Origin) -> Probe | None:
    if not all(len(it) <= _LARGEST_BYTES and can_be_shown(it) for it in (case.input, case.answer)):
        return None
    answer = case.answer.decode()
    return Probe(case.input.decode(), origin, answer, case.checker_args, case.reference_ms)
