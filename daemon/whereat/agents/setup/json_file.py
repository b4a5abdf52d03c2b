"""Edits one entry of a JSON file as text, so that its comments, order and layout stay as they are."""

import json
import re
import textwrap
from typing import NamedTuple

from whereat.protocol import jsonc

_INDENT = "  "
# What stands between the keys and values of an object.
_BETWEEN = re.compile(r"[\s:,]*")


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


class _Object(NamedTuple):
    start: int  # Of its opening brace.
    close: int  # Of its closing one.
    members: list[_Member]

    def get(self, key: str) -> _Member | None:
        """The last with that key, as that is the one that readers keep."""
        return next((member for member in reversed(self.members) if member.key == key), None)


def has_table(text: str, table: str) -> bool:
    return _object(_or_empty(text), table) is not None


def with_entry(text: str, table: str, name: str, entry: dict[str, object]) -> str:
    text = _or_empty(text)
    if not _object(text, table):
        return _set(text, [], table, {name: entry})
    if not _object(text, table, name):
        return _set(text, [table], name, entry)
    # The user may have added keys of their own to the entry, such as a time-out.
    for key, value in reversed(entry.items()):
        text = _set(text, [table, name], key, value)
    return text


def without_entry(text: str, table: str, name: str, drop_empty_table: bool) -> str:
    if not text.strip() or (edited := _without(text, [table], name)) == text:
        return text
    left = _object(edited, table)
    is_empty = left and not edited[left.start + 1 : left.close].strip()
    return _without(edited, [], table) if drop_empty_table and is_empty else edited


def _or_empty(text: str) -> str:
    return text if text.strip() else "{}\n"


def _object(text: str, *keys: str) -> _Object | None:
    """The object under some nested keys, or None if one of them is missing."""
    if not isinstance(jsonc.loads(text), dict):
        raise ValueError("it is not a JSON object")
    plain = jsonc.plain(text)
    inner = _object_at(plain, plain.index("{"))
    for key in keys:
        if not (member := inner.get(key)):
            return None
        if plain[member.value_start] != "{":
            raise ValueError(f"{json.dumps(key)} is not an object")
        inner = _object_at(plain, member.value_start)
    return inner


def _object_at(plain: str, start: int) -> _Object:
    def after(offset: int) -> int:
        between = _BETWEEN.match(plain, offset)
        return between.end() if between else offset

    read, members, at = json.JSONDecoder().raw_decode, [], after(start + 1)
    while plain[at] != "}":
        key, key_end = read(plain, at)
        _, end = read(plain, after(key_end))
        members.append(_Member(key, at, after(key_end), end))
        at = after(end)
    return _Object(start, at, members)


def _set(text: str, keys: list[str], key: str, value: object) -> str:
    """Replace a member of the object under `keys`, or add it as the first."""
    parent, new_line = _object(text, *keys), "\r\n" if "\r\n" in text else "\n"
    assert parent
    written = f"{json.dumps(key)}: {json.dumps(value, indent=_INDENT)}"
    added = ("\n" + textwrap.indent(written, _INDENT * (len(keys) + 1))).replace("\n", new_line)
    if old := parent.get(key):
        return text[: old.start] + added.lstrip() + text[old.end :]
    if parent.members:
        added += ","
    elif parent.close == parent.start + 1:
        added += new_line + _INDENT * len(keys)
    return text[: parent.start + 1] + added + text[parent.start + 1 :]


def _without(text: str, keys: list[str], key: str) -> str:
    while (parent := _object(text, *keys)) and (member := parent.get(key)):
        text = _delete(text, parent, member)
    return text


def _delete(text: str, parent: _Object, member: _Member) -> str:
    """With the space before it, and with the comma after it or else the one before."""
    before, after = text[: member.start].rstrip(), text[member.end :]
    if len(before) == parent.start + 1 and after.lstrip().startswith("}"):
        return before + after.lstrip()
    bare = jsonc.without_comments(text)
    last, following = len(bare[: member.start].rstrip()) - 1, len(text) - len(bare[member.end :].lstrip())
    if last != len(before) - 1:
        # The line break after a comment is what ends it.
        before = text[: member.start]
    if bare[following] == ",":
        return before + text[member.end : following] + text[following + 1 :]
    return before[:last] + before[last + 1 :] + after if bare[last] == "," else before + after
