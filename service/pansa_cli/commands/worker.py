"""`pansa worker`."""

import logging
import sys
from contextlib import closing

import click

from pansa_cli.commands.serve import workers_option
from pansa_cli.hosting import plain_errors
from pansa_service.operations.logs import configure_logging
from pansa_service.queue.broker import tls_warning
from pansa_service.service import Service
from pansa_service.settings import read_settings
from pansa_service.storage import schema
from pansa_worker.app import Worker, find_abilities
from pansa_worker.capacity import find_capacity

log = logging.getLogger(__name__)


@click.command()
@workers_option
def worker(workers: int | None) -> None:
    """Run a worker alone."""
    with plain_errors():
        settings = read_settings()
        configure_logging(settings.log_level)
        abilities = find_abilities(settings)
        with closing(Service(settings)) as service:
            schema.require_usable(service.database)
            capacity = find_capacity(service, workers)
        for warning in filter(None, (*capacity.warnings, tls_warning(settings))):
            log.warning(warning)
        sys.exit(Worker(settings, abilities, capacity.slots).run())
