"""The tools that search: by meaning and by syntax."""

import re
import textwrap
from dataclasses import replace
from typing import Annotated, Literal, cast

from whereat.agents.replies import Item, ToolAnswer, block_item, clipped, inside, line_item
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import files
from whereat.agents.tools.files import Globs
from whereat.agents.tools.history import commit_item
from whereat.protocol import methods
from whereat.protocol.errors import did_you_mean
from whereat.protocol.requests.history import CommitHit
from whereat.protocol.requests.search import SearchAnswer, SearchHit
from whereat.protocol.results import Hit, SymbolHit
from whereat.protocol.snippets import best_lines, qualified, section_of

_SNIPPET_LINES = 5

Scope = Literal["all", "code", "docs"]
Limit = Annotated[int, range(1, 1001)]


def intelligent_search(
    tool_call: ToolCall,
    query: str,
    scope: Scope = "all",
    path: Globs = None,
    language: str | None = None,
    tests: Literal["auto", "include", "exclude", "only"] = "auto",
    limit: Limit = 10,
) -> ToolAnswer:
    """Ranked places in code and docs, for words, a name, an error message or a stack trace."""
    path = files.globs(tool_call, path)
    return _search(tool_call, query, scope=scope, path=path, language=language, tests=tests, limit=limit)


def semantic_search(
    tool_call: ToolCall,
    query: str,
    scope: Scope = "all",
    path: Globs = None,
    language: str | None = None,
    limit: Limit = 10,
) -> ToolAnswer:
    """The same, but always by meaning: the query is never taken as a name or a pattern."""
    path = files.globs(tool_call, path)
    return _search(tool_call, query, mode="hybrid", scope=scope, path=path, language=language, limit=limit)


def structural_search(
    tool_call: ToolCall,
    query: str,
    language: str | None = None,
    kind: str | None = None,
    path: Globs = None,
) -> ToolAnswer:
    """Code by its syntax: an ast-grep pattern (`$X.filter($$$)`) and its language. Or definitions, by kind
    (class, function…) and part of a name."""
    path = files.globs(tool_call, path)
    if kind or re.fullmatch(r"[\w.]*", query):
        return tool_call.page(
            methods.SYMBOLS, symbol_item, query=query, kind=kind, language=language, path=path
        )
    return tool_call.page(
        methods.AST, _match_item, pattern=query, language=language, path=path, enclosing=True
    )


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
        return line_item(hit, remark=inside(hit))
    lines = textwrap.dedent(hit["text"]).split("\n")
    body = list(map(clipped, lines[:_SNIPPET_LINES]))
    return block_item(hit, [*body, "…"] if len(lines) > _SNIPPET_LINES else body, remark=inside(hit))


def _search(tool_call: ToolCall, query: str, **params: object) -> ToolAnswer:
    answer = tool_call.ask_page(methods.SEARCH, query=query, **params)
    tool_answer = tool_call.items(answer, _ranked_item)
    return replace(
        tool_answer,
        notes=[*_readings(answer), *answer["gaps"], *confidence_notes(answer["confidence"])],
        summary={"modes": answer["modes"], "confidence": answer["confidence"]},
    )


def _readings(answer: SearchAnswer) -> list[str]:
    """How the query was taken, where that was not as it is written."""
    notes = [advice["reason"] for advice in answer["advice"] if "verbatim" in advice["params"]]
    return [*notes, did_you_mean(answer["suggestions"])] if answer["suggestions"] else notes


def confidence_notes(confidence: str) -> list[str]:
    if confidence == "high":
        return []
    if confidence == "low":
        return ["Confidence: low. No hit stands out, so look past the first."]
    return [f"Confidence: {confidence}. Nothing matches well; try other words, or fewer filters."]


def _ranked_item(hit: SearchHit) -> Item:
    if "commit" in hit:
        return commit_item(cast(CommitHit, hit))
    if "\n" not in hit["text"]:
        return symbol_item(cast(SymbolHit, hit)) if "span" in hit else line_item(hit, remark=inside(hit))
    body = [f"{number}: {clipped(text.strip())}" for number, text in best_lines(hit, _SNIPPET_LINES)]
    return block_item(hit, body, remark=section_of(hit) or qualified(hit))
