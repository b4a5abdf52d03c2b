"""Reads JSON with comments and trailing commas, as tsconfig.json and agents' settings have them.

Both become spaces, so that `json` reads the rest and every offset stays the text's own.
"""

import json
import re
from typing import Any

_STRING = r'("(?:[^"\\]|\\.)*")'
_COMMENT = re.compile(_STRING + r"|//[^\n]*|/\*.*?(?:\*/|\Z)", re.S)
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*[}\]])")


def loads(text: str) -> Any:
    """Raises ValueError for a text that is not JSON even so."""
    try:
        return json.loads(plain(text))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def plain(text: str) -> str:
    return _LAST_COMMA.sub(_blank, without_comments(text))


def without_comments(text: str) -> str:
    return _COMMENT.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    """A string stays. The lines of a comment do too, so that an error names the right one."""
    return match[1] or re.sub(".", " ", match[0])
