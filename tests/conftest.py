import socket

import pytest
from hypothesis import settings

from tests.harness import NOW, Trendweave, browser_page, demo_records, redis_server
from tests.live.servers import Web

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_installation_of_the_developer(monkeypatch):
    monkeypatch.delenv("TRENDWEAVE_HOME", raising=False)
    monkeypatch.delenv("TRENDWEAVE_REDIS_URL", raising=False)
    monkeypatch.delenv("TRENDWEAVE_PUBLIC_URL", raising=False)


@pytest.fixture(autouse=True)
def _no_outside_host(monkeypatch):
    look_up, asked = socket.getaddrinfo, []

    def only_loopback(host, *arguments, **options):
        if host not in ("localhost", "127.0.0.1"):
            asked.append(host)
            raise socket.gaierror(host)
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    yield
    assert asked == []


@pytest.fixture
def web():
    with Web() as web:
        yield web


@pytest.fixture
def trendweave(tmp_path):
    """An empty installation."""
    return Trendweave(tmp_path)


@pytest.fixture(scope="session")
def community(tmp_path_factory):
    """The demo's community as of NOW, for tests that only read."""
    installation = Trendweave(tmp_path_factory.mktemp("community"))
    installation.load(demo_records())
    installation.run("refresh", "--at", NOW)
    return installation


@pytest.fixture
def redis_url(tmp_path):
    with redis_server(tmp_path) as url:
        yield url


@pytest.fixture
def page():
    with browser_page() as page:
        yield page
