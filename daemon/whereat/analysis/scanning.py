"""Reads a language that has no grammar, by the patterns in its row, and gives what a query would have.

Comments and the insides of strings are blanked first. Every name in what is left is a use: a member if it
follows the row's `access`, and a call if a bracket follows it. Then each rule's regex runs, over all of the
code or over one level of brackets at a time, and its named groups become the captures of a match. A
definition reaches to the end of its bracketed body, to the rule's `until`, or as far as lines are indented
under it.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from whereat.analysis import masks
from whereat.analysis.brackets import Brackets
from whereat.analysis.facts import Link, Span
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.languages.patterns import Rule
from whereat.analysis.unparsed import Match, part

_NAME = r"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
# The rest of a definition's head. Without a bound, a text of heads with no body would take quadratic time.
_HEADER = r"[^;{]{0,1000}+"
# An item of the list that a rule's `each` names. Its group is the name.
_ITEM = r"(?:\A|,)[\s&]*+(NAME)"
_NOTHING = r"(?!)"
_TERM = re.compile(r"(?<!\\)\b[A-Z][A-Z_]+\b")
_REACHING = ("definition.", "declaration.", "scope")
_FILE = "file"
# Code is read once more for each definition around it, so endless nesting would take quadratic time. When
# one rule has read all of it this often, the definitions that are left end with their heads.
_MOST_READINGS = 16


class Scan(NamedTuple):
    tokens: list[int]  # Flat rows, as in `Captures`.
    links: list[int]
    comments: list[Match]
    matches: list[tuple[Rule, list[Match]]]


class _Level(NamedTuple):
    """What is directly in the file, or in the brackets of a definition of some kind."""

    kind: str
    start: int
    code: bytes


def scan(source: bytes, language: str) -> Scan:
    return _Scanner(source, language).run()


@functools.cache
def compiled(regex: str, language: str) -> re.Pattern[bytes]:
    """With the row's `terms` put in for their names."""
    row = LANGUAGES[language]
    terms = {"NAME": _NAME, "HEADER": _HEADER, "ITEM": _ITEM} | row.patterns.terms

    def expanded(text: str) -> str:
        return _TERM.sub(
            lambda word: f"(?:{expanded(terms[word[0]])})" if word[0] in terms else word[0], text
        )

    return re.compile(expanded(regex).encode(), re.M | re.X | (re.I if row.ignores_case else 0))


class _Scanner:
    def __init__(self, source: bytes, language: str) -> None:
        self._language, self._patterns = language, LANGUAGES[language].patterns
        self._found = Scan([], [], [], [])
        code = bytearray(source)
        self._blank(source, code, 0, len(source))
        self._code = bytes(code)
        self._bracket = f"(?P<bracket>[{re.escape(self._patterns.brackets)}])"
        self._brackets = Brackets(self._code, self._regex(self._bracket))
        self._chain_ends: dict[int, int] = {}  # For the start of each `a.b(c).d`, its end.
        self._levels = [_Level(_FILE, 0, self._brackets.level(0, len(code)))]
        self._room = 0

    def run(self) -> Scan:
        self._add_names()
        self._found.matches.extend((rule, list(self._matches(rule))) for rule in self._patterns.rules)
        return self._found

    def _regex(self, regex: str) -> re.Pattern[bytes]:
        return compiled(regex or _NOTHING, self._language)

    def _blank(self, source: bytes, code: bytearray, start: int, end: int) -> None:
        """A string keeps its first and last character, and the code that is interpolated in it."""
        patterns = self._patterns
        hidden = f"(?P<comment>{patterns.comments or _NOTHING}\n)|{patterns.strings or _NOTHING}"
        for found in self._regex(hidden).finditer(source, start, end):
            first, last = found.span()
            if found["comment"]:
                self._found.comments.append({"comment": [part(first, last)]})
                code[first:last] = masks.blanked(found[0])
                continue
            code[first + 1 : last - 1] = b" " * (last - first - 2)
            for inner in self._regex(patterns.interpolated).finditer(source, first + 1, last - 1):
                if inner.lastindex:
                    code[slice(*inner.span(inner.lastindex))] = inner[inner.lastindex]
                    self._blank(source, code, *inner.span(inner.lastindex))

    def _add_names(self) -> None:
        tokens, links = self._found.tokens, self._found.links
        access, gap = self._patterns.access or _NOTHING, self._patterns.before_call
        word = rf"(?P<access>(?:{access})\s*+)?(?P<name>NAME)(?=(?:{gap})?(?P<call>\())?|\d\w*+"
        chain_starts: dict[int, int] = {}
        for found in self._regex(word).finditer(self._code):
            if not found["name"]:
                continue
            start, end = found.span("name")
            tokens += (start, end)
            first = start
            if found["access"]:
                before = self._skip_back(found.start())
                first = chain_starts.get(before, start)
                links += (start, end, first, before if first < start else start, Link.MEMBER)
            if closed := self._brackets.ends.get(found.start("call")):
                links += (first, closed, first, end, Link.CALL)
                end = closed
            chain_starts[end], self._chain_ends[first] = first, end

    def _matches(self, rule: Rule) -> Iterator[Match]:
        regex, self._room = self._regex(rule.regex), _MOST_READINGS * len(self._code)
        # The list grows meanwhile, so a rule also reads the bodies that it finds itself.
        levels = (each for each in self._levels if each.kind in rule.inside)
        for kind, offset, code in levels if rule.inside else [_Level(_FILE, 0, self._code)]:
            for found in regex.finditer(code):
                spans = {
                    name: (offset + found.start(name), offset + found.end(name))
                    for name in regex.groupindex
                    if found[name] is not None and not name.startswith("_")
                }
                # An empty group stands for the expression that starts there.
                spans |= {name: (a, self._chain_ends.get(a, a)) for name, (a, b) in spans.items() if a == b}
                if rule.capture:
                    head = offset + found.end() - len(found[0].lstrip()), offset + found.end()
                    spans[rule.capture] = head[0], self._end(rule, head, spans.get("body"))
                elif "body" in spans:
                    self._add_level(kind, spans["body"][0])
                match = {name: [part(*span)] for name, span in spans.items() if span[0] < span[1]}
                if rule.each in spans:
                    first = spans[rule.each][0]
                    for item in self._regex("ITEM").finditer(found[rule.each]):
                        yield match | {rule.each: [part(first + item.start(1), first + item.end(1))]}
                elif not rule.capture or rule.capture in match:
                    yield match

    def _end(self, rule: Rule, head: Span, body: Span | None) -> int:
        if not rule.capture.startswith(_REACHING) or head[0] == head[1]:
            return head[1]
        if body and (end := self._brackets.ends.get(body[0])):
            self._add_level(rule.capture.rpartition(".")[2], body[0])
            return end
        if self._room <= 0:
            return head[1]
        if rule.until:
            end = self._brackets.end_at(head, self._regex(f"{rule.until}|{self._bracket}"))
        else:
            end = self._brackets.end_of_indented(head, self._regex(self._patterns.closing))
        self._room -= end - head[0]
        return max(self._skip_back(end), head[0] + 1)

    def _add_level(self, kind: str, opener: int) -> None:
        end = self._brackets.ends.get(opener)
        if end and kind in _kinds_read(self._language) and self._room > 0:
            self._room -= end - opener
            self._levels.append(_Level(kind, opener + 1, self._brackets.level(opener + 1, end - 1)))

    def _skip_back(self, offset: int) -> int:
        while offset and self._code[offset - 1] <= 32:
            offset -= 1
        return offset


@functools.cache
def _kinds_read(language: str) -> frozenset[str]:
    return frozenset(kind for rule in LANGUAGES[language].patterns.rules for kind in rule.inside)
