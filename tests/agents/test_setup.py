"""`whereat setup` edits only its own entry of an agent's settings, and `uninstall` takes it back."""

import json
import os
import subprocess
import sys
import tomllib

import pytest

from whereat.agents.setup import instructions, json_file

FILES = {
    "claude": (".claude.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "copilot": (
        ("Library/Application Support" if sys.platform == "darwin" else ".config") + "/Code/User/mcp.json",
        "servers",
    ),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "mcp"),
    "zed": (".config/zed/settings.json", "context_servers"),
}


@pytest.fixture
def run(tmp_path):
    def run(*arguments, **variables):
        environment = {"HOME": str(tmp_path), "WHEREAT_HOME": str(tmp_path / "w"), "PATH": os.environ["PATH"]}
        command = [sys.executable, "-m", "whereat", *arguments]
        return subprocess.run(
            command, env=environment | variables, cwd=tmp_path, capture_output=True, text=True
        )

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
    assert command[-2:] == ["mcp", "--text-only"]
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


@pytest.fixture
def project(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "project"], check=True)
    (tmp_path / "project/inner").mkdir()
    return tmp_path / "project"


def files_in(project):
    return {str(each.relative_to(project)) for each in project.rglob("*") if each.is_file()} - {
        str(each.relative_to(project)) for each in (project / ".git").rglob("*")
    }


@pytest.mark.parametrize(
    ("agent", "settings", "rules"),
    [
        ("claude", ".mcp.json", "CLAUDE.md"),
        ("codex", ".codex/config.toml", "AGENTS.md"),
        ("copilot", ".vscode/mcp.json", "AGENTS.md"),
        ("cursor", ".cursor/mcp.json", "AGENTS.md"),
        ("gemini", ".gemini/settings.json", "GEMINI.md"),
        ("opencode", "opencode.json", "AGENTS.md"),
        ("zed", ".zed/settings.json", "AGENTS.md"),
    ],
)
def test_a_project_gets_files_that_others_can_use(run, tmp_path, project, agent, settings, rules):
    path = os.path.dirname(sys.executable)
    assert (
        run("-C", project / "inner", "setup", agent, "--project", "--instructions", PATH=path).returncode == 0
    )

    assert files_in(project) == {settings, rules}
    assert not (tmp_path / FILES[agent][0]).exists()
    assert "whereat" in load(project / settings)[FILES[agent][1]]
    assert sys.executable not in (project / settings).read_text()
    assert "get_task_context" in (project / rules).read_text()

    assert run("-C", project, "setup", agent, "--project", "--remove").returncode == 0
    assert files_in(project) == set()


def test_a_project_names_this_installation_if_no_path_leads_to_it(run, project):
    done = run("-C", project, "setup", "claude", "--project", PATH="")

    assert "not on your PATH" in done.stdout
    assert load(project / ".mcp.json")["mcpServers"]["whereat"]["command"] == sys.executable


@pytest.mark.parametrize(
    "before", [b"# Mine\n", b"no end", b"\xef\xbb\xbfa\r\n\r\n", b"caf\xe9\n", "é\r\n".encode("utf-16")]
)
def test_instructions_leave_the_users_rules_byte_for_byte(run, tmp_path, before):
    rules = write(tmp_path / ".codex/AGENTS.md", "")
    rules.write_bytes(before)

    run("setup", "codex", "--instructions")
    once = rules.read_bytes()
    assert once.startswith(before) and b"find_symbol" in once.replace(b"\0", b"")
    assert "already says" in run("setup", "codex", "--instructions").stdout
    assert rules.read_bytes() == once

    assert run("uninstall").returncode == 0
    assert rules.read_bytes() == before


def test_older_instructions_are_replaced_where_they_stand(tmp_path):
    rules = write(tmp_path / "AGENTS.md", "a\n<!-- whereat:start -->\nold\n<!-- whereat:end -->\nb\n")

    instructions.add(rules)
    assert rules.read_text() == f"a\n{instructions.TEXT}b\n"

    instructions.remove(rules)
    assert rules.read_text() == "a\nb\n"


def test_instructions_stay_while_another_agent_reads_them(run, project):
    run("-C", project, "setup", "codex", "--project", "--instructions")
    run("-C", project, "setup", "zed", "--instructions")

    run("-C", project, "setup", "codex", "--project", "--remove")
    assert files_in(project) == {"AGENTS.md"}

    run("-C", project, "setup", "zed", "--instructions", "--remove")
    assert files_in(project) == set()


def test_writes_nothing_outside_a_project(run, tmp_path, project):
    own = write(tmp_path / "notes.md", "mine")
    (project / "AGENTS.md").symlink_to(own)

    assert "leads out" in run("-C", project, "setup", "codex", "--project", "--instructions").stderr
    assert "no git repository" in run("setup", "codex", "--project").stderr
    assert "setup copilot" in run("setup", "vscode", "--project").stderr
    assert (own.read_text(), files_in(project)) == ("mine", {"AGENTS.md"})
