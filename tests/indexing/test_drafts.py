"""A first search waits only for words and symbols. Whatever needs references waits for those too."""

import contextlib

import apsw
import pytest

from tests.analysis.languages.test_symbols import SAMPLES
from tests.documents import pdf, word
from tests.harness import Daemon, Repo, wait_until
from whereat.analysis.detection import language_of
from whereat.analysis.languages import LANGUAGES

CALLERS = 250
FILES = {
    "kiln.py": "def fire(): ...\n",
    **{f"pots/p{n}.py": f"from kiln import fire\n\ndef glaze_{n}():\n    fire()\n" for n in range(CALLERS)},
    **{path: SAMPLES[path] for path in ("cart.go", "cart.rs", "cart.lua", "Cart.vue", "cart.tf", "Cart.ps1")},
    **{path: text for path, text in SAMPLES.items() if not LANGUAGES[language_of(path)].grammar},
    "page.html": '<h1>Kilns</h1>\n<a href="notes.md">Notes</a>\n<script>function heat() {}</script>\n',
    "notes.md": "# Notes\n\nSee [the page](page.html) and `fire`.\n",
    "kiln.yaml": "kiln:\n  heat: 1\n",
    "Makefile": "fire:\n\ttrue\n",
    "manual.pdf": pdf("Load the kiln", "Fire it"),
    "manual.docx": word("# Kilns", "Fire it"),
}
STORED = """
    SELECT hash, hint, note, chunks, facts, imports,
        (SELECT group_concat(name || kind || container || line || col || last_line || signature || doc)
         FROM symbols WHERE id >> 20 = a.id)
    FROM analyses a JOIN contents c ON c.id = content
    LEFT JOIN facts f ON f.analysis = a.id LEFT JOIN imports i ON i.analysis = a.id"""


def rows(folder, sql):
    with contextlib.closing(apsw.Connection(str(folder / "content.db"))) as store:
        store.set_busy_timeout(10_000)
        return store.execute(sql).fetchall()


def count_drafts(folder):
    rows(
        folder,
        """CREATE TABLE drafted(analysis);
           CREATE TRIGGER counting AFTER INSERT ON drafts
           BEGIN INSERT INTO drafted VALUES (new.analysis); END""",
    )
    return lambda: rows(folder, "SELECT count(*) FROM drafted")[0][0]


def test_drafts_are_made_for_a_search_only_and_end_as_any_analysis(new_repo, new_daemon):
    daemon = new_daemon(WHEREAT_WATCHER="none")
    searched, waited = new_repo(daemon=daemon), new_repo(daemon=daemon)
    drafted = {repo: count_drafts(repo.indexes) for repo in (searched, waited)}
    assert searched.write(FILES).paths("search", query="glaze_7")[0] == "pots/p7.py"
    waited.write(FILES).call("index", wait="text")
    assert drafted[searched]() > CALLERS
    assert drafted[waited]() == 0
    # With nobody asking.
    wait_until(lambda: not rows(searched.indexes, "SELECT * FROM drafts"))
    assert sorted(rows(searched.indexes, STORED)) == sorted(rows(waited.indexes, STORED))


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("home")) as daemon:
        yield Repo(tmp_path_factory.mktemp("repo"), daemon).init().commit(FILES)


@pytest.fixture
def interrupted(indexed):
    """As a daemon leaves it that was killed before it had completed any draft."""
    indexed.call("index", wait="text")
    folder = indexed.indexes
    indexed.daemon.stop()
    rows(
        folder,
        """INSERT INTO drafts SELECT analysis FROM facts;
           DELETE FROM facts WHERE analysis IN drafts; DELETE FROM imports WHERE analysis IN drafts;
           DELETE FROM names WHERE rowid IN drafts""",
    )
    return indexed


@pytest.mark.parametrize(
    ("method", "params"), [("references", {"name": "fire"}), ("search", {"query": "who calls fire"})]
)
def test_what_needs_references_waits_for_them(interrupted, method, params):
    paths = interrupted.paths(method, limit=1000, **params)
    assert len({path for path in paths if path.startswith("pots/")}) == CALLERS


def test_drafts_count_as_pending_for_who_cannot_wait(interrupted):
    assert interrupted.paths("symbols", query="glaze_249") == ["pots/p249.py"]
    answer = interrupted.call("references", name="fire", wait_ms=0)
    found = {hit["path"] for hit in answer["results"] if hit["path"].startswith("pots/")}
    assert len(found) == CALLERS or answer["pending"]["files"]


def test_the_search_command_does_not_wait_for_references(new_repo, new_daemon):
    repo = new_repo(daemon=new_daemon(WHEREAT_WATCHER="none"))
    never_complete = "CREATE TRIGGER never BEFORE DELETE ON drafts BEGIN SELECT raise(ABORT, 'no'); END"
    rows(repo.indexes, never_complete)
    searched = repo.write(FILES).run("search", "glaze_7")
    assert (searched.returncode, searched.stdout.split(":")[0]) == (0, "pots/p7.py")
    assert "Ranked by words alone" in searched.stderr
    assert rows(repo.indexes, "SELECT * FROM drafts")
