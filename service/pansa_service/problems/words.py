"""The history of a problem's words, and publishing one version of them.

The published version only ever rises: going back to earlier words makes a new version of them. So
words that arrive with tests, when those are first activated, cannot undo a later edit.
"""

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from pansa_problems.labels import number_among
from pansa_problems.reader.additions import PANSA_YAML, read_additions
from pansa_problems.reader.languages import allowed_languages
from pansa_problems.reader.metadata import DOMJUDGE_INI, PROBLEM_YAML
from pansa_problems.words import Words
from pansa_service.names import name_key, search_key
from pansa_service.storage.database import upsert
from pansa_service.storage.models import (
    Alias,
    Problem,
    ProblemTag,
    RevisionFile,
    TestSetRow,
    WordsRow,
)
from pansa_service.storage.models.files import Blob, BlobPiece
from pansa_service.storage.states import TestSetStatus


def add_words(session: Session, problem: Problem, revision_id: int, author: str | None) -> WordsRow:
    """A new version, not published yet. The caller holds the problem's lock."""
    latest = select(func.max(WordsRow.version)).where(WordsRow.problem_id == problem.id)
    version = (session.scalar(latest) or 0) + 1
    row = WordsRow(problem_id=problem.id, version=version, revision_id=revision_id, author=author)
    session.add(row)
    session.flush()
    return row


def published_words(session: Session, problem: Problem) -> WordsRow:
    return session.get_one(WordsRow, (problem.id, problem.words_version))


def publish(session: Session, problem: Problem, version: int, words: Words) -> None:
    """The problem takes the names, the labels and the languages that these words give it."""
    problem.words_version, problem.titles = version, dict(words.titles)
    problem.languages = allowed_languages(_published_settings(session, problem))
    problem.number, problem.has_statement = number_among(words.aliases), bool(words.statements)
    if not problem.labelled_by_staff:
        problem.difficulty = words.difficulty
        session.execute(delete(ProblemTag).where(ProblemTag.problem_id == problem.id))
        session.add_all(ProblemTag(problem_id=problem.id, tag=tag) for tag in words.tags)
    names = (*words.aliases, *words.titles.values())
    problem.search_key = " ".join(sorted(set(map(search_key, (problem.slug, *names)))))
    session.execute(delete(Alias).where(Alias.problem_id == problem.id))
    if problem.number is not None:  # a title such as 2048 must not pass for another's number
        names = (*words.aliases, *(it for it in words.titles.values() if not it.isdecimal()))
    for key in sorted(set(filter(None, map(name_key, names)))):
        alias = upsert(session, Alias).values(key=key, problem_id=problem.id)
        session.execute(alias.on_conflict_do_nothing())  # the first problem to use a name keeps it


def is_alias(session: Session, name: str) -> bool:
    """Whether the name leads to a problem that declares it as an alias.

    A name that is only a title does not count: many problems may share one.
    """
    key = name_key(name)
    owner = session.scalar(select(Problem).join(Alias).where(Alias.key == key))
    if owner is None:
        return False
    is_title = key in map(name_key, owner.titles.values())
    return not is_title or key in map(name_key, _declared_aliases(session, owner))


def _declared_aliases(session: Session, problem: Problem) -> tuple[str, ...]:
    return read_additions(_published_settings(session, problem)).aliases


def _published_settings(session: Session, problem: Problem) -> dict[str, bytes]:
    """The library would open a second transaction, so this reads the files in the caller's."""
    settings = select(RevisionFile.path, Blob).where(
        RevisionFile.revision_id == published_words(session, problem).revision_id,
        RevisionFile.path.in_((PROBLEM_YAML, PANSA_YAML, DOMJUDGE_INI)),
        RevisionFile.hash == Blob.hash,
    )
    files = {}
    for path, blob in session.execute(settings).all():
        pieces = select(BlobPiece.data).filter_by(hash=blob.hash).order_by(BlobPiece.number)
        files[path] = b"".join(session.scalars(pieces)) if blob.pieces else blob.data
    return files


def words_version_of(session: Session, test_set: TestSetRow) -> int | None:
    """The version of the words that came in one package with these tests."""
    came_with = WordsRow.revision_id == test_set.revision_id
    return session.scalar(select(func.min(WordsRow.version)).where(came_with))


def has_words_on_the_way(session: Session, problem: Problem) -> bool:
    """Whether a package is being built whose words will be published if it passes."""
    building = select(TestSetRow).where(
        TestSetRow.problem_id == problem.id,
        TestSetRow.status == TestSetStatus.BUILDING,
        TestSetRow.activate,
    )
    versions = (words_version_of(session, row) or 0 for row in session.scalars(building).all())
    return any(version > problem.words_version for version in versions)
