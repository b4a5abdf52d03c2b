"""Which vectors a view should have, within its budget, and which it still lacks.

Every file gets a vector for its first chunk. The budget is for the other chunks, and goes to whole files in
order: by role, then the smaller first. An index notes the last view that lacked none, so that after a restart
an answer can say so before the vectors are read.
"""

import hashlib
from typing import NamedTuple

import numpy as np

from whereat.store import roles
from whereat.store.arrays import Ints, Mask
from whereat.store.schema import CHUNK_BITS
from whereat.store.vectors import Recipe
from whereat.store.view import View

_NOTE = "covered"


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
    whole = view.carried(_budgeted).whole
    return Lack(np.where(whole, chunks - table.done.take(analyses), first), first, whole)


def pending_vectors(view: View) -> int:
    view, recipe = view.whole, view.about.recipe
    if recipe is None:
        return 0
    return view.cached_while(view.layers[0].catalog.vectors(recipe).generation, _missing, recipe)


def pending_vectors_to_report(view: View) -> int:
    """As `pending_vectors`, but it takes the index's note for it while no vector has been read."""
    view, recipe = view.whole, view.about.recipe
    is_unread = not view.layers[0].catalog.has_read_vectors
    if recipe and is_unread and view.about.notes.get(_NOTE) == _digest(view, recipe):
        return 0
    return pending_vectors(view)


def keep(view: View, recipe: Recipe, lacking: Lack) -> None:
    if not view.about.pending_files:
        view.keep_note(_NOTE, b"" if lacking.missing.any() else _digest(view, recipe))


def _digest(view: View, recipe: Recipe) -> bytes:
    """Of all that decides which vectors a view should have."""
    wanted = view.layers[0].analyses.tobytes() + view.carried(_budgeted).whole.tobytes()
    return hashlib.sha256(recipe.name.encode() + wanted).digest()


def _missing(view: View, recipe: Recipe) -> int:
    return int(lack(view, recipe).missing.sum())


class _Budgeted(NamedTuple):
    budget: int
    chunk_counts: Ints
    whole: Mask


def _budgeted(view: View, earlier: _Budgeted | None) -> _Budgeted:
    """Most saves leave a file with as many chunks as it had."""
    budget, counts = view.about.vector_budget, view.chunk_counts
    if earlier and earlier.budget == budget and np.array_equal(earlier.chunk_counts, counts):
        return earlier
    return _Budgeted(budget, counts, _within_budget(view))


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
