"""There is one daemon for a home, of the newest version, however it is started and ended."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.harness import Daemon, has_exited, wait_until
from whereat.protocol import VERSION


def pretend_version(daemon, version):
    code = f"import whereat.protocol as p; p.VERSION = {version!r}; "
    code += "from whereat.server import lifecycle; lifecycle.run()"
    process = subprocess.Popen([sys.executable, "-c", code], env=daemon.env, stderr=subprocess.DEVNULL)
    # It has taken its lock, and has still to load and listen.
    lock = Path(daemon.socket_path + ".lock")
    wait_until(lambda: lock.exists() and lock.read_text())
    return process


def test_twenty_clients_at_once_replace_an_older_daemon_with_one(new_daemon):
    daemon = new_daemon()
    old = pretend_version(daemon, "0.0.9")
    command = [sys.executable, "-m", "whereat", "daemon", "start", "--json"]
    clients = [subprocess.Popen(command, env=daemon.env, stdout=subprocess.PIPE) for _ in range(20)]
    hellos = [json.loads(client.communicate()[0]) for client in clients]
    assert {(hello["pid"], hello["version"]) for hello in hellos} == {(daemon.pid, VERSION)}
    assert old.wait() == 0


def test_a_newer_daemon_is_kept_even_while_it_starts(new_daemon):
    daemon = new_daemon()
    assert pretend_version(daemon, "99.0.0").pid == daemon.pid


def test_a_stale_socket_is_replaced_and_stop_waits_for_the_exit(new_daemon):
    daemon = new_daemon()
    daemon.kill()
    assert (os.path.exists(daemon.socket_path), daemon.run("daemon", "status").returncode) == (True, 1)
    pid = daemon.pid
    second = daemon.run("daemon", "run")
    assert (second.returncode, "whereat daemon stop" in second.stderr) == (2, True)
    daemon.stop()
    assert (has_exited(pid), os.path.exists(daemon.socket_path)) == (True, False)


def test_a_very_long_home_works_and_two_homes_are_two_daemons(tmp_path, daemon):
    with Daemon(tmp_path / ("long" * 50)) as long:
        assert long.pid != daemon.pid
        assert "listening" in (long.home / "logs/daemon.log").read_text()


def test_a_bare_environment_reaches_the_same_daemon(tmp_path):
    bare = {"HOME": str(tmp_path), "PATH": os.defpath}
    shell = bare | {"XDG_RUNTIME_DIR": str(tmp_path / "run"), "TMPDIR": str(tmp_path)}

    def run(env, action):
        command = [sys.executable, "-m", "whereat", "daemon", action, "--json"]
        return json.loads(subprocess.run(command, env=env, capture_output=True).stdout)

    started = run(shell, "start")
    try:
        assert run(bare, "status")["pid"] == started["pid"]
    finally:
        run(shell, "stop")


def test_a_daemon_whose_socket_is_deleted_ends(new_daemon):
    daemon = new_daemon(WHEREAT_IDLE_SECONDS="0.1")
    pid = daemon.pid
    os.unlink(daemon.socket_path)
    wait_until(lambda: has_exited(pid))


def test_the_log_rotates(new_daemon):
    daemon = new_daemon()
    log = daemon.home / "logs/daemon.log"
    log.parent.mkdir()
    log.write_text("x" * 1024 * 1024)
    daemon.call("hello")
    assert (log.stat().st_size < 1000, log.with_suffix(".log.1").exists()) == (True, True)


def test_doctor_finds_a_sound_installation_sound(new_repo, model_daemon):
    repo = new_repo({"a.py": "a\n"}, daemon=model_daemon)
    repo.call("index", wait="all")
    done = repo.run("doctor", "--json")
    names = {check["name"] for check in json.loads(done.stdout)["checks"] if check["status"] == "ok"}
    assert (done.returncode, names >= {"sqlite", "model", "socket", "daemon", "indexes", "disk"}) == (0, True)
