"""`pansa doctor`."""

import sys

import click

from pansa_cli.hosting import plain_errors
from pansa_cli.local import bundled_packages, local_runner
from pansa_cli.terminal import say
from pansa_grader import doctor as examine
from pansa_problems.languages import LANGUAGES
from pansa_problems.python_packages import package_of
from pansa_service.errors import SetupError
from pansa_service.operations.doctor import Examined, examine_broker, examine_database
from pansa_service.server.proxies import trusted_networks
from pansa_service.settings import Settings, read_settings

_FACTOR_TOLERANCE = 1.25


@click.command()
def doctor() -> None:
    """Check that this machine can grade, and propose PANSA_TIME_FACTOR."""
    with plain_errors():
        settings = read_settings()
    database, broker = examine_database(settings), examine_broker(settings)
    services = {"Database": database, "Broker": broker}
    if settings.trusted_proxy:
        services["Proxies"] = _examine_proxies(settings)
    for subject, examined in services.items():
        _line(subject, examined.description, ok=examined.ok)
        if examined.warning:
            say(examined.warning, colour="yellow")
    with local_runner() as runner:
        sandbox = runner.sandbox
        _line("Sandbox", " + ".join(("seccomp", *sandbox.layers)))
        for language, interpreter in sandbox.interpreters.items():
            _line(language, f"{interpreter.description} at {interpreter.executable}")
        for language, reason in examine.why_left_out(sandbox.interpreters).items():
            remedy = f"`apt install {LANGUAGES[language].debian_package}`"
            say(f"{'-':7}{language:10} is not offered. {reason} For it, {remedy}.")
        if packages := [text for name, text in sandbox.toolchains.items() if package_of(name)]:
            _line("Packages", ", ".join(packages))
        checks = examine.self_test(sandbox)
        for check in checks:
            _line("Self-test", f"{check.name} {check.detail}".rstrip(), ok=check.passed)
        _show_speed(examine.propose_time_factor(sandbox), settings.time_factor)
    memory_kib = {slug: package.memory_kib for slug, package in bundled_packages().items()}
    _show_memory(memory_kib | database.memory_limits_kib, settings.workers)
    are_usable = all(examined.ok for examined in services.values())
    sys.exit(0 if are_usable and all(check.passed for check in checks) else 1)


def _examine_proxies(settings: Settings) -> Examined:
    try:
        return Examined(", ".join(map(str, trusted_networks(settings))))
    except SetupError as error:
        return Examined(str(error), ok=False)


def _show_speed(proposed: float, current: float) -> None:
    _line("Speed", f"PANSA_TIME_FACTOR={proposed:g} suits this machine; it is {current:g} now")
    if proposed > current * _FACTOR_TOLERANCE:
        say("Correct programs may get TLE here until you raise it.", colour="yellow")


def _show_memory(limits_kib: dict[str, int], chosen_workers: int | None) -> None:
    cores, available_mib = examine.usable_cores(), examine.available_memory_kib() // 1024
    workers = chosen_workers or examine.default_workers(max(limits_kib.values()))
    _line("Machine", f"{cores} cores, {available_mib} MiB available; {workers} programs at once")
    for slug, limit_kib in limits_kib.items():
        if not examine.memory_fits(limit_kib):
            text = (
                f"The memory limit of {slug}, {limit_kib // 1024} MiB, does not fit this machine."
            )
            say(text, colour="yellow")


def _line(subject: str, text: str, *, ok: bool = True) -> None:
    say(f"{'ok' if ok else 'FAILED':7}{subject:10} {text}", colour=None if ok else "red")
