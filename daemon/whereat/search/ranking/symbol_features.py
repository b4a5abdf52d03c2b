"""The signals of some passages of one file, by which a fitted model finds the symbol that answers.

Each passage is measured by its own words, by those of its name and its class, by its kind and size, and by
the meaning of the chunk that holds it. A file has few passages to compare, so this is plain Python.
"""

import functools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from whereat.analysis.analyze import TYPE, VALUE, prominence
from whereat.analysis.stop_words import STOP_TERMS
from whereat.analysis.terms import name_terms, terms, whole_name
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.fusion import Row
from whereat.search.ranking.marking import Marker
from whereat.search.ranking.matches import WordScores
from whereat.search.ranking.passages import Passage, is_short
from whereat.search.ranking.query import QUALIFIER

_K1, _B = 1.2, 0.6
# Signals are centred on what is usual.
_USUAL_CHARACTERS, _USUAL_LINES, _USUAL_SHARE = 600, 15, 0.6
# A minified file is one line.
_MOST_READ = 8000
_ANCHORS = ("frames", "cited", "messages", "copies")
_CONSTRUCTORS = frozenset({"__init__", "__new__", "__construct", "constructor", "initialize", "init", "new"})


class Part(NamedTuple):
    """A passage with its text, and the signals of the chunk in which it was found."""

    passage: Passage
    text: str
    of_chunk: Mapping[str, float]


class _Names(NamedTuple):
    """What a symbol and its class are called, as whole names and as terms."""

    whole: str
    phrase: str
    owner: str
    terms: frozenset[str]
    owner_terms: frozenset[str]


class SymbolFeatures:
    """One for each query and view."""

    def __init__(self, found: Candidates) -> None:
        self._matches = matches = found.matches
        query, anchors = matches.query, found.anchors
        self._words = {"": matches.head} | ({"body_": matches.body} if matches.body else {})
        self._marker = Marker(frozenset().union(*(scores.idfs for scores in self._words.values())))
        self._written = {whole_name(part) for name in query.names for part in QUALIFIER.split(name)}
        self._spelled = {*query.pairs, *query.phrases}
        self._anchors = [(kind, anchor) for kind in _ANCHORS for anchor in getattr(anchors, kind, ())]

    def of(self, file: int, parts: Sequence[Part]) -> list[Row]:
        symbols = [part.passage.symbol for part in parts]
        names = [_names(each.name, each.container) if each else _names("", "") for each in symbols]
        rows = [
            {**part.of_chunk, **_by_kind(part), **self._by_names(own), **self._by_anchors(file, part.passage)}
            for part, own in zip(parts, names, strict=True)
        ]
        counts = [self._marker.counts(part.text[:_MOST_READ]) for part in parts]
        in_path = frozenset(terms(self._matches.corpus.view.path(file)))
        for prefix, scores in self._words.items():
            for row, by_words in zip(rows, _by_words(scores, parts, counts, names, in_path), strict=True):
                row.update({prefix + name: value for name, value in by_words.items()} if prefix else by_words)
        # The more of the query's words the file has, the less there is for meaning to add.
        worded = 3 * (max(row["share_of_query"] for row in rows) - _USUAL_SHARE)
        for row in rows:
            row["meaning_if_worded"] = worded * row["chunk_meaning"]
            row["words_if_worded"] = worded * row["telling_words"]
        return rows

    def _by_names(self, names: _Names) -> Row:
        matches = self._matches
        row: Row = {
            "named": names.whole in self._written,
            "owner_named": names.owner in self._written,
            "spelled": names.phrase in self._spelled,
            "is_a_word": names.whole in matches.query.words,
        }
        if matches.body:
            row["named_in_body"] = math.log1p(matches.body_names.get(names.whole, 0))
            row["named_in_prose"] = math.log1p(matches.prose_names.get(names.whole, 0))
            row["owner_in_body"] = math.log1p(matches.body_names.get(names.owner, 0))
            row["both_in_body"] = names.whole in matches.body_names and names.owner in matches.body_names
        return row

    def _by_anchors(self, file: int, passage: Passage) -> Row:
        row = dict.fromkeys(_ANCHORS, 0.0)
        for kind, anchor in self._anchors:
            if anchor.file == file and passage.first <= anchor.line <= passage.last:
                row[kind] = max(row[kind], math.sqrt(anchor.strength))
        return row


@functools.lru_cache(1024)
def _names(name: str, container: str) -> _Names:
    owner = container.rpartition(".")[2]
    whole, phrase = name_terms(name.rpartition(".")[2])
    own = frozenset(terms(name)) - STOP_TERMS - {phrase}
    return _Names(whole, phrase, whole_name(owner), own, frozenset(terms(owner)))


def _by_kind(part: Part) -> Row:
    first, last, symbol = part.passage
    degree = prominence(symbol) if symbol else 0
    lines = math.log((last - first + 1) / _USUAL_LINES)
    return {
        "size": math.log((len(part.text) + 1) / _USUAL_CHARACTERS),
        "lines": lines,
        "few_lines": min(lines + 1, 0),
        "no_symbol": not symbol,
        "file_head": not symbol and first == 1,
        "value": degree == VALUE,
        "short_type": symbol is not None and degree == TYPE and is_short(symbol),
        "long_type": symbol is not None and degree == TYPE and not is_short(symbol),
        "constructor": symbol is not None and (symbol.kind == "constructor" or symbol.name in _CONSTRUCTORS),
        "continued": symbol is not None and first > symbol.line,
    }


def _by_words(
    scores: WordScores,
    parts: Sequence[Part],
    counts: Sequence[Mapping[str, int]],
    names: Sequence[_Names],
    in_path: frozenset[str],
) -> list[Row]:
    shares = scores.shares
    holders = Counter(term for own in counts for term in own if term in shares)
    # A term that all of these passages have does not tell them apart.
    telling = {
        term: math.log((len(parts) + 1) / (count + 0.5)) * math.sqrt(shares[term])
        for term, count in holders.items()
    }

    def share(wanted: frozenset[str]) -> float:
        return math.fsum(map(shares.__getitem__, wanted.intersection(shares)))

    rows = []
    for part, own, name in zip(parts, counts, names, strict=True):
        damping = _K1 * (1 - _B + _B * len(part.text) / _USUAL_CHARACTERS)
        saturated = [(term, count / (count + damping)) for term, count in own.items() if term in shares]
        rows.append(
            {
                "words": math.fsum([value * shares[term] for term, value in saturated]),
                "telling_words": math.fsum([value * telling[term] for term, value in saturated]),
                # A word that the file's path or the class has need not be said again.
                "share_of_query": share(name.owner_terms.union(in_path, own)),
                "query_in_name": share(name.terms),
                "query_in_owner": share(name.owner_terms - name.terms),
                "name_in_query": len(name.terms.intersection(shares)) / (len(name.terms) or 1),
            }
        )
    for signal in ("words", "telling_words"):
        best = max(row[signal] for row in rows) or 1
        for row in rows:
            row[signal] /= best
    return rows
