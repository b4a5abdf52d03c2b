"""A daemon at rest gives memory back, and answers the same afterwards."""

import contextlib
import weakref

import pytest

from tests.harness import PATIENT_MS, Daemon, wait_until
from whereat.indexing import housekeeping
from whereat.server.service import Service

FILES = {"auth.py": "def hash_password(secret):\n    return pbkdf2(secret)\n", "b.py": "def draw(): ...\n"}


@pytest.mark.parametrize(("rest_seconds", "is_kept"), [("0.001", False), ("3600", True)])
def test_the_model_and_spare_values_go_only_after_a_rest(rest_seconds, is_kept, new_repo, tmp_path):
    daemon = Daemon(tmp_path / "home", model=True, WHEREAT_WORKER_IDLE_SECONDS=rest_seconds)
    place = {"root": str(new_repo(FILES).path), "wait_ms": PATIENT_MS}
    with daemon.environment(), contextlib.closing(Service()) as service:
        service.call("index", place | {"wait": "all"})
        before = service.call("search", place | {"query": "encrypt login secrets"})
        [repository] = service.library.repositories.values()
        embedder = weakref.ref(service.library.engines.model.loaded().embedder)
        repository.store.derived.publish("spare", 1)

        def is_held():
            housekeeping.look_around(service.library)
            return [embedder() is not None, repository.store.derived.peek("spare") is not None]

        wait_until(lambda: not repository.busy and is_held() == [is_kept, is_kept])
        assert service.call("search", place | {"query": "encrypt login secrets"}) == before
    assert "semantic" in before["modes"]
