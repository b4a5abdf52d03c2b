"""Joins each method of `protocol.methods` to the function that answers it."""

import functools
import importlib
import pkgutil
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


@functools.cache
def routes() -> dict[str, Route]:
    for module in pkgutil.iter_modules(handlers.__path__):
        importlib.import_module(f"{handlers.__name__}.{module.name}")
    return _ROUTES


def look_up(name: str) -> Route:
    if route := routes().get(name):
        return route
    hint = f"The methods: {', '.join(sorted(routes()))}."
    raise WhereatError("unknown_method", f"There is no method `{name[:100]}`.", hint)
