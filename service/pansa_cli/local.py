"""What the commands that grade on this machine, with no server, share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from pansa_cli.hosting import opened_service, plain_errors
from pansa_cli.terminal import Failed
from pansa_grader.languages import open_sandbox
from pansa_grader.runner import Runner
from pansa_grader.sandbox import SandboxError
from pansa_problems.bundled import bundled_folders
from pansa_problems.files import read_folder, read_path
from pansa_problems.package import Package, PackageError
from pansa_problems.reader import read_package
from pansa_service.access.viewer import HOST
from pansa_service.authoring.packages import package_files
from pansa_service.errors import NotFound, SetupError
from pansa_service.names import name_key
from pansa_service.settings import read_settings
from pansa_service.storage.database import DATABASE_FILE


@contextmanager
def local_runner() -> Iterator[Runner]:
    try:
        settings = read_settings()
        choices = settings.sandbox, settings.executables, settings.python_packages
        with closing(open_sandbox(*choices, cache=settings.cache_dir)) as sandbox:
            yield Runner(sandbox, settings.time_factor)
    except (PackageError, SandboxError, SetupError) as error:
        raise Failed(error) from None


def bundled_packages() -> dict[str, Package]:
    return {slug: read_package(read_folder(path)) for slug, path in bundled_folders().items()}


def find_package(name: str) -> Package:
    """At that path, stored in this machine's database under that name, or else bundled."""
    path = Path(name)
    # A learner may well keep solutions in a folder that is named for the problem.
    if not (path.is_file() or (path / "problem.yaml").exists()):
        if package := _stored_package(name) or _bundled_package(name):
            return package
        if not path.exists():
            bundled = ", ".join(bundled_folders())
            raise Failed(
                f"No problem is called {name}. Give a package's path, or one of {bundled}."
            )
    return read_package(read_path(path))


def _bundled_package(name: str) -> Package | None:
    for slug, package in bundled_packages().items():
        if name_key(name) in map(name_key, (slug, *package.aliases, *package.titles.values())):
            return package
    return None


def _stored_package(name: str) -> Package | None:
    settings = read_settings()
    if not (settings.database_url or (settings.data_dir / DATABASE_FILE).exists()):
        return None
    # Each file is read when it is needed, so the database stays open until the command ends.
    service = click.get_current_context().with_resource(opened_service())
    with plain_errors(), suppress(NotFound):
        return read_package(package_files(service, HOST, name))
    return None
