"""Methods that name repositories and collections."""

import os

import msgspec

from whereat.indexing.registry import Entry
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import NoParameters, ViewRequest
from whereat.protocol.requests.indexes import RegisterRequest, UnregisterRequest
from whereat.server.call import Call
from whereat.server.methods import method


@method("register")
def register(call: Call, request: RegisterRequest) -> dict[str, object]:
    if not request.collection:
        top = call.library.top(request.root)
    elif os.path.isabs(request.root) and os.path.isdir(request.root):
        top = os.path.realpath(request.root)
    else:
        raise WhereatError("not_found", f"{request.root} is not a folder.", "Give a folder's absolute path.")
    call.library.refuse_if_broad(top)
    collection = request.collection or top in call.library.registry.collections()
    entry = Entry(request.name or os.path.basename(top), top, collection)
    call.library.registry.add(entry)
    call.view(ViewRequest(root=top, wait_ms=0))
    return msgspec.structs.asdict(entry)


@method("unregister")
def unregister(call: Call, request: UnregisterRequest) -> dict[str, object]:
    entry = call.library.registry.remove(request.name)
    if entry.collection and (root := call.library.roots.get(entry.root)):
        call.library.unload(root)
    return msgspec.structs.asdict(entry)


@method("registered")
def registered(call: Call, request: NoParameters) -> dict[str, object]:
    return {"results": [msgspec.structs.asdict(entry) for entry in call.library.registry.entries().values()]}
