"""Runs a language's query over a text, and sorts the matches by what they say. Places are in bytes."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from whereat.analysis import narrowing, parsing, scanning, unparsed
from whereat.analysis.facts import LITERALS, Link, ScopeKind, Span
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.unparsed import Match as Match

# A query takes time by the square of the depth. What lies deeper is found by text search only.
MAX_DEPTH = 2000
# Each level of macros inside macros is parsed once more.
MAX_EMBEDDING = 4

SCOPE_OF_KIND: dict[str, ScopeKind | None] = {
    **dict.fromkeys(("function", "method", "constructor", "macro"), ScopeKind.FUNCTION),
    **dict.fromkeys(
        ("class", "interface", "struct", "enum", "trait", "union", "object", "type"), ScopeKind.TYPE
    ),
    **dict.fromkeys(("module", "namespace"), ScopeKind.NAMESPACE),
    **dict.fromkeys(("variable", "constant", "field", "variant")),
    "property": ScopeKind.PROPERTY,
}
SCOPES = {"scope": ScopeKind.BLOCK, "scope.function": ScopeKind.FUNCTION, "scope.type": ScopeKind.TYPE}
_DEFINITIONS = {f"{how}.{kind}" for how in ("definition", "declaration") for kind in SCOPE_OF_KIND}
# All that a text's symbols depend on.
_SUBJECTS_OF_SYMBOLS = {
    *_DEFINITIONS,
    *SCOPES,
    *("import", "import.group", "comment", "prefix", "embedded", "verbatim"),
}
_SUBJECTS = {
    *_SUBJECTS_OF_SYMBOLS,
    *("package", "words", "narrowed"),
    *("named", "registered", "injectable", "injected", "supplied", "merged", "file", "template"),
}
_NO_LINK = -1
_CALL, _PASSED = int(Link.CALL), int(Link.PASSED)
_TOKENS = ("name", "imported", "alias")
NAMING_LINKS = (
    Link.MEMBER,
    Link.KEY,
    Link.LOCAL,
    Link.HOISTED,
    Link.OUTER,
    Link.EXPORT,
    Link.QUOTED,
    Link.PLACEHOLDER,
)


class _Rule(NamedTuple):
    link: Link
    subject: str
    operand: str = ""
    needs_operand: bool = False
    by_children: bool = False  # The operands are the children of the captured node.


_RULES = [
    _Rule(Link.MEMBER, "member", "receiver"),
    _Rule(Link.KEY, "key", "receiver"),
    _Rule(Link.CALL, "call", "callee"),
    _Rule(Link.SAME, "same", "inner"),
    _Rule(Link.GENERIC, "generic", "inner"),
    _Rule(Link.ARGUMENT, "generic", "argument", True),
    _Rule(Link.ARGUMENT, "generic.call", "argument", True),
    _Rule(Link.ELEMENT, "element", "inner"),
    _Rule(Link.LITERAL, "literal"),
    _Rule(Link.BASE, "base"),
    _Rule(Link.RETURN, "return"),
    _Rule(Link.MODULE, "module"),
    _Rule(Link.MODULE, "path"),
    _Rule(Link.MODULE, "package"),
    _Rule(Link.EXPORT, "export", "value"),
    _Rule(Link.DEFAULT_EXPORT, "export.default", "value"),
    _Rule(Link.QUOTED, "quoted"),
    _Rule(Link.OUTER, "outer"),
    _Rule(Link.LOCAL, "local"),
    _Rule(Link.HOISTED, "local.hoisted"),
    _Rule(Link.PRIVATE, "name", "private", True),
    _Rule(Link.STATIC, "name", "static", True),
    _Rule(Link.STATIC, "member", "static", True),
    _Rule(Link.PASSED, "call", "arguments", True, by_children=True),
    _Rule(Link.PASSED, "call", "passed", True),
    _Rule(Link.TRAILING, "call", "trailing", True),
    _Rule(Link.PARAMETER, "parameter"),
    *(
        _Rule(link, f"parameter.{link.name.lower()}")
        for link in (
            Link.OPTIONAL,
            Link.REST,
            Link.KEYWORDS,
            Link.RECEIVER,
            Link.NAMED_AFTER,
            Link.UNNAMED_BEFORE,
        )
    ),
    _Rule(Link.LABEL, "parameter", "label", True),
    _Rule(Link.TYPE_PARAMETER, "parameter.type", "region"),
    _Rule(Link.TUPLE, "tuple", "item", True),
    _Rule(Link.TUPLE, "tuple.all", "tuple.all", True, by_children=True),
    _Rule(Link.LIST, "list", "item", True),
    _Rule(Link.FIELDS, "name", "fields", True),
    _Rule(Link.VARIANT, "pattern", "variant", True),
    _Rule(Link.ASSIGNED, "assigned", "value", True),
    _Rule(Link.VALUE, "key", "argument", True),
    _Rule(Link.SUM, "sum", "inner", True),
    *(_Rule(link, f"literal.{link.name.lower()}") for link in LITERALS),
    *(
        _Rule(link, link.name.lower())
        for link in (
            *(Link.SPREAD, Link.CONTEXTUAL, Link.ENTERED, Link.YIELD, Link.PLACEHOLDER),
            *(Link.SHORTHAND, Link.ANNOTATION, Link.MODULAR, Link.EVERYWHERE, Link.NESTED, Link.GUARD),
        )
    ),
    *(
        _Rule(link, subject, link.name.lower(), True)
        for link in (Link.TYPE, Link.VALUE, Link.ITEMS, Link.OWNER)
        for subject in ("name", "local", "local.hoisted", "scope.function", "scope.type", "pattern")
    ),
]
_KNOWN = {
    *_SUBJECTS,
    *_TOKENS,
    "address",
    "body",
    "doc",
    "means",
    "whole",
    *narrowing.CAPTURES,
    *(name for rule in _RULES for name in (rule.subject, rule.operand)),
}


class _Plan(NamedTuple):
    """What to do with the matches of one pattern."""

    tokens: list[str]
    rules: list[_Rule]
    subjects: list[str]
    settings: dict[str, str | None]

    def shortcut(self, single: set[str]) -> tuple[str, str, int] | None:
        """If each match gives just one token, one link or one call: the subject, the operand and the link."""
        if self.subjects or self.settings:
            return None
        # A call with its arguments is too common to go the long way.
        is_call = [(rule.link, rule.operand) for rule in self.rules] == [
            (_CALL, "callee"),
            (_PASSED, "arguments"),
        ]
        if is_call and not self.tokens and {"call", "callee", "arguments"} <= single:
            return "call", "callee", _PASSED
        if len(self.tokens) + len(self.rules) != 1:
            return None
        if self.tokens:
            return (self.tokens[0], "", _NO_LINK) if self.tokens[0] in single else None
        link, subject, operand, _, by_children = self.rules[0]
        is_plain = not by_children and link != _PASSED
        return (subject, operand, int(link)) if {subject, operand} <= single and is_plain else None


class _Compiled(NamedTuple):
    grammar: tree_sitter.Language
    query: tree_sitter.Query
    plans: list[_Plan]  # By pattern, as are the shortcuts.
    shortcuts: list[tuple[str, str, int] | None]
    embedding: frozenset[int]  # The patterns that mark code inside other code.


class Group(NamedTuple):
    """The matches of one pattern that hold the capture `subject`."""

    subject: str
    matches: list[Match]
    settings: dict[str, str | None]


@dataclass
class Captures:
    # Flat rows of start and end, with repeats. The spans of `NAMING_LINKS` are names too.
    tokens: list[int] = field(default_factory=list)
    links: list[int] = field(default_factory=list)  # Flat rows, as in `Facts.links`.
    groups: list[Group] = field(default_factory=list)  # In the order of their patterns.
    roots: list[Node] = field(default_factory=list)

    def nodes(self, subject: str) -> list[Node]:
        groups = (group for group in self.groups if group.subject == subject)
        return [node for group in groups for match in group.matches for node in match[subject]]


def capture(source: bytes, language: str, only_symbols: bool = False) -> Captures:
    """With `only_symbols`, the patterns for references do not run, which take most of the time."""
    if not LANGUAGES[language].grammar:
        return _scanned(source, language, only_symbols)
    compiled = _compiled(language, only_symbols)
    plans, shortcuts = compiled.plans, compiled.shortcuts
    roots = parsing.parse(compiled.grammar, source, LANGUAGES[language])
    left = [match for root in roots for match in _matches(root, source, compiled, MAX_EMBEDDING)]
    left.reverse()
    found = Captures(roots=roots)
    if error := parsing.first_error(roots):
        found.links += (*error.byte_range, error.start_byte, error.start_byte, Link.SYNTAX_ERROR)
    tokens = found.tokens
    by_pattern: defaultdict[int, list[Match]] = defaultdict(list)
    links: defaultdict[int, list[int]] = defaultdict(list)
    # A file's matches overflow the processor's cache, so most are read and freed in one visit.
    while left:
        pattern, match = left.pop()
        if shortcut := shortcuts[pattern]:
            subject, operand, link = shortcut
            if link == _NO_LINK:
                tokens += match[subject][0].byte_range
            elif link == _PASSED:
                rows, span = links[pattern], match[subject][0].byte_range
                rows += span + match[operand][0].byte_range
                rows.append(_CALL)
                _add_children(rows, _PASSED, span, match["arguments"][0])
            else:
                rows = links[pattern]
                rows += match[subject][0].byte_range
                rows += match[operand][0].byte_range
                rows.append(link)
        else:
            by_pattern[pattern].append(match)
    for pattern in sorted(by_pattern.keys() | links):
        found.links += links[pattern]
        _add_matches(found, plans[pattern], by_pattern[pattern], only_symbols)
    for subject, matches, settings in found.groups:
        if subject == "words":
            nodes = [node for match in matches for node in match[subject]]
            unparsed.add_words(source, nodes, settings.get("find"), tokens, found.links)
        elif subject == "narrowed":
            narrowing.add_links(matches, found.links)
    return found


def _scanned(source: bytes, language: str, only_symbols: bool) -> Captures:
    scan = scanning.scan(source, language)
    found = Captures(scan.tokens, scan.links, [Group("comment", scan.comments, {})])
    for rule, matches in scan.matches:
        used = {rule.capture, *scanning.compiled(rule.regex, language).groupindex} - {""}
        _check_known(used, language)
        _add_matches(found, _plan(used, rule.set), matches, only_symbols)
    return found


def _add_matches(found: Captures, plan: _Plan, matches: list[Match], only_symbols: bool) -> None:
    unparsed.refine(matches, plan.settings)
    for name in () if only_symbols else plan.tokens:
        for match in matches:
            for node in match.get(name, ()):
                found.tokens += node.byte_range
    for rule in () if only_symbols else plan.rules:
        _add_links(found.links, rule, matches)
    for name in plan.subjects:
        found.groups.append(Group(name, [match for match in matches if name in match], plan.settings))


def _matches(root: Node, source: bytes, compiled: _Compiled, depth: int) -> list[tuple[int, Match]]:
    """Where a node is `@embedded`, the matches of its own parse take the place of those inside it."""
    grammar, query, plans, _, embedding = compiled
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(MAX_DEPTH)
    matches = cursor.matches(root)
    marked = [(pattern, match) for pattern, match in matches if pattern in embedding] if embedding else []
    verbatim = [node.byte_range for _, match in marked for node in match.get("verbatim", ())]
    ranges = {
        node.start_byte: parsing.inside(node, brackets="brackets" in plans[pattern].settings)
        for pattern, match in (marked if depth else ())
        for node in match.get("embedded", ())
        if not any(start <= node.start_byte < end for start, end in verbatim)
    }
    if not ranges:
        return matches
    # Only what is in brackets has nodes of its own.
    if edges := sorted(
        e for at, each in ranges.items() if at < each.start_byte for e in (at + 1, each.end_byte)
    ):
        matches = [pair for pair in matches if not bisect_right(edges, _start(pair[1])) % 2]
    for each in ranges.values():
        matches += _matches(parsing.parse_range(grammar, source, each), source, compiled, depth - 1)
    return matches


def _start(match: Match) -> int:
    return min((nodes[0].start_byte for nodes in match.values()), default=0)


@cache
def grammar_of(language: str) -> tree_sitter.Language:
    return tree_sitter.Language(resolve_name(LANGUAGES[language].grammar)())


def _add_links(links: list[int], rule: _Rule, matches: list[Match]) -> None:
    link, subject, operand, needs_operand = int(rule.link), rule.subject, rule.operand, rule.needs_operand
    if rule.by_children:
        for match in (match for match in matches if operand in match):
            _add_children(links, link, match[subject][0].byte_range, match[operand][0])
        return
    for match in matches:
        for node in match.get(subject, ()):
            if operand in match:
                for other in match[operand]:
                    links += node.byte_range
                    links += other.byte_range
                    links.append(link)
            elif not needs_operand:
                start, end = node.byte_range
                links += (start, end, start, start, link)


def _add_children(links: list[int], link: int, span: Span, parent: Node) -> None:
    """With no children, one row with an empty operand says so."""
    before = len(links)
    for child in parent.named_children:
        if not child.is_extra:
            links += span + child.byte_range
            links.append(link)
    if len(links) == before:
        links += (*span, span[0], span[0], link)


@cache
def _compiled(language: str, only_symbols: bool) -> _Compiled:
    return _compile(LANGUAGES[language].grammar, LANGUAGES[language].query_source(), only_symbols)


@cache
def _compile(maker: str, source: str, only_symbols: bool) -> _Compiled:
    """Once for a language and all its templates."""
    grammar = tree_sitter.Language(resolve_name(maker)())
    query = tree_sitter.Query(grammar, source)
    names = [query.capture_name(index) for index in range(query.capture_count)]
    _check_known(names, maker)
    encoded = source.encode()
    plans, shortcuts = [], []
    for pattern in range(query.pattern_count):
        text = encoded[query.start_byte_for_pattern(pattern) : query.end_byte_for_pattern(pattern)]
        used = set(re.findall(r"@([\w.]+)", text.decode()))
        plans.append(_plan(used, query.pattern_settings(pattern)))
        single = {
            name for name in used & {*names} if not query.capture_quantifier(pattern, names.index(name))
        }
        shortcuts.append(plans[-1].shortcut(single))
        if only_symbols and used.isdisjoint(_SUBJECTS_OF_SYMBOLS):
            query.disable_pattern(pattern)
    embedding = (n for n, plan in enumerate(plans) if {"embedded", "verbatim"} & {*plan.subjects})
    return _Compiled(grammar, query, plans, shortcuts, frozenset(embedding))


def _plan(used: set[str], settings: dict[str, str | None]) -> _Plan:
    rules = [r for r in _RULES if r.subject in used and (r.operand in used or not r.needs_operand)]
    return _Plan([name for name in _TOKENS if name in used], rules, sorted(used & _SUBJECTS), settings)


def _check_known(names: Iterable[str], reader: str) -> None:
    if unknown := [name for name in names if name not in _KNOWN and not name.startswith("_")]:
        raise ValueError(f"The queries for {reader} have unknown captures: {', '.join(unknown)}")
