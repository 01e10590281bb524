"""Explaining failures from samples and fresh inputs. Only `shrink_test` reads a hidden test."""

from pansa_grader.diagnosis.explaining import diagnose
from pansa_grader.diagnosis.exposures import NothingTried, find_exposures
from pansa_grader.diagnosis.hidden_tests import shrink_test
from pansa_grader.diagnosis.trials import try_inputs

__all__ = ["NothingTried", "diagnose", "find_exposures", "shrink_test", "try_inputs"]
