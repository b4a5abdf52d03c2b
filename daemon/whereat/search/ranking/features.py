"""The signals of candidate files and of their chunks. docs/ranking.md says what each one measures."""

import math

import numpy as np

from whereat.analysis.roles import Role
from whereat.analysis.terms import NAME_PHRASE, WHOLE_NAME, whole_name
from whereat.search.anchors.anchor import Anchor
from whereat.search.ranking.arrays import Floats, added_up, relative
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.fusion import Signals
from whereat.search.ranking.query import QUALIFIER, Query

# Signals are centred and scaled to about one unit, since the fit holds all weights near 0 alike.
_USUAL_WORDS = 6
_USUAL_TERMS_OF_A_FILE = 900
# Few labelled files are smaller, and a weight says nothing of what it has not seen.
_FEWEST_TERMS_OF_A_FILE = 330
_USUAL_MATCH, _BEST_MATCH = 0.9, 1.5
_WIDE = 4
_MOST_ABOVE_SOURCE = 1.2


def model_name(subject: str, found: Candidates) -> str:
    """A subject such as `chunks` has weights for reports and short queries, with vectors and without."""
    return variant(subject, found.matches.query) + ("" if found.has_vectors else "_by_words")


def variant(subject: str, query: Query) -> str:
    return f"report_{subject}" if query.report else subject


def length_of(query: Query) -> float:
    return math.log(min(max(len(query.words), 1), 3 * _USUAL_WORDS) / _USUAL_WORDS)


def gates(found: Candidates) -> Floats:
    """What a weight may vary with: a row of ones, and whether each file is prose.

    For a short query also its length, its being a name, and how well its words match anywhere.
    """
    matches, query = found.matches, found.matches.query
    rows = np.ones((2 if query.report else 5, len(found.files)))
    rows[1] = matches.corpus.facts.prose[found.files]
    if not query.report:
        matched = min(float(found.bm25.max()) / matches.head.total_idf, _BEST_MATCH)
        rows[2], rows[3], rows[4] = length_of(query), query.is_name, 2 * (matched - _USUAL_MATCH)
    return rows


def of_files(found: Candidates, by_words: bool) -> Signals:
    signals = _by_kind(found)
    if by_words:
        signals |= _by_words(found) | _by_anchors(found) | _by_body(found)
    if found.has_vectors:
        signals |= _by_meaning(found, found.cosines, found.bm25 if by_words else None)
        if found.matches.body:
            body = _by_meaning(found, found.body_cosines, found.body_bm25 if by_words else None)
            signals |= {f"body_{name}": values for name, values in body.items()}
    return signals


def _by_kind(found: Candidates) -> Signals:
    matches, files, query = found.matches, found.files, found.matches.query
    facts, roles = matches.corpus.facts, matches.corpus.roles[files]
    lengths = np.maximum(matches.bm25.file_lengths[files], _FEWEST_TERMS_OF_A_FILE)
    depths, prose = facts.depth[files], facts.prose[files]
    signals = {
        "size": np.log(lengths / _USUAL_TERMS_OF_A_FILE) / _WIDE,
        "no_symbols": matches.corpus.view.table["symbols"][files] == 0,
        "depth": ((depths - depths.sum() / len(files)) / 3).clip(-1, 1),
        "prose": prose,
        "prose_asked_for": prose * query.asks_for_docs,
        "header": facts.header[files],
        "superseded": facts.superseded[files] * (not query.asks_for_old),
        "test": roles == Role.TEST,
        "example": roles == Role.EXAMPLE,
        "project_notes": (roles == Role.RELEASE_NOTES) | matches.corpus.about_the_project[files],
        "data_or_generated": roles >= Role.DATA,
    }
    return dict(zip(signals, np.array(list(signals.values()), np.float64), strict=True))


def _by_words(found: Candidates) -> Signals:
    matches, files = found.matches, found.files
    query, bm25, head = matches.query, matches.bm25, matches.head
    terms = head.terms.values()
    repeats = added_up([t.files for t in terms], [t.repeats for t in terms], len(head.files))
    phrases = bm25.by_file(matches.found[NAME_PHRASE + each] for each in (*query.pairs, *query.phrases))
    return {
        "chunk_words": relative(head.best_chunk[files]),
        "file_words": relative(head.files[files]),
        "opening_words": relative(found.bm25)[found.first],
        "repeated_words": repeats[files] / max(len(terms), 1),
        "code_words": relative(bm25.by_file(matches.found[term] for term in query.code_terms)[files]),
        "defines_name": relative(matches.defines[files]),
        "defines_word": matches.defining(query.words)[files],
        "defines_phrase": phrases[files] / head.total_idf,
        "rare_in_file_name": matches.rare_in_name[files],
        "file_name_in_query": matches.name_in_query[files],
        "whole_file_name": (matches.name_in_query[files] > 0.99).astype(np.float64),
        "query_in_folder": matches.query_in_folder[files],
    }


def _by_anchors(found: Candidates) -> Signals:
    anchors = found.anchors
    assert anchors
    kinds = {
        "frame": anchors.frames,
        "file_named": anchors.paths + anchors.cited,
        "module_named": anchors.modules,
        "message": anchors.messages,
        "copy": anchors.copies,
    }
    nothing = np.zeros(len(found.files))
    return {name: anchors.by_file(kind)[found.files] if kind else nothing for name, kind in kinds.items()}


def _by_body(found: Candidates) -> Signals:
    matches, files = found.matches, found.files
    body, report, facts = matches.body, matches.query.report, matches.corpus.facts
    if not (body and report):
        return {}
    is_source = matches.corpus.roles[files] == Role.SOURCE

    def among_sources(values: Floats) -> Floats:
        """As a share of the best source file's, since a test that quotes the report has far more."""
        best = max(float(values[is_source].max(initial=0)), float(values.max()) / 2, 1e-9)
        return (values / best).clip(0, _MOST_ABOVE_SOURCE)

    terms = body.terms.values()
    repeats = added_up([t.files for t in terms], [t.repeats * t.idf for t in terms], len(body.files))
    return {
        "body_chunk_words": among_sources(body.best_chunk[files]),
        "body_file_words": among_sources(body.files[files]),
        "body_repeated_words": among_sources(repeats[files]),
        "body_in_path": relative(facts.path_terms.scores(report.terms)[files]),
        "head_in_path": relative(facts.path_terms.scores(dict.fromkeys(matches.query.terms, 1))[files]),
        "defines_body_name": np.log1p(
            matches.defining(matches.body_names, matches.body_names.values())[files]
        ),
        "defines_prose_name": np.log1p(
            matches.defining(matches.prose_names, matches.prose_names.values())[files]
        ),
        "defines_member": _defines_members(found),
    }


def _defines_members(found: Candidates) -> Floats:
    """Whether a file defines both names of a `Class.method` that a report has."""
    matches, report = found.matches, found.matches.query.report
    both = np.zeros(len(matches.corpus.allowed))
    for name in report.names if report else ():
        parts = [matches.found.get(WHOLE_NAME + whole_name(part)) for part in QUALIFIER.split(name)[-2:]]
        if len(parts) == 2 and parts[0] and parts[1]:
            files = np.intersect1d(parts[0].files, parts[1].files, assume_unique=True)
            both[files] = np.maximum(both[files], 1 / max(len(files), 1))
    return both[found.files]


def _by_meaning(found: Candidates, cosines: Floats, bm25: Floats | None) -> Signals:
    cosines, known = np.maximum(cosines, 0), found.vector_counts > 0
    by_words = relative(found.best(found.bm25))

    def guessed(values: Floats) -> Floats:
        """A file with no vector yet lies between the average and the best, as far as its words match."""
        mean = values[known].mean()
        return values if known.all() else np.where(known, values, mean + (values.max() - mean) * by_words)

    best = guessed(found.best(cosines))
    mean = guessed(found.total(cosines) / np.maximum(found.vector_counts, 1))
    signals = {"chunk_meaning": best, "file_meaning": mean, "opening_meaning": guessed(cosines[found.first])}
    cosines = np.where(found.embedded, cosines, np.repeat(np.where(known, mean, best), found.counts))
    if bm25 is not None:
        signals["words_and_meaning"] = found.best(relative(cosines) + relative(bm25))
    return {name: relative(values) for name, values in signals.items()}


def of_chunks(found: Candidates) -> Signals:
    """What tells the chunks of one file apart."""
    matches, query = found.matches, found.matches.query

    def within_file(values: Floats) -> Floats:
        best: Floats = np.maximum(found.best(values), 1e-9)
        return values / best.repeat(found.counts)

    def above_usual(cosines: Floats) -> Floats:
        usual = found.total(cosines) / np.maximum(found.vector_counts, 1)
        return _WIDE * (cosines - np.repeat(usual, found.counts)) * found.embedded

    def defining(names: list[str]) -> Floats:
        prominences = matches.bm25.by_chunk(matches.found[name] for name in names)
        return (prominences[found.chunks] > 0).astype(np.float64)

    head = np.zeros(len(found.chunks))
    head[found.first] = ~matches.corpus.facts.prose[found.files]
    names = [WHOLE_NAME + name for name in query.identifiers]
    signals = {
        "words": within_file(found.bm25),
        "imports": head,
        "meaning": above_usual(found.cosines),
        "defines": defining(names + [NAME_PHRASE + each for each in (*query.pairs, *query.phrases)]),
        "anchored": _anchored(found),
    }
    if query.report:
        signals["body_words"] = within_file(found.body_bm25)
        signals["body_meaning"] = above_usual(found.body_cosines)
        signals["defines_body_name"] = defining([WHOLE_NAME + name for name in matches.body_names])
    return signals


def _anchored(found: Candidates) -> Floats:
    """The strongest frame, message or copy in each chunk."""
    chunks, anchors = found.matches.corpus.view.chunks, found.anchors
    strengths = np.zeros(len(found.chunks))
    every: list[Anchor] = (
        [*anchors.frames, *anchors.cited, *anchors.messages, *anchors.copies] if anchors else []
    )
    for file, line, strength in every:
        if (candidate := found.candidate_of(file)) is not None and line:
            own = found.chunks_of(candidate)
            place = own.start + int(chunks.line[found.chunks[own]].searchsorted(line, "right")) - 1
            strengths[place] = max(strengths[place], strength**0.5)
    return strengths
