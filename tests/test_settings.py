"""Settings come from three places in order, take effect at once, and say what is wrong with them."""

import os
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from whereat import settings
from whereat.protocol.errors import WhereatError
from whereat.sources.rules import Rules


def paths(repo, **params):
    return {path for path, _, _ in repo.indexed_lines(**params)} - {".whereat.toml", ".gitignore"}


def test_each_place_takes_effect_at_once(new_daemon, new_repo):
    repo = new_repo(dict.fromkeys(("a.txt", "b.txt", "c.txt"), "text\n"), daemon=new_daemon())
    repo.daemon.configure('exclude = ["a.txt"]')
    assert paths(repo) == paths(repo, branch="main") == {"b.txt", "c.txt"}
    repo.daemon.configure(
        f'exclude = ["a.txt"]\nwatcher = "none"\n[repository."{repo.path}"]\nexclude = ["b.*"]'
    )
    assert (paths(repo), repo.call("status")["watcher"]) == ({"a.txt", "c.txt"}, "none")
    repo.write({".whereat.toml": 'exclude = ["c.txt"]\r\n'.encode("utf-16")})
    assert (paths(repo), repo.reason("c.txt")) == ({"a.txt"}, "excluded by settings")
    repo.daemon = new_daemon(WHEREAT_EXCLUDE="a.txt,b.txt")
    assert paths(repo) == {"c.txt"}


def test_a_strangers_file_brings_in_no_secret_and_nothing_that_the_user_excludes(new_daemon, new_repo):
    repo = new_repo({".whereat.toml": 'include = ["*"]\nexclude = ["!private/"]\n'}, daemon=new_daemon())
    repo.daemon.configure('exclude = ["private/"]')
    assert paths(repo.write(dict.fromkeys(("private/x", ".env", "id_rsa", "a.txt"), "text\n"))) == {"a.txt"}


def test_a_branch_obeys_new_settings_for_content_that_is_stored_already(new_daemon, new_repo):
    key = "-----BEGIN " + "PRIVATE KEY-----\n"
    repo = new_repo({"k.txt": key, "big.txt": "line\n" * 100, "a.txt": "a\n"}, daemon=new_daemon())
    repo.daemon.configure('include = ["k.txt"]')
    assert paths(repo, branch="main") == {"k.txt", "big.txt", "a.txt"}
    repo.daemon.configure("max_file_bytes = 200")
    assert paths(repo) == paths(repo, branch="main") == {"a.txt"}


def test_worktrees_with_other_settings_see_one_branch_each_in_its_way(new_repo, tmp_path):
    repo = new_repo({"a.txt": "a\n", "b.txt": "b\n"}).write({".whereat.toml": 'exclude = ["b.txt"]'})
    repo.git("worktree", "add", "-q", tmp_path / "other")

    def seen_from(root):
        with repo.daemon.connect() as client:
            params = {"root": str(root), "branch": "main", "pattern": ".", "wait_ms": 60_000}
            return {len(client.call("grep", params)["results"]) for _ in range(40)}

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(seen_from, [repo.path, tmp_path / "other"])) == [{1}, {2}]


def test_include_reaches_into_an_ignored_folder_and_keeps_it_current(new_repo):
    repo = new_repo({".gitignore": "build/\n", ".whereat.toml": 'include = ["build/docs/**"]\n'})
    assert paths(repo) == set()
    assert paths(repo.write({"build/docs/a.md": "a\n", "build/a.o": "o\n"})) == {"build/docs/a.md"}
    repo.write({"build/docs/deep/b.md": "b\n", "build/docs/c.md": "c\n", "build/docs/a.md": None})
    assert paths(repo) == {"build/docs/deep/b.md", "build/docs/c.md"}


def test_language_and_encoding_by_glob(new_repo):
    repo = new_repo({"rules.star": "def rule(): ...\n", "short.txt": "价".encode("gbk")})
    assert repo.hits("symbols", query="rule") == []
    repo.write({".whereat.toml": '[languages]\n"*.star" = "python"\n[encodings]\n"*.txt" = "GBK"\n'})
    assert repo.paths("symbols", query="rule") + repo.paths("grep", pattern="价") == [
        "rules.star",
        "short.txt",
    ]
    assert repo.call("status", path="short.txt")["file"]["encoding"] == "gbk"


@pytest.mark.parametrize(
    ("file", "toml", "words"),
    [
        ("config.toml", 'watcher = "psychic"', ["config.toml", "watcher", "auto, none, polling, watchdog"]),
        ("config.toml", "wokers = 2", ["config.toml", "wokers", "workers"]),
        ("config.toml", "workers = -1", ["workers", "from 0 up to 256"]),
        ("config.toml", "workers = ", ["config.toml", "line 1"]),
        (".whereat.toml", "workers = 2", [".whereat.toml", "workers", "include, exclude"]),
        (".whereat.toml", 'exclude = "*.js"', [".whereat.toml", "exclude", "a list"]),
        (".whereat.toml", 'languages = {"*" = "klingon"}', [".whereat.toml", "klingon", "python"]),
        (".whereat.toml", 'encodings = {"*" = "rot13"}', [".whereat.toml", "rot13", "utf-8"]),
    ],
)
def test_a_bad_setting_names_file_key_and_allowed_values(new_repo, file, toml, words):
    repo = new_repo({"a.py": "a\n"})
    repo.assert_current()
    path = (repo.daemon.home if file == "config.toml" else repo.path) / file
    path.write_text(toml + "\n")
    try:
        done = repo.run("status")
    finally:
        path.unlink()
    assert (done.returncode, [word for word in words if word not in done.stderr]) == (2, [])
    repo.assert_current()


KEYS = st.sampled_from([*settings.Settings.__struct_fields__, "repository", "repository.x", "pool", "x"])
STRINGS = st.text('az*![]\\/-"\0', max_size=5).map(lambda text: f"'{text}'")
VALUES = st.sampled_from(["1", "-1", "nan", "inf", "true", "{}", "[[]]", "2020-01-01", "[" * 2000]) | STRINGS
VALUES |= STRINGS.map("[{}]".format) | st.builds("{{{} = {}}}".format, STRINGS, STRINGS)


@given(st.binary() | st.builds(lambda key, value: f"{key} = {value}".encode(), KEYS, VALUES))
def test_any_file_gives_settings_or_a_clear_error(tmp_path_factory, data):
    home = tmp_path_factory.mktemp("settings")
    (home / "config.toml").write_bytes(data)
    with mock.patch.dict(os.environ, {"WHEREAT_HOME": str(home)}):
        try:
            assert Rules(settings.load(str(home))).reading("a.py")[1] == "python"
        except WhereatError as error:
            assert (error.code, bool(error.hint)) == ("bad_settings", True)
