"""Submodules are searched from their parent: as checked out, or at the commit that a revision records."""

import os
import shutil

import pytest

from tests.harness import Repo
from whereat.protocol.errors import WhereatError

LIB = "vendor/lib"


def submodule(repo, *arguments):
    repo.git("-c", "protocol.file.allow=always", "submodule", "-q", *arguments)


def add(parent, library, path=LIB):
    submodule(parent, "add", "--force", library.path, path)
    parent.commit()
    return Repo(parent.path / path, parent.daemon)


def true_lines(repo):
    """What git lists in the repository, and in each submodule that is checked out."""
    lines = repo.true_lines()
    for entry in repo.git("ls-files", "--stage").splitlines():
        inner = Repo(repo.path / (top := entry.partition("\t")[2]), repo.daemon)
        if entry.startswith("160000") and (inner.path / ".git").exists():
            lines |= {(f"{top}/{path}", number, text) for path, number, text in true_lines(inner)}
    return lines


def current(repo):
    """The indexed paths, once the index is seen to equal the disk."""
    lines = repo.indexed_lines()
    assert lines == true_lines(repo)
    return {path for path, _, _ in lines}


def absences(repo, **params):
    return {each["path"]: each["reason"] for each in repo.call("status", **params).get("submodules", ())}


def texts(repo, path, **params):
    return [text for name, _, text in sorted(repo.indexed_lines(**params)) if name == path]


# The others prove that nothing has changed in the same way as watchdog.
@pytest.mark.parametrize("each_daemon", ["auto", "watchdog"], indirect=True)
def test_every_change_inside_is_followed(new_repo, each_daemon):
    parent = new_repo({"a.py": "a\n", ".gitignore": "*.log\nvendor/\n"}, daemon=each_daemon)
    current(parent)
    inner = add(parent, new_repo({"pkg/b.py": "b\n", ".gitignore": "build/\n"}))
    assert f"{LIB}/pkg/b.py" in current(parent)
    inner.write({"pkg/b.py": "saved\n", "pkg/own.log": "log\n", "top.py": "top\n", "build/out.py": "out\n"})
    assert {f"{LIB}/pkg/own.log", f"{LIB}/top.py"} < current(parent)
    assert parent.reason(f"{LIB}/build/out.py") == "ignored"
    inner.write({"pkg/more.py": "more\n"})
    current(parent)
    parent.commit({"b/c.py": "the parent alone is listed again\n"})
    assert f"{LIB}/pkg/more.py" in current(parent)
    inner.write({"new/deep/c.py": "c\n", "top.py": None})
    current(parent)
    inner.git("add", "-f", "build/out.py")
    assert f"{LIB}/build/out.py" in current(parent)
    (parent.path / ".git/modules" / LIB / "info").mkdir(exist_ok=True)
    (parent.path / ".git/modules" / LIB / "info/exclude").write_text("*.log\n")
    assert f"{LIB}/pkg/own.log" not in current(parent)
    inner.commit()
    inner.git("checkout", "-q", "HEAD~1")
    assert f"{LIB}/new/deep/c.py" not in current(parent)
    submodule(parent, "deinit", "-f", LIB)
    inner.write({"stray.py": "git does not see this\n"})
    assert (current(parent), absences(parent)) == (
        {"a.py", "b/c.py", ".gitignore", ".gitmodules"},
        {LIB: "submodule not checked out"},
    )
    inner.write({"stray.py": None})
    submodule(parent, "update", "--init")
    assert (f"{LIB}/pkg/b.py" in current(parent), absences(parent)) == (True, {LIB: None})
    inner.write({"pkg/b.py": "saved again\n"})
    current(parent)
    parent.git("switch", "-qc", "before", "HEAD~2")
    assert (current(parent), absences(parent)) == ({"a.py", ".gitignore"}, {})
    parent.git("switch", "-q", "main")
    assert f"{LIB}/pkg/b.py" in current(parent)


def test_one_with_its_own_git_folder_is_followed_as_it_moves(new_repo):
    parent, library = new_repo({"a.py": "a\n"}), new_repo({"pkg/b.py": "b\n"})
    parent.git("clone", "-q", library.path, "lib")
    assert current(parent) == {"a.py"}
    add(parent, library, "lib")
    assert "lib/pkg/b.py" in current(parent)
    assert parent.indexed_lines(branch="main") == true_lines(parent)
    submodule(parent, "absorbgitdirs")
    parent.git("mv", "lib", "moved")
    current(parent)
    assert "moved/pkg/c.py" in current(parent.write({"moved/pkg/c.py": "c\n"}))
    parent.write({".gitmodules": "<<<<<<< a conflict\n"})
    assert "moved/pkg/c.py" in current(parent)


def test_nested_submodules_and_linked_worktrees(new_repo, tmp_path):
    parent, middle = new_repo({"a.py": "a\n"}), new_repo({"b.py": "b\n"})
    add(middle, new_repo({"c.py": "c\n"}), "deep")
    add(parent, middle)
    for branch, reason in ((None, "submodule not checked out"), ("main", "not downloaded")):
        assert absences(parent, branch=branch) == {LIB: None, f"{LIB}/deep": reason}
    submodule(parent, "update", "--init", "--recursive")
    assert f"{LIB}/deep/c.py" in current(parent)
    assert parent.indexed_lines(branch="main") == (whole := true_lines(parent))
    parent.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked", parent.daemon)
    assert (current(linked), linked.indexed_lines(branch="HEAD")) == ({"a.py", ".gitmodules"}, whole)
    submodule(linked, "update", "--init", "--recursive")
    linked.write({f"{LIB}/deep/c.py": "only here\n"})
    assert current(linked) == current(parent)


def test_a_revision_has_the_commit_that_it_records(new_repo):
    parent, library = new_repo({"a.py": "a\n"}), new_repo({"b.py": "def old(): ...\n"})
    inner = add(parent, library)
    parent.git("tag", "v1")
    inner.commit({"b.py": "def new(x): ...\n"})
    assert texts(parent, f"{LIB}/b.py", branch="main") == ["def old(): ..."]
    parent.commit()
    inner.write({"b.py": "unsaved\n"})
    assert texts(parent, f"{LIB}/b.py", branch="main") == ["def new(x): ..."]
    assert parent.run("grep", "def", LIB, "--branch", "v1").stdout == f"{LIB}/b.py:1:1: def old(): ...\n"
    changes = {(hit["path"], hit["name"], hit["change"]) for hit in parent.hits("diff", base="v1..main")}
    assert changes == {(f"{LIB}/b.py", "old", "removed"), (f"{LIB}/b.py", "new", "added")}
    parent.git("rm", "-qf", LIB)
    parent.commit()
    assert texts(parent, f"{LIB}/b.py", branch="HEAD~2") == ["def old(): ..."]
    shutil.rmtree(parent.path / ".git/modules")
    assert absences(parent, branch="v1") == {LIB: "not downloaded"}
    add(parent, library, "moved/lib")
    assert texts(parent, f"{LIB}/b.py", branch="v1") == ["def old(): ..."]


def test_what_is_absent_is_reported_until_it_comes_and_is_never_fetched(new_repo, tmp_path):
    parent, library = new_repo({"a.py": "a\n"}), new_repo({"b.py": "one\n"})
    inner = add(parent, library)
    later = library.commit({"b.py": "two\n"}).git("rev-parse", "HEAD")
    parent.git("update-index", "--cacheinfo", f"160000,{later},{LIB}")
    parent.git("commit", "-qm", "move the pointer")
    [problem] = parent.call("grep", pattern="two", branch="main")["problems"]
    assert problem.endswith(f"not downloaded: {LIB}.")
    diff = parent.call("diff", base="HEAD~1..HEAD")
    assert (diff["files"], diff["problems"]) == ([], [problem])
    inner.git("fetch", "-q")
    answer = parent.call("grep", pattern="two", branch="main")
    assert (len(answer["results"]), "problems" in answer) == (1, False)

    parent.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    assert absences(Repo(tmp_path / "bare.git", parent.daemon)) == {LIB: "not downloaded"}
    submodule(parent, "deinit", "-f", LIB)
    assert "not checked out" in parent.run("grep", "one").stderr
    assert f"{LIB} (submodule not checked out)" in parent.run("status").stdout
    assert parent.reason(f"{LIB}/b.py") == "submodule not checked out"
    assert "problems" not in parent.call("get", path="a.py")
    parent.write({".whereat.toml": 'exclude = ["vendor/"]\n'})
    assert "problems" not in parent.call("grep", pattern="one")


def test_an_index_made_without_them_gains_them(new_daemon, new_repo):
    """With the setting off, the indexes are those that 0.1.0 stored."""
    daemon = new_daemon()
    daemon.configure("submodules = false")
    parent = new_repo({"a.py": "a\n"}, daemon=daemon)
    add(parent, new_repo({"b.py": "b\n"}))
    assert parent.indexed_lines() == parent.indexed_lines(branch="main") == parent.true_lines()
    assert (parent.reason(f"{LIB}/b.py"), absences(parent)) == ("a repository of its own", {})
    daemon.stop()
    daemon.configure("")
    assert parent.indexed_lines() == parent.indexed_lines(branch="main") == true_lines(parent)
    daemon.configure("submodules = false")
    assert parent.indexed_lines() == parent.indexed_lines(branch="main") == parent.true_lines()


def test_imports_lead_into_them_and_edits_and_tests_fit(new_repo):
    parent = new_repo("""
        #- pyproject.toml
        #- app.py
        from money import rate
        rate()
        #- app.js
        import { round } from "rounding";
    """)
    library = new_repo("""
        #- money.py
        def rate(): ...
        #- tests/test_money.py
        from money import rate
        def test_rate(): rate()
        #- package.json
        {"name": "rounding", "main": "index.js"}
        #- index.js
        export function round() {}
    """)
    inner = add(parent, library, "third_party/lib")
    for importer, imported in (("app.py", "money.py"), ("app.js", "index.js")):
        found = parent.paths("dependencies", target=f"third_party/lib/{imported}", direction="in")
        assert importer in found
    patches = [
        parent.call("rename", target="rate", new_name="vat", patch=True, branch=b) for b in (None, "main")
    ]
    assert patches[0]["patch"] == patches[1]["patch"]
    assert "third_party/lib" in patches[0]["warnings"][0]
    (parent.path / ".git/rename.patch").write_bytes(b"".join(file["diff"] for file in patches[0]["patch"]))
    parent.git("apply", ".git/rename.patch")
    assert ((inner.path / "money.py").read_text(), parent.paths("grep", pattern=r"\brate")) == (
        "def vat(): ...\n",
        [],
    )
    add(parent, library, "lib")
    [command] = parent.call("impact", target="lib/money.py:rate")["test_commands"]
    assert (command["folder"], command["command"]) == ("lib", "pytest tests/test_money.py")


def test_history_says_where_to_ask(new_repo):
    parent = new_repo({"a.py": "def both(): ...\n"})
    inner = add(parent, new_repo({"b.py": "def own(): ...\ndef both(): ...\n"}))
    asked = [("log", {"target": target}) for target in ("own", f"{LIB}/b.py", f"{LIB}/gone.py")]
    for method, params in [*asked, ("blame", {"path": f"{LIB}/b.py"})]:
        with pytest.raises(WhereatError) as raised:
            parent.call(method, **params)
        assert f"Ask from inside {LIB}" in raised.value.hint
    assert [hit["change"] for hit in inner.hits("log", target="own")] == ["added"]
    both = parent.call("log", target="both")
    assert (both["targets"], f"{LIB}/b.py:both" in both["problems"][0]) == (["a.py:both"], True)
    pointer = parent.call("log", target=LIB)
    assert (len(pointer["results"]), LIB in pointer["problems"][0]) == (1, True)
    assert parent.paths("search", query="own", since="1d") == [f"{LIB}/b.py"]


def test_each_file_is_found_once_with_its_unsaved_text(new_repo):
    parent = new_repo({"a.py": "def item_a(): ...\n"})
    inner = add(parent, new_repo({"b.py": "def item_b(): ...\n"}))
    names = {"with-submodule": parent, "its-submodule": inner}
    with parent.daemon.connect() as client:
        for name, repo in names.items():
            client.call("register", {"root": str(repo.path), "name": name})
        client.notify("buffer", {"root": str(inner.path), "path": "b.py", "text": "def item_c(): ...\n"})
        for where in ({"in": list(names)}, {"root": str(parent.path)}):
            hits = client.call("symbols", {"query": "item_", "wait_ms": 60_000, **where})["results"]
            assert sorted(hit["name"] for hit in hits) == ["item_a", "item_c"]
        for name in names:
            client.call("unregister", {"name": name})


def test_no_repository_outside_the_root_is_read_and_a_broken_one_spoils_no_other(new_repo, tmp_path):
    parent, library = new_repo({"a.py": "a\n"}), new_repo({"b.py": "private\n"})
    inner = add(parent, library)
    modules, pointer = parent.path / ".git/modules", (inner.path / ".git").read_text()
    inner.git("config", "core.fsmonitor", f"touch {tmp_path}/ran")
    assert parent.paths("grep", pattern="private") == [f"{LIB}/b.py"]
    assert not (tmp_path / "ran").exists()
    inner.git("config", "--unset", "core.fsmonitor")

    def refusal(**params):
        assert parent.paths("grep", pattern="^(a|private)$", **params) == ["a.py"]
        return absences(parent, **params)[LIB]

    inner.write({".git": f"gitdir: {library.path}/.git\n"})
    assert refusal() == "outside the root"
    inner.write({".git": pointer})
    index = (modules / LIB / "index").read_bytes()
    (modules / LIB / "index").write_bytes(b"damaged" * 10)
    assert refusal() == "unreadable"
    (modules / LIB / "index").write_bytes(index)
    assert absences(parent) == {LIB: None}
    inner.git("config", "core.worktree", library.path)
    assert refusal() == "unreadable"
    shutil.rmtree(inner.path)
    inner.path.symlink_to(library.path)
    assert refusal() == "submodule not checked out"
    shutil.rmtree(modules / "vendor")
    name = os.path.relpath(library.path / ".git", modules)
    parent.write({".gitmodules": f'[submodule "{name}"]\npath = {LIB}\n[submodule "b"]\npath = ..\n'})
    parent.git("add", ".gitmodules")
    parent.git("commit", "-qm", "a name that leads out")
    assert refusal(branch="main") == "not downloaded"


def test_a_gitlink_that_is_not_declared_stays_a_nested_clone(new_repo):
    parent = new_repo({"a.py": "a\n"})
    add(parent, library := new_repo({"b.py": "b\n"}))
    parent.git("clone", "-q", library.path, "clone")
    parent.commit()
    for branch in (None, "main"):
        assert parent.paths("grep", pattern="^b$", branch=branch) == [f"{LIB}/b.py"]


def test_an_export_carries_them_to_clones_with_and_without(new_repo, tmp_path):
    parent = new_repo({"a.py": "a = 1\n"})
    add(parent, new_repo({f"m{number}.py": f"m = {number}\n" for number in range(9)}))
    parent.call("export", file=(file := str(tmp_path / "index.whereat")))
    for name, options, count in (("whole", ["--recurse-submodules"], 11), ("plain", [], 2)):
        parent.git("-c", "protocol.file.allow=always", "clone", "-q", *options, ".", tmp_path / name)
        assert Repo(tmp_path / name, parent.daemon).call("import", file=file)["files"] == count
