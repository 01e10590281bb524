"""`pansa submit`."""

import json
import sys
import time
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import click

from pansa_cli.client import outcome
from pansa_cli.client.logins import chosen_server
from pansa_cli.client.outcome import Json, NoVerdict
from pansa_cli.client.server import Server
from pansa_cli.client.source_file import read_source, tell_encoding
from pansa_cli.terminal import printable, say, user_language
from pansa_problems.languages import LANGUAGES
from pansa_problems.messages import Message, joined, message

_POLL_S = 0.5
_RESTART_ATTEMPTS = 40  # a second apart: time for the server to start again
_DIAGNOSIS_PATIENCE_S = 120


@click.command()
@click.argument("problem")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--language", help=f"{', '.join(LANGUAGES)}. By default, FILE's ending decides.")
@click.option("--round", "round_", help="The slug of an assignment, exam or contest to send it to.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def submit(
    problem: str, file: Path, language: str | None, round_: str | None, as_json: bool
) -> None:
    """Send FILE as a solution to PROBLEM, and show the verdict and its diagnosis.

    Exits with 0 if it is accepted, 1 if it is rejected, and 2 if it got no verdict.
    """
    source, server = read_source(file), chosen_server()
    try:
        submission = server.submit(problem, language or source.language, source.data, round_)
        say(f"{server.url}/submissions/{submission['id']}", err=True)
        tell_encoding(file, submission.get("encoding"))  # an older server does not say
        submission = _await_verdict(server, submission["id"])
    except KeyboardInterrupt:
        raise NoVerdict(
            message("Stopped waiting. A submission that was sent is still graded.")
        ) from None
    status = outcome.exit_status(submission)
    if not as_json:
        outcome.show_verdict(submission)
    diagnosis = _await_diagnosis(server, submission["id"]) if status == outcome.REJECTED else None
    if as_json:
        click.echo(json.dumps({**submission, "diagnosis": diagnosis}))
    elif diagnosis:
        outcome.show_diagnosis(diagnosis, source.text)
    sys.exit(status)


def _await_verdict(server: Server, submission_id: int) -> Json:
    with _StatusLine() as line:
        for submission in _poll(server, f"/submissions/{submission_id}"):
            done = sum(test["verdict"] is not None for test in submission["tests"])
            if awaited := submission.get("awaited_tests"):  # an older server does not say
                line.show(_why_it_waits(awaited))
            elif submission["status"] == "queued":
                place = submission["queue_position"]
                line.show(message("Place %(place)s in the queue", place=place))
            elif submission["status"] == "running" and submission.get("sealed"):
                line.show(message("Running"))
            elif submission["status"] == "running":
                total = len(submission["tests"]) or "?"
                line.show(message("Running: %(done)s of %(total)s tests", done=done, total=total))
    return submission


def _why_it_waits(awaited: Json) -> str:
    """Raises NoVerdict if the problem's tests will not come until an administrator acts."""
    why: str = awaited["message"].get(user_language()) or awaited["message"]["en"]
    if awaited["state"] in ("failed", "no_worker"):
        kept = message("The source is kept, and will be graded when the tests are ready.")
        raise NoVerdict(joined([why, kept]))
    return why


def _await_diagnosis(server: Server, submission_id: int) -> Json | None:
    """None if the diagnosis cannot be had, which does not change the exit status."""
    deadline = time.monotonic() + _DIAGNOSIS_PATIENCE_S
    try:
        with _StatusLine() as line:
            for diagnosis in _poll(server, f"/submissions/{submission_id}/diagnosis"):
                if diagnosis["status"] == "finished":
                    return diagnosis
                if time.monotonic() > deadline:
                    break
                line.show(message("Working out why"))
        say(
            message("The diagnosis is not ready yet; it will be on the submission's page."),
            err=True,
        )
    except NoVerdict as refusal:
        say(refusal.message, err=True)
    return None


def _poll(server: Server, path: str) -> Iterator[Json]:
    """Yields the state of a submission or a diagnosis again and again, until it is over."""
    while True:
        asked = time.monotonic()
        state = server.get(f"{path}?wait={_POLL_S}", attempts=_RESTART_ATTEMPTS)
        yield state
        if state["status"] not in ("queued", "running"):
            return
        time.sleep(max(0, asked + _POLL_S - time.monotonic()))  # a busy server answers at once


class _StatusLine:
    """One line on standard error: rewritten in a terminal, and elsewhere added when it changes."""

    def __init__(self) -> None:
        self._shown = ""

    def __enter__(self) -> "_StatusLine":
        return self

    def __exit__(self, *_: object) -> None:
        self.show("")

    def show(self, status: Message | str) -> None:
        text = printable(status, err=True)
        if sys.stderr.isatty():
            wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in self._shown)
            click.echo(f"\r{' ' * (len(self._shown) + wide)}\r{text}", nl=False, err=True)
        elif text not in ("", self._shown):
            say(text, err=True)
        self._shown = text
