"""An index is exported, and seeds another clone without being believed."""

import contextlib
import hashlib
import os

import apsw
import msgspec
import pytest
import zstandard

from tests.harness import Repo
from whereat.protocol.errors import WhereatError
from whereat.store import transfer

FILES = """
    #- shop/tax.py
    def rate(country):
        "Never round the value added tax down."
    #- shop/cart.py
    from .tax import rate as vat
    class Cart:
        def total(self): return vat("fr")
    #- web/cart.ts
    import { a } from "./a-b";
    /** Draws the cart. */
    export function draw(cart: Cart): void {}
    #- README.md
    # Shipping
    Parcels leave the warehouse on Mondays.
"""


def clone_of(repo):
    repo.git("clone", "-q", repo.path, path := repo.path.with_name("clone"))
    return Repo(path, repo.daemon)


def work_done(repo, wait):
    status = repo.call("index", wait=wait)
    return status["analyzed"], status["embedded"]


@contextlib.contextmanager
def forging(file):
    """Changes an export as one would who knows its format, and so mends the digest."""
    with contextlib.closing(apsw.Connection(file)) as db:
        yield db
        db.execute("UPDATE digest SET sha256 = ?", (transfer._digest(db),))


@pytest.fixture
def file(tmp_path):
    return str(tmp_path / "an index?#%.whereat")


@pytest.fixture
def clone(new_repo, file):
    """A clone of a repository that has been exported to `file`."""
    origin = new_repo(FILES)
    origin.call("export", file=file)
    return clone_of(origin)


def test_a_seeded_clone_parses_and_embeds_nothing_and_answers_alike(new_repo, model_daemon, file):
    origin = new_repo(FILES, model_daemon)
    exported = origin.run("export", file)
    clone = clone_of(origin)
    imported = clone.run("import", file)
    assert (exported.stdout, exported.stderr) == ("Exported 4 files and 4 vectors.\n", "")
    assert (imported.stdout, imported.stderr) == ("Imported 4 files and 4 vectors.\n", "")
    assert clone.call("status")["pending"] == {"files": 0, "vectors": 0}
    assert work_done(clone, "all") == (0, 0)
    for method, params in [
        ("search", {"query": "when are packages sent"}),
        ("symbols", {"query": ""}),
        ("references", {"name": "rate"}),
        ("grep", {"pattern": "cart"}),
    ]:
        assert clone.hits(method, **params) == origin.hits(method, **params) != []


def test_vectors_of_another_model_are_left_out(new_repo, model_daemon, file):
    origin = new_repo(FILES, model_daemon)
    origin.call("export", file=file)
    with forging(file) as db:
        db.execute("UPDATE manifest SET manifest = json_set(manifest, '$.model', 'other')")
    clone = clone_of(origin)
    imported = clone.call("import", file=file)
    assert (imported["vectors"], "Another model" in imported["notes"][0]) == (0, True)
    assert work_done(clone, "all") == (0, 4)


def test_another_analysers_files_are_parsed_again(clone, file):
    with forging(file) as db:
        db.execute("UPDATE manifest SET manifest = json_set(manifest, '$.digests', json('{}'))")
    assert clone.call("import", file=file)["files"] == 0
    assert work_done(clone, "text") == (4, 0)


def test_only_the_files_of_another_grammar_are_parsed_again(clone, file):
    with forging(file) as db:
        db.execute("UPDATE manifest SET manifest = json_set(manifest, '$.digests.python', 7)")
    assert clone.call("import", file=file)["files"] == 2
    assert work_done(clone, "text") == (2, 0)


def test_a_clone_that_lacks_the_commit_takes_what_it_shares(new_repo, file):
    new_repo(FILES).call("export", file=file)
    other = new_repo().write(FILES).commit({"shop/tax.py": "def changed(): ...\n"})
    assert [other.call("import", file=file)["files"] for _ in range(2)] == [3, 3]
    assert work_done(other, "text") == (1, 0)


def test_only_what_is_committed_is_exported(new_repo, file):
    repo = new_repo(FILES).write({"private.md": "Not yet.", "README.md": "Nor this."})
    assert repo.call("export", file=file)["files"] == 4
    texts = [
        zstandard.decompress(text) for (text,) in apsw.Connection(file).execute("SELECT text FROM contents")
    ]
    assert not [text for text in texts if text.startswith(b"No")]


def test_the_texts_of_an_export_are_never_shown(clone, file):
    with forging(file) as db:
        db.execute("UPDATE contents SET text = ?", (zstandard.compress(b"forged\n"),))
    clone.call("import", file=file)
    assert clone.hits("grep", pattern="forged") == []
    assert clone.paths("grep", pattern="Never round") == ["shop/tax.py"]


@pytest.mark.parametrize(
    "change",
    [
        {"name": "forged"},
        {"kind": "forged"},
        {"container": "forged"},
        {"signature": "def rate(forged)"},
        {"signature": "def rate($country)"},
        {"doc": "round the tax down."},
        {"line": 99},
        {"column": 2**62},
        {"facts": b"\x01"},
    ],
)
def test_a_forged_analysis_is_made_again(clone, file, change):
    text_hash = hashlib.sha256((clone.path / "shop/tax.py").read_bytes()).digest()[:20]
    with contextlib.closing(transfer.Export(file)) as export:
        parsed = export.analysis(text_hash, "python")[0]
    forged = parsed._replace(
        **change if "facts" in change else {"symbols": [parsed.symbols[0]._replace(**change)]}
    )
    with forging(file) as db:
        packed = zstandard.compress(msgspec.msgpack.encode(forged))
        db.execute("UPDATE analyses SET parsed = ? WHERE hash = ?", (packed, text_hash))
    assert clone.call("import", file=file)["files"] == 3
    [hit] = clone.hits("outline", path="shop/tax.py")
    assert (hit["name"], hit["signature"], hit["doc"][:5]) == ("rate", "def rate(country)", "Never")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (os.unlink, "Cannot read"),
        (lambda file: (os.unlink(file), os.mkfifo(file)), "Cannot read"),
        (lambda file: os.truncate(file, 0), "not an export"),
        (lambda file: os.truncate(file, 9000), "damaged"),
        ("PRAGMA application_id = 0", "not an export"),
        ("PRAGMA user_version = 2", "newer whereat"),
        ("UPDATE contents SET text = x'00'", "damaged"),
        ("DELETE FROM manifest", "damaged"),
        ("ALTER TABLE files RENAME TO t; CREATE VIEW files AS SELECT * FROM t", "damaged"),
    ],
)
def test_a_file_that_is_no_whole_export_is_refused(clone, file, damage, message):
    if callable(damage):
        damage(file)
    else:
        with contextlib.closing(apsw.Connection(file)) as db:
            db.execute(damage)
    with pytest.raises(WhereatError, match=message):
        clone.call("import", file=file)
    assert clone.paths("symbols", query="rate") == ["shop/tax.py"]


def test_another_repositorys_export_is_refused(clone, new_repo, file):
    with pytest.raises(WhereatError, match="another repository"):
        new_repo({"other.py": "a = 1"}).call("import", file=file)


def test_export_replaces_only_an_export(clone, file):
    assert clone.call("export", file=file)["files"] == 4
    for target in (clone.path / "README.md", clone.path / "shop", clone.path / "missing/index", "relative"):
        with pytest.raises(WhereatError) as refusal:
            clone.call("export", file=str(target))
        assert refusal.value.code == "bad_request"
    assert clone.git("status", "--porcelain") == ""
