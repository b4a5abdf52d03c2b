import hashlib
import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest

from whereat.embedding import model
from whereat.embedding.embedder import Embedder
from whereat.embedding.model import ModelSettings
from whereat.protocol.errors import WhereatError

DEFAULT = ModelSettings()


@pytest.fixture(scope="module")
def files():
    return model.fetch(DEFAULT)


@pytest.fixture
def folder(files, tmp_path):
    shutil.copy(files.network, tmp_path / "model.onnx")
    shutil.copy(files.tokenizer, tmp_path / "tokenizer.json")
    return tmp_path


@pytest.fixture
def hub(files):
    """A hub of the default model's files, under any name, that spoils the first `spoil` networks it sends."""

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            data = next((path.read_bytes() for path in files if self.path.endswith(path.name)), b"")
            self.send_response(200 if data else 404)
            self.send_header("X-Error-Code", "" if data else "EntryNotFound")
            self.send_header("X-Repo-Commit", DEFAULT.hub_revision)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

        def do_GET(self):
            data = self.do_HEAD()
            if self.path.endswith(".onnx"):
                server.sent += 1
                data = data[::-1] if server.sent <= server.spoil else data
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.sent = server.spoil = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(tmp_path, hub):
    """Runs `whereat model` on a machine whose cache is empty."""

    def run(*arguments, machine="one", **variables):
        own = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "WHEREAT_"))}
        own |= {"HF_HOME": str(tmp_path / machine), "WHEREAT_HOME": str(tmp_path / "home")}
        own |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        command = [sys.executable, "-m", "whereat", "model", *map(str, arguments), "--json"]
        done = subprocess.run(command, env=own | variables, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done.returncode, json.loads(done.stdout) if done.returncode < 2 else done.stdout + done.stderr

    return run


def test_vectors_are_unit_near_by_meaning_and_in_the_order_given(files):
    embedder = Embedder(files, DEFAULT)
    vectors = embedder.embed(["bake a loaf of bread " * 40, "hash the user's password", "", "\ud800"])
    assert vectors.shape == (4, 384)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert (vectors @ embedder.embed_query("encrypt login secrets")).argmax() == 1


def test_a_folder_with_pooling_prefix_and_dimension(folder):
    plain = ModelSettings(name=str(folder))
    other = ModelSettings(name=str(folder), pooling="cls", document_prefix="passage: ", dimension=128)
    embedder = Embedder(model.fetch(other), other)
    assert embedder.dimension == 128
    assert np.allclose(embedder.embed(["cats"])[0], embedder.embed_query("passage: cats"))
    assert DEFAULT.identity == plain.identity != other.identity
    with pytest.raises(WhereatError, match="384 dimensions, not 768"):
        Embedder(model.fetch(plain), ModelSettings(name=str(folder), dimension=768))


def test_a_damaged_file_in_the_users_folder_is_reported_and_left(folder):
    settings = ModelSettings(name=str(folder))
    (folder / "model.onnx").write_bytes(b"half")
    with pytest.raises(WhereatError) as caught:
        Embedder(model.fetch(settings), settings)
    assert caught.value.code == "no_model"
    assert (folder / "model.onnx").read_bytes() == b"half"


@pytest.mark.parametrize(("spoil", "status"), [(1, 0), (9, 2)])
def test_a_damaged_download_is_fetched_again_once(run, hub, spoil, status):
    hub.spoil = spoil
    assert run("fetch")[0] == status
    assert hub.sent == 2


def test_a_file_that_was_cut_short_later_is_replaced(run, hub):
    os.truncate(run("fetch")[1]["path"], 1000)
    assert os.path.getsize(run("fetch")[1]["path"]) > 1000
    assert hub.sent == 2


def test_a_file_in_xets_shared_store_loads_and_is_never_moved(run, hub, tmp_path):
    other = {"WHEREAT_MODEL_NAME": "someone/other"}
    blob = Path(run("fetch", **other)[1]["path"]).resolve()
    shared = tmp_path / "one/hub/blobs/ab" / ("ab" * 32)
    shared.parent.mkdir(parents=True)
    blob.symlink_to(blob.rename(shared))
    assert (run("status", **other)[1]["ready"], run("fetch", **other)[0], hub.sent) == (True, 0, 1)
    shared.write_bytes(b"half")
    assert "damaged" in run("status", **other)[1]["reason"]
    assert (run("fetch", **other)[0], hub.sent, shared.read_bytes()) == (0, 2, b"half")
    assert run("status", **other)[1]["ready"]


@pytest.mark.parametrize("name", [DEFAULT.name, "someone/other"])
def test_a_model_is_carried_to_a_machine_with_no_network(run, hub, tmp_path, name):
    offline = {"machine": "two", "HF_HUB_OFFLINE": "1", "WHEREAT_MODEL_NAME": name}
    status, message = run("fetch", **offline)
    assert (status, hub.sent) == (2, 0)
    assert "whereat model install" in message
    assert run("export", tmp_path / "m.zip", WHEREAT_MODEL_NAME=name)[0] == 0
    assert run("install", tmp_path / "m.zip", **offline)[0] == 0
    assert run("status", **offline)[1]["ready"]


def test_install_refuses_a_file_that_is_no_sound_export(run, tmp_path):
    manifest = {"version": 1, "name": "a/b", "revision": "main", "commit": "c", "digests": ["", ""]}
    for file in ("../../outside.onnx", "model.onnx"):
        with zipfile.ZipFile(tmp_path / "bad.zip", "w") as archive:
            archive.writestr("whereat-model.json", json.dumps(manifest | {"file": file}))
            archive.writestr("network.onnx", "x")
        status, message = run("install", tmp_path / "bad.zip")
        assert status == 2
        assert "not a sound model file" in message
    assert not list(tmp_path.rglob("*.onnx"))
