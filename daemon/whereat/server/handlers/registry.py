"""Methods that name repositories and collections."""

import os

from whereat.indexing.registry import Entry
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import with_root
from whereat.protocol.requests.base import NoParameters, ViewRequest
from whereat.protocol.requests.indexes import RegisterRequest, Registration, Registrations, UnregisterRequest
from whereat.protocol.worktrees import real_path
from whereat.server.call import Call
from whereat.server.dispatch import handles


@handles(methods.REGISTER)
def register(call: Call, request: RegisterRequest) -> Registration:
    if not request.collection:
        top = call.library.top(request.root)
    elif os.path.isabs(request.root) and os.path.isdir(request.root):
        top = real_path(request.root)
    else:
        raise WhereatError("not_found", f"{request.root} is not a folder.", "Give a folder's absolute path.")
    call.library.refuse_if_broad(top)
    collection = request.collection or top in call.library.registry.collections()
    entry = Entry(request.name or os.path.basename(top), top, collection)
    call.library.registry.add(entry)
    call.view(ViewRequest(root=top, wait_ms=0))
    return _registration(entry)


@handles(methods.UNREGISTER)
def unregister(call: Call, request: UnregisterRequest) -> Registration:
    entry = call.library.registry.remove(request.name)
    if entry.collection and (root := call.library.roots.get(entry.root)):
        call.library.unload(root)
    return _registration(entry)


@handles(methods.REGISTERED)
def registered(call: Call, request: NoParameters) -> Registrations:
    return {"results": [_registration(entry) for entry in call.library.registry.entries().values()]}


def _registration(entry: Entry) -> Registration:
    return {"name": entry.name, **with_root(entry.root), "collection": entry.collection}
