"""Edits one entry of a TOML file, and keeps its comments, order and layout."""

from collections.abc import MutableMapping
from typing import Any

import tomlkit


def has_table(text: str, table: str) -> bool:
    return table in tomlkit.parse(text)


def with_entry(text: str, table: str, name: str, entry: dict[str, object]) -> str:
    document = tomlkit.parse(text)
    if table not in document:
        document[table] = tomlkit.table(is_super_table=True)
    servers = _table(document, table)
    if name in servers:
        _table(servers, name).update(entry)
    else:
        servers[name] = entry
    return tomlkit.dumps(document)


def without_entry(text: str, table: str, name: str, drop_empty_table: bool) -> str:
    document = tomlkit.parse(text)
    if table not in document or name not in _table(document, table):
        return text
    del _table(document, table)[name]
    if drop_empty_table and not document.get(table, True):
        del document[table]
    rest = tomlkit.dumps(document)
    # The blank line that stood before the entry goes with it.
    return rest.removesuffix("\n") if rest.endswith("\n\n") else rest


def _table(parent: MutableMapping[str, Any], key: str) -> MutableMapping[str, Any]:
    if not isinstance(table := parent[key], MutableMapping):
        raise ValueError(f"`{key}` is not a table")
    return table
