"""Requests about one symbol, given by its name or by a place that names it."""

from dataclasses import dataclass, field
from typing import Literal, NotRequired

from whereat.protocol.requests.base import MAX_QUERY_LENGTH, ViewRequest, between
from whereat.protocol.results import Answer, Hit, SymbolHit

CertaintyName = Literal["resolved", "likely", "name_only"]
Direction = Literal["callers", "callees", "supertypes", "subtypes", "implementations"]


@dataclass(frozen=True, kw_only=True)
class DefinitionRequest(ViewRequest):
    """Takes `name`, or `path`, `line` and `column`."""

    name: str | None = field(default=None, metadata={"longest": MAX_QUERY_LENGTH})
    path: str | None = None
    line: int | None = between(1, 2**31, None)
    column: int | None = between(1, 2**31, None)


@dataclass(frozen=True, kw_only=True)
class ReferencesRequest(DefinitionRequest):
    include_definition: bool = False
    min_certainty: CertaintyName = "likely"


@dataclass(frozen=True, kw_only=True)
class HierarchyRequest(DefinitionRequest):
    direction: Direction = "callers"
    min_certainty: CertaintyName = "likely"


class ReferenceHit(Hit):
    """`container` is the symbol around the reference."""

    role: Literal["call", "import", "inherit", "use", "definition"]


class NavigationAnswer(Answer):
    suggestions: list[str]  # Near names, best first, if `name` names nothing.


class ReferencesAnswer(NavigationAnswer):
    total: int  # Over all pages.
    less_certain: int  # How many more a `min_certainty` of `name_only` would give.


class HierarchyHit(SymbolHit):
    sites: NotRequired[list[ReferenceHit]]
