"""Where each coding agent keeps its MCP servers and its rules, and what whereat's entry looks like."""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from whereat.agents.setup import editing, json_file, toml_file
from whereat.protocol import environment, launch_command, places
from whereat.protocol.errors import WhereatError

_NAME = "whereat"


class Syntax(Protocol):
    def has_table(self, text: str, table: str) -> bool: ...
    def with_entry(self, text: str, table: str, name: str, entry: dict[str, object]) -> str: ...
    def without_entry(self, text: str, table: str, name: str, drop_empty_table: bool) -> str: ...


@dataclass(frozen=True)
class Agent:
    """In its methods, `project` is the top of a project, or None for the user's own settings."""

    user_file: Callable[[], Path]
    project_file: str
    table: str
    # From the command that starts the server, and its variables.
    entry: Callable[[list[str], dict[str, str]], dict[str, object]]
    user_rules: Callable[[], Path] | None = None  # None where they are in no file.
    project_rules: str = "AGENTS.md"
    syntax: Syntax = json_file

    def file(self, project: Path | None) -> Path:
        return _inside(project, _or_commented(project / self.project_file)) if project else self.user_file()

    def rules(self, project: Path | None) -> Path | None:
        if project:
            return _inside(project, project / self.project_rules)
        return self.user_rules() if self.user_rules else None

    def snippet(self, project: Path | None) -> str:
        return self._with_entry("", project)

    def has_table(self, file: Path) -> bool:
        with editing.explaining(file):
            return self.syntax.has_table(editing.read(file), self.table)

    def install(self, project: Path | None) -> bool:
        mode = editing.SHARED if project else editing.PRIVATE
        return editing.edit(self.file(project), lambda text: self._with_entry(text, project), mode)

    def remove(self, file: Path, drop_empty_table: bool) -> bool:
        return editing.edit(
            file, lambda text: self.syntax.without_entry(text, self.table, _NAME, drop_empty_table)
        )

    def _with_entry(self, text: str, project: Path | None) -> str:
        program = [_NAME] if project and is_on_path() else launch_command.command()
        entry = self.entry([*program, "mcp", "--text-only"], _variables(project))
        return self.syntax.with_entry(text, self.table, _NAME, entry)


def is_on_path() -> bool:
    """Whether a project's entry can name the program as it is named on other machines too."""
    return shutil.which(_NAME) is not None


def _inside(project: Path, file: Path) -> Path:
    """A link in a stranger's repository could lead to any file of the user's."""
    if not Path(os.path.realpath(file)).is_relative_to(project):
        raise WhereatError("refused", f"{file} is a link that leads out of the project.", "Edit it by hand.")
    return file


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).absolute()


def _variables(project: Path | None) -> dict[str, str]:
    """A project's file goes to other people, for whom this user's folders and proxies would be wrong."""
    if not project:
        return environment.to_record()
    return {"WHEREAT_HOME": home} if (home := places.home()) else {}


def _stdio_entry(command: list[str], variables: dict[str, str]) -> dict[str, object]:
    return {"command": command[0], "args": command[1:]} | ({"env": variables} if variables else {})


def _copilot_entry(command: list[str], variables: dict[str, str]) -> dict[str, object]:
    return {"type": "stdio"} | _stdio_entry(command, variables)


def _opencode_entry(command: list[str], variables: dict[str, str]) -> dict[str, object]:
    return {"type": "local", "command": command} | ({"environment": variables} if variables else {})


def _or_commented(file: Path) -> Path:
    """opencode prefers a file that may have comments."""
    commented = file.with_name("opencode.jsonc")
    return commented if file.name == "opencode.json" and commented.exists() else file


def _settings(name: str) -> Path:
    return _folder("XDG_CONFIG_HOME", ".config") / name


def _vscode_folder() -> Path:
    return Path.home() / "Library/Application Support/Code" if sys.platform == "darwin" else _settings("Code")


AGENTS = {
    "claude": Agent(
        lambda: _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json",
        ".mcp.json",
        "mcpServers",
        _stdio_entry,
        lambda: _folder("CLAUDE_CONFIG_DIR", ".claude") / "CLAUDE.md",
        "CLAUDE.md",
    ),
    "codex": Agent(
        lambda: _folder("CODEX_HOME", ".codex") / "config.toml",
        ".codex/config.toml",
        "mcp_servers",
        _stdio_entry,
        lambda: _folder("CODEX_HOME", ".codex") / "AGENTS.md",
        syntax=toml_file,
    ),
    "copilot": Agent(
        lambda: _vscode_folder() / "User/mcp.json", ".vscode/mcp.json", "servers", _copilot_entry
    ),
    "cursor": Agent(lambda: Path.home() / ".cursor/mcp.json", ".cursor/mcp.json", "mcpServers", _stdio_entry),
    "gemini": Agent(
        lambda: _folder("GEMINI_CLI_HOME", "") / ".gemini/settings.json",
        ".gemini/settings.json",
        "mcpServers",
        _stdio_entry,
        lambda: _folder("GEMINI_CLI_HOME", "") / ".gemini/GEMINI.md",
        "GEMINI.md",
    ),
    "opencode": Agent(
        lambda: _or_commented(_settings("opencode") / "opencode.json"),
        "opencode.json",
        "mcp",
        _opencode_entry,
        lambda: _settings("opencode") / "AGENTS.md",
    ),
    "zed": Agent(
        lambda: _settings("zed") / "settings.json", ".zed/settings.json", "context_servers", _stdio_entry
    ),
}
