"""Finds a symbol in another version of its file with no parsing, where the text leaves no doubt.

That is so if its header is there once under the same enclosing headers, and if its indentation shows where it
ends. Indentation is trusted only if it gives the end that the parser gave in the version that is known.
"""

from collections.abc import Iterator, Sequence
from itertools import filterfalse
from operator import methodcaller

from whereat.analysis.model import Symbol

_COMMENTS = ("#", "/", "*", "--")
_CLOSERS = (")", "]", "}")
# Past so many lines that are like the header's, parsing is as quick.
_MOST_CANDIDATES = 20


def tracked(lines: list[str], symbol: Symbol, other: list[str]) -> Symbol | None:
    """`symbol` is in `lines`. The result is the same, at its lines in `other`."""
    first, last = symbol.first_line - 1, symbol.last_line - 1
    header_end = _header_end(lines, symbol)
    shifts = [
        shift
        for shift in _shifts(lines, symbol, header_end, other)
        if _has_same_home(lines, symbol, other, shift)
    ]
    if len(shifts) != 1:
        return None
    [shift] = shifts
    following = _next_code(lines, last) + 1
    # Past the end of either text, the slices differ in length.
    if lines[first:following] == other[first + shift : following + shift] and (
        following <= len(lines) or len(other) == len(lines) + shift
    ):
        other_last = last + shift
    else:
        margin = _margin(lines[symbol.line - 1])
        end, other_end = _end(lines, header_end, margin), _end(other, header_end + shift, margin)
        if not (end and other_end) or end[0] != last or end[1] != other_end[1] or last == header_end:
            return None
        other_last = other_end[0]
    return symbol._replace(line=symbol.line + shift, first_line=first + shift + 1, last_line=other_last + 1)


def _header_end(lines: Sequence[str], symbol: Symbol) -> int:
    """The index of the line that closes the parameters, or that has the opening brace alone."""
    depth, last = 0, symbol.last_line - 1
    for at in range(symbol.line - 1, last):
        depth += lines[at].count("(") - lines[at].count(")")
        if depth <= 0:
            return at + (lines[at + 1].strip() == "{")
    return last


def _shifts(lines: list[str], symbol: Symbol, header_end: int, other: list[str]) -> Iterator[int]:
    """By how much the header may have moved. The line above counts too, as it might have been a decorator."""
    start, name_at = max(symbol.first_line - 2, 0), symbol.line - 1
    if other.count(lines[name_at]) > _MOST_CANDIDATES:
        return
    at = -1
    for _ in range(other.count(lines[name_at])):
        at = other.index(lines[name_at], at + 1)
        shift = at - name_at
        if (
            start + shift < 0
            or lines[start : header_end + 1] != other[start + shift : header_end + 1 + shift]
        ):
            continue
        if symbol.first_line > 1 or not shift or not other[shift - 1].strip():
            yield shift


def _has_same_home(lines: list[str], symbol: Symbol, other: list[str], shift: int) -> bool:
    before, other_before = lines[: symbol.line], other[: symbol.line + shift]
    if before == other_before:
        return True
    headers = list(_headers(before))
    if headers != list(_headers(other_before)):
        return False
    # Not every language indents what a namespace holds.
    shown = "\n".join([*headers, before[-1]])
    unseen = (name for name in symbol.container.split(".") if name not in shown)
    return all("\n".join(before).count(name) == "\n".join(other_before).count(name) for name in unseen)


def _headers(lines: Sequence[str]) -> Iterator[str]:
    """The lines that the last one is indented under, from the nearest out."""
    margin, above = _margin(lines[-1]), filter(None, reversed(lines))
    while margin and (line := next(filterfalse(methodcaller("startswith", margin), above), None)):
        if (code := line.lstrip()) and not code.startswith(_COMMENTS + _CLOSERS):
            yield line
            # A brace on a line of its own belongs to the header above it.
            margin = margin if code == "{" else _margin(line)


def _end(lines: Sequence[str], header_end: int, margin: str) -> tuple[int, str] | None:
    """The index of a body's last line, and the first word of the line that ends it. None if unsure."""
    last, deeper = header_end, (margin + " ", margin + "\t")
    for at in range(header_end + 1, len(lines)):
        if not (words := lines[at].split(None, 1)):
            continue
        if not lines[at].startswith(deeper):
            if words[0].startswith(_CLOSERS) or words[0] == "end":
                return at, lines[at]
            break
        last = at
    else:
        words = [""]
    is_unsure = (
        lines[last].lstrip().startswith(_COMMENTS) or words[0].startswith(_COMMENTS) or last == header_end
    )
    return None if is_unsure else (last, words[0])


def _next_code(lines: Sequence[str], after: int) -> int:
    return next((at for at in range(after + 1, len(lines)) if lines[at].strip()), len(lines))


def _margin(line: str) -> str:
    return line.removesuffix(line.lstrip())
