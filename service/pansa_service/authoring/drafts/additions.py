"""What one addition to a draft would unlock, so that more of learners' failures are explained."""

from dataclasses import replace
from decimal import Decimal

from pansa_problems.diagnoses import lacks
from pansa_problems.drafting.fields import FUNCTION, HIDDEN_TESTS, SOLUTION
from pansa_problems.messages import Message, message
from pansa_problems.package import Group, Package, Program
from pansa_service.authoring.drafts.state import OpenDraft
from pansa_service.storage.states import HiddenTests

_ALLOW_SHRUNK = message(
    "Choose “Show it, made small” below, so that a failure on a hidden test is shown even "
    "where no sample or new input finds it."
)
_NOT_IN_THE_EDITOR = message(
    "Validators and generators are files of the package: export the problem, add them, and import "
    "it again."
)
_BLANK = Package(
    files={},
    titles={},
    statements={},
    time_limit_ms=None,
    memory_kib=0,
    output_bytes=0,
    root=Group("", max_score=Decimal(0)),
    tests=(),
)


def useful_additions(opened: OpenDraft) -> list[Message]:
    """The most useful first. Nothing would add to a function exercise or an interactive problem."""
    if FUNCTION in opened.fields or (opened.sheet.package is None and not opened.sheet.is_new):
        return []
    package = opened.sheet.package or _BLANK
    if package.interactive:
        return []
    if SOLUTION in opened.changes:
        source = opened.changes[SOLUTION]
        package = replace(package, reference=Program.from_source(source) if source else None)
    missing = lacks(package)
    found = [lack.remedy for lack in missing]
    can_search = package.has_generator and package.reference is not None
    if not can_search and opened.fields[HIDDEN_TESTS] == HiddenTests.SECRET:
        found.insert(0, _ALLOW_SHRUNK)
    if any(lack.code in ("validator", "generator") for lack in missing):
        found.append(_NOT_IN_THE_EDITOR)
    return found
