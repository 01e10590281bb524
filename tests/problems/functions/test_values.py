"""How values are written, drawn and compared."""

from collections import Counter, OrderedDict, namedtuple
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pansa_problems.functions.comparing import first_wrong
from pansa_problems.functions.exercise import read_exercise
from pansa_problems.functions.portable.boundaries import boundary_arguments
from pansa_problems.functions.portable.drawing import Drawing
from pansa_problems.functions.portable.reading import read_value
from pansa_problems.functions.portable.writing import write_value

SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()
VALUES = st.recursive(
    SCALARS | st.sets(SCALARS),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(SCALARS, inner),
    max_leaves=8,
)
NAN = float("nan")


class Agreeable(list):
    def __eq__(self, other):
        return True

    def __repr__(self):
        return "[1]"

    def __iter__(self):
        return iter([1])


def function(parameters="", returns="int"):
    return read_exercise(f'"""Words."""\ndef f({parameters}) -> {returns}: ...').functions[0]


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(VALUES)
def test_a_value_is_written_on_one_line_and_read_back(value):
    text = write_value(value)
    assert "\n" not in text
    assert read_value(text) == value and write_value(read_value(text)) == text


@pytest.mark.parametrize(
    ("kind", "expected", "actual", "is_equal"),
    [
        ("bool", True, 1, False),
        ("int", 1, True, False),
        ("list[int | bool]", [1], [True], False),
        ("int", 2, 2.0, False),
        ("float", 2.0, 2, True),
        ("float", 0, 1e-17, True),
        ("float", 0.3, 0.1 + 0.2, True),
        ("float", 1e9, 1e9 + 100, True),
        pytest.param("float", 1e300, 10**300, True, id="written-out"),
        ("float", 0.3, 0.30001, False),
        ("float", NAN, NAN, True),
        ("float", 1.0, NAN, False),
        ("float", float("inf"), 1e308, False),
        ("list[int]", [1], (1,), False),
        ("list[int]", [1, 2], [2, 1], False),
        ("list[int]", [1], Agreeable(), False),
        ("list[int]", [1], iter([1]), False),
        ("tuple[int, int]", (1, 2), namedtuple("Point", "x y")(1, 2), True),
        ("set[int]", {8, 0}, frozenset([0, 8]), True),
        ("dict[str, int]", {"a": 2, "b": 1}, Counter("baa"), True),
        ("dict[str, float]", {"a": 0.3, "b": 1}, OrderedDict(b=1.0, a=0.1 + 0.2), True),
        ("dict[str, int]", {"a": 2}, {"b": 2}, False),
        ("str", "a", "a ", False),
        ("int | None", None, 0, False),
        pytest.param("int", 10**5000, 10**5000 + 1, False, id="long"),
    ],
)
def test_what_counts_as_equal(kind, expected, actual, is_equal):
    answer, output = (f"{write_value(value)}\n".encode() for value in (expected, actual))
    assert (first_wrong([function(returns=kind)], b"f()\n", answer, output) is None) == is_equal


@pytest.mark.parametrize(
    "output", [b"", b"1", b"\xff\n", b"\n1\n", b"0+1\n", b"(" * 9999 + b"\n"], ids=len
)
def test_an_output_that_is_no_value_is_wrong(output):
    assert first_wrong([function()], b"f()\n", b"1\n", output)


def test_a_list_that_holds_itself_is_written():
    endless = []
    endless.append(endless)
    assert write_value(endless) == "[...]"


@pytest.mark.parametrize(
    "parameters",
    [
        "",
        "a: Annotated[int, range(5, 500, 5)], b: Annotated[float, range(-3, 0)], c: bool | None",
        "a: dict[str, list[tuple[int, Literal['x', 2]]]]",
        "a: Annotated[set[int], range(5, 8)], b: Annotated[str, '가나', range(4, 5)]",
        "a: Annotated[dict[int, bool], range(6, 9)]",
    ],
)
def test_boundary_and_random_arguments_keep_their_bounds(parameters):
    taking, random = function(parameters), Random(0)
    edges = boundary_arguments(taking.kinds, [7, "x"])
    assert edges and all(map(taking.takes, edges))
    drawings = (Drawing(random, 6, [7, "x"], is_largest=False, is_full=False) for _ in range(40))
    assert sum(taking.takes(drawing.arguments(taking.kinds)) for drawing in drawings) >= 20


def test_boundaries_start_with_the_simplest_and_hold_the_ends_and_the_landmarks():
    found = boundary_arguments(function("a: list[int]").kinds, [42])
    assert found[:2] == [([],), ([0],)]
    assert all(([number],) in found for number in (-100, 100, 41, 42, 43))
    few = boundary_arguments(function("a: Annotated[int, range(101)]").kinds, [])
    assert few == [(number,) for number in range(101)]
