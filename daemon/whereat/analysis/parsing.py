"""Runs a grammar over a text so that a syntax error costs as little of it as can be.

A text with errors is first parsed again with its row's `repairs`, which put what the grammar misreads into a
form that it knows. If an error still reaches over the start of a top-level declaration, each declaration is
parsed by itself, so that the error stays in its own. Every offset remains the file's own.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Range

from whereat.analysis.languages import Language


def parse(grammar: Grammar, source: bytes, row: Language) -> list[Node]:
    """The roots of the text's parts: just one, unless it had to be cut."""
    root = Parser(grammar).parse(source).root_node
    if root.has_error and row.repairs:
        repaired = source
        for pattern, replacement in row.repairs:
            repaired = re.sub(pattern.encode(), replacement.encode(), repaired)
        other = Parser(grammar).parse(repaired).root_node
        if _damage([other]) < _damage([root]):
            root, source = other, repaired
    if not root.has_error or not row.declaration:
        return [root]
    starts = [match.end() for match in re.finditer(rb"\n(?=%s)" % row.declaration.encode(), source)]
    # A bracket that is never closed leaves no more than a mark at the end of all that it swallowed.
    damaged = [node.byte_range for node in ([root] if root.is_error else root.children) if node.has_error]
    cuts = [at for at in starts if any(start < at < end for start, end in damaged)]
    if not cuts:
        return [root]
    parts = [parse_range(grammar, source, each) for each in _ranges(source, [0, *cuts, len(source)])]
    sound = sum(not part.has_error for part in parts)
    return parts if 2 * sound >= len(parts) or _damage(parts) < _damage([root]) else [root]


def parse_range(grammar: Grammar, source: bytes, part: Range) -> Node:
    return Parser(grammar, included_ranges=[part]).parse(source).root_node


def inside(node: Node, brackets: bool) -> Range:
    """A node's text, without the first and the last character if those are `brackets`."""
    (row, column), (end_row, end_column), edge = node.start_point, node.end_point, int(brackets)
    end = max(node.start_byte + edge, node.end_byte - edge)
    return Range((row, column + edge), (end_row, max(0, end_column - edge)), node.start_byte + edge, end)


def first_error(roots: Iterable[Node]) -> Node | None:
    return next(_errors(roots), None)


def _ranges(source: bytes, cuts: list[int]) -> Iterator[Range]:
    row = 0
    for start, end in pairwise(cuts):
        end_row = row + source.count(b"\n", start, end)
        yield Range((row, 0), (end_row, end - source.rfind(b"\n", 0, end) - 1), start, end)
        row = end_row


def _errors(roots: Iterable[Node]) -> Iterator[Node]:
    """The outermost ones, in the order of the text. For a hidden token that is missing, its parent."""
    left = [root for root in roots if root.has_error][::-1]
    while left:
        node = left.pop()
        inner = [] if node.is_error else [child for child in reversed(node.children) if child.has_error]
        left += inner
        if not inner:
            yield node


def _damage(roots: Iterable[Node]) -> int:
    return sum(1 + (error.end_byte - error.start_byte) * error.is_error for error in _errors(roots))
