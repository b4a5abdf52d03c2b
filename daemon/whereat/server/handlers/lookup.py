"""Methods that look things up exactly: symbols, grep, ast, outline and get."""

import functools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_LIMIT, FilteredRequest
from whereat.protocol.requests.lookup import (
    AstRequest,
    GetRequest,
    GrepRequest,
    OutlineRequest,
    SymbolsRequest,
)
from whereat.protocol.results import Answer, Hit
from whereat.search import files
from whereat.search.ast import compile_pattern, find_code
from whereat.search.branch_symbols import on_branches
from whereat.search.grep import grep as find_lines
from whereat.search.line_pattern import LinePattern
from whereat.search.symbols import Match, find_symbols, merged
from whereat.server.answers import answer, origin
from whereat.server.call import Call
from whereat.server.methods import method
from whereat.store.hits import symbol_hit
from whereat.store.view import View

MOST_BRANCHES = 50


class BranchesAnswer(Answer):
    branches: list[str]
    branches_left_out: int


@method("symbols")
def symbols(call: Call, request: SymbolsRequest) -> Answer:
    def find(view: View) -> list[Match]:
        return find_symbols(view, request.query, request.offset + request.limit + 1, request.kind, call.check)

    if request.all_branches:
        return _on_all_branches(call, request, find)
    views = call.views(request)
    found = merged((view, find(view)) for view in views)
    return answer(views, request, (_placed(symbol_hit(view, m.located), view, request) for view, m in found))


def _on_all_branches(
    call: Call, request: SymbolsRequest, find: Callable[[View], list[Match]]
) -> BranchesAnswer:
    if request.branch or request.in_ or request.everywhere:
        message = "`all_branches` is about all the branches of one repository."
        raise WhereatError("bad_request", message, "Leave out `branch`, `in` and `everywhere`.")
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
        "root": root.path,
        "branch": head.branch,
        "commit": head.commit,
        "branches": list(views),
        "branches_left_out": len(branches) - len(views),
    }


@method("grep")
def grep(call: Call, request: GrepRequest) -> Answer:
    pattern = LinePattern(request.pattern, request.regex, request.ignore_case, request.word)
    before, after = request.before, request.after
    request = replace(request, limit=min(request.limit, MAX_LIMIT // (1 + before + after)))
    return _in_turn(
        call.views(request), request, lambda view: find_lines(view, pattern, call.check, before, after)
    )


@method("ast")
def ast(call: Call, request: AstRequest) -> Answer:
    run = functools.partial(call.workers.run, check=call.check)
    pattern = compile_pattern(request.pattern, request.language, run)
    most = request.offset + request.limit + 1
    return _in_turn(
        call.views(request), request, lambda view: find_code(view, pattern, most, run, call.check)
    )


@method("outline")
def outline(call: Call, request: OutlineRequest) -> Answer:
    view = call.view(request)
    return answer(view, request, files.outline(view, view.require(request.path)))


@method("get")
def get(call: Call, request: GetRequest) -> Answer:
    view = call.view(request)
    hit, cut = files.excerpt(
        view, request.path, request.line + request.offset, request.end_line, request.limit
    )
    return {"results": [hit], **origin(view), "truncated": cut}


def _in_turn(
    views: Sequence[View], request: FilteredRequest, find: Callable[[View], Iterable[Hit]]
) -> Answer:
    return answer(views, request, (_placed(hit, view, request) for view in views for hit in find(view)))


def _placed(hit: Hit, view: View, request: FilteredRequest) -> Hit:
    if request.in_ or request.everywhere:
        hit["root"] = view.about.root
    if view.about.collection and (modified := view.about.modified(hit["path"])):
        hit["modified"] = modified
    return hit
