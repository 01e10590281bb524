"""A course's members, one at a time: finding, adding, changing and removing them."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pansa_problems.messages import message
from pansa_service.access.permissions import ASSIST_COURSE, MANAGE_COURSE, MANAGE_USERS, SITE, may
from pansa_service.access.viewer import Viewer
from pansa_service.accounts.users import find_user
from pansa_service.courses.finding import find_course, find_member, lock_course
from pansa_service.courses.slips import resettable_ids
from pansa_service.errors import Conflict
from pansa_service.names import one_line, search_key
from pansa_service.operations import audit
from pansa_service.service import Service
from pansa_service.storage.models import Course, Member, Role, User
from pansa_service.views import MAX_PAGE_SIZE, Page, View

MAX_DETAIL_LENGTH = 200


class MemberView(View):
    name: str
    role: Role
    display_name: str | None
    student_id: str | None
    email: str | None


class ListedMember(MemberView):
    has_namesake: bool  # another member has the same display name
    has_one_time_password: bool  # they have not chosen their own yet
    may_reset_password: bool  # whether the course's staff may
    disabled: bool


class MemberPage(Page[ListedMember]):
    total: int  # on all pages


@dataclass(frozen=True)
class Details:
    """What the course knows of a member. None leaves a field as it is, and "" empties it."""

    display_name: str | None = None
    student_id: str | None = None
    email: str | None = None


def list_members(
    service: Service,
    viewer: Viewer,
    slug: str,
    *,
    search: str = "",
    cursor: int = 0,
    limit: int = MAX_PAGE_SIZE,
) -> MemberPage:
    """Staff first, then by student number. The cursor counts the members already shown.

    Each word of `search` is part of the login, the name, the student number or the address.
    """
    with service.database.read() as session:
        course = find_course(session, viewer, slug, ASSIST_COURSE)
        members, resettable = members_of(session, course), resettable_ids(session, viewer, course)
    words = [search_key(word) for word in search[:MAX_DETAIL_LENGTH].replace(",", " ").split()]
    found = [member for member in members if _matches(member, words)]
    names = Counter(search_key(member.display_name or "") for member in members)
    items = [
        ListedMember(
            **dict(member_view(member)),
            has_namesake=bool(member.display_name)
            and names[search_key(member.display_name or "")] > 1,
            has_one_time_password=member.user.must_change_password,
            may_reset_password=member.user_id in resettable,
            disabled=member.user.disabled,
        )
        for member in found[cursor : cursor + limit]
    ]
    following = str(cursor + limit) if len(found) > cursor + limit else None
    return MemberPage(items=items, next=following, total=len(found))


def get_member(service: Service, viewer: Viewer, slug: str, name: str) -> MemberView:
    with service.database.read() as session:
        course = find_course(session, viewer, slug, ASSIST_COURSE)
        return member_view(find_member(session, course, name))


def set_member(
    service: Service,
    viewer: Viewer,
    slug: str,
    name: str,
    role: Role,
    details: Details,
    *,
    keep_role: bool = False,
) -> MemberView:
    """Add an existing user, or change a member. `keep_role` refuses to change a member's role."""
    with service.database.write() as session:
        lock_course(session, slug)
        course = find_course(session, viewer, slug, MANAGE_COURSE)
        user = find_user(session, name)
        member = session.get(Member, (course.id, user.id))
        if member and keep_role and member.role != role:
            raise Conflict("%(name)s is in this course already, in another role.", name=user.name)
        if member is None:
            _require_role(viewer, user, role)
            member = Member(course_id=course.id, user=user, role=role)
            session.add(member)
        return _change(session, viewer, course, member, role, details)


def change_member(
    service: Service, viewer: Viewer, slug: str, name: str, role: Role | None, details: Details
) -> MemberView:
    """Unlike `set_member`, this does not bring back one who was removed meanwhile."""
    with service.database.write() as session:
        lock_course(session, slug)
        course = find_course(session, viewer, slug, MANAGE_COURSE)
        return _change(session, viewer, course, find_member(session, course, name), role, details)


def remove_member(service: Service, viewer: Viewer, slug: str, name: str) -> None:
    """Their account and their work stay, and count again if they are added again."""
    with service.database.write() as session:
        lock_course(session, slug)
        course = find_course(session, viewer, slug, MANAGE_COURSE)
        member = find_member(session, course, name)
        _keep_a_teacher(session, member)
        session.delete(member)
        audit.record(session, viewer, "remove member", f"{course.slug}: {member.user.name}")


def require_enrollable(user: User) -> None:
    """A learner's exam would shut a teacher out of their own courses."""
    if user.is_teacher:
        raise Conflict(
            "%(name)s is a teacher, and becomes a learner only by the course's link or through an "
            "administrator.",
            name=user.name,
        )


def set_details(session: Session, course: Course, member: Member, details: Details) -> None:
    """The caller holds the course's lock."""
    what = message("A name, student number or address")
    given = {
        field: one_line(text, what, MAX_DETAIL_LENGTH) or None
        for field, text in vars(details).items()
        if text is not None
    }
    if number := given.get("student_id"):
        given["student_id"] = unicodedata.normalize("NFKC", number)  # full-width digits
    if (number := given.get("student_id")) and number != member.student_id:
        holder = select(Member.user_id).filter_by(course_id=course.id, student_id=number)
        if session.scalar(holder) is not None:
            raise Conflict("Another member has the student number %(number)s.", number=number)
    for field, text in given.items():
        setattr(member, field, text)


def members_of(session: Session, course: Course) -> list[Member]:
    """Staff first, then by student number."""
    roles = list(Role)
    return sorted(
        session.scalars(select(Member).where(Member.course_id == course.id)),
        key=lambda it: (roles.index(it.role), it.student_id or "", it.user.name_key),
    )


def member_view(member: Member) -> MemberView:
    return MemberView(
        name=member.user.name,
        role=member.role,
        display_name=member.display_name,
        student_id=member.student_id,
        email=member.email,
    )


def _change(
    session: Session,
    viewer: Viewer,
    course: Course,
    member: Member,
    role: Role | None,
    details: Details,
) -> MemberView:
    user = member.user
    if role and role != member.role:
        _keep_a_teacher(session, member)
        _require_role(viewer, user, role)
    set_details(session, course, member, details)
    member.role = role or member.role
    # Administrators make teachers. One whom a teacher appoints teaches that course alone.
    if role == Role.TEACHER and may(viewer, MANAGE_USERS, SITE) and not user.is_teacher:
        user.is_teacher = True
        audit.record(session, viewer, "make teacher", user.name)
    audit.record(session, viewer, "set member", f"{course.slug}: {user.name} {member.role}")
    return member_view(member)


def _require_role(viewer: Viewer, user: User, role: Role) -> None:
    """Refuses a role that the viewer may not give to this user."""
    if role == Role.LEARNER and not viewer.is_admin:
        require_enrollable(user)


def _matches(member: Member, words: list[str]) -> bool:
    if not words:
        return True
    fields = (member.user.name, member.display_name, member.student_id, member.email)
    keys = [search_key(field).replace(",", "") for field in fields if field]
    return all(any(word in key for key in keys) for word in words)


def _keep_a_teacher(session: Session, leaving: Member) -> None:
    teachers = select(func.count()).where(
        Member.course_id == leaving.course_id, Member.role == Role.TEACHER
    )
    if leaving.role == Role.TEACHER and session.scalar(teachers) == 1:
        raise Conflict("A course keeps at least one teacher.")
