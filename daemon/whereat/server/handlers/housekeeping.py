"""Methods that free space."""

import os

from whereat.indexing import housekeeping
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import NoParameters
from whereat.protocol.requests.indexes import ForgetRequest
from whereat.server.call import Call
from whereat.server.methods import method


@method("gc")
def collect(call: Call, request: NoParameters) -> dict[str, int]:
    return housekeeping.collect_now(call.library)


@method("forget")
def forget(call: Call, request: ForgetRequest) -> dict[str, object]:
    if not os.path.isabs(request.root):
        raise WhereatError("bad_request", f"{request.root} is not an absolute path.", "Give one.")
    return housekeeping.forget(call.library, request.root)
