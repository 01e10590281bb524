"""Users, their tokens and their sign-in attempts."""

from sqlalchemy import (
    ForeignKey,
    false,
)
from sqlalchemy.orm import Mapped, mapped_column

from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key


class Secret(Base):
    __tablename__ = "secrets"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class User(Base):
    __tablename__ = "users"

    id: Mapped[Key]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    must_change_password: Mapped[bool] = mapped_column(default=False)
    session_key: Mapped[str]  # in each session's cookie, so that a new one ends them all
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_teacher: Mapped[bool] = mapped_column(default=False, server_default=false())
    # The course whose roster made the account. Only its staff may give the account a new password.
    issued_by_course_id: Mapped[int | None]
    disabled: Mapped[bool] = mapped_column(default=False)
    turn: Mapped[int] = mapped_column(default=0, index=True)  # the last one taken in the queue
    created_at: Mapped[Created]


class Token(Base):
    __tablename__ = "tokens"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    label: Mapped[str]
    digest: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[Created]


class Attempt(Base):
    """Something whose rate is limited, such as a wrong password. It is kept for a few minutes."""

    __tablename__ = "attempts"

    id: Mapped[Key]
    name_key: Mapped[str] = mapped_column(index=True)
    address: Mapped[str] = mapped_column(index=True)
    created_at: Mapped[Created]


class SpentKey(Base):
    """A request that was carried out, and must not be again if its form is sent twice."""

    __tablename__ = "spent_keys"

    digest: Mapped[str] = mapped_column(primary_key=True)
    created_at: Mapped[Created] = mapped_column(index=True)
