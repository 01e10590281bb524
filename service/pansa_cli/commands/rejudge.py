"""`pansa rejudge`."""

import click

from pansa_cli.awaiting import await_job
from pansa_cli.hosting import opened_service
from pansa_cli.terminal import Failed, say
from pansa_problems.reports import Progress
from pansa_problems.verdicts import Verdict
from pansa_service.access.viewer import HOST
from pansa_service.rejudges import previews, reading
from pansa_service.storage.columns import MAX_ID
from pansa_service.storage.states import JobKind, RejudgeStatus

_ID = click.IntRange(1, MAX_ID)


@click.group()
def rejudge() -> None:
    """Grade submissions again on the active tests: preview, then apply or discard."""


@rejudge.command()
@click.option("--problem")
@click.option("--verdict", type=click.Choice(Verdict, case_sensitive=False))
@click.option("--submission", type=_ID)
@click.option(
    "--changed-only",
    is_flag=True,
    help="Run only the tests whose input, answer, checker or limits have changed.",
)
def preview(
    problem: str | None, verdict: Verdict | None, submission: int | None, changed_only: bool
) -> None:
    """List what would change for the submissions that match."""
    with opened_service() as service:
        started = previews.start_rejudge(
            service,
            HOST,
            problem=problem,
            verdict=verdict,
            submission_id=submission,
            changed_only=changed_only,
        )
        view = await_job(
            service,
            JobKind.REJUDGE,
            lambda: reading.get_rejudge(service, HOST, started.id),
            lambda view: view.status != RejudgeStatus.RUNNING,
            lambda view: Progress("rejudge", view.done, view.total),
        )
    if view.status != RejudgeStatus.READY:
        raise Failed(f"Someone has {view.status} rejudge {view.id} meanwhile.")
    for change in view.changes:
        before, after = (
            f"{change.old_verdict} {change.old_score}",
            f"{change.verdict} {change.score}",
        )
        say(f"{change.submission:8}  {change.problem}  {before} -> {after}  {change.user}")
    say(f"{view.changed} of {view.total} results would change.")
    _show_skipped(view)
    say(f"Run `pansa rejudge apply {view.id}` or `pansa rejudge discard {view.id}`.")


@rejudge.command()
@click.argument("rejudge_id", metavar="ID", type=_ID)
def apply(rejudge_id: int) -> None:
    """Make a preview's results the current ones."""
    with opened_service() as service:
        view = previews.apply_rejudge(service, HOST, rejudge_id)
    say(f"Applied: {view.changed} of {view.total} results changed.")
    _show_skipped(view)


@rejudge.command()
@click.argument("rejudge_id", metavar="ID", type=_ID)
def discard(rejudge_id: int) -> None:
    """Stop a preview and throw its results away."""
    with opened_service() as service:
        previews.discard_rejudge(service, HOST, rejudge_id)
    say("Discarded.")


def _show_skipped(view: reading.RejudgeView) -> None:
    if view.skipped:
        say(f"Left out, as judge errors or as results that were replaced since: {view.skipped}.")
