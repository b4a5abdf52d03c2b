"""The answer pool's methods. Its modules are imported on use, as most daemons never turn it on."""

from typing import TYPE_CHECKING

import msgspec

from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import NoParameters
from whereat.protocol.requests.pool import (
    WebAnswer,
    WebEntry,
    WebEntryRequest,
    WebForgetRequest,
    WebImportRequest,
    WebPageRequest,
    WebRequest,
    WebStatus,
)
from whereat.server.call import Call
from whereat.server.methods import method

if TYPE_CHECKING:
    from whereat.pool.entries import Entry
    from whereat.pool.matching import Encoder


@method("web")
def web(call: Call, request: WebRequest) -> WebAnswer:
    return call.pool.ask(request, _encoder(call))


@method("web_status")
def web_status(call: Call, request: NoParameters) -> WebStatus:
    settings = call.pool.settings()
    return {"enabled": bool(settings.chain), "providers": list(settings.chain), "model": settings.distiller}


@method("web_stats")
def web_stats(call: Call, request: NoParameters) -> dict[str, object]:
    from whereat.pool.statistics import summarise

    return {**web_status(call, request), **summarise(call.pool.store.usage())}


@method("web_list")
def web_list(call: Call, request: WebPageRequest) -> dict[str, object]:
    entries, truncated = _page(call, request)
    settings = call.pool.settings()
    results = [entry.to_wire(settings) for entry in call.pool.by_clicks(entries)]
    return {"results": results, "truncated": truncated}


@method("web_entry")
def web_entry(call: Call, request: WebEntryRequest) -> WebEntry:
    if not (entry := call.pool.store.get(request.entry)):
        raise WhereatError("not_found", "The pool has no such entry.", "It may have been refreshed since.")
    return call.pool.by_clicks([entry])[0].to_wire(call.pool.settings())


@method("web_forget")
def web_forget(call: Call, request: WebForgetRequest) -> dict[str, int]:
    if request.all == bool(request.entries):
        raise WhereatError("bad_request", "Give either `entries` or `all`.", "`web_list` names the entries.")
    return {"forgotten": call.pool.store.forget(None if request.all else request.entries)}


@method("web_export")
def web_export(call: Call, request: WebPageRequest) -> dict[str, object]:
    entries, truncated = _page(call, request)
    return {"records": msgspec.to_builtins(entries), "truncated": truncated}


@method("web_import")
def web_import(call: Call, request: WebImportRequest) -> dict[str, int]:
    from whereat.pool.entries import imported
    from whereat.pool.matching import catch_up

    settings, store = call.pool.settings(), call.pool.store
    count = store.put([entry for record in request.records if (entry := imported(record, settings))])
    encoder = _encoder(call)
    while encoder and catch_up(store, encoder):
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
