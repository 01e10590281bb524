"""Interactive problems: every order in which a program and its interactor can end."""

import os
from dataclasses import replace

import pytest

from pansa_grader.building import build_test_set
from pansa_grader.diagnosis import diagnose
from pansa_grader.diagnosis.trials import try_inputs
from pansa_grader.evaluation import evaluate
from pansa_grader.judge import judge
from pansa_grader.runner import Runner
from pansa_grader.sandbox import conversation
from pansa_grader.sandbox.transcript import KEPT_TURNS, TURN_BYTES, Transcript
from pansa_grader.tools import Case, ProblemTools
from pansa_problems.diagnoses import NO_NEW_INPUTS, lacks, why_no_hunt
from pansa_problems.dialogues import Turn
from pansa_problems.export import export_package
from pansa_problems.files import read_archive
from pansa_problems.limits import Limits
from pansa_problems.reader import read_package
from pansa_problems.reports import Checks
from pansa_problems.statements import samples
from tests.support.dialogues import BISECTING, guessing_files

LIMITS = Limits(time_ms=150, memory_kib=128 << 10, output_bytes=1 << 20)
# Each side runs the code that it is given, so that two boxes serve every case.
OBEYING_JUDGE = "import os, sys, time\nexec(open(sys.argv[1]).read())"
OBEYING_PROGRAM = "import os, sys, time\nexec(eval(input()))"
SPIN = "\nwhile time.process_time() < {}: pass\n".format
FOREVER = SPIN(99)
ASK = "print('?', flush=True); "

TESTLIB_INTERACTOR = """import sys
print(open(sys.argv[1]).read().strip(), flush=True)
word = sys.stdin.readline().strip()
open(sys.argv[2], "w").write(word)
sys.exit({"wrong": 1, "": 2, "fail": 3}.get(word, 0))
"""


@pytest.fixture(scope="module")
def talk(runner):
    package = read_package(guessing_files({"output_validator/guess.py": OBEYING_JUDGE}))
    program = package.submission(OBEYING_PROGRAM, "python3")
    with ProblemTools(runner, package) as tools, runner.sandbox.open(program) as box:

        def talk(judge_code, program_code, limits=LIMITS, judges_ms=60_000):
            tools.checker_limits = replace(tools.checker_limits, time_ms=judges_ms)
            script = f"print({repr(program_code)!r}, flush=True)\n{judge_code}"
            case = Case(script.encode(), b"", ())
            return evaluate(box, case, limits, tools, manner=Runner.run_once, tolerant=True)

        yield talk


def built(runner, files, checks=Checks.FULL, **options):
    return build_test_set(runner, read_package(files), 1, checks=checks, **options)


@pytest.fixture(scope="module")
def guessing(runner):
    build = built(runner, guessing_files())
    assert build.report.findings == ()
    return build.test_set


READS_THEN_REJECTS = "sys.stdin.readline(); exit(43)"
READS_THEN_ACCEPTS = "sys.stdin.readline(); exit(42)"
ENDINGS = {
    "both end well": (READS_THEN_ACCEPTS, ASK, "AC"),
    "the judge accepts at the end of the output": ("sys.stdin.read(); exit(42)", ASK, "AC"),
    "the program reads to the end of its input": ("exit(42)", "sys.stdin.read()", "AC"),
    "the program writes after being accepted": ("exit(42)", "sys.stdin.read();" + ASK * 3, "AC"),
    "the judge writes after the program's end": (
        "sys.stdin.read(); print('x' * 3_000_000); exit(42)",
        "",
        "AC",
    ),
    "both write more than a pipe holds": (
        "print('x' * 300_000, flush=True); exit(42 + (len(input()) != 300_000))",
        "print('y' * 300_000, flush=True); assert len(input()) == 300_000",
        "AC",
    ),
    "rejected, and then out of input": (READS_THEN_REJECTS, ASK + "input()", "WA"),
    "rejected, and then still writing": (READS_THEN_REJECTS, "while True: " + ASK, "WA"),
    "rejected, and then looping": (READS_THEN_REJECTS, ASK + FOREVER, "WA"),
    "crashes on the judge's last word": (
        "input(); print(-1, flush=True)" + SPIN(0.1) + "exit(43)",
        ASK + "assert input() != '-1'",
        "WA",
    ),
    "crashes before a slow judge has read its wrong line": (
        SPIN(0.1) + READS_THEN_REJECTS,
        ASK + "1 / 0",
        "WA",
    ),
    "runs out of time before a slow judge has read its wrong line": (
        SPIN(0.3) + READS_THEN_REJECTS,
        ASK + FOREVER,
        "WA",
    ),
    "ends too soon": (READS_THEN_REJECTS, "", "WA"),
    "crashes first": (READS_THEN_REJECTS, "1 / 0", "RE"),
    "crashes within a line": (READS_THEN_REJECTS, "print('?', end=''); 1 / 0", "RE"),
    "closes its output and then crashes": (
        READS_THEN_REJECTS,
        "os.close(1); time.sleep(0.1); os.abort()",
        "RE",
    ),
    "crashes first, which would crash the judge": ("input(); exit(42)", "exit(3)", "RE"),
    "loops first": (READS_THEN_REJECTS, FOREVER, "TLE"),
    "sleeps first": (READS_THEN_REJECTS, "time.sleep(99)", "TLE"),
    "runs out of memory first": (READS_THEN_REJECTS, "raise MemoryError", "MLE"),
    "accepted, and then exits with 1": (READS_THEN_ACCEPTS, ASK + "exit(1)", "RE"),
    "accepted, and then out of input": (READS_THEN_ACCEPTS, ASK + "input()", "RE"),
    "accepted, and then looping": (READS_THEN_ACCEPTS, ASK + FOREVER, "TLE"),
    "accepted, and then asleep": (READS_THEN_ACCEPTS, ASK + "time.sleep(99)", "TLE"),
    "floods a judge that reads": ("sys.stdin.read(); exit(43)", "while 1: print('x' * 999)", "OLE"),
    "floods a judge that answers": (
        "for line in sys.stdin: print(line * 3, flush=True)",
        "while 1: print('x' * 999)",
        "OLE",
    ),
    "floods after being accepted": ("exit(42)", "while 1: print('x' * 999)", "OLE"),
    "the judge crashes": ("input(); 1 / 0", ASK + "input()", "JE"),
    "the judge exits with 0": ("input()", ASK, "JE"),
    "the judge crashes at the end of the output": ("input(); exit(42)", "", "JE"),
}


@pytest.mark.parametrize(("judge_code", "program_code", "verdict"), ENDINGS.values(), ids=ENDINGS)
def test_the_verdict_is_right_whichever_side_ends_first(talk, judge_code, program_code, verdict):
    is_timed = verdict == "TLE" or FOREVER in program_code
    limits = LIMITS if is_timed else replace(LIMITS, time_ms=5000)
    found = talk(judge_code, program_code, limits)
    assert found.verdict == verdict
    assert (found.facts.cpu_ms > limits.time_ms) <= (verdict == "TLE")


def test_two_that_wait_for_each_other_are_stopped_long_before_the_limit(talk):
    found = talk(
        READS_THEN_ACCEPTS, "print('?'); sys.stdin.readline()", replace(LIMITS, time_ms=30_000)
    )
    assert found.verdict == "TLE"
    assert found.facts.wall_ms < 30_000


@pytest.mark.parametrize("delay", [SPIN(0.9), "\ntime.sleep(0.9)\n"], ids=["works", "sleeps"])
def test_waiting_for_a_slow_judge_is_not_held_against_the_program(talk, sandbox, delay):
    if "sleep" in delay and os.geteuid() and "bubblewrap" not in sandbox.layers:
        pytest.skip("here the kernel does not tell a judge that sleeps from one that reads")
    found = talk(f"input(){delay}print(flush=True); exit(42)", ASK + "input()")
    assert found.verdict == "AC"
    assert found.facts.wall_ms < LIMITS.time_ms


THINKS_AND_ANSWERS = "for line in sys.stdin: sum(range(200_000)); print(flush=True)"


@pytest.mark.parametrize(
    ("judge_code", "verdict"), [(THINKS_AND_ANSWERS, "TLE"), ("input()" + FOREVER, "JE")]
)
def test_a_judge_that_runs_out_of_time_is_at_fault_only_if_it_is_no_longer_asked(
    talk, judge_code, verdict
):
    limits = replace(LIMITS, time_ms=5000)
    assert talk(judge_code, f"while True: {ASK} input()", limits, judges_ms=400).verdict == verdict


def test_a_judge_need_not_read_all_that_a_failed_program_left(talk, monkeypatch):
    monkeypatch.setattr(conversation, "_BACKLOG_MS", 100)
    found = talk(THINKS_AND_ANSWERS, "while True: print('?\\n' * 999)")
    assert found.verdict == "OLE"
    assert found.facts.conversation.partner.cpu_ms < 60_000


def test_a_transcript_keeps_its_start_and_its_end():
    transcript = Transcript()
    for number in range(500):
        transcript.add("program", b"%d" % number)
        transcript.add("program", b"\n")
        transcript.add("judge", "가".encode() * TURN_BYTES)
    turns = transcript.turns()
    assert (turns[0], turns[-2]) == (Turn("program", "0\n"), Turn("program", "499\n"))
    assert turns[1].text == "가" * (TURN_BYTES // 3) + "…"
    assert len(turns) == 2 * KEPT_TURNS
    assert turns[KEPT_TURNS].skipped == sum(turn.skipped for turn in turns) == 1000 - len(turns)


def test_a_sample_has_a_transcript_and_a_hidden_test_none(runner, guessing):
    sample, hidden = judge(runner, guessing, "input(); print(5, flush=True); input()").tests
    assert sample.transcript == (
        Turn("judge", "go\n"),
        Turn("program", "5\n"),
        Turn("judge", "right\n"),
    )
    assert (hidden.verdict, hidden.transcript, hidden.stdout, hidden.team_message) == (
        "WA",
        *[None] * 3,
    )


def test_a_forgotten_flush_on_a_hidden_test_gets_its_hint_and_no_counterexample(runner, guessing):
    source = "input(); print(5, flush=True)\nif input() != 'right': print(9); open(0).readline()"
    judgement = judge(runner, guessing, source)
    found = diagnose(runner, guessing, source, "python3", judgement, seed=1)
    assert [test.verdict for test in judgement.tests] == ["AC", "TLE"]
    assert [hint.code for hint in found.hints] == ["waiting"]
    assert (found.counterexample, found.note) == (None, NO_NEW_INPUTS)
    assert (why_no_hunt(guessing.package), lacks(guessing.package)) == (NO_NEW_INPUTS, ())


def test_a_trial_talks_on_the_samples_and_takes_typed_lines_as_the_judges(runner, guessing):
    (trial,) = try_inputs(runner, guessing, "input(); print('x')", "python3", None)
    assert (trial.verdict, trial.input, trial.stdout) == ("WA", "go\nno\n", "x\n")
    assert (len(trial.transcript), trial.checker_message) == (3, "not found")
    (typed,) = try_inputs(runner, guessing, BISECTING, "python3", b"go\nhigher\nright")
    assert (typed.verdict, typed.stdout, typed.expected) == (None, "10\n15\n", None)


def test_an_export_is_interactive_again(runner, guessing):
    with export_package("guess", guessing) as archive:
        again = built(runner, read_archive(archive), Checks.QUICK).test_set
        assert samples(again) == samples(guessing)
        assert judge(runner, again, BISECTING).verdict == "AC"


def test_an_interactor_that_always_fails_or_accepts_silence_fails_the_build(runner):
    def errors(interactor):
        report = built(runner, guessing_files({"output_validator/guess.py": interactor})).report
        return " ".join(str(f.message) for f in report.findings if f.severity == "error")

    assert "must exit with 42 or 43" in errors("print('go')")
    assert "prints nothing would be accepted" in errors("print('go\\nright'); exit(42)")


def test_an_added_input_is_left_out_with_its_reason(runner):
    build = built(runner, guessing_files(), Checks.QUICK, added=[b"3\n"])
    assert len(build.test_set.tests) == 2
    assert "is interactive" in str(build.report.findings[0].message)


def test_testlibs_interactor_writes_a_file_that_is_then_checked(runner):
    files = {
        "pansa.yaml": "interactor: interactor",
        "interactor/talk.py": TESTLIB_INTERACTOR,
        "output_validator/guess.py": None,
        "submissions/accepted/bisect.py": "print(2 * int(input()))",
        "data/sample/1.ans": "10\n",
        "data/secret/1.ans": "34\n",
    }
    test_set = built(runner, guessing_files(files), Checks.QUICK).test_set
    said = {"2 * int(input())": "AC", "10": "WA", "'wrong'": "WA", "": "PE", "'fail'": "JE"}
    assert {text: judge(runner, test_set, f"print({text})").verdict for text in said} == said


C_JUDGE = """#include <stdio.h>
int main(int argc, char **argv) {
    int secret, guess;
    fscanf(fopen(argv[1], "r"), "%d", &secret);
    printf("%d\\n", secret);
    fflush(stdout);
    return scanf("%d", &guess) == 1 && guess == secret ? 42 : 43;
}"""


def test_compiled_programs_talk_too(runner):
    if "c" not in runner.sandbox.interpreters:
        pytest.skip("gcc is not installed")
    files = {
        "output_validator/guess.py": None,
        "output_validator/judge.c": C_JUDGE,
        "submissions/accepted/bisect.py": "print(input())",
    }
    test_set = built(runner, guessing_files(files), Checks.QUICK).test_set
    # The space in its format waits for more input, which never comes.
    source = """#include <stdio.h>
    int main() { int n; scanf("%d ", &n); printf("%d\\n", n); }"""
    assert judge(runner, test_set, source.replace("%d ", "%d"), "c").verdict == "AC"
    assert judge(runner, test_set, source, "c").verdict == "TLE"
