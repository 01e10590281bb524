"""What all tables share."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    Index,
    LargeBinary,
    MetaData,
    Numeric,
    Text,
    text,
)
from sqlalchemy.orm import DeclarativeBase, mapped_column

from pansa_problems.reports import Checks
from pansa_problems.verdicts import Verdict
from pansa_service.storage.columns import Id, Moment, utc_now, word
from pansa_service.storage.states import (
    AddedTestStatus,
    DisagreementKind,
    HiddenTests,
    JobKind,
    JudgingState,
    RejudgeStatus,
    Status,
    TestSetStatus,
)

Key = Annotated[int, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(default=utc_now)]
_WORDS = (
    *(AddedTestStatus, Checks, DisagreementKind, HiddenTests, JobKind, JudgingState),
    *(RejudgeStatus, Status, TestSetStatus, Verdict),
)
# Without this SQLite gives a deleted row's id to the next row, and caches and leases go by id.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def only_one(name: str, column: str, condition: str) -> Index:
    where = text(condition)
    return Index(name, column, unique=True, sqlite_where=where, postgresql_where=where)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        int: Id,
        str: Text,
        bytes: LargeBinary,
        datetime: Moment,
        Decimal: Numeric(18, 6),
        **{words: word(words) for words in _WORDS},
    }
