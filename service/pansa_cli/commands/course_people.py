"""`pansa course`: the commands about courses and their members."""

from typing import BinaryIO

import click

from pansa_cli.hosting import opened_service
from pansa_cli.terminal import say
from pansa_problems.messages import joined, message
from pansa_service.access.viewer import HOST
from pansa_service.accounts.users import find_user
from pansa_service.courses import managing, members, slips
from pansa_service.courses.members import Details
from pansa_service.rosters import loading
from pansa_service.rosters.loading import RosterReport, row_label
from pansa_service.rosters.tables import MAX_FILE_BYTES
from pansa_service.storage.models import Role


@click.command()
@click.argument("slug")
@click.argument("title")
@click.option("--timezone", default=managing.DEFAULT_TIMEZONE, help="Such as Asia/Seoul.")
@click.option("--teacher", metavar="NAME", help="The user who teaches it.")
def create(slug: str, title: str, timezone: str, teacher: str | None) -> None:
    """Make a course."""
    with opened_service() as service:
        if teacher:  # first, so that a mistyped name leaves no course behind
            with service.database.read() as session:
                find_user(session, teacher)
        course = managing.create_course(service, HOST, slug, title, timezone)
        if teacher:
            members.set_member(service, HOST, course.slug, teacher, Role.TEACHER, Details())
    say(course.slug)


@click.command("list")
def list_courses() -> None:
    """Print each course's slug, time zone and title, newest first."""
    with opened_service() as service:
        cursor = None
        while cursor != 0:
            page = managing.list_courses(service, HOST, cursor=cursor)
            for course in page.items:
                _say_cells(course.slug, course.timezone, course.title)
            cursor = int(page.next or 0)


@click.command()
@click.argument("slug")
@click.argument("file", type=click.File("rb"))
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@click.option("--remove-gone", is_flag=True, help="Take out learners whom the file does not list.")
@click.option("--sheet", default="", metavar="NAME", help="The sheet to read, or * for all.")
def roster(slug: str, file: BinaryIO, dry_run: bool, remove_gone: bool, sheet: str) -> None:
    """Load an .xlsx or CSV roster, whole or not at all.

    Prints each student's status, login, student number, name and, for a new account, one-time
    password, with tabs between them.
    """
    data = file.read(MAX_FILE_BYTES + 1)
    with opened_service() as service:
        if dry_run:
            report = loading.preview_roster(service, HOST, slug, data, sheet=sheet)
        else:
            report = loading.load_roster(service, HOST, slug, data, sheet=sheet, remove=remove_gone)
    for item in report.items:
        _say_cells(item.status, item.name, item.student_id, item.display_name, item.password)
    for member in report.gone:
        status = "removed" if remove_gone else "gone"
        _say_cells(status, member.name, member.student_id, member.display_name, None)
    _say_remarks(report)
    if report.bad_rows:
        raise SystemExit(1)


@click.command("slips")
@click.argument("slug")
def reissue_slips(slug: str) -> None:
    """Replace the one-time passwords of all learners who have not chosen their own yet.

    Prints each one's login, student number, name and new password, with tabs between them.
    """
    with opened_service() as service:
        for slip in slips.reissue_slips(service, HOST, slug):
            _say_cells(slip.name, slip.student_id, slip.display_name, slip.password)


def _say_cells(*cells: str | None) -> None:
    say("\t".join(cell or "" for cell in cells))


def _say_remarks(report: RosterReport) -> None:
    """On standard error, so that standard output is a plain table."""
    if report.encoding:
        say(message("The file was read as %(name)s.", name=report.encoding.upper()), err=True)
    for note in report.skipped_rows:
        say(joined([message("Skipped"), row_label(note), note.text], ": "), err=True)
    for item in report.items:
        if item.warning:
            say(joined([item.name, item.warning], ": "), colour="yellow", err=True)
    for note in report.bad_rows:
        say(joined([row_label(note), note.text], ": "), colour="red", err=True)
    say(loading.totals(report), err=True)
    if report.dry_run:
        say(message("This is a preview. Nothing has changed yet."), err=True)


COMMANDS: list[click.Command] = [create, list_courses, roster, reissue_slips]
