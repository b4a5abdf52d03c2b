"""What an earlier release stored opens whole."""

import contextlib
import lzma
import os
import tarfile

import apsw
import pytest

from tests.harness import Repo
from tests.indexing.freeze_home import CODE, EXPORTS, HOMES, NOTES, QUESTION
from whereat.indexing.repository import file_name
from whereat.store import database


def thaw(archive, home, scratch):
    """Unpack a home, and point it at repositories in `scratch` instead of where they were then."""
    with tarfile.open(archive) as frozen:
        frozen.extractall(home, filter="data")
    for folder in list(home.glob("cache/repositories/*")):
        name, location = folder.name.partition("~")[0], (folder / "location").read_text()
        then = os.path.dirname(location.removesuffix("/.git"))
        folder.rename(folder.with_name(file_name(name, location.replace(then, str(scratch)))))
    for file in home.glob("data/*.json"):
        file.write_text(file.read_text().replace(then, str(scratch)))


@pytest.mark.parametrize("archive", sorted(HOMES.iterdir()), ids=lambda path: path.name)
def test_a_frozen_home_keeps_its_vectors_settings_names_and_pool(archive, new_daemon, tmp_path):
    daemon = new_daemon(model=True)
    thaw(archive, daemon.home, tmp_path)
    shop, notes = (
        Repo(tmp_path / "shop", daemon).init().commit(CODE),
        Repo(tmp_path / "notes", daemon).write(NOTES),
    )
    assert [repo.call("index", wait="all")["embedded"] for repo in (shop, notes)] == [0, 0]
    assert shop.paths("references", name="rate", branch="main") == ["shop/cart.py"] * 2
    assert [hit["change"] for hit in shop.hits("log", target="rate")] == ["added"]
    assert shop.reason("secret.txt") == "excluded by settings"
    assert daemon.call("search", query="watering plants", in_=["notes"])["results"][0]["path"] == "garden.md"
    assert [entry["question"] for entry in daemon.call("web_list")["results"]] == [QUESTION]
    assert str(shop.path / ".git/hooks") in daemon.run("uninstall", "--dry-run").stdout


@pytest.mark.parametrize("frozen", sorted(EXPORTS.iterdir()), ids=lambda path: path.name)
def test_a_frozen_export_gives_its_vectors(frozen, model_daemon, new_repo, tmp_path):
    (file := tmp_path / "index.whereat").write_bytes(lzma.decompress(frozen.read_bytes()))
    repo = new_repo(CODE, daemon=model_daemon)
    assert repo.call("import", file=str(file))["vectors"] >= len(CODE)
    assert repo.call("index", wait="all")["embedded"] == 0
    assert repo.paths("references", name="rate") == ["shop/cart.py"] * 2


def test_only_the_language_whose_digest_has_changed_is_parsed_again(new_daemon, new_repo):
    repo = new_repo(CODE | {"a.go": "package a\n", "run": "#!/usr/bin/env python\n"}, daemon=new_daemon())
    folder = repo.call("index", wait="text")["folder"]
    repo.daemon.stop()
    assert repo.call("index", wait="text")["analyzed"] == 0
    repo.daemon.stop()
    with contextlib.closing(apsw.Connection(folder + "/content.db")) as store:
        store.execute("UPDATE analyses SET version = version - 1 WHERE language = 'python'")
    assert repo.call("index", wait="text")["analyzed"] == 3
    repo.assert_current()


def test_a_new_analyser_parses_again_and_keeps_the_vectors(new_daemon, new_repo):
    repo = new_repo(CODE, daemon=new_daemon(model=True))
    folder = repo.call("index", wait="all")["folder"]
    repo.daemon.stop()
    with contextlib.closing(apsw.Connection(folder + "/content.db")) as store:
        store.execute("UPDATE analyses SET version = version - 1")
    assert repo.daemon.call("gc")["contents"] == 0
    status = repo.call("index", wait="all")
    assert (status["analyzed"], status["embedded"], repo.daemon.call("gc")["contents"]) == (3, 0, 3)
    assert repo.paths("symbols", query="rate") == ["shop/tax.py"]


def test_steps_run_once_and_one_that_fails_changes_nothing(tmp_path):
    path, steps = str(tmp_path / "a.db"), ["CREATE TABLE t(a); INSERT INTO t VALUES (1)"]
    database.open_writer(path, steps).close()
    with pytest.raises(apsw.SQLError):
        database.open_writer(path, [*steps, "DELETE FROM t; SELECT nothing FROM nowhere"])
    with contextlib.closing(database.open_writer(path, [*steps, "ALTER TABLE t ADD b DEFAULT 2"])) as db:
        assert (db.execute("SELECT * FROM t").fetchall(), db.pragma("user_version")) == ([(1, 2)], 2)
