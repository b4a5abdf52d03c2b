"""Finds the names that a grammar gives no node of their own."""

import re
from collections.abc import Iterator
from typing import NamedTuple, cast

from tree_sitter import Node

from whereat.analysis.facts import Link

Match = dict[str, list[Node]]

_WORD = re.compile(
    rb"""
    "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+' | /\*.*?(?:\*/|\Z) | //[^\n]* | \d\w*
    | (?P<dot>\.|->)? (?P<name>[A-Za-z_\x80-\xff][\w\x80-\xff]*) (?P<call>\()?
    """,
    re.S | re.X,
)

_WITH_PREFIX = frozenset({"name", "member", "local", "key", "inner"})


class _Part(NamedTuple):
    """A part of a node, with all that the engine reads of a name's node."""

    start_byte: int
    end_byte: int
    byte_range: tuple[int, int]
    is_missing: bool


def refine(matches: list[Match], settings: dict[str, str | None]) -> None:
    """Puts the names inside the captured nodes in their place, as `trim`, `skip` or `each` asks."""
    marks, prefix = ((settings.get(key) or "").encode() for key in ("trim", "skip"))
    if marks or prefix:
        for match in matches:
            for capture in match.keys() & (_WITH_PREFIX if prefix else {"name", "member"}):
                match[capture] = [_trimmed(node, marks, prefix) for node in match[capture]]
    if leaf := settings.get("each"):
        closed = (settings.get("except") or "").split()
        for match in matches:
            for capture in match.keys() & {"local", "member"}:
                match[capture] = list(_leaves(match[capture], leaf, closed))


def _leaves(nodes: list[Node], leaf: str, closed: list[str]) -> Iterator[Node]:
    while nodes:
        if (node := nodes.pop()).type == leaf:
            yield node
        elif node.type not in closed:
            nodes += node.named_children


def _trimmed(node: Node, marks: bytes, prefix: bytes) -> Node:
    text = node.text or b""
    if prefix and (skipped := re.match(prefix, text)):
        text = text[skipped.end() :]
    start = node.end_byte - len(text.lstrip(marks))
    return part(start, start + len(text.strip(marks)))


def part(start: int, end: int) -> Node:
    return cast(Node, _Part(start, end, (start, end), start == end))


def add_words(
    source: bytes, nodes: list[Node], find: str | None, tokens: list[int], links: list[int]
) -> None:
    """Adds the identifiers in the nodes' text to the rows of `Captures`.

    They are the group `name` of the regex `find`, or by default all that are outside strings and comments.
    """
    pattern = re.compile(find.encode()) if find else _WORD
    for node in nodes:
        for word in pattern.finditer(source, *node.byte_range):
            if word["name"]:
                start, end = word.span("name")
                tokens += (start, end)
                if not find and word["dot"]:
                    links += (start, end, start, start, Link.MEMBER)
                if not find and word["call"]:
                    links += (start, end + 1, start, end, Link.CALL)
