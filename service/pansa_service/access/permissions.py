"""What a viewer may do, for the API, the pages and the commands alike.

Each permission is a rule about a viewer and one kind of resource. An administrator has them all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import select
from sqlalchemy.orm import object_session

from pansa_problems.messages import Message, message
from pansa_service.access.enrolment import in_any_of
from pansa_service.access.viewer import Viewer
from pansa_service.errors import Forbidden, Unauthenticated
from pansa_service.settings import Settings
from pansa_service.storage.models import (
    Comment,
    Course,
    Problem,
    Rejudge,
    Round,
    Run,
    Submission,
    User,
)

R = TypeVar("R")

SITE = None  # the resource of a permission that concerns the whole site
_ADMINISTRATORS = message("Only an administrator may do this.")
_OWNERS = message("Only its owner or an administrator may do this.")
_ANY_TEACHER = message("Only a teacher or an administrator may do this.")
_STAFF = message("Only the staff of the course may do this.")
_TEACHERS = message("Only a teacher of the course may do this.")


@dataclass(frozen=True)
class Permission(Generic[R]):
    rule: Callable[[Viewer, R], bool] = lambda viewer, resource: False
    refusal: Message = _ADMINISTRATORS


def may(viewer: Viewer, permission: Permission[R], resource: R) -> bool:
    return viewer.is_admin or permission.rule(viewer, resource)


def require(viewer: Viewer, permission: Permission[R], resource: R) -> None:
    if not may(viewer, permission, resource):
        require_user(viewer)
        raise Forbidden(permission.refusal)


def require_user(viewer: Viewer) -> int:
    """The id of the viewer's account, for what is done in their own name."""
    if viewer.id is None:
        raise Unauthenticated("Sign in, or send a token, to do this.")
    return viewer.id


def _sent_it(viewer: Viewer, sent: Submission | Run) -> bool:
    return viewer.id == sent.user_id


def _sent_or_staffs(viewer: Viewer, submission: Submission) -> bool:
    """Asks the session that loaded the submission."""
    if _sent_it(viewer, submission):
        return True
    session = object_session(submission)
    if not (viewer.staffed_rounds and session):
        return False
    staffed = select(in_any_of(viewer.staffed_rounds)).select_from(Submission)
    return bool(session.scalar(staffed.where(Submission.id == submission.id)))


def _reads_run(viewer: Viewer, run: Run) -> bool:
    return _sent_it(viewer, run) and (not viewer.sitting or run.round_id in viewer.sitting)


READ_SITE = Permission[Settings](lambda viewer, site: not site.private or viewer.id is not None)
MANAGE_USERS = Permission[None]()
MANAGE_COLLECTIONS = Permission[None]()
WATCH_SITE = Permission[None]()  # the audit log, the workers, the queue and the metrics
REJUDGE_SITE = Permission[None]()  # submissions to all problems at once
MAKE_SITE_ROUND = Permission[None]()  # one that belongs to no course, and is open to all
EXCEED_QUOTAS = Permission[None]()
# Make problems, upload packages, and open the pages for that.
AUTHOR = Permission[None](lambda viewer, _: viewer.is_teacher, _ANY_TEACHER)
MAKE_COURSE = Permission[None](lambda viewer, _: viewer.is_teacher, _ANY_TEACHER)
# Use rejudges and retry judge errors; `regradable_submissions` says on whose work.
REJUDGE = Permission[None](
    lambda viewer, _: viewer.is_teacher or bool(viewer.taught_courses), _ANY_TEACHER
)

# Its words, tests, switches and judge errors.
MANAGE_PROBLEM = Permission[Problem](
    lambda viewer, problem: viewer.is_teacher and problem.owner_id == viewer.id, _OWNERS
)
DECIDE_REJUDGE = Permission[Rejudge](lambda viewer, it: it.teacher_id == viewer.id, _OWNERS)
MAKE_TOKEN = Permission[User](lambda viewer, user: viewer.id == user.id, _OWNERS)
CANCEL_SUBMISSION = Permission[Submission](_sent_it, _OWNERS)
REPORT_ANSWER = Permission[Submission](_sent_it, _OWNERS)
# Its source, its output and its diagnosis.
INSPECT_SUBMISSION = Permission[Submission](_sent_or_staffs, _OWNERS)
# To take a request for help is for the staff who may inspect the submission, not for its sender.
HELP_SENDER = Permission[Submission](
    lambda viewer, it: not _sent_it(viewer, it) and _sent_or_staffs(viewer, it), _STAFF
)
REMOVE_COMMENT = Permission[Comment](lambda viewer, it: it.author_id == viewer.id, _OWNERS)
READ_RUN = Permission[Run](_reads_run, _OWNERS)

# To assist is to read names, sources and scores. To manage is also to change what decides grades.
ASSIST_COURSE = Permission[Course](lambda viewer, it: it.id in viewer.staffed_courses, _STAFF)
MANAGE_COURSE = Permission[Course](lambda viewer, it: it.id in viewer.taught_courses, _TEACHERS)
ASSIST_ROUND = Permission[Round](lambda viewer, it: it.course_id in viewer.staffed_courses, _STAFF)
MANAGE_ROUND = Permission[Round](
    lambda viewer, it: it.course_id in viewer.taught_courses, _TEACHERS
)
