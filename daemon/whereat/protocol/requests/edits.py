"""The methods that prepare an edit. Neither writes anything."""

from dataclasses import dataclass
from typing import NotRequired, TypedDict

from whereat.protocol.requests.base import MAX_LIMIT, MAX_QUERY_LENGTH, ViewRequest, page_size, parameter
from whereat.protocol.requests.graph import Certainty, FilesRequest, NodeHit
from whereat.protocol.results import Hit, Page, SymbolHit, WithPath
from whereat.protocol.sharing import Shared

_LONGEST_NAME = 255


@dataclass(frozen=True, kw_only=True)
class RenameRequest(ViewRequest):
    """`target` is a symbol's name, `PATH:NAME` or `PATH:LINE[:COLUMN]`.

    With no `new_name` the answer only has the `definition`, and so says whether it can be renamed at all.
    """

    target: Shared[str] = parameter(holds="path", longest=MAX_QUERY_LENGTH)
    new_name: Shared[str | None] = parameter(None, longest=_LONGEST_NAME)
    min_certainty: Shared[Certainty] = parameter(
        "likely", help="the weakest evidence on which to change a place (default: {default})"
    )
    patch: Shared[bool] = False
    limit: Shared[int] = page_size(MAX_LIMIT)


class EditHit(Hit):
    """A range to replace. `new_text` is more than the name where `{ a }` must become `{ a: b }`."""

    new_text: Shared[str]


class Move(WithPath):
    """A file that must be named after its type."""

    new_name: Shared[str]  # In the same folder.


class FilePatch(WithPath):
    diff: Shared[bytes]


class RenameSummary(TypedDict):
    """Counts over all pages."""

    edits: Shared[int]
    files: Shared[int]
    guessed: Shared[int]  # The edits that are not `resolved`.
    uncertain: Shared[int]
    mentions: Shared[int]


class RenameAnswer(Page):
    results: Shared[list[EditHit]]
    definition: Shared[SymbolHit]
    name: Shared[str]  # What is replaced: the definition's name, or an alias of it.
    moves: Shared[list[Move]]
    uncertain: Shared[list[Hit]]  # Names in code that may mean it, and are not among the results.
    mentions: Shared[list[Hit]]  # The name in strings, comments, docs and data.
    warnings: Shared[list[str]]
    summary: Shared[RenameSummary]
    patch: NotRequired[Shared[list[FilePatch]]]  # Of all pages.


@dataclass(frozen=True, kw_only=True)
class UnusedRequest(FilesRequest):
    include_api: Shared[bool] = parameter(False, help="list what a package offers to others too")


class UnusedAnswer(Page):
    results: Shared[list[NodeHit]]
    total: Shared[int]  # Over all pages.
    left_out: Shared[dict[str, int]]  # Definitions that nothing names either, by the reason to keep them.
