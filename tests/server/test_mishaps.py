"""Cleaners, logouts, reinstalls and other hosts take the daemon's files, and the next command still works."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
from pathlib import Path

import psutil
import pytest

from tests.harness import Repo, has_exited, wait_until
from whereat.protocol.errors import WhereatError

FILES = {"a.py": "def one(): ...\n"}


def names(repo, query):
    done = repo.run("symbols", query, "--json")
    assert done.returncode == 0, done.stderr
    return [hit["name"] for hit in json.loads(done.stdout)["results"]]


@pytest.mark.parametrize("gone", [["run/*.lock"], ["run/*"], ["run/*.lock", "cache/lock"]], ids=" ".join)
def test_a_daemon_is_stopped_whichever_files_a_cleaner_took(new_daemon, gone):
    daemon = new_daemon()
    pid = daemon.pid
    for path in [path for glob in gone for path in daemon.home.glob(glob)]:
        path.unlink()
    assert daemon.run("daemon", "stop").returncode == 0
    wait_until(lambda: has_exited(pid), seconds=2)


def test_the_next_command_replaces_a_daemon_whose_sockets_folder_is_gone(new_daemon, new_repo):
    repo = new_repo(FILES, new_daemon())
    pid = repo.daemon.pid
    shutil.rmtree(repo.daemon.home / "run")
    assert (names(repo, "one"), has_exited(pid)) == (["one"], True)


def test_deleted_locks_are_made_again_and_kept_young(new_daemon):
    daemon = new_daemon(WHEREAT_IDLE_SECONDS="0.05")
    pid, files = daemon.pid, [Path(daemon.socket_path + ".lock"), daemon.home / "cache/lock"]
    for file in files:
        file.unlink()
    wait_until(lambda: all(file.exists() and file.read_text().split()[:1] == [str(pid)] for file in files))
    os.utime(files[0], (0, 0))
    wait_until(lambda: files[0].stat().st_mtime)


def test_the_daemon_is_a_new_program_and_no_bare_fork(daemon):
    process = psutil.Process(daemon.pid)
    assert ("--detach" in process.cmdline(), process.ppid() == os.getpid()) == (False, False)


@pytest.mark.parametrize("command", [["status"], ["daemon", "stop"]], ids=" ".join)
def test_a_cache_that_another_host_uses_is_refused_with_the_remedy(new_daemon, new_repo, command):
    repo = new_repo(FILES, new_daemon())
    code = (
        "import os; far = os.uname_result((os.uname()[0], 'far', *os.uname()[2:])); os.uname = lambda: far; "
    )
    code += "from whereat.protocol import places; places.socket_path = lambda: os.sys.argv[1]; "
    code += "from whereat.server import lifecycle; lifecycle.run()"
    socket = repo.daemon.home / "far/s"
    with subprocess.Popen([sys.executable, "-c", code, socket], env=repo.daemon.env) as far:
        try:
            wait_until(lambda: socket.exists() or far.poll() is not None)
            done = repo.run(*command)
            assert (done.returncode, far.poll()) == (2, None)
            assert "`far` uses the cache" in done.stderr and "set WHEREAT_HOME" in done.stderr
        finally:
            far.terminate()


@pytest.fixture
def installed(tmp_path, new_daemon, new_repo):
    """A repository whose daemon runs from a copy of whereat, with a grammar of its own and no worker."""
    copy = tmp_path / "copy"
    shutil.copytree(Path(__file__).parents[2] / "daemon/whereat", copy / "whereat")
    shutil.copytree(Path(sysconfig.get_path("platlib"), "tree_sitter_go"), copy / "tree_sitter_go")
    no_worker = {"WHEREAT_WORKER_IDLE_SECONDS": "0.05", "WHEREAT_STANDBY_WORKER": "false"}
    repo = new_repo(FILES, new_daemon(PYTHONPATH=str(copy), **no_worker))
    repo.assert_current()
    wait_until(lambda: not repo.daemon.workers())
    return repo, copy


@pytest.mark.parametrize("command", ["symbols", "doctor"])
def test_a_daemon_whose_installation_is_deleted_is_replaced(installed, command):
    repo, copy = installed
    pid = repo.daemon.pid
    shutil.rmtree(copy)
    repo.write({"b.py": "def two(): ...\n"})
    if command == "doctor":
        assert (repo.run("doctor").returncode, has_exited(pid)) == (0, True)
    assert (names(repo, "two"), has_exited(pid)) == (["two"], True)


@pytest.mark.parametrize("lost", ["tree_sitter_go/_binding*", "whereat/indexing/text_jobs.py"])
def test_a_file_that_is_saved_during_a_reinstall_is_parsed_after_it(installed, lost):
    repo, copy = installed
    [file] = copy.glob(lost)
    away = file.rename(copy / "away")
    with pytest.raises(WhereatError, match="cannot use its installation"):
        repo.write({"b.go": "package b\nfunc Draw() {}\n"}).call("symbols", query="Draw")
    away.rename(file)
    assert names(repo, "Draw") == ["Draw"]


def test_queries_are_answered_while_the_cache_is_deleted_and_it_comes_back_private(new_daemon, new_repo):
    repo = new_repo(FILES, new_daemon())
    cache, done, answered, failures = repo.daemon.home / "cache", threading.Event(), [], []

    def ask(branch):
        with repo.daemon.connect() as client:
            while not done.is_set():
                try:
                    params = {"root": str(repo.path), "query": "one", "branch": branch, "wait_ms": 60_000}
                    answered.append(len(client.call("symbols", params)["results"]))
                except WhereatError as error:
                    failures.append(error)

    askers = [threading.Thread(target=ask, args=(branch,)) for branch in (None, "main")]
    for asker in askers:
        asker.start()
    for _ in range(8):
        enough = len(answered) + 5
        wait_until(lambda enough=enough: len(answered) >= enough or failures)
        shutil.rmtree(cache, ignore_errors=True)
    done.set()
    for asker in askers:
        asker.join()
    assert (failures, set(answered)) == ([], {1})
    repo.assert_current()
    assert [path for path in (cache, *cache.rglob("*.db")) if path.stat().st_mode & 0o077] == []


@pytest.mark.parametrize("locked", ["repositories", "repositories/*", "repositories/*/content.db"])
def test_an_unwritable_cache_is_named_as_the_cause(new_daemon, new_repo, locked):
    repo = new_repo(FILES, new_daemon())
    repo.assert_current()
    repo.daemon.stop()
    [path] = (repo.daemon.home / "cache").glob(locked)
    path.chmod(path.stat().st_mode & 0o500)
    if os.getuid() == 0:
        repo.daemon.start_confined(user=1000)
    try:
        asked = new_repo(FILES, repo.daemon) if locked == "repositories" else repo
        with pytest.raises(WhereatError, match=r"Cannot (write in|create) .*cache/repositories"):
            asked.write({"b.py": "def two(): ...\n"}).call("symbols", query="two")
        if path.is_dir():
            with pytest.raises(WhereatError, match="Permission denied"):
                repo.daemon.call("forget", root=str(repo.path))
    finally:
        path.chmod(0o700)


def test_one_root_with_bad_settings_is_named_and_the_others_answer(new_daemon, new_repo):
    daemon = new_daemon()
    good, bad = new_repo(FILES, daemon), new_repo(FILES, daemon)
    for repo in (good, bad):
        daemon.call("register", root=str(repo.path))
    bad.write({".whereat.toml": "exclude = ["})
    answer = daemon.call("symbols", query="one", everywhere=True, wait_ms=60_000)
    assert ([hit["name"] for hit in answer["results"]], answer["root"]) == (["one"], str(good.path))
    done = good.run("grep", "one", "--everywhere")
    assert (done.returncode, f"{bad.path} is left out. {bad.path}/.whereat.toml" in done.stderr) == (0, True)
    assert good.run("grep", "one", "--in", bad.path.name).returncode == 2


def test_a_manifest_that_does_not_parse_is_named_beside_the_others_packages(repo):
    broken = {"pyproject.toml": "[project\n", "web/package.json": "{", "java/pom.xml": "<project>"}
    answer = repo.write(broken | {"requirements.txt": "flask\n"}).call("packages")
    assert [hit["name"] for hit in answer["results"]] == ["flask"]
    assert [problem.split()[0] for problem in answer["problems"]] == sorted(broken)
    assert "pyproject.toml does not parse" in repo.run("packages").stderr


@pytest.mark.parametrize("starter", ["agent", "hook"])
def test_a_daemon_that_a_bare_client_starts_has_the_users_variables_but_no_secret(tmp_path, daemon, starter):
    repo = Repo(tmp_path / "repo", daemon).init()
    bare = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    carried = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "CACHE", "DATA", "STATE")}
    carried |= {
        "WHEREAT_MODEL_ENABLED": "false",
        "https_proxy": "http://127.0.0.1:9/it's",
        "GIT_CONFIG_COUNT": "1",
    }
    carried |= {"GIT_CONFIG_KEY_0": "safe.directory", "GIT_CONFIG_VALUE_0": "*"}
    secrets = {"WHEREAT_EXA_API_KEY": "private", "HTTP_PROXY": "http://me:private@127.0.0.1:9"}

    def run(*arguments, env=bare | carried | secrets):
        return repo.run(*arguments, env=env, check=True)

    try:
        if starter == "agent":
            said = run("setup", "cursor").stderr
            entry = json.loads((tmp_path / ".cursor/mcp.json").read_text())["mcpServers"]["whereat"]
            run("daemon", "start", env=bare | entry["env"])
        else:
            said = run("hooks", "install").stderr
            subprocess.run(["git", "hook", "run", "post-commit"], cwd=repo.path, env=bare, check=True)
            wait_until(lambda: repo.run("daemon", "status", env=bare).returncode == 0)
        variables = psutil.Process(json.loads(run("daemon", "status", "--json").stdout)["pid"]).environ()
    finally:
        run("daemon", "stop")
    assert {name: variables[name] for name in carried | secrets if name in variables} == carried
    assert "not recorded: HTTP_PROXY, WHEREAT_EXA_API_KEY" in said
