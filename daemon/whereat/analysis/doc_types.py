"""Reads the types that JSDoc and PHP's docblocks state, and links them as if the code had stated them.

`@param` types the parameter of that name, `@return` the function after the comment, and `@type` or `@var`
the next name that is bound, or the expression in brackets right after it. A `@typedef` names a type, or the
record of the `@property` tags that follow it. The names inside a type are uses, like those of an annotation.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from whereat.analysis.captures import Captures, Group
from whereat.analysis.facts import Link, Span
from whereat.analysis.unparsed import part

_TAG = re.compile(rb"@(?:phpstan-|psalm-)?(param|returns?|type|var|typedef)[ \t]+(\{?)")
_ATOM = re.compile(
    rb"""[ \t]*(?:\.\.\.|[?!\\]|typeof[ ])*
    (?:import\((?P<module>'[^'\n]*'|"[^"\n]*")\)|\$?(?P<name>[A-Za-z_]\w*))""",
    re.X,
)
_MEMBER = re.compile(rb"[.\\]([A-Za-z_]\w*)")
_OPENING = re.compile(rb"\.?<")
_COMMA = re.compile(rb"[ \t]*,")
_BAR = re.compile(rb"[ \t]*[|&](?!\$)")
_PROPERTY = re.compile(rb"@(?:(typedef|callback)|prop(?:erty)?[ \t]+\{)")
_BRACE = re.compile(rb"[ \t]*(?:array)?\{")
_FIELD = re.compile(rb"[\s*,;]*(?:(\w+)\??[ \t]*:|(\}))?")
_CAST = re.compile(rb"[ \t]*\(")
_SUBJECT = re.compile(rb"[=\s]*\}?[ \t]*\[?(?:&|\.\.\.)?(\$?)(\w+)(\.?)")
# A comment is about what follows it closely: a signature seldom has more names.
_MAX_BINDINGS = 40
_MAX_NESTING = 8


def read(source: bytes, captures: Captures) -> list[tuple[bytes, Span, Span, int]]:
    """Adds the types' names and imports. Gives each tag, its type, its name and the comment's end."""
    tags = []
    for comment in captures.nodes("comment"):
        start, end = comment.byte_range
        for tag in _TAG.finditer(source, start, end) if source.startswith(b"/**", start) else ():
            stated = _Reader(source, end, captures).union(tag.end(), 0)
            if stated:
                after = _SUBJECT.match(source, stated[1], end)
                # `@var T words` describes, and `@param {T} options.key` is about a part of the parameter.
                is_named = after and not after[3] and (after[1] or tag[1] != b"var")
                if tag[1] == b"typedef" and source[stated[0] : stated[1]].lower() == b"object":
                    stated = _Reader(source, end, captures).properties(after.end() if after else end)
                tags.append((tag[1], stated, after.span(2) if after and is_named else (0, 0), end))
    return tags


def links(source: bytes, tags: list[tuple[bytes, Span, Span, int]], rows: list[int]) -> Iterator[int]:
    """The rows that give each tag's type to its name. `rows` are all other links."""
    columns = zip(rows[0::5], rows[1::5], rows[4::5], strict=True) if tags else ()
    bindings = sorted((start, end, -link) for start, end, link in columns if link >= Link.LOCAL)
    for tag, stated, name, comment_end in tags:
        at = bisect_left(bindings, (comment_end,))
        following = bindings[at : at + _MAX_BINDINGS]
        written = source[name[0] : name[1]]
        if tag == b"typedef":
            if written and stated[0] < stated[1]:
                yield from (*name, name[0], name[0], Link.LOCAL, *name, *stated, Link.TYPE)
            continue
        if tag == b"type" and (cast := _CAST.match(source, comment_end)):
            spans = zip(rows[0::5], rows[1::5], rows[4::5], strict=True)
            ends = (end for start, end, link in spans if start == cast.end() - 1 and link == Link.SAME)
            yield from (cast.end() - 1, min(ends, default=cast.end()), *stated, Link.SAME)
            continue
        if tag == b"param" or (tag == b"var" and written):
            following = [each for each in following if source[each[0] : each[1]] == written]
            following = [each for each in following if -each[2] < Link.DEFINITION]
        for start, end, link in following[:1]:
            is_next = source.find(b"/**", comment_end, start) < 0
            if is_next and (-link >= Link.DEFINITION) == tag.startswith(b"return"):
                yield from (start, end, *stated, Link.TYPE)


class _Reader:
    """Each method reads from an offset, and gives the span of what it read."""

    def __init__(self, source: bytes, end: int, captures: Captures) -> None:
        self._source, self._end, self._captures = source, end, captures

    def union(self, at: int, depth: int) -> Span | None:
        choices: list[Span] = []
        while depth < _MAX_NESTING and (choice := self._single(at, depth)):
            choices.append(choice)
            if not (bar := _BAR.match(self._source, choice[1], self._end)):
                break
            at = bar.end()
        if len(choices) < 2:
            return next(iter(choices), None)
        whole = choices[0][0], choices[-1][1]
        for choice in choices:
            self._link(whole, choice, Link.SAME)
        return whole

    def properties(self, start: int) -> Span:
        """The record of the `@property` tags up to the next type's definition."""
        end = start
        for tag in _PROPERTY.finditer(self._source, start, self._end):
            if tag[1]:
                break
            stated = self.union(tag.end(), 0)
            if stated and (name := _SUBJECT.match(self._source, stated[1], self._end)) and not name[3]:
                self._bind(name.span(2), stated)
                end = name.end() + 1
        return self._scope((start, end)) if start < end else (start, start)

    def _record(self, start: int, depth: int) -> Span | None:
        """`{ heat: number }`, or with no names a tuple: `array{int, string}`."""
        at, unnamed = start, []
        while (field := _FIELD.match(self._source, at, self._end)) and not field[2]:
            if not (stated := self.union(field.end(), depth + 1)):
                return None
            if field[1]:
                self._bind(field.span(1), stated)
            else:
                unnamed.append(stated)
            at = stated[1]
        whole = start - 1, field.end() if field else at
        for each in unnamed:
            self._link(whole, each, Link.TUPLE)
        return whole if unnamed else self._scope(whole)

    def _bind(self, name: Span, stated: Span) -> None:
        self._link(name, (name[0], name[0]), Link.LOCAL)
        self._link(name, stated, Link.TYPE)

    def _scope(self, span: Span) -> Span:
        self._captures.groups.append(Group("scope.type", [{"scope.type": [part(*span)]}], {}))
        return span

    def _single(self, at: int, depth: int) -> Span | None:
        source, captures = self._source, self._captures
        if brace := _BRACE.match(source, at, self._end):
            return self._record(brace.end(), depth)
        if not (atom := _ATOM.match(source, at, self._end)):
            return None
        span = atom.span("name" if atom["name"] else "module")
        if atom["name"]:
            captures.tokens += span
        else:
            captures.groups.append(Group("import", [{"import": [part(*span)], "module": [part(*span)]}], {}))
            self._link(span, (span[0], span[0]), Link.MODULE)
        end = atom.end()
        while member := _MEMBER.match(source, end, self._end):
            self._link(member.span(1), span, Link.MEMBER)
            span, end = (span[0], member.end()), member.end()
        if opening := _OPENING.match(source, end, self._end):
            span = self._generic(span, opening.end(), depth)
        while source.startswith(b"[]", span[1]):
            span, item = (span[0], span[1] + 2), span
            self._link(span, (span[0], span[0]), Link.GENERIC)
            self._link(span, item, Link.ARGUMENT)
        return span

    def _generic(self, head: Span, at: int, depth: int) -> Span:
        arguments = []
        while argument := self.union(at, depth + 1):
            arguments.append(argument)
            if not (comma := _COMMA.match(self._source, at := argument[1], self._end)):
                break
            at = comma.end()
        if not self._source.startswith(b">", at):
            return head
        whole = head[0], at + 1
        self._link(whole, head, Link.GENERIC)
        for argument in arguments:
            self._link(whole, argument, Link.ARGUMENT)
        return whole

    def _link(self, span: Span, operand: Span, link: Link) -> None:
        self._captures.links += (*span, *operand, link)
