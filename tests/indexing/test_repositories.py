"""Branches, worktrees and the many shapes that a clone can have."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness import Repo, wait_until
from whereat.protocol.errors import WhereatError


def names(repo, query, **params):
    return [hit["name"] for hit in repo.hits("symbols", query=query, **params)]


def test_any_revision_is_read_with_no_checkout_and_resolved_anew(new_repo):
    repo = new_repo({"a.py": "def version_one(): ...\n"})
    repo.git("tag", "-am", "first", "v1")
    first = repo.git("rev-parse", "HEAD")
    repo.commit({"a.py": "def version_two(): ...\n"}).write({"a.py": "def version_unsaved(): ...\n"})
    for revision in ("v1", first, first[:8], "HEAD~1", "main^"):
        answer = repo.call("symbols", query="version", branch=revision)
        assert ([hit["name"] for hit in answer["results"]], answer["commit"]) == (["version_one"], first)
    assert names(repo, "version", branch="main") == ["version_two"]
    assert names(repo, "version") == ["version_unsaved"]
    repo.git("update-ref", "refs/heads/main", first)
    assert names(repo, "version", branch="main") == ["version_one"]


@pytest.mark.parametrize(
    "revision", ["nope", "--all", "-h", "", "main:a.py", "a b", "main..main", "^main", "@{"]
)
def test_an_unknown_revision_is_an_error(new_repo, revision):
    with pytest.raises(WhereatError) as raised:
        new_repo({"a.py": "a\n"}).call("status", branch=revision)
    assert raised.value.code == "unknown_branch"


def test_switching_back_parses_and_embeds_nothing(new_repo, model_daemon):
    repo = new_repo({"a.py": "def old(): ...\n", "b.md": "# Same\n"}, daemon=model_daemon)
    repo.call("index", wait="all")
    repo.git("switch", "-qc", "next")
    after = repo.commit({"a.py": "class Fresh: ...\n"}).call("index", wait="all")
    assert (after["analyzed"], after["embedded"]) == (3, 3)
    for branch, found in (("main", []), ("next", ["Fresh"])):
        repo.git("switch", "-q", branch)
        assert names(repo, "Fresh") == found
        assert {key: repo.call("index", wait="all")[key] for key in ("analyzed", "embedded")} == {
            "analyzed": 3,
            "embedded": 3,
        }


def test_a_rename_embeds_nothing_and_an_edit_only_its_chunk(new_repo, model_daemon):
    def module(word):
        bodies = ["".join(f"    {name}_step({n})\n" for n in range(60)) for name in ("alpha", "beta", word)]
        return "\n\n".join(f"def part_{n}():\n{body}" for n, body in enumerate(bodies))

    repo = new_repo({"a.py": module("gamma")}, daemon=model_daemon)
    first = repo.call("index", wait="all")["embedded"]
    repo.git("mv", "a.py", "renamed.py")
    assert repo.call("index", wait="all")["embedded"] == first > 1
    assert repo.write({"renamed.py": module("delta")}).call("index", wait="all")["embedded"] == first + 1


def test_each_branch_has_one_index_whatever_its_name(new_daemon, new_repo):
    repo = new_repo({"a.txt": "main\n"}, daemon=new_daemon())
    branches = ["feature/x", "feature_x", "Feature_X", "功能", "b" * 200, "50%#"]
    for branch in branches:
        repo.git("switch", "-qc", branch, "main")
        repo.commit({"a.txt": branch + "\n"})
    for branch in ["main", *branches]:
        assert repo.indexed_lines(branch=branch) == {("a.txt", 1, branch)}
    files = {path.name.lower() for path in repo.indexes.glob("branches/*.db")}
    assert (len(files), "main.db" in files) == (7, True)
    repo.git("branch", "-m", "feature/x", "renamed")
    repo.git("branch", "-D", "功能")
    assert repo.indexed_lines(branch="renamed") == {("a.txt", 1, "feature/x")}
    assert repo.daemon.call("gc")["branches"] == 2
    listed = repo.hits("branches")
    assert (
        [branch["indexed"] for branch in listed]
        == [True] * 6
        == [True for _ in repo.indexes.glob("branches/*.db")]
    )


def test_worktrees_submodules_and_nested_clones_hold_each_file_once(new_repo):
    repo, library = new_repo({"a.py": "shared\n"}), new_repo({"lib.py": "library\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "vendor/lib")
    repo.commit()
    repo.call("index", wait="text")
    repo.git("worktree", "add", "-q", "trees/inner")
    repo.git("clone", "-q", library.path, "clone")
    inner = Repo(repo.path / "trees/inner", repo.daemon)
    analyzed = repo.call("status")["analyzed"]
    assert (inner.call("status")["analyzed"], inner.indexes) == (analyzed, repo.indexes)
    inner.write({"a.py": "inner only\n"})
    assert {path for path, _, _ in repo.indexed_lines()} == {"a.py", ".gitmodules", "vendor/lib/lib.py"}
    assert (repo.paths("grep", pattern="inner only"), inner.paths("grep", pattern="inner only")) == (
        [],
        ["a.py"],
    )
    for folder in ("vendor/lib", "clone"):
        answer = repo.call("grep", root=str(repo.path / folder / "lib.py"), pattern="library")
        assert (answer["root"], answer["results"][0]["path"]) == (str(repo.path / folder), "lib.py")
    assert repo.reason("clone/lib.py") == "a repository of its own"
    shutil.rmtree(repo.path / "clone/.git")
    assert repo.paths("grep", pattern="^library") == ["clone/lib.py", "vendor/lib/lib.py"]


def test_no_commit_yet(repo):
    answer = repo.write({"a.py": "def first(): ...\n"}).call("symbols", query="first")
    assert (len(answer["results"]), answer["branch"], answer["commit"]) == (1, "main", None)


def test_sha256(tmp_path, daemon):
    repo = (
        Repo(tmp_path / "repo", daemon).init("--object-format=sha256").commit({"a.py": "old\n", "b": "b\n"})
    )
    repo.commit({"a.py": "new\n"}).assert_current()
    assert repo.indexed_lines(branch="HEAD~1") == {("a.py", 1, "old"), ("b", 1, "b")}
    assert repo.call("status", branch="main")["analyzed"] == 3


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_a_blobless_clone_downloads_nothing(tmp_path, daemon, object_format):
    origin = Repo(tmp_path / "origin", daemon).init(f"--object-format={object_format}")
    origin.commit({"a.py": "old a\n", "b.py": "same\n", "c.py": "old c\n"}).commit(
        {"a.py": "a\n", "c.py": "c\n"}
    )
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "-q", "--filter=blob:none", f"file://{origin.path}", tmp_path / "clone")
    clone = Repo(tmp_path / "clone", daemon)
    objects = clone.git("count-objects", "-v")
    assert clone.indexed_lines(branch="HEAD~1") == {("b.py", 1, "same")}
    assert clone.call("status", branch="HEAD~1")["skipped_reasons"] == {"not downloaded": 2}
    assert clone.git("count-objects", "-v") == objects
    clone.git("show", "HEAD~1:a.py")
    assert ("a.py", 1, "old a") in clone.indexed_lines(branch="HEAD~1")


def test_a_shallow_sparse_clone(new_repo, tmp_path):
    origin = new_repo({"in/a.py": "old\n"}).commit({"in/a.py": "a\n", "out/b.py": "b\n"})
    origin.git("clone", "-q", "--depth=1", "--sparse", f"file://{origin.path}", tmp_path / "clone")
    clone = Repo(tmp_path / "clone", origin.daemon)
    clone.git("sparse-checkout", "set", "--sparse-index", "in")
    assert clone.indexed_lines() == {("in/a.py", 1, "a")}
    assert clone.reason("out/b.py") == "outside the sparse checkout"
    assert clone.indexed_lines(branch="main") == {("in/a.py", 1, "a"), ("out/b.py", 1, "b")}
    clone.git("sparse-checkout", "disable")
    clone.assert_current()


def test_autocrlf_shares_one_analysis_and_lfs_pointers_are_skipped(repo):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64 + "\nsize 9\n"
    repo.git("config", "core.autocrlf", "true")
    repo.commit({"a.py": b"def crlf(): ...\r\n", "big.bin": pointer})
    assert repo.indexed_lines() == repo.indexed_lines(branch="main") == {("a.py", 1, "def crlf(): ...")}
    assert (repo.call("status")["analyzed"], repo.reason("big.bin")) == (1, "LFS pointer")


def test_nothing_that_a_repository_configures_is_run_and_nothing_in_it_is_written(new_repo, tmp_path):
    repo = new_repo({"a.py": "a\n", ".gitattributes": "* filter=spy diff=spy\n"}).write({"a.py": "b\n"})
    for key in ("core.fsmonitor", "filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv"):
        repo.git("config", key, f"touch {tmp_path}/ran; cat")

    def everything():
        return {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}

    before = everything()
    repo.call("index", wait="text")
    assert ("a.py", 1, "a") in repo.indexed_lines(branch="main")
    assert repo.hits("branches")
    assert (everything(), (tmp_path / "ran").exists()) == (before, False)


def test_git_never_meets_a_lock_while_we_index(new_repo):
    repo = new_repo({f"{number}.py": f"x = {number}\n" for number in range(100)})

    def commit():
        for number in range(25):
            repo.commit({f"{number}.py": "changed\n"})

    with ThreadPoolExecutor() as pool:
        commits = pool.submit(commit)
        while not commits.done():
            repo.call("index", wait="text")
        commits.result()
    repo.assert_current()


def test_a_deleted_or_moved_repository_is_let_go(new_daemon, new_repo, tmp_path):
    daemon = new_daemon(WHEREAT_IDLE_SECONDS="0.2", WHEREAT_GRACE_DAYS="0")
    deleted, moved = new_repo({"a.py": "a\n"}, daemon=daemon), new_repo({"b.py": "b\n"}, daemon=daemon)
    pid, folders = daemon.pid, [deleted.indexes, moved.indexes]
    shutil.rmtree(deleted.path)
    moved.path.rename(tmp_path / "moved")
    with pytest.raises(WhereatError) as raised:
        deleted.call("status")
    assert raised.value.code == "not_found"
    Repo(tmp_path / "moved", daemon).assert_current()
    wait_until(lambda: not any(folder.exists() for folder in folders))
    assert daemon.pid == pid


def test_a_bare_repository_answers_for_its_head(new_repo, tmp_path):
    origin = new_repo({"a.py": "a\n"})
    origin.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    assert Repo(tmp_path / "bare.git", origin.daemon).indexed_lines() == {("a.py", 1, "a")}


def test_the_home_folder_is_refused_until_the_user_insists(new_daemon, tmp_path):
    home = Repo(tmp_path / "user", new_daemon(HOME=str(tmp_path / "user"))).init().commit({"a": "a\n"})
    for method, params in (
        ("status", {"root": str(home.path)}),
        ("register", {"root": "/", "collection": True}),
    ):
        with pytest.raises(WhereatError) as raised:
            home.daemon.call(method, **params)
        assert (raised.value.code, "allow_broad_root" in raised.value.hint) == ("refused", True)
    home.daemon.configure("allow_broad_root = true")
    home.assert_current()


def test_work_that_outlasts_the_wait_is_pending_and_shows_nothing_old(new_daemon, new_repo):
    # A watcher could finish the work before the question arrives.
    daemon = new_daemon(WHEREAT_WATCHER="none")
    repo = new_repo({f"{number}.py": f"old = {number}\n" for number in range(600)}, daemon=daemon)
    repo.assert_current()
    repo.write({f"{number}.py": f"new = {number}\n" for number in range(600)})
    answer = repo.call("grep", pattern="=", wait_ms=0)
    assert answer["pending"]["files"] > 0
    assert answer["pending"]["files"] + len(answer["results"]) == 600
    assert all(hit["text"].startswith("new") for hit in answer["results"])
    repo.assert_current()


def test_a_root_that_is_gone_or_broken_answers_for_no_other_and_holds_up_none(new_daemon, new_repo):
    repo, broken = (new_repo({"a.py": "a\n"}, daemon=daemon) for daemon in [new_daemon()] * 2)
    repo.git("worktree", "add", "-q", "inner")
    for root in (repo.path, repo.path / "inner"):
        repo.daemon.call("register", root=str(root))
    repo.git("worktree", "remove", "inner")
    for params in ({"root": str(repo.path / "inner")}, {"in_": ["inner"]}):
        with pytest.raises(WhereatError) as raised:
            repo.call("grep", pattern="a", **params)
        assert raised.value.code == "not_found"
    assert repo.paths("grep", pattern="a", everywhere=True) == ["a.py"]
    folder = broken.indexes
    broken.write({".git/config": "[unclosed"})
    assert (repo.run("gc").returncode, broken.run("forget").returncode, folder.exists()) == (0, 0, False)
