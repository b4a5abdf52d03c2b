"""The requests that look things up exactly: by name, by text, by syntax or by path."""

from dataclasses import dataclass, field
from typing import Literal, NotRequired, TypedDict

from whereat.protocol.requests.base import (
    MAX_LIMIT,
    MAX_QUERY_LENGTH,
    FilteredRequest,
    ViewRequest,
    between,
    query_text,
)
from whereat.protocol.requests.indexes import IndexRequest
from whereat.protocol.results import Answer

MAX_CONTEXT_LINES = 100
_LAST_LINE = 2**31


@dataclass(frozen=True, kw_only=True)
class SymbolsRequest(FilteredRequest):
    query: str = query_text()
    kind: str | None = None
    all_branches: bool = False
    limit: int = between(1, MAX_LIMIT, 50)


@dataclass(frozen=True, kw_only=True)
class GrepRequest(FilteredRequest):
    pattern: str = query_text()
    regex: bool = True
    ignore_case: bool = False
    word: bool = False
    # Files and folders, each taken literally, where `path` has globs.
    within: tuple[str, ...] = ()
    # Stands for `before` and `after`, where they are not given.
    context: int = between(0, MAX_CONTEXT_LINES, 0)
    before: int | None = between(0, MAX_CONTEXT_LINES, None)
    after: int | None = between(0, MAX_CONTEXT_LINES, None)
    # With either, there is one hit for each file, and `limit` and `offset` count files.
    count: bool = False
    files_with_matches: bool = False


class NotIndexed(TypedDict):
    path: str
    reason: str


class GrepAnswer(Answer):
    not_indexed: NotRequired[list[NotIndexed]]  # The paths of `within` that were not searched.
    total_files: NotRequired[int]  # The files with a match, over all pages.
    total: NotRequired[int]  # The matching lines, over all pages.


@dataclass(frozen=True, kw_only=True)
class FindFilesRequest(FilteredRequest):
    """With no `query`, all files are listed."""

    query: str = field(default="", metadata={"longest": MAX_QUERY_LENGTH})
    limit: int = between(1, MAX_LIMIT, 50)


@dataclass(frozen=True, kw_only=True)
class AstRequest(FilteredRequest):
    pattern: str = query_text()


@dataclass(frozen=True, kw_only=True)
class OutlineRequest(ViewRequest):
    path: str


@dataclass(frozen=True, kw_only=True)
class GetRequest(ViewRequest):
    """`limit` and `offset` count lines."""

    path: str
    line: int = between(1, _LAST_LINE, 1)
    end_line: int | None = between(1, _LAST_LINE, None)
    limit: int = between(1, MAX_LIMIT, MAX_LIMIT)


@dataclass(frozen=True, kw_only=True)
class ExportRequest(IndexRequest):
    """`file` is an absolute path on the daemon's machine. `branch` is HEAD unless it is given."""

    file: str
    wait: Literal["text", "all"] = "all"


@dataclass(frozen=True, kw_only=True)
class ImportRequest(ViewRequest):
    """`branch` is the revision to seed: the export's own commit if this clone has it, or else HEAD."""

    file: str
