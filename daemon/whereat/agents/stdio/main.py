"""Runs a session: `opening` answers at once, and the SDK takes over at the first call of a tool."""

import contextlib
import functools
import importlib
import itertools
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from typing import Any, cast

from whereat.agents.stdio import wire
from whereat.agents.stdio.opening import REPLAY_ID, Opening
from whereat.agents.stdio.roots import Roots
from whereat.protocol import client
from whereat.protocol.errors import WhereatError


def run(given_roots: Sequence[str] = (), text_only: bool = False) -> None:
    # Agents end a server with SIGINT. Python's own handler would wait for the thread that reads stdin.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The model takes seconds to choose its first tool, and by then all is ready.
    warming = threading.Thread(target=_warm_up, daemon=True)
    opening = Opening(on_listed=functools.cache(warming.start))
    roots = Roots(given_roots, lambda: opening.handshake)
    messages = opening.unanswered(wire.received())
    if (first := next(messages, None)) is None:
        # All is written, and Python cannot end cleanly while a thread is inside an import.
        os._exit(0)
    _serve(roots.asking(itertools.chain([first], messages)), roots, text_only)


_importing = threading.Lock()


def _import_sdk() -> None:
    # Two threads that enter a circle of imports at different places can each see half a module.
    with _importing:
        importlib.import_module("whereat.agents.server")


def _warm_up() -> None:
    _import_sdk()
    with contextlib.suppress(WhereatError, OSError):
        client.connect().close()


def _serve(messages: Iterator[wire.Message | str], roots: Roots, text_only: bool) -> None:
    _import_sdk()
    import anyio
    from mcp.server.stdio import stdio_server

    from whereat.agents.local import LocalAccess
    from whereat.agents.server import build

    # `opening` lists the tools. With the pool off, the daemon refuses a call of the web's.
    server = build(lambda: LocalAccess(roots.current()), with_web=True, text_only=text_only)
    stream = anyio.wrap_file(cast(Any, _Stream(messages)))

    async def serve() -> None:
        async with stdio_server(stream, stream) as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())

    anyio.run(serve)


class _Stream:
    """The SDK's stdin and stdout."""

    def __init__(self, messages: Iterator[wire.Message | str]) -> None:
        self._messages = messages

    def readline(self) -> str:
        message = next(self._messages, "")
        return message if isinstance(message, str) else wire.as_line(message)

    def write(self, line: str) -> None:
        # Inside a string of the message the quotes would be escaped.
        if f'"id":"{REPLAY_ID}"' not in line:
            wire.write(line)

    def flush(self) -> None:
        pass
