"""What a problem's tests can tell: where they come from, their size, and who confirms the answers.

It is worked out from what every built test set stores, so it holds for sets of any release.
"""

from enum import StrEnum
from functools import lru_cache

from sqlalchemy import case, func, select

from pansa_problems.messages import Message, joined, message
from pansa_problems.messages.documents import Text
from pansa_problems.package import SAMPLE, Package
from pansa_problems.reports import Report
from pansa_problems.verdicts import Verdict
from pansa_service.service import Service
from pansa_service.storage.blobs import PIECE_BYTES, Pruned
from pansa_service.storage.models import Blob, Revision, TestRow, TestSetRow
from pansa_service.views import View

SMALL_BYTES = 4 << 10
_KIB, _MIB = 1 << 10, 1 << 20
_SIZE_STEP = 4  # a size is rounded up to 1 KiB times a power of this, so that it names no test


class Provenance(StrEnum):
    JURY = "jury"  # some hidden tests are files from the problem's authors
    GENERATED = "generated"
    CONTRIBUTED = "contributed"  # some are files, but the package has no jury behind it


class Assurance(View):
    origin: Provenance
    input_bytes_at_most: int | None  # this and the next are null until the tests are built
    confirmed: bool | None  # a second solution was seen to give the same answers
    small: bool  # the inputs are small, and none was made to check speed
    bundled: bool  # the problem came with Pansa
    summary: Text


def assurance_of_planned(package: Package) -> Assurance:
    origin = _origin(package)
    later = message("How large they are will be known once they are built.")
    return Assurance(
        origin=origin,
        input_bytes_at_most=None,
        confirmed=None,
        small=False,
        bundled=False,
        summary=joined([_origin_in_words(origin, package), later]),
    )


@lru_cache(256)
def assurance_of(service: Service, test_set_id: int) -> Assurance:
    """Of a set that was built. Raises Pruned if its tests are gone."""
    package = service.library.test_set(test_set_id).package
    size = case((Blob.pieces > 0, Blob.pieces * PIECE_BYTES), else_=func.length(Blob.data))
    largest = select(func.max(size)).join(TestRow, TestRow.input_hash == Blob.hash)
    about = select(TestSetRow.report, Revision.bundled).join(Revision)
    with service.database.read() as session:
        largest_bytes = session.scalar(largest.where(TestRow.test_set_id == test_set_id))
        if largest_bytes is None:
            raise Pruned(test_set_id)
        report, bundled = session.execute(about.where(TestSetRow.id == test_set_id)).one()
    origin, bound = _origin(package), _rounded_up(largest_bytes)
    confirmed = _is_confirmed(package, report)
    small = bound <= SMALL_BYTES and not _may_check_speed(package)
    parts = [_origin_in_words(origin, package)]
    if small:
        parts.append(speed_unchecked(bound))
    elif not (package.calls or package.interactive):  # whose files say little of the work
        parts.append(message("No input is larger than %(size)s.", size=_in_units(bound)))
    if not package.interactive:  # the interactor alone says what is right
        parts.append(
            message("A second solution confirms the answers.")
            if confirmed
            else message("No second solution has confirmed the answers here.")
        )
    return Assurance(
        origin=origin,
        input_bytes_at_most=bound,
        confirmed=confirmed,
        small=small,
        bundled=bundled,
        summary=joined(parts),
    )


def speed_note(service: Service, test_set_id: int) -> Message | None:
    """What an AC on this set should add, if anything."""
    try:
        found = assurance_of(service, test_set_id)
    except Pruned:
        return None
    bound = found.input_bytes_at_most
    return speed_unchecked(bound) if found.small and bound else None


def speed_unchecked(bound_bytes: int) -> Message:
    return message(
        "Speed was not checked on large inputs: no test has more than %(size)s of input.",
        size=_in_units(bound_bytes),
    )


def _origin(package: Package) -> Provenance:
    hidden = [test for test in package.tests if test.group != SAMPLE] or package.tests
    if all(test.generator_args is not None for test in hidden):
        return Provenance.GENERATED
    return Provenance.CONTRIBUTED if package.solvers_must_agree else Provenance.JURY


def _origin_in_words(origin: Provenance, package: Package) -> Message:
    if origin == Provenance.JURY:
        return message("The tests include the authors' own data.")
    if origin == Provenance.CONTRIBUTED:
        return message("The tests were contributed or generated, and are not the jury's data.")
    if package.calls:
        return message("The tests are generated calls.")
    if package.solvers_must_agree:
        return message("The tests are generated inputs, not the jury's data.")
    return message("The tests are generated inputs.")


def _may_check_speed(package: Package) -> bool:
    """A few bytes can ask for much work, so a small input alone does not show that none does."""
    if package.calls or package.interactive or _origin(package) == Provenance.JURY:
        return True
    requirements = (it for solution in package.solutions for it in solution.requirements)
    rejects_slow_ones = any(it.required == {Verdict.TLE} for it in requirements)
    return rejects_slow_ones or any(test.heavy for test in package.tests)


def _is_confirmed(package: Package, report: Report | None) -> bool:
    accepted = {solution.program.name for solution in package.solutions if solution.must_pass}
    if package.solvers_must_agree and len(accepted) > 1:  # or the build would have dropped one
        return True
    if report is None:
        return False
    passed = {row.program for row in report.solutions if row.verdict == Verdict.AC}
    return report.cross_checked > 0 or len(passed & accepted) > 1


def _rounded_up(size_bytes: int) -> int:
    bound = _KIB
    while bound < size_bytes:
        bound *= _SIZE_STEP
    return bound


def _in_units(size_bytes: int) -> str:
    return f"{size_bytes // _MIB}\xa0MiB" if size_bytes >= _MIB else f"{size_bytes // _KIB}\xa0KiB"
