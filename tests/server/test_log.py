"""The log tells where the time went and what failed, and never what was asked."""

import ast
import contextlib
import re
from pathlib import Path

import whereat
from tests.harness import wait_until
from whereat.protocol.errors import WhereatError

# These only steer the code: a file that is gone already, a list that is empty, a text that is no address.
NO_FAILURES = {
    "FileNotFoundError",
    "FileExistsError",
    "IndexError",
    "ValueError",
    "EOFError",
    "ConnectionError",
}
IN_THE_DAEMON = ["embedding", "gateway", "graph", "indexing", "pool", "server", "sources", "store"]
MANY_FILES = {f"{n}.py": "".join(f"def f_{n}_{k}(): ...\n" for k in range(200)) for n in range(400)}


def log_of(daemon):
    return (daemon.home / "logs/daemon.log").read_text()


def test_a_slow_request_is_logged_with_its_phases_and_without_its_query(new_daemon, new_repo):
    daemon = new_daemon()
    repo = new_repo({"a.py": "hunter2 = 1\n"}, daemon=daemon)
    daemon.configure("[log]\nslow_ms = 1e9")
    repo.call("grep", pattern="hunter2")
    assert "grep" not in log_of(daemon)
    daemon.configure("[log]\nslow_ms = 0")
    daemon.call("forget", root=str(repo.path))
    repo.call("grep", pattern="hunter2")
    line = re.search(r"INFO .*: slow grep (.*): ok in (\S+) ms \((.*)\)", log_of(daemon))
    phases = {name: float(ms) for name, ms in map(str.split, line[3].split(", "))}
    assert (line[1], set(phases)) == (str(repo.path), {"queue", "open", "refresh", "buffers", "answer"})
    assert abs(sum(phases.values()) - float(line[2])) < 1
    assert "hunter2" not in log_of(daemon)


def test_the_debug_level_shows_each_request_and_each_harmless_failure(new_daemon, new_repo):
    daemon = new_daemon(WHEREAT_LOG_LEVEL="debug", WHEREAT_LOG_SLOW_MS="1e9")
    # With no commit yet, libgit2 cannot read HEAD, and the `git` program is asked.
    repo = new_repo(daemon=daemon)
    with contextlib.suppress(WhereatError):
        repo.call("grep", pattern="(hunter2")
    assert re.search(r"DEBUG .*: grep: bad_request in ", log_of(daemon))
    repo.call("status")
    assert re.search(r"DEBUG .*whereat.sources.git:\d+ went on after GitError", log_of(daemon))
    assert "hunter2" not in log_of(daemon)


def test_a_bad_log_setting_fails_no_request_and_doctor_names_it(new_daemon, new_repo):
    repo = new_repo({"a.py": "a\n"}, daemon=new_daemon())
    repo.daemon.configure('[log]\nlevel = "loud"')
    repo.assert_current()
    assert "debug, info, warning" in repo.run("doctor").stdout


def test_a_stop_in_the_middle_of_an_index_logs_no_failure(new_daemon, new_repo):
    repo = new_repo(MANY_FILES, daemon=new_daemon())
    repo.call("index")
    wait_until(repo.daemon.workers)
    repo.daemon.stop()
    assert not re.search("Traceback|WARNING|ERROR", log_of(repo.daemon))
    assert log_of(repo.daemon).endswith("stopped\n")


def test_no_failure_is_suppressed_unlogged():
    """Ruff sees to `except` clauses. What `suppress` would hide needs `logs.tolerating`."""
    files = [file for name in IN_THE_DAEMON for file in Path(whereat.__file__).with_name(name).rglob("*.py")]
    hidden = [
        f"{file}:{node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith("suppress")
        and not NO_FAILURES.issuperset(map(ast.unparse, node.args))
    ]
    assert files
    assert hidden == []
