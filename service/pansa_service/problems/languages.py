"""The languages that the site offers."""

from pansa_service.queue import workers
from pansa_service.service import Service


def site_languages(service: Service) -> tuple[str, ...]:
    """Those that some worker can run. A problem or a round may take fewer."""
    with service.database.autocommit() as session:
        return tuple(workers.interpreters(session))
