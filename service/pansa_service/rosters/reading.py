"""The students in a roster's file.

No filled row is dropped unseen: each is a student, a bad row with its cause, or a skipped row.
"""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from pansa_problems.messages import Message, message
from pansa_problems.messages.documents import Sentence
from pansa_service.accounts.users import checked_name
from pansa_service.courses.members import MAX_DETAIL_LENGTH
from pansa_service.errors import Invalid
from pansa_service.names import name_key, one_line, printable
from pansa_service.rosters.headings import (
    HEADER_WITHIN_ROWS,
    Columns,
    Holds,
    columns_by_content,
    columns_of,
    heading_key,
)
from pansa_service.rosters.tables import MAX_STUDENTS, Row, Sheet, read_sheets, too_many_students
from pansa_service.views import View

ALL_SHEETS = "*"  # which Excel allows in no sheet's name

_IDENTIFYING = (Holds.NUMBER, Holds.LOGIN, Holds.EMAIL)
_TOTAL = re.compile(
    r"(합 ?계|총 ?계|소 ?계|계|평 ?균|총 ?원|(총|전체|수강)? ?(인원|학생) ?수?|총"
    r"|(grand |sub)?totals?( students)?|sum|count|average|mean)[\s:(]*(\d+ ?(명|students?)?\)?)?"
    r"|\d+ ?(명|students?|rows?)",
    re.IGNORECASE,
)
_REMARK = re.compile(  # for a cell that is alone in its row
    r"""(이상|끝)\.?
    | [※*\#(\[<-](?!N/A|\w+[!?]).*  # starts with a mark, but is none of Excel's errors
    | .*:.*  # has a label
    | \d{4}[-./]\ ?\d\d?[-./]\ ?(\d\d?(?![\d-]).*)?  # a date
    | (?!.*\d{5})\D+\ .*\d.*  # words with a year or a count, but no student number
    """,
    re.VERBOSE,
)
_NO_PERSON = {  # Canvas's own rows, and the second line of a header that has two
    *("pointspossible", "studenttest", "teststudent", "학생테스트", "테스트학생"),
    *("한글", "국문"),
}
_STAFF_ROLES = {
    *("teacher", "noneditingteacher", "instructor", "professor", "ta", "assistant", "observer"),
    *("teachingassistant", "manager", "designer", "grader"),
    *("교수", "교수자", "담당교수", "강사", "조교"),
}
_RUINED = re.compile(r"\d([.,]\d+)?E\+\d+|\d[.,]\d+E\d+", re.IGNORECASE)
_AS_QUANTITY = re.compile(r"(\d+|\d{1,3}(?:,\d{3})+)(?:\.00?)?|(\d+),00?")
_STUDENT_NUMBER = re.compile(r"[A-Za-z][\w./-]*|(?=.*\d)\w[\w./-]*")
_LONG_NUMBER = re.compile(r"\d{4,}")
_NUMBER_THEN_NAME = re.compile(r"(\d{4,}) (\D+)")
_WITHOUT_SPACES = re.compile(r"[가-힣\u4e00-\u9fff]+")


@dataclass(frozen=True)
class Student:
    login: str
    display_name: str | None
    student_id: str | None
    email: str | None
    login_is_given: bool = False  # by a column of its own, rather than made from the number
    sheet: str = field(default="", compare=False)
    row: int = field(default=0, compare=False)


class RowNote(View):
    sheet: str  # empty for CSV
    row: int
    text: Sentence


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    bad_rows: list[RowNote] = field(default_factory=list)  # each with its cause
    skipped_rows: list[RowNote] = field(default_factory=list)  # each with its start
    sheets: list[str] = field(default_factory=list)  # those that were read
    encoding: str | None = None  # a guess; None for Unicode


class SeveralSheets(Invalid):
    """The workbook's sheets hold different students, so the teacher must choose."""

    sheets: list[str]


def read_roster(data: bytes, sheet: str = "") -> Roster:
    """`sheet` names the one to read, or is `ALL_SHEETS`. Raises Invalid if no row can be read."""
    sheets = read_sheets(data)
    if sheet not in ("", ALL_SHEETS):
        sheets = [it for it in sheets if name_key(it.name) == name_key(sheet)]
        if not sheets:
            raise Invalid("The file has no sheet called %(name)s.", name=printable(sheet))
    sheets = [it for it in sheets if it.rows]
    parts = [part for it in sheets if (part := _read_sheet(it))]
    if sheets and not parts:
        raise Invalid(
            "No column of student numbers was found. Put headings above the columns, such as "
            "Student ID and Name, or 학번 and 성명. Login and E-mail columns are read too."
        )
    parts = [part for part in parts if part.students or part.bad_rows]
    if not parts:
        raise Invalid("The roster has no students.")
    if sheet != ALL_SHEETS:
        _require_same_students(parts)
        parts = parts[:1]
    roster = _without_repeats(parts)
    if len(roster.students) + len(roster.bad_rows) > MAX_STUDENTS:
        raise too_many_students()
    return roster


def _require_same_students(parts: list[Roster]) -> None:
    if (
        len({(frozenset(it.login for it in part.students), len(part.bad_rows)) for part in parts})
        > 1
    ):
        names = [name for part in parts for name in part.sheets]
        refusal = SeveralSheets(
            "Several sheets hold students: %(names)s. Choose one of them, or * for all.",
            names=", ".join(map(printable, names)),
        )
        refusal.sheets = names
        raise refusal


def _read_sheet(sheet: Sheet) -> Roster | None:
    """None if it is not clear which column tells the students apart."""
    rows = sheet.rows
    header, columns = _find_header(rows)
    if header is None:
        rows = _split_at_spaces(rows)
        columns = columns_by_content([row.cells for row in rows]) or {}
    if not columns:
        return None
    if sheet.is_cut:
        raise too_many_students()
    start = header.number if header else 0
    for holds in (Holds.NUMBER, Holds.LOGIN):
        has_other = any(other in columns for other in _IDENTIFYING if other != holds)
        if header and has_other and _identifies_nobody(header, rows, columns, holds):
            columns.pop(holds, None)
    roster = Roster(sheets=[sheet.name] if sheet.name else [], encoding=sheet.encoding)
    for row in rows:
        if header and row.cells[: len(header.cells)] == header.cells:
            continue
        if row.number < start or _is_no_student(row, columns):
            roster.skipped_rows.append(_note(sheet.name, row.number, _start_of(row)))
            continue
        try:
            if header and sheet.delimiter in (",", ";") and any(row.cells[len(header.cells) :]):
                raise Invalid(
                    "It has more cells than the header. "
                    "Put quotation marks around a cell that holds %(mark)s.",
                    mark=f"“{sheet.delimiter}”",
                )
            student = _student(row, columns)
            roster.students.append(replace(student, sheet=sheet.name, row=row.number))
        except Invalid as fault:
            roster.bad_rows.append(_note(sheet.name, row.number, fault.message))
    return roster


def _identifies_nobody(header: Row, rows: list[Row], columns: Columns, holds: Holds) -> bool:
    """Moodle exports "ID number" even if nobody has one, and an "ID" may only count the rows."""
    below = (_cell(row, columns, holds) for row in rows if row.number > header.number)
    cells = list(filter(None, below))
    is_serial = cells == [str(count) for count in range(1, len(cells) + 1)]
    return not cells or (is_serial and heading_key(_cell(header, columns, holds)) == "id")


def _find_header(rows: list[Row]) -> tuple[Row | None, Columns]:
    """The row with the most known headings. A title's "E-mail: ..." has fewer."""
    known = [(row, columns_of(row.cells)) for row in rows[:HEADER_WITHIN_ROWS]]
    usable = [
        (row, found)
        for row, found in known
        if any(it in found for it in _IDENTIFYING)
        if len(found) > 1 or not any(map(_LONG_NUMBER.fullmatch, row.cells))  # a student called Sid
    ]
    if not usable:
        return None, {}
    header, columns = max(usable, key=lambda it: (len(it[1]), Holds.NUMBER in it[1]))
    heading = header.cells[next(columns[it] for it in _IDENTIFYING if it in columns)]
    if header.cells.count(heading) > 1:
        raise Invalid(
            "Two columns are headed %(heading)s. Put all students in one list, one to a row.",
            heading=printable(heading),
        )
    return header, columns


def _split_at_spaces(rows: list[Row]) -> list[Row]:
    """A typed list may have a mere space between each number and its name."""
    matches = [_NUMBER_THEN_NAME.fullmatch(row.cells[0]) for row in rows if len(row.cells) == 1]
    if len(matches) < len(rows) or not all(matches):
        return rows
    return [Row(row.number, row.cells[0].split(" ", 1)) for row in rows]


def _cell(row: Row, columns: Columns, holds: Holds) -> str:
    index = columns.get(holds)
    return row.cells[index] if index is not None and index < len(row.cells) else ""


def _is_no_student(row: Row, columns: Columns) -> bool:
    held = {holds: _cell(row, columns, holds) for holds in columns}
    filled = [cell[:MAX_DETAIL_LENGTH] for cell in row.cells if cell]
    name, number = _name(row, columns), held.get(Holds.NUMBER, "")
    roles = map(heading_key, held.get(Holds.ROLE, "").split(","))
    if not any(held.values()) or not _STAFF_ROLES.isdisjoint(roles):
        return True
    if heading_key(name) in _NO_PERSON and not number:
        return True
    if len(filled) == 1 and _REMARK.fullmatch(filled[0]):
        return True
    # A student may be called Sum or Mean, but then has a number or a login as well.
    is_identified = any(held.get(it) and not _TOTAL.fullmatch(held[it][:80]) for it in _IDENTIFYING)
    is_count = number.isdigit() and len(number) < 4 and not number.startswith("0")
    has_two_names = bool(held.get(Holds.FIRST_NAME) and held.get(Holds.LAST_NAME))
    starts_as_total = bool(_TOTAL.fullmatch(" ".join(filled[:2]) if has_two_names else filled[0]))
    return starts_as_total and (not is_identified or not name or name.isdigit() or is_count)


def _student(row: Row, columns: Columns) -> Student:
    what = message("A name, student number or address")
    name, number, given, email = (
        one_line(text, what, MAX_DETAIL_LENGTH)
        for text in (_name(row, columns), *(_cell(row, columns, it) for it in _IDENTIFYING))
    )
    number, given = _as_typed(number), _as_typed(given)
    if number and not _STUDENT_NUMBER.fullmatch(number):
        raise Invalid("%(text)s is not a student number.", text=printable(number))
    if name.isdigit() or re.fullmatch(r"#(N/A|[A-Z/0]+[!?])", name):
        raise Invalid("%(text)s is not a name.", text=printable(name))
    if Holds.NUMBER not in columns and Holds.LOGIN not in columns and "@" in email:
        given = email
    login = given.partition("@")[0] or number
    if not login:
        raise Invalid("%(name)s has no student number or login.", name=_start_of(row))
    try:
        login = checked_name(login)
    except Invalid as fault:
        raise Invalid(
            "%(text)s cannot be a login. %(cause)s", text=printable(login), cause=fault
        ) from None
    return Student(login, name or None, number or None, email or None, bool(given))


def _as_typed(cell: str) -> str:
    """A number or login without what a spreadsheet put around it."""
    text = unicodedata.normalize("NFKC", cell).removeprefix("'")
    if _RUINED.fullmatch(text):
        raise Invalid(
            "Excel has shortened a number to %(text)s, and its digits are lost. "
            "Format the column as text, and fill it again from the original.",
            text=printable(text),
        )
    quantity = _AS_QUANTITY.fullmatch(text)
    return (quantity[1] or quantity[2]).replace(",", "") if quantity else text


def _name(row: Row, columns: Columns) -> str:
    first, last = _cell(row, columns, Holds.FIRST_NAME), _cell(row, columns, Holds.LAST_NAME)
    in_parts = last + first if _WITHOUT_SPACES.fullmatch(last + first) else f"{first} {last}"
    return _cell(row, columns, Holds.NAME) or in_parts.strip()


def _without_repeats(parts: list[Roster]) -> Roster:
    """A row that is given twice counts once. Two that differ may not share a number or login."""
    roster = Roster(encoding=parts[0].encoding)
    seen: dict[tuple[Holds, str], Student] = {}
    for part in parts:
        roster.sheets += part.sheets
        roster.bad_rows += part.bad_rows
        roster.skipped_rows += part.skipped_rows
        for student in part.students:
            ids = {Holds.NUMBER: student.student_id, Holds.LOGIN: student.login}
            keys = [(holds, name_key(text)) for holds, text in ids.items() if text]
            shared = next((key for key in keys if key in seen), None)
            if shared is None:
                roster.students.append(student)
                seen.update(dict.fromkeys(keys, student))
            elif (earlier := seen[shared]) == student:
                text = message("The same as row %(row)s.", row=earlier.row)
                roster.skipped_rows.append(_note(student.sheet, student.row, text))
            else:
                text = message(
                    "%(text)s is also in row %(row)s, with other details.",
                    text=ids[shared[0]],
                    row=earlier.row,
                )
                roster.bad_rows.append(_note(student.sheet, student.row, text))
    return roster


def _start_of(row: Row) -> str:
    return printable(" · ".join(filter(None, row.cells)))


def _note(sheet: str, row: int, text: Message | str) -> RowNote:
    return RowNote.model_validate({"sheet": sheet, "row": row, "text": text})
