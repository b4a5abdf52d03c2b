"""PDF and Word files."""

import contextlib
import io
import zipfile

import apsw
import pytest

from tests.agents.client import agent_in
from tests.documents import locked_pdf, pdf, word
from tests.harness import Repo
from tests.lsp.editor import Editor
from whereat.analysis.extraction import extract

FILES = {
    "kiln.pdf": pdf("Load the shelves", "", "Safety\nVent the chimney\n# of cones"),
    "Glazes.DOCX": word("Preface", "# Glazes", "Stir well", "## Celadon", "Reduce the iron"),
    "kiln.py": "def fire(): ...\n\nclass FrontPage: ...\n",
}
NO_EXTRA = "needs the extra whereat[documents]"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory, daemon):
    return Repo(tmp_path_factory.mktemp("shelf"), daemon).init().commit(FILES)


def repacked(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def test_get_gives_the_extracted_text(shelf):
    assert shelf.run("get", "kiln.pdf").stdout == (
        "# Page 1\n\nLoad the shelves\n\n# Page 2\n\n[No text on this page: it is scanned or blank]\n\n"
        "# Page 3\n\nSafety\nVent the chimney\n # of cones\n"
    )
    outline = [(hit["name"], hit["depth"]) for hit in shelf.hits("outline", path="Glazes.DOCX")]
    assert outline == [("Glazes", 0), ("Celadon", 1)]


def test_status_names_the_pages_without_text(shelf):
    assert shelf.call("status", path="kiln.pdf", branch="main")["file"]["pages_without_text"] == [2]
    assert "pages without text  2; run OCR" in shelf.run("status", "kiln.pdf").stdout
    assert shelf.call("status", path="Glazes.DOCX")["file"]["pages_without_text"] == []


@pytest.mark.parametrize("branch", [None, "main"])
@pytest.mark.parametrize(("method", "field"), [("search", "query"), ("grep", "pattern")])
def test_a_hit_names_its_page_or_heading(shelf, method, field, branch):
    def sections(words):
        hits = shelf.hits(method, branch=branch, **{field: words})
        return [(hit.get("page"), hit.get("heading")) for hit in hits]

    assert [sections(words) for words in ("shelves", "chimney", "cones")] == [[(n, None)] for n in (1, 3, 3)]
    assert (sections("iron"), sections("Preface")) == ([(None, "Celadon")], [(None, None)])


def test_the_command_and_the_tools_show_it(shelf):
    assert shelf.run("search", "chimney").stdout == "kiln.pdf:12:1: Vent the chimney  [Page 3]\n"
    assert shelf.run("grep", "iron").stdout == "Glazes.DOCX:9:12: Reduce the iron  [Celadon]\n"
    with agent_in(shelf.path, shelf.daemon) as agent:
        assert "kiln.pdf:9-13 Page 3\n" in agent.text("intelligent_search", query="chimney")
        assert "Reduce the iron  [in Celadon]" in agent.text("text_pattern_search", query="iron")
        assert agent.data("text_pattern_search", query="chimney")["results"][0]["page"] == 3
        assert "Vent the chimney" in agent.text("get_file", path=["kiln.pdf:Page 3"])


def test_an_editor_gets_the_page_and_the_extracted_text(shelf):
    shelf.call("index", wait="text")
    with Editor(shelf.daemon, shelf.path) as editor:
        [hit] = editor.request("whereat/search", query="chimney")["results"]
        assert (hit["title"], hit["uri"]) == ("Page 3", f"whereat://worktree{shelf.path}/kiln.pdf")
        [whole] = editor.request("whereat/get", textDocument={"uri": hit["uri"]})["results"]
        assert whole["text"].split("\n")[hit["range"]["start"]["line"]] == "# Page 3"
        [symbol] = editor.symbols("?iron")
        assert symbol["name"].endswith("Celadon")
        assert symbol["location"]["uri"] == (shelf.path / "Glazes.DOCX").as_uri()
    unsaved = {"root": str(shelf.path), "path": "kiln.pdf", "text": "# raw bytes\n"}
    with shelf.daemon.connect() as client:
        client.notify("buffer", unsaved)
        assert client.call("grep", {"root": str(shelf.path), "pattern": "chimney"})["results"][0]["page"] == 3


def test_pages_are_no_symbols_and_documents_are_docs(shelf):
    assert shelf.paths("symbols", query="Page") == ["kiln.py"]
    assert shelf.paths("symbols", query="Celadon") == ["Glazes.DOCX"]
    assert shelf.paths("search", query="chimney", scope="docs") == ["kiln.pdf"]
    assert shelf.paths("search", query="chimney", scope="code") == []


def test_a_collection_follows_a_new_version(daemon, tmp_path):
    notes = Repo(tmp_path / "shelf-of-papers", daemon).write(FILES)
    assert notes.run("collection", "add", ".").returncode == 0
    assert [hit["page"] for hit in notes.hits("search", query="chimney")] == [3]
    notes.write({"kiln.pdf": pdf("Sweep the chimney")})
    assert [hit["page"] for hit in notes.hits("search", query="chimney")] == [1]
    assert notes.run("collection", "remove", notes.path.name).returncode == 0


def test_history_diff_and_rename_leave_a_document_whole(new_repo):
    repo = new_repo(FILES).commit({"kiln.pdf": pdf("Call fire")})
    logged = repo.call("log", target="kiln.pdf")
    assert ([hit["change"] for hit in logged["results"]], logged["gone"]) == (["modified", "added"], False)
    assert "have no history" in repo.run("blame", "kiln.pdf").stderr
    assert [file["path"] for file in repo.call("diff", base="main~1")["files"]] == ["kiln.pdf"]
    renamed = repo.call("rename", target="fire", new_name="bake", patch=True)
    assert [each["path"] for each in renamed["patch"]] == ["kiln.py"]


def test_a_file_without_text_has_its_reason(new_daemon, new_repo):
    old_container = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    files = {
        "scan.pdf": (pdf("", ""), "scanned, or without text"),
        "blank.docx": (word(), "scanned, or without text"),
        "locked.pdf": (locked_pdf(), "encrypted"),
        "locked.docx": (old_container, "encrypted"),
        "empty.pdf": (b"", "broken"),
        "cut.pdf": (FILES["kiln.pdf"][:100], "broken"),
        "cut.docx": (FILES["Glazes.DOCX"][:5000], "broken"),
        "torn.docx": (repacked(FILES["Glazes.DOCX"], lambda part: part.replace(b"</w:body>", b"")), "broken"),
        "long.docx": (word("clay " * 30_000), "too large"),
        "kiln.pdf": (FILES["kiln.pdf"], None),
    }
    repo = new_repo({path: data for path, (data, _) in files.items()}, daemon=new_daemon())
    repo.daemon.configure("max_file_bytes = 100_000")
    for branch in (None, "main"):
        assert {p: repo.reason(p, branch=branch) for p in files} == {p: f[1] for p, f in files.items()}

    repo.daemon.configure("parse_seconds = 1")
    slow = repacked(word("clay"), lambda part: part.replace(b"<w:body>", b"<w:body>" + b"<w:p/>" * 2_000_000))
    repo.write({"slow.docx": slow, "a.py": "a = 1\n"})
    assert (repo.reason("slow.docx"), repo.reason("a.py")) == ("reading took too long", None)


def test_the_extra_is_named_and_taken_up_once_it_is_installed(new_daemon, new_repo, tmp_path):
    (hidden := tmp_path / "hidden").touch()
    (tmp_path / "sitecustomize.py").write_text(f"""if True:
        import os
        from importlib.machinery import PathFinder
        find = PathFinder.find_spec
        PathFinder.find_spec = lambda name, *rest: (
            None if name == "pypdfium2" and os.path.exists({str(hidden)!r}) else find(name, *rest)
        )""")
    (namesake := tmp_path / "docx.py").write_text("import exceptions\n")
    repo = new_repo(FILES, daemon=new_daemon(PYTHONPATH=str(tmp_path)))
    for branch in (None, "main"):
        assert repo.call("status", branch=branch)["skipped_reasons"] == {NO_EXTRA: 2}
    hidden.unlink()
    for branch in (None, "main"):
        assert repo.paths("grep", pattern="chimney", branch=branch) == ["kiln.pdf"]

    folder = repo.indexes
    repo.daemon.stop()
    namesake.unlink()
    # As release 0.1.0 left it.
    with contextlib.closing(apsw.Connection(str(folder / "content.db"))) as store:
        store.execute("UPDATE blobs SET asked = '', reason = 'binary' WHERE asked = 'no reader'")
        store.execute("DELETE FROM blobs WHERE asked = 'pdf'")
    assert repo.paths("grep", pattern="chimney|iron") == ["Glazes.DOCX", "kiln.pdf"]


def run(text):
    return f"<w:r><w:t xml:space='preserve'>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (
            f"<w:p>{run('Fi')}<w:hyperlink>{run('re')}</w:hyperlink><w:r><w:tab/></w:r>{run('it')}</w:p>",
            "Fire\tit",
        ),
        (
            f"<w:p><w:del><w:r><w:delText>Old</w:delText></w:r></w:del><w:ins>{run('New')}</w:ins></w:p>",
            "New",
        ),
        ("<w:tbl><w:tr>{0}{0}</w:tr></w:tbl>".format(f"<w:tc><w:p>{run('A')}</w:p></w:tc>"), "A | A"),
        (f"<w:sdt><w:sdtContent><w:p>{run('Boxed')}</w:p></w:sdtContent></w:sdt>", "Boxed"),
        (f"<w:p><w:pPr><w:outlineLvl w:val='1'/></w:pPr>{run('Cones')}</w:p>", "## Cones"),
        (f"<w:p>{run('# of cones')}</w:p>", " # of cones"),
        (f"<w:p>{run('So ')}<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath></w:p>", "So x=1"),
    ],
)
def test_what_a_word_file_says(xml, text):
    assert extract(word(xml), "docx") == text + "\n"


def test_strict_open_xml_reads_as_the_usual():
    def to_strict(part):
        for name in (b"officeDocument", b"wordprocessingml"):
            part = part.replace(b"schemas.openxmlformats.org/%s/2006" % name, b"purl.oclc.org/ooxml/" + name)
        return part

    assert extract(repacked(FILES["Glazes.DOCX"], to_strict), "docx") == extract(FILES["Glazes.DOCX"], "docx")
