"""The tool that does what an agent's own grep does."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal

from whereat.agents.replies import Item, ToolAnswer, clipped, fields_of, inside, line_item
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import files
from whereat.agents.tools.files import Globs
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.lookup import MAX_CONTEXT_LINES, GrepAnswer, GrepHit

# With fewer hits the agent sees at a glance how many there are.
_WORTH_COUNTING = 20
_LINES_OF_A_MATCH = 20
_CLASS_OR_ESCAPE = re.compile(r"\[\^?\]?(?:\\.|[^\]\\])*\]|\\.")

Lines = Annotated[int | None, range(MAX_CONTEXT_LINES + 1)]


def text_pattern_search(
    tool_call: ToolCall,
    query: str,
    path: Globs = None,
    language: str | None = None,
    regex: bool = True,
    ignore_case: bool = False,
    word: bool = False,
    multiline: bool = False,
    context: Lines = 0,
    before: Lines = None,
    after: Lines = None,
    output: Literal["lines", "files", "count"] = "lines",
) -> ToolAnswer:
    """grep (RE2), with the symbol around each hit."""
    pattern = "(?s)" + query if multiline and regex else query
    params: dict[str, object] = {
        "path": files.globs(tool_call, path),
        "language": language,
        "ignore_case": ignore_case,
        "word": word,
        "multiline": multiline or "\n" in query or (regex and r"\n" in _CLASS_OR_ESCAPE.findall(query)),
    }
    if output == "lines":
        params |= {"context": context, "before": before, "after": after, "enclosing": True}
    else:
        params |= {"count": output == "count", "files_with_matches": output == "files"}
    try:
        answer = tool_call.ask_page(methods.GREP, pattern=pattern, regex=regex, **params)
    except WhereatError as error:
        if not regex or "not a valid regular expression" not in error.message:
            raise
        # Most often a piece of code, such as `save(`.
        answer = tool_call.ask_page(methods.GREP, pattern=query, regex=False, **params)
        if not answer["results"]:
            raise
        tool_call.notes.append("That is no valid regex, so it was taken as plain text.")
    if regex and r"\|" in query and not answer["results"]:
        tool_call.notes.append(r"`\|` matches a bar. Write `a|b` for either.")
    if output != "lines":
        return _by_file(tool_call, answer)
    hits = answer["results"]
    in_blocks = any("before" in hit or hit["end_line"] > hit["line"] for hit in hits)
    items = list(_blocks(hits)) if in_blocks else [line_item(hit, remark=inside(hit)) for hit in hits]
    notes = [] if tool_call.offset or len(hits) < _WORTH_COUNTING else [_extent(answer)]
    return ToolAnswer(items, answer["truncated"], notes, start=tool_call.offset)


def _extent(answer: GrepAnswer) -> str:
    lines, paths = len(answer["results"]), {hit["path"] for hit in answer["results"]}
    if answer["truncated"]:
        return f'Hits: over {lines}. output="count" shows in which files.'
    return f"Hits: {lines}, files: {len(paths)}"


def _by_file(tool_call: ToolCall, answer: GrepAnswer) -> ToolAnswer:
    def item(hit: GrepHit) -> Item:
        if "count" in hit:
            return Item([f"{hit['path']}:{hit['count']}"], {"path": hit["path"], "count": hit["count"]})
        return Item([hit["path"]], {"path": hit["path"]})

    totals = {"total_files": answer["total_files"]} | (
        {"total": answer["total"]} if "total" in answer else {}
    )
    said = (
        f"Hits: {answer['total']}, files" if "total" in answer else "Files"
    ) + f": {answer['total_files']}"
    return replace(tool_call.items(answer, item), notes=[said], summary=totals)


def _blocks(hits: list[GrepHit]) -> Iterator[Item]:
    """Each hit with its context, as grep numbers it. No line is shown twice."""
    title, shown_to = "", 0
    for previous, hit, following in zip([None, *hits], hits, [*hits[1:], None], strict=False):
        before, after = hit.get("before", []), hit.get("after", [])
        if not previous or previous["path"] != hit["path"]:
            shown_to = -1
        first = hit["line"] - len(before)
        if not previous or first > shown_to + 1 or inside(previous) != inside(hit):
            title = f"{hit['path']}:{hit['line']}" + (f"  [{inside(hit)}]" if inside(hit) else "")
        if following and following["path"] == hit["path"]:
            after = after[: max(0, following["line"] - hit["end_line"] - 1)]
        lines = [_numbered(n, "-", text) for n, text in enumerate(before, first) if n > shown_to]
        lines += _matched_lines(hit)
        lines += [_numbered(n, "-", text) for n, text in enumerate(after, hit["end_line"] + 1)]
        shown_to = hit["end_line"] + len(after)
        around = {"before": before, "after": hit.get("after", [])}
        yield Item(lines, {**fields_of(hit), "text": hit["text"], **around}, title=title)


def _matched_lines(hit: GrepHit) -> list[str]:
    first, *rest = hit["text"].split("\n")[:_LINES_OF_A_MATCH]
    lines = [f"{hit['line']}: {clipped(first, hit['column'] - hit.get('text_column', 1))}"]
    lines += [_numbered(n, ":", text) for n, text in enumerate(rest, hit["line"] + 1)]
    is_cut = hit["end_line"] > hit["line"] + len(rest)
    return [*lines, f"… to line {hit['end_line']}"] if is_cut else lines


def _numbered(number: int, mark: str, text: str) -> str:
    return f"{number}{mark} {clipped(text)}".rstrip()
