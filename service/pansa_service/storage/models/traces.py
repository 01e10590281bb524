"""Traces, which are kept apart from their diagnoses so that a page that waits never reads one."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from pansa_problems.traces import Trace
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import Base


class TraceRow(Base):
    __tablename__ = "traces"

    judging_id: Mapped[int] = mapped_column(
        ForeignKey("judgings.id", ondelete="CASCADE"), primary_key=True
    )
    from_hidden_test: Mapped[bool] = mapped_column(primary_key=True)
    # These two are copied from the trace, and decide whether it may be shown.
    sample: Mapped[int | None]
    input_hash: Mapped[str]
    trace: Mapped[Trace] = mapped_column(Document(Trace), deferred=True)
