"""The tools that search: by meaning, by syntax and by text."""

import re
import textwrap
from dataclasses import replace
from typing import Annotated, Literal, cast

from pydantic import Field

from whereat.agents.replies import Item, ToolAnswer, block_item, clipped, line_item, qualified
from whereat.agents.tool_call import ToolCall
from whereat.protocol import methods
from whereat.protocol.requests.search import SearchHit
from whereat.protocol.results import Hit, SymbolHit
from whereat.protocol.snippets import best_lines

_SNIPPET_LINES = 5

Globs = Annotated[list[str] | None, Field(description='Globs from the root, such as ["src/**"]')]
Scope = Literal["all", "code", "docs"]
Limit = Annotated[int, Field(ge=1, le=1000)]


def intelligent_search(
    tool_call: ToolCall,
    query: str,
    scope: Scope = "all",
    path: Globs = None,
    language: str | None = None,
    tests: Literal["auto", "include", "exclude", "only"] = "auto",
    limit: Limit = 10,
) -> ToolAnswer:
    """Use this first, instead of grep, to find where something is. Takes a description in words, a name,
    "who calls X", a "quoted string" or a /regex/, picks the right search, and gives the best lines of
    the best files, ranked."""
    return _search(tool_call, query, scope=scope, path=path, language=language, tests=tests, limit=limit)


def semantic_search(
    tool_call: ToolCall,
    query: str,
    scope: Scope = "all",
    path: Globs = None,
    language: str | None = None,
    limit: Limit = 10,
) -> ToolAnswer:
    """Finds code or docs by what they do or say, where grep fails because you do not know their words.
    The query is always read as a description, never as a name or a pattern."""
    return _search(tool_call, query, mode="hybrid", scope=scope, path=path, language=language, limit=limit)


def structural_search(
    tool_call: ToolCall,
    query: str,
    language: str | None = None,
    kind: Annotated[
        str | None, Field(description="class, function, method, ...: query is then a name")
    ] = None,
    path: Globs = None,
) -> ToolAnswer:
    """Finds code by its syntax, across line breaks and never in comments or strings, which grep cannot.
    query is an ast-grep pattern, where $X is one node and $$$ many, as in `$X.filter($$$).count()`, and
    needs language. Or give kind and part of a name, to list definitions."""
    if kind or re.fullmatch(r"[\w.]*", query):
        return tool_call.page(
            methods.SYMBOLS, symbol_item, query=query, kind=kind, language=language, path=path
        )
    return tool_call.page(methods.AST, _match_item, pattern=query, language=language, path=path)


def text_pattern_search(
    tool_call: ToolCall,
    query: str,
    regex: bool = True,
    ignore_case: bool = False,
    word: bool = False,
    path: Globs = None,
    language: str | None = None,
) -> ToolAnswer:
    """Every line that matches a regex (RE2) or, with regex=false, an exact string. Like grep, but it reads
    any branch with no checkout, skips ignored files and keeps to a budget. For uses of a name, find_symbol
    is more exact."""
    flags = {"regex": regex, "ignore_case": ignore_case, "word": word}
    return tool_call.page(methods.GREP, line_item, pattern=query, path=path, language=language, **flags)


def as_signature(hit: SymbolHit) -> SymbolHit:
    return {**hit, "text": hit["signature"], "column": 1} if hit["signature"] else hit


def symbol_item(hit: SymbolHit, section: str = "") -> Item:
    """A definition as its signature, with its kind, its lines and the start of its docs."""
    first, last = hit["span"]
    item = line_item(
        as_signature(hit),
        section,
        f"{hit['kind']} {qualified(hit)}, lines {first}-{last}",
    )
    doc = clipped(hit["doc"].partition("\n")[0])
    return Item(
        [*item.lines, *([f"  {doc}"] if doc else [])], {**item.data, "span": hit["span"], "doc": doc}, section
    )


def _match_item(hit: Hit) -> Item:
    if hit["line"] == hit["end_line"]:
        return line_item(hit)
    lines = textwrap.dedent(hit["text"]).split("\n")
    body = list(map(clipped, lines[:_SNIPPET_LINES]))
    return block_item(hit, [*body, "…"] if len(lines) > _SNIPPET_LINES else body)


def _search(tool_call: ToolCall, query: str, **params: object) -> ToolAnswer:
    answer = tool_call.ask_page(methods.SEARCH, query=query, **params)
    tool_answer = tool_call.items(answer, _ranked_item)
    return replace(
        tool_answer,
        notes=confidence_notes(answer["confidence"]),
        summary={"modes": answer["modes"], "confidence": answer["confidence"]},
    )


def confidence_notes(confidence: str) -> list[str]:
    if confidence == "high":
        return []
    return [f"Confidence: {confidence}. Nothing matches well; try other words, or fewer filters."]


def _ranked_item(hit: SearchHit) -> Item:
    if "\n" not in hit["text"]:
        return symbol_item(cast(SymbolHit, hit)) if "span" in hit else line_item(hit)
    body = [f"{number}: {clipped(text.strip())}" for number, text in best_lines(hit, _SNIPPET_LINES)]
    return block_item(hit, body, remark=qualified(hit))
