"""Tells whether two runs of lines differ in layout alone, as after a formatter.

Layout is white space, the kind of quotes, and the commas, semicolons and parentheses that mean nothing. Which
those are, and where white space matters, only a syntax tree tells. So `squeezed` is a quick test that most
changes fail, and `shape` decides the rest.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser

from whereat.analysis.captures import grammar_of
from whereat.analysis.detection import language_in
from whereat.analysis.languages import LANGUAGES

_MAY_BE_LAYOUT = re.compile(r"""[\s'",;()\\]+""")
_PUNCTUATION = frozenset({",", ";", "(", ")", "line_continuation"})
_QUOTES = re.compile(rb"""\\?['"]""")
_PLAIN_PARTS = re.compile("content|fragment|start|end")
_INDENTED_LANGUAGES = frozenset({"yaml", "make"})
_OPEN, _CLOSE = b"\0(", b"\0)"


def squeezed(text: str) -> str:
    return _MAY_BE_LAYOUT.sub("", text)


def shape(text: str, language: str, first_line: int, last_line: int) -> list[bytes]:
    """What is left of some lines without their layout."""
    language = language or language_in(text)
    if (row := LANGUAGES.get(language)) and row.grammar and not row.container:
        data = text.encode(errors="replace")
        root = Parser(grammar_of(language)).parse(data).root_node
        return list(_tokens(root, data, first_line - 1, last_line - 1))
    lines = text.encode(errors="replace").split(b"\n")[first_line - 1 : last_line]
    if language in _INDENTED_LANGUAGES:
        return [line.rstrip() for line in lines if line.strip()]
    return b" ".join(lines).split()


def _tokens(root: Node, data: bytes, first_row: int, last_row: int) -> Iterator[bytes]:
    """The leaves in order, with marks around each node that groups some."""
    left: list[Node | bytes] = [root]
    while left:
        node = left.pop()
        if isinstance(node, bytes):
            yield from node.split()
        elif node.start_point.row > last_row or node.end_point.row < first_row or node.type in _PUNCTUATION:
            continue
        elif _is_string(node):
            # In some languages the kind of quotes decides whether escapes and variables count.
            parts = (each for each in node.named_children if not _QUOTES.fullmatch(each.text or b""))
            yield from (each.type.encode() for each in parts if not _PLAIN_PARTS.search(each.type))
            yield _QUOTES.sub(b'"', data[node.start_byte : node.end_byte])
        else:
            is_inside = first_row <= node.start_point.row and node.end_point.row <= last_row
            parts_in_order = _parts(node, data) if is_inside or not node.children else node.children
            is_group = is_inside and node.child_count > 0 and "parenthesized" not in node.type
            left += reversed([_OPEN, *parts_in_order, _CLOSE] if is_group else parts_in_order)


def _is_string(node: Node) -> bool:
    return node.is_named and "string" in node.type and "concatenated" not in node.type


def _parts(node: Node, data: bytes) -> list[Node | bytes]:
    """Its children, and the text between them, which some grammars give to no node."""
    parts: list[Node | bytes] = []
    done = node.start_byte
    for child in node.children:
        parts += (data[done : child.start_byte].strip().strip(b"\\"), child)
        done = child.end_byte
    return [*parts, data[done : node.end_byte]]
