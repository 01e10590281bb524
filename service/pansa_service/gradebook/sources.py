"""Zips of sources: each learner's counted ones for the staff, and all of a user's own for them.

A zip is written to a temporary file, a few sources at a time, so its size costs no memory.
"""

import re
import tempfile
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import select
from sqlalchemy.orm import Session

from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import message
from pansa_problems.sources import with_utf_8_coding_line
from pansa_service.access.permissions import require_user
from pansa_service.access.viewer import Viewer
from pansa_service.access.visibility import own_submissions
from pansa_service.gradebook.exports import LEARNER_HEADINGS, learner_values, warning
from pansa_service.gradebook.scopes import Covered, Scope, find_scope
from pansa_service.gradebook.spreadsheets import Value, as_csv
from pansa_service.names import name_key
from pansa_service.operations import audit
from pansa_service.rounds.finding import Participant, label
from pansa_service.rounds.marks import marks_of
from pansa_service.service import Service
from pansa_service.storage.models import Problem, Submission

INDEX = "index.csv"
_AT_A_TIME = 200
_LONGEST_PART = 20  # three parts in Korean stay within the 255 bytes of a file's name
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def counted_sources(
    service: Service, viewer: Viewer, scope: Scope, language: str
) -> tuple[str, IO[bytes]]:
    """A file name, and a zip of `ROUND/LEARNER/A-PROBLEM.py` with a list of them all."""
    with service.database.read() as session:
        covered = find_scope(session, viewer, scope)
        paths, index = _counted(session, covered, language)
    with service.database.write() as session:
        audit.record(session, viewer, "export sources", f"{scope.kind} {covered.slug}")
    return f"{covered.slug}-sources.zip", _zipped(service, paths, as_csv(index))


def own_sources(service: Service, viewer: Viewer, language: str) -> tuple[str, IO[bytes]]:
    """A file name, and a zip of `PROBLEM/NUMBER.py`. An exam hides what was sent before it."""
    require_user(viewer)
    query = (
        select(Submission.id, Problem.slug, Submission.verdict, Submission.created_at)
        .join(Problem)
        .where(own_submissions(viewer))
        .order_by(Submission.id)
    )
    with service.database.read() as session:
        rows = session.execute(query).all()
    headings = (message("No."), message("Problem"), message("Verdict"), message("Submitted"))
    index: list[list[Value]] = [[heading.render(language) for heading in headings]]
    index += [
        [id_, slug, verdict, f"{at:%Y-%m-%d %H:%M:%S} UTC"] for id_, slug, verdict, at in rows
    ]
    paths = {id_: [f"{safe_name(slug)}/{id_}"] for id_, slug, _, _ in rows}
    return "pansa-sources.zip", _zipped(service, paths, as_csv(index))


def safe_name(text: str) -> str:
    """A name that any system takes for one plain file or folder."""
    name = re.sub(r"[^\w-]+", "_", text).lstrip("-") or "_"
    return name + "_" if _WINDOWS_DEVICE.fullmatch(name) else name


def folder_names(learners: list[Participant]) -> dict[int, str]:
    """By user id. They differ even on a disk that ignores case."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for it in learners:
        parts = dict.fromkeys(filter(None, (it.student_id, it.display_name, it.name)))
        plain = safe_name("_".join(part[:_LONGEST_PART] for part in parts))
        choices = (f"{plain}~{number}" if number > 1 else plain for number in count(1))
        names[it.user_id] = name = next(name for name in choices if name_key(name) not in taken)
        taken.add(name_key(name))
    return names


def _counted(
    session: Session, covered: Covered, language: str
) -> tuple[dict[int, list[str]], list[list[Value]]]:
    """The paths of each submission, which may count in several rounds, and the list's rows."""
    headings = (
        *LEARNER_HEADINGS,
        *(message("Folder"), message("Problem"), message("No."), message("Score")),
        *(message("Overridden"), message("Not final")),
    )
    index: list[list[Value]] = [[heading.render(language) for heading in headings]]
    paths: dict[int, list[str]] = {}
    folders = folder_names(covered.learners)
    for round_ in covered.rounds:
        marks = marks_of(session, round_, list(folders))
        names = {it.problem_id: f"{label(it.position)}-{it.problem.slug}" for it in round_.problems}
        for learner in covered.learners:
            folder = f"{safe_name(round_.slug)}/{folders[learner.user_id]}"
            for problem_id, name in names.items():
                if not (mark := marks.get((learner.user_id, problem_id))):
                    continue
                if mark.submission_id:
                    paths.setdefault(mark.submission_id, []).append(f"{folder}/{name}")
                cause = warning(is_judge_error=mark.judge_error) if mark.is_unsettled else None
                flags = (
                    "*" if mark.overridden else None,
                    cause.render(language) if cause else None,
                )
                facts = (folder, name, mark.submission_id, mark.points, *flags)
                index.append([*learner_values(learner), *facts])
    return paths, index


def _zipped(service: Service, paths: Mapping[int, list[str]], index: bytes) -> IO[bytes]:
    """`paths` lack their suffixes, which go by each submission's language."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - whoever sends it closes it
    try:
        with ZipFile(file, "w", ZIP_DEFLATED) as archive:
            archive.writestr(INDEX, index)
            for id_, language, source in _sources(service, sorted(paths)):
                suffix, content = PurePath(LANGUAGES[language].file_name).suffix, source.encode()
                if suffix == ".py":  # so that it runs, whatever it was first saved in
                    content = with_utf_8_coding_line(content)
                for path in paths[id_]:
                    archive.writestr(path + suffix, content)
        file.seek(0)
    except BaseException:
        file.close()
        raise
    return file


def _sources(service: Service, ids: list[int]) -> Iterator[tuple[int, str, str]]:
    """A source never changes, so no transaction need stay open between two batches."""
    query = select(Submission.id, Submission.language, Submission.source).order_by(Submission.id)
    for start in range(0, len(ids), _AT_A_TIME):
        with service.database.read() as session:
            batch = session.execute(query.where(Submission.id.in_(ids[start : start + _AT_A_TIME])))
            rows = [(id_, language, source) for id_, language, source in batch]
        yield from rows
