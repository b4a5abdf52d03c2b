"""Ranks commits for some words: BM25 over their messages, paths and names, plus the likeness of meanings.

The counts are those of the revision's own ancestors, so another branch moves no score.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whereat.analysis.terms import terms
from whereat.store.arrays import Ints, Mask
from whereat.store.history import HistoryStore

Scores = NDArray[np.float32]

_MOST_TERMS = 64
# They frame a question, and say nothing of the commit. Other common words are left to their low weight.
_QUESTION_WORDS = frozenset(
    terms("a an and are did do does how i is it of the to was we were what when who why")
)


class Weights(NamedTuple):
    fields: tuple[float, ...] = (1, 0.5, 0.5, 0.7)  # In the order of `Field`.
    saturation: float = 0.8  # BM25's k1.
    length: float = 0.7  # BM25's b.
    meaning: float = 1.5  # Of a cosine, against a commit that has every word of the query.
    least_cosine: float = 0.35  # For a commit that has none of the words.


WEIGHTS = Weights()


def query_terms(query: str) -> list[str]:
    every = list(dict.fromkeys(terms(query)))
    return [term for term in every if term not in _QUESTION_WORDS] or every


def scores(
    store: HistoryStore,
    ancestors: Mask,
    query: Sequence[str],
    cosines: Scores | None,
    weights: Weights = WEIGHTS,
) -> Scores:
    """For each commit. 0 where it does not match."""
    by_words = _by_words(store, ancestors, query, weights)
    if cosines is None or not (has_vector := ancestors & ~np.isnan(cosines)).any():
        return by_words
    # A commit whose vector is still to come is taken to be as near as those that match as well by words.
    matching = has_vector & (by_words > 0)
    if not has_vector[ancestors].all():
        slope, floor = _fitted_line(by_words[matching], cosines[matching])
        cosines = np.where(has_vector, cosines, np.where(by_words > 0, floor + slope * by_words, 0))
    is_match = ancestors & ((by_words > 0) | (cosines >= weights.least_cosine))
    return np.where(is_match, by_words + weights.meaning * np.maximum(cosines, 0), 0).astype(np.float32)


def best_first(scored: Scores, allowed: Mask, count: int) -> Ints:
    """Of equal ones, the later comes first."""
    numbers = np.flatnonzero(allowed & (scored > 0))
    if len(numbers) > count:
        numbers = numbers[scored[numbers] >= np.partition(scored[numbers], -count)[-count]]
    return numbers[np.lexsort((numbers, scored[numbers]))][::-1][:count]


def _by_words(store: HistoryStore, ancestors: Mask, query: Sequence[str], weights: Weights) -> Scores:
    """As a share of what a commit with each word once would get."""
    count, table = len(ancestors), store.table
    lengths, read = table.lengths[:count], ancestors & table.has_words[:count]
    total, own = int(read.sum()), lengths[read]
    usual = own.sum(axis=0) / np.maximum((own > 0).sum(axis=0), 1) + 1e-6
    weighted = []
    for term in query:
        frequency = np.zeros(count, np.float32)
        for field, (numbers, counts) in store.postings(term).items():
            numbers, counts = numbers[numbers < count], counts[numbers < count]
            norms = 1 + weights.length * (lengths[numbers, field] / usual[field] - 1)
            frequency[numbers] += weights.fields[field] * counts / norms
        if len(holders := np.flatnonzero(read & (frequency > 0))):
            rarity = math.log(1 + (total - len(holders) + 0.5) / (len(holders) + 0.5))
            weighted.append((rarity, holders, frequency[holders]))
    # A pasted text has hundreds of words, of which the rarest tell most.
    weighted = sorted(weighted, key=lambda each: -each[0])[:_MOST_TERMS]
    scored = np.zeros(count, np.float32)
    for rarity, holders, frequency in weighted:
        scored[holders] += rarity * frequency * (weights.saturation + 1) / (frequency + weights.saturation)
    return scored / np.float32(sum(rarity for rarity, _, _ in weighted) or 1)


def _fitted_line(x: Scores, y: Scores) -> tuple[float, float]:
    """The slope and the offset, by least squares. The slope is never negative."""
    if not len(x):
        return 0, 0
    slope = max(0.0, float(np.mean((x - x.mean()) * (y - y.mean())) / (x.var() + 1e-6)))
    return min(slope, 1), float(y.mean() - min(slope, 1) * x.mean())
