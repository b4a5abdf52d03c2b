"""`search` and `calibrate`."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from whereat.protocol.requests.base import (
    MAX_LIMIT,
    AsYouTypeRequest,
    LibrariesRequest,
    LibraryRequest,
    between,
    page_size,
    parameter,
    pasted_text,
)
from whereat.protocol.results import Hit, MaybeSymbolHit, Origin, Page
from whereat.protocol.sharing import Shared

Mode = Literal["auto", "hybrid", "semantic", "text", "structural", "graph"]
Scope = Literal["all", "code", "docs"]
Tests = Literal["auto", "include", "exclude", "only"]


@dataclass(frozen=True, kw_only=True)
class SearchRequest(AsYouTypeRequest, LibraryRequest, LibrariesRequest):
    mask_secrets: Shared[bool] = parameter(False, help="show passwords and tokens as [redacted]")
    query: Shared[str] = pasted_text()
    limit: Shared[int] = page_size(10)
    mode: Shared[Mode] = parameter("auto", help="how to search (default: {default})")
    scope: Shared[Scope] = parameter("all", help="what to search (default: {default})")
    # True is `include`, and false `exclude`.
    tests: Shared[Tests | bool] = parameter(
        "auto", help="auto ranks tests low unless the query asks for them (default: {default})"
    )
    quality: Shared[Literal["balanced", "thorough"]] = parameter(
        "balanced", help="thorough takes longer and looks closer (default: {default})"
    )
    cut: Shared[Literal["none", "knee", "calibrated"]] = parameter(
        "none", help="drop weak hits: after a fall in score, or below a threshold (default: {default})"
    )
    fusion: Shared[Literal["learned", "rrf"]] = parameter(
        "learned", help="how words and meaning are combined (default: {default})"
    )
    per_file: Shared[int | None] = between(1, MAX_LIMIT, None, "at most N hits from one file")
    # Unix seconds, an ISO 8601 date or time, or an age such as `3d`.
    since: Shared[float | str | None] = parameter(
        None, help="only files changed since a date, or within an age such as 3d", metavar="WHEN"
    )
    boost_by_importance: Shared[bool] = parameter(False, help="favour files that much depends on")
    explain: Shared[bool] = parameter(False, help="show what each score is made of")
    verbatim: Shared[bool] = parameter(False, help="correct no word, and take path: and its kin as words")


class SearchHit(MaybeSymbolHit, total=False):
    marks: Shared[list[list[int]]]  # The line, column and end column of each matching word.
    focus: Shared[int]  # The line that a stack frame, a message or pasted text points at.
    mode: Shared[str]  # What found it, where that was not the ranker.
    duplicates: Shared[list[str]]  # The paths of the copies that were folded into it.
    explain: Shared[dict[str, float]]
    # A hit of the `graph` mode has the fields of a hit of `dependencies`.
    id: Shared[str]
    depth: Shared[int]
    relation: Shared[str]
    via: Shared[list[str]]
    also_via: Shared[list[str]]
    also_via_total: Shared[int]
    site: Shared[Hit]
    site_count: Shared[int]
    # A hit of the `history` mode has these fields of a hit of `log`.
    commit: Shared[str]
    subject: Shared[str]
    body: Shared[str]
    author: Shared[str]
    email: Shared[str]
    time: Shared[int]
    author_time: Shared[int]
    tag: Shared[str | None]
    change: Shared[str]


class Advice(TypedDict):
    """Parameters to try next, and why. A gateway leaves out advice that its callers cannot follow."""

    reason: Shared[str]
    params: Shared[dict[str, object]]


class SearchAnswer(Page):
    results: Shared[list[SearchHit]]
    modes: Shared[list[str]]
    confidence: Shared[str]
    advice: Shared[list[Advice]]
    corrections: Shared[dict[str, str]]  # Each misspelt word, and what was searched for in its place.
    suggestions: Shared[list[str]]  # Names near to the one that an exact question asked about in vain.
    gaps: Shared[list[str]]  # What an answer from the graph or from history leaves out, in words.


class CalibrateAnswer(Origin):
    version: int
    floor: float  # The score below which `cut: calibrated` drops a hit.
    kept: float  # The share of the `probes`, made from the repository's own text, that reach the floor.
    refused: float  # The share of queries about other things that do not.
    probes: int
    chunks: int
    vectors: int
    model: str | None
