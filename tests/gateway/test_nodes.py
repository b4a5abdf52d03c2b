"""Two nodes, with the real model, on one real PostgreSQL."""

import contextlib
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from tests.gateway.node import Gateway
from tests.gateway.outside import TOKEN, GitHost
from tests.gateway.postgres import Postgres
from tests.harness import wait_until
from tests.pool.test_storage import entry, unit
from whereat.gateway.jobs import Jobs
from whereat.gateway.remotes import Remote
from whereat.gateway.repositories import Repositories
from whereat.gateway.storage.postgres import PostgresDatabase
from whereat.gateway.storage.postgres_vectors import PostgresVectors
from whereat.pool.sqlite import SqliteStore
from whereat.protocol.errors import WhereatError


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="module")
def nodes(postgres, providers, tmp_path_factory):
    shared = {"secret_key": "one secret for both nodes", "lease_seconds": 3, "per_minute": 0}
    variables = {"WHEREAT_DATABASE_URL": postgres.url}
    homes = [tmp_path_factory.mktemp("node") for _ in range(2)]
    first, second = (Gateway(home, providers.table("searxng"), True, variables, **shared) for home in homes)
    with first, second, ThreadPoolExecutor() as threads:
        # At once, so that both try to migrate.
        yield list(threads.map(Gateway.start, (first, second)))


def functions(topic, count):
    """Each with a word of its own, since the text that is embedded has no numbers."""
    names = [f"{topic}_{a}{b}ed" for a in "bcdfg" for b in "lmnprstv"][:count]
    return {f"{topic}/{name}.py": f"def {name}(order):\n    return order.total\n" for name in names}


def embedded(node, key):
    def done():
        status = node.ask(key, "status")
        return not any(status["pending"].values()) and status

    return wait_until(done)["embedded"]


def test_an_answer_pooled_through_one_is_a_hit_on_the_other(nodes, namespace, providers):
    key = nodes[0].key(namespace)
    live = nodes[0].ask(key, "web", question="How do I reverse a list in Python?")
    searches = len(providers.seen)
    hit = nodes[1].ask(key, "web", question="What is the way to reverse a Python list?")
    assert (hit["match"], hit["entry"], len(providers.seen)) == ("similar", live["entry"], searches)


def test_a_quota_and_a_revocation_hold_on_both(nodes, namespace):
    key = nodes[0].key(namespace, "--per-day", 6)
    with ThreadPoolExecutor(4) as threads:
        statuses = threads.map(lambda n: nodes[n % 2].post(key, "web_stats").status_code, range(12))
        assert sorted(statuses) == [200] * 6 + [429] * 6
    nodes[1].command("key", "revoke", key)
    assert [node.post(key, "web_stats").status_code for node in nodes] == [401, 401]


def test_the_second_node_embeds_nothing_that_the_first_did(nodes, namespace, origin):
    key = nodes[0].key(namespace)
    nodes[0].add(origin.commit(functions("refund", 8)), namespace, "shop")
    nodes[0].wait_for(key, "shop", origin)
    fewer, more = sorted(embedded(node, key) for node in nodes)
    assert fewer == 0 and more >= 8
    one, other = (node.ask(key, "search", query="money back", mode="semantic") for node in nodes)
    assert one["results"][0]["path"].startswith("refund/") and one["results"] == other["results"]

    origin.commit({"shop/ship.py": "def postage(weight):\n    return 2 * weight\n"})
    nodes[1].command("repo", "sync", "shop", "--namespace", namespace)
    nodes[0].wait_for(key, "shop", origin)
    assert [node.paths(key, "postage") for node in nodes] == [["shop/ship.py"]] * 2
    assert sum(embedded(node, key) for node in nodes) == more + 1


def test_killing_a_node_in_mid_sync_loses_nothing(nodes, namespace, origin):
    doomed, survivor = nodes
    key = doomed.key(namespace)
    survivor.stop()
    with GitHost(origin.commit(functions("invoice", 40))) as host:
        host.open.clear()
        doomed.command("repo", "add", host.url, "--namespace", namespace, "--token-stdin", stdin=TOKEN)
        assert host.stalled.wait(60)
        doomed.kill()
        host.open.set()
        doomed.start()
        wait_until(lambda: doomed.state(key, "acme/private")["fetched_at"])
        doomed.kill()
        survivor.start().wait_for(key, "acme/private", origin)
        doomed.start()
        for node in nodes:
            assert len(node.paths(key, "def invoice_")) == 40
        assert embedded(doomed, key) == 0


def test_restarting_postgres_loses_nothing(nodes, namespace, origin, postgres):
    key = nodes[0].key(namespace)
    live = nodes[0].ask(key, "web", question="What is a write-ahead log?")
    nodes[0].add(origin.commit(functions("credit", 20)), namespace, "shop")
    wait_until(lambda: nodes[0].state(key, "shop")["fetched_at"])
    postgres.crash()
    try:
        down = nodes[0].post(key, "web_stats")
    finally:
        postgres.start()
    assert down.status_code == 503 and "/tmp" not in down.text
    for node in nodes:
        assert node.ask(key, "web", question="What is a write-ahead log?")["entry"] == live["entry"]
    nodes[1].wait_for(key, "shop", origin)
    assert [len(node.paths(key, "def credit_")) for node in nodes] == [20, 20]


def test_a_sqlite_pool_comes_over_with_its_vectors(nodes, namespace, tmp_path):
    with contextlib.closing(SqliteStore(str(tmp_path / "pool.db"))) as store:
        store.put([entry("How do I sort a map by value in Go?", time.time())])
    assert nodes[0].command("pool", "import", tmp_path / "pool.db")["imported"] == 1
    answer = nodes[1].ask(nodes[1].key(namespace), "web", question="How can I sort a Go map by value?")
    assert answer["match"] == "similar"


def test_a_claim_passes_over_a_locked_job_and_a_newer_schema_is_refused(postgres, origin):
    url = postgres.new_database("queue")
    with contextlib.closing(PostgresDatabase(url)) as database, psycopg.connect(url) as rival:
        remote = Remote(origin.path.as_uri(), "", True)
        locked, free = (Repositories(database).connect("a", remote, name).id for name in "xy")
        rival.execute("SELECT FROM sync_jobs WHERE repository = %s FOR UPDATE", [locked])
        assert (Jobs(database).claim(), Jobs(database).claim()) == (free, None)
        rival.execute("UPDATE schema_versions SET version = 99")
    with pytest.raises(WhereatError, match="newer whereat"):
        PostgresDatabase(url)


def test_a_node_waits_for_a_text_that_another_is_embedding_until_its_lease_ends(postgres, nodes):
    database = PostgresDatabase(postgres.new_database("vectors"))
    first, second = PostgresVectors(database), PostgresVectors(database)
    with contextlib.closing(database), nodes[0].environment(), ThreadPoolExecutor() as threads:
        assert first.get([-(2**63), 2]) == second.get([3]) == {}
        waiting = threads.submit(second.get, [-(2**63), 4])
        first.put({-(2**63): b"made"})
        assert waiting.result() == {-(2**63): b"made"}
        assert second.get([2]) == {}
        assert database.run("SELECT count(DISTINCT holder) FROM vector_claims") == [(1,)]


def test_a_restored_backup_has_the_pool_and_its_vectors(postgres):
    source, target, kept = postgres.new_database("source"), postgres.new_database("target"), entry("kept")
    with contextlib.closing(PostgresDatabase(source)) as database:
        database.open_pool("a").put([kept])
        database.open_pool("a").put_vectors("m", {kept.id: unit(1, 0)})
    postgres.copy(source, target)
    with contextlib.closing(PostgresDatabase(target)) as database:
        assert database.open_pool("a").nearest("m", unit(1, 0), 1) == [(kept, 1)]
        assert database.open_pool("b").nearest("m", unit(1, 0), 1) == []


def test_a_malformed_address_does_not_show_its_password():
    with pytest.raises(WhereatError) as raised:
        PostgresDatabase("postgresql://me:hunter2%zz@127.0.0.1:1/x")
    assert "hunter2" not in raised.value.message
