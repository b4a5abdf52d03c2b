"""The signals of whether a query has an answer in a corpus at all, and of whether the first hit is it."""

import math

import numpy as np

from whereat.search.ranking.arrays import Floats
from whereat.search.ranking.candidates import Candidates
from whereat.search.ranking.features import length_of
from whereat.search.ranking.fusion import Signals

_CHUNKS_FITTED = 40, 50_000
_WIDE = 4
_WIDEST_LEAD = 8


def of_evidence(found: Candidates) -> Signals:
    """Raw values, since a relative one is as high for the best match of gibberish as for any."""
    matches, head = found.matches, found.matches.head
    known = sum(term.idf for term in head.terms.values() if len(term.chunks)) / head.total_idf
    fewest, most = _CHUNKS_FITTED
    size = math.log(min(max(len(head.chunks), fewest), most) / fewest)
    values = {
        "one": _WIDE,
        "query_length": length_of(matches.query),
        "corpus_size": size,
        "words": _WIDE * float(found.bm25.max()) / head.total_idf,
        # A few notes lack most words, so there an unknown one says nothing.
        "unknown_words": (1 - known) * size,
        "meaning": 5 * _WIDE * float(found.cosines.max()),
    }
    if (report := matches.query.report) and matches.body:
        lacking = sum(not len(matches.found[term].chunks) for term in report.terms)
        values["body_words"] = _WIDE * float(found.body_bm25.max()) / matches.body.total_idf
        values["body_unknown_words"] = size * lacking / max(len(report.terms), 1)
        values["body_meaning"] = 5 * _WIDE * float(found.body_cosines.max())
    return _single(values)


def of_first_hit(totals: Floats, evidence: float) -> Signals:
    """`totals` are the candidates' scores, which are log-odds against each other."""
    best, *others = np.sort(totals)[::-1].tolist()
    lead = best - float(np.logaddexp.reduce(others)) if others else _WIDEST_LEAD
    return _single({"one": _WIDE, "lead": min(lead, _WIDEST_LEAD), "evidence": min(evidence, _WIDEST_LEAD)})


def _single(values: dict[str, float]) -> Signals:
    return {name: np.array([value]) for name, value in values.items()}
