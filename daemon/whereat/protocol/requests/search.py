"""The parameters of `search` and `calibrate`."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from whereat.protocol.requests.base import MAX_LIMIT, FilteredRequest, between, pasted_text
from whereat.protocol.results import Answer, Hit

Mode = Literal["auto", "hybrid", "semantic", "text", "structural", "graph"]
Scope = Literal["all", "code", "docs"]
Tests = Literal["auto", "include", "exclude", "only"]


@dataclass(frozen=True, kw_only=True)
class SearchRequest(FilteredRequest):
    query: str = pasted_text()
    limit: int = between(1, MAX_LIMIT, 10)
    mode: Mode = "auto"
    quality: Literal["balanced", "thorough"] = "balanced"
    scope: Scope = "all"
    # `auto` ranks tests low unless the query asks for them. True is `include`, and false `exclude`.
    tests: Tests | bool = "auto"
    cut: Literal["none", "knee", "calibrated"] = "none"
    fusion: Literal["learned", "rrf"] = "learned"
    per_file: int | None = between(1, MAX_LIMIT, None)
    boost_by_importance: bool = False
    explain: bool = False
    # Unix seconds, an ISO 8601 date or time, or an age such as `3d`.
    since: float | str | None = None


class SearchHit(Hit, total=False):
    marks: list[list[int]]  # The line, column and end column of each matching word.
    mode: str  # What found it, where that was not the ranker.
    duplicates: list[str]  # The paths of the copies that were folded into it.
    explain: dict[str, float]


class Advice(TypedDict):
    reason: str
    params: dict[str, object]


class SearchAnswer(Answer):
    modes: list[str]
    confidence: str
    advice: list[Advice]
