import pytest

from pansa_grader.diagnosis.deviations import deviation_of_call, deviation_of_output
from pansa_problems.functions.packaging import function_package
from pansa_problems.reader import read_package

EXERCISE = '''"""Without repeats.

>>> unique([1, 1])
[1]
"""
def unique(items: list[int]) -> list[int]:
    return list(dict.fromkeys(items))
'''


@pytest.mark.parametrize(
    ("output", "deviation"),
    [
        ("2\n1 2", "order"),
        ("1 2", "missing"),
        ("1 1 1", "missing"),
        ("", "missing"),
        ("Answer: 1 2 2", "extra"),
        ("1 2 3", None),
        ("1\n2\n2", None),
        ("1 " * 40_000, None),
    ],
    ids=lambda it: it and it[:16],
)
def test_an_output_deviates_by_its_words(output, deviation):
    assert deviation_of_output(b"1 2 2\n", output.encode()) == deviation


def test_a_call_deviates_by_its_items_or_its_type():
    functions = read_package(function_package(EXERCISE)).functions
    deviations = {
        "[2, 1]": "order",
        "[1]": "missing",
        "[1, 1, 2]": "extra",
        "(1, 2)": "type",
        "[[1], [2]]": "type",
        "<generator object>": "type",
        "None": None,
        "[1, 3]": None,
        "[" * 5000: None,
    }
    call, answer = b"unique([1, 1, 2])\n", b"[1, 2]\n"
    for value, deviation in deviations.items():
        assert deviation_of_call(functions, call, answer, f"{value}\n".encode()) == deviation
    assert deviation_of_call(functions, call * 2, answer * 2, b"[2, 1]\n" * 2) is None
