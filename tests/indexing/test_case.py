"""Where the file system ignores case and the form of accents, the index is still git's view."""

import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from tests.harness import Repo, wait_until


@pytest.fixture(scope="module")
def caseless(tmp_path_factory):
    store, top = tmp_path_factory.mktemp("store"), tmp_path_factory.mktemp("caseless")
    if top.with_name(top.name.upper()).exists():
        yield top
        return
    command = [sys.executable, Path(__file__).with_name("caseless.py"), store, top]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        wait_until(lambda: server.poll() is not None or top.is_mount())
        if not top.is_mount():
            pytest.skip(f"needs FUSE: {server.stderr.read().strip().splitlines()[-1:]}")
        yield top
        server.terminate()


def respell(path, name):
    path.rename(between := path.with_name("between"))
    between.rename(path.with_name(name))


@pytest.mark.parametrize("events", [False, True], ids=["compared", "by events"])
def test_what_is_renamed_only_in_case_keeps_gits_spelling(caseless, tmp_path, new_daemon, events):
    variables = {}
    if events:
        if sys.platform != "linux":
            pytest.skip("inotify is Linux's")
        # As on ext4 with casefold. All writes go through the mount, so inotify does hear of them.
        script = "from whereat.sources import inotify\ninotify._LOCAL_FILE_SYSTEMS.add('fuse')\n"
        (tmp_path / "sitecustomize.py").write_text(script)
        variables = {"PYTHONPATH": str(tmp_path)}
    repo = Repo(caseless / tmp_path.name, new_daemon(**variables)).init()
    repo.commit({"Components/Deep/a.py": "def one(): ...\n", "Read.md": "read\n", "Build/kept.py": "kept\n"})
    repo.commit({".gitignore": "build/\n"}).assert_current()
    assert (repo.call("status")["watcher"] == "inotify", len(repo.true_lines())) == (events, 4)
    for name in ("Components", "Read.md", "Build"):
        respell(repo.path / name, name.lower())
    assert repo.git("status", "--porcelain") == ""
    repo.assert_current()
    repo.daemon.stop()
    repo.assert_current()
    assert repo.call("diff", base="HEAD")["summary"]["files"] == 0

    for edit in ({"components/Deep/a.py": "def two(): ...\n"}, {"read.md": "2\n"}, {"build/kept.py": "2\n"}):
        repo.write(edit).assert_current()
    repo.write({"components/new.py": "new\n", "read.md": None}).assert_current()
    respell(repo.path / "components/new.py", "NEW.py")
    repo.assert_current()
    assert repo.paths("outline", path="components/deep/a.py") == ["Components/Deep/a.py"]
    with repo.daemon.connect() as editor:
        typed, root = "def two(typed): ...", {"root": str(repo.path)}
        editor.notify("buffer", root | {"path": "components/Deep/a.py", "text": typed})
        hits = editor.call("symbols", root | {"query": "two"})["results"]
    assert [(hit["path"], hit["text"]) for hit in hits] == [("Components/Deep/a.py", typed)]


def test_a_folder_whose_accent_is_decomposed_on_disk(caseless, daemon):
    repo = Repo(caseless / "accents", daemon).init().commit({"café/a.py": "coffee\n"})
    respell(repo.path / "café", unicodedata.normalize("NFD", "café"))
    assert "café/a.py" in repo.paths("grep", pattern="coffee")
    repo.assert_current()


def test_a_root_has_one_index_however_it_is_spelled(caseless, daemon):
    repo = Repo(caseless / "Été/Proj", daemon).init().commit({"src/a.py": "def one(): ...\n"})
    other = caseless / unicodedata.normalize("NFD", "été/proj")
    status = repo.call("status", root=str(other / "SRC"))
    assert (status["root"], Path(status["folder"])) == (str(repo.path), repo.indexes)
    assert repo.paths("outline", path=str(other / "src/a.py")) == ["src/a.py"]


def test_where_case_does_count_a_link_does_not_pass_for_its_twin(new_repo, tmp_path):
    repo = new_repo({"Lib/a.py": "inside\n"})
    if (repo.path / "LIB").exists():
        pytest.skip("needs a file system that minds case")
    repo.git("config", "core.ignorecase", "true")
    (repo.path / "Lib").rename(repo.path / "lib")
    Repo(tmp_path / "outside", repo.daemon).write({"a.py": "outside\n"})
    os.symlink(tmp_path / "outside", repo.path / "Lib")
    assert repo.paths("grep", pattern="outside") == []
