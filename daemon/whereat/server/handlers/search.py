"""`search` and `calibrate`."""

from collections.abc import Mapping, Sequence
from itertools import islice

from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import set_root
from whereat.protocol.requests.base import ViewRequest
from whereat.protocol.requests.search import CalibrateAnswer, SearchAnswer, SearchHit, SearchRequest
from whereat.search import calibration, engine
from whereat.search.library_frames import in_libraries
from whereat.search.ranked import ViewHit
from whereat.search.ranking.semantic import Model
from whereat.search.ranking.traces import Frame
from whereat.search.sections import with_section
from whereat.search.selection import Modified
from whereat.server import libraries
from whereat.server.answers import answer, origin
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.history_search import about_the_past, when_modified
from whereat.server.trusting import may_trust_watcher
from whereat.store.view import View

# A framework's trace has dozens, which would leave no room for the repository's hits.
_MOST_LIBRARY_FRAMES = 3


@handles(methods.SEARCH, takes_drafts=True)
@may_trust_watcher
def search(call: Call, request: SearchRequest) -> SearchAnswer:
    if request.library and (request.mode in ("semantic", "history") or request.since is not None):
        hint = "Leave out `mode` and `since`."
        raise WhereatError("bad_request", "A library has no vectors and no history.", hint)
    if not request.library and (of_history := about_the_past(call, request)):
        return of_history
    ranks_by_meaning = request.mode in ("auto", "hybrid", "semantic") and not request.library
    begun = engine.Search(request, query_model(call) if ranks_by_meaning else None, call.check)
    views = libraries.views(call, request)
    # By root, since a hit's view is the one before any filter.
    times = {v.about.root: when_modified(call, request, v) for v in views if request.since is not None}
    result = begun.over(views, times)
    hits = [_placed(found, request, times) for found in result.hits]
    hits, gaps = _with_library_frames(call, request, views[0], begun.frames, hits)
    return {
        **answer(views, request, hits),
        "modes": result.modes,
        "confidence": result.confidence,
        "advice": result.advice,
        "gaps": result.gaps + gaps,
        "corrections": result.corrections,
        "suggestions": result.suggestions,
    }


def _with_library_frames(
    call: Call, request: SearchRequest, view: View, frames: Sequence[Frame], hits: list[SearchHit]
) -> tuple[list[SearchHit], list[str]]:
    """They come after the repository's own frames. A filter is about its files, and leaves none."""
    is_filtered = view is not view.whole or request.scope == "docs" or request.since is not None
    if (
        not (frames and request.libraries)
        or is_filtered
        or request.library
        or request.in_
        or request.everywhere
    ):
        return hits, []
    installed = libraries.Libraries(call, request, view)
    found = list(islice(in_libraries(installed.view, installed.finder, frames), _MOST_LIBRARY_FRAMES + 1))
    own = next((place for place, hit in enumerate(hits) if "focus" not in hit), len(hits))
    shown = map(installed.placed, found[:_MOST_LIBRARY_FRAMES])
    gap = f"Of the frames in libraries, only the innermost {_MOST_LIBRARY_FRAMES} are shown."
    return [*hits[:own], *shown, *hits[own:]], [gap] if found[_MOST_LIBRARY_FRAMES:] else []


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
    about, hit = found.view.about, with_section(found.view, found.hit)
    if request.in_ or request.everywhere:
        set_root(hit, about.root)
    when = times.get(about.root, about.modified)
    if (about.collection or request.since is not None) and (modified := when(hit["path"])):
        hit["modified"] = float(modified)
    return hit
