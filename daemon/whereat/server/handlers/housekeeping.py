"""Methods that free space."""

import os

from whereat.indexing import housekeeping
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import NoParameters
from whereat.protocol.requests.indexes import ForgetAnswer, ForgetRequest, GcAnswer
from whereat.server.call import Call
from whereat.server.dispatch import handles


@handles(methods.GC)
def collect(call: Call, request: NoParameters) -> GcAnswer:
    return housekeeping.collect_now(call.library)


@handles(methods.FORGET)
def forget(call: Call, request: ForgetRequest) -> ForgetAnswer:
    if not os.path.isabs(request.root):
        raise WhereatError("bad_request", f"{request.root} is not an absolute path.", "Give one.")
    return housekeeping.forget(call.library, request.root)
