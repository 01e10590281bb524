"""One problem's folder in a checkout of the testcase.ac collection, as an ordinary package.

Such a folder has references, generators and a testlib validator, and no statement. Nothing is
compiled or run here, so that thousands of folders can be read in a few minutes.
"""

from pansa_problems.testcase_ac.checkout import (
    is_problem_folder,
    place_of,
    problems_folder,
    shared_files,
    slug_of,
)
from pansa_problems.testcase_ac.packaging import read_problem

__all__ = [
    "is_problem_folder",
    "place_of",
    "problems_folder",
    "read_problem",
    "shared_files",
    "slug_of",
]
