"""The methods that brief a newcomer: `context` on a task, and `map` on a repository."""

from dataclasses import dataclass
from typing import Literal

from whereat.protocol.requests.base import ViewRequest, between, page_size, pasted_text
from whereat.protocol.results import Hit, MaybeSymbolHit, Page, SymbolHit, WithPath
from whereat.protocol.sharing import Shared

Section = Literal["definitions", "callers", "tests", "docs"]


@dataclass(frozen=True, kw_only=True)
class ContextRequest(ViewRequest):
    """`offset` skips excerpts, and gives the next page where `max_tokens` is the same."""

    mask_secrets: Shared[bool] = True
    task: Shared[str] = pasted_text()
    max_tokens: Shared[int] = between(100, 100_000, 2000, "the budget (default: {default})")


class Excerpt(Hit):
    """Whole lines out of `span`, the first and last line of the symbol or passage that they belong to."""

    section: Shared[Section]
    span: Shared[list[int]]


class MapEntry(Hit):
    """One line that a task is about, with the symbol around it."""

    why: Shared[str]
    quoted: Shared[bool]  # Whether the reason lies in that very line, so that it is worth showing.


class ContextAnswer(Page):
    map: Shared[list[MapEntry]]  # Most relevant first. Later pages have none.
    results: Shared[list[Excerpt]]
    tokens: Shared[int]
    confidence: Shared[str]


@dataclass(frozen=True, kw_only=True)
class MapRequest(ViewRequest):
    """`limit` counts the important symbols."""

    limit: Shared[int] = page_size(20)


class Folder(WithPath):
    """A folder, with its number of files, its main language, and what it is mainly for."""

    files: Shared[int]
    language: Shared[str]
    role: Shared[str]


class ImportantSymbol(SymbolHit):
    # The source files that name it and import its file, directly or through one other. Estimated past 100.
    users: Shared[int]


class MapAnswer(Page):
    results: Shared[list[ImportantSymbol]]
    collection: Shared[bool]
    files: Shared[int]
    languages: Shared[dict[str, int]]
    layout: Shared[list[Folder]]
    entry_points: Shared[list[MaybeSymbolHit]]
