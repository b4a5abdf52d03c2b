"""The answer pool's methods. Its modules are imported on use, as most daemons never turn it on."""

from typing import TYPE_CHECKING

import msgspec

from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import NoParameters
from whereat.protocol.requests.pool import (
    WebAnswer,
    WebEntry,
    WebEntryRequest,
    WebExportAnswer,
    WebForgetAnswer,
    WebForgetRequest,
    WebImportAnswer,
    WebImportRequest,
    WebListAnswer,
    WebPageRequest,
    WebRequest,
    WebStatsAnswer,
    WebStatus,
)
from whereat.server.call import Call
from whereat.server.dispatch import handles

if TYPE_CHECKING:
    from whereat.pool.entries import Entry
    from whereat.pool.matching import Encoder


@handles(methods.WEB)
def web(call: Call, request: WebRequest) -> WebAnswer:
    return call.pool.ask(request, _encoder(call))


@handles(methods.WEB_STATUS)
def web_status(call: Call, request: NoParameters) -> WebStatus:
    settings = call.pool.settings()
    return {"enabled": bool(settings.chain), "providers": list(settings.chain), "model": settings.distiller}


@handles(methods.WEB_STATS)
def web_stats(call: Call, request: NoParameters) -> WebStatsAnswer:
    from whereat.pool.statistics import summarise

    return {**web_status(call, request), **summarise(call.pool.store.usage())}


@handles(methods.WEB_LIST)
def web_list(call: Call, request: WebPageRequest) -> WebListAnswer:
    entries, truncated = _page(call, request)
    settings = call.pool.settings()
    results = [entry.to_wire(settings) for entry in call.pool.by_clicks(entries)]
    return {"results": results, "truncated": truncated}


@handles(methods.WEB_ENTRY)
def web_entry(call: Call, request: WebEntryRequest) -> WebEntry:
    if not (entry := call.pool.store.get(request.entry)):
        raise WhereatError("not_found", "The pool has no such entry.", "It may have been refreshed since.")
    return call.pool.by_clicks([entry])[0].to_wire(call.pool.settings())


@handles(methods.WEB_FORGET)
def web_forget(call: Call, request: WebForgetRequest) -> WebForgetAnswer:
    if request.all == bool(request.entries):
        raise WhereatError("bad_request", "Give either `entries` or `all`.", "`web_list` names the entries.")
    return {"forgotten": call.pool.store.forget(None if request.all else request.entries)}


@handles(methods.WEB_EXPORT)
def web_export(call: Call, request: WebPageRequest) -> WebExportAnswer:
    entries, truncated = _page(call, request)
    return {"records": msgspec.to_builtins(entries), "truncated": truncated}


@handles(methods.WEB_IMPORT)
def web_import(call: Call, request: WebImportRequest) -> WebImportAnswer:
    from whereat.pool.entries import imported
    from whereat.pool.matching import embed_missing

    settings, store = call.pool.settings(), call.pool.store
    count = store.put([entry for record in request.records if (entry := imported(record, settings))])
    encoder = _encoder(call)
    while encoder and embed_missing(store, encoder):
        call.check()
    return {"imported": count, "skipped": len(request.records) - count}


def _page(call: Call, request: WebPageRequest) -> tuple[list["Entry"], bool]:
    entries = call.pool.store.entries(request.limit + 1, request.offset)
    return entries[: request.limit], len(entries) > request.limit


def _encoder(call: Call) -> "Encoder | None":
    from whereat.pool.matching import Encoder

    # Asking for the model may start its download, and a pool that is off uses no network.
    model = call.model() if call.pool.settings().chain else None
    return Encoder(model.recipe.model, model.embedder.embed) if model else None
