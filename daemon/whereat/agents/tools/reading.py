"""The tools that read one symbol or one file."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from whereat.agents.replies import Item, ToolAnswer, line_item, qualified
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools.searching import symbol_item
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError, did_you_mean
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.requests.lookup import OutlineHit
from whereat.protocol.requests.navigation import CertaintyName, ReferenceHit

_NEAR_NAMES = 10

Line = Annotated[int | None, Field(ge=1, le=10**9)]


def find_symbol(
    tool_call: ToolCall, query: str, references: bool = True, min_certainty: CertaintyName = "likely"
) -> ToolAnswer:
    """The definition, signature and uses of a name, such as `save` or `Model.save`. Unlike grep it follows
    imports and aliases, and leaves out comments, strings and other things of the same name. A name that is
    not exact gets the nearest ones."""
    limit = tool_call.limit_from_start
    definitions = tool_call.ask(methods.DEFINITION, name=query, limit=limit)
    if not definitions["results"]:
        tool_answer = tool_call.page(methods.SYMBOLS, symbol_item, query=query, limit=_NEAR_NAMES)
        names = definitions["suggestions"]
        offer = "The nearest:" if tool_answer.items else did_you_mean(names) if names else ""
        return replace(tool_answer, notes=[f"Nothing has exactly that name. {offer}".rstrip()])
    items = [symbol_item(hit, "definitions") for hit in definitions["results"]]
    if not references or definitions["truncated"]:
        return ToolAnswer(items, definitions["truncated"])
    uses = tool_call.ask(methods.REFERENCES, name=query, min_certainty=min_certainty, limit=limit)
    items += [line_item(hit, "references", _about_use(hit)) for hit in uses["results"]]
    left_out = uses["less_certain"]
    notes = (
        [f'Less certain uses left out: {left_out}. See them with min_certainty="name_only".']
        if left_out
        else []
    )
    return ToolAnswer(items, uses["truncated"], notes)


def get_file(
    tool_call: ToolCall,
    path: str,
    symbol: Annotated[str | None, Field(description="Read only this definition, such as Model.save")] = None,
    line: Line = None,
    end_line: Line = None,
    outline: Annotated[bool, Field(description="List the file's symbols instead")] = False,
) -> ToolAnswer:
    """Reads one symbol or some lines of a file, on any branch, for far fewer tokens than the whole file."""
    if outline:
        return tool_call.page(methods.OUTLINE, _outline_item, path=path)
    notes = []
    if symbol:
        (line, end_line), *others = _spans(tool_call, path, symbol)
        notes = [f"Also defined at lines {', '.join(f'{a}-{b}' for a, b in others)}."] if others else []
    answer = tool_call.ask(
        methods.GET,
        path=path,
        line=line,
        end_line=end_line,
        offset=tool_call.offset,
        limit=tool_call.page_limit,
    )
    hit = answer["results"][0]
    # A line may be longer than the whole budget.
    longest = 3 * tool_call.max_tokens
    lines = [text[:longest] + "…" if len(text) > longest else text for text in hit["text"].split("\n")]
    items = [
        Item([f"{number} {text}"], {"line": number, "text": text})
        for number, text in enumerate(lines, hit["line"])
    ]
    notes.insert(0, f"{hit['path']}:{hit['line']} (of {hit['total_lines']} lines)")
    return ToolAnswer(items, answer["truncated"], notes, {"path": hit["path"]}, start=tool_call.offset)


def _spans(tool_call: ToolCall, path: str, symbol: str) -> list[list[int]]:
    hits = tool_call.ask(methods.OUTLINE, path=path, limit=MAX_LIMIT)["results"]
    whole = [hit["span"] for hit in hits if qualified(hit) == symbol]
    if spans := whole or [hit["span"] for hit in hits if qualified(hit).endswith("." + symbol)]:
        return spans
    raise WhereatError(
        "not_found", f"{path} defines no `{symbol}`.", "Call again with outline=true to list its symbols."
    )


def _outline_item(hit: OutlineHit) -> Item:
    first, last = hit["span"]
    data = {"name": qualified(hit), "kind": hit["kind"], "span": hit["span"], "signature": hit["signature"]}
    return Item([f"{first}-{last} {'  ' * hit['depth']}{hit['signature'] or hit['name']}"], data)


def _about_use(hit: ReferenceHit) -> str:
    inside = f" in {hit['container']}" if hit.get("container") else ""
    return f"{hit['role']}{inside}" + ("" if hit["certainty"] == "resolved" else f", {hit['certainty']}")
