"""Which vectors a view should have, within its budget, and which it still lacks.

Every file gets a vector for its first chunk. The budget is for the other chunks, and goes to whole files in
order: by role, then the smaller first.
"""

from typing import NamedTuple

import numpy as np

from whereat.store import roles
from whereat.store.arrays import Ints, Mask
from whereat.store.schema import CHUNK_BITS
from whereat.store.vectors import Recipe
from whereat.store.view import View


class Lack(NamedTuple):
    """By file: how many vectors are missing, whether the first is, and whether all chunks are to have one."""

    missing: Ints
    first: Mask
    whole: Mask


def most_useful_first(view: View) -> Ints:
    return np.argsort(_ranks(view), kind="stable")


def _ranks(view: View) -> Ints:
    """Source and docs before tests and generated files, and small files before large ones."""
    ranks: Ints = roles.of_files(view) * np.int32((1 << CHUNK_BITS) + 1) + view.chunk_counts
    return ranks


def lack(view: View, recipe: Recipe) -> Lack:
    layer = view.layers[0]
    table = layer.catalog.vectors(recipe)
    analyses = layer.analyses.astype(np.intp)
    chunks = view.chunk_counts * (layer.analyses > 0)
    first = (chunks > 0) & ~table.first_done.take(analyses)
    whole = view.cached(_within_budget)
    return Lack(np.where(whole, chunks - table.done.take(analyses), first), first, whole)


def pending_vectors(view: View) -> int:
    view, recipe = view.whole, view.about.recipe
    if recipe is None:
        return 0
    return view.cached_while(view.layers[0].catalog.vectors(recipe).generation, _missing, recipe)


def _missing(view: View, recipe: Recipe) -> int:
    return int(lack(view, recipe).missing.sum())


def _within_budget(view: View) -> Mask:
    """Every file gets one vector; the budget is for the others."""
    others = np.maximum(view.chunk_counts - 1, 0)
    if others.sum() <= view.about.vector_budget:
        return np.ones(len(others), np.bool_)
    # Every save comes here, and a sort would be most of its time in a large tree.
    ranks = _ranks(view)
    over = np.bincount(ranks, others).cumsum() - view.about.vector_budget
    last = over.searchsorted(0, "right")
    within: Mask = ranks < last
    tied = np.flatnonzero(ranks == last)
    within[tied] = others[tied].cumsum() <= others[tied].sum() - over[last]
    return within
