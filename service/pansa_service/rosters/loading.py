"""Loading a roster into a course, whole or not at all.

A roster makes accounts, and enrols ones that exist. It never changes an existing account, never
shows a password that it did not make, and leaves the course's staff as they are.
"""

import hashlib
import secrets
from collections.abc import Collection
from typing import Literal

from sqlalchemy import delete, insert, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from pansa_problems.messages import Message, joined, message
from pansa_problems.messages.documents import Sentence
from pansa_service.access.permissions import MANAGE_COURSE
from pansa_service.access.viewer import Viewer
from pansa_service.accounts.passwords import OneTimePassword
from pansa_service.accounts.repeats import Once, Repeated
from pansa_service.courses.finding import find_course, lock_course
from pansa_service.courses.members import MemberView, member_view
from pansa_service.errors import Conflict, Invalid
from pansa_service.names import name_key, printable
from pansa_service.operations import audit
from pansa_service.rosters.planning import Match, Plan, plan_roster
from pansa_service.rosters.reading import Roster, RowNote, read_roster
from pansa_service.service import Service
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Course, Member, Role, User
from pansa_service.views import View

_MAX_NAMED_ROWS = 50  # in a refusal; a preview names them all

Passwords = dict[str, OneTimePassword]  # by the key of a login
# "new" gets an account, and "added" has one. The others are members already.
Status = Literal["new", "added", "changed", "known", "staff"]


class RosterItem(View):
    row: int
    name: str  # the login
    display_name: str | None
    student_id: str | None
    email: str | None
    status: Status
    before: MemberView | None  # where the status is "changed"
    warning: Sentence | None
    password: str | None  # only of an account that this very request made


class RosterReport(View):
    dry_run: bool
    items: list[RosterItem]
    gone: list[MemberView]  # learners of the course whom the roster does not list
    removed: list[str]  # the logins of those among them who were taken out
    bad_rows: list[RowNote]  # while there is one, the roster cannot be loaded
    skipped_rows: list[RowNote]  # titles, totals and the like
    sheets: list[str]  # those of the workbook that were read
    encoding: str | None  # what a text file was read as, unless it is Unicode


def preview_roster(
    service: Service, viewer: Viewer, slug: str, data: bytes, *, sheet: str = ""
) -> RosterReport:
    course = _managed_course(service, viewer, slug)
    roster = read_roster(data, sheet)
    with service.database.read() as session:
        plan = plan_roster(session, course, roster.students)
    return _report(course, roster, plan, {}, dry_run=True)


def load_roster(
    service: Service,
    viewer: Viewer,
    slug: str,
    data: bytes,
    *,
    sheet: str = "",
    remove: bool | Collection[str] = False,
    request_key: str = "",
) -> RosterReport:
    """`remove` takes out the learners who are gone: all, or those of them whose logins are given.

    A second call with the same `request_key` changes nothing, and gives the passwords again.
    """
    course = _managed_course(service, viewer, slug)
    roster = read_roster(data, sheet)
    asked = (hashlib.sha256(data).hexdigest(), sheet, bool(remove))
    once = Once.of(service, request_key, "load roster", viewer.id, course.id, *asked)
    # For every row, because who is new is only known under the lock, which hashing must not hold.
    logins = [name_key(student.login) for student in roster.students]
    passwords = {login: OneTimePassword.derived(once.seed, login) for login in logins}
    try:
        with service.database.write() as session:
            take_lock(session, "rosters")  # those of two courses may make the same accounts
            lock_course(session, slug)
            find_course(session, viewer, slug)  # it may have been deleted during the hashing
            once.spend(session)
            plan = plan_roster(session, course, roster.students)
            _refuse_bad_rows(_bad_rows(roster, plan))
            session.expunge_all()  # so that the plan keeps what was, for the report
            removed = _apply(session, viewer, course, plan, passwords, remove)
    except Repeated:
        with service.database.read() as session:
            plan = plan_roster(session, course, roster.students)
        plan, removed = Plan([it for it in plan.matches if it.member], plan.gone, []), []
    except IntegrityError:
        raise Conflict(
            "Someone took one of these logins just now, and nothing was loaded. Try again."
        ) from None
    report = _report(course, roster, plan, passwords, dry_run=False)
    return report.model_copy(update={"removed": removed})


def row_label(note: RowNote) -> Message:
    if note.sheet:
        return message("%(sheet)s, row %(row)s", sheet=printable(note.sheet), row=note.row)
    return message("Row %(row)s", row=note.row)


def totals(report: RosterReport) -> Message:
    new = sum(item.status in ("new", "added") for item in report.items)
    known, gone = len(report.items) - new, len(report.gone)
    if report.bad_rows:
        return message("%(new)s new, %(known)s known.", new=new, known=known)
    return message("%(new)s new, %(known)s known, %(gone)s gone.", new=new, known=known, gone=gone)


def _managed_course(service: Service, viewer: Viewer, slug: str) -> Course:
    with service.database.read() as session:
        return find_course(session, viewer, slug, MANAGE_COURSE)


def _bad_rows(roster: Roster, plan: Plan) -> list[RowNote]:
    return sorted(roster.bad_rows + plan.bad_rows, key=lambda it: (it.sheet, it.row))


def _refuse_bad_rows(bad_rows: list[RowNote]) -> None:
    if bad_rows:
        causes = [joined([row_label(it), it.text], ": ") for it in bad_rows[:_MAX_NAMED_ROWS]]
        raise Invalid(
            "Nothing was loaded. Bad rows: %(count)s. %(causes)s",
            count=len(bad_rows),
            causes=joined(causes),
        )


def _apply(
    session: Session,
    viewer: Viewer,
    course: Course,
    plan: Plan,
    passwords: Passwords,
    remove: bool | Collection[str],
) -> list[str]:
    """Gives the logins of those who were removed. In bulk, since other writers are waiting."""
    leaving = [
        member
        for member in plan.gone
        if (remove if isinstance(remove, bool) else member.user.name in remove)
    ]
    leaving_ids = [member.user_id for member in leaving]
    session.execute(
        delete(Member).filter_by(course_id=course.id).where(Member.user_id.in_(leaving_ids))
    )
    for member in leaving:
        audit.record(session, viewer, "remove member", f"{course.slug}: {member.user.name}")
    changed = [
        {"course_id": course.id, "user_id": match.user.id, **match.changes}
        for match in plan.matches
        if match.user and match.changes
    ]
    if changed:
        session.execute(update(Member), changed)
    joining = [match for match in plan.matches if match.member is None]
    new_ids = _issue_accounts(
        session, course, [match.student.login for match in joining if not match.user], passwords
    )
    members = [
        {
            "course_id": course.id,
            "user_id": match.user.id if match.user else new_ids[match.student.login],
            "role": Role.LEARNER,
            "display_name": match.student.display_name,
            "student_id": match.student.student_id,
            "email": match.student.email,
        }
        for match in joining
    ]
    if members:
        session.connection().execute(insert(Member), members)
    if joining or changed or leaving:
        counts = f"{len(joining)} added, {len(changed)} changed, {len(leaving)} removed"
        audit.record(session, viewer, "load roster", f"{course.slug}: {counts}")
    return [member.user.name for member in leaving]


def _issue_accounts(
    session: Session, course: Course, logins: list[str], passwords: Passwords
) -> dict[str, int]:
    """Gives the new users' ids by their logins."""
    if not logins:
        return {}
    accounts = [
        {
            "name": login,
            "name_key": name_key(login),
            "password_hash": passwords[name_key(login)].hash,
            "must_change_password": True,
            "session_key": secrets.token_hex(16),
            "issued_by_course_id": course.id,
        }
        for login in logins
    ]
    made = session.connection().execute(insert(User).returning(User.name, User.id), accounts)
    return {row.name: row.id for row in made}


def _report(
    course: Course, roster: Roster, plan: Plan, passwords: Passwords, *, dry_run: bool
) -> RosterReport:
    bad_rows = _bad_rows(roster, plan)
    return RosterReport(
        dry_run=dry_run,
        items=[_item(course, match, passwords) for match in plan.matches],
        gone=[] if bad_rows else list(map(member_view, plan.gone)),  # a bad row may name anyone
        removed=[],
        bad_rows=bad_rows,
        skipped_rows=roster.skipped_rows,
        sheets=roster.sheets,
        encoding=roster.encoding,
    )


def _item(course: Course, match: Match, passwords: Passwords) -> RosterItem:
    student, user = match.student, match.user
    password = passwords.get(name_key(student.login))
    if user and password and user.password_hash != password.hash:
        password = None
    status = "new" if password else _status(match)
    return RosterItem(
        row=student.row,
        name=user.name if user else student.login,
        display_name=student.display_name,
        student_id=student.student_id,
        email=student.email,
        status=status,
        before=member_view(match.member) if match.member and status == "changed" else None,
        warning=None if status == "staff" else _warning(course, match),
        password=password.text if password else None,
    )


def _status(match: Match) -> Status:
    if match.member is None:
        return "added" if match.user else "new"
    if match.member.role != Role.LEARNER:
        return "staff"
    return "changed" if match.changes else "known"


def _warning(course: Course, match: Match) -> Message | None:
    if (user := match.user) is None:
        return None
    if user.disabled:
        return message("This account is disabled.")
    if user.issued_by_course_id is None:
        return message("No roster made this account. Check that it is really this student's.")
    if match.is_named_otherwise:
        return message("Another course has a different name for this account. Check whose it is.")
    if user.issued_by_course_id != course.id and user.must_change_password:
        return message("Another course made this account, and has its one-time password.")
    return None
