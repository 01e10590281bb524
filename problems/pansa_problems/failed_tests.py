"""A hidden test that a submission failed, as it is shown to those who may see it.

This is stored as JSON, so a field may be added, with a default, but never renamed or removed.
"""

from dataclasses import dataclass

from pansa_problems.diagnoses import Counterexample


@dataclass(frozen=True, kw_only=True)
class FailedTest(Counterexample):
    """The test, and what the program did when it was run on it again, which may be to pass."""

    number: int  # its place among all tests, counted from 1
    input_bytes: int
    is_cut: bool = False  # `input` is only the start of the test's input
    is_interactive: bool = False  # `input` went to the interactor, and no output is expected
