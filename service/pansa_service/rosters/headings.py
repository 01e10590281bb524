"""What each column of a roster holds: by its heading, or in a table with none, by its cells."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto

HEADER_WITHIN_ROWS = 50  # not counting empty ones


class Holds(Enum):
    NUMBER = auto()
    LOGIN = auto()
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    EMAIL = auto()
    ROLE = auto()


Columns = dict[Holds, int]

# As `heading_key` spells them. Of two columns of one kind, the heading that is earlier here wins,
# unless it is marked as romanised (영문).
_HEADINGS = {
    Holds.NUMBER: "학번 학생번호 수험번호 studentid studentnumber studentno studentnum "
    "studentidnumber sisuserid idnumber id번호 sisid matriculationnumber matricno "
    "registrationnumber rollnumber rollno sid uin 사번 id",
    Holds.LOGIN: "login loginname loginid username sisloginid netid userid 아이디 로그인 "
    "로그인id 로그인이름 로그인아이디 사용자id 사용자아이디",
    Holds.NAME: "성명 학생명 학생이름 학생성명 한글성명 한글이름 국문성명 displayname fullname "
    "studentname 이름 name student 학생 수강생 영문성명 영문이름",
    Holds.FIRST_NAME: "firstname givenname forename first namefirst",
    Holds.LAST_NAME: "lastname surname familyname last namelast 성",
    Holds.EMAIL: "email emailaddress mail 이메일 이메일주소 메일 메일주소 전자우편",
    Holds.ROLE: "role roles 역할",
}
_KNOWN = {
    key: (holds, rank) for holds, keys in _HEADINGS.items() for rank, key in enumerate(keys.split())
}
_REMARK = re.compile(r"\s*[(\[/]|(?<=[가-힣]) (?=[A-Za-z])")  # 학번(ID), 학번/사번, 성명 Name
_NUMBER = re.compile(r"'?[A-Za-z]{0,3}\d[\d.,Ee+-]{2,}[A-Za-z]?")


def heading_key(cell: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cell[:80]).casefold()))


def columns_of(header: Sequence[str]) -> Columns:
    """The columns whose headings are known; none, if this row is not a header."""
    keys = [_known_key(cell) for cell in header]
    columns: Columns = {}
    known = [index for index, key in enumerate(keys) if key]
    for index in sorted(known, key=lambda it: ("영문" in header[it], _KNOWN[keys[it]][1])):
        columns.setdefault(_KNOWN[keys[index]][0], index)
    if "sisloginid" in keys and "id" in keys and columns[Holds.NUMBER] == keys.index("id"):
        del columns[Holds.NUMBER]  # Canvas's own id for the user, which no student knows
    if "displayname" in keys and "name" in keys:  # the API's words
        columns.setdefault(Holds.LOGIN, keys.index("name"))
    # Beside a surname in its own script, 이름 is the given name.
    if "성" in keys and "이름" in keys and "영문" not in header[keys.index("성")]:
        columns.setdefault(Holds.FIRST_NAME, keys.index("이름"))
        if columns[Holds.NAME] == keys.index("이름"):
            del columns[Holds.NAME]
    return columns


def columns_by_content(rows: Sequence[Sequence[str]]) -> Columns | None:
    """For a table with no header: one column of numbers, and at most one of names and addresses.

    None if it could be read in another way.
    """
    found: list[tuple[Holds, int]] = []
    for index in range(max(map(len, rows))):
        cells = [row[index] for row in rows if index < len(row) and row[index]]
        if not cells or cells == [str(count) for count in range(1, len(rows) + 1)]:
            continue
        if all(_NUMBER.fullmatch(cell) for cell in cells):
            found.append((Holds.NUMBER, index))
        elif all("@" in cell for cell in cells):
            found.append((Holds.EMAIL, index))
        elif not any(letter.isdigit() for cell in cells for letter in cell):
            found.append((Holds.NAME, index))
        else:
            return None
    columns = dict(found)
    return columns if len(columns) == len(found) and Holds.NUMBER in columns else None


def _known_key(cell: str) -> str:
    keys = (heading_key(cell), heading_key(_REMARK.split(cell[:80], maxsplit=1)[0]))
    return next((key for key in keys if key in _KNOWN), "")
