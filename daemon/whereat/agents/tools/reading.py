"""The tool that does what an agent's own read and glob do, and reads by symbol too."""

import os
import re
from collections.abc import Iterator
from typing import Annotated, NamedTuple

from whereat.agents import paths
from whereat.agents.replies import Item, ToolAnswer, and_more
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import files
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError, did_you_mean
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.requests.lookup import OutlineHit
from whereat.protocol.results import SymbolHit
from whereat.protocol.snippets import qualified

# `:10`, `:10-20` with what we print after it, `:10:4`, `#L10-L20`, `:Name` and pytest's `::Class::test`.
_PLACE = re.compile(r"(.+?)(?:(?::L?|#L)(\d{1,9})(?:[-–,]L?(\d{1,9})|:\d*)?(?: .*)?|::?([^\W\d][^/]*))")
# One line is read as the symbol around it, unless that is longer than this. Then it gets these neighbours.
_LONGEST_AROUND, _NEIGHBOURS = 80, 10
# More definitions of one name are listed for the agent to choose from.
_MOST_HOMONYMS, _MOST_NAMED = 3, 10

Line = Annotated[int | None, range(1, 10**9 + 1)]


class _Part(NamedTuple):
    """What to read of one file."""

    path: str
    line: int | None = None
    end_line: int | None = None
    name: str = ""


def get_file(
    tool_call: ToolCall,
    path: list[str] | None = None,
    symbol: list[str] | None = None,
    line: Line = None,
    end_line: Line = None,
    outline: bool = False,
) -> ToolAnswer:
    """Reads `a.py`, `a.py:10-20`, the symbol around `a.py:10`, or symbols by name (`Model.save`; no path
    needed). outline lists a file's symbols. A folder or glob (`*auth*.py`) as path lists files."""
    if not path and not symbol:
        raise WhereatError("bad_request", "`path` or `symbol` is missing.", "Give either, or both.")
    symbol = [name for names in symbol or [] for name in _names_in(names)]
    if symbol and (line or end_line):
        tool_call.notes.append("Ignored the lines, as `symbol` is given too.")
    wanted, selections, failures = list[_Part](), list[str](), list[WhereatError]()
    for spelled in path or []:
        try:
            if part := _file_part(tool_call, spelled):
                wanted.append(part)
            else:
                selections.append(spelled)
        except WhereatError as error:
            failures.append(_if_not_found(error))
    if failures and not wanted and not selections:
        raise _all_of(failures)
    if selections and not symbol:
        tool_call.notes += [f"{each.message} {each.hint}".rstrip() for each in failures]
        return _listing(tool_call, [*(part.path for part in wanted), *selections])

    if symbol:
        places = [*(part.path for part in wanted), *selections]
        wanted = [
            _Part(wanted[0].path if len(places) == len(wanted) == 1 else "", name=name) for name in symbol
        ]
    parts = []
    for part in wanted:
        try:
            if part.name:
                parts += _defined(tool_call, part, path if symbol else None)
            else:
                parts.append(part if outline else _lines_meant(tool_call, part, line, end_line))
        except WhereatError as error:
            failures.append(_if_not_found(error))
    if not parts:
        raise _all_of(failures)
    tool_call.notes += [f"{each.message} {each.hint}".rstrip() for each in failures]
    if outline:
        return _outline(tool_call, parts)
    return _one_part(tool_call, parts[0]) if len(parts) == 1 else _several_parts(tool_call, parts)


def _names_in(text: str) -> list[str]:
    """`a, b` is two names. A heading may hold a comma too, but then it has spaces between its words."""
    names = [each.strip() for each in text.split(",")]
    return [text] if any(" " in each or not each for each in names) else names


def _if_not_found(error: WhereatError) -> WhereatError:
    """One thing of several that is not there leaves the others to be read."""
    if error.code != "not_found":
        raise error
    return error


def _all_of(failures: list[WhereatError]) -> WhereatError:
    return WhereatError("not_found", " ".join(f"{each.message} {each.hint}".rstrip() for each in failures))


def _file_part(tool_call: ToolCall, spelled: str) -> _Part | None:
    """None for a folder, a glob, or a name that several files have."""
    whole = _Part(files.relative(tool_call, spelled))
    if _is_file(tool_call, whole.path):
        return whole
    if spelled.startswith("!") or paths.is_glob(spelled) or whole.path in (".", "./"):
        return None
    part = whole
    if place := _PLACE.fullmatch(spelled):
        line, end_line = (max(int(each), 1) if each else None for each in place.group(2, 3))
        part = _Part(files.relative(tool_call, place[1]), line, end_line, (place[4] or "").replace("::", "."))
        if _is_file(tool_call, part.path):
            return part
        spelled = place[1]
    elif files.matching(tool_call, "/" + whole.path.removeprefix("./").rstrip("/") + "/", limit=1):
        return None
    # The end of a path, as a stack trace has it, or an agent that works in a subfolder.
    if not os.path.isabs(spelled) and files.why_absent(tool_call, spelled) == Reason.MISSING:
        found = files.matching(tool_call, _anywhere(spelled), _MOST_NAMED)
        if len(found) == 1 and found[0].endswith("/" + spelled.removeprefix("./")):
            return part._replace(path=found[0])
        if found and not place and "/" not in spelled.rstrip("/"):
            return None
        if found:
            raise WhereatError("not_found", f"{spelled} is not an indexed file.", did_you_mean(found))
    raise WhereatError("not_found", files.absence(tool_call, spelled))


def _anywhere(path: str) -> str:
    return "**/" + path.removeprefix("./")


def _is_file(tool_call: ToolCall, path: str) -> bool:
    try:
        tool_call.ask(methods.GET, path=path, limit=1)
    except WhereatError as error:
        # An absolute path may be a library's file. A gateway refuses any.
        if os.path.isabs(path) and error.code == "bad_request":
            return False
        _if_not_found(error)
        return False
    return True


def _listing(tool_call: ToolCall, selections: list[str]) -> ToolAnswer:
    return tool_call.page(
        methods.FILES,
        lambda hit: Item([hit["path"]], {"path": hit["path"]}),
        path=files.globs(tool_call, selections),
    )


def _lines_meant(tool_call: ToolCall, part: _Part, line: int | None, end_line: int | None) -> _Part:
    if line or end_line or part.end_line or not part.line:
        return part._replace(line=line or part.line, end_line=end_line or part.end_line)
    # This fails if there is no such line.
    tool_call.ask(methods.GET, path=part.path, line=part.line, limit=1)
    around = [
        hit
        for hit in _symbols_of(tool_call, part.path)
        if hit["span"][0] <= part.line <= hit["span"][1]
        and 0 < hit["span"][1] - hit["span"][0] < _LONGEST_AROUND
    ]
    if around := [hit for hit in around if hit["kind"] in ("function", "method", "constructor")] or around:
        return _part_of(around[-1])
    return _Part(part.path, max(part.line - _NEIGHBOURS, 1), part.line + _NEIGHBOURS)


def _symbols_of(tool_call: ToolCall, path: str) -> list[OutlineHit]:
    return tool_call.ask(methods.OUTLINE, path=path, limit=MAX_LIMIT)["results"]


def _part_of(hit: SymbolHit) -> _Part:
    return _Part(hit["path"], hit["span"][0], hit["span"][1], qualified(hit))


def _defined(tool_call: ToolCall, wanted: _Part, within: list[str] | None) -> list[_Part]:
    """The definitions of a name, in its file if it has one."""
    if wanted.path:
        return _defined_in_file(tool_call, wanted.path, wanted.name.removesuffix("()"))
    answer = tool_call.ask(methods.DEFINITION, name=wanted.name, limit=MAX_LIMIT)
    hits = answer["results"]
    if within:
        listed = tool_call.ask(methods.FILES, path=files.globs(tool_call, within), limit=MAX_LIMIT)
        selected = {hit["path"] for hit in listed["results"]}
        hits = [hit for hit in hits if hit["path"] in selected]
    if 0 < len(hits) <= _MOST_HOMONYMS or len({(hit["path"], qualified(hit)) for hit in hits}) == 1:
        return list(map(_part_of, hits))
    if hits:
        message = f"`{wanted.name}` has {len(hits)} definitions."
        raise WhereatError("not_found", message, f"Choose among {_places(hits)}.")
    near = did_you_mean(answer["suggestions"]) if answer["suggestions"] else ""
    hint = f"It is at {_places(answer['results'])}." if answer["results"] else near
    raise WhereatError("not_found", f"Nothing{' in `path`' if within else ''} defines `{wanted.name}`.", hint)


def _defined_in_file(tool_call: ToolCall, path: str, name: str) -> list[_Part]:
    hits = _symbols_of(tool_call, path)
    found = [hit for hit in hits if qualified(hit) == name]
    found = found or [hit for hit in hits if qualified(hit).endswith("." + name)]
    if not found:
        answer = tool_call.ask(methods.DEFINITION, name=name)
        near = did_you_mean(answer["suggestions"]) + " " if answer["suggestions"] else ""
        offer = f"It is at {_places(answer['results'])}. " if answer["results"] else near
        hint = f"{offer}Call again with outline=true to list the file's symbols."
        raise WhereatError("not_found", f"{path} defines no `{name}`.", hint)
    # Overloads, and a property's getter and setter, are read together.
    if others := [hit["span"] for hit in found if qualified(hit) != qualified(found[0])]:
        tool_call.notes.append(f"Also defined at lines {', '.join(f'{a}-{b}' for a, b in others)}.")
    return [_part_of(hit) for hit in found if qualified(hit) == qualified(found[0])]


def _places(hits: list[SymbolHit]) -> str:
    shown = ("{}:{}-{} {}".format(*_part_of(hit)) for hit in hits[:_MOST_NAMED])
    return ", ".join(shown) + and_more(len(hits[_MOST_NAMED:]))


def _one_part(tool_call: ToolCall, part: _Part) -> ToolAnswer:
    answer = tool_call.ask_page(methods.GET, path=part.path, line=part.line, end_line=part.end_line)
    hit = answer["results"][0]
    tool_call.notes.append(f"{hit['path']}:{hit['line']} (of {hit['total_lines']} lines)")
    items = list(_line_items(tool_call, hit["text"], hit["line"]))
    return ToolAnswer(items, answer["truncated"], summary={"path": hit["path"]}, start=tool_call.offset)


def _several_parts(tool_call: ToolCall, parts: list[_Part]) -> ToolAnswer:
    items: list[Item] = []
    for part in dict.fromkeys(parts):
        answer = tool_call.ask(
            methods.GET,
            path=part.path,
            line=part.line,
            end_line=part.end_line,
            limit=tool_call.limit_from_start,
        )
        hit = answer["results"][0]
        last = min(part.end_line or hit["total_lines"], hit["total_lines"])
        title = f"{hit['path']}:{hit['line']}-{last} {part.name}".rstrip()
        items += [
            item._replace(data={**item.data, "path": hit["path"]}, title=title)
            for item in _line_items(tool_call, hit["text"], hit["line"])
        ]
        if answer["truncated"]:
            return ToolAnswer(items, more=True, summary={"path": parts[0].path})
    return ToolAnswer(items, summary={"path": parts[0].path})


def _line_items(tool_call: ToolCall, text: str, first: int) -> Iterator[Item]:
    # A line may be longer than the whole budget.
    longest = 3 * tool_call.max_tokens
    for number, line in enumerate(text.split("\n"), first):
        shown = line[:longest] + "…" if len(line) > longest else line
        yield Item([f"{number} {shown}"], {"line": number, "text": shown})


def _outline(tool_call: ToolCall, parts: list[_Part]) -> ToolAnswer:
    """Of each file, or of the symbol or the lines that were named in it."""
    items = [
        _outline_item(hit)._replace(title=part.path if parts[1:] or part.name else "")
        for part in parts
        for hit in _symbols_of(tool_call, part.path)
        if (part.line or 1) <= hit["line"] <= (part.end_line or hit["line"])
    ]
    return ToolAnswer(items)


def _outline_item(hit: OutlineHit) -> Item:
    first, last = hit["span"]
    data = {"name": qualified(hit), "kind": hit["kind"], "span": hit["span"], "signature": hit["signature"]}
    return Item([f"{first}-{last} {'  ' * hit['depth']}{hit['signature'] or hit['name']}"], data)
