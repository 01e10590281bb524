"""Tests that repeat another one on a second database, or with one more slow program.

Only `scripts/test --all` runs them, which keeps the usual run shorter.
"""

import re

_REPEATS = re.compile(
    "|".join(
        (
            r"service/test_(accounts|assignments|diagnoses|exams|openapi|problems|testsets"
            r"|visibility|words|blobs)\.py::.*\[.*postgresql",
            r"test_upgrades\.py::(?!test_every_answer).*\[postgresql",
            r"test_backups\.py::(?!test_a_course|test_tables_of_others).*\[postgresql",
            r"test_each_known_approach.*(scatter_from_live_cells|scan_second_rectangles)",
            r"test_each_known_approach.*(padded_prefix_sums|all_big_integers|two_big_integers)",
            r"test_a_failure_that_only_a_hidden_test_shows.*\[postgresql",
            r"test_(a_group_and_its_note_hold|different_results_that_deviate).*\[postgresql",
            r"test_it_resumes_after_sigkill\[no Redis",
        )
    )
)


def is_repeat(item):
    return bool(_REPEATS.search(item.nodeid))
