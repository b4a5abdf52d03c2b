"""The methods about one symbol, given by its name or by a place that names it."""

from dataclasses import dataclass
from typing import Literal, NotRequired

from whereat.protocol.requests.base import (
    LibrariesRequest,
    LibraryRequest,
    ViewRequest,
    between,
    parameter,
    query_text,
)
from whereat.protocol.results import Hit, Page, SymbolHit
from whereat.protocol.sharing import Local, Shared

CertaintyName = Literal["resolved", "likely", "name_only"]
Direction = Literal["callers", "callees", "supertypes", "subtypes", "implementations", "overrides"]

_MIN_CERTAINTY = "the weakest evidence to accept (default: {default})"


@dataclass(frozen=True, kw_only=True)
class TargetRequest(ViewRequest):
    """Takes `name`, or `path`, `line` and `column`."""

    name: Shared[str | None] = query_text(None)
    path: Shared[str | None] = parameter(None, holds="path")
    line: Shared[int | None] = between(1, 2**31, None)
    column: Shared[int | None] = between(1, 2**31, None)


@dataclass(frozen=True, kw_only=True)
class DefinitionRequest(TargetRequest, LibraryRequest, LibrariesRequest):
    pass


class NavigationAnswer(Page):
    suggestions: Shared[list[str]]  # Near names, best first, if `name` names nothing.
    target_certainty: Shared[CertaintyName]  # How sure it is that the place means what the answer is about.
    not_installed: NotRequired[Local[str]]  # With `libraries`: the absent package that the name is from.


class DefinitionAnswer(NavigationAnswer):
    results: Shared[list[SymbolHit]]


@dataclass(frozen=True, kw_only=True)
class ReferencesRequest(DefinitionRequest):
    include_definition: Shared[bool] = parameter(False, help="list the definition too")
    min_certainty: Shared[CertaintyName] = parameter("likely", help=_MIN_CERTAINTY)


class ReferenceHit(Hit):
    """`container` is the symbol around the reference."""

    role: Shared[Literal["call", "import", "inherit", "use", "definition"]]


class ReferencesAnswer(NavigationAnswer):
    results: Shared[list[ReferenceHit]]
    total: Shared[int]  # Over all pages.
    less_certain: Shared[int]  # How many more a `min_certainty` of `name_only` would give.


@dataclass(frozen=True, kw_only=True)
class HierarchyRequest(TargetRequest):
    direction: Shared[Direction] = "callers"
    min_certainty: Shared[CertaintyName] = parameter("likely", help=_MIN_CERTAINTY)


class HierarchyHit(SymbolHit):
    sites: NotRequired[Shared[list[ReferenceHit]]]  # The calls, for `callers` and `callees`.


class HierarchyAnswer(NavigationAnswer):
    results: Shared[list[HierarchyHit]]
    less_certain: Shared[int]  # How many more calls or subtypes a `min_certainty` of `name_only` would give.
