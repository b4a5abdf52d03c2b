"""`context` and `map`."""

from whereat.protocol import methods
from whereat.protocol.requests.briefing import ContextAnswer, ContextRequest, MapAnswer, MapRequest
from whereat.search import overview
from whereat.search.task_context import TaskContext, cost, cost_of_entry
from whereat.server.answers import answer, origin
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.handlers.search import query_model


@handles(methods.CONTEXT)
def context(call: Call, request: ContextRequest) -> ContextAnswer:
    view = call.view(request)
    gathered = TaskContext(view, request.task, query_model(call), call.check)
    entries, excerpts, truncated = gathered.page(request.offset, request.limit, request.max_tokens)
    return {
        "map": entries,
        "results": excerpts,
        **origin(view),
        "truncated": truncated,
        "tokens": sum(map(cost_of_entry, entries)) + sum(map(cost, excerpts)),
        "confidence": gathered.confidence,
    }


@handles(methods.MAP)
def repository_map(call: Call, request: MapRequest) -> MapAnswer:
    view = call.view(request)
    return {
        **answer(view, request, overview.important_symbols(view, request.offset + request.limit, call.check)),
        "collection": view.about.collection,
        "files": int(view.present.sum()),
        "languages": {name or "other": count for name, count in view.languages().items()},
        "layout": view.cached(overview.layout),
        "entry_points": view.cached(overview.entry_points),
    }
