"""A draft as the editor and the API show it."""

from collections.abc import Iterable
from contextlib import suppress

from sqlalchemy import select

from pansa_problems.drafting.fields import (
    PICTURE,
    TEST,
    DraftTest,
    test_numbers,
    tests_in,
)
from pansa_problems.drafting.wording import finding_in_words, package_labels
from pansa_problems.drafting.words import has_pdf
from pansa_problems.messages import Message
from pansa_problems.messages.documents import Text
from pansa_problems.package import PackageError
from pansa_problems.reports import Progress, Severity
from pansa_service.access.permissions import AUTHOR, SITE, require
from pansa_service.access.viewer import Viewer
from pansa_service.authoring.drafts import entries
from pansa_service.authoring.drafts.additions import useful_additions
from pansa_service.authoring.drafts.entries import COLUMNS, DATA, EMPTY_FILE, Data, data_of
from pansa_service.authoring.drafts.labels import label_of
from pansa_service.authoring.drafts.state import OpenDraft, may_edit, open_draft
from pansa_service.authoring.drafts.uploads import require_test
from pansa_service.errors import NotFound
from pansa_service.problems.finding import latest_version
from pansa_service.service import Service
from pansa_service.storage.blobs import Pruned
from pansa_service.storage.models import Draft, Problem, TestSetRow
from pansa_service.storage.states import TestSetStatus
from pansa_service.testsets.versions import find_version, get_test_set
from pansa_service.views import View, When

TESTS_ON_A_PAGE = 20


class DraftSummary(View):
    id: int
    problem: str | None
    titles: dict[str, str]
    saved_at: When


class DraftTestView(View):
    field: str  # `test.ID`
    number: int
    input: Data
    output: Data | None  # null where the reference solution gives it
    sample: bool
    points: str
    removed: bool


class Remark(View):
    severity: Severity
    message: Text


class BuildView(View):
    """The problem's newest version of the tests."""

    version: int
    status: TestSetStatus
    running: bool
    progress: Progress | None
    awaits_confirmation: bool
    remarks: list[Remark]  # its errors and warnings, in the editor's words


class Outdated(View):
    """An edited field that someone has changed in the problem itself since."""

    field: str
    label: Text
    published: str


class DraftView(View):
    id: int
    problem: str | None
    hidden: bool
    has_tests: bool
    saves: int
    fields: dict[str, str]
    marks: dict[str, str]  # of the fields and of this page's tests, to send back as `seen`
    changed: list[str]  # the fields that are not published yet
    is_sent: bool  # all that has changed went into the newest build
    outdated: list[Outdated]
    locks: dict[str, Text]  # why something is read-only
    pdf_statements: list[str]  # the languages whose statement is a PDF
    own_limits: list[str]  # the programming languages that `time_limit` or `memory` does not bind
    pictures: list[str]
    tests: list[DraftTestView]  # one page of them
    page: int
    pages: int
    test_count: int
    generated_tests: int  # further tests, which the package's generator makes
    build: BuildView | None
    additions: list[Text]  # what each addition would unlock for diagnoses, the most useful first


def list_drafts(service: Service, viewer: Viewer) -> list[DraftSummary]:
    """The drafts that hold something unpublished, the last saved first."""
    require(viewer, AUTHOR, SITE)
    query = select(Draft, Problem).outerjoin(Problem).order_by(Draft.saved_at.desc())
    with service.database.read() as session:
        found = [pair for pair in session.execute(query) if may_edit(viewer, *pair)]
    return [
        DraftSummary(
            id=row.id,
            problem=problem.slug if problem else None,
            titles=problem.titles if problem else _typed_titles(row),
            saved_at=row.saved_at,
        )
        for row, problem in found
        if problem is None or (row.edits and _has_edits(service, viewer, row))
    ]


def get_draft(
    service: Service, viewer: Viewer, draft_id: int, *, page: int = 1, showing: str = ""
) -> DraftView:
    """`showing` is an entry; if it is a test's, the page of tests is the one that has it."""
    opened = open_draft(service, viewer, draft_id)
    build = _build(service, viewer, opened)
    if opened.is_building and not (build and build.status == TestSetStatus.BUILDING):
        opened = open_draft(service, viewer, draft_id)  # the build has ended between the two reads
        build = _build(service, viewer, opened)
    sheet, tests, numbers = opened.sheet, tests_in(opened.fields), test_numbers(opened.fields)
    if number := numbers.get(".".join(showing.split(".")[:2])):
        page = (number - 1) // TESTS_ON_A_PAGE + 1
    pages = max(1, -(-len(tests) // TESTS_ON_A_PAGE))
    page = min(page, pages)
    shown = list(tests)[(page - 1) * TESTS_ON_A_PAGE : page * TESTS_ON_A_PAGE]
    fields = {n: text for n, text in opened.fields.items() if not n.startswith((TEST, PICTURE))}
    names = [*fields, *(f"{name}.{column}" for name in shown for column in COLUMNS)]
    planned = sheet.package.tests if sheet.package else ()
    return DraftView(
        id=draft_id,
        problem=opened.problem.slug if opened.problem else None,
        hidden=bool(opened.problem and opened.problem.hidden),
        has_tests=bool(opened.basis and opened.basis.has_tests),
        saves=opened.row.saves,
        fields=fields,
        marks={name: entries.mark_of(name, entries.text_of(opened, name)) for name in names},
        changed=list(opened.edits),
        is_sent=all(edit.now == edit.sent for edit in opened.edits.values()),
        outdated=[_outdated(opened, name) for name in opened.outdated],
        locks=dict(sheet.locks),
        pdf_statements=[code for code in sheet.words.statements if has_pdf(sheet.words, code)],
        own_limits=list(sheet.package.language_limits) if sheet.package else [],
        pictures=[
            name.removeprefix(PICTURE)
            for name, digest in opened.fields.items()
            if name.startswith(PICTURE) and digest
        ],
        tests=[_test(opened, name, numbers[name], tests[name]) for name in shown],
        page=page,
        pages=pages,
        test_count=sum(not test.removed for test in tests.values()),
        generated_tests=sum(test.generator_args is not None for test in planned),
        build=build,
        additions=useful_additions(opened),
    )


def test_data(
    service: Service, viewer: Viewer, draft_id: int, test: str, column: str
) -> Iterable[bytes]:
    """The whole input or output of the test with this field, in chunks."""
    opened = open_draft(service, viewer, draft_id)
    digest = getattr(require_test(opened, test), column) if column in DATA else ""
    if not digest:
        raise NotFound("This draft has no such test.")
    return opened.files.chunks(digest)


def _typed_titles(row: Draft) -> dict[str, str]:
    titles = {n: edit.now for n, edit in row.edits.items() if n.startswith("title.") and edit.now}
    return {name.removeprefix("title."): title for name, title in titles.items()}


def _has_edits(service: Service, viewer: Viewer, row: Draft) -> bool:
    with suppress(NotFound):
        return bool(open_draft(service, viewer, row.id).edits)
    return False


def _test(opened: OpenDraft, name: str, number: int, test: DraftTest) -> DraftTestView:
    is_silent = test.output == EMPTY_FILE
    return DraftTestView(
        field=name,
        number=number,
        input=data_of(opened, test.input),
        output=data_of(opened, "" if is_silent else test.output) if test.output else None,
        sample=bool(test.sample),
        points=test.points,
        removed=bool(test.removed),
    )


def _outdated(opened: OpenDraft, name: str) -> Outdated:
    published = "" if name.startswith((TEST, PICTURE)) else opened.sheet.fields.get(name, "")
    return Outdated(field=name, label=label_of(opened.fields, name), published=published)


def _build(service: Service, viewer: Viewer, opened: OpenDraft) -> BuildView | None:
    if opened.problem is None or opened.basis is None:
        return None
    with service.database.read() as session:
        row = find_version(session, opened.problem, latest_version(session, opened.problem.id))
    if row.status == TestSetStatus.UNBUILT:
        return None
    sending = opened.row.sending
    is_own = bool(sending and sending.revision_id == row.revision_id)
    if row.status != TestSetStatus.BUILDING and opened.basis.has_tests:
        is_given_up = row.status != TestSetStatus.ACTIVE and not opened.edits
        if not is_own or is_given_up:
            return None
    view = get_test_set(service, viewer, opened.problem.slug, row.version)
    findings = view.report.findings if view.report else ()
    # The preview has the notes on the statements, and keeps them up to date.
    statements = tuple(opened.sheet.words.statements.values())
    serious = [f for f in findings if f.severity is Severity.ERROR] + [
        f
        for f in findings
        if f.severity is Severity.WARNING and not str(f.message).startswith(statements)
    ]
    labels = _labels(service, opened, row, is_own=is_own) if serious else {}
    return BuildView(
        version=view.version,
        status=view.status,
        running=view.running,
        progress=view.progress,
        awaits_confirmation=view.awaits_confirmation,
        remarks=[Remark(severity=f.severity, message=finding_in_words(f, labels)) for f in serious],
    )


def _labels(
    service: Service, opened: OpenDraft, row: TestSetRow, *, is_own: bool
) -> dict[str, Message]:
    names = {field: each.name for field, each in opened.sheet.rows.items()}
    if is_own and opened.row.sending:
        names = opened.row.sending.test_names
    numbers = {names[f]: number for f, number in test_numbers(opened.fields).items() if f in names}
    with suppress(PackageError, Pruned):
        return dict(package_labels(service.library.package(row.revision_id), numbers))
    return {}
