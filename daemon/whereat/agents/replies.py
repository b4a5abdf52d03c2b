"""Fits what a tool found into a budget of tokens, as compact text and as structured content.

A tool gives its results as items of a few lines each. The heading and the notes are paid for first, and then
items are taken in order until the next would pass the budget. The reply ends with the `offset` of the next
page.
"""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from whereat.protocol.exact_names import READABLE
from whereat.protocol.printable import printable
from whereat.protocol.results import Hit
from whereat.protocol.snippets import section_of
from whereat.protocol.tokens import count_tokens

_LONGEST_LINE = 240
_KEPT_FIELDS = (
    *("path", "line", "end_line", "page", "heading"),
    *("name", "kind", "container", "certainty", "role", "change"),
)


class Item(NamedTuple):
    """One result. A page never ends inside one."""

    lines: Sequence[str]
    data: Mapping[str, object]
    section: str = ""
    title: str = ""  # A line above it, unless the item before has the same.
    remark: str | None = None  # For one line that starts with its path: what it ends with, in brackets.


class Page(NamedTuple):
    """Which results the agent wants, and in what form."""

    offset: int
    max_tokens: int
    limit: int | None
    lean: bool  # Only a model reads it, so a line need not repeat the path or the remark of the one above.


class Reply(NamedTuple):
    text: str
    data: Mapping[str, object]


@dataclass(frozen=True)
class ToolAnswer:
    items: Sequence[Item]
    more: bool = False  # There are results beyond `items`.
    notes: Sequence[str] = ()
    summary: Mapping[str, object] = field(default_factory=dict)  # Structured content beside the results.
    start: int = 0  # How many results were skipped before `items`.


def clipped(line: str, focus: int = 0) -> str:
    """As much of a line as is worth its tokens, from a little before the offset `focus`."""
    start = 0 if focus < _LONGEST_LINE // 2 or len(line) <= _LONGEST_LINE else focus - _LONGEST_LINE // 4
    end = start + _LONGEST_LINE
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")


def line_item(hit: Hit, section: str = "", remark: str = "") -> Item:
    """A hit as `path:line: text`."""
    text = clipped(hit["text"].partition("\n")[0], hit["column"] - hit.get("text_column", 1)).strip()
    shown = f"{hit['path']}:{hit['line']}: {text}" + (f"  [{remark}]" if remark else "")
    return Item([shown], fields_of(hit) | {"text": text}, section, remark=remark)


def block_item(hit: Hit, body: Sequence[str], section: str = "", remark: str = "") -> Item:
    """A hit as `path:first-last`, with some of its lines below."""
    title = f"{hit['path']}:{hit['line']}-{hit['end_line']} {remark}".rstrip()
    return Item([title, *body], fields_of(hit) | {"text": "\n".join(body)}, section)


def inside(hit: Hit) -> str:
    """The remark that names the symbol around a hit, and says if the hit is not sure."""
    doubt = hit.get("certainty", "resolved")
    around = section_of(hit) or hit.get("container")
    remarks = [f"in {around}"] if around else []
    return ", ".join(remarks if doubt == "resolved" else [*remarks, doubt])


def fields_of(hit: Mapping[str, object]) -> dict[str, object]:
    return {name: hit[name] for name in _KEPT_FIELDS if hit.get(name)}


def and_more(others: int) -> str:
    """The end of a list that leaves out so many."""
    return f" and {others} more" if others else ""


def reply(
    tool_answer: ToolAnswer,
    page: Page,
    heading: Sequence[str],
    call_notes: Sequence[str],
    origin: Mapping[str, object],
) -> Reply:
    """The page of results that starts at its offset. It has at least one, so that paging always gets on."""
    notes = [*call_notes, *tool_answer.notes]
    lines = [*heading, *notes]
    left = page.max_tokens - count_tokens("\n".join(lines) + _next_page(page.offset + page.max_tokens))
    items, shown = tool_answer.items[page.offset - tool_answer.start :], list[Item]()
    for item in items[: page.limit]:
        block = list(map(printable, _below(shown[-1] if shown else Item([], {}), item, page.lean)))
        left -= count_tokens("\n".join(block) + "\n")
        if left < 0 and shown:
            break
        shown.append(item)
        lines += block
    following = page.offset + len(shown) if shown and (tool_answer.more or len(shown) < len(items)) else None
    if following:
        lines.append(_next_page(following))
    elif not shown:
        lines.append("No more results." if page.offset else "No results.")
    results = [{**item.data, "section": item.section} if item.section else item.data for item in shown]
    data = {
        **origin,
        **tool_answer.summary,
        "results": results,
        "next_offset": following,
        "notes": [*heading[1:], *notes],
    }
    return Reply("\n".join(map(printable, lines)), data)


def _below(above: Item, item: Item, lean: bool) -> list[str]:
    """An item's lines, where it follows another."""
    if item.section and item.section != above.section:
        return [f"## {item.section}", *filter(None, [item.title]), *item.lines]
    if item.title and item.title != above.title:
        return [item.title, *item.lines]
    if not lean or None in (item.remark, above.remark) or item.data["path"] != above.data["path"]:
        return [*item.lines]
    line = " " + item.lines[0].removeprefix(f"{item.data['path']}:")
    if item.remark and item.remark == above.remark:
        line = line.removesuffix(f"[{item.remark}]") + "[same]"
    return [line]


def as_json_value(value: Any) -> Any:
    """As JSON can carry it: a name that is not UTF-8 is made readable, and its own bytes are in base64."""
    text = json.dumps(value, ensure_ascii=False, default=lambda raw: base64.b64encode(raw).decode())
    return json.loads(text.encode(errors=READABLE))


def _next_page(offset: int) -> str:
    return f"More: call again with offset={offset}."
