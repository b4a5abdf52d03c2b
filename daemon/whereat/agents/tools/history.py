"""The tool about the past: what changed something, which commits match some words, and who wrote a line."""

import re
from dataclasses import replace
from typing import Annotated

from whereat.agents import paths
from whereat.agents.replies import Item, ToolAnswer, clipped, fields_of
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import files
from whereat.protocol import commit_words, methods
from whereat.protocol.commit_words import SHORT_ID, byline, change_of, name_of
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.history import BlameHit, CommitHit, LogAnswer

_LINES = re.compile(r"(.+?)(?:(?::|#L)(\d+)(?:[-,]L?(\d+)|:\d+)?)?", re.S)
_PLAIN_WORD = re.compile(r"[^\W_]+")
_CODE_LINES = 60
_FILES_NAMED = 3
# A body often holds the reason, but costs several times the rest of a commit.
_BODIES_SHOWN = 3


def get_history(
    tool_call: ToolCall,
    query: str = "",
    patch: bool = False,
    blame: bool = False,
    author: str | None = None,
    since: str | None = None,
    path: files.Globs = None,
    limit: Annotated[int, range(1, 1001)] = 10,
) -> ToolAnswer:
    """When and why code changed. For a symbol, file or `path:10-20`, even one that is gone: its commits,
    through moves and renames (patch: with diffs; blame: by line). For words: the commits that match."""
    root, text = tool_call.repository.root, query.strip()
    if not text and len(path or ()) == 1 and path and not paths.is_glob(path[0]):
        text, path = path[0], None
    if blame:
        return _blame(tool_call, text)
    globs = [glob for each in path or () for glob in paths.as_globs(root, each)]
    filters: dict[str, object] = {"author": author, "since": since, "path": globs, "limit": limit}
    is_target = len(text.split()) == 1 or (
        "/" in text and files.matching(tool_call, text.partition(":")[0], 1)
    )
    answer = _of_target(tool_call, text, patch, filters) if is_target else None
    if answer is None:
        # A wait would be for the vectors too, which is worth it only while there is little else.
        answer = tool_call.ask_page(methods.LOG, query=text, wait_ms=0, **filters)
        if answer["pending_commits"]["words"]:
            answer = tool_call.ask_page(methods.LOG, query=text, **filters)
    items = [
        commit_item(
            hit, with_body=n < _BODIES_SHOWN, is_last_text=answer["gone"] and n + tool_call.offset == 0
        )
        for n, hit in enumerate(answer["results"])
    ]
    return ToolAnswer(items, answer["truncated"], list(commit_words.of_log(answer)), start=tool_call.offset)


def _of_target(tool_call: ToolCall, text: str, patch: bool, filters: dict[str, object]) -> LogAnswer | None:
    """None for a plain word that names nothing, which is then searched for."""
    target = files.relative(tool_call, text)
    try:
        return tool_call.ask_page(methods.LOG, target=target, patch=patch, **filters)
    except WhereatError as error:
        if error.code != "not_found" or not _PLAIN_WORD.fullmatch(text):
            raise
    tool_call.notes.append(f"Nothing is or was called `{text}`, so these commits match it as a word.")
    return None


def commit_item(hit: CommitHit, with_body: bool = False, is_last_text: bool = False) -> Item:
    lines = _about(hit, with_body)
    if "change" in hit:
        lines.append(f"  {change_of(hit)}: {hit['path']}:{hit['line']} {name_of(hit)}".rstrip())
    elif named := [file["path"] for file in hit.get("files", [hit])[:_FILES_NAMED]]:
        others = hit.get("file_count", 1) - len(named)
        lines.append(f"  {' '.join(named)}" + (f" and {others} more" if others else ""))
    code = (hit.get("patch") or (hit["text"] if is_last_text and name_of(hit) else "")).splitlines()
    lines += map(clipped, code[:_CODE_LINES])
    if code[_CODE_LINES:]:
        lines.append(f"… and {len(code) - _CODE_LINES} more lines")
    return Item(
        lines, fields_of(hit) | _data(hit) | ({"text": "\n".join(code[:_CODE_LINES])} if code else {})
    )


def _blame(tool_call: ToolCall, place: str) -> ToolAnswer:
    if not (parts := _LINES.fullmatch(place)):
        raise WhereatError("bad_request", "blame needs a query.", "Give a file, or lines such as a.py:10-20.")
    span = {"line": parts[2] and int(parts[2]), "end_line": parts[3] and int(parts[3])}
    answer = tool_call.ask_page(methods.BLAME, path=files.relative(tool_call, parts[1]), **span)
    told: set[str | None] = set()

    def item(hit: BlameHit) -> Item:
        where, commit = f"{hit['path']}:{hit['line']}-{hit['end_line']}", hit["commit"]
        if not commit:
            return Item([f"{where} not committed"], fields_of(hit))
        first, *rest = [commit[:SHORT_ID]] if commit in told else _about(hit, len(told) < _BODIES_SHOWN)
        told.add(commit)
        return Item([f"{where} {first}", *rest], fields_of(hit) | _data(hit))

    return replace(tool_call.items(answer, item), notes=list(commit_words.of_ends(answer)))


def _about(hit: CommitHit | BlameHit, with_body: bool) -> list[str]:
    lines = [f"{str(hit['commit'])[:SHORT_ID]} {clipped(hit['subject'])}  [{byline(hit)}]"]
    return [*lines, "  " + clipped(" ".join(hit["body"].split()))] if with_body and hit["body"] else lines


def _data(hit: CommitHit | BlameHit) -> dict[str, object]:
    return {name: hit.get(name) for name in ("commit", "subject", "author", "time", "tag")}
