"""Runs one search over some views: routes it, ranks, merges, cuts, and says how sure it is."""

import heapq
import itertools
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from whereat.graph.file_graph import Check
from whereat.graph.importance import importance
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.search import Advice, SearchHit, SearchRequest
from whereat.search import calibration, cutoffs, exact
from whereat.search.advice import Outcome, advise
from whereat.search.ranking.candidates import Corpus, Matches
from whereat.search.ranking.folding import Copies
from whereat.search.ranking.query import parse
from whereat.search.ranking.ranker import Method, Place, Ranking
from whereat.search.ranking.semantic import Model, Nearness
from whereat.search.routing import Intent, Route, route_of
from whereat.search.selection import corpus_of
from whereat.store.view import View

_PER_FILE_IN_A_COLLECTION = 3
_INTENT_OF_MODE = {"structural": Intent.DEFINITION, "graph": Intent.REFERENCES}
# In a merge, an exact hit that the query did not ask for is worth this much of its file's score.
_UNASKED = {"structural": 0.6, "graph": 0.3}
_UNRANKED_FILE = 0.05
_MOST_NAMES = 3
_DECAY = 0.97

_embedding = ThreadPoolExecutor(4, "query-vector")


class Found(NamedTuple):
    view: View
    hit: SearchHit


@dataclass(frozen=True)
class Result:
    found: list[Found]  # Up to one past the page, so that the caller can tell whether there is more.
    modes: list[str]
    confidence: str
    advice: list[Advice]


class Search:
    """Make it before asking for its views: the model then runs beside the look for changes."""

    def __init__(self, request: SearchRequest, model: Model | None, check: Check) -> None:
        _validate(request)
        self._request, self._check = request, check
        self._model = None if request.mode == "text" else model
        self._query = parse(request.query)
        # The model, SQLite and `stat` all let go of the interpreter's lock.
        self._vector = self._model and _embedding.submit(self._model.embed, self._query.text)
        self._corpora: list[Corpus] = []
        self._wanted = request.offset + request.limit + 1
        self._modes: dict[str, None] = {}
        self._trimmed = False

    def over(self, views: Sequence[View]) -> Result:
        self._corpora = [corpus_of(view, self._request, self._query) for view in views]
        request, route = self._request, self._route()
        hybrid = request.mode == "hybrid" or (request.mode == "auto" and request.quality == "thorough")
        asked = self._follow(route) if route else []
        if route and not hybrid and (asked or request.mode != "auto"):
            return self._result(
                asked, Outcome(hits=len(asked), confidence="high" if asked else "none", exact=True)
            )

        rankings = self._rank()
        abstains = request.cut == "calibrated"
        margins = [
            each.evidence - calibration.floor_of(each.view, self._model, abstains) for each in rankings
        ]
        kept = [each for each, margin in zip(rankings, margins, strict=True) if margin >= 0 or not abstains]
        ranked = self._ranked(kept)
        found = list(itertools.islice(self._merged(asked, ranked, kept) if hybrid else ranked, self._wanted))
        outcome = Outcome(
            hits=len(found),
            confidence="high" if asked else cutoffs.confidence(max(margins)),
            abstained=not found and any(len(each.candidates.files) for each in rankings),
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
        if request.mode not in _INTENT_OF_MODE:
            return None
        target = route.target if route else request.query.strip()
        if " " in target and self._query.names:
            target = self._query.names[0]
        return Route(
            Intent.IMPACT if "/" in target and request.mode == "graph" else _INTENT_OF_MODE[request.mode],
            target,
        )

    def _may_run(self, mode: str) -> bool:
        about_code = mode == "text" or self._request.scope != "docs"
        return about_code and not (mode == "graph" and self._request.language)

    def _follow(self, route: Route) -> list[Found]:
        """The views take turns, so that the first does not fill the page."""
        self._modes[route.mode] = None
        loosely = self._request.mode == "structural"
        streams = []
        for corpus in self._corpora:
            view = corpus.view
            narrowed = (
                view
                if np.array_equal(corpus.allowed, view.table["chunks"] > 0)
                else view.only(corpus.allowed)
            )
            hits = exact.follow(narrowed, route, self._wanted, self._check, loosely)
            streams.append(map(Found, itertools.repeat(view), hits))
        turns = itertools.chain.from_iterable(itertools.zip_longest(*streams))
        return list(itertools.islice(filter(None, turns), self._wanted))

    def _rank(self) -> list[Ranking]:
        request, model, vector = self._request, self._model, self._vector
        rankings = []
        for corpus in self._corpora:
            self._check()
            view, matches = corpus.view, Matches(corpus, self._query)
            targets = corpus.targets(model.recipe) if model else None
            nearness = (
                Nearness(targets, vector.result()) if vector and targets and len(targets.chunks) else None
            )
            method = Method(
                by_words=request.mode != "semantic" or not nearness,
                rrf=request.fusion == "rrf",
                per_file=request.per_file or (_PER_FILE_IN_A_COLLECTION if view.about.collection else 1),
                importance=importance(view, self._check) if request.boost_by_importance else None,
            )
            self._modes |= dict.fromkeys(["semantic"] * bool(nearness) + ["text"] * method.by_words)
            rankings.append(Ranking(matches, nearness, method))
        return rankings

    def _ranked(self, rankings: list[Ranking]) -> Iterator[Found]:
        streams = [zip(ranking.places(), itertools.repeat(ranking)) for ranking in rankings]
        places: Iterable[tuple[Place, Ranking]] = heapq.merge(*streams, key=lambda each: -each[0].score)
        if self._request.cut != "none":
            first = list(itertools.islice(places, cutoffs.KNEE_WINDOW))
            kept = cutoffs.knee([place.score for place, _ in first])
            self._trimmed = kept < len(first)
            places = first[:kept] if self._trimmed else itertools.chain(first, places)
        copies, shown = Copies(), set()
        for place, ranking in places:
            self._check()
            view = ranking.view
            hit = ranking.pointer.point(place.chunk)
            path = os.path.join(view.about.root, hit["path"]) if len(self._corpora) > 1 else hit["path"]
            size = view.table["size"].item(place.file)
            if (path, hit["line"]) in shown or copies.fold(hit, path, view.identity(place.file), size):
                continue
            shown.add((path, hit["line"]))
            hit["score"] = place.score
            if self._request.explain:
                hit["explain"] = ranking.explain(place)
            yield Found(view, hit)

    def _merged(
        self, asked: list[Found], ranked: Iterator[Found], rankings: list[Ranking]
    ) -> Iterator[Found]:
        """What the query asked for leads and gives way slowly. Other exact hits go by their files' scores."""
        scores = {ranking.view: ranking.file_scores() for ranking in rankings}
        best = max((score for by_file in scores.values() for score in by_file.values()), default=1.0)
        exact_hits = [_scored(found, best, place) for place, found in enumerate(asked)]
        for mode in filter(self._may_run, _UNASKED):
            self._modes[mode] = None
            for name in self._query.names[:_MOST_NAMES]:
                for place, found in enumerate(self._follow(Route(_INTENT_OF_MODE[mode], name))):
                    if found.view in scores:
                        file = found.view.paths.slots[found.hit["path"]]
                        of_file = scores[found.view].get(file, _UNRANKED_FILE * best)
                        exact_hits.append(_scored(found, _UNASKED[mode] * of_file, place))
        shown = set()
        for found in heapq.merge(sorted(exact_hits, key=_best_first), ranked, key=_best_first):
            if (where := (found.view, found.hit["path"], found.hit["line"])) not in shown:
                shown.add(where)
                yield found


def _validate(request: SearchRequest) -> None:
    if not request.query.strip():
        raise WhereatError("bad_request", "The query is empty.", "Give a few words, a name or a question.")
    if request.mode == "graph" and request.language:
        raise WhereatError(
            "bad_request",
            "The graph crosses languages, so `mode=graph` takes no `language`.",
            "Leave out `language`, or filter by `path`.",
        )


def _scored(found: Found, score: float, place: int) -> Found:
    found.hit["score"] = score * _DECAY**place
    return found


def _best_first(found: Found) -> float:
    return -found.hit["score"]
