"""The signals of candidate files, of their chunks, and of whether a query has an answer at all."""

import math

import numpy as np

from whereat.analysis.roles import Role
from whereat.search.ranking.arrays import Floats, relative
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.fusion import Signals

_USUAL_WORDS = 6


def gates(found: Candidates) -> Floats:
    """What a weight may vary with: nothing, the query's length, its being a name, a file's being prose."""
    query = found.matches.query
    rows = np.ones((4, len(found.files)))
    rows[1] = math.log(min(max(len(query.words), 1), 3 * _USUAL_WORDS) / _USUAL_WORDS)
    rows[2] = query.is_name
    rows[3] = found.matches.corpus.facts.prose[found.files]
    return rows


def of_files(found: Candidates, by_words: bool) -> Signals:
    signals = _by_kind(found) | (_by_words(found) if by_words else {})
    return signals | (_by_meaning(found, by_words) if found.has_vectors else {})


def _by_kind(found: Candidates) -> Signals:
    corpus, files = found.matches.corpus, found.files
    facts, roles = corpus.facts, corpus.roles[files]
    depths = facts.depth[files]
    signals = {
        "size": np.log1p(found.matches.lexicon.file_lengths[files]) / 4 - 1.7,
        "no_symbols": corpus.view.table["symbols"][files] == 0,
        "depth": (depths - depths.mean()).clip(-3, 3) / 3,
        "prose": facts.prose[files],
        "superseded": facts.superseded[files],
        "test": roles == Role.TEST,
        "example": roles == Role.EXAMPLE,
        "release_notes": roles == Role.RELEASE_NOTES,
        "data_or_generated": roles >= Role.DATA,
    }
    return dict(zip(signals, np.array(list(signals.values()), np.float64), strict=True))


def _by_words(found: Candidates) -> Signals:
    matches, files = found.matches, found.files
    return {
        "chunk_words": relative(matches.best_chunk[files]),
        "file_words": relative(matches.file_bm25[files]),
        "symbol_words": relative(matches.names_bm25[files]),
        "query_in_file_name": matches.query_in_name[files],
        "file_name_in_query": matches.name_in_query[files],
        "query_in_folder": matches.query_in_folder[files],
        "defines_name": relative(matches.defines[files]),
    }


def _by_meaning(found: Candidates, with_words: bool) -> Signals:
    cosines, embedded = found.cosines.clip(0), found.total(found.embedded)
    signals = {
        "chunk_meaning": found.best(cosines),
        "file_meaning": found.total(cosines) / embedded.clip(1),
    }
    if with_words:
        signals["words_and_meaning"] = found.best(relative(cosines) + relative(found.bm25))
    # A file that has no vector yet is taken for an average candidate.
    known = embedded > 0
    return {name: relative(np.where(known, values, values[known].mean())) for name, values in signals.items()}


def of_chunks(found: Candidates) -> Signals:
    """What tells the chunks of one file apart."""
    head = np.zeros(len(found.chunks))
    head[found.first] = ~found.matches.corpus.facts.prose[found.files]
    usual = found.total(found.cosines) / found.total(found.embedded).clip(1)
    return {
        "words": found.bm25 / np.repeat(found.best(found.bm25), found.counts).clip(1e-9),
        "imports": head,
        "meaning": 4 * (found.cosines - np.repeat(usual, found.counts)) * found.embedded,
    }


def of_evidence(found: Candidates) -> Signals:
    """Raw values, since a relative one is as high for the best match of gibberish as for any."""
    matches = found.matches
    values = {
        "one": 1.0,
        "words": float(found.bm25.max()) / matches.total_idf,
        "known_words": sum(term.idf for term in matches.terms if len(term.chunks)) / matches.total_idf,
        "meaning": 4 * float(found.cosines.max()),
    }
    return {name: np.array([value]) for name, value in values.items()}
