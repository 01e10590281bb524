"""`pansa serve`, and the options that it shares with `pansa web` and `pansa worker`."""

import sys

import click

host_option = click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in."
)
port_option = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 takes any."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(1, 256),
    help="Programs to run at once.  [default: one for each core, as memory allows]",
)
web_processes_option = click.option(
    "--web-processes",
    type=click.IntRange(1, 64),
    help="Processes that answer requests; each can use one core.  [default: 1]",
)


@click.command()
@host_option
@port_option
@workers_option
@web_processes_option
def serve(host: str, port: int, workers: int | None, web_processes: int | None) -> None:
    """Run everything: migrate, then the web server, a worker and their broker."""
    if sys.platform != "linux":
        raise click.ClickException("Pansa serves on Linux: use WSL2 on Windows, Docker on macOS.")
    # Only now, since other systems lack modules that these import.
    from pansa_cli.hosting import plain_errors
    from pansa_cli.serving.supervisor import serve_all
    from pansa_service.settings import read_settings

    with plain_errors():
        serve_all(read_settings(web_processes=web_processes), host, port, workers)
