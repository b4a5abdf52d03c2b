"""The tool about one name: its definitions, its overrides and its uses."""

import re
from dataclasses import replace

from whereat.agents.replies import Item, ToolAnswer, line_item
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import files
from whereat.agents.tools.files import Globs
from whereat.agents.tools.searching import symbol_item
from whereat.protocol import gaps, methods
from whereat.protocol.errors import did_you_mean
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.requests.navigation import CertaintyName, ReferenceHit
from whereat.protocol.results import SymbolHit
from whereat.protocol.snippets import qualified

_IF_GONE = "If it was removed or renamed, get_history says when."
_NEAR_NAMES = 10
_MOST_BODIES = 10
# Uses are looked up for each definition that a `path` leaves. With more, all of that name are taken.
_MOST_PLACES = 5
_IN_A_FILE = re.compile(r"([^:\s]*(?:/[^:\s]*|\.\w+))::?([^\W\d].*)")
_KEYWORD = re.compile(r"^(?:async )?(?:def|class|func|function|fn|struct|interface|type) (?=\S+$)")


def find_symbol(
    tool_call: ToolCall,
    query: str,
    body: bool = False,
    references: bool = True,
    path: Globs = None,
    min_certainty: CertaintyName = "likely",
) -> ToolAnswer:
    """Where a name (`save`, `Model.save`) is defined, also in libraries, its overrides, and who calls or uses
    it. Follows imports and types, and skips other things of that name. `path` says where it is defined."""
    name, limit = _KEYWORD.sub("", query.strip()), tool_call.limit_from_start
    answer = tool_call.ask(methods.DEFINITION, name=name, limit=MAX_LIMIT if path else limit)
    if not answer["results"] and not path and (in_a_file := _IN_A_FILE.fullmatch(name)):
        return find_symbol(tool_call, in_a_file[2], body, references, [in_a_file[1]], min_certainty)
    if not answer["results"] and "not_installed" in answer:
        return ToolAnswer([], notes=list(gaps.of_target(answer)))
    if not answer["results"]:
        return _nearest(tool_call, name, answer["suggestions"])
    definitions = _in_path(tool_call, answer["results"], path) if path else answer["results"]
    items = [_definition_item(tool_call, hit, body and n < _MOST_BODIES) for n, hit in enumerate(definitions)]
    notes = [f"Only the first {_MOST_BODIES} have their bodies."] if body and items[_MOST_BODIES:] else []
    if answer["truncated"]:
        return ToolAnswer(items, True, notes)

    targets: list[dict[str, object]] = [{"name": name}]
    if len(definitions) < len(answer["results"]):
        if len(definitions) <= _MOST_PLACES:
            targets = [
                {"path": hit["path"], "line": hit["line"], "column": hit["column"]} for hit in definitions
            ]
        elif references:
            notes.append("The references are those of all that has this name, also outside `path`.")
    # A bare name's definitions hold its overrides already.
    if ("name" not in targets[0] or definitions[0]["name"] != name) and _may_be_overridden(definitions):
        items += _overrides(tool_call, targets, definitions)
    if not references:
        return ToolAnswer(items, notes=notes)

    uses = [
        tool_call.ask(methods.REFERENCES, **target, min_certainty=min_certainty, limit=limit)
        for target in targets
    ]
    hits = {(hit["path"], hit["line"], hit["column"]): hit for each in uses for hit in each["results"]}
    items += [line_item(hit, "references", _about_use(hit)) for hit in hits.values()]
    if left_out := max(each["less_certain"] for each in uses):
        notes.append(f'Less certain uses left out: {left_out}. See them with min_certainty="name_only".')
    return ToolAnswer(items, any(each["truncated"] for each in uses), notes)


def _nearest(tool_call: ToolCall, name: str, suggestions: list[str]) -> ToolAnswer:
    tool_answer = tool_call.page(methods.SYMBOLS, symbol_item, query=name, limit=_NEAR_NAMES)
    offer = "The nearest:" if tool_answer.items else did_you_mean(suggestions) if suggestions else ""
    return replace(tool_answer, notes=[_IF_GONE, f"Nothing has exactly that name. {offer}".rstrip()])


def _in_path(tool_call: ToolCall, definitions: list[SymbolHit], path: list[str]) -> list[SymbolHit]:
    selected = tool_call.ask(methods.FILES, path=files.globs(tool_call, path), limit=MAX_LIMIT)["results"]
    paths = {hit["path"] for hit in selected}
    if there := [hit for hit in definitions if hit["path"] in paths]:
        return there
    tool_call.notes.append("Nothing in `path` defines it, so this is about the whole repository.")
    return definitions


def _definition_item(tool_call: ToolCall, hit: SymbolHit, with_body: bool) -> Item:
    item = symbol_item(hit, "definitions")
    if not with_body:
        return item
    first, last = hit["span"]
    answer = tool_call.ask(
        methods.GET, path=hit["path"], path_bytes=hit.get("path_bytes"), line=first, end_line=last
    )
    # An item is never split, so one body must leave room on the page for the heading and for more.
    room, lines = 3 * tool_call.max_tokens, []
    for number, text in enumerate(answer["results"][0]["text"].split("\n"), first):
        if (room := room - len(line := f"{number} {text}".rstrip()) - 1) < 0:
            lines.append(f"… get_file {hit['path']}:{number}-{last} has the rest")
            break
        lines.append(line)
    title = f"{hit['path']}:{first}-{last} {qualified(hit)}"
    return item._replace(lines=[title, *lines], data={**item.data, "body": "\n".join(lines)})


def _may_be_overridden(definitions: list[SymbolHit]) -> bool:
    """A type's subtypes are among its references."""
    own = (hit for hit in definitions if "library" not in hit)
    return any(hit.get("container") and hit["kind"] in ("method", "property", "field") for hit in own)


def _overrides(
    tool_call: ToolCall, targets: list[dict[str, object]], definitions: list[SymbolHit]
) -> list[Item]:
    found = {
        (hit["path"], hit["line"]): hit
        for target in targets
        for hit in tool_call.ask(
            methods.HIERARCHY, **target, direction="overrides", limit=tool_call.limit_from_start
        )["results"]
    }
    for hit in definitions:
        found.pop((hit["path"], hit["line"]), None)
    return [_override_item(found[place]) for place in sorted(found)]


def _override_item(hit: SymbolHit) -> Item:
    line = "{}:{}-{} {}".format(hit["path"], *hit["span"], qualified(hit))
    return symbol_item(hit, "overrides")._replace(lines=[line], remark="")


def _about_use(hit: ReferenceHit) -> str:
    inside = f" in {hit['container']}" if hit.get("container") else ""
    return f"{hit['role']}{inside}" + ("" if hit["certainty"] == "resolved" else f", {hit['certainty']}")
