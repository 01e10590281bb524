"""Reading rosters as offices save them. No database is involved."""

import io
import zipfile

import pytest

from pansa_service.errors import Refusal
from pansa_service.rosters.reading import SeveralSheets, read_roster
from pansa_service.rosters.tables import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from tests.support.rosters import workbook

PLAIN = "학번,성명\n0012,김민지\n0034,김민지\n"
BOTH = [("0012", "김민지", "0012"), ("0034", "김민지", "0034")]
CELLS = [["학번", "성명"], ["0012", "김민지"], ["0034", "김민지"]]


def read(roster, sheet=""):
    return read_roster(roster.encode() if isinstance(roster, str) else roster, sheet)


def people(roster, sheet=""):
    found = read(roster, sheet)
    assert found.bad_rows == []
    return [(it.login, it.display_name, it.student_id) for it in found.students]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        "sep=;\n" + PLAIN.replace(",", ";"),
        "자료구조, 1분반 (2030-1)\n담당,홍길동,이메일,h@u.kr\n\n" + PLAIN,
        "No;학 번;성명(영문);성명;학과\n1;0012;Kim;김민지;a, b\n;;;;\n2;0034;Kim;김민지;c\n3;;;;\n",
        "Student ID,Name\n 0012 , 김민지\u00a0\n\u200b００３４,김민지\n",
        '학번(ID),이름\n="0012",김민지\n\'0034,김민지\n',
        "학번,성명\n0012,김민지\n학번,성명\n0034,김민지\n0012,김민지\n",
        "학번,성명,역할\n9001,홍길동,교수\n0012,김민지,학생\n0034,김민지,학생\n",
        '학번,성명,Roles\n9001,Jo,Teaching Assistant\n9002,Al,"Teacher, Manager"\n' + PLAIN[6:],
        "학번,이름,성(영문),이름(영문)\n0012,김민지,Kim,Minji\n0034,김민지,Kim,Minji\n",
        "학번,Name (Last),Name (First)\n0012,김,민지\n0034,김,민지\n",
        "성,이름,학번\n김,민지,0012\n김,민지,0034\n총,인원,2\n",
        "이름,성,ID 번호\n민지,김,0012\n민지,김,0034\n",
        PLAIN + "합계,2\n",
        PLAIN + "총 2명,\n※ 휴학생 제외\n출력일: 2030-03-04\n2030-03-04\nPage 1 of 1\n",
        "No,학번,성명\n1,0012,김민지\n2,0034,김민지\nTotal,2,\n",
        "0012\t김민지\n0034\t김민지",
        "1,김민지,0012\n2,김민지,0034",
        "0012 김민지\n0034 김민지",
    ],
)
def test_the_same_students_however_the_text_is_laid_out(text):
    assert people(text) == BOTH


@pytest.mark.parametrize(
    ("encoding", "told"), [("cp949", "cp949"), ("utf-16", None), ("utf-8-sig", None)]
)
def test_an_encoding_is_told_unless_it_is_unicode(encoding, told):
    assert people(PLAIN.encode(encoding)) == BOTH
    assert read(PLAIN.encode(encoding)).encoding == told


def test_canvas_gradebook():
    export = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10.00\n"Doe, Jo",501,0012,jdoe@u.edu,A,9\n'
        '"Student, Test",999,,4f1c9a,A,\n'
    )
    assert people(export) == [("jdoe", "Doe, Jo", "0012")]
    assert [it.row for it in read(export).skipped_rows] == [2, 3, 5]
    assert people("Student,ID,SIS Login ID\nJo,501,jdoe\n") == [("jdoe", "Jo", None)]


@pytest.mark.parametrize(("number", "login"), [("0012", "0012"), ("", "jo")])
def test_moodle_grades_with_or_without_numbers(number, login):
    header = '"First name",Surname,"ID number",Institution,"Email address","Course total"\n'
    export = f"{header}Jo,Doe,{number},,jo@u.edu,5\n"
    assert people(export) == [(login, "Jo Doe", number or None)]
    assert read(export).students[0].email == "jo@u.edu"


def test_a_student_is_not_taken_for_a_closing_word():
    assert people("성명,학번\n이상,20301234\n이상,7\n") == [
        ("20301234", "이상", "20301234"),
        ("7", "이상", "7"),
    ]


@pytest.mark.parametrize(
    ("text", "logins"),
    [
        ("Last name,First name,Student ID\nSum,Ken,104\n", ["104"]),
        ("성,이름,학번\n계,민수,104\n", ["104"]),
        ("Student ID\n2021-1-60-123\n2021. 3. 4.\n", ["2021-1-60-123"]),
        ("20240001,Ann\n20240002,Sid\n20240003,Bob\n", ["20240001", "20240002", "20240003"]),
        ("ID,Name,Email\n1,Ann,ann@u.edu\n2,Bob,bob@u.edu\n", ["ann", "bob"]),
        ("Student ID,Name,Email\n1,Ann,ann@u.edu\n2,Bob,bob@u.edu\n", ["1", "2"]),
    ],
)
def test_a_student_is_not_taken_for_a_total_a_date_a_header_or_a_count(text, logins):
    assert [login for login, _, _ in people(text)] == logins


def test_a_joiner_within_a_name_is_kept():
    assert people("학번,성명\n12,\u200dعلی\u200cرضا\n")[0][1] == "علی\u200cرضا"


def test_number_cells_have_the_zeros_that_their_format_shows():
    def pad(book):
        book["A"]["A2"].number_format = "0000"
        book["A"]["A3"].number_format = r"0000\-000;@"
        book["A"]["A4"].number_format = "0.00E+00"

    rows = [["학번"], [12], [30007], [20301234.0]]
    assert [it[0] for it in people(workbook(pad, A=rows))] == ["0012", "0030-007", "20301234"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2.02E+07,Jo", "Excel has shortened a number to 2.02E+07"),
        (",Jo", "Jo has no student number"),
        ("0012,Jo", "0012 is also in row 2"),
        ("김민지,0099", "김민지 is not a student number"),
        ("Jo,0099", "0099 is not a name"),
        ("#N/A,", "#N/A is not a student number"),
        ("0099 Jo", "0099 Jo is not a student number"),
        ("Jo 20309999", "Jo 20309999 is not a student number"),
        ("0099,Doe, Jo", "more cells than the header"),
        ("20/99,Jo", "20/99 cannot be a login"),
        ("0099," + "x" * 201, "at most 200 characters"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    [bad] = read(f"{PLAIN}\n{row}\n").bad_rows
    assert bad.row == 5
    assert cause in str(bad.text)


def test_a_number_with_more_digits_than_excel_keeps_is_a_bad_row():
    [bad] = read(workbook(A=[["학번"], [2030123456789010000]])).bad_rows
    assert (bad.sheet, bad.row, "shortened" in str(bad.text)) == ("A", 2, True)


def test_the_one_sheet_with_students_is_found():
    def hide(book):
        book["Old"].sheet_state = "hidden"

    data = workbook(hide, Notes=[["Read me"]], Now=CELLS, Old=CELLS[:2], Attendance=CELLS)
    assert people(data) == BOTH
    assert read(data).sheets == ["Now"]


def test_sheets_with_different_students_need_a_choice():
    data = workbook(A=CELLS[:2], B=CELLS[::2])
    with pytest.raises(SeveralSheets, match="A, B"):
        read(data)
    assert people(data, "B") == BOTH[1:]
    assert people(data, "*") == BOTH


def zipped(content):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", content)
    return data.getvalue()


def numbered(count):
    return "학번\n" + "".join(f"{number:05}\n" for number in range(count))


REFUSED = {
    "old .xls": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500),
    "web page": lambda: "\ufeff\n<html><table><tr><td>학번",
    "damaged": lambda: workbook(A=CELLS)[:-99],
    "neither": lambda: zipped(b"<a/>"),
    "unpacks to more": lambda: zipped(bytes(MAX_UNPACKED_BYTES + 1)),
    "at most 5 MiB": lambda: bytes(MAX_FILE_BYTES + 1),
    "at most 5000 rows": lambda: numbered(5001),
    "Load it in parts": lambda: numbered(9000),
    "no students": lambda: "학번,성명\n",
    "No column": lambda: "성명\n김민지\n",
    "Put headings": lambda: "0012,김민지,컴퓨터공학과\n",
    "Two columns": lambda: "학번,성명,학번,성명\n0012,a,0034,b\n",
    "Row 2 has a stray": lambda: '학번,성명,비고\n0012,a,"b\n0034,c,d\n',
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(cause):
    with pytest.raises(Refusal, match=cause):
        read(REFUSED[cause]())


def test_the_limit_counts_students_and_not_titles():
    assert len(read("Title\n" + numbered(5000) + "Total: 5000\n").students) == 5000
