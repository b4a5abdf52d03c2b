"""`search` and `calibrate`."""

from collections.abc import Mapping

from whereat.protocol import methods
from whereat.protocol.exact_names import set_root
from whereat.protocol.requests.base import ViewRequest
from whereat.protocol.requests.search import CalibrateAnswer, SearchAnswer, SearchHit, SearchRequest
from whereat.search import calibration, engine
from whereat.search.ranked import ViewHit
from whereat.search.ranking.semantic import Model
from whereat.search.selection import Modified
from whereat.server.answers import answer, origin
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.history_search import about_the_past, when_modified


@handles(methods.SEARCH)
def search(call: Call, request: SearchRequest) -> SearchAnswer:
    if of_history := about_the_past(call, request):
        return of_history
    ranks_by_meaning = request.mode in ("auto", "hybrid", "semantic")
    begun = engine.Search(request, query_model(call) if ranks_by_meaning else None, call.check)
    views = call.views(request)
    # By root, since a hit's view is the one before any filter.
    times = {v.about.root: when_modified(call, request, v) for v in views if request.since is not None}
    result = begun.over(views, times)
    return {
        **answer(views, request, (_placed(found, request, times) for found in result.hits)),
        "modes": result.modes,
        "confidence": result.confidence,
        "advice": result.advice,
        "gaps": result.gaps,
        "corrections": result.corrections,
        "suggestions": result.suggestions,
    }


@handles(methods.CALIBRATE)
def calibrate(call: Call, request: ViewRequest) -> CalibrateAnswer:
    _, view = call.indexed(request)
    fitted = calibration.calibrate(view, query_model(call), call.check)
    return {
        **origin(view),
        "version": fitted.version,
        "floor": fitted.floor,
        "kept": fitted.kept,
        "refused": fitted.refused,
        "probes": fitted.probes,
        "chunks": fitted.chunks,
        "vectors": fitted.vectors,
        "model": fitted.model,
    }


def query_model(call: Call) -> Model | None:
    loaded = call.model()
    return loaded and Model(loaded.recipe, loaded.embedder.embed_query, loaded.embedder.knows)


def _placed(found: ViewHit, request: SearchRequest, times: Mapping[str, Modified]) -> SearchHit:
    about, hit = found.view.about, found.hit
    if request.in_ or request.everywhere:
        set_root(hit, about.root)
    when = times.get(about.root, about.modified)
    if (about.collection or request.since is not None) and (modified := when(hit["path"])):
        hit["modified"] = float(modified)
    return hit
