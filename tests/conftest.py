"""Fixtures for all tests: daemons, and repositories that they serve."""

import contextlib
import itertools

import pytest
from hypothesis import HealthCheck, settings

from tests.conformance import assert_conforms
from tests.harness import Daemon, Repo

Daemon.check_answer = assert_conforms

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def daemon(tmp_path_factory):
    """One daemon with no model, for all tests that neither stop nor configure it."""
    with Daemon(tmp_path_factory.mktemp("home"), WHEREAT_IDLE_SECONDS="20") as shared:
        yield shared


@pytest.fixture(scope="session")
def model_daemon(tmp_path_factory):
    """The same with the real model. `index(wait="all")` waits for a repository's vectors."""
    with Daemon(tmp_path_factory.mktemp("home"), model=True, WHEREAT_IDLE_SECONDS="20") as shared:
        yield shared


@pytest.fixture
def new_daemon(tmp_path_factory):
    """Makes daemons of the test's own: `new_daemon(model=True, WHEREAT_WATCHER="none")`."""
    with contextlib.ExitStack() as daemons:
        yield lambda **options: daemons.enter_context(Daemon(tmp_path_factory.mktemp("home"), **options))


@pytest.fixture
def new_repo(tmp_path, daemon):
    """Makes repositories on branch `main`, with `files` committed if there are any."""
    numbers = itertools.count()

    def make(files=None, daemon=daemon):
        made = Repo(tmp_path / f"repo{next(numbers)}", daemon).init()
        return made.commit(files) if files else made

    return make


@pytest.fixture
def repo(new_repo):
    """An empty repository, served by the shared daemon."""
    return new_repo()
