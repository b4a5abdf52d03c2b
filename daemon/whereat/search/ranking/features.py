"""The signals of candidate files, of their chunks, and of whether a query has an answer at all."""

import math

import numpy as np

from whereat.analysis.roles import Role
from whereat.analysis.terms import NAME_PHRASE
from whereat.search.ranking.arrays import Floats, added_up, relative
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.fusion import Signals

# Signals are centred and scaled to about one unit, since the fit holds all weights near 0 alike.
_USUAL_WORDS = 6
_USUAL_TERMS_OF_A_FILE = 900
_CHUNKS_FITTED = 40, 50_000
_WIDE = 4


def gates(found: Candidates) -> Floats:
    """What a weight may vary with: nothing, the query's length, its being a name, a file's being prose."""
    query = found.matches.query
    rows = np.ones((4, len(found.files)))
    rows[1] = _length(found)
    rows[2] = query.is_name
    rows[3] = found.matches.corpus.facts.prose[found.files]
    return rows


def of_files(found: Candidates, by_words: bool) -> Signals:
    signals = _by_kind(found) | (_by_words(found) if by_words else {})
    return signals | (_by_meaning(found, by_words) if found.has_vectors else {})


def _by_kind(found: Candidates) -> Signals:
    matches, files = found.matches, found.files
    facts, roles = matches.corpus.facts, matches.corpus.roles[files]
    depths = facts.depth[files]
    signals = {
        "size": np.log((matches.lexicon.file_lengths[files] + 1) / _USUAL_TERMS_OF_A_FILE) / _WIDE,
        "no_symbols": matches.corpus.view.table["symbols"][files] == 0,
        "depth": ((depths - depths.sum() / len(files)) / 3).clip(-1, 1),
        "prose": facts.prose[files],
        "header": facts.header[files],
        "superseded": facts.superseded[files] * (not matches.query.asks_for_old),
        "test": roles == Role.TEST,
        "example": roles == Role.EXAMPLE,
        "release_notes": roles == Role.RELEASE_NOTES,
        "data_or_generated": roles >= Role.DATA,
    }
    return dict(zip(signals, np.array(list(signals.values()), np.float64), strict=True))


def _by_words(found: Candidates) -> Signals:
    matches, files = found.matches, found.files
    query, lexicon, terms = matches.query, matches.lexicon, matches.terms
    repeats = added_up([t.files for t in terms], [t.repeats for t in terms], len(matches.file_bm25))
    phrases = lexicon.by_file(matches.found[NAME_PHRASE + pair] for pair in query.pairs)
    return {
        "chunk_words": relative(matches.best_chunk[files]),
        "file_words": relative(matches.file_bm25[files]),
        "opening_words": relative(found.bm25)[found.first],
        "repeated_words": repeats[files] / max(len(terms), 1),
        "code_words": relative(lexicon.by_file(matches.found[term] for term in query.code_terms)[files]),
        "defines_name": relative(matches.defines[files]),
        "defines_word": matches.defining(query.words)[files],
        "defines_phrase": phrases[files] / matches.total_idf,
        "rare_in_file_name": matches.rare_in_name[files],
        "file_name_in_query": matches.name_in_query[files],
        "whole_file_name": (matches.name_in_query[files] > 0.99).astype(np.float64),
        "query_in_folder": matches.query_in_folder[files],
    }


def _by_meaning(found: Candidates, with_words: bool) -> Signals:
    cosines, known = np.maximum(found.cosines, 0), found.vector_counts > 0
    by_words = relative(found.best(found.bm25))

    def guessed(values: Floats) -> Floats:
        """A file with no vector yet lies between the average and the best, as far as its words match."""
        mean = values[known].mean()
        return values if known.all() else np.where(known, values, mean + (values.max() - mean) * by_words)

    best = guessed(found.best(cosines))
    mean = guessed(found.total(cosines) / np.maximum(found.vector_counts, 1))
    signals = {"chunk_meaning": best, "file_meaning": mean, "opening_meaning": guessed(cosines[found.first])}
    cosines = np.where(found.embedded, cosines, np.repeat(np.where(known, mean, best), found.counts))
    if with_words:
        signals["words_and_meaning"] = found.best(relative(cosines) + relative(found.bm25))
    return {name: relative(values) for name, values in signals.items()}


def of_chunks(found: Candidates) -> Signals:
    """What tells the chunks of one file apart."""
    head = np.zeros(len(found.chunks))
    head[found.first] = ~found.matches.corpus.facts.prose[found.files]
    usual = found.total(found.cosines) / np.maximum(found.vector_counts, 1)
    return {
        "words": found.bm25 / np.repeat(np.maximum(found.best(found.bm25), 1e-9), found.counts),
        "imports": head,
        "meaning": _WIDE * (found.cosines - np.repeat(usual, found.counts)) * found.embedded,
    }


def of_evidence(found: Candidates) -> Signals:
    """Raw values, since a relative one is as high for the best match of gibberish as for any."""
    matches = found.matches
    words = found.bm25 / matches.total_idf
    known = sum(term.idf for term in matches.terms if len(term.chunks)) / matches.total_idf
    fewest, most = _CHUNKS_FITTED
    size = math.log(min(max(len(matches.chunk_bm25), fewest), most) / fewest)
    values = {
        "one": _WIDE,
        "query_length": _length(found),
        "corpus_size": size,
        "words": _WIDE * float(words.max()),
        # A few notes lack most words, so there an unknown one says nothing.
        "unknown_words": (1 - known) * size,
        "meaning": 5 * _WIDE * float(found.cosines.max()),
    }
    return {name: np.array([value]) for name, value in values.items()}


def _length(found: Candidates) -> float:
    return math.log(min(max(len(found.matches.query.words), 1), 3 * _USUAL_WORDS) / _USUAL_WORDS)
