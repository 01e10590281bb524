"""Explaining failures from samples and fresh inputs.

Only `run_failed_test` and `shrink_test` read a hidden test.
"""

from pansa_grader.diagnosis.explaining import diagnose
from pansa_grader.diagnosis.exposures import NothingTried, find_exposures
from pansa_grader.diagnosis.hidden_tests import run_failed_test, shrink_test
from pansa_grader.diagnosis.trials import try_inputs

__all__ = [
    "NothingTried",
    "diagnose",
    "find_exposures",
    "run_failed_test",
    "shrink_test",
    "try_inputs",
]
