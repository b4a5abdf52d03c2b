"""Stores, pools and the stand-in for the web."""

import contextlib

import pytest

from tests.benchmarks.pool import default_encoder
from tests.gateway.postgres import Postgres
from tests.pool.web import Web
from whereat.gateway.storage.postgres import PostgresDatabase
from whereat.pool.pool import Pool
from whereat.pool.sqlite import SqliteStore
from whereat.protocol.requests.pool import WebRequest


@pytest.fixture
def sqlite_opener(tmp_path):
    return lambda: SqliteStore(str(tmp_path / "data" / "pool.db"))


@pytest.fixture(scope="session")
def postgres_database():
    with Postgres() as server, contextlib.closing(PostgresDatabase(server.url)) as database:
        yield database


@pytest.fixture
def postgres_opener(postgres_database, tmp_path):
    return lambda: postgres_database.open_pool(str(tmp_path))


@pytest.fixture(params=["sqlite", "postgres"])
def open_store(request):
    """Opens one and the same pool anew at each call. A back end is a parameter and a fixture NAME_opener."""
    opener = request.getfixturevalue(f"{request.param}_opener")
    with contextlib.ExitStack() as stores:
        yield lambda: stores.enter_context(contextlib.closing(opener()))


@pytest.fixture
def store(open_store):
    return open_store()


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture(scope="session")
def encoder():
    return default_encoder()


@pytest.fixture
def asker(store, web, encoder):
    """Makes a function that asks a pool which has these services and settings."""

    def make(*services, encoder=encoder, **settings):
        pool = Pool(store, lambda: web.settings(*services, **settings))
        return lambda question, **options: pool.ask(WebRequest(question=question, **options), encoder)

    return make
