"""A remedy for slowness is advised only if it was measured, and only if the learner can use it."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from pansa_grader.diagnosis.experiments import speedup_hints
from pansa_grader.sandbox import Ending, RunFacts
from pansa_problems.limits import Limits
from pansa_problems.package import Program

SLOW = RunFacts(Ending.EXITED, 0, cpu_ms=60_000, wall_ms=0, memory_kib=0, stdout=b"7\n", stderr=b"")
STOPPED = replace(SLOW, ending=Ending.CPU_LIMIT, stdout=b"")


def advice(runner, source, slow, offered=None, language="python3"):
    if "pypy3" not in runner.sandbox.interpreters:
        pytest.skip("install pypy3")
    program = Program.from_source(source, language=language)
    subject = SimpleNamespace(runner=runner, program=program, limits=Limits(1, 1 << 20, 1 << 20))
    return speedup_hints(subject, b"7\n", slow, offered)


def test_pypy_is_advised_with_both_times(runner):
    (hint,) = advice(runner, "print(input())", STOPPED, ["python3", "pypy3"])
    assert hint.code == "try-pypy"
    assert "took over 60" in hint.message.render("en")
    assert "이상 걸렸지만" in hint.message.render("ko")


@pytest.mark.parametrize(
    ("source", "slow", "options"),
    [
        ("print(input())", SLOW, {"offered": ["python3"]}),
        ("print(input())", SLOW, {"language": "pypy3"}),
        ("print(input())", replace(SLOW, cpu_ms=50), {}),
        ("print(input())", replace(SLOW, ending=Ending.WALL_LIMIT), {}),
        ("print(8)", SLOW, {}),
        ("1 / 0", STOPPED, {}),
        ("while True: pass", replace(STOPPED, cpu_ms=100), {}),
    ],
    ids=["not offered", "chosen", "quick", "waiting", "other output", "crash", "no quicker"],
)
def test_pypy_is_not_advised_otherwise(runner, source, slow, options):
    assert advice(runner, source, slow, **options) == []
