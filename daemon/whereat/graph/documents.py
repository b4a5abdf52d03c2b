"""Reads manifests leniently. One that is malformed or half edited says nothing, and is no error."""

import json
import re
import tomllib
from typing import Any

Table = dict[str, Any]

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")


def json_table(text: str) -> Table:
    """JSON with comments and trailing commas, as tsconfig.json has them."""
    try:
        return table(json.loads(_LAST_COMMA.sub(r"\1", _COMMENT.sub(r"\1", text))))
    except (ValueError, RecursionError):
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
