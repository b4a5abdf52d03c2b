"""`trust_watcher`: answers without comparing the whole tree, for searches that are made as one types.

Without inotify, the proof that nothing has changed is a `stat` of every file. A trusting request takes the
watcher's silence for it, and checks only the files of its hits. So no hit is stale, but one may be missing.
"""

import functools
from typing import TypeVar, cast

from whereat.protocol.requests.base import AsYouTypeRequest
from whereat.protocol.results import Answer, Hit, Page
from whereat.server.call import Call
from whereat.server.dispatch import Handler

RequestT = TypeVar("RequestT", bound=AsYouTypeRequest)
AnswerT = TypeVar("AnswerT", bound=Page)


def may_trust_watcher(handler: Handler[RequestT, AnswerT]) -> Handler[RequestT, AnswerT]:
    """If a hit's file turns out to have changed, the handler runs again with the full check."""

    @functools.wraps(handler)
    def trusting(call: Call, request: RequestT) -> AnswerT:
        call.trusts_watcher, call.unchecked = request.trust_watcher, {}
        answer = handler(call, request)
        if not call.unchecked:
            return answer
        if _has_stale_hit(call, cast(Answer[Hit], answer)):
            call.trusts_watcher = False
            return handler(call, request)
        answer["unchecked"] = True
        return answer

    return trusting


def _has_stale_hit(call: Call, answer: Answer[Hit]) -> bool:
    for hit in answer["results"]:
        tree = call.unchecked.get(hit.get("root") or answer["root"] or "")
        # A buffer that was never saved has no file to compare.
        if tree and hit["path"] in tree.listed and tree.has_changed([hit["path"]]):
            return True
    return False
