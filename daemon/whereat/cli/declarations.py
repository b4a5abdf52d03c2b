"""Reads a request's declaration as plain data, in a fraction of the time that importing it takes.

The modules of `protocol.requests` are ordinary dataclasses and TypedDicts, and importing `dataclasses` and
`typing` would add a third to a command's time. So their compiled code is run here in a namespace of its own,
in which those imports give trivial stand-ins. Nothing that is made this way enters `sys.modules`.
"""

from __future__ import annotations

import builtins
import functools
import os
import sys
from importlib.machinery import SourceFileLoader

from whereat import protocol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from whereat.protocol.methods import Method
    from whereat.protocol.requests.base import Metadata

_PACKAGE = "whereat.protocol.requests."


class Choices(tuple[str, ...]):
    """Stands for a `Literal`. In a union, only its own values can be typed."""

    def __class_getitem__(cls, values: tuple[str, ...]) -> Choices:  # type: ignore[override]
        return cls(values)

    def __or__(self, other: object) -> Choices:
        return self


class Field:
    """Stands for `dataclasses.field`."""

    annotation: object

    def __init__(self, default: object, metadata: Metadata) -> None:
        self.default = default
        self.metadata = metadata


class _Transparent:
    """Stands for any other name: a base class, or a wrapper such as `Shared[T]`, which is then `T`."""

    def __class_getitem__(cls, inner: object) -> object:
        return inner

    def __init_subclass__(cls, total: bool = True) -> None:
        pass


class _OtherModule:
    Literal = Choices
    field = Field

    def dataclass(self, **options: bool) -> object:
        return lambda cls: cls

    def __getattr__(self, name: str) -> object:
        # A class each, so that two can be the bases of one.
        return type(name, (_Transparent,), {})


def fields(method: Method[object, object]) -> dict[str, Field]:
    """The parameters that have metadata: the request's own first, and then those that it inherits."""
    declared: dict[str, Field | None] = {}
    for cls in method.request_type(_load).__mro__:
        for name, annotation in getattr(cls, "__annotations__", {}).items():
            if isinstance(field := vars(cls).get(name), Field):
                field.annotation = annotation
            declared.setdefault(name, field if isinstance(field, Field) else None)
    return {name: field for name, field in declared.items() if field}


@functools.cache
def _load(name: str) -> Any:
    path = os.path.join(protocol.__path__[0], "requests", name.removeprefix(_PACKAGE) + ".py")
    module = type(sys)(name)
    vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
    SourceFileLoader(name, path).exec_module(module)
    return module


def _import(name: str, *context: object) -> object:
    return _load(name) if name.startswith(_PACKAGE) else _OtherModule()
