"""What the tools share about files: which ones a `path` selects, and what to say of one that is not there."""

import difflib
import os
import re
from typing import Annotated

from whereat.agents import paths
from whereat.agents.tool_call import ToolCall
from whereat.protocol import methods
from whereat.protocol.errors import did_you_mean
from whereat.protocol.reasons import Reason

# Each costs a request.
_MOST_CHECKED = 20
_MOST_CANDIDATES = 2000
_NEAR_NAMES = 3

Globs = Annotated[list[str] | None, "Folders or globs"]


def globs(tool_call: ToolCall, given: list[str] | None) -> list[str]:
    """The socket's `path`. One that selects no file is noted, or the answer would be short without a word."""
    wanted = [each for each in given or [] if not each.startswith("!")]
    for path in wanted[:_MOST_CHECKED]:
        if not matching(tool_call, path, limit=1):
            tool_call.notes.append(absence(tool_call, path))
    return [glob for path in given or [] for glob in paths.as_globs(tool_call.repository.root, path)]


def matching(tool_call: ToolCall, path: str, limit: int) -> list[str]:
    selected = paths.as_globs(tool_call.repository.root, path)
    answer = tool_call.ask_without_heading(methods.FILES, path=selected, limit=limit)
    return [hit["path"] for hit in answer["results"]]


def relative(tool_call: ToolCall, path: str) -> str:
    inside = paths.from_top(tool_call.repository.root, path)
    return path if inside is None else inside or "."


def why_absent(tool_call: ToolCall, path: str) -> str:
    path = relative(tool_call, path)
    if os.path.isabs(path):
        return Reason.OUTSIDE
    if tool_call.library:
        return Reason.MISSING
    return tool_call.ask_without_heading(methods.STATUS, path=path)["file"]["reason"] or Reason.MISSING


def absence(tool_call: ToolCall, path: str) -> str:
    """Says that a path or a glob leads to no indexed file, with the reason or with near names."""
    if paths.is_glob(path):
        # With a slash, a glob starts at the top. An agent in a subfolder may not have meant that.
        near = matching(tool_call, "**/" + relative(tool_call, path).lstrip("./"), limit=1)
        offer = f" Globs start at the root: did you mean files such as `{near[0]}`?" if near else ""
        return f"No indexed file matches {path}.{offer}"
    reason = why_absent(tool_call, path)
    if reason == Reason.NOT_REGULAR:
        return f"{path} is not indexed, nor is any file in it. It may be ignored."
    if reason == Reason.PENDING:
        return f"{path} is not indexed yet. Call again shortly."
    if reason == Reason.OUTSIDE:
        return f"{path} is not an indexed file: it is {reason}."
    near = _near_names(tool_call, relative(tool_call, path).rstrip("/")) if reason == Reason.MISSING else []
    return f"{path} is not indexed: {reason}." + (f" {did_you_mean(near)}" if near else "")


def _near_names(tool_call: ToolCall, path: str) -> list[str]:
    """Of the files and folders that start alike or lie beside it, the nearest in name and then in place."""
    folder, name = os.path.split(path)
    name, start = name.lower(), re.sub(r"[^\w.]", "?", name[:2])
    files = matching(tool_call, f"{{{start},{start.lower()},{start.title()}}}*", _MOST_CANDIDATES)
    files += matching(tool_call, f"/{folder}/", _MOST_CANDIDATES) if folder else []
    places: dict[str, set[str]] = {}
    for parts in (file.split("/") for file in files):
        for depth, part in enumerate(parts, 1):
            places.setdefault(part.lower(), set()).add("/".join(parts[:depth]))
    near = [place for each in difflib.get_close_matches(name, places, cutoff=0.75) for place in places[each]]
    return difflib.get_close_matches(path, near, _NEAR_NAMES, cutoff=0)
