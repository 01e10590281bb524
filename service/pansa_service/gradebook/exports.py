"""The gradebook as a file for Excel or Moodle.

Moodle wants one row of headings and then only learners, so a warning goes in a last column.
"""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from pansa_problems.messages import Message, message
from pansa_problems.quantities import rounded_score
from pansa_service.access.viewer import Viewer
from pansa_service.gradebook.grids import Grid, Row, count_unsettled, read_grid
from pansa_service.gradebook.scopes import Scope
from pansa_service.gradebook.spreadsheets import Value, as_csv, as_workbook
from pansa_service.operations import audit
from pansa_service.problems.summaries import title_in
from pansa_service.rounds.finding import Participant
from pansa_service.service import Service

LEARNER_HEADINGS = (message("Student number"), message("Name"), message("Login name"))


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"


MEDIA_TYPES = {
    Format.CSV: "text/csv",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class Export:
    name: str
    media_type: str
    content: bytes
    unsettled: int  # scores that a result still to come may raise


def export_grades(
    service: Service, viewer: Viewer, scope: Scope, format_: Format, language: str
) -> Export:
    grid = read_grid(service, viewer, scope)
    table = [_headings(grid, language), *(_values(grid, row, language) for row in grid.rows)]
    if format_ == Format.CSV:
        content = as_csv(table)
    else:
        content = as_workbook(table, message("Gradebook").render(language), frozen_columns=2)
    with service.database.write() as session:
        audit.record(session, viewer, "export grades", f"{scope.kind} {grid.scope.slug}")
    unsettled = count_unsettled(grid)
    return Export(f"{grid.scope.slug}-grades.{format_}", MEDIA_TYPES[format_], content, unsettled)


def learner_values(learner: Participant) -> list[Value]:
    return [learner.student_id, learner.display_name, learner.name]


def warning(*, is_judge_error: bool) -> Message:
    return message("Judge error") if is_judge_error else message("Still being graded")


def _headings(grid: Grid, language: str) -> list[Value]:
    """No two are alike, since Moodle's form tells columns apart by them."""
    headings: list[Value] = [it.render(language) for it in (*LEARNER_HEADINGS, message("E-mail"))]
    total = message("Total").render(language)
    titles = Counter(round_.title for round_ in grid.rounds)
    for round_ in grid.rounds:
        name = round_.title if titles[round_.title] == 1 else f"{round_.title} [{round_.slug}]"
        for it in round_.problems:
            title = title_in(it.titles, language) or it.problem
            headings.append(f"{name}: {it.label}. {title} ({it.points})")
        headings.append(f"{name}: {total} ({round_.max_points})")
    if grid.scope.kind == "course":
        headings.append(f"{total} ({rounded_score(grid.max_points)})")
    return [*headings, message("Not final").render(language)]


def _values(grid: Grid, row: Row, language: str) -> list[Value]:
    values, warnings = [*learner_values(row.learner), row.learner.email], []
    unwritten = iter(row.marks)
    for round_, total in zip(grid.rounds, row.totals, strict=True):
        marks = list(islice(unwritten, len(round_.problems)))
        values += [mark.points for mark in marks]
        values.append(rounded_score(total))
        for problem, mark in zip(round_.problems, marks, strict=True):
            if mark.is_unsettled:
                cause = warning(is_judge_error=mark.judge_error).render(language)
                warnings.append(f"{cause}: {round_.slug} {problem.label}")
    if grid.scope.kind == "course":
        values.append(rounded_score(row.total))
    return [*values, ", ".join(warnings) or None]
