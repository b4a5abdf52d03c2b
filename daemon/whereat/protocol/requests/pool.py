"""The answer pool's requests and results."""

from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

from whereat.protocol.requests.base import MAX_LIMIT, between, parameter, query_text
from whereat.protocol.sharing import Shared


@dataclass(frozen=True, kw_only=True)
class WebRequest:
    question: Shared[str] = query_text()
    refresh: Shared[bool] = parameter(False, help="search even if the pool has an answer")
    reject_entry: Shared[str | None] = parameter(
        None, help="that entry does not answer this: remember it, and search", metavar="ENTRY"
    )


@dataclass(frozen=True, kw_only=True)
class WebEntryRequest:
    entry: Shared[str]


@dataclass(frozen=True, kw_only=True)
class WebPageRequest:
    """A page of the entries, newest first."""

    limit: Shared[int] = parameter(
        1000, range=(1, MAX_LIMIT), help="with --list: at most N entries", aliases=("-n",)
    )
    offset: Shared[int] = between(0, 2**31, 0, "with --list: skip the first N")


@dataclass(frozen=True, kw_only=True)
class WebForgetRequest:
    entries: tuple[str, ...] = ()
    all: bool = False


@dataclass(frozen=True, kw_only=True)
class WebImportRequest:
    """Records as `web_export` gives them."""

    records: tuple[dict[str, Any], ...]


class Link(TypedDict):
    title: Shared[str]
    url: Shared[str]
    # Added by a gateway whose `url` leads through itself, to count the clicks.
    host: NotRequired[Shared[str]]
    original_url: NotRequired[Shared[str]]


class WebEntry(TypedDict):
    """An answer with its provenance. `[n]` in `answer` cites `sources[n - 1]`; times are Unix seconds."""

    entry: Shared[str | None]
    question: Shared[str]
    answer: Shared[str]
    sources: Shared[list[Link]]
    provider: Shared[str]
    model: Shared[str | None]
    ai_generated: Shared[bool]
    created_at: Shared[float]
    age_seconds: Shared[int]
    stale: Shared[bool]


class Related(TypedDict):
    """A close question whose answer was not served, and why not."""

    entry: Shared[str]
    question: Shared[str]
    reason: Shared[str]


class WebAnswer(WebEntry):
    """`question` is the one asked, as scrubbed. `entry` is None for an answer that was not stored."""

    match: Shared[Literal["exact", "similar"] | None]
    matched_question: Shared[str | None]
    redactions: Shared[int]
    related: Shared[list[Related]]
    notes: Shared[list[str]]


class HitRate(TypedDict):
    questions: Shared[int]
    hits: Shared[int]
    hit_rate: Shared[float]


class CurvePoint(HitRate):
    """The questions asked while the pool held from `size` entries to just under twice that."""

    size: Shared[int]


class WebStats(HitRate):
    entries: Shared[int]
    bytes: Shared[int]
    calls_saved: Shared[int]
    outcomes: Shared[dict[str, int]]
    curve: Shared[list[CurvePoint]]


class WebStatus(TypedDict):
    enabled: Shared[bool]
    providers: Shared[list[str]]
    model: Shared[str | None]


class WebStatsAnswer(WebStatus, WebStats):
    pass


class WebListAnswer(TypedDict):
    results: Shared[list[WebEntry]]
    truncated: Shared[bool]


class WebForgetAnswer(TypedDict):
    forgotten: int


class WebExportAnswer(TypedDict):
    """The records are the pool's own, with a `version`. A client only hands them to `web_import`."""

    records: list[dict[str, object]]
    truncated: bool


class WebImportAnswer(TypedDict):
    imported: int
    skipped: int
