"""Starting everything in order, and keeping it running."""

import fcntl
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from pansa_cli.serving.children import Children
from pansa_cli.serving.first_tests import FirstTests
from pansa_cli.serving.private_redis import start_private_redis
from pansa_cli.serving.slow_start import SlowStart
from pansa_cli.serving.web_processes import start_web
from pansa_cli.serving.welcome import problem_notes, welcome
from pansa_cli.terminal import say
from pansa_service.errors import SetupError
from pansa_service.operations.logs import configure_logging
from pansa_service.operations.stopping import on_stop_signal
from pansa_service.queue import workers
from pansa_service.queue.broker import tls_warning
from pansa_service.server.proxies import trusted_networks
from pansa_service.server.serving import listen
from pansa_service.service import Service
from pansa_service.settings import Settings
from pansa_service.setup import migrate
from pansa_service.storage.database import DATABASE_TROUBLE
from pansa_worker.app import Abilities, Worker, find_abilities
from pansa_worker.capacity import find_capacity

_LOCK_FILE = "serve.lock"
_TICK_S = 0.1
_FAILED_STARTS = 3


def serve_all(settings: Settings, host: str, port: int, slots: int | None) -> None:
    """Until SIGTERM or Ctrl-C."""
    # On a terminal, a line for each request would soon push the password off the screen.
    is_quiet = sys.stderr.isatty() and "log_level" not in settings.model_fields_set
    configure_logging("warning" if is_quiet else settings.log_level)
    trusted_networks(settings)  # to refuse a bad list here, and not in a child's log
    if warning := tls_warning(settings):
        say(f"Note: {warning}", colour="yellow")
    with _only_one(settings), listen(host, port) as listener:
        abilities = find_abilities(settings)
        with closing(Service(settings)) as service, Children(service.database.close) as children:
            migrate(service)
            capacity = find_capacity(service, slots)
            supervisor = _Supervisor(service, children)
            supervisor.start(listener, abilities, capacity.slots)
            first_tests = FirstTests(service)
            if supervisor.await_ready(first_tests):
                notes = [*problem_notes(service, first_tests.failed), *capacity.warnings]
                say(welcome(service, listener, notes))
                service.database.close()
                supervisor.watch()


class _Supervisor:
    def __init__(self, service: Service, children: Children) -> None:
        self._service = service
        self._children = children
        self._earlier_workers = self._worker_names()  # a killed one still seems alive for a while
        self._stopping = False

    def start(self, listener: socket.socket, abilities: Abilities, slots: int) -> None:
        on_stop_signal(self._stop)
        settings = self._service.settings
        url = settings.redis_url or start_private_redis(self._children, settings.data_dir)
        settings = settings.model_copy(update={"redis_url": url})

        def work() -> int:
            listener.close()
            return Worker(settings, abilities, slots).run()

        self._children.start("worker", work)
        start_web(self._children, settings, listener)

    def await_ready(self, first_tests: FirstTests) -> bool:
        """Waits for the first tests and for the worker. False if it was stopped first."""
        slow_start = SlowStart()
        while self._tick():
            for child in self._children.all:
                if child.early_deaths >= _FAILED_STARTS:
                    raise SetupError(f"The {child.name} process keeps failing; see the log above.")
            with suppress(*DATABASE_TROUBLE):
                if first_tests.are_over() and self._has_worker():
                    return True
            if slow_start.is_due():
                first_tests.clear_line()
                slow_start.tell(has_worker=self._has_worker())
        return False

    def watch(self) -> None:
        while self._tick():
            pass

    def _tick(self) -> bool:
        time.sleep(_TICK_S)
        if not self._stopping:
            self._children.restart_dead()
        return not self._stopping

    def _stop(self) -> None:
        self._stopping = True

    def _has_worker(self) -> bool:
        with suppress(*DATABASE_TROUBLE):
            return bool(self._worker_names() - self._earlier_workers)
        return False

    def _worker_names(self) -> set[str]:
        with self._service.database.read() as session:
            return {worker.name for worker in workers.alive(session)}


@contextmanager
def _only_one(settings: Settings) -> Iterator[None]:
    """The kernel drops this lock when its process ends, however it ends, and no fork has it."""
    folder = settings.make_data_dir()
    try:
        lock = (folder / _LOCK_FILE).open("a")
    except OSError as error:
        raise SetupError(
            f"The data folder {folder} cannot be written: {error.strerror}. "
            "Set PANSA_DATA_DIR to a folder that you can write."
        ) from error
    with lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise SetupError(
                f"Another `pansa serve` is already running on {folder}. Stop it first, or give "
                "this one a folder of its own with PANSA_DATA_DIR."
            ) from None
        yield
