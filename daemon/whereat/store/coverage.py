"""Which vectors a view should have, within its budget, and which it still lacks."""

from typing import NamedTuple

import numpy as np

from whereat.analysis.roles import role_of
from whereat.store.arrays import Ints, Mask
from whereat.store.paths import PathTable
from whereat.store.vectors import Recipe
from whereat.store.view import View


class Lack(NamedTuple):
    """By file: how many vectors are missing, whether the first is, and whether all chunks are to have one."""

    missing: Ints
    first: Mask
    whole: Mask


def roles(paths: PathTable) -> Ints:
    """Each path's `Role`. Call it through `paths.cached`."""
    return np.fromiter(map(role_of, paths.names), np.int8, len(paths))


def most_useful_first(view: View) -> Ints:
    """Source and docs before tests and generated files, and small files before large ones."""
    return np.lexsort((view.table["chunks"], view.paths.cached(roles)))


def lack(view: View, recipe: Recipe) -> Lack:
    layer = view.layers[0]
    table = layer.catalog.vectors(recipe)
    chunks = view.table["chunks"] * (layer.analyses > 0)
    first = (chunks > 0) & ~table.first_done[layer.analyses]
    whole = view.cached(_within_budget)
    return Lack(np.where(whole, chunks - table.done[layer.analyses], first), first, whole)


def pending_vectors(view: View) -> int:
    view, recipe = view.whole, view.about.recipe
    if recipe is None:
        return 0
    last = view.cached(_last_count)
    generation = view.layers[0].catalog.vectors(recipe).generation
    if (count := last.get(generation)) is None:
        last.clear()
        count = last[generation] = int(lack(view, recipe).missing.sum())
    return count


def _last_count(view: View) -> dict[int, int]:
    return {}


def _within_budget(view: View) -> Mask:
    """Every file gets one vector; the budget is for the others."""
    others = np.maximum(view.table["chunks"] - 1, 0)
    within = np.ones(len(others), np.bool_)
    if others.sum() > view.about.vector_budget:
        order = most_useful_first(view)
        within[order] = np.cumsum(others[order]) <= view.about.vector_budget
    return within
