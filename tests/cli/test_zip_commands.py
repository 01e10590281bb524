from pathlib import Path

import pytest

from pansa_problems.files import read_path
from pansa_problems.reader import read_package
from pansa_problems.zips.packaging import Choices
from tests.support.packages import zipped

TESTS = {"input1.txt": "1", "output1.txt": "2", "input2.txt": "21", "output2.txt": "42"}
ASKING = 'print(2 * int(input("Enter n: ")))'


def test_a_zip_of_tests_is_verified_judged_and_imported(pansa, learner):
    Path("twice.zip").write_bytes(zipped(TESTS | {"statement.md": "# Twice\nDouble it."}))
    Path("asking.py").write_text(ASKING)

    assert "shown to everyone: input1.txt" in pansa("problem", "verify", "twice.zip").stdout
    pansa("judge", "twice.zip", "asking.py")
    pansa("problem", "import", "twice.zip")
    pansa("problem", "import", "twice.zip", "--slug", "strict", "--keep-prompts")

    assert learner.judged(ASKING, "twice")["verdict"] == "AC"
    assert learner.judged(ASKING, "strict")["verdict"] == "WA"


def test_a_folder_of_inputs_takes_a_solution_and_flags(pansa, learner):
    Path("twice/in").mkdir(parents=True)
    for number in "123":
        Path(f"twice/in/{number}.txt").write_text(number)
    Path("asking.py").write_text(ASKING)
    assert "no output" in pansa("problem", "import", "twice", status=1).stderr

    flags = ("--solution", "asking.py", "--samples", 2, "--title", "Two", "--time-limit", 0.5)
    shown = pansa("problem", "import", "twice", *flags).stdout

    assert "in/1.txt, in/2.txt" in shown
    assert learner.judged("print(2 * int(input()))", "twice")["verdict"] == "AC"
    assert (
        "not a number" in pansa("problem", "verify", "twice", "--time-limit=nan", status=2).stderr
    )


def test_a_package_refuses_the_flags_for_loose_tests(pansa):
    pansa("problem", "new", "profit")
    refused = pansa("problem", "import", "profit", "--title", "Other", status=1)
    assert "has settings of its own" in refused.stderr


@pytest.mark.parametrize(
    ("more", "choices", "expected"),
    [
        ({}, Choices(), ("twice", 2000, 256)),
        ({"config.yaml": "time: 3s", "statement.md": "# 둘\n두 배"}, Choices(), ("둘", 3000, 256)),
        (
            {"config.yaml": "time: 3s", "statement.md": "# A\nB"},
            Choices("C", 500, 64),
            ("C", 500, 64),
        ),
    ],
)
def test_a_flag_comes_before_the_zip_and_the_zip_before_a_default(
    tmp_path, more, choices, expected
):
    (tmp_path / "twice.zip").write_bytes(zipped(TESTS | more))
    package = read_package(read_path(tmp_path / "twice.zip", choices=choices))
    assert (*package.titles.values(), package.time_limit_ms, package.memory_kib >> 10) == expected
