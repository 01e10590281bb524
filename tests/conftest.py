import os
from contextlib import ExitStack, closing

import pytest

from pansa_grader.languages import open_sandbox
from pansa_grader.runner import Runner
from pansa_problems.files import read_folder
from pansa_problems.reader import read_package
from pansa_service.access.viewer import HOST
from pansa_service.problems.finding import find_problem, require_active_set
from pansa_service.service import Service
from pansa_service.settings import Settings
from tests.support import repeats, reuse, servers
from tests.support.courses import Class, Clock
from tests.support.site import Site
from tests.support.stores import TINY, build_store, copy_store


def pytest_configure():
    """A developer's own installation must not be what the tests talk to."""
    for name in list(os.environ):
        if name.startswith("PANSA_") and not name.startswith("PANSA_TEST_"):
            del os.environ[name]


def pytest_collection_modifyitems(config, items):
    if os.environ.get("PANSA_TEST_REPEATS") == "skip":
        config.hook.pytest_deselected(items=list(filter(repeats.is_repeat, items)))
        items[:] = [item for item in items if not repeats.is_repeat(item)]
    # The files that take longest go first, so that no process ends long after the others.
    items.sort(key=lambda item: {"system": 0, "web": 1, "service": 2}.get(item.path.parent.name, 3))
    reuse.install()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"In CI a skip is a failure. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def sandbox():
    with open_sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def runner(sandbox):
    return Runner(sandbox)


@pytest.fixture(scope="session")
def suite_folder(tmp_path_factory):
    """Shared by all of the suite's processes."""
    own = tmp_path_factory.getbasetemp()
    return own.parent if "PYTEST_XDIST_WORKER" in os.environ else own


@pytest.fixture(scope="session", autouse=True)
def compiled_templates(suite_folder):
    reuse.share_templates(suite_folder)


@pytest.fixture(scope="session")
def tiny_store(suite_folder, sandbox):
    return build_store(suite_folder / "tiny-store", sandbox, bundled=False)


@pytest.fixture(scope="session")
def full_store(suite_folder, sandbox):
    return build_store(suite_folder / "full-store", sandbox, bundled=True)


def _active_sets(store, tmp_path_factory):
    settings = Settings(data_dir=tmp_path_factory.mktemp("sets"))
    copy_store(store, settings)
    with closing(Service(settings)) as service:

        def active_set(slug):
            with service.database.read() as session:
                row = require_active_set(session, find_problem(session, HOST, slug))
            return service.library.test_set(row.id)

        yield active_set


@pytest.fixture(scope="session")
def bundled(full_store, tmp_path_factory):
    """`bundled(slug)` is that problem's test set."""
    yield from _active_sets(full_store, tmp_path_factory)


@pytest.fixture(scope="session")
def tiny_set(tiny_store, tmp_path_factory):
    for active_set in _active_sets(tiny_store, tmp_path_factory):
        yield active_set("tiny")


@pytest.fixture(scope="session")
def tiny_package():
    return read_package(read_folder(TINY))


def _server(kind):
    try:
        return kind()
    except servers.Missing as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def postgres():
    """Shared: make a database of your own in it, and do not stop it."""
    with _server(servers.Postgres) as server:
        yield server


@pytest.fixture
def own_postgres():
    with _server(servers.Postgres) as server:
        yield server


@pytest.fixture
def redis_server():
    with _server(servers.Redis) as server:
        yield server


@pytest.fixture(scope="session")
def tiny_template(postgres, tiny_store, tmp_path_factory):
    url = postgres.new_database()
    copy_store(tiny_store, Settings(data_dir=tmp_path_factory.mktemp("template"), database_url=url))
    return url.rpartition("/")[2]


@pytest.fixture
def database():
    """The kind that `site` runs on. Override it, as tests/service does, to run on both."""
    return "sqlite"


@pytest.fixture
def make_site(request, database, tiny_store, sandbox, tmp_path, monkeypatch):
    """`make_site(**settings)` serves the `tiny` problem. A test's sites share one database."""
    monkeypatch.setattr("pansa_grader.building.cross_check.RANDOM_INPUTS", 10)  # for speed
    base = {"data_dir": tmp_path / "data"}
    with ExitStack() as sites:
        if database == "sqlite":
            copy_store(tiny_store, Settings(**base))
        else:
            postgres, template = map(request.getfixturevalue, ("postgres", "tiny_template"))
            base["database_url"] = sites.enter_context(postgres.passing_database(template))
        yield lambda **more: sites.enter_context(closing(Site(Settings(**base, **more), sandbox)))


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def undiagnosed_site(make_site):
    """For tests with a subtly wrong program, whose diagnosis would use its whole budget."""
    return make_site(diagnoses_per_hour=0)


@pytest.fixture
def learner(site):
    return site.user("민지")


@pytest.fixture
def admin(site):
    return site.user("teacher", admin=True)


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
def course(undiagnosed_site, clock):
    return Class(undiagnosed_site)
