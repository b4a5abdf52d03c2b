"""The methods about the past: `log` and `blame`."""

from dataclasses import dataclass
from typing import Literal, NotRequired, TypedDict

from whereat.protocol.requests.base import (
    MAX_QUERY_LENGTH,
    MAX_TEXT_LENGTH,
    MAX_WAIT_MS,
    ViewRequest,
    between,
    page_size,
    parameter,
)
from whereat.protocol.results import CommitFields, Hit, Page, WithPath
from whereat.protocol.sharing import Shared

Change = Literal["added", "removed", "signature", "body", "moved", "renamed", "modified", "layout"]


@dataclass(frozen=True, kw_only=True)
class LogRequest(ViewRequest):
    """The commits that changed `target`, or that match `query`. With neither, all that the filters pass.

    `target` is a symbol's name, a file, a folder, `PATH:NAME`, `PATH:LINE[:COLUMN]` for the symbol there, or
    `PATH:FIRST-LAST` for some lines.
    """

    target: Shared[str] = parameter("", holds="path", longest=MAX_QUERY_LENGTH)
    query: Shared[str] = parameter("", longest=MAX_TEXT_LENGTH)
    patch: Shared[bool] = parameter(False, help="show what each commit did to the target", aliases=("-p",))
    layout: Shared[bool] = parameter(False, help="also list changes of layout alone")
    author: Shared[str] = parameter(
        "", longest=MAX_QUERY_LENGTH, help="only authors whose name or address holds this", metavar="TEXT"
    )
    since: Shared[float | str | None] = parameter(
        None, help="only commits since a date, or an age such as 2w", metavar="WHEN"
    )
    path: Shared[tuple[str, ...]] = parameter(
        (),
        longest=4096,
        help="only commits to files that match, from the repository's top; may be repeated",
        aliases=("-g",),
        metavar="GLOB",
    )
    limit: Shared[int] = page_size(20)
    # Whether it was given matters here: only then does a query wait for vectors.
    wait_ms: Shared[int | None] = parameter(  # type: ignore[assignment]
        None,
        range=(0, MAX_WAIT_MS),
        help="wait at most this long for history to be read, with its vectors (default: only for its words)",
        metavar="MS",
    )


class PastPlace(Hit, total=False):
    """A file, some lines or a symbol in one commit. `span` is its first and last line."""

    span: Shared[list[int]]
    signature: Shared[str]
    text_truncated: Shared[bool]


class CommitHit(PastPlace, CommitFields):
    """A commit, with the target's place in it. For what the commit removed, the place is in `parent`.

    With no target, the place is the top of the changed file that matches best. A merge has none, and its
    `path` is empty.
    """

    change: NotRequired[Shared[Change]]
    parent: NotRequired[Shared[str]]  # A commit in which the target is as it was before.
    before: NotRequired[Shared[PastPlace]]
    after: NotRequired[Shared[PastPlace]]  # Where a target that is gone went.
    renamed_to: NotRequired[Shared[str]]
    patch: NotRequired[Shared[str]]
    patch_truncated: NotRequired[Shared[bool]]
    files: NotRequired[Shared[list[WithPath]]]  # With no target: what it changed, the best matches first.
    file_count: NotRequired[Shared[int]]


class HistoryEnd(TypedDict):
    """What `commit` changed cannot be told, nor what came before it."""

    commit: Shared[str]
    reason: Shared[str]


class PendingCommits(TypedDict):
    """How many of the commits that the answer needs are not read yet: their words, and their hunks."""

    words: Shared[int]
    names: Shared[int]


class LogAnswer(Page):
    """`pending.vectors` counts commits here."""

    results: Shared[list[CommitHit]]
    targets: Shared[list[str]]  # What `target` was taken to mean, each as a `target`.
    gone: Shared[bool]  # Whether the target no longer exists.
    uncommitted: Shared[Change | None]  # What edits that are not committed do to the target.
    ends: Shared[list[HistoryEnd]]
    pending_commits: Shared[PendingCommits]


@dataclass(frozen=True, kw_only=True)
class BlameRequest(ViewRequest):
    """With no `line`, the whole file. With no `end_line`, that one line."""

    path: Shared[str] = parameter(holds="path")
    line: Shared[int | None] = between(1, 2**31, None)
    end_line: Shared[int | None] = between(1, 2**31, None)


class Source(WithPath):
    """Where lines were in the commit that wrote them."""

    line: Shared[int]


class BlameHit(Hit):
    """A run of lines from one commit. Lines that are not committed have none of a commit's fields."""

    commit: Shared[str | None]
    subject: NotRequired[Shared[str]]
    body: NotRequired[Shared[str]]
    author: NotRequired[Shared[str]]
    email: NotRequired[Shared[str]]
    time: NotRequired[Shared[int]]
    author_time: NotRequired[Shared[int]]
    tag: NotRequired[Shared[str | None]]
    source: NotRequired[Shared[Source]]
    or_earlier: NotRequired[Shared[bool]]  # History ends at this commit, so the lines may be older.


class BlameAnswer(Page):
    results: Shared[list[BlameHit]]
    ends: Shared[list[HistoryEnd]]
