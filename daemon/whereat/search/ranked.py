"""The ranked part of a search: ranks each view, corrects the spelling, and merges their places into hits."""

import heapq
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from whereat.graph.file_graph import Check
from whereat.graph.importance import importance
from whereat.protocol.requests.search import SearchHit, SearchRequest
from whereat.search import cutoffs, spelling
from whereat.search.anchors.evidence import Anchors
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.folding import Copies
from whereat.search.ranking.matches import Matches
from whereat.search.ranking.places import Place, Places
from whereat.search.ranking.pointing import Pointer
from whereat.search.ranking.query import Query, parse
from whereat.search.ranking.ranker import Method, Ranking
from whereat.search.ranking.semantic import Model, VectorScores
from whereat.store.view import View

_PER_FILE_IN_A_COLLECTION = 3
# Marking costs a scan of each hit for each term, and a hit that is marked all over shows nothing.
_MOST_MARKED = 24

_embedding = ThreadPoolExecutor(4, "query-vector")


class ViewHit(NamedTuple):
    view: View
    hit: SearchHit


class RankedSearch:
    """Make it before asking for the views: the model then runs beside the look for changes."""

    def __init__(self, request: SearchRequest, query: Query, model: Model | None, check: Check) -> None:
        self._request, self._model, self._check = request, model, check
        self.corrections: dict[str, str] = {}
        self.modes: dict[str, None] = {}
        self.trimmed = False
        self._ask(query)

    def _ask(self, query: Query) -> None:
        self.query = query
        # The model, SQLite and `stat` all let go of the interpreter's lock.
        texts = query.embedded if self._model else ()
        self._vectors = [_embedding.submit(self._model.embed, text) for text in texts if self._model]

    def rank(self, corpora: Sequence[Corpus], corrects: bool) -> list[Ranking]:
        measured = [self._measure(corpus) for corpus in corpora]
        is_exact = any(anchors and anchors.settle_it for _, anchors in measured)
        if corrects and not (is_exact or self._request.verbatim):
            knows = self._model.knows if self._model else lambda word: False
            self.corrections = spelling.corrections([matches for matches, _ in measured], knows)
        if self.corrections:
            self._ask(parse(spelling.applied(self.query.whole, self.corrections)))
            measured = [self._measure(corpus) for corpus in corpora]
        return [self._ranking(matches, anchors) for matches, anchors in measured]

    def hits(
        self, rankings: Sequence[Ranking], kinds: Sequence[str], several_roots: bool
    ) -> Iterator[ViewHit]:
        copies, shown = Copies(), set()
        pointers = {ranking: _pointer(ranking) for ranking in rankings}
        for place, ranking in self._places(rankings, kinds):
            self._check()
            view, hit = ranking.view, pointers[ranking].point(place)
            path = os.path.join(view.about.root, hit["path"]) if several_roots else hit["path"]
            size, facts = view.table["size"].item(place.file), ranking.matches.corpus.facts
            is_old_page = bool(facts.superseded[place.file] and facts.prose[place.file])
            if (path, hit["line"]) in shown or copies.fold(
                hit, path, view.identity(place.file), size, is_old_page
            ):
                continue
            shown.add((path, hit["line"]))
            hit["score"] = place.score
            if self._request.explain:
                hit["explain"] = ranking.explain(place.file)
            yield ViewHit(view, hit)

    def _measure(self, corpus: Corpus) -> tuple[Matches, Anchors | None]:
        self._check()
        matches = Matches(corpus, self.query)
        return matches, Anchors(matches) if self._method(corpus).is_anchored else None

    def _method(self, corpus: Corpus) -> Method:
        request = self._request
        has_vectors = self._model is not None and len(corpus.targets(self._model.recipe).chunks) > 0
        return Method(
            by_meaning=has_vectors,
            by_words=request.mode != "semantic" or not has_vectors,
            rrf=request.fusion == "rrf",
            importance=importance(corpus.view, self._check) if request.boost_by_importance else None,
        )

    def _ranking(self, matches: Matches, anchors: Anchors | None) -> Ranking:
        method, vectors = self._method(matches.corpus), []
        if self._model and method.by_meaning:
            targets = matches.corpus.targets(self._model.recipe)
            vectors = [VectorScores(targets, vector.result()) for vector in self._vectors]
            self.modes["semantic"] = None
        if method.by_words:
            self.modes["text"] = None
        return Ranking(matches, anchors, vectors, method)

    def _places(self, rankings: Sequence[Ranking], kinds: Sequence[str]) -> Iterable[tuple[Place, Ranking]]:
        asked, streams = self._request.per_file, []
        for ranking in rankings:
            per_file = asked or (_PER_FILE_IN_A_COLLECTION if ranking.view.about.collection else 1)
            own = Places(ranking, per_file, kinds).best_first(asked or len(self.query.frames) + 1)
            streams.append(zip(own, itertools.repeat(ranking)))
        merged = heapq.merge(*streams, key=lambda each: -each[0].score)
        if self._request.cut == "none":
            return merged
        first = list(itertools.islice(merged, cutoffs.KNEE_WINDOW))
        kept = cutoffs.knee([place.score for place, _ in first])
        self.trimmed = kept < len(first)
        return first[:kept] if self.trimmed else itertools.chain(first, merged)


def _pointer(ranking: Ranking) -> Pointer:
    matches = ranking.matches
    idfs = matches.body.idfs if matches.body else {}
    heaviest = heapq.nlargest(max(_MOST_MARKED - len(matches.head.idfs), 0), idfs, key=idfs.__getitem__)
    return Pointer(ranking.view, {term: idfs[term] for term in heaviest} | matches.head.idfs)
