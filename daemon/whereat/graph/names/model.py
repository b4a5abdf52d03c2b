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


class Site(NamedTuple):
    """A name that binds, or with `WHOLE_FILE` a module."""

    file: int
    start: int


class Body(NamedTuple):
    """A type or a namespace. A type's instances are the same value as the type."""

    file: int
    scope: int


class This(NamedTuple):
    """`self` or `super` in a type: the receiver of the call, which can be of a subtype."""

    type: Body
    is_super: bool


class Function(NamedTuple):
    file: int
    scope: int
    receiver: "Value" = None


class Module(NamedTuple):
    """A module as a file names it. It has no files if it is outside the repository, or only a folder."""

    file: int
    imported: Import


class Outside(NamedTuple):
    """Something that the repository does not define."""

    origin: str = ""  # Its dotted name, where it has one.
    elements: "Values" = ()
    literal: bool = False


# None is a value of which nothing is known.
Value = Body | This | Function | Module | Outside | None
Values = tuple[Value, ...]
UNKNOWN: Values = (None,)


class Meaning(NamedTuple):
    """What a name refers to. With no sites and no values, nothing is known."""

    sites: tuple[Site, ...] = ()
    values: Values = ()  # What has no site: modules, and things outside.
    likely: bool = False  # The sites are several different things, or a guess.
    complete: bool = True  # It cannot be anything else.
    receivers: Values = ()  # Of a member.

    @property
    def found(self) -> bool:
        return bool(self.sites or self.values)


NOTHING = Meaning(complete=False)


def either(meanings: list[Meaning]) -> Meaning:
    """A name that has one of several meanings."""
    if len(meanings) <= 1:
        return meanings[0] if meanings else NOTHING
    return Meaning(
        tuple(dict.fromkeys(site for each in meanings for site in each.sites)),
        tuple(dict.fromkeys(value for each in meanings for value in each.values)),
        any(each.likely for each in meanings),
        all(each.complete for each in meanings),
    )


def as_owner(value: Value) -> Body | None:
    """In JavaScript a function can have members too."""
    return Body(value.file, value.scope) if isinstance(value, Function) else type_of(value)


def type_of(value: Value) -> Body | None:
    return value.type if isinstance(value, This) else value if isinstance(value, Body) else None
