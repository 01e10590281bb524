"""`pansa web`."""

import logging

import click

from pansa_cli.commands.serve import host_option, port_option, web_processes_option
from pansa_cli.hosting import plain_errors
from pansa_cli.serving.web_processes import supervise_web
from pansa_service.operations.logs import configure_logging
from pansa_service.queue.broker import tls_warning
from pansa_service.server.serving import listen, serve_http
from pansa_service.settings import read_settings

log = logging.getLogger(__name__)


@click.command()
@host_option
@port_option
@web_processes_option
def web(host: str, port: int, web_processes: int | None) -> None:
    """Run the web server alone."""
    with plain_errors():
        settings = read_settings(web_processes=web_processes)
        configure_logging(settings.log_level)
        if warning := tls_warning(settings):
            log.warning(warning)
        run = supervise_web if settings.web_processes > 1 else serve_http
        run(settings, listen(host, port))
