"""Methods that look things up by name, text, syntax or path: symbols, files, grep, ast, outline and get."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from whereat.graph.components import components_named
from whereat.indexing.index import Index
from whereat.protocol import methods, optional
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import set_root, with_path, with_root
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.base import MAX_LIMIT, FilteredRequest
from whereat.protocol.requests.lookup import (
    AstAnswer,
    AstRequest,
    FindFilesAnswer,
    FindFilesRequest,
    GetAnswer,
    GetRequest,
    GrepAnswer,
    GrepRequest,
    NotIndexed,
    OutlineAnswer,
    OutlineRequest,
    SymbolsAnswer,
    SymbolsRequest,
)
from whereat.protocol.results import HitT
from whereat.search import files
from whereat.search.ast import compile_patterns, find_code
from whereat.search.branch_symbols import on_branches
from whereat.search.fuzzy_paths import find_paths
from whereat.search.grep import grep as find_lines
from whereat.search.grep import matching_files
from whereat.search.line_pattern import LinePattern
from whereat.search.name_query import Tier
from whereat.search.sections import with_section
from whereat.search.symbols import Match, merged, with_configuration
from whereat.server import libraries
from whereat.server.answers import answer, origin, with_library
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.handlers.indexes import why_not_indexed
from whereat.server.trusting import may_trust_watcher
from whereat.store.hits import symbol_hit
from whereat.store.view import View

MOST_BRANCHES = 50
# An error names no more paths than a reader would go through.
_MOST_NAMED = 10


@handles(methods.SYMBOLS, takes_drafts=True)
@may_trust_watcher
def symbols(call: Call, request: SymbolsRequest) -> SymbolsAnswer:
    def find(view: View) -> list[Match]:
        found = with_configuration(
            view, request.query, request.offset + request.limit + 1, request.kind, call.check
        )
        components = components_named(view, request.query) if request.kind in (None, "", "module") else ()
        # After the definitions with that very name, and before all that only resemble it.
        exact = sum(each.tier is Tier.EXACT for each in found)
        rank = found[exact - 1].rank if exact else ()
        return [*found[:exact], *(Match(Tier.EXACT, rank, each) for each in components), *found[exact:]]

    if request.all_branches:
        return _on_all_branches(call, request, find)
    views = libraries.views(call, request)
    matches = merged((view, find(view)) for view in views)
    hits = (_with_root_and_time(symbol_hit(view, match.located), view, request) for view, match in matches)
    return cast(SymbolsAnswer, answer(views, request, hits))


def _on_all_branches(
    call: Call, request: SymbolsRequest, find: Callable[[View], list[Match]]
) -> SymbolsAnswer:
    if request.branch or request.in_ or request.everywhere or request.library:
        message = "`all_branches` is about all the branches of one repository."
        raise WhereatError("bad_request", message, "Leave out `branch`, `library`, `in` and `everywhere`.")
    root = call.repository(request)
    if not root.git:
        raise WhereatError("unknown_branch", f"{root.path} is a plain folder.", "Leave out `all_branches`.")
    head = root.head()
    branches = sorted(root.git.branches(), key=lambda branch: branch.ref != head.ref)
    views: dict[str, View] = {}
    by_commit: dict[str | None, View] = {}
    for branch in branches:
        if branch.commit not in by_commit and len(by_commit) < MOST_BRANCHES:
            [by_commit[branch.commit]] = call.views(replace(request, branch=branch.ref))
        if branch.commit in by_commit:
            views[str(branch.branch)] = by_commit[branch.commit]
    return {
        **answer(list(by_commit.values()) or call.views(request), request, on_branches(views, find)),
        **with_root(root.path),
        "branch": head.branch,
        "commit": head.commit,
        "branches": list(views),
        "branches_left_out": len(branches) - len(views),
    }


@handles(methods.FILES, takes_drafts=True)
def find_files(call: Call, request: FindFilesRequest) -> FindFilesAnswer:
    views, most = libraries.views(call, request), request.offset + request.limit + 1
    matches = find_paths(views, request.query, most, call.check)
    return answer(views, request, (_with_root_and_time(hit, view, request) for view, hit in matches))


@handles(methods.GREP, takes_drafts=True)
def grep(call: Call, request: GrepRequest) -> GrepAnswer:
    pattern = LinePattern(
        request.pattern, request.regex, request.ignore_case, request.word, request.multiline
    )
    find = _grep_files if request.count or request.files_with_matches else _grep_lines
    if not request.within:
        return find(call, request, pattern, libraries.views(call, request))
    view, not_indexed = _within(call, request)
    return {**find(call, request, pattern, [view]), "not_indexed": not_indexed}


def _within(call: Call, request: GrepRequest) -> tuple[View, list[NotIndexed]]:
    """The files to search, and the paths that lead to none. It is an error if all paths do."""
    if request.in_ or request.everywhere:
        hint = "With `in` or `everywhere`, choose files by globs in `path` (-g)."
        raise WhereatError("bad_request", "Files and folders can be named in one repository only.", hint)
    view, absent = files.within(libraries.views(call, request)[0], request.within)
    index, _ = call.indexed(request)
    not_indexed: list[NotIndexed] = [
        {**with_path(path), "reason": _why_not_searched(index, view, path)} for path in absent
    ]
    if len(absent) == len(set(map(view.relative, request.within))) and not view.about.pending_files:
        raise WhereatError(
            "not_found",
            "\n".join(
                "{path} is not indexed: {reason}.".format_map(each) for each in not_indexed[:_MOST_NAMED]
            ),
            "Name files or folders that are indexed in this repository. `whereat files NAME` finds a file.",
        )
    return view, not_indexed


def _why_not_searched(index: Index, view: View, path: str) -> str:
    if view.about.library:
        return view.about.why_absent(path) or (Reason.PENDING if path in view.paths.slots else Reason.MISSING)
    reason = why_not_indexed(index, path)
    return "no indexed file is in it" if reason == Reason.NOT_REGULAR else reason


def _grep_lines(call: Call, request: GrepRequest, pattern: LinePattern, views: list[View]) -> GrepAnswer:
    before, after = (request.context if lines is None else lines for lines in (request.before, request.after))
    request = replace(request, limit=min(request.limit, MAX_LIMIT // (1 + before + after)))
    hits = _placed_hits(views, request, lambda view: find_lines(view, pattern, call.check, before, after))
    return cast(GrepAnswer, answer(views, request, hits))


def _grep_files(call: Call, request: GrepRequest, pattern: LinePattern, views: list[View]) -> GrepAnswer:
    hits = list(
        _hits_of_each_view(
            views, request, lambda view: matching_files(view, pattern, call.check, request.count)
        )
    )
    page = cast(GrepAnswer, answer(views, request, hits))
    page["total_files"] = len(hits)
    if request.count:
        page["total"] = sum(hit["count"] for hit in hits)
    return page


@handles(methods.AST, takes_drafts=True)
def ast(call: Call, request: AstRequest) -> AstAnswer:
    if absence := optional.PATTERNS.absence():
        raise absence
    run = functools.partial(call.workers.run, check=call.check)
    patterns = compile_patterns(request.pattern, request.language, run)
    views, most = libraries.views(call, request), request.offset + request.limit + 1
    hits = _placed_hits(views, request, lambda view: find_code(view, patterns, most, run, call.check))
    return answer(views, request, hits)


@handles(methods.OUTLINE, takes_drafts=True)
def outline(call: Call, request: OutlineRequest) -> OutlineAnswer:
    view, path = libraries.holding(call, request)
    return answer(view, request, files.outline(view, view.require(path)))


@handles(methods.GET, takes_drafts=True)
def get(call: Call, request: GetRequest) -> GetAnswer:
    view, path = libraries.holding(call, request)
    hit, cut = files.excerpt(view, path, request.line + request.offset, request.end_line, request.limit)
    about = origin(view)
    return {"results": with_library([hit], about), **about, "truncated": cut}


def _hits_of_each_view(
    views: Sequence[View], request: FilteredRequest, find: Callable[[View], Iterable[HitT]]
) -> Iterator[HitT]:
    return (_with_root_and_time(hit, view, request) for view in views for hit in find(view))


def _placed_hits(
    views: Sequence[View], request: GrepRequest | AstRequest, find: Callable[[View], Iterable[HitT]]
) -> Iterator[HitT]:
    def placed(view: View) -> Iterable[HitT]:
        hits = (files.with_container(view, hit) for hit in find(view)) if request.enclosing else find(view)
        return (with_section(view, hit) for hit in hits)

    return _hits_of_each_view(views, request, placed)


def _with_root_and_time(hit: HitT, view: View, request: FilteredRequest) -> HitT:
    if request.in_ or request.everywhere:
        set_root(hit, view.about.root)
    if view.about.collection and (modified := view.about.modified(hit["path"])):
        hit["modified"] = modified
    return hit
