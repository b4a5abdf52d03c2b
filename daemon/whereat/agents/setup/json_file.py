"""Edits one entry of a JSON file as text, so that its comments, order and layout stay as they are."""

import json
import textwrap

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

_INDENT = "  "


def has_table(text: str, table: str) -> bool:
    return _member(_top(_source(text)), table) is not None


def with_entry(text: str, table: str, name: str, entry: dict[str, object]) -> str:
    source = _source(text)
    top = _top(source)
    if not (parent := _member(top, table)):
        return _text(_insert(source, top, table, {name: entry}, depth=1))
    if not (old := _member(_object_of(parent), name)):
        return _text(_insert(source, _object_of(parent), name, entry, depth=2))
    # The user may have added keys of their own to the entry, such as a time-out.
    for key, value in reversed(entry.items()):
        ours = _object_of(old)
        if found := _member(ours, key):
            source = (
                source[: found.start_byte] + _pair(source, key, value, 3).lstrip() + source[found.end_byte :]
            )
        else:
            source = _insert(source, ours, key, value, depth=3)
        old = _entry(source, table, name) or old
    return _text(source)


def without_entry(text: str, table: str, name: str, drop_empty_table: bool) -> str:
    source = _source(text)
    if not _entry(source, table, name):
        return text
    while entry := _entry(source, table, name):
        source = _delete(source, entry)
    parent = _member(_top(source), table)
    if drop_empty_table and parent and not _object_of(parent).named_children:
        source = _delete(source, parent)
    return _text(source)


def _source(text: str) -> bytes:
    """In brackets, JSON with comments and trailing commas is an expression of JavaScript."""
    return b"(" + (text if text.strip() else "{}\n").encode() + b"\n)"


def _text(source: bytes) -> str:
    return source[1:-2].decode()


def _top(source: bytes) -> Node:
    node = Parser(Language(tree_sitter_javascript.language())).parse(source).root_node
    for expected in ("expression_statement", "parenthesized_expression", "object"):
        children = [child for child in node.named_children if child.type != "comment"]
        if node.has_error or [child.type for child in children] != [expected]:
            raise ValueError("it is not a JSON object")
        node = children[0]
    return node


def _member(parent: Node, key: str) -> Node | None:
    """The last pair with that key, as that is the one that readers keep."""
    pairs = [child for child in parent.named_children if child.type == "pair"]
    return next((pair for pair in reversed(pairs) if pair.children[0].text == json.dumps(key).encode()), None)


def _object_of(pair: Node) -> Node:
    value = pair.child_by_field_name("value")
    if value is None or value.type != "object":
        raise ValueError(f"{(pair.children[0].text or b'').decode()} is not an object")
    return value


def _entry(source: bytes, table: str, name: str) -> Node | None:
    parent = _member(_top(source), table)
    return _member(_object_of(parent), name) if parent else None


def _new_line(source: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in source[:-2] else b"\n"


def _pair(source: bytes, key: str, value: object, depth: int) -> bytes:
    text = f"{json.dumps(key)}: {json.dumps(value, indent=_INDENT)}"
    return ("\n" + textwrap.indent(text, _INDENT * depth)).encode().replace(b"\n", _new_line(source))


def _insert(source: bytes, parent: Node, key: str, value: object, depth: int) -> bytes:
    added = _pair(source, key, value, depth)
    if any(child.type == "pair" for child in parent.named_children):
        added += b","
    elif parent.text == b"{}":
        added += _new_line(source) + _INDENT.encode() * (depth - 1)
    return source[: parent.start_byte + 1] + added + source[parent.start_byte + 1 :]


def _delete(source: bytes, pair: Node) -> bytes:
    assert pair.parent
    siblings = pair.parent.children
    if len(siblings) == 3:
        return source[: siblings[0].end_byte] + source[siblings[-1].start_byte :]
    at = siblings.index(pair)
    commas = [node for node in (*siblings[at:], *reversed(siblings[:at])) if node.type == ","]
    before = siblings[at - 1]
    # The line break after a comment is what ends it.
    start = pair.start_byte if before.type == "comment" else before.end_byte
    cuts = [(start, pair.end_byte), *((comma.start_byte, comma.end_byte) for comma in commas[:1])]
    for start, end in sorted(cuts, reverse=True):
        source = source[:start] + source[end:]
    return source
