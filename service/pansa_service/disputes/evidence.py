"""A test, its answer and learners' outputs, cut down to what a disagreement keeps of them."""

import codecs
from collections.abc import Iterable

from pansa_problems.reports import Disagreement, Side
from pansa_problems.testsets import TestSet

_KEPT_INPUT_BYTES = 64 << 10
_KEPT_OUTPUT_BYTES = 2 << 10  # one is kept for many a wrong submission


def stored_answer(test_set: TestSet, index: int) -> str | None:
    """The path of the test's answer in the package, or None if the reference gave it."""
    name, package = test_set.tests[index].name, test_set.package
    plan = next((plan for plan in package.tests if plan.name == name), None)
    return plan.answer_path if plan else None


def reference_name(test_set: TestSet) -> str:
    return test_set.package.reference.name if test_set.package.reference else ""


def on_test(test_set: TestSet, index: int, others: Iterable[Side] = ()) -> Disagreement:
    test = test_set.tests[index]
    data, source = test_set.data[test.input_hash], stored_answer(test_set, index)
    grading = Side(source or reference_name(test_set), kept(test_set.data[test.answer_hash]))
    is_cut = len(data) > _KEPT_INPUT_BYTES
    return Disagreement(kept(data, _KEPT_INPUT_BYTES), (grading, *others), is_cut)


def kept(data: bytes, most_bytes: int = _KEPT_OUTPUT_BYTES) -> str:
    """The start, as text that any database can hold."""
    is_whole = len(data) <= most_bytes
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    text = decoder.decode(data[:most_bytes], final=is_whole).replace("\0", "\ufffd")
    return text if is_whole else f"{text}…"
