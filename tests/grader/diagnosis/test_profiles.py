"""Where the time or the memory of a program for the tiny problem goes, and how it grows."""

from dataclasses import replace

import pytest

from pansa_grader.diagnosis.summaries import growth_summary
from pansa_grader.languages.python.hot_lines import find_hot_lines, memory_by_line, time_by_line
from pansa_problems.diagnoses import GrowthPoint, HotLine
from pansa_problems.limits import Limits
from pansa_problems.package import Program
from pansa_problems.verdicts import Verdict

READ = "n = int(input())\nvalues = list(map(int, input().split()))\n"
ENDLESS = "x = 3 ** 5000\nwhile True:\n    y = x * x\n    z = 1\n"
IN_A_THREAD = """import sys, threading
def work(depth):
    if depth:
        return work(depth - 1)
    while True: pass
sys.setrecursionlimit(10 ** 6)
threading.stack_size(256 << 20)
thread = threading.Thread(target=work, args=(5000,))
thread.start()
thread.join()
"""
IN_A_LIBRARY = "import fractions\nx = fractions.Fraction(1, 3)\nwhile x + x:\n    pass\n"
HOARDING = "kept = []\nwhile True:\n    sum(range(300))\n    kept.append([0] * 5000)\n"


def hottest(runner, source, cost, language="python3", time_ms=300, memory_mib=512):
    if language not in runner.sandbox.interpreters:
        pytest.skip(f"install {language}")
    limits = Limits(time_ms, memory_mib * 1024, 1 << 20)
    first, *_ = find_hot_lines(
        runner, Program.from_source(source, language=language), b"", limits, cost
    )
    assert first.share > 0.5
    return first.line


def test_a_submission_that_a_driver_imports_has_hot_lines(runner):
    files = {"main.py": "import answer\n", "answer.py": ENDLESS}
    program = Program("p", files, "answer.py", driver="main.py")
    assert find_hot_lines(runner, program, b"", Limits(300, 1 << 19, 1 << 20), "time")[0].line == 3


def test_what_a_judging_loads_ahead_is_not_loaded_under_the_sampler(runner):
    source = "import sys\nwhile 'fractions' in sys.modules: pass\nimport fractions as f\n"
    assert hottest(runner, source, "time") == 2


@pytest.mark.parametrize(
    ("source", "line"),
    [(ENDLESS, 3), (IN_A_THREAD, 5), (IN_A_LIBRARY, 3), ("x = 1\nsum(range(10 ** 12))\n", 2)],
    ids=["endless loop", "deep in a thread", "in a library", "in one built-in call"],
)
def test_time_goes_to_the_line_at_work(runner, source, line):
    assert hottest(runner, source, "time") == line


def test_waiting_goes_to_the_line_that_waits(runner):
    assert hottest(runner, "import time\ntime.sleep(60)\n", "waiting", time_ms=100) == 2


@pytest.mark.parametrize(
    ("source", "line"),
    [(HOARDING, 4), ("x = 1\ny = [0] * 10 ** 8\n", 2), ("x = 1\ny = [0] * 10 ** 12\n", 2)],
    ids=["bit by bit", "at once", "refused"],
)
def test_memory_goes_to_the_line_that_keeps_it(runner, source, line):
    assert hottest(runner, source, "memory", time_ms=5000, memory_mib=48) == line


def test_pypy_is_sampled_as_far_as_it_allows(runner):
    assert hottest(runner, ENDLESS, "time", "pypy3", time_ms=800) in (2, 3, 4)
    assert hottest(runner, IN_A_THREAD, "time", "pypy3", time_ms=1200) == 5
    assert hottest(runner, HOARDING, "memory", "pypy3", time_ms=5000, memory_mib=200) == 4


def test_a_slow_program_gets_its_growth_beside_the_references(explain, runner, tiny_set):
    source = READ + "for _ in range(n ** 5 if n > 5 else 0): pass\nprint(sum(values))\n"
    profile = explain(source, Verdict.TLE).profile
    assert (profile.measure, profile.size_name) == ("time", "N")
    assert profile.limit == runner.limits(tiny_set, "python3").time_ms
    assert [(p.size, p.stopped) for p in profile.growth] == [(5, False), (10, False), (100, True)]
    assert all(point.reference is not None for point in profile.growth)
    assert profile.hot_lines[0].line == 3
    assert "At N = 100 yours was stopped" in profile.summary.render("en")


def test_a_large_program_gets_its_growth_in_memory(runner, tiny_set, explain, monkeypatch):
    roomy = replace(tiny_set.limits.of("python3"), time_ms=5000)
    monkeypatch.setitem(vars(tiny_set.limits), "base", roomy)
    source = READ + "table = [[0] * n ** 3 for _ in range(n)]\nprint(sum(values))\n"
    profile = explain(source, Verdict.MLE).profile
    assert (profile.measure, profile.limit) == ("memory", roomy.memory_kib)
    last = profile.growth[-1]
    assert (last.size, last.stopped) == (100, True)
    assert last.reference < profile.limit <= last.yours
    assert profile.hot_lines[0].line == 3


def test_a_loop_that_hangs_only_on_a_small_input_is_sampled_there(explain):
    profile = explain(READ + "while n == 1: pass\nprint(sum(values))\n", Verdict.TLE).profile
    assert not any(point.stopped for point in profile.growth)
    assert profile.hot_lines[0].line == 3


def test_without_a_generator_only_a_sample_can_be_profiled(explain):
    profile = explain(ENDLESS, Verdict.TLE, generator=None).profile
    assert (profile.growth, profile.summary, profile.hot_lines[0].line) == ((), None, 3)
    assert explain(READ + "print(sum(values))", Verdict.TLE, generator=None).profile is None


def test_forged_reports_give_only_real_lines_and_sound_shares():
    stack = b'Stack (most recent call first):\n  File "<profiled>", line %d in f\n'
    assert time_by_line((stack % 31337 + stack % 0 + stack % 2) * 20, 3) == (HotLine(2, 1.0),)
    assert time_by_line(stack % 2, 3) == ()
    report = b"Allocated 999999999999 KiB at line 31337\nAllocated 9000 KiB at line 1\n"
    assert memory_by_line(report, 3, 0) == (HotLine(1, 1.0),)


def test_a_sample_with_no_line_is_not_charged_to_the_caller():
    stack = (
        b'Stack (most recent call first):\n  File "<profiled>", line %s in main\n'
        b'  File "<profiled>", line 9 in <module>\n'
    )
    assert time_by_line((stack % b"4" + stack % b"???") * 20, 9) == (HotLine(4, 1.0),)


def test_the_summary_gives_ratios_between_finished_runs_alone():
    growth = [GrowthPoint(10, 20, 10), GrowthPoint(20, 1000, 140), GrowthPoint(35, 3000, 900, True)]
    summary = growth_summary("time", growth, "N")
    assert str(summary) == (
        "From N = 10 to 20 yours took 50 times as long. For the reference the factor was 14. "
        "At N = 35 yours was stopped unfinished, having used 3,000\xa0ms of CPU time. "
        "The reference used 900\xa0ms of CPU time."
    )
    assert "50배" in summary.render("ko")


def test_the_summary_makes_no_ratio_of_noise():
    summary = growth_summary("time", [GrowthPoint(10, 2, 1), GrowthPoint(20, 900, 3)], "N")
    assert str(summary) == (
        "At N = 20 yours used 900\xa0ms of CPU time. The reference used 3\xa0ms of CPU time."
    )
