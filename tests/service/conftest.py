import pytest

from pansa_service.settings import Settings


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param


@pytest.fixture
def make_empty(request, tmp_path_factory):
    def make(kind):
        url = request.getfixturevalue("postgres").new_database() if kind == "postgresql" else None
        return Settings(data_dir=tmp_path_factory.mktemp("empty"), database_url=url)

    return make
