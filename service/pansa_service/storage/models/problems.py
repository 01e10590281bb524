"""Problems, their names, their words, and their packages as they came in."""

from sqlalchemy import (
    ForeignKey,
    Index,
    false,
    true,
)
from sqlalchemy.orm import Mapped, mapped_column

from pansa_problems.messages import Message
from pansa_problems.messages.documents import Sentence
from pansa_service.storage.columns import Document
from pansa_service.storage.models.base import NEVER_REUSE_IDS, Base, Created, Key
from pansa_service.storage.states import HiddenTests
from pansa_service.storage.toolchains import Toolchains


class Problem(Base):
    __tablename__ = "problems"
    __table_args__ = (Index(None, "collection_id", "number"), NEVER_REUSE_IDS)

    id: Mapped[Key]
    slug: Mapped[str] = mapped_column(unique=True)
    words_version: Mapped[int] = mapped_column(server_default="1")  # the published one
    # These two are copied from the published words, for lists.
    titles: Mapped[dict[str, str]] = mapped_column(Document(dict[str, str]))
    search_key: Mapped[str] = mapped_column(server_default="")
    # Copied from the published `problem.yaml`. Empty if the problem takes every language.
    languages: Mapped[frozenset[str]] = mapped_column(
        Toolchains, default=frozenset(), server_default=""
    )
    owner_id: Mapped[int | None]  # the user who made it; null for one from the command line
    hidden: Mapped[bool] = mapped_column(default=False)
    exam: Mapped[bool] = mapped_column(default=False)  # no counterexamples, no reference answers
    hidden_tests: Mapped[HiddenTests] = mapped_column(
        default=HiddenTests.SECRET, server_default=HiddenTests.SECRET.value
    )
    collection_id: Mapped[int | None]  # null for a problem that was made or imported by itself
    # These three, and the tags, are copied from the published words too.
    number: Mapped[int | None] = mapped_column(index=True)  # another problem may have the same
    has_statement: Mapped[bool] = mapped_column(default=True, server_default=true())
    difficulty: Mapped[int | None]
    # Staff have set the tags and the difficulty, so a package no longer does.
    labelled_by_staff: Mapped[bool] = mapped_column(default=False, server_default=false())


class ProblemTag(Base):
    __tablename__ = "problem_tags"

    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    tag: Mapped[str] = mapped_column(primary_key=True, index=True)


class Alias(Base):
    __tablename__ = "aliases"

    key: Mapped[str] = mapped_column(primary_key=True)
    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), index=True
    )


class Revision(Base):
    """A package, or only its words, as it came in. It never changes."""

    __tablename__ = "revisions"
    __table_args__ = (NEVER_REUSE_IDS,)

    id: Mapped[Key]
    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), index=True
    )
    digest: Mapped[str]
    bundled: Mapped[bool]
    created_at: Mapped[Created]
    # What was noticed as the files came in, such as a guessed encoding.
    notes: Mapped[tuple[Message, ...] | None] = mapped_column(Document(tuple[Sentence, ...]))


class RevisionFile(Base):
    __tablename__ = "revision_files"

    revision_id: Mapped[int] = mapped_column(
        ForeignKey("revisions.id", ondelete="CASCADE"), primary_key=True
    )
    path: Mapped[str] = mapped_column(primary_key=True)
    hash: Mapped[str] = mapped_column(ForeignKey("blobs.hash"), index=True)


class WordsRow(Base):
    """One version of a problem's titles, statements and figures."""

    __tablename__ = "words"

    problem_id: Mapped[int] = mapped_column(
        ForeignKey("problems.id", ondelete="CASCADE"), primary_key=True
    )
    version: Mapped[int] = mapped_column(primary_key=True)
    revision_id: Mapped[int] = mapped_column(
        ForeignKey("revisions.id", ondelete="CASCADE"), index=True
    )
    author: Mapped[str | None]  # null for words that came with Pansa, or under schema 0001
    created_at: Mapped[Created]
