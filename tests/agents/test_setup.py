"""`whereat setup` edits only its own entry of an agent's settings, and `uninstall` takes it back."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from whereat.agents.setup import json_file

FILES = {
    "claude": (".claude.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "mcp"),
}


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        environment = {"HOME": str(tmp_path), "WHEREAT_HOME": str(tmp_path / "w"), "PATH": os.environ["PATH"]}
        command = [sys.executable, "-m", "whereat", *arguments]
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)

    return run


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def load(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text())


@pytest.mark.parametrize("agent", FILES)
def test_writes_an_entry_that_runs_with_no_path(run, tmp_path, agent):
    name, table = FILES[agent]
    printed = run("setup", agent, "--print")
    assert not (tmp_path / name).exists()

    assert run("setup", agent).returncode == 0

    assert (tmp_path / name).read_text() == printed.stdout
    entry = load(tmp_path / name)[table]["whereat"]
    command = entry["command"] if agent == "opencode" else [entry["command"], *entry["args"]]
    assert "MCP server" in subprocess.check_output([*command, "--help"], env={}, text=True)
    assert entry.get("env", entry.get("environment")) == {"WHEREAT_HOME": str(tmp_path / "w")}


@pytest.mark.parametrize(
    ("agent", "before"),
    [
        ("claude", '{\n    "big": 12345678901234567890.10,\n    "é": "😀",\n    "mcpServers": {"a": {}}\n}'),
        ("claude", '{"projects": {"/p": {"mcpServers": {"whereat": {"command": "mine"}}}}}\n'),
        ("cursor", '\ufeff{\r\n  "mcpServers": {}\r\n}\r\n'),
        ("cursor", "{}"),
        ("opencode", '// mine\n{\n  "mcp": { // servers\n    "a": {"url": "http://x/"},\n  },\n} // end'),
        ("codex", '# mine\nmodel = "m"   # why\n\n[mcp_servers.a]\ncommand = "a"\n\n[tui]\nx = 1\n'),
        ("codex", 'model = "m"\n'),
        ("codex", "[tui]\nx = 1\n"),
    ],
)
def test_keeps_the_rest_of_the_file_byte_for_byte(run, tmp_path, agent, before):
    file = write(tmp_path / FILES[agent][0], before)
    file.chmod(0o640)

    assert run("setup", agent).returncode == 0
    once = file.read_bytes()
    assert b'"-m"' in once
    assert "already" in run("setup", agent).stdout
    assert file.read_bytes() == once

    assert run("setup", agent, "--remove").returncode == 0
    assert file.read_bytes() == before.encode()
    assert file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("agent", "before"),
    [
        ("claude", '{"mcpServers": {"a": {}, "whereat": {"command": "old", "timeout": 9}}}'),
        ("codex", '[mcp_servers.a]\n[mcp_servers.whereat]\ncommand = "old"\ntimeout = 9\n'),
    ],
)
def test_renews_an_entry_and_keeps_the_users_keys_in_it(run, tmp_path, agent, before):
    name, table = FILES[agent]
    file = write(tmp_path / name, before)

    run("setup", agent)
    entry = load(file)[table]["whereat"]
    assert (entry["command"], entry["timeout"]) == (sys.executable, 9)

    run("setup", agent, "--remove")
    assert load(file) == {table: {"a": {}}}


@pytest.mark.parametrize(
    ("agent", "before"),
    [
        ("claude", '{"a": '),
        ("claude", "[]"),
        ("claude", "[" * 5000),
        ("cursor", '{"mcpServers": 3}'),
        ("codex", "a = = 1"),
        ("codex", "mcp_servers = 1"),
    ],
)
def test_leaves_a_damaged_file_alone(run, tmp_path, agent, before):
    file = write(tmp_path / FILES[agent][0], before)

    done = run("setup", agent)

    assert done.returncode == 2
    assert f"{file} is left as it is" in done.stderr
    assert file.read_text() == before
    assert run("uninstall").returncode == 0


def test_a_link_to_dotfiles_stays_a_link(run, tmp_path):
    real = write(tmp_path / "dotfiles/claude.json", "{}")
    (tmp_path / ".claude.json").symlink_to(real)

    run("setup", "claude")

    assert (tmp_path / ".claude.json").is_symlink()
    assert "whereat" in load(real)["mcpServers"]


def test_uninstall_takes_back_entries_and_hooks_but_no_file_of_the_users(run, tmp_path):
    claude = write(tmp_path / ".claude.json", '{"a": 1}')
    settings, own = write(tmp_path / "w/config.toml", ""), write(tmp_path / "w/notes.txt", "mine")
    for name in ("kept", "deleted"):
        subprocess.run(["git", "init", "-q", tmp_path / name], check=True)
        run("hooks", "install", "-C", name)
    subprocess.run(["rm", "-rf", tmp_path / "deleted"], check=True)
    run("setup", "claude")
    run("setup", "nvim")
    hook = tmp_path / "kept/.git/hooks/post-commit"

    listed = json.loads(run("uninstall", "--dry-run", "--purge", "--json").stdout)["results"]
    assert {row["kind"] for row in listed} == {"hooks", "claude", "nvim", "stored"}
    assert hook.exists()
    assert "whereat" in claude.read_text()

    assert run("uninstall").returncode == 0
    assert not hook.exists()
    assert not list(tmp_path.rglob("*.lua"))
    assert claude.read_text() == '{"a": 1}'
    assert settings.exists()

    assert run("uninstall", "--purge").returncode == 0
    assert list((tmp_path / "w").iterdir()) == [own]


def test_a_list_from_a_newer_version_is_left_whole(run, tmp_path):
    ledger = write(tmp_path / "w/data/installed.json", '{"version": 2}')

    done = run("uninstall", "--purge")

    assert (done.returncode, ledger.read_text()) == (2, '{"version": 2}')
    assert "newer whereat" in done.stderr


@pytest.mark.parametrize(
    ("inside", "left"),
    [
        (' "whereat": {} ', ""),
        ('"whereat": 1, "a": "}", "whereat": {"b": [1,],}', ' "a": "}"'),
        ('"a": 1, // one, two\n "whereat": {}', '"a": 1 // one, two\n '),
        ('"whereat": {} /* , */, "a": 1', ' /* , */ "a": 1'),
        ('/* {mine} */ "whereat": {},', "/* {mine} */ "),
    ],
)
def test_a_removed_entry_takes_one_comma_and_no_comment(inside, left):
    before, after = (f'/* {{ */ {{"mcp": {{{each}}}}}' for each in (inside, left))
    assert json_file.without_entry(before, "mcp", "whereat", drop_empty_table=False) == after
