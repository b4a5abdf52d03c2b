"""Picks the candidate files of a view for a query, and measures each by every signal."""

import os
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from whereat.analysis.analyze import VALUE, prominence
from whereat.analysis.prose import HEADING
from whereat.analysis.roles import Role
from whereat.analysis.terms import NAME_PHRASE, WHOLE_NAME, stem
from whereat.search.ranking.arrays import Floats, added_up, leading, relative
from whereat.search.ranking.lexical import Lexicon
from whereat.search.ranking.paths import PathFacts
from whereat.search.ranking.query import QUALIFIER, Query, within
from whereat.search.ranking.semantic import Nearness, Targets
from whereat.store.arrays import Ints, Mask, runs
from whereat.store.vectors import Recipe
from whereat.store.view import View

_BY_WORDS = 40
_BY_MEANING = 24
_OF_A_VALUE = 0.5
# By role: how much less likely a file is to become a candidate.
_HANDICAPS = np.array([0, 0, 0.25, 0.35, 0.35, 0.35, 0.45], np.float32)
_HANDICAP_IN_COSINE = 0.25


@dataclass(frozen=True)
class Corpus:
    """The files that a search may return. `view` has no filter, so that one moves no score."""

    view: View
    allowed: Mask
    favoured: frozenset[Role] = frozenset()
    _targets: dict[Recipe, Targets] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def facts(self) -> PathFacts:
        return self.view.paths.cached(PathFacts)

    @cached_property
    def roles(self) -> Ints:
        """Each file's role, as far as it counts against the file."""
        counted = np.array([Role.SOURCE if role in self.favoured else role for role in Role], np.int8)
        roles: Ints = counted[self.facts.role]
        if self.view.about.collection:
            # A note named `history`, or in a folder named `tests`, is as good as any other.
            roles[self.facts.prose] = Role.DOCS
        return roles

    @cached_property
    def handicaps(self) -> Floats:
        return _HANDICAPS[self.roles]

    @cached_property
    def worth(self) -> Floats:
        return self.allowed * (1 - self.handicaps)

    def targets(self, recipe: Recipe) -> Targets:
        (table, rows), known = self.view.vectors(recipe), self._targets.get(recipe)
        if not known or known.all_rows is not rows:
            file = self.view.chunks.file
            chunks = np.flatnonzero((rows > 0) & self.allowed.take(file))
            handicaps = self.handicaps.take(file[chunks]) * _HANDICAP_IN_COSINE
            known = self._targets[recipe] = Targets(
                table, rows, chunks, rows[chunks].astype(np.intp), handicaps
            )
        return known


class Matches:
    """What a query's words match, in all files and chunks of a view."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self.corpus = corpus
        self.query = query = within(query, os.path.basename(corpus.view.about.root))
        self.lexicon = lexicon = corpus.view.cached(Lexicon)
        stems = list(map(stem, query.words))
        phrases = [NAME_PHRASE + pair for pair in query.pairs]
        whole_names = [WHOLE_NAME + name for name in (*query.identifiers, *query.words)]
        self.found = found = lexicon.terms(corpus.view, [*query.terms, *stems, *phrases, *whole_names])
        self.terms = [found[term] for term in query.terms]
        self.total_idf = sum(term.idf for term in self.terms) or 1.0
        self.chunk_bm25 = lexicon.by_chunk(self.terms)
        self.best_chunk = lexicon.best_by_file(self.chunk_bm25)
        self.file_bm25 = lexicon.by_file(self.terms)
        self.defines = self.defining(query.identifiers)

        facts = corpus.facts
        names = [facts.file_names.matching(word) for word in query.words]
        files, size = [each.places for each in names], len(corpus.allowed)
        self.rare_in_name = added_up(files, [each.fit / (len(each.fit) or 1) ** 0.5 for each in names], size)
        self.name_in_query = np.minimum(added_up(files, [each.share for each in names], size), 1)

        folders = [facts.folder_names.matching(word) for word in query.words]
        idfs = [found[each].idf for each in stems]
        weights = [each.fit * (idf / sum(idfs)) for each, idf in zip(folders, idfs, strict=True)]
        by_folder = added_up([each.places for each in folders], weights, len(facts.folder_names))
        self.query_in_folder = by_folder[facts.folder]

    def defining(self, names: tuple[str, ...]) -> Floats:
        """For each file, how prominently it defines the names."""
        return self.lexicon.by_file(self.found[WHOLE_NAME + name] for name in names)

    def spelled_out(self) -> Floats:
        """If the query is one name and no plain word: 1 for each file that defines it, less for a value."""
        found = np.zeros(len(self.corpus.allowed))
        name = self.query.names[0] if self.query.is_name and self.query.names else ""
        if name and not (name.isalpha() and name.islower()):
            *qualifiers, last = QUALIFIER.split(name)
            for file, _, symbol, _ in self.corpus.view.symbols_named(last):
                if symbol.kind != HEADING and symbol.container.endswith("".join(qualifiers[-1:])):
                    found[file] = max(found[file], 1 if prominence(symbol) > VALUE else _OF_A_VALUE)
        return found * self.corpus.allowed

    def rough(self) -> Floats:
        """A first score for each file, above 0 for those that are allowed and match at all."""
        worth = self.corpus.worth
        by_names = self.defines + 0.5 * self.rare_in_name + 0.3 * self.name_in_query
        total: Floats = (
            relative(self.best_chunk * worth) + relative(self.file_bm25 * worth) + by_names * worth
        )
        return total


class Candidates:
    """The few dozen files that are worth measuring closely, and their chunks end to end."""

    def __init__(self, matches: Matches, nearness: Nearness | None, rough: Floats) -> None:
        """`rough` is a first score by words for each file, and 0 where words do not make it a candidate."""
        self.matches = matches
        chunks = matches.corpus.view.chunks
        files = leading(rough, _BY_WORDS)
        self.rough = rough
        if nearness:
            by_meaning = np.zeros(len(rough), np.float32)
            np.maximum.at(by_meaning, chunks.file[nearness.chunks], nearness.scores + 1)
            files = np.concatenate([files, leading(by_meaning, max(_BY_MEANING, _BY_WORDS - len(files)))])
            self.rough = rough + by_meaning
        self.files = np.unique(files)
        self.counts = chunks.start[self.files + 1] - chunks.start[self.files]
        self.first = np.cumsum(self.counts) - self.counts
        self.chunks = runs(chunks.start[self.files], self.counts)
        self.bm25 = matches.chunk_bm25[self.chunks]
        self.cosines = (
            nearness.cosines(self.chunks, self.bm25) if nearness else np.zeros(len(self.chunks), np.float32)
        )
        self.embedded = nearness.embedded(self.chunks) if nearness else np.zeros(len(self.chunks), np.bool_)
        self.vector_counts = self.total(self.embedded)
        self.has_vectors = bool(self.embedded.any())

    def best(self, by_chunk: Floats) -> Floats:
        return np.maximum.reduceat(by_chunk, self.first)

    def total(self, by_chunk: Floats | Mask) -> Floats:
        return np.add.reduceat(by_chunk, self.first, dtype=np.float64)
