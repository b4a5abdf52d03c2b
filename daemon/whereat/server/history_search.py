"""What `search` takes from history: the answers to questions about the past, and when files last changed."""

import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import cast

from whereat.graph.changes import changed_files
from whereat.graph.nodes import file_hit, node_hit, nodes_named
from whereat.graph.references import Navigator
from whereat.history.questions import Question, question_in
from whereat.logs import tolerating
from whereat.protocol import commit_words
from whereat.protocol.errors import WhereatError
from whereat.protocol.requests.base import MAX_LIMIT
from whereat.protocol.requests.history import CommitHit, LogAnswer, LogRequest
from whereat.protocol.requests.search import SearchAnswer, SearchHit, SearchRequest
from whereat.protocol.results import CommitFields, Hit
from whereat.protocol.submodules import Submodule, submodule_of
from whereat.search.operators import split_operators
from whereat.search.selection import Modified, moment
from whereat.server.answers import answer
from whereat.server.call import Call
from whereat.server.handlers.history import answer_log
from whereat.sources import commits
from whereat.sources.snapshot import WITHOUT_WORKTREE
from whereat.store.view import View

# A trail is read this far for the commit that began it.
_WHOLE_TRAIL = 5000
_LEADING = {"added": ("added",), "removed": ("removed", "renamed", "moved"), "changed": ()}
_HOUR = 3600
_MOST_NAMED = 5


def about_the_past(call: Call, request: SearchRequest) -> SearchAnswer | None:
    """None unless the query is such a question about one repository, and some commit answers it."""
    is_plain = request.mode == "auto" and request.scope != "docs" and not request.language
    if not is_plain or request.in_ or request.everywhere or not (question := question_in(request.query)):
        return None
    if not call.repository(request).git or (not request.verbatim and split_operators(request.query)[1]):
        return None
    view, count = call.view(request), request.offset + request.limit + 1
    asked = LogRequest(
        root=request.root, branch=request.branch, since=request.since, path=request.path, limit=count
    )
    place = _place_named(call, view, question.name)
    if place and (submodule := submodule_of(place["path"], view.about.submodules)):
        call.problems.append(
            f"`{question.name}` is in the submodule {submodule.path}. Ask there for its history."
        )
        return None
    log = _of_name(call, request, question, asked) if place or question.is_surely_a_name else None
    if not (is_exact := bool(log and log["results"])):
        log = answer_log(
            call, replace(asked, query=request.query, limit=min(4 * count, MAX_LIMIT)), request.wait_ms
        )
    assert log
    place = place if is_exact and len(log["targets"]) == 1 else None
    # A merge has no place, and every hit of `search` has one.
    hits = [_in_view(view, hit, place) for hit in log["results"] if hit["path"]]
    if not hits:
        return None
    gaps = list(commit_words.of_log(log))
    if question.name and not is_exact:
        gaps.append(
            f"No history of `{question.name}` was found. These commits only match the question's words."
        )
    elif is_exact and len(log["targets"]) > 1:
        gaps.append(
            f"These are the commits of several definitions: {', '.join(log['targets'][:_MOST_NAMED])}."
        )
    return {
        **answer(view, request, hits),
        "modes": ["history"],
        "confidence": "high" if is_exact and len(log["targets"]) <= 1 else "low",
        "advice": [],
        "gaps": gaps,
        "corrections": {},
        "suggestions": [],
    }


def _place_named(call: Call, view: View, name: str) -> Hit | None:
    with tolerating(WhereatError):
        node = nodes_named(view, Navigator(view, call.check), name)[0]
        # A plain word that is only a folder's name is more likely meant as a word.
        return node_hit(view, node) if not node.is_file or view.path(node.file) == name else None
    return None


def _of_name(call: Call, request: SearchRequest, question: Question, asked: LogRequest) -> LogAnswer | None:
    """Its commits, with those first that did what was asked about."""
    leading = _LEADING[question.asked]
    try:
        whole = replace(asked, target=question.name, limit=_WHOLE_TRAIL if leading else asked.limit)
        log = answer_log(call, whole, request.wait_ms)
    except WhereatError as error:
        if error.code not in ("not_found", "bad_request"):
            raise
        return None
    first = [hit for hit in log["results"] if hit.get("change") in leading]
    # Of several definitions of a name, the oldest says when it came.
    first = first[::-1] if question.asked == "added" else first
    log["results"] = first + [hit for hit in log["results"] if hit.get("change") not in leading]
    return log


def _in_view(view: View, hit: CommitHit, place: Hit | None) -> SearchHit:
    """A hit of `search` is opened in the view, so its place is there if the view still has it."""
    files = (view.file(each["path"]) for each in hit.get("files", ()))
    place = place or next((file_hit(view, file) for file in files if file is not None), hit)
    fields = {name: value for name, value in place.items() if name in SearchHit.__annotations__}
    fields |= {
        name: hit.get(name) for name in (*CommitFields.__annotations__, "change", "score") if name in hit
    }
    return cast(SearchHit, {**fields, "mode": "history"})


def when_modified(call: Call, request: SearchRequest, view: View) -> Modified:
    """A checkout gives every file its own time, so a file without edits goes by its last commit."""
    assert request.since is not None
    about = view.about
    if not about.commit or about.collection:
        return about.modified
    committed = call.view(replace(request, root=about.root, branch=about.commit))
    edited = {file.path for file in changed_files(committed, view.whole)} if about.working_tree else set()
    git = call.repository(replace(request, root=about.root)).git
    assert git
    # An age moves with every request, and what is read from a little earlier serves for an hour.
    earliest = int(min(max(moment(request.since), 0), 2**40)) // _HOUR * _HOUR
    times = _commit_times(
        about.root, about.commit, committed.about.submodules, earliest, commits.cut_off(git)
    )
    return lambda path: (
        about.modified(path) if path in edited or committed.file(path) is None else times.get(path)
    )


@functools.lru_cache(4)
def _commit_times(
    root: str, commit: str, submodules: tuple[Submodule, ...], earliest: int, cut_off: frozenset[str]
) -> Mapping[str, int]:
    """`cut_off` is part of the key, since deepening a clone changes the result."""
    times = commits.last_changed(root, commit, earliest)
    for top, absence, git_dir, recorded in submodules:
        if recorded and not absence:
            own = commits.last_changed(git_dir, recorded, earliest, WITHOUT_WORKTREE)
            times |= {f"{top}/{path}": time for path, time in own.items()}
    return times
