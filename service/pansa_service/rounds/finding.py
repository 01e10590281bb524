"""Finding a round, and its participants."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from pansa_service.access.permissions import Permission, require, require_user
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import visible_rounds
from pansa_service.errors import NotFound
from pansa_service.names import name_key, printable, search_key
from pansa_service.problems.finding import find_problem
from pansa_service.storage.database import take_lock
from pansa_service.storage.models import Member, Participation, Role, Round, RoundProblem, User


@dataclass(frozen=True)
class Participant:
    user_id: int
    name: str
    display_name: str | None = None
    student_id: str | None = None
    email: str | None = None

    def matches(self, search: str) -> bool:
        """Whether it is any part of their name, login name or student number."""
        names = filter(None, (self.name, self.display_name, self.student_id))
        return not search or any(search_key(search) in search_key(name) for name in names)


def find_round(
    session: Session, viewer: Viewer, slug: str, permission: Permission[Round] | None = None
) -> Round:
    """To an outsider, a course's round is as absent as an unknown one."""
    round_ = session.scalar(
        select(Round).where(visible_rounds(viewer), Round.slug == name_key(slug))
    )
    if round_ is None:
        if not viewer.is_admin:
            require_user(viewer)  # signing in may bring it into sight
        raise NotFound("No round is called %(name)s.", name=printable(slug))
    if permission:
        require(viewer, permission, round_)
    return round_


def lock_round(session: Session, slug: str) -> None:
    """Taken by whatever changes the round or anyone's times in it, before it reads them."""
    take_lock(session, f"round:{name_key(slug)}")


def participants(session: Session, round_: Round, name: str | None = None) -> list[Participant]:
    """By student number, and then by name. With `name`, only that user."""
    if round_.course_id is not None:
        return learners(session, round_.course_id, name)
    query = select(User.id, User.name).join(Participation).order_by(User.name_key)
    query = query.where(Participation.round_id == round_.id, Participation.started_at.is_not(None))
    if name is not None:
        query = query.where(User.name_key == name_key(name))
    return [Participant(*row) for row in session.execute(query)]


def learners(session: Session, course_id: int, name: str | None = None) -> list[Participant]:
    query = (
        select(User.id, User.name, Member.display_name, Member.student_id, Member.email)
        .join(Member)
        .where(Member.course_id == course_id, Member.role == Role.LEARNER)
        .order_by(func.coalesce(Member.student_id, User.name_key), User.name_key)
    )
    if name is not None:
        query = query.where(User.name_key == name_key(name))
    return [Participant(*row) for row in session.execute(query)]


def find_participant(session: Session, round_: Round, name: str) -> Participant:
    if found := participants(session, round_, name):
        return found[0]
    raise NotFound("%(name)s takes no part in this round.", name=printable(name))


def find_entry(session: Session, viewer: Viewer, round_: Round, name: str) -> RoundProblem:
    """One of the round's problems, by its slug or an alias."""
    entries = {entry.problem.slug: entry for entry in round_.problems}
    slug = name_key(name)
    if slug not in entries:
        slug = find_problem(session, viewer, name).slug
    if slug not in entries:
        raise NotFound(
            "%(title)s has no problem %(slug)s.", title=round_.title, slug=printable(slug)
        )
    return entries[slug]


def label(position: int) -> str:
    """A problem's letter in its round, as a spreadsheet names columns: A for 0, AA for 26."""
    return (label(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)
