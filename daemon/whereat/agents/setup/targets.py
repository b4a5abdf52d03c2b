"""Where each coding agent keeps its MCP servers, and what whereat's entry there looks like."""

import codecs
import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from whereat.agents.setup import json_file, toml_file
from whereat.protocol import launch_command, places
from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replace_file

_NAME = "whereat"


class Syntax(Protocol):
    def has_table(self, text: str, table: str) -> bool: ...
    def with_entry(self, text: str, table: str, name: str, entry: dict[str, object]) -> str: ...
    def without_entry(self, text: str, table: str, name: str, drop_empty_table: bool) -> str: ...


@dataclass(frozen=True)
class Agent:
    file: Callable[[], Path]
    syntax: Syntax
    table: str
    entry: Callable[[], dict[str, object]]

    def snippet(self) -> str:
        return self.syntax.with_entry("", self.table, _NAME, self.entry())

    def has_table(self, file: Path) -> bool:
        with _explaining(file):
            return self.syntax.has_table(_read(file).decode("utf-8-sig"), self.table)

    def install(self, file: Path) -> bool:
        return _edit(file, lambda text: self.syntax.with_entry(text, self.table, _NAME, self.entry()))

    def remove(self, file: Path, drop_empty_table: bool) -> bool:
        return _edit(file, lambda text: self.syntax.without_entry(text, self.table, _NAME, drop_empty_table))


def _read(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def _edit(file: Path, change: Callable[[str], str]) -> bool:
    """Returns whether the file changed."""
    before = _read(file)
    with _explaining(file):
        encoding = "utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8"
        after = change(before.decode(encoding)).encode(encoding)
    if after != before:
        replace_file(str(file), after)
    return after != before


@contextlib.contextmanager
def _explaining(file: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise WhereatError(
            "bad_settings", f"{file} is left as it is: {error}.", "Mend it, or edit it by hand with --print."
        ) from error


def _folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default).absolute()


def _environment(key: str) -> dict[str, object]:
    home = places.home()
    return {key: {"WHEREAT_HOME": home}} if home else {}


def _stdio_entry() -> dict[str, object]:
    program, *arguments = launch_command.command()
    return {"command": program, "args": [*arguments, "mcp"]} | _environment("env")


def _opencode_entry() -> dict[str, object]:
    return {"type": "local", "command": [*launch_command.command(), "mcp"]} | _environment("environment")


def _opencode_file() -> Path:
    commented = _folder("XDG_CONFIG_HOME", ".config") / "opencode" / "opencode.jsonc"
    return commented if commented.exists() else commented.with_suffix(".json")


AGENTS = {
    "claude": Agent(
        lambda: _folder("CLAUDE_CONFIG_DIR", "") / ".claude.json", json_file, "mcpServers", _stdio_entry
    ),
    "codex": Agent(
        lambda: _folder("CODEX_HOME", ".codex") / "config.toml", toml_file, "mcp_servers", _stdio_entry
    ),
    "cursor": Agent(lambda: Path.home() / ".cursor" / "mcp.json", json_file, "mcpServers", _stdio_entry),
    "opencode": Agent(_opencode_file, json_file, "mcp", _opencode_entry),
}
