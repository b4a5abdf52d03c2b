"""Judges a structure that was made elsewhere: all that it could put into an answer must be in the text."""

import string
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from whereat.analysis.captures import SCOPE_OF_KIND
from whereat.analysis.facts import (
    KIND,
    OFFSETS,
    PARENT,
    Facts,
    Link,
    ScopeKind,
)
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED, Import, Structure, Symbol

# Docs lose their comment markers, signatures their line breaks, and module paths their braces.
_LAYOUT = (string.punctuation + string.whitespace).encode()
_JOINERS = frozenset(" .:/*")
_IMPLIED = ("default", MENTIONED)
_NEARBY = 2000


def vetted(text: str, symbols: list[Symbol], imports: list[Import], packed_facts: bytes) -> Structure | None:
    """The structure, or None if any part of it does not fit the text."""
    try:
        facts = Facts.unpack(packed_facts)
    except (ValueError, TypeError):
        return None
    lines = text.split("\n")
    if not (
        all(_is_in_place(symbol, lines) for symbol in symbols)
        and all(0 < each.line <= len(lines) and 0 < each.column <= len(text) for each in imports)
        and facts.imports == imports
        and _points_into(facts, text)
    ):
        return None
    phrases = [
        *(part for s in symbols for part in (s.signature, s.doc)),
        *{part for s in symbols for part in s.container.split(".")},
        *(
            part
            for each in imports
            for part in (*each.module.replace("::", ".").split("."), each.name, each.alias)
            if part not in _IMPLIED
        ),
        *facts.package.split("."),
    ]
    if not _holds(text, phrases):
        return None
    unwritten = (
        name for each in imports for name in (each.name, each.alias) if name not in ("", "*", MENTIONED)
    )
    return Structure(symbols, imports, [*dict.fromkeys([*facts.names, *unwritten])], packed_facts)


def _is_in_place(symbol: Symbol, lines: list[str]) -> bool:
    return (
        symbol.kind in SCOPE_OF_KIND
        and 0 < symbol.first_line <= symbol.line <= symbol.last_line <= len(lines)
        and 0 < symbol.column <= len(lines[symbol.line - 1])
        and lines[symbol.line - 1].startswith(symbol.name, symbol.column - 1)
    )


def _points_into(facts: Facts, text: str) -> bool:
    starts, numbers = facts.tokens
    offsets = np.concatenate(
        [t.ravel() for t in (facts.lines, facts.links[OFFSETS], facts.scopes[OFFSETS], facts.import_places)]
    )
    return (
        facts.language in LANGUAGES
        and facts.lines.shape[1] == text.count("\n") + 1
        and facts.import_places.shape[1] == len(facts.imports)
        and _within(offsets, -1, len(text) + 2)
        and set(facts.links[KIND].tolist()) <= set(Link)
        and set(facts.scopes[KIND].tolist()) <= set(ScopeKind)
        # A scope's parent comes before it, so that a walk outwards ends.
        and _within(np.arange(facts.scopes.shape[1]) - facts.scopes[PARENT], 1, facts.scopes.shape[1] + 1)
        and _within(starts, 0, len(text))
        and np.array_equal(np.unique(numbers), np.arange(len(facts.names)))
        and all(map(text.startswith, map(facts.names.__getitem__, numbers.tolist()), starts.tolist()))
    )


def _within(numbers: NDArray[np.integer], low: int, end: int) -> bool:
    return bool(np.all((numbers >= low) & (numbers < end)))


def _holds(text: str, phrases: Sequence[str]) -> bool:
    """Whether each phrase is a run of the text, but for layout."""
    letters, near = text.encode().translate(None, _LAYOUT), 0
    for phrase in filter(None, phrases):
        wanted = phrase.encode().translate(None, _LAYOUT)
        # Phrases mostly come in the text's order.
        if (found := letters.find(wanted, max(0, near - _NEARBY))) < 0 and (
            found := letters.find(wanted)
        ) < 0:
            return False
        near = found
    return all(mark in text for mark in set("".join(phrases)) - _JOINERS)
