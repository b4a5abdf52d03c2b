"""The methods that brief a newcomer: `context` on a task, and `map` on a repository."""

from dataclasses import dataclass
from typing import Literal, TypedDict

from whereat.protocol.requests.base import MAX_LIMIT, ViewRequest, between, pasted_text
from whereat.protocol.results import Answer, Hit, SymbolHit

Section = Literal["definitions", "callers", "tests", "docs"]


@dataclass(frozen=True, kw_only=True)
class ContextRequest(ViewRequest):
    """`offset` skips excerpts, and gives the next page where `max_tokens` is the same."""

    task: str = pasted_text()
    max_tokens: int = between(100, 100_000, 2000)


@dataclass(frozen=True, kw_only=True)
class MapRequest(ViewRequest):
    """`limit` counts the important symbols."""

    limit: int = between(1, MAX_LIMIT, 20)


class Excerpt(Hit):
    """Whole lines out of `span`, the first and last line of the symbol or passage that they belong to."""

    section: Section
    span: list[int]


class ContextAnswer(Answer):
    tokens: int
    confidence: str


class Folder(TypedDict):
    """With its main language, and what it is mainly for."""

    path: str
    files: int
    language: str
    role: str


class ImportantSymbol(SymbolHit):
    # The source files that name it and import its file, directly or through one other. Estimated past 100.
    users: int


class MapAnswer(Answer):
    collection: bool
    files: int
    languages: dict[str, int]
    layout: list[Folder]
    entry_points: list[Hit]
