"""The files of a view that one search may return, and how much each one's role counts against it."""

import numpy as np

from whereat.analysis.roles import Role
from whereat.search.ranking.arrays import Floats
from whereat.search.ranking.paths import PathFacts
from whereat.search.ranking.semantic import Targets
from whereat.store import attributes
from whereat.store.arrays import Ints, Mask
from whereat.store.freezing import frozen
from whereat.store.memo import Lifetime, derived_property
from whereat.store.vectors import Recipe
from whereat.store.view import View

# By role: how much less likely a file is to become a candidate.
_HANDICAPS = np.array([0, 0, 0.25, 0.35, 0.35, 0.35, 0.45], np.float32)
_HANDICAP_IN_COSINE = 0.25


class Corpus(Lifetime):
    """`view` has no filter, so that one moves no score. A `favoured` role does not count against a file."""

    def __init__(self, view: View, allowed: Mask, favoured: frozenset[Role] = frozenset()) -> None:
        super().__init__()
        self.view, self.allowed, self.favoured = view, frozen(allowed), favoured

    @derived_property
    def facts(self) -> PathFacts:
        return self.view.paths.cached(PathFacts)

    @derived_property
    def roles(self) -> Ints:
        """Each file's role, as far as it counts against the file."""
        counted = np.array([Role.SOURCE if role in self.favoured else role for role in Role], np.int8)
        roles: Ints = counted[attributes.as_declared(self.view, self.facts.role)]
        if self.view.about.collection:
            # A note named `history`, or in a folder named `tests`, is as good as any other.
            roles[self.facts.prose] = Role.DOCS
        return roles

    @derived_property
    def about_the_project(self) -> Mask:
        """The files that count as release notes do: agents' instructions, a blog, a licence."""
        return (self.facts.about_the_project > 0) & (not self.view.about.collection)

    @derived_property
    def handicaps(self) -> Floats:
        return _HANDICAPS[self.roles]

    @derived_property
    def worth(self) -> Floats:
        """What a first score is multiplied by: 0 for a file that is not allowed."""
        return self.allowed * (1 - self.handicaps)

    def targets(self, recipe: Recipe) -> Targets:
        table, _ = self.view.vectors(recipe)
        return self.cached_while((table, table.generation), _targets, recipe)


def _targets(corpus: Corpus, recipe: Recipe) -> Targets:
    (table, rows), file = corpus.view.vectors(recipe), corpus.view.chunks.file
    chunks = np.flatnonzero((rows > 0) & corpus.allowed.take(file))
    handicaps = corpus.handicaps.take(file[chunks]) * _HANDICAP_IN_COSINE
    return Targets(table, rows, chunks, rows[chunks].astype(np.intp), handicaps)
