"""Reads which fields of a type are marked as `Shared`, and copies only those out of an answer.

A type is turned once into a function that copies its values. That function leaves out, at every depth, each
field that is not marked or not declared at all.
"""

import functools
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, NotRequired, Required

from whereat.protocol.sharing import SHARED

_Copier = Callable[[Any], Any]


def marks(record: type) -> dict[str, tuple[object, ...]]:
    """Each field of a dataclass or a TypedDict, with what `Annotated` says of it."""
    return {name: _marks(hint) for name, hint in typing.get_type_hints(record, include_extras=True).items()}


def _marks(hint: object) -> tuple[object, ...]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (NotRequired, Required):
        return _marks(arguments[0])
    return arguments[1:] if origin is Annotated else ()


def of(record: type) -> dict[str, object]:
    """The shared fields, with their types."""
    hints = typing.get_type_hints(record)
    return {name: hints[name] for name, said in marks(record).items() if SHARED in said}


def copy(record: type, value: object) -> dict[str, object]:
    shown: dict[str, object] = _record_copier(record)(value)
    return shown


@functools.cache
def _record_copier(record: type) -> _Copier:
    copiers = {name: _copier(hint) for name, hint in of(record).items()}
    nested = {name: copier for name, copier in copiers.items() if copier is not _whole}

    def copy_record(value: dict[str, object]) -> dict[str, object]:
        return {
            name: nested[name](item) if name in nested else item
            for name, item in value.items()
            if name in copiers
        }

    return copy_record


def _copier(hint: Any) -> _Copier:
    if typing.is_typeddict(hint):
        # Looked up on use, since a record may hold records of its own type.
        return lambda value: _record_copier(hint)(value)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    inner = [copier for copier in map(_copier, arguments) if copier is not _whole]
    if not inner:
        return _whole
    if origin is list:
        return lambda items: list(map(inner[0], items))
    if origin is dict:
        return lambda table: {key: inner[0](item) for key, item in table.items()}
    if origin in (typing.Union, types.UnionType) and len(arguments) == 2 and types.NoneType in arguments:
        return lambda value: None if value is None else inner[0](value)
    raise TypeError(
        f"Cannot tell which fields of a {hint} are shared. Declare one record, in a list or a dict."
    )


def _whole(value: object) -> object:
    """For a type with no record inside it."""
    return value
