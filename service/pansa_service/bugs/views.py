"""What a round's staff are told of its bugs."""

from pydantic import Field

from pansa_problems.bugs import Deviation
from pansa_problems.messages.documents import Sentence
from pansa_problems.verdicts import Verdict
from pansa_service.bugs.adopting import AdoptionView
from pansa_service.storage.models.bugs import NoGroup
from pansa_service.storage.states import Status
from pansa_service.views import View

_WITHHELD = "Null, like what is expected and printed on it, if you may not read it"


class Sender(View):
    user: str
    display_name: str | None
    student_id: str | None
    submission: int


class TypicalProgram(View):
    submission: int
    user: str
    language: str
    source: str


class WrongResult(View):
    actual: str = Field(description="Its start")
    members: list[Sender]


class BugView(View):
    id: int = Field(description="It stays the same as submissions arrive")
    input: str | None = Field(description=_WITHHELD)
    expected: str | None
    actual: str | None = Field(description="The start of the wrong output; empty after a crash")
    deviation: Deviation | None = Field(
        description="How the members' outputs relate to the expected one, if that is what they "
        "share. Then `actual` is null."
    )
    results: list[WrongResult] = Field(description="With a deviation: each output, commonest first")
    verdict: Verdict = Field(description="On this input")
    exception: str | None
    from_hidden_test: bool
    users: list[str]
    members: list[Sender]
    typical: TypicalProgram | None = Field(description="The one that is most like the others")
    note: str | None
    note_author: str | None
    note_is_outdated: bool = Field(
        description="The expected output has changed, so no learner sees it until it is sent again"
    )
    note_edits: int = Field(description="Send it as `based_on`, so as to undo nobody's change")


class Ungrouped(View):
    reason: NoGroup
    members: list[Sender]


class Breach(View):
    """An input on which accepted submissions fail."""

    id: int
    input: str | None = Field(description=_WITHHELD)
    expected: str | None
    members: list[Sender]


class Bugs(View):
    problem: str
    status: Status = Field(description="Until it is `finished`, the groups are the last survey's")
    error: Sentence | None
    failing: int = Field(description="Participants whose latest result is not accepted")
    items: list[BugView] = Field(description="The largest group first")
    past: list[BugView] = Field(description="Bugs with a note that nobody has now")
    ungrouped: list[Ungrouped]
    accepted: list[Breach]
    may_add_tests: bool
    adoption: AdoptionView | None = Field(description="The input that is becoming a test")
    next: None = None
