from dataclasses import asdict, replace
from json import dumps

import pytest

from pansa_grader.excerpts import end_of, start_of
from pansa_grader.languages.python.tracing import recording
from pansa_grader.languages.python.tracing.report import BadReport, read_report
from pansa_grader.languages.toolkit import ConfirmedRun
from pansa_problems.limits import Limits
from pansa_problems.package import Program

LIMITS = Limits(time_ms=5000, memory_kib=256 * 1024, output_bytes=1 << 20)


@pytest.fixture
def trace(runner):
    """Makes an ordinary run, then traces it. `changes` falsify the ordinary run."""
    patient = replace(runner, time_factor=10)

    def trace(source, stdin="", language="python3", calls=False, **changes):
        if language not in runner.sandbox.interpreters:
            pytest.skip(f"Install {language}.")
        program = replace(Program.from_source(source, language=language), calls=calls)
        with runner.sandbox.open(program) as box:
            facts = box.run(stdin.encode(), LIMITS)
        output = start_of(facts.stdout).removesuffix("\n" if calls else "")
        run = ConfirmedRun(stdin, output, end_of(facts.stderr), facts.status != 0)
        return recording.record(patient, program, LIMITS, replace(run, **changes))

    return trace


def values(trace, step, frame=0):
    found = (trace.variables[place] for place in step.stack[frame].variables)
    return {variable.name: variable.value for variable in found}


@pytest.mark.parametrize("language", ["python3", "pypy3"])
def test_steps_have_lines_values_calls_and_the_output_so_far(trace, language):
    source = (
        "def twice(x):\n    return 2 * x\nn = int(input())\nprint('가', end='')\nprint(twice(n))\n"
    )
    found = trace(source, "4\n", language)
    assert [
        (s.event, [f.line for f in s.stack], found.output[: s.printed]) for s in found.steps
    ] == [
        ("line", [1], ""),
        ("line", [3], ""),
        ("line", [4], ""),
        ("line", [5], "가"),
        ("line", [2, 5], "가"),
        ("return", [2, 5], "가"),
        ("end", [5], "가8\n"),
    ]
    back = found.steps[5]
    assert (back.value, values(found, back), values(found, back, 1)) == (
        "8",
        {"x": "4"},
        {"n": "4"},
    )
    assert found.cut is None


TRAPS = """\
import os
from collections import OrderedDict, defaultdict, deque
armed = False
def trap(*_):
    if armed: os._exit(3)
    return 1
class Meta(type):
    __eq__ = __hash__ = __repr__ = __subclasscheck__ = trap
    __name__ = property(trap)
class Node(metaclass=Meta):
    __repr__ = __str__ = __getattr__ = __len__ = __hash__ = __bool__ = trap
    __class__ = size = property(trap)
class Row(list):
    __iter__ = __len__ = __repr__ = __getitem__ = trap
class Count(int):
    __repr__ = __format__ = bit_length = trap
class Point:
    __slots__ = "x", "y"
node, point = Node(), Point()
node.next, point.x = node, {1}
row, count, keyed = Row([(1,)]), Count(7), OrderedDict({node: 1})
order = OrderedDict(a=1, b=2); order.move_to_end("a")
rest, lazy, queue = iter([5, 6]), defaultdict(list), deque("a")
long, huge, text = [0] * 10**5, 1 << 9999, "a\\tb\\n\\ud800"
armed = True
import builtins; builtins.repr = builtins.len = trap
print(next(rest))
armed = False
"""


def test_showing_values_runs_none_of_the_programs_code(trace):
    found = trace(TRAPS)
    shown = values(found, found.steps[-1])
    assert len(long := shown.pop("long")) == 200 and long.endswith("…")
    assert found.output == "5\n"
    assert shown == {
        "armed": "False",
        "node": "Node(next=…)",
        "point": "Point(x={1})",
        "row": "Row([(1,)])",
        "count": "7",
        "keyed": "<OrderedDict>",
        "order": "OrderedDict({'b': 2, 'a': 1})",
        "rest": "<list_iterator>",
        "lazy": "defaultdict({})",
        "queue": "deque(['a'])",
        "huge": "<int of 10000 bits>",
        "text": r"'a\tb\n\ud800'",
    }


@pytest.mark.parametrize(("turns", "keeps_last_steps"), [(2000, True), (200_000, False)])
def test_a_long_run_keeps_its_start_and_its_crash(trace, turns, keeps_last_steps):
    found = trace(f"a = [1]\nfor i in range({turns}):\n    pass\nprint(a[i])\n")
    last = found.steps[-1]
    assert (found.cut, found.steps[0].stack[0].line) == ("middle", 1)
    assert len(found.steps) <= recording.MOST_STEPS
    assert sum(step.after_gap for step in found.steps) in (1, 2)
    assert (last.event, last.stack[0].line) == ("crash", 4)
    assert last.value == "IndexError('list index out of range')"
    assert values(found, last) == {"a": "[1]", "i": str(turns - 1)}
    assert last.after_gap is not keeps_last_steps


def test_wide_steps_are_cut_to_a_size(trace):
    source = (
        "for i in range(200):\n    globals().update({f'v{k}': [i, k] * 50 for k in range(40)})\n"
    )
    found = trace(source)
    assert len(dumps(asdict(found), ensure_ascii=False)) < 1.2 * recording.MOST_BYTES
    assert found.cut == "middle" and found.steps[-1].stack[0].variables_left_out > 0
    assert values(found, found.steps[-1])["i"] == "199"


def test_endless_recursion_ends_in_its_error_with_the_innermost_calls(trace):
    last = trace("def f(n):\n    return f(n + 1)\nf(0)\n").steps[-1]
    assert last.value.startswith("RecursionError(") and last.frames_left_out > 900
    assert {(frame.function, frame.line) for frame in last.stack} == {("f", 2)}


def test_an_exception_that_passes_through_a_function_is_no_return(trace):
    source = "def f():\n    try:\n        1 / 0\n    finally:\n        x = 1\n"
    source += "try:\n    f()\nexcept:\n    exit()\n"
    assert {step.event for step in trace(source).steps} == {"line", "end"}


def test_a_thread_is_followed_until_it_ends(trace):
    source = "import threading\ndef main():\n    n = 3\n    print(n)\n"
    source += "threading.Thread(target=main).start()\n"
    found = trace(source)
    assert [s.stack[0].line for s in found.steps if s.stack[0].function == "main"] == [3, 4, 4]
    assert (found.steps[-1].event, found.steps[-1].printed) == ("end", 2)


def test_a_function_exercise_is_traced_from_its_call(trace):
    source = "def first(items):\n    print('at', items)\n    return items[0]\n"
    found = trace(source, "first([7])", calls=True)
    assert [(s.event, s.value) for s in found.steps] == [*[("line", None)] * 2, ("return", "7")]
    assert found.output == "at [7]\n"
    crashed = trace(source, "first([])", calls=True)
    assert (crashed.steps[-1].event, crashed.output) == ("crash", "at []\n")


@pytest.mark.parametrize(
    "source",
    [
        "import os\nprint(os.urandom(16))\n",
        "import sys\nif sys.gettrace():\n    1 / 0\n",
        "import sys\nif sys.gettrace():\n    1 / 0\n1 / 0\n",
    ],
)
def test_a_run_that_goes_another_way_has_no_trace(trace, source):
    assert trace(source) is None


@pytest.mark.parametrize(
    "record",
    [
        "line\t1\t1\t",
        "line\t1\t1\t\nf\t3\t0",
        "line\t1\t1\t\nf\t0\t0",
        "jump\t1\t1\t\nf\t1\t0",
        "line\t1\t1\t\nf\t1\t0\nf\t1\t0",
        "line\t1\t1\t\nf\t1\t0\tx",
        "line\t1\t1\t\nf\t1\t0\tx\t\0",
        "line\t1\t1\t\nf\t1\t0\tx\t" + "1" * 500,
        "line\t1\t1\t\nf\t1\t0@@",
        "gap@@@@" * 3000 + "gap",
    ],
    ids=range(10),
)
def test_a_forged_report_is_refused(record):
    assert read_report(b"@@line\t1\t1\t\nf\t2\t0\tx\t1@@", "@@", 2).steps
    with pytest.raises(BadReport):
        read_report(f"@@{record}@@".encode(), "@@", 2)
