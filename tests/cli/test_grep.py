"""`whereat grep`, typed as grep is."""

import os
import shlex

import pytest

from tests.harness import Repo

FILES = {
    ".gitignore": "built/\n",
    "app/[id]/page.ts": "needle\n",
    "app/d/page.ts": "needle\n",
    "app/a.py": "one\nneedle needle\ntwo\nneedle\n",
    "app/-dash.txt": "needle\n",
    "apple/b.py": "needle\n",
    "built/out.js": "needle\n",
    "logo.png": b"needle\0",
    "*.py": "needle\n",
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory, daemon):
    repo = Repo(tmp_path_factory.mktemp("tree"), daemon).init().commit(FILES)
    (repo.path / "link").symlink_to("apple")
    repo.git("branch", "old")
    repo.git("rm", "-rq", "app/d")
    return repo


@pytest.mark.parametrize(
    ("folder", "typed", "printed"),
    [
        ("", "needle app -c", "app/-dash.txt:1 app/[id]/page.ts:1 app/a.py:2"),
        ("", "needle 'app/[id]' '*.py' -c", "*.py:1 app/[id]/page.ts:1"),
        ("", "needle 'app/[id]' -b old -c", "app/[id]/page.ts:1"),
        ("", "needle app/d/ -b old -c", "app/d/page.ts:1"),
        ("", "needle app/d/page.ts -b old -c", "1"),
        ("", "needle app/a.py --count", "2"),
        ("", "needle link -c", "apple/b.py:1"),
        ("", "-r NEEDLE apple -i app/a.py app --lang py --files-with-matches", "app/a.py apple/b.py"),
        ("app", "needle . -g '*.py' --files-with-matches", "a.py"),
        ("app", "needle -c -- -dash.txt ../apple", "-dash.txt:1 ../apple/b.py:1"),
        ("app", "one a.py --context 1", "a.py:1:1: one a.py-2- needle needle"),
        ("app", "two a.py --context 1 -B0", "a.py:3:1: two a.py-4- needle"),
    ],
)
def test_takes_paths_as_grep_does(tree, folder, typed, printed):
    done = tree.run("grep", *shlex.split(typed), cwd=tree.path / folder)

    assert (done.returncode, done.stderr, done.stdout.split()) == (0, "", printed.split())


def test_searches_the_repository_that_the_paths_are_in(tree):
    done = tree.run("grep", "needle", tree.path / "apple", "-c", cwd="/")

    assert done.stdout == f"{os.path.relpath(tree.path, '/')}/apple/b.py:1\n"


def test_takes_a_path_that_is_not_utf8(repo):
    repo.write({(name := os.fsdecode(b"caf\xe9.txt")): "needle\n", "other.txt": "needle\n"})

    assert repo.run("grep", "needle", name, text=False).stdout == b"caf\xe9.txt:1:1: needle\n"


@pytest.mark.parametrize(
    ("paths", "status", "said"),
    [
        ("apple logo.png", 0, "note: logo.png was not searched: binary."),
        ("apple built", 0, "note: built was not searched: no indexed file is in it."),
        ("apple nope", 2, "error: nope was not searched: no such file."),
        ("apple ..", 2, "error: .. was not searched: outside the root."),
        ("built/out.js", 2, "error: built/out.js is not indexed: ignored."),
    ],
)
def test_says_which_paths_it_did_not_search(tree, paths, status, said):
    done = tree.run("grep", "needle", *paths.split())

    assert (done.returncode, done.stderr.splitlines()[0]) == (status, said)
    assert done.stdout == ("apple/b.py:1:1: needle\n" if "apple" in paths else "")


def test_counts_and_lists_more_than_a_page(repo):
    repo.write({f"{n}.txt": "needle\n" for n in range(1001)} | {"big.txt": "needle\n" * 1500})

    assert len(repo.run("grep", "needle", "--files-with-matches").stdout.splitlines()) == 1002
    assert repo.run("grep", "needle", "-c").stdout.endswith("big.txt:1500\n")
    page = repo.call("grep", pattern="needle", count=True, limit=1, offset=1000)
    assert (page["total"], page["total_files"], page["truncated"]) == (2501, 1002, True)
    assert [(hit["path"], hit["count"]) for hit in page["results"]] == [("999.txt", 1)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("-C 3 needle", "--context 3 needle"),
        ("needle -iC2 app", "needle -i --context 2 app"),
        ("-l needle", "--files-with-matches needle"),
        ("-l needle app", "--files-with-matches needle app"),
        ("'needle n' -l", "'needle n' --files-with-matches"),
        ("-rn needle .", "-r needle ."),
        ("-rnil needle -n 5", "--files-with-matches -ri needle -n 5"),
    ],
)
def test_says_what_to_type_for_a_flag_that_is_taken(tree, typed, meant):
    done = tree.run("grep", *shlex.split(typed))

    assert done.returncode == 2
    assert f"type: whereat grep {meant}\n" in done.stderr
    assert tree.run("grep", *shlex.split(meant)).returncode == 0


def test_other_mistakes_get_no_such_advice(tree):
    assert "type:" not in tree.run("grep", "(", "-l", "py", "-n", "3", "-C", "app").stderr
