"""Finds the code that runs only after a test of a type has held, such as `isinstance(x, T)`.

From the test, the walk goes up through brackets, negations, `and` and `or` to the statement that it is the
condition of. The branch that is taken when the test holds is narrowed. So is the rest of the block, if the
other branch leaves it. The same walk finds the code that runs only if the test failed. The grammars name
these nodes so much alike that it serves them all.
"""

import re
from collections.abc import Iterator

from tree_sitter import Node

from whereat.analysis.facts import Link, Span

CAPTURES = ("test", "test.not", "tested", "region")
_AND, _OR, _NOT = {"&&", "and"}, {"||", "or"}, {"!", "not"}
_LEAVES = re.compile(rb"(?:return|raise|throw|continue|break|next)\b")
_BLOCKS = ("block", "statement_block", "compound_statement", "then")


def add_links(matches: list[dict[str, list[Node]]], links: list[int]) -> None:
    for match in matches:
        regions = [(node.byte_range, Link.NARROWED) for node in match.get("region", ())]
        for capture, holds in (("test", True), ("test.not", False)):
            for test in match.get(capture, ()):
                regions += [(region, Link.NARROWED) for region in _regions(test, holds)]
                regions += [(region, Link.EXCLUDED) for region in _regions(test, not holds)]
        for tested in match["tested"] if regions else ():
            links += (*tested.byte_range, *match["narrowed"][0].byte_range, Link.TESTED)
            for (start, end), link in regions:
                links += (*tested.byte_range, start, end, link) if start < end else ()


def _regions(node: Node, holds: bool) -> Iterator[Span]:
    """`holds` is the value of `node` from which it follows that the test held."""
    while parent := node.parent:
        tokens = {child.type for child in parent.children if not child.is_named}
        if tokens & _NOT and parent.named_child_count == 1:
            holds = not holds
        elif tokens & (_AND | _OR):
            if bool(tokens & _AND) != holds:
                return
            yield node.end_byte, parent.end_byte
        elif parent.type != "parenthesized_expression":
            yield from _branches(parent, node, holds, tokens)
            return
        node = parent


def _branches(statement: Node, condition: Node, holds: bool, tokens: set[str]) -> Iterator[Span]:
    parts = [child for child in statement.named_children if not child.is_extra]
    rest = statement.end_byte, (statement.parent or statement).end_byte
    is_call = statement.type == "expression_statement" and (condition.text or b"").startswith(b"assert")
    if "assert" in tokens or is_call:
        yield from [rest] if holds and parts[0] == condition else []
        return
    if statement.child_by_field_name("condition") != condition and not (
        "if" in tokens and parts[1:2] == [condition] and len(parts) == 3
    ):
        return
    at = parts.index(condition)
    # The branch comes first in `a if test else b` and in `a unless test`.
    taken = parts[0] if at else next(iter(parts[1:]), None)
    if taken is None or "do" in tokens:
        return
    if holds != ("unless" in tokens):
        yield taken.byte_range
        return
    yield max(taken.end_byte, condition.end_byte), statement.end_byte
    if _leaves(taken):
        yield rest


def _leaves(branch: Node) -> bool:
    statements = [child for child in branch.named_children if not child.is_extra]
    last = statements[-1] if branch.type in _BLOCKS and statements else branch
    return bool(_LEAVES.match(last.text or b""))
