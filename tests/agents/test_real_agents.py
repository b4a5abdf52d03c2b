"""What the model of real Claude Code and real Codex is shown. `scripts/install-agents` brings them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.agents import stand_in

# With its own process ids, nothing that the agent starts outlives the test.
NAMESPACE = [
    "unshare",
    "--user",
    "--map-current-user",
    "--keep-caps",
    "--net",
    "--pid",
    "--kill-child",
    "--mount-proc",
]
CODEX_SETTINGS = f"""
model = "stand-in"
model_provider = "stand-in"

[model_providers.stand-in]
name = "stand-in"
base_url = "{stand_in.URL}/v1"
wire_api = "responses"
"""


@pytest.fixture(scope="module")
def packages():
    if not shutil.which("unshare") or subprocess.run([*NAMESPACE, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace, which this user cannot make here")
    if "AGENT_TOOLS" not in os.environ:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the agents of scripts/install-agents")
    return Path(os.environ["AGENT_TOOLS"], "node_modules")


def claude(packages, home):
    command = [
        packages / "@anthropic-ai/claude-code/cli-wrapper.cjs",
        "-p",
        "Go.",
        "--allowedTools",
        "mcp__whereat",
    ]
    return command, {
        "ANTHROPIC_BASE_URL": stand_in.URL,
        "ANTHROPIC_API_KEY": "stand-in",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


def codex(packages, home):
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(CODEX_SETTINGS)
    # However busy the machine is, it then waits for the server.
    required = ["-c", "mcp_servers.whereat.required=true"]
    return [packages / "@openai/codex/bin/codex.js", "exec", *required, "Go."], {}


@pytest.mark.parametrize(
    ("agent", "settings"),
    [(claude, ".claude.json"), (codex, ".codex/config.toml")],
    ids=["claude", "codex"],
)
def test_the_model_is_shown_the_compact_text(packages, new_daemon, new_repo, tmp_path, agent, settings):
    repo = new_repo({"tax.py": "def rate():\n    return 7\ndef total():\n    return rate()\n"}, new_daemon())
    repo.call("index")
    home = tmp_path / "home"
    home.mkdir()
    command, variables = agent(packages, home)
    own = {"HOME": str(home), "WHEREAT_HOME": str(repo.daemon.home)}
    assert repo.run("setup", agent.__name__, "--instructions", env=own).returncode == 0
    # Without the flag, as an earlier release wrote it, only the client's name can tell what it needs.
    written = (home / settings).read_text()
    (home / settings).write_text(re.sub(r',\s*"--text-only"', "", written))

    job = {
        "command": [shutil.which("node"), *map(str, command)],
        "env": {"HOME": str(home), **variables},
        "tool": "find_symbol",
        "arguments": {"query": "rate"},
    }
    done = subprocess.run(
        [*NAMESPACE, sys.executable, "-P", stand_in.__file__],
        input=json.dumps(job),
        cwd=repo.path,
        env={},
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    requests = [each for each in json.loads(done.stdout) if each.get("tools")]
    assert "## Finding code" in json.dumps(requests[0])
    assert "its overrides, and who calls" in json.dumps(requests[-1]["tools"])
    shown = stand_in.results(requests[-1])[-1]
    assert (
        f"root {repo.path} | main, working tree | pending: none\n"
        "## definitions\ntax.py:1: def rate()  [function rate, lines 1-2]\n"
        "## references\ntax.py:4: return rate()  [call in total]"
    ) in shown
    assert "next_offset" not in shown
