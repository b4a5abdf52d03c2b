"""What a name can mean, and what an expression can be."""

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


class This(NamedTuple):
    """`self` or `super` in a type: the receiver of the call, which can be of a subtype."""

    type: TypeScope
    is_super: bool


class Function(NamedTuple):
    file: int
    scope: int
    receiver: "Value" = None


class Module(NamedTuple):
    """A module as a file names it. It has no files if it is outside the repository, or only a folder."""

    file: int
    imported: Import


class External(NamedTuple):
    """Something that the repository does not define."""

    origin: str = ""  # Its dotted name, where it has one.
    elements: "Values" = ()
    literal: bool = False


# None is a value of which nothing is known.
Value = TypeScope | This | Function | Module | External | None
Values = tuple[Value, ...]
UNKNOWN: Values = (None,)


class Resolution(NamedTuple):
    """What a name refers to. With no definitions and no values, nothing is known."""

    definitions: tuple[Definition, ...] = ()
    values: Values = ()  # What has no definition: modules, and things outside.
    likely: bool = False  # The definitions are several different things, or a guess.
    complete: bool = True  # It cannot be anything else.
    receivers: Values = ()  # Of a member.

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
    return value.type if isinstance(value, This) else value if isinstance(value, TypeScope) else None
