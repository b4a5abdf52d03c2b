"""Joins each method of `protocol.methods` to the function that answers it."""

import functools
import importlib
import pkgutil
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.server import handlers
from whereat.server.call import Call

RequestT = TypeVar("RequestT")
AnswerT = TypeVar("AnswerT")
Handler = Callable[[Call, RequestT], AnswerT]


class Route(NamedTuple):
    request: type
    handler: Handler[Any, object]
    takes_drafts: bool


_ROUTES: dict[str, Route] = {}
# The modules that most first requests need, each of which imports more than the one before.
_LIKELIEST = ("indexes", "lookup", "navigation", "search")
# A handler is registered before the rest of its module has run.
_importing = threading.Lock()


def handles(
    method: Method[RequestT, AnswerT], takes_drafts: bool = False
) -> Callable[[Handler[RequestT, AnswerT]], Handler[RequestT, AnswerT]]:
    """Make a function the method's handler. mypy holds it to the types of the method's row.

    One that `takes_drafts` seldom needs more than words and symbols, and does not wait for the rest. If it
    asks for a reference that is not there yet, it runs again after the wait.
    """

    def register(handler: Handler[RequestT, AnswerT]) -> Handler[RequestT, AnswerT]:
        _ROUTES[method] = Route(method.request_type(), handler, takes_drafts)
        return handler

    return register


def routes() -> dict[str, Route]:
    """All of them. Importing their modules takes a fifth of a second."""
    _import_handlers(until=None)
    return _ROUTES


@functools.cache
def look_up(name: str) -> Route:
    """A new daemon's first answer waits for no more imports than it has to."""
    _import_handlers(until=name)
    if route := _ROUTES.get(name):
        return route
    hint = f"The methods: {', '.join(sorted(_ROUTES))}."
    raise WhereatError("unknown_method", f"There is no method `{name[:100]}`.", hint)


def _import_handlers(until: str | None) -> None:
    with _importing:
        for module in (*_LIKELIEST, *(each.name for each in pkgutil.iter_modules(handlers.__path__))):
            if until in _ROUTES:
                break
            importlib.import_module(f"{handlers.__name__}.{module}")
