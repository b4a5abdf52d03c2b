"""The two kinds of answer that resolution deals in.

A `Resolution` says which definitions a name refers to. A `Value` says what an expression is, as far as
finding its members needs: mostly a type of the repository, or something external that may hold such types.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from whereat.analysis.model import Import

WHOLE_FILE = -1


class Certainty(IntEnum):
    NAME_ONLY = 0
    LIKELY = 1
    RESOLVED = 2

    def __str__(self) -> str:
        return self.name.lower()


class Definition(NamedTuple):
    """A name that binds, or with `WHOLE_FILE` a module."""

    file: int
    start: int


class TypeScope(NamedTuple):
    """A type or a namespace. A type's instances are the same value as the type."""

    file: int
    scope: int


class Instance(NamedTuple):
    """A generic type with its arguments, as in `Shelf<Kiln>`."""

    type: TypeScope
    arguments: tuple["Values", ...]


class TypeVariable(NamedTuple):
    """A type parameter that nothing has been put in the place of yet."""

    definition: Definition


class Parts(NamedTuple):
    """A tuple, or the several results of a function."""

    parts: tuple["Values", ...]


class This(NamedTuple):
    """`self` or `super` in a type: the receiver of the call, which can be of a subtype."""

    type: TypeScope
    is_super: bool


class Function(NamedTuple):
    file: int
    scope: int
    receiver: "Value" = None
    substitution: "Substitution" = ()


class Module(NamedTuple):
    """A module as a file names it. It has no files if it is outside the repository, or only a folder."""

    file: int
    imported: Import


class External(NamedTuple):
    """Something that the repository does not define."""

    origin: str = ""  # Its dotted name, where it has one.
    arguments: tuple["Values", ...] = ()  # Of a generic type. The last is what a collection holds.
    literal: bool = False
    is_member: bool = False  # Got from another external value, so `origin` is not the name of its type.

    @property
    def elements(self) -> "Values":
        return tuple(filter(None, self.arguments[-1])) if self.arguments else ()


# None is a value of which nothing is known.
Value = TypeScope | Instance | TypeVariable | Parts | This | Function | Module | External | None
Values = tuple[Value, ...]
UNKNOWN: Values = (None,)
Substitution = tuple[tuple[TypeVariable, Values], ...]
ARRAY = "[]"  # The origin of a built-in collection that has no name.
TOP = External("Object")  # The type of all values, whatever the language calls it.
# More values than this say as little as an unknown one.
MAX_VALUES = 48


def union(some: Iterable[Values]) -> Values:
    """Never empty."""
    values = tuple(dict.fromkeys(value for values in some for value in values))
    return (*values[:MAX_VALUES], None) if len(values) > MAX_VALUES else values or UNKNOWN


def collection_of(items: Values) -> Values:
    """One of whatever type."""
    return (External(ARRAY, (items,), is_member=True),)


def array_of(items: Values) -> Values:
    return (External(ARRAY, (items,)),)


class Resolution(NamedTuple):
    """What a name refers to. With no definitions and no values, nothing is known."""

    definitions: tuple[Definition, ...] = ()
    values: Values = ()  # What has no definition: modules, and things outside.
    likely: bool = False  # The definitions are several different things, or a guess.
    complete: bool = True  # It cannot be anything else.
    receivers: Values = ()  # Of a member.
    candidates: tuple[Definition, ...] = ()  # What it may call besides: the constructors that it could mean.

    @property
    def found(self) -> bool:
        return bool(self.definitions or self.values)


UNRESOLVED = Resolution(complete=False)


def merge(resolutions: list[Resolution]) -> Resolution:
    """A name that has one of several resolutions."""
    if len(resolutions) <= 1:
        return resolutions[0] if resolutions else UNRESOLVED
    return Resolution(
        tuple(dict.fromkeys(definition for each in resolutions for definition in each.definitions)),
        tuple(dict.fromkeys(value for each in resolutions for value in each.values)),
        any(each.likely for each in resolutions),
        all(each.complete for each in resolutions),
    )


def as_owner(value: Value) -> TypeScope | None:
    """In JavaScript a function can have members too."""
    return TypeScope(value.file, value.scope) if isinstance(value, Function) else type_of(value)


def type_of(value: Value) -> TypeScope | None:
    if isinstance(value, This | Instance):
        return value.type
    return value if isinstance(value, TypeScope) else None
