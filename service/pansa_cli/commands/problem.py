"""`pansa problem`: the group, and its commands about problems as a whole."""

import click

from pansa_cli.commands import problem_packages, problem_tests
from pansa_cli.hosting import opened_service
from pansa_cli.terminal import say
from pansa_service.access.viewer import HOST
from pansa_service.problems import states
from pansa_service.problems.states import ProblemState
from pansa_service.storage.states import HiddenTests


@click.group(commands=[*problem_packages.COMMANDS, *problem_tests.COMMANDS])
def problem() -> None:
    """Write, check, import and export problems, and manage their tests."""


@problem.command("list")
def list_problems() -> None:
    """List the problems and their active versions."""
    with opened_service() as service:
        for state in states.list_states(service, HOST):
            _show(state)


@problem.command("set")
@click.argument("slug")
@click.option("--hidden/--published", default=None, help="Whether learners can see it.")
@click.option("--exam/--no-exam", default=None, help="No counterexamples or reference answers.")
@problem_packages.hidden_tests_option
def set_switches(
    slug: str, hidden: bool | None, exam: bool | None, hidden_tests: HiddenTests | None
) -> None:
    """Hide or publish a problem, start or end an exam, or say what learners see of hidden tests."""
    with opened_service() as service:
        _show(
            states.configure_problem(
                service, HOST, slug, hidden=hidden, exam=exam, hidden_tests=hidden_tests
            )
        )


def _show(state: ProblemState) -> None:
    facts = [
        f"version {state.active_version}" if state.active_version else "no active tests",
        "hidden" * state.hidden,
        "exam" * state.exam,
        f"failed tests {state.hidden_tests}" * (state.hidden_tests != HiddenTests.SECRET),
        "changed by an upgrade: regenerate its tests" * state.outdated,
    ]
    say(f"{state.slug}: {', '.join(filter(None, facts))}")
