"""One learner's submissions to one problem, each as a diff from the one before it."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from pydantic import Field
from sqlalchemy import select, true

from pansa_service.access.enrolment import in_any_of
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import own_submissions
from pansa_service.comments.reading import find_inspected
from pansa_service.service import Service
from pansa_service.storage.models import Submission
from pansa_service.stuck.diffs import Diff, diff_of
from pansa_service.submissions.views import SUMMARY_COLUMNS, SubmissionSummary, summary_of
from pansa_service.views import Page, page_of

PAGE_SIZE = 20


class AttemptView(SubmissionSummary):
    previous: int | None = Field(description="The submission before it; null for the first")
    diff: Diff


def list_attempts(
    service: Service, viewer: Viewer, submission_id: int, *, cursor: int | None = None
) -> Page[AttemptView]:
    """All by that submission's sender to its problem that the viewer may inspect, newest first."""
    with service.database.read() as session:
        named = find_inspected(service, session, viewer, submission_id)
        inspected = own_submissions(viewer) | in_any_of(viewer.staffed_rounds)
        query = select(*SUMMARY_COLUMNS, Submission.source).where(
            Submission.user_id == named.user_id,
            Submission.problem_id == named.problem_id,
            true() if viewer.is_admin else inspected,
            Submission.id < cursor if cursor else true(),
        )
        query = query.order_by(Submission.id.desc()).limit(PAGE_SIZE + 1)
        rows: Sequence[Any] = session.execute(query).all()
    page = page_of(rows, PAGE_SIZE, lambda row: row.id)
    items = [
        AttemptView(
            **dict(summary_of(viewer, row)),
            previous=before.id if before else None,
            diff=diff_of(before.source if before else "", row.source),
        )
        for row, before in zip_longest(page.items, rows[1:])
    ]
    return Page(items=items, next=page.next)
