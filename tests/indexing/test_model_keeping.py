"""The model is fetched behind the queries, and without it all else works and says why."""

import contextlib
import http.server
import shutil
import threading
from pathlib import Path

import apsw
import pytest

from tests.harness import Repo, wait_until
from whereat.embedding import model
from whereat.embedding.embedder import Embedder
from whereat.store.vectors import quantize

FILES = {"auth.py": "def hash_password(secret):\n    return pbkdf2(secret)\n", "b.py": "def draw(): ...\n"}


@pytest.fixture
def hub(model_daemon, new_repo, tmp_path):
    """A stand-in for the hub on loopback, which serves the real model once `opened` is set."""
    new_repo(FILES, daemon=model_daemon).call("index", wait="all")
    files = {path.name: path for path in model.locate(model.ModelSettings())}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.opened.wait()
            path = files[Path(self.path).name]
            self.send_response(200)
            self.send_header("X-Repo-Commit", model.ModelSettings().hub_revision)
            self.send_header("ETag", f'"{model.digest(path)}"')
            self.send_header("Content-Length", str(path.stat().st_size))
            self.end_headers()
            return path

        def do_GET(self):
            path = self.do_HEAD()
            server.downloads.append(path.name)
            self.wfile.write(path.read_bytes())

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.opened, server.downloads = threading.Event(), []
        server.places = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_CACHE": f"{tmp_path}/hub",
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.opened.set()
        server.shutdown()


def test_the_download_delays_no_query_and_a_damaged_one_is_made_again(hub, new_daemon, new_repo, tmp_path):
    repo = new_repo(FILES, daemon=new_daemon(model=True, **hub.places))
    assert repo.paths("search", query="hash password")[0] == "auth.py"
    assert "being downloaded" in repo.call("status")["model"]["reason"]
    hub.opened.set()
    assert repo.call("index", wait="all")["embedded"] == 2
    repo.daemon.stop()
    (network,) = (tmp_path / "hub").glob("*/snapshots/*/onnx/*.onnx")
    network.resolve().write_bytes(b"half a download")
    assert repo.paths("search", query="hash password")[0] == "auth.py"
    assert repo.write({"c.py": "def fresh(): ...\n"}).call("index", wait="all")["embedded"] == 1
    assert sorted(hub.downloads) == ["model_quantized.onnx"] * 2 + ["tokenizer.json"]


def test_waiting_ends_for_a_model_whose_identity_comes_with_its_download(hub, new_daemon, new_repo):
    hub.opened.set()
    repo = new_repo(FILES, daemon=new_daemon(model=True, WHEREAT_MODEL_NAME="someone/other", **hub.places))
    status = repo.call("index", wait="all")
    assert (status["embedded"], status["pending"]["vectors"]) == (2, 0)


def test_offline_all_else_works_and_waiting_for_vectors_exits_2(new_daemon, new_repo, tmp_path):
    repo = new_repo(
        FILES, daemon=new_daemon(model=True, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "hub"))
    )
    waited = repo.run("index", "--wait", "all")
    assert (waited.returncode, "whereat model install" in waited.stderr) == (2, True)
    searched = repo.run("search", "where are passwords hashed")
    assert (searched.returncode, searched.stdout.split(":")[0]) == (0, "auth.py")
    assert "whereat model fetch" in repo.run("status").stdout
    assert repo.run("doctor").returncode == 2


def test_vectors_fill_in_by_themselves_within_the_budget(new_daemon, new_repo):
    long = "".join(f"# Part {n}\n\n" + f"Words of part {n}. " * 70 + "\n\n" for n in range(5))
    repo = new_repo({"a.md": long, "b.md": "# Short\n"}, daemon=new_daemon(model=True))
    repo.daemon.configure("vector_budget = 0")
    wait_until(lambda: repo.call("status")["pending"]["vectors"] == 0)
    assert repo.call("status")["embedded"] == 2
    repo.daemon.configure("")
    wait_until(lambda: repo.call("status")["pending"]["vectors"] == 0)
    assert repo.call("status")["embedded"] == 6


@pytest.mark.parametrize(
    ("is_default", "path", "embedded"),
    [(True, "a.md", "kiln fired"), (False, "a.md", "A kiln has fired."), (True, "a.ini", "kiln has fired")],
)
def test_cards_are_condensed_only_for_prose_and_the_default_model(
    is_default, path, embedded, model_daemon, new_daemon, new_repo, tmp_path
):
    settings, daemon = model.ModelSettings(), model_daemon
    if not is_default:
        for file in model.fetch(settings):
            shutil.copy(file, tmp_path)
        settings = model.ModelSettings(name=str(tmp_path))
        daemon = new_daemon(model=True, WHEREAT_MODEL_NAME=settings.name)
    repo = new_repo({path: "A kiln has fired.\n"}, daemon=daemon)
    repo.call("index", wait="all")
    with contextlib.closing(apsw.Connection(str(repo.indexes / "content.db"))) as store:
        stored = store.execute("SELECT vector FROM vectors").get
    assert [stored] == quantize(Embedder(model.fetch(settings), settings).embed([embedded]))


def test_the_cards_of_a_collection_stay_whole(model_daemon, tmp_path):
    (tmp_path / "a.md").write_text("A kiln has fired.\n")
    model_daemon.call("register", root=str(tmp_path), name="whole-cards", collection=True)
    notes, settings = Repo(tmp_path, model_daemon), model.ModelSettings()
    notes.call("index", wait="all")
    with contextlib.closing(apsw.Connection(str(notes.indexes / "content.db"))) as store:
        stored = store.execute("SELECT vector FROM vectors").get
    notes.daemon.call("forget", root=str(tmp_path))
    assert [stored] == quantize(Embedder(model.fetch(settings), settings).embed(["A kiln has fired."]))


def test_a_save_that_adds_chunks_is_held_to_the_budget(new_daemon, new_repo):
    def page(name, parts):
        return "".join(f"# {name} {n}\n\n" + f"Words of {name} {n}. " * 70 + "\n\n" for n in range(parts))

    repo = new_repo({"a.md": page("kiln", 3)}, daemon=new_daemon(model=True, WHEREAT_VECTOR_BUDGET="2"))
    assert repo.call("index", wait="all")["embedded"] == 3
    assert repo.write({"a.md": page("glaze", 3)}).call("index", wait="all")["embedded"] == 6
    assert repo.write({"a.md": page("wheel", 4)}).call("index", wait="all")["embedded"] == 7


def test_without_the_optional_libraries_all_else_works_and_each_says_why(new_daemon, new_repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys\nsys.modules['onnxruntime'] = sys.modules['ast_grep_py'] = None\n"
    )
    repo = new_repo(FILES, daemon=new_daemon(model=True, PYTHONPATH=str(tmp_path)))
    assert repo.paths("search", query="hash password")[0] == "auth.py"
    assert "installed without search by meaning" in repo.call("status")["model"]["reason"]
    refused = repo.run("ast", "pbkdf2($X)", "--lang", "python")
    assert (refused.returncode, "installed without AST patterns" in refused.stderr) == (2, True)
    doctor = repo.run("doctor")
    assert (doctor.returncode, doctor.stdout.count("installed without")) == (0, 2)
