"""The answer pool's requests and results."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from whereat.protocol.requests.base import MAX_LIMIT, between, query_text


@dataclass(frozen=True, kw_only=True)
class WebRequest:
    question: str = query_text()
    refresh: bool = False
    reject_entry: str | None = None


@dataclass(frozen=True, kw_only=True)
class WebEntryRequest:
    entry: str


@dataclass(frozen=True, kw_only=True)
class WebPageRequest:
    """A page of the entries, newest first."""

    limit: int = between(1, MAX_LIMIT, 1000)
    offset: int = between(0, 2**31, 0)


@dataclass(frozen=True, kw_only=True)
class WebForgetRequest:
    entries: tuple[str, ...] = ()
    all: bool = False


@dataclass(frozen=True, kw_only=True)
class WebImportRequest:
    """Records as `web_export` gives them."""

    records: tuple[dict[str, Any], ...]


class Link(TypedDict):
    title: str
    url: str


class WebEntry(TypedDict):
    """An answer with its provenance. `[n]` in `answer` cites `sources[n - 1]`; times are Unix seconds."""

    entry: str | None
    question: str
    answer: str
    sources: list[Link]
    provider: str
    model: str | None
    ai_generated: bool
    created_at: float
    age_seconds: int
    stale: bool


class Related(TypedDict):
    """A close question whose answer was not served, and why not."""

    entry: str
    question: str
    reason: str


class WebAnswer(WebEntry):
    """`question` is the one asked, as scrubbed. `entry` is None for an answer that was not stored."""

    match: Literal["exact", "similar"] | None
    matched_question: str | None
    redactions: int
    related: list[Related]
    notes: list[str]


class HitRate(TypedDict):
    questions: int
    hits: int
    hit_rate: float


class CurvePoint(HitRate):
    """The questions asked while the pool held from `size` entries to just under twice that."""

    size: int


class WebStats(HitRate):
    entries: int
    bytes: int
    calls_saved: int
    outcomes: dict[str, int]
    curve: list[CurvePoint]


class WebStatus(TypedDict):
    enabled: bool
    providers: list[str]
    model: str | None
