"""The tools that brief an agent: on a task, and on a repository."""

from dataclasses import replace

from whereat.agents.replies import Item, ToolAnswer, and_more, clipped, fields_of, line_item
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools.searching import as_signature, confidence_notes
from whereat.protocol import methods
from whereat.protocol.requests.briefing import Excerpt
from whereat.protocol.snippets import map_line, qualified

_SHOWN_BRANCHES = 15


def get_task_context(tool_call: ToolCall, query: str) -> ToolAnswer:
    """Start here. Give the task, bug report or stack trace whole, and get the places to change with their
    code."""
    answer = tool_call.ask_page(methods.CONTEXT, task=query, max_tokens=tool_call.max_tokens)
    tool_answer = tool_call.items(answer, _excerpt_item)
    places = [f"{entry['path']}:{entry['line']} {map_line(entry)}" for entry in answer["map"]]
    return replace(
        tool_answer,
        notes=[*confidence_notes(answer["confidence"]), *places],
        summary={"confidence": answer["confidence"]},
    )


def repository_context(tool_call: ToolCall) -> ToolAnswer:
    """Languages, layout, entry points, main symbols, and the repositories and branches on offer."""
    summary = tool_call.ask(methods.MAP)
    branches = (
        [each["name"] for each in tool_call.call(methods.BRANCHES, {})["results"]]
        if not summary["collection"]
        else []
    )
    items = [
        Item(
            [f"{each.name}  {each.about}".rstrip()], {"name": each.name, "about": each.about}, "repositories"
        )
        for each in tool_call.access.repositories()
    ]
    items += [
        Item(
            [f"{each['path']}/  files: {each['files']}, mostly {each['language']} {each['role']}"],
            each,
            "layout",
        )
        for each in summary["layout"]
    ]
    items += [line_item(hit, "entry points") for hit in summary["entry_points"]]
    items += [line_item(as_signature(hit), "important symbols") for hit in summary["results"]]
    shown, others = branches[:_SHOWN_BRANCHES], len(branches[_SHOWN_BRANCHES:])
    languages = ", ".join(f"{name} {files}" for name, files in summary["languages"].items())
    notes = [f"{summary['files']} files: {languages}"]
    notes += [f"Branches: {', '.join(shown)}" + and_more(others)] if shown else []
    facts = {"files": summary["files"], "languages": summary["languages"], "branches": shown}
    return ToolAnswer(items, notes=[] if tool_call.offset else notes, summary=facts)


def _excerpt_item(hit: Excerpt) -> Item:
    """The runs of one body share a title, which has all of its lines. Their numbers show what was cut."""
    lines = [
        f"{number} {clipped(text)}".rstrip()
        for number, text in enumerate(hit["text"].split("\n"), hit["line"])
    ]
    title = "{}:{}-{} {}".format(hit["path"], *hit["span"], qualified(hit)).rstrip()
    return Item(lines, fields_of(hit) | {"text": hit["text"]}, hit["section"], title)
