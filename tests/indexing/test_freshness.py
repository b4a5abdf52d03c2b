import pytest

from tests.indexing.conftest import WATCHERS
from tests.indexing.freshness_model import check_freshness


@pytest.mark.parametrize("watcher", WATCHERS)
def test_answers_equal_the_tree_after_every_step(new_daemon, watcher):
    assert check_freshness(new_daemon(WHEREAT_WATCHER=watcher), 100, 100 * WATCHERS.index(watcher)) >= 100
