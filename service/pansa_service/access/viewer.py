"""The viewer: whoever makes a request or runs a command, with all that decides what they may do."""

from dataclasses import dataclass, replace

from pansa_service.storage.models import User

Ids = frozenset[int]
STAND_IN_ID = -1  # no account has it


@dataclass(frozen=True)
class Viewer:
    id: int | None
    name: str
    is_admin: bool = False
    is_teacher: bool = False  # may make courses and problems

    courses: Ids = frozenset()  # in which they have any role
    staffed_courses: Ids = frozenset()  # as a teacher or an assistant
    taught_courses: Ids = frozenset()
    staffed_rounds: Ids = frozenset()

    # The rest are rounds that they take part in, as these stood when the request arrived.
    opened_rounds: Ids = frozenset()  # whose problems they may read, hidden ones too
    sitting: Ids = frozenset()  # the exams that they are in now
    unended_exams: Ids = frozenset()  # that anyone is still to sit
    unended_contests: Ids = frozenset()
    contest_problems: Ids = frozenset()  # the problems of those among them that they have opened

    @classmethod
    def of(cls, user: User) -> "Viewer":
        """The account alone, with none of its courses or rounds: see `load_viewer`."""
        return cls(user.id, user.name, user.is_admin, user.is_teacher)

    @property
    def has_rounds(self) -> bool:
        """Whether any round can concern them. On most sites none can, which spares queries."""
        return bool(self.courses or self.opened_rounds or self.is_admin)

    @property
    def stand_in(self) -> "Viewer":
        """The same for all viewers who differ only in their account, as a course's learners do.

        A statement that is built for it can be kept, and serves each of them: the rules in
        `visibility.py` leave the account's id to the parameter `viewer_id`.
        """
        return self if self.id is None else replace(self, id=STAND_IN_ID, name="")


VISITOR = Viewer(None, "visitor")
# Whoever can run commands beside the database can do anything. No user's name has brackets.
HOST = Viewer(None, "(command line)", is_admin=True)
