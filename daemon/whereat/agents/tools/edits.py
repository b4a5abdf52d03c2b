"""The analyses that prepare an edit: a rename, and the definitions that nothing uses. They write nothing."""

import os
import shlex
from dataclasses import replace

from whereat.agents.replies import Item, ToolAnswer, line_item
from whereat.agents.tool_call import ToolCall
from whereat.protocol import gaps, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.edits import EditHit
from whereat.protocol.snippets import qualified


def rename(tool_call: ToolCall, target: str, new_name: str | None) -> ToolAnswer:
    if not (target and new_name):
        hint = "Give the symbol as query, such as Cart.total, and its new name."
        raise WhereatError("bad_request", "rename needs a query and new_name.", hint)
    answer = tool_call.ask(methods.RENAME, target=target, new_name=new_name, limit=tool_call.limit_from_start)
    summary = answer["summary"]
    items = [
        Item([f"{move['path']} → {move['new_name']}"], move, "files to rename") for move in answer["moves"]
    ]
    items += [_edit_item(hit, new_name) for hit in answer["results"]]
    if not answer["truncated"]:
        items += [
            line_item(hit, heading.removesuffix(":"))
            for heading, hits in gaps.of_rename(answer)
            if hits is answer["uncertain"] or hits is answer["mentions"]
            for hit in hits
        ]
    counts = ", ".join(f"{what}: {count}" for what, count in summary.items() if count)
    notes = [f"`{answer['name']}` to `{new_name}`, {counts}. Nothing is changed yet.", *answer["warnings"]]
    if not tool_call.branch and os.path.isabs(tool_call.repository.root):
        notes.append(
            f"To apply, in the root: {shlex.join(['whereat', 'rename', target, new_name])} | git apply"
        )
    return ToolAnswer(items, answer["truncated"], notes, {"summary": summary})


def unused(tool_call: ToolCall, target: str) -> ToolAnswer:
    answer = tool_call.ask_page(methods.UNUSED, target=target or None)
    tool_answer = tool_call.items(
        answer, lambda hit: line_item(hit, remark=f"{hit['kind']} {qualified(hit)}")
    )
    kept = ", ".join(f"{reason}: {count}" for reason, count in answer["left_out"].items())
    notes = [
        f"Unused: {answer['total']}."
        + (f" Nothing names these either, but they may be needed: {kept}" if kept else "")
    ]
    return replace(tool_answer, notes=notes, summary={"total": answer["total"]})


def _edit_item(hit: EditHit, new_name: str) -> Item:
    remarks = [f"becomes `{hit['new_text']}`"] if hit["new_text"] != new_name else []
    if hit["certainty"] != "resolved":
        remarks.append(f"{hit['certainty']}, check it")
    item = line_item(
        hit, "edits", ", ".join([f"column {hit['column']}", *remarks] if _is_twice(hit) else remarks)
    )
    exact = {"column": hit["column"], "end_column": hit["end_column"], "new_text": hit["new_text"]}
    return item._replace(data={**item.data, **exact})


def _is_twice(hit: EditHit) -> bool:
    """Whether the old name is in its line more than once, so that only the column tells which is meant."""
    cut = hit.get("text_column", 1)
    return hit["text"].count(hit["text"][hit["column"] - cut : hit["end_column"] - cut]) > 1
