"""Runs one search over some views: routes it, ranks, merges, cuts, and says how sure it is."""

import heapq
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from whereat.graph.importance import importance
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.search import Advice, SearchHit, SearchRequest
from whereat.search import calibration, cutoffs, exact
from whereat.search.advice import Outcome, advise
from whereat.search.ranking.arrays import Floats
from whereat.search.ranking.candidates import Matches
from whereat.search.ranking.folding import Folder
from whereat.search.ranking.pointing import point
from whereat.search.ranking.query import parse
from whereat.search.ranking.ranker import Method, Place, Ranking
from whereat.search.ranking.semantic import Model, Nearness
from whereat.search.routing import Intent, Route, route_of
from whereat.search.selection import corpus_of
from whereat.store.view import View

_PER_FILE_IN_A_COLLECTION = 3
_IMPORTANCE = 0.5
# In a merge, an exact hit that the query did not ask for is worth this much of its file's score.
_UNASKED = {"structural": 0.6, "graph": 0.3}
_UNRANKED_FILE = 0.05
_MOST_NAMES = 3
_DECAY = 0.97


class Found(NamedTuple):
    view: View
    hit: SearchHit


@dataclass(frozen=True)
class Result:
    found: list[Found]  # Up to one past the page, so that the caller can tell whether there is more.
    modes: list[str]
    confidence: str
    advice: list[Advice]


def search(
    views: Sequence[View], request: SearchRequest, model: Model | None, check: exact.Check = lambda: None
) -> Result:
    if not request.query.strip():
        raise WhereatError("bad_request", "The query is empty.", "Give a few words, a name or a question.")
    if request.mode == "graph" and request.language:
        raise WhereatError(
            "bad_request",
            "The graph crosses languages, so `mode=graph` takes no `language`.",
            "Leave out `language`, or filter by `path`.",
        )
    return _Search(views, request, model, check).run()


class _Search:
    def __init__(
        self, views: Sequence[View], request: SearchRequest, model: Model | None, check: exact.Check
    ) -> None:
        self._request, self._check = request, check
        self._model = None if request.mode == "text" else model
        self._query = parse(request.query)
        self._corpora = [corpus_of(view, request, self._query) for view in views]
        self._wanted = request.offset + request.limit + 1
        self._modes: dict[str, None] = {}
        self._trimmed = False

    def run(self) -> Result:
        request = self._request
        hybrid = request.mode == "hybrid" or (request.mode == "auto" and request.quality == "thorough")
        route = self._route()
        if route and not hybrid:
            found = list(itertools.islice(self._follow(route), self._wanted))
            if found or request.mode != "auto":
                return self._result(
                    found, Outcome(hits=len(found), confidence="high" if found else "none", exact=True)
                )
        rankings = self._rank()
        refresh = request.cut == "calibrated"
        floors = [calibration.floor_of(ranking.view, self._model, refresh) for ranking in rankings]
        margins = [ranking.evidence - floor for ranking, floor in zip(rankings, floors, strict=True)]
        kept = [
            ranking for ranking, margin in zip(rankings, margins, strict=True) if margin >= 0 or not refresh
        ]
        stream = self._ranked(kept)
        asked = list(itertools.islice(self._follow(route), self._wanted)) if route and hybrid else []
        if hybrid:
            stream = self._merged(asked, stream, kept)
        found = list(itertools.islice(stream, self._wanted))
        outcome = Outcome(
            hits=len(found),
            confidence="high" if asked else cutoffs.confidence(max(margins, default=-1)),
            exact=False,
            abstained=not found and any(len(ranking.candidates.files) for ranking in rankings),
            trimmed=self._trimmed,
            lacks_vectors="semantic" not in self._modes,
        )
        return self._result(found, outcome)

    def _result(self, found: list[Found], outcome: Outcome) -> Result:
        return Result(found, list(self._modes), outcome.confidence, advise(self._request, outcome))

    def _route(self) -> Route | None:
        request, route = self._request, route_of(self._request.query)
        if request.mode in ("auto", "hybrid"):
            return route if route and self._may_run(route.mode) else None
        if route and route.mode == request.mode:
            return route
        intent = {"structural": Intent.DEFINITION, "graph": Intent.REFERENCES}.get(request.mode)
        target = route.target if route else next(iter(self._query.names), request.query.strip())
        return Route(intent, target) if intent else None

    def _may_run(self, mode: str) -> bool:
        about_code = mode == "text" or self._request.scope != "docs"
        return about_code and not (mode == "graph" and self._request.language)

    def _follow(self, route: Route) -> Iterator[Found]:
        self._modes[route.mode] = None
        loosely = self._request.mode == "structural"
        for corpus in self._corpora:
            view = corpus.view
            narrowed = (
                view
                if np.array_equal(corpus.allowed, view.table["chunks"] > 0)
                else view.only(corpus.allowed)
            )
            for hit in exact.follow(narrowed, route, self._wanted, self._check, loosely):
                yield Found(view, cast(SearchHit, {**hit, "score": 1.0, "mode": route.mode}))

    def _rank(self) -> list[Ranking]:
        request, model = self._request, self._model
        vector = model.embed(self._query.text) if model else None
        rankings = []
        for corpus in self._corpora:
            self._check()
            view = corpus.view
            nearness = Nearness(view, model.recipe, vector) if model and vector is not None else None
            if nearness and not (nearness.embedded & np.isfinite(corpus.chunk_handicaps)).any():
                nearness = None
            method = Method(
                by_words=request.mode != "semantic" or not nearness,
                rrf=request.fusion == "rrf",
                per_file=request.per_file or (_PER_FILE_IN_A_COLLECTION if view.about.collection else 1),
                boosts=self._boosts(view) if request.boost_by_importance else None,
            )
            self._modes |= dict.fromkeys(["semantic"] * bool(nearness) + ["text"] * method.by_words)
            rankings.append(Ranking(Matches(corpus, self._query), nearness, method))
        return rankings

    def _boosts(self, view: View) -> Floats:
        ranks = importance(view, self._check)
        return _IMPORTANCE * np.log1p(ranks * np.count_nonzero(ranks))

    def _ranked(self, rankings: list[Ranking]) -> Iterator[Found]:
        streams = [zip(ranking.places(), itertools.repeat(ranking)) for ranking in rankings]
        places: Iterable[tuple[Place, Ranking]] = heapq.merge(*streams, key=lambda each: -each[0].score)
        if self._request.cut != "none":
            first = list(itertools.islice(places, cutoffs.KNEE_WINDOW))
            kept = cutoffs.knee([place.score for place, _ in first])
            self._trimmed = kept < len(first)
            places = first[:kept] if self._trimmed else itertools.chain(first, places)
        folder, shown = Folder(), set()
        several = len(self._corpora) > 1
        for place, ranking in places:
            self._check()
            view = ranking.view
            hit = point(view, place.chunk, ranking.wanted)
            path = os.path.join(view.about.root, hit["path"]) if several else hit["path"]
            size = view.table["size"].item(place.file)
            if (path, hit["line"]) in shown or folder.folds(hit, path, view.identity(place.file), size):
                continue
            shown.add((path, hit["line"]))
            hit["score"] = float(f"{place.score:.6g}")
            if self._request.explain:
                hit["explain"] = ranking.explain(place)
            yield Found(view, hit)

    def _merged(
        self, asked: list[Found], ranked: Iterator[Found], rankings: list[Ranking]
    ) -> Iterator[Found]:
        """All four modes by relevance: what the query asked for first, and other exact hits by their files."""
        scores = {ranking.view: ranking.file_scores() for ranking in rankings}
        exact_hits = [(_DECAY**place, found) for place, found in enumerate(asked)]
        for intent in (Intent.DEFINITION, Intent.REFERENCES):
            if not self._may_run(mode := Route(intent, "").mode):
                continue
            self._modes[mode] = None
            for name in self._query.names[:_MOST_NAMES]:
                hits = itertools.islice(self._follow(Route(intent, name)), self._wanted)
                for place, (view, hit) in enumerate(found for found in hits if found.view in scores):
                    of_file = scores[view].get(view.paths.slots[hit["path"]], _UNRANKED_FILE)
                    exact_hits.append((_UNASKED[mode] * of_file * _DECAY**place, Found(view, hit)))
        # Rank fusion's scores are on a scale of their own.
        scale = max((max(each.values(), default=0) for each in scores.values()), default=0) or 1
        for worth, found in exact_hits[: len(asked)]:
            found.hit["score"] = min(1.0, scale * 1.05) * worth
        for worth, found in exact_hits[len(asked) :]:
            found.hit["score"] = worth
        by_score = sorted((found for _, found in exact_hits), key=_worst_last)
        shown = set()
        for found in heapq.merge(by_score, ranked, key=_worst_last):
            if (place := (found.view, found.hit["path"], found.hit["line"])) not in shown:
                shown.add(place)
                yield found


def _worst_last(found: Found) -> float:
    return -found.hit["score"]
