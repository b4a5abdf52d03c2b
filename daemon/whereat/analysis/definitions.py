"""Nests the captured definitions and scopes, and describes the definitions that are symbols."""

import re
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from whereat.analysis.captures import SCOPE_OF_KIND, SCOPES, Captures, Match
from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.analysis.model import MAX_SYMBOLS, Symbol
from whereat.analysis.preamble import Preambles, clean_doc
from whereat.analysis.source import Source

MAX_SIGNATURE = 240
MAX_CONTAINER = 400
_TYPE_ARGUMENTS = re.compile(r"[<\[(].*", re.DOTALL)
_WORD = re.compile(r"\w+")
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")


class _Region(Struct, gc=False):
    start: int
    negative_end: int  # So that of two regions that start together, the outer sorts first.
    name_start: int  # -1 for an anonymous scope.
    subject: str
    match: Match
    has_scope: bool = True
    address: str = ""


class _Frame(Struct, gc=False):
    end: int
    container: str
    scope: int
    kind: ScopeKind
    body: int
    type_container: str | None  # That of the nearest type, if its fields are symbols.
    local: bool  # Inside a function or a block, with no named type between.


@dataclass
class Outline:
    symbols: list[Symbol] = field(default_factory=list)
    scopes: list[int] = field(default_factory=list)  # Flat rows, as in `Facts`.
    links: list[int] = field(default_factory=list)


def outline(source: Source, captures: Captures, aliases: set[int]) -> Outline:
    """`aliases` are where imports bind names, which look like variables in some languages."""
    return _Nesting(source, captures).run(aliases)


def join_clauses(symbols: list[Symbol]) -> list[Symbol]:
    """Makes one symbol of the clauses of a function that follow each other."""
    joined: list[Symbol] = []
    latest: dict[str, int] = {}
    for symbol in symbols:
        at = latest.get(symbol.container)
        if at is not None and (joined[at].name, joined[at].kind) == (symbol.name, symbol.kind):
            joined[at] = joined[at]._replace(last_line=symbol.last_line)
        else:
            latest[symbol.container] = len(joined)
            joined.append(symbol)
    return joined


@cache
def _meaning(subject: str) -> tuple[str, ScopeKind | None, bool, int]:
    """A definition's kind, the scope that it opens, whether it is a field, and its link."""
    how, _, kind = subject.partition(".")
    scope, is_field = SCOPE_OF_KIND[kind], kind in ("field", "variant")
    link = Link.DECLARATION if how == "declaration" else Link.DEFINITION
    if scope is None and how == "definition":
        link = Link.FIELD if is_field else Link.VARIABLE
    return kind, scope, is_field, int(link)


def _regions(captures: Captures) -> list[_Region]:
    regions: dict[int | tuple[int, int], _Region] = {}
    for subject, matches, settings in captures.groups:
        has_scope = settings.get("scope") != "none"
        address = settings.get("address") or ""
        named = subject.startswith(("definition.", "declaration."))
        if not named and subject not in SCOPES:
            continue
        for match in matches:
            start, end = span = match[subject][0].byte_range
            for name in match.get("name", ()) if named else (None,):
                key = name.start_byte if name else span
                if key in regions:
                    regions[key].match = match | regions[key].match
                elif name is None:
                    regions[key] = _Region(start, -end, -1, subject, match)
                elif not name.is_missing:
                    own = match if len(match["name"]) == 1 else match | {"name": [name]}
                    regions[key] = _Region(start, -end, name.start_byte, subject, own, has_scope, address)
    return sorted(regions.values(), key=attrgetter("start", "negative_end", "name_start"))


class _Nesting:
    def __init__(self, source: Source, captures: Captures) -> None:
        self._source = source
        self._captures = captures
        self._preambles = Preambles(source, captures)
        self._found = Outline(scopes=[0, len(source.data) + 1, 0, -1, ScopeKind.FILE, -1])
        self._stack = [_Frame(len(source.data) + 1, "", 0, ScopeKind.FILE, -1, None, False)]
        self._fields: set[tuple[str, str]] = set()
        # By the span of a variable's value: what is around that variable.
        self._around_value: dict[Span, _Frame] = {}

    def run(self, aliases: set[int]) -> Outline:
        stack = self._stack
        for region in _regions(self._captures):
            while stack[-1].end < -region.negative_end or stack[-1].end <= region.start:
                stack.pop()
            if region.name_start < 0:
                self._anonymous(region, stack[-1])
            elif region.name_start not in aliases:
                self._definition(region, stack[-1])
        self._found.symbols.sort(key=attrgetter("line", "column"))
        del self._found.symbols[MAX_SYMBOLS:]
        return self._found

    def _anonymous(self, region: _Region, outer: _Frame) -> None:
        kind = SCOPES[region.subject]
        if kind is not ScopeKind.BLOCK or region.start != outer.body:
            owned = "owner" in region.match
            container = self._container(region.match, outer.container)
            self._open(
                region, kind, container, local=not owned and (outer.local or kind is not ScopeKind.TYPE)
            )

    def _definition(self, region: _Region, outer: _Frame) -> None:
        kind, scope, is_field, link = _meaning(region.subject)
        if scope is None:
            # In `a = b = 1`, `b` stands beside `a`, and not inside it.
            outer = self._around_value.get((region.start, -region.negative_end), outer)
        start, end = region.match["name"][0].byte_range
        self._found.links += (start, end, end, max(end, -region.negative_end), link)
        owned = "owner" in region.match
        if scope is None and not is_field and outer.local and not owned:
            return
        name = self._source.slice(start, end)
        around = outer.type_container if is_field and not owned else outer.container
        if around is None:
            return
        container = _join(self._container(region.match, around), region.address)
        for node in region.match.get("address", ()):
            container = _join(container, self._source.slice(*node.byte_range))
        if owned or outer.kind is ScopeKind.TYPE:
            kind = {"function": "method", "variable": "field"}.get(kind, kind)
        elif kind == "variable" and name.isupper():
            kind = "constant"
        # A field that methods assign many times is one symbol.
        if not (is_field and outer.kind is not ScopeKind.TYPE and (container, name) in self._fields):
            self._found.symbols.append(self._symbol(region, name, kind, container))
        self._fields.add((container, name))
        if not region.has_scope:
            return
        inner = _join(container, name)
        if scope is not None:
            self._open(region, scope, inner, local=scope >= ScopeKind.FUNCTION)
        elif "value" in region.match:
            self._around_value[region.match["value"][0].byte_range] = outer
            self._stack.append(replace(outer, end=-region.negative_end, container=inner))

    def _open(self, region: _Region, kind: ScopeKind, container: str, *, local: bool) -> None:
        outer, scopes, end = self._stack[-1], self._found.scopes, -region.negative_end
        body = region.match["body"][0].start_byte if "body" in region.match else region.start
        fields = outer.type_container if kind is not ScopeKind.TYPE else None if local else container
        self._stack.append(_Frame(end, container, len(scopes) // 6, kind, body, fields, local))
        scopes += (region.start, end, body, region.name_start, kind, outer.scope)

    def _container(self, match: Match, around: str) -> str:
        if "owner" not in match:
            return around
        written = _TYPE_ARGUMENTS.sub("", self._source.slice(*match["owner"][0].byte_range))
        # Of `&mut a::T`, only `a::T` is the name.
        return _join(around, ".".join(_WORD.findall("".join(written.split()[-1:]))))

    def _symbol(self, region: _Region, name: str, kind: str, container: str) -> Symbol:
        source, match, start, end = self._source, region.match, region.start, -region.negative_end
        first, doc = self._preambles.before(start)
        if "doc" in match:
            doc = clean_doc(source.slice(match["doc"][0].start_byte, match["doc"][-1].end_byte))
        line, column = source.position(region.name_start)
        if "body" in match:
            header_end = match["body"][0].start_byte
        else:
            header_end = source.data.find(b"\n", region.name_start, region.name_start + MAX_SIGNATURE)
            header_end = end if header_end < 0 else min(end, header_end)
        start = self._preambles.header_start(start, region.name_start)
        signature = self._preambles.without_comments(start, min(header_end, start + 4 * MAX_SIGNATURE))
        if "\n" in signature:
            signature = _PADDING.sub("", " ".join(signature.split()))
        signature = signature[:MAX_SIGNATURE].rstrip(" :{=;")
        return Symbol(
            name, kind, container, line, column, source.line(first), source.line(end - 1), signature, doc
        )


def _join(container: str, name: str) -> str:
    if not container or not name:
        return container or name
    joined = f"{container}.{name}"
    # Unbounded, the containers of deeply nested code would take quadratic space.
    return joined if len(joined) <= MAX_CONTAINER else joined[-MAX_CONTAINER:].partition(".")[2]
