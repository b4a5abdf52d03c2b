"""Reads the expressions in a template's markup, which no grammar sees.

The row's regexes say where they are. Template languages differ in much, but all write names, members, calls
and strings alike, so one scanner gives the tokens and links that a grammar's query would.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator

from whereat.analysis import masks
from whereat.analysis.captures import Captures, Group
from whereat.analysis.facts import Link, Span
from whereat.analysis.languages.conventions import Template
from whereat.analysis.unparsed import part

_NAME = rb"[A-Za-z_$@\x80-\xff][\w$\x80-\xff]*+"
_TOKEN = re.compile(
    rb"""
    "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+' | (?P<quote>`) | /\*.*?(?:\*/|\Z) | \d\w* | \.\.\.?
    # Markup inside an expression: a tag, an attribute, and the text after a tag.
    | (?<![\w)\]])</?[a-z][\w-]* | </\w+ | [\w-]++=(?=["'{]) | (?<=[\w"}/])>[^<{}()]*+(?=[<{])
    # The key of an object, or a label.
    | (?:(?P<brace>\{)|,)\s*+\w++(?=:\s)
    | (?P<dot>(?:[?!&]?\.|\??->|::|\\))?(?P<name>%s(?:\?(?=[\s()]|\Z))?)
    | (?P<open>[(\[{]) | (?P<close>[)\]}])
    """
    % _NAME,
    re.S | re.X,
)
_QUOTED_TEXT = re.compile(rb"(?:\\.|[^`$\\]|\$(?!\{))*+", re.S)
_LAMBDA = re.compile(rb"(?:(?<![\w$])([\w$]++)|\(([\w$\s,{}\[\]]*+)\))\s*+=>")
_BOUND = re.compile(_NAME + rb"(?!\s*:)")
_INDENT = re.compile(rb"[ \t]*+")
# How far before an attribute its tag can start.
_LONGEST_TAG = 2000


def read(data: bytes, template: Template, captures: Captures, within: Span | None = None) -> list[Span]:
    """Adds to the captures. Returns the places that may name other files."""
    start, end = within or (0, len(data))
    reader = _Reader(data[start:end], template, captures, start)
    return [(start + a, start + b) for a, b in reader.run()]


class _Reader:
    def __init__(self, data: bytes, template: Template, captures: Captures, offset: int) -> None:
        self._data, self._template, self._captures, self._offset = data, template, captures, offset
        self._markup = masks.markup(data, template.scripts)
        self._script_starts = [start for start, _ in masks.regions(data, template.scripts)]
        self._bound: set[int] = set()

    def run(self) -> list[Span]:
        template, markup = self._template, self._markup
        for pattern in template.binds:
            for match in re.finditer(pattern.encode(), markup):
                self._bind(match)
        for span in masks.regions(markup, template.expressions):
            self._expression(*span, (Link.CONVENTION,))
        # A server fills in its placeholders inside scripts too.
        for span in masks.regions(self._data, template.foreign):
            self._expression(*span, (Link.CONVENTION, Link.FOREIGN))
        tags = list(masks.regions(masks.markup(markup, template.foreign, whole=False), template.tags))
        marks = (Link.CONVENTION, Link.REQUESTED, *([Link.FOREIGN] if template.foreign else []))
        for span in tags:
            self._captures.tokens += self._placed(span)
            for mark in marks:
                self._link(span, mark)
            self._link((span[0] - 1, span[1]), Link.CALL, span)
        return [*masks.regions(self._data, template.includes), *(tags if template.is_component else ())]

    def _bind(self, match: re.Match[bytes]) -> None:
        groups = {name: match.span(name) for name, text in match.groupdict().items() if text}
        names = self._locals(*groups["names"]) if "names" in groups else []
        if "type" not in groups:
            self._scope(*self._block(match.start()))
        for key, link in (("items", Link.ITEMS), ("value", Link.VALUE), ("type", Link.TYPE)):
            if key in groups and names and match["names"].lstrip(b"( ")[:1] not in b"{[":
                self._link(names[0], link, groups[key])

    def _block(self, at: int) -> Span:
        """From the tag that binds a name to the end of what is around it, as far as indentation shows."""
        data = self._markup
        tag = data.rfind(b"<", max(0, at - _LONGEST_TAG), at)
        start = tag if tag >= 0 and data.find(b">", tag, at) < 0 else at
        line = data.rfind(b"\n", 0, start) + 1
        depth = indent.end() - line if (indent := _INDENT.match(data, line)) else 0
        outer = re.compile(rb"\n[ \t]{0,%d}\S" % (depth - 1)).search(data, at) if depth else None
        next_script = self._script_starts[bisect_right(self._script_starts, at) :][:1]
        return start, min([outer.start() if outer else len(data), *(each - 1 for each in next_script)])

    def _locals(self, start: int, end: int) -> list[Span]:
        names = [each.span() for each in _BOUND.finditer(self._data, start, end)]
        for span in names:
            self._bound.add(span[0])
            self._link(span, Link.LOCAL)
        return names

    def _expression(self, start: int, end: int, marks: tuple[Link, ...]) -> None:
        data = self._data
        if parameters := [each.span(each.lastindex or 0) for each in _LAMBDA.finditer(data, start, end)]:
            self._scope(start, end)
            for span in parameters:
                self._locals(*span)
        requested = {a for a, _ in masks.regions(data, self._template.requests, max(0, start - 3), end)}
        # The operand that ends last, and for each open bracket the one before it.
        last: Span | None = None
        before: list[Span | None] = []
        for token in _tokens(data, start, end):
            touching, last = last if last and last[1] == token.start() else None, None
            if token["name"] and token.start("name") not in self._bound:
                last = self._name(token, touching, marks)
                if token.start("name") in requested:
                    self._link(token.span("name"), Link.REQUESTED)
            elif token["open"] or token["brace"]:
                before.append(touching)
            elif token["close"] and before and (operand := before.pop()) and token[0] != b"}":
                last = operand[0], token.end()
                self._link(last, Link.CALL if token[0] == b")" else Link.ELEMENT, operand)

    def _name(self, token: re.Match[bytes], receiver: Span | None, marks: tuple[Link, ...]) -> Span:
        span = token.span("name")
        self._captures.tokens += self._placed(span)
        for mark in marks:
            self._link(span, mark)
        if not token["dot"] or (token["dot"] == b"\\" and not receiver):
            return span
        self._link(span, Link.MEMBER, receiver)
        return (receiver or span)[0], span[1]

    def _scope(self, start: int, end: int) -> None:
        self._captures.groups.append(Group("scope", [{"scope": [part(*self._placed((start, end)))]}], {}))

    def _link(self, span: Span, link: Link, operand: Span | None = None) -> None:
        self._captures.links += (*self._placed(span), *self._placed(operand or (span[0], span[0])), link)

    def _placed(self, span: Span) -> Span:
        return span[0] + self._offset, span[1] + self._offset


def _tokens(data: bytes, at: int, end: int) -> Iterator[re.Match[bytes]]:
    """The text between backticks is passed over, but not what is in `${}` there."""
    depths: list[int] = []  # For each such string that is open, how many brackets are open in it.
    while token := _TOKEN.search(data, at, end):
        at = token.end()
        yield token
        if token["quote"]:
            depths.append(0)
        elif depths:
            depths[-1] += bool(token["open"] or token["brace"]) - bool(token["close"])
        if depths and depths[-1] <= 0 and (text := _QUOTED_TEXT.match(data, at, end)):
            at = text.end() + 1
            if data[at - 1 : at] != b"$":
                depths.pop()
