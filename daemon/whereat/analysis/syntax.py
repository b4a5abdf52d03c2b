"""The structure of source code, from its language's grammar and queries."""

import struct
from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np

from whereat.analysis import conventions, doc_types, masks
from whereat.analysis.captures import NAMING_LINKS, capture
from whereat.analysis.definitions import join_clauses, outline
from whereat.analysis.facts import (
    END,
    KIND,
    OFFSETS,
    SPAN,
    START,
    Column,
    Facts,
    Link,
)
from whereat.analysis.imports import imports
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED, Structure
from whereat.analysis.source import Source

_IS_NAMING = np.isin(np.arange(max(Link) + 1), NAMING_LINKS)


def structure(text: str, language: str, only_symbols: bool = False) -> Structure:
    """`language` is a key of `LANGUAGES`. Code with syntax errors gives what parses.

    With `only_symbols` it takes half the time, and has no imports, names or facts.
    """
    language = masks.dialect(text, language)
    source = Source(text)
    whole, source.data = source.data, masks.code(source.data, language)
    captures = capture(masks.parsable(source.data, language), language, only_symbols)
    tags = doc_types.read(source.data, captures) if LANGUAGES[language].doc_types else []
    placed = imports(source, captures, LANGUAGES[language].separator)
    aliases = {each.alias_start for each in placed}
    found = outline(source, captures, aliases)
    if LANGUAGES[language].clauses:
        found.symbols = join_clauses(found.symbols)
    if only_symbols:
        return Structure(found.symbols)

    bound = {each.imported.alias.lower() for each in placed}
    groups = len(captures.groups)
    mentions = conventions.read(source, whole, LANGUAGES[language], captures)
    if len(captures.groups) > groups:
        # A template's loops are scopes too. The symbols stay those that a draft has.
        found = replace(outline(source, captures, aliases), symbols=found.symbols)
    # The tag of a component that is imported names no other file.
    placed[:0] = (each for each in mentions if each.imported.module.replace("-", "").lower() not in bound)
    if tags:
        found.links += list(doc_types.links(source.data, tags, captures.links + found.links))
    package = ".".join(source.slice(*node.byte_range) for node in captures.nodes("package"))

    lines = source.line_starts.reshape(1, -1)
    spans = _table(captures.tokens, 2)
    links = _table(captures.links + found.links, 5)
    scopes = _table(found.scopes, 6)
    places = _table([at for each in placed for at in (each.start, each.name_start, each.alias_start)], 3)
    for offsets in (lines, spans, links[OFFSETS], scopes[OFFSETS], places):
        source.to_code_points(offsets)
    names, tokens = _tokens(text, np.concatenate([spans, links[SPAN, _IS_NAMING[links[KIND]]]], axis=1))
    links = links[:, np.argsort(links[START], kind="stable")]

    imported = [each.imported for each in placed]
    facts = Facts(language, package, names, imported, lines, tokens, links, scopes, places)
    unwritten = {name for each in imported for name in (each.name, each.alias)}.difference(
        names, ("", "*", MENTIONED)
    )
    return Structure(found.symbols, imported, names + sorted(unwritten), facts.pack())


def _table(rows: list[int], columns: int) -> Column:
    return np.frombuffer(struct.pack(f"{len(rows)}i", *rows), np.int32).reshape(-1, columns).T.copy()


def _tokens(text: str, spans: Column) -> tuple[list[str], Column]:
    # Where captures start together the longest wins: `valid?` over `valid`, `a.b` as a module's name.
    keys = np.sort((spans[START].astype(np.int64) << 32 | spans[END])[spans[START] < spans[END]])
    starts, ends = keys >> 32, keys & 0xFFFFFFFF
    last = np.ones(len(starts), np.bool_)
    last[:-1] = starts[1:] != starts[:-1]
    starts, ends = starts[last], ends[last]
    numbers = defaultdict[str, int](count().__next__)
    named = [numbers[text[start:end]] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    return list(numbers), np.array([starts, _table(named, 1)[0]], np.int32)
