"""Chooses the lines of a definition that fit a number of tokens, cutting only between statements.

Statements are told by brackets, strings and the ends of lines, which most languages write alike. So no
parser runs in the daemon, and a mistake costs no more than a cut in an odd place.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from whereat.protocol.tokens import count_tokens

_STRING = re.compile(r'""".*?"""|\'\'\'.*?\'\'\'|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'', re.S)
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|--) .*")
_BRACKET = re.compile(r"[()\[\]{}]")
_ENDS_OPEN = re.compile(r"(?:[,\\=+.]|&&|\|\|)\s*$")
_GOES_ON = re.compile(r"\s*(?:[.?]\S|&&|\|\||\{\s*$)")
_DOCSTRING = re.compile(r"\s*(?:@doc )?[rsS~]*(?:\"\"\"|''')")
_LONGEST_DOC = 4
# Even a table or a long call is cut somewhere.
_LONGEST_STATEMENT = 16
# What a line's number costs, in the clients that show one.
_NUMBER_TOKENS = 1


class Run(NamedTuple):
    first: int
    last: int


def cost_of(lines: Sequence[str]) -> int:
    return count_tokens("\n".join(lines) + "\n") + _NUMBER_TOKENS * len(lines)


def fitting(lines: Sequence[str], span: Run, header: int, focus: int, most_tokens: int) -> list[Run]:
    """The statements at `header` and at `focus`, and as many around the latter as fit. `lines` are a file's.

    They grow downwards twice as fast as upwards. Of a long docstring only the first sentence is kept.
    """
    statements = _statements(lines, span)
    shown = [each if each.first <= focus <= each.last else _trimmed(lines, each) for each in statements]
    at_header, at_focus = (sum(each.first <= line for each in statements[1:]) for line in (header, focus))
    costs = [cost_of(lines[each.first - 1 : each.last]) for each in shown]
    kept = {at_header, at_focus}
    if (room := most_tokens - sum(costs[place] for place in kept)) < 0:
        return [Run(line, line) for line in sorted({header, focus})]
    blocked = set()
    for place in sorted(range(len(shown)), key=lambda place: max(place - at_focus, 2 * (at_focus - place))):
        if place not in kept and (is_below := place > at_focus) not in blocked:
            if costs[place] > room:
                blocked.add(is_below)
            else:
                kept.add(place)
                room -= costs[place]
    return _joined(lines, [shown[place] for place in sorted(kept)])


def _statements(lines: Sequence[str], span: Run) -> list[Run]:
    """Every line of the span is in one. A block's opening line is a statement, and so is each inside it."""
    text = "\n".join(lines[span.first - 1 : span.last])
    # A line that ends inside a string then ends with a backslash.
    bare = _STRING.sub(lambda found: "s" + "\\\ns" * found[0].count("\n"), text).split("\n")
    statements, first, opened, goes_on = [], span.first, list[str](), False
    for number, line in enumerate(bare, span.first):
        code = _COMMENT.sub("", line)
        is_long = number - first >= _LONGEST_STATEMENT and not _DOCSTRING.match(lines[first - 1])
        if number > first and (is_long or (line.strip() and not goes_on and not _GOES_ON.match(code))):
            statements.append(Run(first, number - 1))
            first = number
        for bracket in _BRACKET.findall(code):
            opened = [*opened, bracket] if bracket in "([{" else opened[:-1]
        goes_on = opened[-1:] in (["("], ["["]) or bool(_ENDS_OPEN.search(code))
    return [*statements, Run(first, span.last)]


def _trimmed(lines: Sequence[str], statement: Run) -> Run:
    first, last = statement
    if not _DOCSTRING.match(lines[first - 1]) or last - first < _LONGEST_DOC:
        return statement
    ends = (line for line in range(first, first + _LONGEST_DOC) if lines[line - 1].rstrip().endswith("."))
    return Run(first, next(ends, first + 1))


def _joined(lines: Sequence[str], statements: Sequence[Run]) -> list[Run]:
    """Neighbours become one run, which does not end with blank lines."""
    runs: list[Run] = []
    for first, last in statements:
        runs.append(Run(runs.pop().first if runs and runs[-1].last + 1 == first else first, last))
    return [
        Run(first, next((line for line in range(last, first, -1) if lines[line - 1].strip()), first))
        for first, last in runs
    ]
