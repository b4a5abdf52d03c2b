"""The one table of methods and their request types, which drives dispatch and validation."""

import functools
import importlib
import pkgutil
import typing
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from whereat.protocol.errors import WhereatError
from whereat.server import handlers

Handler = TypeVar("Handler", bound=Callable[[Any, Any], object])


class Method(NamedTuple):
    request: type
    handler: Callable[[Any, Any], object]


_METHODS: dict[str, Method] = {}


def method(name: str) -> Callable[[Handler], Handler]:
    """Enter `handler(call, request)` in the table. The annotation of `request` is its parameters."""

    def enter(handler: Handler) -> Handler:
        _METHODS[name] = Method(typing.get_type_hints(handler)["request"], handler)
        return handler

    return enter


@functools.cache
def table() -> dict[str, Method]:
    for module in pkgutil.iter_modules(handlers.__path__):
        importlib.import_module(f"{handlers.__name__}.{module.name}")
    return _METHODS


def look_up(name: str) -> Method:
    if found := table().get(name):
        return found
    raise WhereatError(
        "unknown_method", f"There is no method `{name[:100]}`.", f"The methods: {', '.join(sorted(table()))}."
    )
