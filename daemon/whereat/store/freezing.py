"""Makes a value read-only before threads share it, so that a write fails loudly and changes no answer.

An array becomes a read-only view of itself, a list a tuple, a set a frozenset and a dict a `FrozenDict`.
Tuples and dataclasses are frozen part by part, and so is the published object itself. Its private attributes
stay as they are: it may fill them on first use, with what follows from the object alone.
"""

from typing import Any, NoReturn, TypeVar

import numpy as np

T = TypeVar("T")
V = TypeVar("V")


class FrozenDict(dict[T, V]):
    """Unlike a mapping proxy it is a dict to the encoders, so a cached hit can go into an answer."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("a shared mapping is read-only")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse


class SelfFreezing:
    """A value that freezes its own parts, and refers to others that are not its to freeze."""


_PLAIN = frozenset({str, bytes, int, float, bool, frozenset, FrozenDict, type(None)})


def frozen(value: T) -> T:
    is_object = hasattr(value, "__dict__") and not isinstance(value, (tuple, dict, SelfFreezing))
    result: T = _with_frozen_attributes(value) if is_object else _frozen_part(value)
    return result


def _frozen_part(value: Any) -> Any:
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is np.ndarray:
        if value.flags.writeable:
            # A view, since the array may be one that the store's writer goes on filling.
            value = value.view()
            value.setflags(write=False)
        return value
    if kind is list:
        # A list holds things of one kind, so its first item tells whether any has to be frozen.
        return tuple(value if not value or _is_flat(value[0]) else map(_frozen_part, value))
    if isinstance(value, tuple):
        return value if _is_flat(value) else tuple.__new__(kind, map(_frozen_part, value))
    if isinstance(value, dict):
        return FrozenDict(zip(value, _frozen_part(list(value.values())), strict=True))
    if kind is set:
        return frozenset(value)
    is_dataclass = hasattr(kind, "__dataclass_fields__") and hasattr(value, "__dict__")
    return _with_frozen_attributes(value) if is_dataclass else value


def _is_flat(value: object) -> bool:
    return type(value) in _PLAIN or (isinstance(value, tuple) and _PLAIN.issuperset(map(type, value)))


def _with_frozen_attributes(value: Any) -> Any:
    attributes = value.__dict__
    for name, part in tuple(attributes.items()):
        if name[0] != "_" and type(part) not in _PLAIN:
            attributes[name] = _frozen_part(part)
    return value
