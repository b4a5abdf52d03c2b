"""The parameters of the methods about dependencies, impact and differences."""

from dataclasses import dataclass
from typing import Literal

from whereat.protocol.requests.base import ViewRequest, between, query_text

MAX_DEPTH = 20

Direction = Literal["out", "in", "imports", "importers", "callees", "callers", "supertypes", "subtypes"]
Certainty = Literal["resolved", "likely", "name_only"]


@dataclass(frozen=True, kw_only=True)
class DependenciesRequest(ViewRequest):
    """`target` is a file, a folder, a symbol's name, `PATH:NAME` or `PATH:LINE[:COLUMN]`.

    `out` is a file's imports, a type's supertypes or a function's callees, and `in` the reverse.
    """

    target: str = query_text()
    direction: Direction = "out"
    depth: int = between(1, MAX_DEPTH, 1)
    min_certainty: Certainty = "likely"


@dataclass(frozen=True, kw_only=True)
class ImpactRequest(DependenciesRequest):
    """`in` follows every kind of use. Another direction is followed as by `dependencies`."""

    direction: Direction = "in"
    depth: int = between(1, MAX_DEPTH, 3)


@dataclass(frozen=True, kw_only=True)
class FilesRequest(ViewRequest):
    """About one file, the files in a folder, or with no `target` all files."""

    target: str = ""


@dataclass(frozen=True, kw_only=True)
class CyclesRequest(FilesRequest):
    include_deferred: bool = False


@dataclass(frozen=True, kw_only=True)
class PackagesRequest(ViewRequest):
    name: str = ""


@dataclass(frozen=True, kw_only=True)
class DiffRequest(ViewRequest):
    """`branch` is another way to give `head`. `depth` is how far to look for tests."""

    base: str | None = None
    head: str | None = None
    direct: bool = False
    depth: int = between(0, MAX_DEPTH, 3)
