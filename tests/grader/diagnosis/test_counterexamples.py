"""Diagnosing wrong programs for the tiny problem, which asks for the sum of N integers."""

import random
import time
from dataclasses import replace
from decimal import Decimal

import pytest

from pansa_grader.diagnosis import diagnose, explaining
from pansa_grader.diagnosis.budget import Effort, Meter
from pansa_grader.hints import output_limit
from pansa_grader.judge import judge
from pansa_problems.diagnoses import Counterexample, Diagnosis, Difference
from pansa_problems.package import Comparison, Program
from pansa_problems.results import Judgement, TestResult
from pansa_problems.verdicts import Verdict

READ = "n = int(input())\nvalues = list(map(int, input().split()))\n"
CORRECT = READ + "print(sum(values))\n"
IGNORES_SIGNS = READ + "print(sum(map(abs, values)))\n"


def judged(verdict, *tests):
    return Judgement(verdict, Decimal(0), Decimal(100), tests)


def codes(diagnosis):
    return [found.code for found in diagnosis.hints]


def test_a_wrong_answer_gets_the_smallest_input_that_fails(explain):
    diagnosis = explain(IGNORES_SIGNS)
    expected = Counterexample("1\n-1\n", "-1\n", "1\n", Verdict.WA, Difference(1, 1))
    assert diagnosis.counterexample == expected
    assert (diagnosis.hints, diagnosis.profile, diagnosis.note) == ((), None, None)


def test_a_failed_sample_is_shrunk_even_with_no_generator(explain):
    found = explain(READ + "print(max(values))", generator=None).counterexample
    assert found.input == "2\n1 1\n"


def test_a_crash_is_shown_in_the_programs_own_lines(explain):
    source = READ + "import statistics\nstatistics.stdev(values)\nprint(sum(values))\n"
    found = explain(source, Verdict.RE).counterexample
    assert (found.input, found.verdict, found.difference) == ("1\n0\n", Verdict.RE, None)
    assert 'File "main.py", line 4' in found.traceback
    assert "StatisticsError" in found.traceback
    assert "statistics.py" not in found.traceback


def test_a_fault_that_needs_a_large_input_is_found_there_and_shrunk(explain, tiny_package):
    generator = replace(tiny_package.generator, small_sizes=(), large_sizes=(10, 30))
    found = explain(READ + "print(sum(values[:12]))", generator=generator).counterexample
    assert found.input == "13\n" + "0 " * 12 + "1\n"


def test_no_shape_needs_to_be_declared(explain):
    assert explain(IGNORES_SIGNS, input_format=None).counterexample.input == "1\n-1\n"


def test_without_a_validator_nothing_is_shrunk(explain, tiny_set):
    found = explain("print(0)", input_validators=(), generator=None).counterexample
    assert found.input.encode() == tiny_set.data[tiny_set.tests[0].input_hash]


def test_when_nothing_is_found_it_says_what_was_tried(explain):
    diagnosis = explain(CORRECT)
    assert diagnosis.counterexample is None
    assert diagnosis.inputs_tried == 22
    assert "passed 22 of the 22 tried" in diagnosis.note.render("en")
    assert "N ≤ 5" in diagnosis.note.render("ko")


def test_with_no_generator_or_validator_it_says_that_only_samples_were_tried(explain):
    diagnosis = explain(IGNORES_SIGNS, generator=None, input_validators=())
    assert (diagnosis.counterexample, diagnosis.inputs_tried) == (None, 2)
    assert str(diagnosis.note) == (
        "Your program failed a test, but the search found no counterexample to show. "
        "This problem has no input validator, so only its own inputs can be shown, "
        "and none can be made smaller. "
        "This problem has no generator, so no random inputs can be made for it. "
        "Only samples could be tried. Your program passed 2 of the 2 tried."
    )


def test_with_no_sample_either_it_says_that_nothing_was_tried(runner, tiny_set):
    hidden = tuple(test for test in tiny_set.tests if not test.is_sample)
    bare = replace(tiny_set, tests=hidden, package=replace(tiny_set.package, reference=None))
    note = diagnose(runner, bare, CORRECT, "python3", judged(Verdict.WA), seed=1).note
    assert str(note).endswith("answers to new inputs are not known. No input could be tried.")


def test_an_output_that_could_not_be_checked_is_not_called_right(explain):
    note = str(explain("print(0)", output_validator=Program.from_source("1 / 0", "checker")).note)
    assert "passed 0 of the 21 tried. On 21 the problem's checker failed" in note


@pytest.mark.parametrize("counterexamples", [True, False])
def test_the_output_limit_is_stated_with_no_counterexample(explain, tiny_set, counterexamples):
    diagnosis = explain(CORRECT, Verdict.OLE, counterexamples=counterexamples, reference=None)
    assert diagnosis.hints == (output_limit(tiny_set.limits.base),)


@pytest.mark.parametrize("broken", ["raise SystemExit(1)", "print('not an input')"])
def test_a_broken_generator_blames_nobody(explain, tiny_package, broken):
    program = Program.from_source(broken, "generate.py")
    generator = replace(tiny_package.generator, program=program, small_sizes=(1,), large_sizes=())
    diagnosis = explain(CORRECT, generator=generator)
    assert diagnosis.counterexample is None
    assert "made by editing the samples" in diagnosis.note.render("en")


def test_an_answer_within_the_tolerance_is_no_counterexample(runner, tiny_set):
    args = ("float_absolute_tolerance", "0.1")
    root = tiny_set.package.root
    root = replace(root, groups=tuple(replace(group, checker_args=args) for group in root.groups))
    planned = tuple(replace(test, checker_args=args) for test in tiny_set.package.tests)
    tolerant = replace(
        tiny_set,
        package=replace(tiny_set.package, comparison=Comparison.TOKENS, root=root, tests=planned),
        tests=tuple(replace(test, checker_args=args) for test in tiny_set.tests),
    )
    source = READ + "print(sum(values) + (0.5 if sum(values) < -2 else 0.01))"
    diagnosis = diagnose(runner, tolerant, source, "python3", judged(Verdict.WA), seed=1)
    assert diagnosis.counterexample.input == "1\n-3\n"


def test_an_output_validator_decides_what_is_wrong(explain):
    either_sign = (
        "import sys\nexit(42 if abs(int(input())) == abs(int(open(sys.argv[2]).read())) else 43)"
    )
    validator = Program.from_source(either_sign, "output_validator")
    found = explain(IGNORES_SIGNS, output_validator=validator).counterexample
    assert found.input in ("2\n1 -1\n", "2\n-1 1\n")
    assert found.difference is None


def test_a_run_that_was_cut_short_is_no_counterexample(explain, tiny_package):
    generator = replace(tiny_package.generator, small_sizes=(1,), large_sizes=())
    diagnosis = explain(READ + "while n == 1: pass\nprint(sum(values))", generator=generator)
    assert diagnosis.counterexample is None
    assert "stopped before it finished" in diagnosis.note.render("en")


def test_a_slow_program_is_searched_for_wrong_answers_too(explain):
    assert explain(IGNORES_SIGNS, Verdict.TLE).counterexample.input == "1\n-1\n"


def test_endless_printing_is_shown_cut(explain):
    source = READ + "while min(values) < 0:\n    print('\\0' * 100000)\nprint(sum(values))"
    diagnosis = explain(source, Verdict.OLE)
    assert diagnosis.counterexample.verdict is Verdict.OLE
    assert diagnosis.counterexample.actual == "\ufffd" * 65536 + "…"
    assert codes(diagnosis) == ["output-limit"]


def test_a_failure_that_does_not_repeat_is_no_counterexample(runner, tiny_set, monkeypatch):
    ordinary_run = type(runner).run

    def lucky_run(self, box, stdin, limits):
        facts = ordinary_run(self, box, stdin, limits)
        return replace(facts, stdout=b"%d\n" % sum(map(int, stdin.split()[1:])))

    monkeypatch.setattr(type(runner), "run", lucky_run)
    diagnosis = diagnose(runner, tiny_set, IGNORES_SIGNS, "python3", judged(Verdict.WA), seed=1)
    assert diagnosis.counterexample is None
    assert codes(diagnosis) == ["varying-result"]
    assert "no failure could be both confirmed and shown" in diagnosis.note.render("en")


def test_a_random_program_is_told_that_it_varies(explain):
    diagnosis = explain("import random\nprint(random.random())")
    assert diagnosis.counterexample.input == "1\n0\n"
    assert codes(diagnosis) == ["varying-result"]


def test_a_compile_error_is_explained(runner, tiny_set):
    judgement = judge(runner, tiny_set, "print 1")
    assert codes(diagnose(runner, tiny_set, "print 1", "python3", judgement, seed=1)) == [
        "python-2"
    ]


@pytest.mark.parametrize("verdict", [Verdict.AC, Verdict.JE])
def test_there_is_nothing_to_explain_without_a_fault(explain, verdict):
    assert explain(IGNORES_SIGNS, verdict) == Diagnosis()


def test_the_exception_that_a_learner_already_sees_is_evidence_too(runner, tiny_set):
    judgement = judged(Verdict.RE, TestResult(Verdict.RE, 10, 9000, "RecursionError"))
    diagnosis = diagnose(
        runner, tiny_set, CORRECT, "python3", judgement, seed=1, counterexamples=False
    )
    assert [(found.code, found.line) for found in diagnosis.hints] == [("recursion-limit", None)]


def test_an_exam_gives_nothing_away_but_hints_from_the_samples(explain):
    silent_if_negative = READ + "if min(values) >= 0:\n    print(sum(values))"
    assert codes(explain(silent_if_negative)) == ["no-output"]
    in_an_exam = explain(silent_if_negative, counterexamples=False)
    assert in_an_exam == explain(CORRECT, counterexamples=False)
    assert (in_an_exam.counterexample, in_an_exam.hints) == (None, ())
    assert "switched off" in in_an_exam.note.render("en")
    assert codes(explain(READ, counterexamples=False)) == ["no-output"]


@pytest.mark.parametrize("verdict", [Verdict.RE, Verdict.TLE])
def test_a_diagnosis_never_reads_a_hidden_test(runner, tiny_set, verdict):
    hashes = {h for t in tiny_set.tests if t.is_sample for h in (t.input_hash, t.answer_hash)}
    only_samples = replace(tiny_set, data={h: tiny_set.data[h] for h in hashes})
    echo = READ + "assert min(values) >= 0, values\nprint(sum(values))"
    secret = f"{random.getrandbits(64)}"
    hidden = TestResult(verdict, 10, 9000, stdout=secret, stderr=secret)
    judgement = replace(judged(verdict, hidden), judge_error=secret)
    diagnosis = diagnose(runner, only_samples, echo, "python3", judgement, seed=1)
    assert "AssertionError: [-1]" in diagnosis.counterexample.traceback
    assert secret not in repr(diagnosis)


def test_a_search_ends_with_its_budget(explain, monkeypatch):
    monkeypatch.setattr(explaining, "_WHEN_WRONG", Effort(100, 5000, most_inputs=10**6))
    assert explain(CORRECT).inputs_tried < 50


def test_work_done_between_runs_costs_the_budget_nothing():
    meter = Meter()
    meter.charge(5)

    def urgent_job():
        until_s = time.thread_time() + 0.2
        while time.thread_time() < until_s:
            pass

    meter.excuse(urgent_job)
    assert 5 <= meter.spent_ms < 200


def test_what_a_worker_raises_between_runs_ends_the_diagnosis(runner, tiny_set):
    class GiveWay(Exception):
        pass

    turns = iter(range(12))

    def between_runs():
        if next(turns, None) is None:
            raise GiveWay

    yielding = replace(runner, between_runs=between_runs)
    with pytest.raises(GiveWay):
        diagnose(yielding, tiny_set, IGNORES_SIGNS, "python3", judged(Verdict.WA), seed=1)


@pytest.mark.parametrize(
    ("slug", "name", "verdict", "smallest"),
    [
        ("farmland", "zero_width_rectangles.py", Verdict.TLE, "2\n0 0\n0 0\n"),
        ("life", "wraps_around.py", Verdict.WA, "1 1 1\n1 0 0\n*\n"),
        ("zoo", "never_reduced.py", Verdict.WA, "11\n"),
    ],
)
def test_a_bundled_wrong_program_gets_its_smallest_input(
    runner, bundled, monkeypatch, slug, name, verdict, smallest
):
    for effort in ("_WHEN_WRONG", "_WHEN_COSTLY"):
        monkeypatch.setattr(explaining, effort, Effort(60_000, 120_000, most_inputs=120))
    monkeypatch.setattr(explaining, "explain_cost", lambda *_: (None, []))
    test_set = bundled(slug)
    (program,) = (s.program for s in test_set.package.solutions if s.program.name.endswith(name))
    source = program.files[program.entry]
    diagnosis = diagnose(runner, test_set, source, "python3", judged(verdict), seed=1)
    assert diagnosis.counterexample.input == smallest
