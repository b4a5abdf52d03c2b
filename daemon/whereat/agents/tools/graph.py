"""The tools about what depends on what, and about what a branch changes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal, cast

from whereat.agents import paths
from whereat.agents.replies import Item, ToolAnswer, and_more, fields_of, line_item
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import edits, files
from whereat.protocol import gaps, methods, signature_marks
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.graph import (
    MAX_DEPTH,
    ChangeHit,
    CycleHit,
    DiffAnswer,
    Direction,
    ImpactAnswer,
    ImportanceHit,
    PackageHit,
    ReachedHit,
)
from whereat.protocol.results import Hit
from whereat.protocol.snippets import qualified

_NEAREST_TESTS = 10
_FILES_WITH_NAMES, _NAMES_SHOWN = 3, 3
_USERS_SHOWN = 3

Depth = Annotated[int, range(1, MAX_DEPTH + 1)]


def dependency_search(
    tool_call: ToolCall, query: str, direction: Direction = "in", depth: Depth = 1
) -> ToolAnswer:
    """Walks the graph from a file or symbol, `depth` steps: `in` for what needs it, `out` for what it
    needs. For a name's direct callers use find_symbol."""
    answer = tool_call.ask_page(methods.DEPENDENCIES, target=query, direction=direction, depth=depth)
    return _noting(tool_call.items(answer, _dependency_item), gaps.of_walk(answer))


def analyze_dependencies(
    tool_call: ToolCall,
    query: str = "",
    analysis: Literal["impact", "cycles", "hot_spots", "packages", "rename", "unused"] | None = None,
    depth: Depth = 2,
    new_name: str | None = None,
) -> ToolAnswer:
    """Before an edit. impact (default): what changing a file or symbol may break, and the tests to run.
    rename (give new_name): every place to change. With no query too: unused code, import cycles, hot_spots
    (most depended on), outside packages."""
    match analysis or ("rename" if new_name else "impact" if query else "hot_spots"):
        case "rename":
            return edits.rename(tool_call, query, new_name)
        case "unused":
            return edits.unused(tool_call, query)
        case "cycles":
            return tool_call.page(methods.CYCLES, _cycle_item, target=query)
        case "hot_spots":
            return tool_call.page(methods.IMPORTANCE, _hot_spot_item, target=query)
        case "packages":
            return tool_call.page(methods.PACKAGES, _package_item, name=query)
    if not query:
        raise WhereatError(
            "bad_request", "impact needs a query.", "Give the file or symbol that will change."
        )
    answer = tool_call.ask_page(methods.IMPACT, target=query, depth=depth)
    tool_answer = _noting(tool_call.items(answer, _dependency_item), gaps.of_walk(answer))
    return tool_answer if tool_call.offset else _with_tests(tool_answer, answer)


def branch_diff(
    tool_call: ToolCall,
    base: str | None = None,
    head: str | None = None,
    direct: bool = False,
    path: files.Globs = None,
    api: bool = False,
) -> ToolAnswer:
    """With no arguments, checks your edit: broken calls, dangling references, changed symbols, tests to run,
    docs to update. Or compares any revisions, head with its merge base with base (direct: with base itself;
    api: public symbols only)."""
    tool_call.branch = head or tool_call.branch
    globs = [glob for each in path or () for glob in paths.as_globs(tool_call.repository.root, each)]
    answer = tool_call.ask(
        methods.DIFF, base=base, direct=direct, path=globs, api=api, limit=tool_call.limit_from_start
    )
    items = [line_item(hit, "dangling references", hit["name"]) for hit in answer["dangling"]]
    broken = [hit for hit in answer["broken"] if hit["problem"] != "unchecked"]
    items += [line_item(hit, "broken", gaps.why_broken(hit)) for hit in broken]
    items += map(_change_item, answer["results"])
    if not answer["truncated"]:
        unchecked = answer["broken"][len(broken) :]
        items += [line_item(hit, "to check by hand", gaps.why_broken(hit)) for hit in unchecked]
        items += [line_item(hit, "docs that mention it", gaps.why_outdated(hit)) for hit in answer["docs"]]
        items += [
            Item([f"{file['path']}  [{file['change']}]"], fields_of(file), "files")
            for file in answer["files"]
        ]
    counts = ", ".join(f"{what}: {count}" for what, count in answer["summary"].items() if count)
    since = (
        f"Since {answer['base']['name']} ({(answer['base']['commit'] or '')[:8]}): {counts or 'no change'}"
    )
    tool_answer = ToolAnswer(
        items, answer["truncated"], [since], {"base": answer["base"], "summary": answer["summary"]}
    )
    if tool_call.offset or not answer["files"]:
        return replace(tool_answer, summary={**tool_answer.summary, "tests": []})
    return _with_tests(_noting(tool_answer, gaps.of_diff(answer)), answer)


def _change_item(hit: ChangeHit) -> Item:
    shown: ChangeHit = (
        {**hit, "text": marked, "column": 1} if (marked := signature_marks.of_long(hit)) else hit
    )
    return line_item(shown, "symbols", f"{hit['change']}: {qualified(hit)}")


def _with_tests(tool_answer: ToolAnswer, answer: ImpactAnswer | DiffAnswer) -> ToolAnswer:
    tests = [test["path"] for test in answer["tests"]]
    nearest, others = tests[:_NEAREST_TESTS], max(answer["summary"]["tests"] - _NEAREST_TESTS, 0)
    notes = [f"Tests to run, nearest first: {' '.join(nearest)}" + and_more(others)] if tests else []
    notes += [
        f"In {test['path']}: {', '.join(test['names'][:_NAMES_SHOWN])}"
        + and_more(max(test["name_count"] - _NAMES_SHOWN, 0))
        for test in answer["tests"][:_FILES_WITH_NAMES]
        if test["names"]
    ]
    if not others:
        notes += [f"Run in {each['folder'] or '.'}: {each['command']}" for each in answer["test_commands"]]
    elif answer["test_commands"]:
        notes.append("`whereat impact` and `whereat diff` print the commands for all with --test-commands.")
    if usual := [
        f"{each['path']} ({each['count']}/{each['total']})" for each in answer["usually_changed"] or ()
    ]:
        notes.append(f"Usually changed too: {', '.join(usual[:_USERS_SHOWN])}")
    with_paths = replace(tool_answer, summary={**tool_answer.summary, "tests": nearest})
    return _noting(with_paths, [*notes, *gaps.of_tests(answer)])


def _noting(tool_answer: ToolAnswer, notes: Iterable[str]) -> ToolAnswer:
    return replace(tool_answer, notes=[*tool_answer.notes, *notes])


def _dependency_item(hit: ReachedHit) -> Item:
    """Where the use is in the hit's own file, that line says more than the definition's."""
    shown = hit["site"] if hit["site"]["path"] == hit["path"] else hit
    remark = [hit["relation"], "" if hit["kind"] == "file" else qualified(hit)]
    if hit["site_count"] > 1:
        remark.append(f"({hit['site_count']} uses)")
    if hit["depth"] > 1:
        remark.append(f"via {hit['via'][-1]}")
    if hit["certainty"] != "resolved":
        remark.append(hit["certainty"])
    item = line_item(cast(Hit, {**hit, **shown}), remark=" ".join(filter(None, remark)))
    return item._replace(data={**item.data, "relation": hit["relation"], "depth": hit["depth"]})


def _cycle_item(hit: CycleHit) -> Item:
    steps = [line_item(step) for step in hit["cycle"]]
    lines = [
        f"{hit['size']} files import each other. The shortest cycle:",
        *(f"  {step.lines[0]}" for step in steps),
    ]
    return Item(lines, {"size": hit["size"], "cycle": [step.data for step in steps]})


def _hot_spot_item(hit: ImportanceHit) -> Item:
    data = {"path": hit["path"], "importers": hit["importers"], "score": round(hit["score"], 4)}
    return Item([f"{hit['path']}  [importers: {hit['importers']}]"], data)


def _package_item(hit: PackageHit) -> Item:
    users = hit["files"][:_USERS_SHOWN]
    what = " ".join(filter(None, [hit["name"], hit["version"], f"({hit['group']})"]))
    line = f"{hit['path']}:{hit['line']}: {what}  [importers: {hit['file_count']}] {' '.join(users)}"
    return Item(
        [line.rstrip()],
        fields_of(hit) | {"version": hit["version"], "file_count": hit["file_count"], "files": users},
    )
