"""The memory that the stored problems allow, from which a machine's number of slots follows."""

from sqlalchemy import select

from pansa_service.service import Service
from pansa_service.storage.models import Origin, TestSetRow
from pansa_service.storage.states import TestSetStatus


def memory_limits_kib(service: Service) -> dict[str, int]:
    """The most that a program may take on each problem, by slug.

    Those from collections are left out: a few in thousands allow gigabytes that no program uses.
    """
    # Tests that are being built count too: at the first start there are no others.
    in_use = TestSetRow.status.in_((TestSetStatus.ACTIVE, TestSetStatus.BUILDING))
    is_own = TestSetRow.problem_id.not_in(select(Origin.problem_id))
    query = (
        select(TestSetRow).where(in_use, is_own).order_by(TestSetRow.status == TestSetStatus.ACTIVE)
    )
    with service.database.read() as session:
        rows = session.scalars(query)
        return {row.problem.slug: row.limits.most_memory_kib for row in rows if row.limits}
