"""Runs one search over some views: routes it, ranks, merges, cuts, and says how sure it is."""

import heapq
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from whereat.graph.file_graph import Check
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.search import Advice, SearchRequest
from whereat.search import calibration, cutoffs, exact
from whereat.search.advice import Outcome, advise
from whereat.search.anchors.evidence import Anchors
from whereat.search.operators import Operators, split_operators
from whereat.search.ranked import RankedSearch, ViewHit
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.query import parse
from whereat.search.ranking.ranker import Ranking
from whereat.search.ranking.semantic import Model
from whereat.search.ranking.traces import Frame
from whereat.search.routing import Intent, Route, route_of
from whereat.search.selection import Modified, corpus_of
from whereat.search.suggestions import MOST_SUGGESTIONS, near_targets
from whereat.store.view import View

_INTENT_OF_MODE = {"structural": Intent.DEFINITION, "graph": Intent.REFERENCES}
# In a merge, an exact hit that the query did not ask for is worth this much of its file's score.
_UNASKED = {"structural": 0.6, "graph": 0.3}
_UNRANKED_FILE = 0.05
_MOST_NAMES = 3
_DECAY = 0.97
# A text that is longer than this is no name or path.
_LONGEST_TARGET = 300


@dataclass(frozen=True)
class Result:
    hits: list[ViewHit]  # Up to one past the page, so that the caller can tell whether there is more.
    modes: list[str]
    confidence: str
    advice: list[Advice]
    corrections: dict[str, str]
    suggestions: list[str]
    gaps: list[str]
    anchors: Anchors | None = None  # Those in the view of the first hit, if it was ranked.


class Search:
    """Make it before asking for its views: the model then runs beside the look for changes."""

    def __init__(self, request: SearchRequest, model: Model | None, check: Check) -> None:
        _validate(request)
        self._request, self._check = request, check
        self._model = None if request.mode == "text" else model
        self._text, self._operators = (
            (request.query, Operators()) if request.verbatim else split_operators(request.query)
        )
        self._query = parse(self._text)
        self._ranked = RankedSearch(request, self._query, self._model, check)
        self._corpora: list[Corpus] = []
        self._wanted = request.offset + request.limit + 1
        self._modes: dict[str, None] = {}
        self._gaps: list[str] = []

    @property
    def frames(self) -> Sequence[Frame]:
        """Those of a pasted trace, innermost first."""
        return self._query.frames

    def over(self, views: Sequence[View], times: Mapping[str, Modified] | None = None) -> Result:
        """For `since`, `times` tells for each root when its files were modified."""
        self._corpora = [
            corpus_of(view, self._request, self._query, self._operators, (times or {}).get(view.about.root))
            for view in views
        ]
        request, route = self._request, self._route()
        hybrid = request.mode == "hybrid" or (request.mode == "auto" and request.quality == "thorough")
        asked = self._follow(route, self._gaps) if route else []
        if route and (not self._text or (not hybrid and (asked or request.mode != "auto"))):
            outcome = Outcome(hits=len(asked), confidence="high" if asked else "none", exact=True)
            return self._result(asked, outcome, None if asked else route)

        # Whoever asked for an exact answer gets suggestions, and no correction.
        rankings = self._ranked.rank(self._corpora, corrects=not route)
        self._modes |= self._ranked.modes
        abstains = request.cut == "calibrated"
        margins = {
            each: each.evidence - calibration.floor_of(each.view, self._model, abstains) for each in rankings
        }
        kept = [each for each in rankings if margins[each] >= 0 or not abstains]
        ranked = self._ranked.hits(kept, self._operators.kinds, len(views) > 1)
        hits = list(itertools.islice(self._merged(asked, ranked, kept) if hybrid else ranked, self._wanted))
        leader = next((each for each in kept if hits and each.view is hits[0].view), None)
        confidence = cutoffs.confidence(max(margins.values()), leader.first_is_right) if leader else "none"
        outcome = Outcome(
            hits=len(hits),
            # Ranked hits are not what an exact question asked for.
            confidence="high" if asked else "low" if route and confidence == "high" else confidence,
            abstained=not hits and len(kept) < len(rankings) and any(len(each.scores) for each in rankings),
            trimmed=self._ranked.trimmed,
            lacks_vectors="semantic" not in self._modes,
            corrections=self._ranked.corrections,
        )
        return replace(
            self._result(hits, outcome, None if asked else route), anchors=leader.anchors if leader else None
        )

    def _result(self, hits: list[ViewHit], outcome: Outcome, unanswered: Route | None) -> Result:
        near = self._near_names(unanswered.target) if unanswered and unanswered.mode != "text" else []
        advice = advise(self._request, replace(outcome, operators=self._operators, text=self._text))
        return Result(
            hits,
            list(self._modes),
            outcome.confidence,
            advice,
            outcome.corrections,
            near,
            list(dict.fromkeys(self._gaps)),
        )

    def _near_names(self, target: str) -> list[str]:
        """None for a name that exists, but has no uses."""
        names = [
            name for each in self._corpora if target for name in near_targets(each.view, target, self._check)
        ]
        return [] if target in names else list(dict.fromkeys(names))[:MOST_SUGGESTIONS]

    def _route(self) -> Route | None:
        request, route = self._request, route_of(self._text)
        if not self._text:
            return Route(Intent.LISTING, "")
        if request.mode in ("auto", "hybrid"):
            return route if route and self._may_run(route.mode) else None
        if route and route.mode == request.mode:
            return route
        if request.mode not in _INTENT_OF_MODE:
            return None
        target = route.target if route else self._text.strip()[:_LONGEST_TARGET]
        if len(target.split()) > 1 and self._query.names:
            target = self._query.names[0]
        return Route(
            Intent.IMPACT if "/" in target and request.mode == "graph" else _INTENT_OF_MODE[request.mode],
            target,
        )

    def _may_run(self, mode: str) -> bool:
        about_code = mode == "text" or self._request.scope != "docs"
        return about_code and not (mode == "graph" and self._request.language)

    def _follow(self, route: Route, gaps: list[str]) -> list[ViewHit]:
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
            hits = exact.follow(
                narrowed, route, self._wanted, self._check, self._operators.kinds, loosely, gaps
            )
            streams.append(map(ViewHit, itertools.repeat(view), hits))
        turns = itertools.chain.from_iterable(itertools.zip_longest(*streams))
        return list(itertools.islice(filter(None, turns), self._wanted))

    def _merged(
        self, asked: list[ViewHit], ranked: Iterator[ViewHit], rankings: list[Ranking]
    ) -> Iterator[ViewHit]:
        """What the query asked for leads and gives way slowly. Other exact hits go by their files' scores."""
        scores = {ranking.view: ranking.file_scores() for ranking in rankings}
        best = max((score for by_file in scores.values() for score in by_file.values()), default=1.0)
        exact_hits = [_scored(found, best, place) for place, found in enumerate(asked)]
        for mode in filter(self._may_run, _UNASKED):
            self._modes[mode] = None
            for name in self._ranked.query.names[:_MOST_NAMES]:
                for place, found in enumerate(self._follow(Route(_INTENT_OF_MODE[mode], name), [])):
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


def _scored(found: ViewHit, score: float, place: int) -> ViewHit:
    found.hit["score"] = score * _DECAY**place
    return found


def _best_first(found: ViewHit) -> float:
    return -found.hit["score"]
