"""Picks the candidate files of a view for a query, and measures each by every signal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from whereat.analysis.analyze import TYPE
from whereat.analysis.roles import Role
from whereat.analysis.terms import NAME_WORD, WHOLE_NAME, stem
from whereat.search.ranking.arrays import Floats, added_up, leading, relative
from whereat.search.ranking.lexical import Lexicon, Term
from whereat.search.ranking.paths import Names, PathFacts
from whereat.search.ranking.query import Query
from whereat.search.ranking.semantic import Nearness
from whereat.store.arrays import Ints, Mask, runs
from whereat.store.view import View

_BY_WORDS = 40
_BY_MEANING = 24
# By role: how much less likely a file is to become a candidate.
_HANDICAPS = np.array([0, 0, 0.25, 0.35, 0.35, 0.35, 0.45], np.float32)
_HANDICAP_IN_COSINE = 0.25


@dataclass(frozen=True)
class Corpus:
    """The files that a search may return. `view` has no filter, so that one moves no score."""

    view: View
    allowed: Mask
    favoured: frozenset[Role] = frozenset()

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
    def chunk_handicaps(self) -> Floats:
        by_file = np.where(self.allowed, self.handicaps * _HANDICAP_IN_COSINE, np.inf).astype(np.float32)
        return by_file[self.view.chunks.file]


class Matches:
    """What a query's words match, in all files and chunks of a view."""

    def __init__(self, corpus: Corpus, query: Query) -> None:
        self.corpus, self.query = corpus, query
        view, facts = corpus.view, corpus.facts
        self.lexicon = lexicon = view.cached(Lexicon)
        self.terms = [self.term(term) for term in query.terms]
        self.total_idf = sum(term.idf for term in self.terms) or 1.0
        self.name_terms = [self.term(NAME_WORD + term) for term in query.terms]
        self.pairs = [self.term(pair) for pair in query.pairs]
        self.chunk_bm25 = lexicon.by_chunk(self.terms)
        self.chunk_defines = self.defining(query.identifiers)
        start = view.chunks.start
        self.best_chunk = self._best_by_file(self.chunk_bm25, start)
        self.defines = (
            self._best_by_file(self.chunk_defines, start) if query.identifiers else np.zeros(len(start) - 1)
        )
        self.file_bm25 = lexicon.by_file(self.terms)
        self.names_bm25 = lexicon.by_file(self.name_terms)
        self.query_in_name, self.name_in_query = self._in_names(facts.file_names)
        self.query_in_folder = self._in_names(facts.folder_names)[0][facts.folder]

    def term(self, term: str) -> Term:
        return self.lexicon.term(self.corpus.view, term)

    def rough(self) -> Floats:
        """A first score for each file, above 0 for those that are allowed and match at all."""
        worth = self.corpus.allowed * (1 - self.corpus.handicaps)
        parts = relative(self.best_chunk * worth) + relative(self.file_bm25 * worth)
        parts += 0.5 * relative(self.names_bm25 * worth)
        total: Floats = parts + (self.defines + self.query_in_name + 0.3 * self.name_in_query) * worth
        return total

    @staticmethod
    def _best_by_file(by_chunk: Floats, start: Ints) -> Floats:
        best = np.zeros(len(start) - 1)
        if len(by_chunk):
            filled = start[1:] > start[:-1]
            best[filled] = np.maximum.reduceat(by_chunk, start[:-1][filled])
        return best

    def defining(self, names: tuple[str, ...]) -> Floats:
        """For each chunk, how prominently it defines the names; one that many define counts for less."""
        view = self.corpus.view
        found = [view.postings(WHOLE_NAME + name) for name in names]
        weights = [prominence / (TYPE * len(chunks) ** 0.25 or 1) for chunks, prominence in found]
        return added_up([chunks for chunks, _ in found], weights, len(view.chunks.file))

    def _in_names(self, names: Names) -> tuple[Floats, Floats]:
        """For each name, the share of the query that it has, and its own share that the query has."""
        found = [names.matching(word) for word in self.query.words]
        idfs = [self.term(stem(word)).idf for word in self.query.words]
        places, size = [each[0] for each in found], len(names.lengths)
        of_query = added_up(places, [each[1] * idf for each, idf in zip(found, idfs, strict=True)], size)
        of_name = added_up(places, [each[2] for each in found], size) / names.lengths
        return of_query / (sum(idfs) or 1), np.minimum(of_name, 1)


class Candidates:
    """The few dozen files that are worth measuring closely, and their chunks end to end."""

    def __init__(self, matches: Matches, nearness: Nearness | None, rough: Floats) -> None:
        """`rough` is a first score by words for each file, and 0 where words do not make it a candidate."""
        self.matches, self.nearness = matches, nearness
        corpus, chunks = matches.corpus, matches.corpus.view.chunks
        files = leading(rough, _BY_WORDS)
        self.rough = rough
        if nearness:
            near, cosines = nearness.nearest(corpus.chunk_handicaps)
            by_meaning = np.zeros(len(rough), np.float32)
            np.maximum.at(by_meaning, chunks.file[near], cosines - corpus.chunk_handicaps[near] + 1)
            files = np.concatenate([files, leading(by_meaning, max(_BY_MEANING, _BY_WORDS - len(files)))])
            self.rough = rough + by_meaning
        self.files = np.unique(files)
        self.counts = chunks.start[self.files + 1] - chunks.start[self.files]
        self.first = np.cumsum(self.counts) - self.counts
        self.chunks = runs(chunks.start[self.files], self.counts)
        self.bm25 = matches.chunk_bm25[self.chunks]
        self.cosines = nearness.cosines(self.chunks) if nearness else np.zeros(len(self.chunks), np.float32)
        self.embedded = nearness.embedded[self.chunks] if nearness else np.zeros(len(self.chunks), np.bool_)
        self.has_vectors = bool(self.embedded.any())

    def best(self, by_chunk: Floats) -> Floats:
        return np.maximum.reduceat(by_chunk, self.first)

    def total(self, by_chunk: Floats | Mask) -> Floats:
        return np.add.reduceat(by_chunk, self.first, dtype=np.float64)
