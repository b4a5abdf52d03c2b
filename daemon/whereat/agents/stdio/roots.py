"""A session's folders: those of `--root`, or else the client's roots, or else the current one.

A client is asked for its roots before each call. That is done here, on the wire, because the SDK refuses a
whole call over one root that is no `file:` URL. Clients send bare paths, other schemes, errors or nothing.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from urllib.parse import unquote

from whereat.agents.stdio import wire
from whereat.agents.stdio.wire import Message, envelope, part

_QUESTION = "whereat-roots"
_PATIENCE_SECONDS = 3


class Roots:
    def __init__(self, given: Sequence[str], handshake: Callable[[], Message | None]) -> None:
        self._may_ask, self._handshake = not given, handshake
        self._fallback = [os.path.abspath(each) for each in given] or [os.getcwd()]
        self._listed: list[str] = []
        self._questions = 0
        self._deadline = 0.0
        # While a question is open no other is asked. So a client that never answers is waited for once.
        self._answered = threading.Event()
        self._answered.set()

    def current(self) -> list[str]:
        self._answered.wait(max(0, self._deadline - time.monotonic()))
        return self._listed or self._fallback

    def asking(self, messages: Iterable[Message | str]) -> Iterator[Message | str]:
        """The messages, less the talk about roots."""
        for message in messages:
            if isinstance(message, str) or self._passes(message):
                yield message

    def _passes(self, message: Message) -> bool:
        if "method" not in message and str(message.get("id")).startswith(_QUESTION):
            self._take(message.get("result"))
            return False
        if message.get("method") != "tools/call" or "id" not in message:
            return True
        # Since 2026-07-28 a server asks by answering the call, and the client calls again with its answer.
        if part(message, "params", "requestState") == _QUESTION:
            del message["params"]["requestState"]
            self._take(part(message["params"].pop("inputResponses", None), _QUESTION))
        elif self._should_ask(envelope(message, "clientCapabilities")):
            asking = {"inputRequests": {_QUESTION: {"method": "roots/list"}}, "requestState": _QUESTION}
            wire.send(id=message["id"], result={"resultType": "input_required", **asking})
            return False
        elif self._should_ask(part(self._handshake(), "capabilities")):
            self._questions += 1
            wire.send(id=f"{_QUESTION}-{self._questions}", method="roots/list")
        return True

    def _should_ask(self, capabilities: object) -> bool:
        """If so, the question counts as open."""
        if not self._may_ask or part(capabilities, "roots") is None or not self._answered.is_set():
            return False
        self._deadline = time.monotonic() + _PATIENCE_SECONDS
        self._answered.clear()
        return True

    def _take(self, result: object) -> None:
        roots = part(result, "roots")
        uris = [part(each, "uri") or each for each in roots] if isinstance(roots, list) else []
        self._listed = [path for uri in uris if isinstance(uri, str) and (path := _path(uri))]
        self._answered.set()


def _path(uri: str) -> str | None:
    """What a root names on this machine. Not every client escapes its URLs."""
    spellings = [uri]
    if uri.lower().startswith("file:"):
        path = uri[len("file:") :].removeprefix("//localhost").removeprefix("//")
        spellings = [unquote(path, errors="surrogateescape"), path]
    return next((each for each in spellings if os.path.isabs(each) and os.path.exists(each)), None)
