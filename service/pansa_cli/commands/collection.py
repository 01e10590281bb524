"""`pansa collection`: importing, hiding and removing many problems at once."""

from collections import defaultdict
from pathlib import Path

import click

from pansa_cli.hosting import opened_service
from pansa_cli.progress import progress_bars
from pansa_cli.terminal import Failed, say
from pansa_problems.messages import joined, message
from pansa_service.access.viewer import HOST
from pansa_service.collections import failed_builds, managing
from pansa_service.collections.importing import Imported, import_collection
from pansa_service.collections.managing import CollectionView
from pansa_service.collections.removing import remove_collection
from pansa_service.collections.taking import Outcome

_PATHS_SHOWN = 5  # for each reason
_ALL = 10**6


@click.group()
def collection() -> None:
    """Import, list, hide and remove collections of problems."""


@collection.command("import")
@click.argument("path", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--slug", help="The collection's name in commands. By default, the folder's.")
@click.option("--title", help="What learners see the collection as.")
@click.option("--hidden", is_flag=True, help="Keep a new collection from learners.")
def import_(path: Path, slug: str | None, title: str | None, hidden: bool) -> None:
    """Import every problem below PATH: a testcase.ac checkout, or ICPC or Polygon packages.

    Run it again to go on after a stop, or to take what has changed.
    """
    try:
        with opened_service() as service, progress_bars() as show:
            imported = import_collection(
                service, HOST, path, slug=slug, title=title, hidden=hidden, on_progress=show
            )
    except KeyboardInterrupt:
        raise Failed(message("Stopped. Run the same command again to go on.")) from None
    _show_import(imported)
    if imported.counts[Outcome.SKIPPED] == imported.counts.total():
        raise Failed(message("No problem could be imported."))


@collection.command("list")
@click.argument("slug", required=False)
def list_(slug: str | None) -> None:
    """List the collections and the failed builds; or all that was skipped of SLUG."""
    with opened_service() as service:
        if slug:
            for remark in managing.list_remarks(service, HOST, slug, limit=_ALL).items:
                say(joined([remark.path, remark.reason], ": "))
            return
        for view in managing.list_collections(service, HOST).items:
            _show(view)
        for build in failed_builds.list_failed_builds(service, HOST, limit=_ALL).items:
            say(joined([build.problem, build.reason], ": "), colour="red")
            if build.is_update:
                say(message("This was an update. The earlier tests still grade."))
        if advice := failed_builds.build_trouble(service, HOST).to_install:
            say(advice, colour="yellow")


@collection.command()
@click.argument("slug")
def hide(slug: str) -> None:
    """Hide a collection's problems from learners. Rounds that hold one still open it."""
    with opened_service() as service:
        _show(managing.set_hidden(service, HOST, slug, True))


@collection.command()
@click.argument("slug")
def show(slug: str) -> None:
    """Show a hidden collection's problems again."""
    with opened_service() as service:
        _show(managing.set_hidden(service, HOST, slug, False))


@collection.command()
def retry() -> None:
    """Let the problems whose builds failed be built again."""
    with opened_service() as service:
        count = failed_builds.retry_failed_builds(service, HOST)
    say(message("Problems to be built again: %(count)s", count=count))


@collection.command()
@click.argument("slug")
def remove(slug: str) -> None:
    """Delete a collection's problems, but for those that anybody has used or edited."""
    with opened_service() as service:
        removed = remove_collection(service, HOST, slug)
    say(
        message(
            "Problems deleted: %(deleted)s. Kept, as they are in use: %(kept)s.", **dict(removed)
        )
    )


def _show(view: CollectionView) -> None:
    counts = message(
        "%(problems)s problems, %(built)s built, %(failed)s failed",
        problems=view.problems,
        built=view.built,
        failed=view.failed,
    )
    say(joined([view.slug, view.title, counts, *[message("Hidden")] * view.hidden], "  "))


def _show_import(imported: Imported) -> None:
    alike = defaultdict(list)
    for path, taken in imported.remarks.items():
        alike[taken.outcome is Outcome.SKIPPED, str(taken.remark)].append(path)
    for (is_skipped, _), paths in sorted(alike.items(), key=lambda it: (it[0][0], len(it[1]))):
        reason = imported.remarks[paths[0]].remark or ""
        heading = message("Skipped (%(count)s): %(reason)s", count=len(paths), reason=reason)
        say(heading if is_skipped else reason, colour="yellow")
        say("  " + ", ".join(paths[:_PATHS_SHOWN]) + ", ..." * (len(paths) > _PATHS_SHOWN))
    if any(len(paths) > _PATHS_SHOWN for paths in alike.values()):
        say(message("For the whole list: pansa collection list %(slug)s", slug=imported.collection))
    summary = message(
        "%(slug)s: %(added)s added, %(updated)s updated, %(unchanged)s unchanged, "
        "%(kept)s kept as edited here, %(skipped)s skipped.",
        slug=imported.collection,
        **{outcome.value: imported.counts[outcome] for outcome in Outcome},
    )
    say(summary, bold=True)
