import pytest

from tests.harness import Daemon

WATCHERS = ["auto", "watchdog", "polling", "none"]


@pytest.fixture(scope="session", params=WATCHERS)
def each_daemon(request, tmp_path_factory):
    variables = {"WHEREAT_WATCHER": request.param, "WHEREAT_IDLE_SECONDS": "20"}
    with Daemon(tmp_path_factory.mktemp("home"), **variables) as daemon:
        yield daemon


@pytest.fixture
def tree(new_repo, each_daemon):
    """A small indexed repository, once for each watcher."""
    files = {"a.py": "def one(): ...\n", "pkg/b.py": "def two(): ...\n", "pkg/sub/c.py": "def six(): ...\n"}
    made = new_repo(files, daemon=each_daemon)
    made.assert_current()
    return made
