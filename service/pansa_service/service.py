"""What every use case works with. A process makes one, and makes it after any fork."""

from collections.abc import Callable

from pansa_service.queue.wakeups import Wakeups
from pansa_service.settings import Settings
from pansa_service.storage.database import Database
from pansa_service.storage.library import Library


class Service:
    def __init__(
        self,
        settings: Settings,
        *,
        announce: Callable[[], None] = lambda: None,
        kept_connections: int = 1,
    ) -> None:
        """`announce` wakes a worker for a new job; without it, the job waits for the next sweep."""
        self.settings = settings
        self.announce = announce
        self.database = Database(settings, kept_connections)
        self.library = Library(self.database)
        self.wakeups = Wakeups(settings, self.database)

    def close(self) -> None:
        self.wakeups.close()
        self.database.close()
