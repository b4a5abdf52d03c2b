"""The methods that look things up exactly, by name, text, syntax or path; and `export` and `import`."""

from dataclasses import dataclass
from typing import Literal, NotRequired

from whereat.protocol.requests.base import (
    MAX_LIMIT,
    AsYouTypeRequest,
    FilteredRequest,
    LibrariesRequest,
    LibraryRequest,
    ViewRequest,
    between,
    page_size,
    parameter,
    query_text,
    revision,
)
from whereat.protocol.requests.indexes import IndexRequest
from whereat.protocol.results import Hit, Origin, Page, SymbolHit, WithPath, WithRoot
from whereat.protocol.sharing import Shared

MAX_CONTEXT_LINES = 100
_LAST_LINE = 2**31

_ENCLOSING = "with --json, give each hit the `container` that it is in"


@dataclass(frozen=True, kw_only=True)
class SymbolsRequest(AsYouTypeRequest, LibraryRequest):
    mask_secrets: Shared[bool] = parameter(False, help="show passwords and tokens as [redacted]")
    query: Shared[str] = query_text()
    kind: Shared[str | None] = parameter(
        None, help="only this kind, such as class, function or method", aliases=("-k",)
    )
    all_branches: Shared[bool] = parameter(False, help="look on every branch, and say which have it")
    limit: Shared[int] = page_size(50)


class BranchHit(SymbolHit, total=False):
    """With `all_branches`, the place and text are those on `branch`, which is the first of `branches`."""

    branch: Shared[str]
    branches: Shared[list[str]]


class SymbolsAnswer(Page):
    results: Shared[list[BranchHit]]
    branches: NotRequired[Shared[list[str]]]  # With `all_branches`: those that were searched.
    branches_left_out: NotRequired[Shared[int]]


@dataclass(frozen=True, kw_only=True)
class GrepRequest(FilteredRequest, LibraryRequest):
    pattern: Shared[str] = query_text()
    regex: Shared[bool] = True
    ignore_case: Shared[bool] = parameter(False, help="match either case", aliases=("-i",))
    word: Shared[bool] = parameter(False, help="match whole words only", aliases=("-w",))
    multiline: Shared[bool] = parameter(False, help="let a match span lines")
    enclosing: Shared[bool] = parameter(False, help=_ENCLOSING)
    # Files and folders, each taken literally, where `path` has globs.
    within: Shared[tuple[str, ...]] = parameter((), holds="path")
    after: Shared[int | None] = parameter(
        None, range=(0, MAX_CONTEXT_LINES), help="show N lines after each match", aliases=("-A",)
    )
    before: Shared[int | None] = parameter(
        None, range=(0, MAX_CONTEXT_LINES), help="show N lines before each match", aliases=("-B",)
    )
    # Stands for `before` and `after`, where they are not given.
    context: Shared[int] = between(0, MAX_CONTEXT_LINES, 0, "show N lines around each match")
    # With either, there is one hit for each file, and `limit` and `offset` count files.
    count: Shared[bool] = parameter(
        False, help="print how many lines match in each file", aliases=("-c",), one_of="by file"
    )
    files_with_matches: Shared[bool] = parameter(False, help="print only the files' paths", one_of="by file")


class GrepHit(Hit, total=False):
    before: Shared[list[str]]  # The lines of context, if any were asked for.
    after: Shared[list[str]]
    count: Shared[int]  # With `count`: the matching lines of this hit's file.


class NotIndexed(WithPath):
    reason: Shared[str]


class GrepAnswer(Page):
    results: Shared[list[GrepHit]]
    not_indexed: NotRequired[Shared[list[NotIndexed]]]  # The paths of `within` that were not searched.
    total_files: NotRequired[Shared[int]]  # The files with a match, over all pages.
    total: NotRequired[Shared[int]]  # The matching lines, over all pages.


@dataclass(frozen=True, kw_only=True)
class FindFilesRequest(FilteredRequest, LibraryRequest):
    """With no `query`, all files are listed."""

    query: Shared[str] = query_text("")
    limit: Shared[int] = page_size(50)


class FindFilesAnswer(Page):
    results: Shared[list[Hit]]


@dataclass(frozen=True, kw_only=True)
class AstRequest(FilteredRequest, LibraryRequest):
    mask_secrets: Shared[bool] = parameter(False, help="show passwords and tokens as [redacted]")
    pattern: Shared[str] = query_text()
    enclosing: Shared[bool] = parameter(False, help=_ENCLOSING)


class AstHit(Hit):
    captures: Shared[dict[str, str]]  # The text that each variable of the pattern matched.


class AstAnswer(Page):
    results: Shared[list[AstHit]]


@dataclass(frozen=True, kw_only=True)
class OutlineRequest(LibraryRequest, LibrariesRequest):
    path: Shared[str] = parameter(holds="path")


class OutlineHit(SymbolHit):
    depth: Shared[int]  # How many definitions are around it.


class OutlineAnswer(Page):
    results: Shared[list[OutlineHit]]


@dataclass(frozen=True, kw_only=True)
class GetRequest(LibraryRequest, LibrariesRequest):
    """`limit` and `offset` count lines."""

    path: Shared[str] = parameter(holds="path")
    line: Shared[int] = between(1, _LAST_LINE, 1)
    end_line: Shared[int | None] = between(1, _LAST_LINE, None)
    limit: Shared[int] = page_size(MAX_LIMIT)


class FileText(Hit):
    language: Shared[str]
    total_lines: Shared[int]


class GetAnswer(Page):
    results: Shared[list[FileText]]  # Always one.


@dataclass(frozen=True, kw_only=True)
class ExportRequest(IndexRequest):
    """`file` is an absolute path on the daemon's machine."""

    file: str = parameter(holds="path")
    branch: str | None = revision("a branch, tag or commit (default: HEAD)")
    wait: Literal["text", "all"] = "all"


class ExportAnswer(Origin):
    files: int
    vectors: int
    notes: list[str]


@dataclass(frozen=True, kw_only=True)
class ImportRequest(ViewRequest):
    """`branch` is the revision to seed: the export's own commit if this clone has it, or else HEAD."""

    file: str = parameter(holds="path")
    branch: str | None = revision("what to seed (default: the export's commit, or HEAD)")


class ImportAnswer(WithRoot):
    commit: str | None
    files: int
    vectors: int
    notes: list[str]
