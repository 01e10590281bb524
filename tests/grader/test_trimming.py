"""A package with `trim_outputs` has a checker that was written for a judge that trims them."""

from dataclasses import replace

import pytest

from pansa_grader.tools import Case, ProblemTools
from pansa_problems.package import Program
from pansa_problems.verdicts import Verdict
from tests.support.packages import package

STRICT = (
    "import sys\n"
    "output, answer = sys.stdin.buffer.read(), open(sys.argv[2], 'rb').read()\n"
    "exit(42 if output == answer == b' 1  2\\n\\n3' else 43)"
)


@pytest.mark.parametrize(("trims", "verdict"), [(True, Verdict.AC), (False, Verdict.WA)])
def test_only_white_space_at_the_ends_is_kept_from_the_checker(runner, trims, verdict):
    checker = Program.from_source(STRICT, "output_validator")
    checked = replace(package(), output_validator=checker, trim_outputs=trims)
    case = Case(b"", b" 1  2 \n\n3 \n", ())

    with ProblemTools(runner, checked) as tools:
        assert tools.check(b" 1  2\t\r\n \n3\n\n", case).verdict is verdict
