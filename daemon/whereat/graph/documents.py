"""Reads manifests leniently. One that is malformed or half edited says nothing, and is no error."""

import tomllib
from typing import Any

from whereat.protocol import jsonc

Table = dict[str, Any]


def json_table(text: str) -> Table:
    """JSON with comments and trailing commas, as tsconfig.json has them."""
    try:
        return table(jsonc.loads(text))
    except ValueError:
        return {}


def toml_table(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def table(value: object, *keys: str) -> Table:
    """The table under some nested keys; empty if anything else is there."""
    for key in keys:
        value = table(value).get(key)
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    """A list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def strings(value: object) -> list[str]:
    return [item for item in items(value) if isinstance(item, str)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""
