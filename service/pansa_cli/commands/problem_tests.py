"""`pansa problem`: the commands about a problem's versions of tests."""

from pathlib import Path
from typing import BinaryIO

import click

from pansa_cli.awaiting import await_job
from pansa_cli.client.source_file import tell_encoding
from pansa_cli.hosting import opened_service
from pansa_cli.reports import show_report
from pansa_cli.terminal import Failed, say, say_block
from pansa_service.access.viewer import HOST
from pansa_service.service import Service
from pansa_service.storage.columns import MAX_ID
from pansa_service.storage.states import AddedTestStatus, JobKind, Status, TestSetStatus
from pansa_service.testsets import added, building, hunts, versions
from pansa_service.testsets.versions import TestSetView
from pansa_service.views import MAX_PAGE_SIZE

_NUMBER = click.IntRange(1, MAX_ID)
empty_output_option = click.option(
    "--empty-output-ok", is_flag=True, help="A program that prints nothing may pass."
)


def await_build(service: Service, started: TestSetView) -> None:
    view = await_job(
        service,
        JobKind.BUILD,
        lambda: versions.get_test_set(service, HOST, started.problem, started.version),
        lambda view: view.status != TestSetStatus.BUILDING,
        lambda view: view.progress,
    )
    if view.report:
        show_report(view.report)
    if view.status == TestSetStatus.FAILED:
        if view.awaits_confirmation:
            say(f"To confirm it, run `pansa problem confirm {view.problem} {view.version}`.")
        raise Failed(f"Version {view.version} of {view.problem} failed, and is not in use.")
    if view.status == TestSetStatus.CANCELLED:
        raise Failed(f"The build of version {view.version} of {view.problem} was cancelled.")
    _show_status(view)
    if started.activate and view.status == TestSetStatus.READY:
        say("It was not activated, because another version was chosen while it was being built.")


@click.command()
@click.argument("slug")
@click.option("--seed", type=int, help="Random by default. Whoever knows it has the hidden tests.")
@click.option("--activate", is_flag=True, help="Grade with the new version once it has passed.")
@click.option("--mutants", is_flag=True, help="Measure the mutation score too.")
@empty_output_option
def regenerate(
    slug: str, seed: int | None, activate: bool, mutants: bool, empty_output_ok: bool
) -> None:
    """Build and check a new version of the tests."""
    with opened_service() as service:
        view = building.regenerate(
            service,
            HOST,
            slug,
            seed=seed,
            activate=activate,
            mutants=mutants,
            empty_output_ok=empty_output_ok,
        )
        await_build(service, view)


@click.command()
@click.argument("slug")
@click.argument("version", type=_NUMBER)
def confirm(slug: str, version: int) -> None:
    """Build a failed version again, letting a program that prints nothing pass."""
    with opened_service() as service:
        await_build(service, building.confirm_empty_output(service, HOST, slug, version))


@click.command()
@click.argument("slug")
@click.argument("version", type=_NUMBER)
def cancel(slug: str, version: int) -> None:
    """Stop building that version."""
    with opened_service() as service:
        _show_status(building.cancel_build(service, HOST, slug, version))


@click.command("versions")
@click.argument("slug")
def list_versions(slug: str) -> None:
    """List the newest versions of the tests."""
    with opened_service() as service:
        for view in versions.list_test_sets(service, HOST, slug, limit=MAX_PAGE_SIZE).items:
            made = f"{view.created_at:%Y-%m-%d %H:%M} UTC"
            say(
                f"{view.version:4}  {view.status:9}  {made}  {view.checks} checks  seed {view.seed}"
            )


@click.command()
@click.argument("slug")
@click.argument("version", type=_NUMBER)
def report(slug: str, version: int) -> None:
    """Show a version's report."""
    with opened_service() as service:
        view = versions.get_test_set(service, HOST, slug, version)
    if view.report:
        show_report(view.report)
    _show_status(view)


@click.command()
@click.argument("slug")
@click.argument("version", type=_NUMBER)
def activate(slug: str, version: int) -> None:
    """Grade from now on with that version."""
    with opened_service() as service:
        _show_status(versions.activate(service, HOST, slug, version))


@click.command()
@click.argument("slug")
@click.argument("version", type=_NUMBER)
def prune(slug: str, version: int) -> None:
    """Drop an old version's data; its results stay."""
    with opened_service() as service:
        _show_status(versions.prune(service, HOST, slug, version))


@click.command("add-test")
@click.argument("slug")
@click.argument("file", type=click.File("rb"))
def add_test(slug: str, file: BinaryIO) -> None:
    """Add the input in FILE to every later version."""
    with opened_service() as service:
        started = added.add_test(service, HOST, slug, file.read(added.MAX_INPUT_BYTES + 1))
        tell_encoding(Path(getattr(file, "name", "-")), started.encoding)
        view = await_job(
            service,
            JobKind.ADD_TEST,
            lambda: added.get_added_test(service, HOST, slug, started.id),
            lambda view: view.status != AddedTestStatus.CHECKING,
        )
        seed = versions.active_seed(service, HOST, slug)
    if view.answer is None:
        raise Failed(f"The input was not added: {view.error}")
    say_block("The reference answers", view.answer)
    if view.in_active_version:
        say("The active tests have this input already.")
    else:
        say(f"It joins {view.group} in the next version. To make that, and keep the other tests:")
        say(f"  pansa problem regenerate {view.problem} --seed {seed} --activate")


@click.command("added-tests")
@click.argument("slug")
def added_tests(slug: str) -> None:
    """List the added tests."""
    with opened_service() as service:
        for test in added.list_added_tests(service, HOST, slug).items:
            use = "in the active tests" if test.in_active_version else "not in the active tests"
            facts = ", ".join(map(str, filter(None, (test.status, test.error or test.group, use))))
            say_block(f"{test.id}: {facts}", test.input, most=6)


@click.command("remove-test")
@click.argument("slug")
@click.argument("test_id", metavar="ID", type=_NUMBER)
def remove_test(slug: str, test_id: int) -> None:
    """Leave an added test out of later versions."""
    with opened_service() as service:
        added.remove_added_test(service, HOST, slug, test_id)


@click.command()
@click.argument("slug")
def hunt(slug: str) -> None:
    """Search accepted submissions for inputs that break them."""
    with opened_service() as service:
        hunt_id = hunts.start_hunt(service, HOST, slug).id
        view = await_job(
            service,
            JobKind.HUNT,
            lambda: hunts.get_hunt(service, HOST, slug, hunt_id),
            lambda view: view.is_over,
            lambda view: view.progress,
        )
    if view.status == Status.CANCELLED:
        raise Failed("The hunt was cancelled.")
    if view.error:
        raise Failed(view.error)
    for exposure in view.exposures:
        broken = ", ".join(map(str, exposure.submissions))
        say_block(f"This input breaks submissions {broken}", exposure.input, most=200)
    say(f"Submissions searched: {view.searched}. Inputs that break any: {len(view.exposures)}.")


@click.command("cancel-hunt")
@click.argument("slug")
def cancel_hunt(slug: str) -> None:
    """Stop the hunt that is under way."""
    with opened_service() as service:
        newest = hunts.list_hunts(service, HOST, slug, limit=1).items
        if not newest or newest[0].is_over:
            raise Failed(f"No hunt on {slug} is under way.")
        hunts.cancel_hunt(service, HOST, slug, newest[0].id)
    say("The hunt is cancelled.")


def _show_status(view: TestSetView) -> None:
    say(f"Version {view.version} of {view.problem} is {view.status}.")


COMMANDS = [
    regenerate,
    confirm,
    cancel,
    list_versions,
    report,
    activate,
    prune,
    add_test,
    added_tests,
    remove_test,
    hunt,
    cancel_hunt,
]
