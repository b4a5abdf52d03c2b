"""`log` and `blame`."""

import functools
import heapq
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from whereat.history import blame as blaming
from whereat.history import gone, hits, ranking, targets
from whereat.history.filters import Filters
from whereat.history.past import Past, Place, Unreadable
from whereat.history.targets import Folder, Start
from whereat.history.trail import SHALLOW, End, Event, trail
from whereat.indexing.history_tiers import newest
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError, did_you_mean
from whereat.protocol.exact_names import with_path, with_root
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.history import (
    BlameAnswer,
    BlameHit,
    BlameRequest,
    CommitHit,
    HistoryEnd,
    LogAnswer,
    LogRequest,
)
from whereat.protocol.results import Origin
from whereat.protocol.submodules import submodule_of
from whereat.search.selection import moment
from whereat.search.suggestions import near_targets
from whereat.server import submodules
from whereat.server.answers import answer
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.histories import History, with_history
from whereat.sources import commits
from whereat.store.arrays import Mask
from whereat.store.hits import range_hit
from whereat.store.view import View

# With no `wait_ms`. An answer that came sooner would be empty the first time.
_USUAL_WAIT_MS = 60_000
# While hunks are being read, those that have come are searched this often for a name that is gone.
_LOOK_SECONDS = 1


@handles(methods.LOG)
def log(call: Call, request: LogRequest) -> LogAnswer:
    if request.target and request.query:
        hint = "To search the commits of some files, give `query` with `path` (--path)."
        raise WhereatError("bad_request", "Both a target and a query were given.", hint)
    return answer_log(call, request, _USUAL_WAIT_MS if request.wait_ms is None else request.wait_ms)


def answer_log(call: Call, request: LogRequest, wait_ms: int) -> LogAnswer:
    """It waits for `wait_ms`, but for vectors only if the request has one of its own."""
    timed = replace(request, wait_ms=wait_ms)
    filters = Filters(request.author, None if request.since is None else moment(request.since), request.path)
    work = _of_target if request.target else _of_query
    return with_history(call, timed, lambda history: work(history, request, filters))


@handles(methods.BLAME)
def blame(call: Call, request: BlameRequest) -> BlameAnswer:
    return with_history(call, request, lambda history: _blame(history, request))


def _of_query(history: History, request: LogRequest, filters: Filters) -> LogAnswer:
    """It needs no index of the files, and so waits for none."""
    git, store = history.git, history.store
    revision = git.head() if request.branch is None else git.resolve(request.branch)
    page = _nothing(history, revision.branch or request.branch, revision.commit)
    if not revision.commit:
        return page
    globs = [*request.path, filters.folder] if filters.folder else request.path
    if globs and (inside := _submodules_reached(history, revision.commit, globs)):
        note = f"The commits of submodules are left out, so ask there: {submodules.listed(inside)}."
        history.call.problems.append(note)
    ancestors = history.read(revision.commit)
    latest, model = newest(ancestors), history.call.model() if request.query.strip() else None
    if request.query.strip() and request.wait_ms is not None:
        history.wait("vectors", latest)
        history.wait("names", latest)
    allowed, count = filters.allowed(store, git.root, ancestors), request.offset + request.limit + 1
    terms, scores = ranking.query_terms(request.query), None
    if request.query.strip():
        cosines = None
        if model:
            meaning = model.embedder.embed_query(request.query)
            cosines = store.vectors(model.recipe.model).cosines(meaning, len(ancestors))
        scores = ranking.scores(store, ancestors, terms, cosines)
        best = ranking.best_first(scores, allowed, count)
        if history.call.library.engines.model.recipe():
            page["pending"]["vectors"] = int(history.unread("vectors", latest).sum())
        page["pending_commits"]["names"] = int(history.unread("names", latest).sum())
    else:
        best = np.flatnonzero(allowed)
        best = best[np.lexsort((best, store.graph.times[best]))][::-1][:count]
    numbers = best[request.offset :][: request.limit].tolist()
    fields, rules = history.fields(history.described(ids := store.ids(numbers))), history.root.rules()
    for number, id, changed in zip(numbers, ids, store.changed_paths(numbers), strict=True):
        paths = [path for path in changed if not rules.refusal(path, tracked=True)]
        page["results"].append(hits.matched_hit(fields[id], filters.matching(paths), len(paths), terms))
        if scores is not None:
            page["results"][-1]["score"] = round(float(scores[number]), 4)
    page["truncated"] = len(best) == count
    page["pending_commits"]["words"] = int(history.unread("words", ancestors).sum())
    page["ends"] = _ends(_ends_among(history, ancestors))
    return page


def _submodules_reached(history: History, commit: str, globs: Sequence[str]) -> list[str]:
    """Those that some glob names, or starts in."""
    gitlinks = [path for path, entry in history.git.tree(commit).items() if entry is Reason.NESTED]
    return [top for top in gitlinks if any(f"{glob.lstrip('/')}/".startswith(top + "/") for glob in globs)]


def _of_target(history: History, request: LogRequest, filters: Filters) -> LogAnswer:
    view = history.call.view_for_one_file(history.request)
    page, commit = _nothing(history, view.about.branch, view.about.commit), view.about.commit
    page["pending"]["files"] = view.about.pending_files
    named = _own_places(history, view, request.target)
    if not commit:
        if not named:
            raise _not_found(history, view, request.target)
        return {**page, "uncommitted": "added"}
    with history.past(view) as past:
        edits = functools.cache(lambda: history.edits(view))
        if isinstance(named, Folder):
            starts: list[Start] | Folder = named
        elif named:
            starts = [targets.committed(past, commit, place, edits) for place in named]
        else:
            starts = _gone(history, past, commit, request.target, page)
        if isinstance(starts, Folder):
            listed = _of_query(history, request, filters._replace(folder=starts.path))
            return {**listed, "targets": [starts.path or "."]}
        _fill(history, past, request, filters, starts, page)
    return page


def _own_places(history: History, view: View, target: str) -> list[Place] | Folder:
    """What a target names outside submodules. It is an error if all that it names is in them."""
    named = targets.places_named(view, target, history.call.check)
    if isinstance(named, Folder) or not named:
        submodules.refuse_history(view, view.relative(target))
        return named
    own = [place for place in named if not submodule_of(place.file.path, view.about.submodules)]
    if not own:
        submodules.refuse_history(view, named[0].file.path)
    if others := [targets.name_of(place) for place in named if place not in own]:
        note = f"These are in submodules, so ask there for their history: {submodules.listed(others)}."
        history.call.problems.append(note)
    return own


def _fill(
    history: History, past: Past, request: LogRequest, filters: Filters, starts: list[Start], page: LogAnswer
) -> None:
    """With the trails of all starts, merged by time."""
    count, is_filtered = request.offset + request.limit + 1, filters != Filters()
    trails: list[list[tuple[Event, Start]]] = []
    for start in starts:
        events, ends = [start.removal] if start.removal else [], [start.end] if start.end else []
        if start.place:
            followed = trail(past, start.commit, start.place, None if is_filtered else count, request.layout)
            events, ends = [*events, *followed.events], [*ends, *followed.ends]
        trails.append([(event, start) for event in events])
        page["ends"] += (end for end in _ends(ends) if end not in page["ends"])
    # Overloads have one name, and one hit for each commit.
    merged: dict[tuple[str, str], tuple[Event, bool]] = {}
    for event, start in heapq.merge(*trails, key=lambda pair: -pair[0].time):
        merged.setdefault((event.commit, start.name), (event, event is start.removal))
    found = list(merged.values())
    described = history.described(event.commit for event, _ in found)
    if is_filtered:
        found = [pair for pair in found if filters.passes(described[pair[0].commit], _paths(pair[0]))]
    fields = history.fields(described)
    shown = (
        hits.event_hit(past, e, fields[e.commit], last, request.patch) for e, last in found[request.offset :]
    )
    listed = answer(past.view, replace(request, offset=0), shown)
    page["results"], page["truncated"] = listed["results"], listed["truncated"]
    page["targets"] = list(dict.fromkeys(start.name for start in starts))
    page["uncommitted"] = next((start.uncommitted for start in starts if start.uncommitted), None)
    page["gone"] = any(start.removal or start.uncommitted == "removed" for start in starts)


def _paths(event: Event) -> list[str]:
    return list({place.file.path for place in (event.old, event.new) if place})


def _gone(history: History, past: Past, commit: str, target: str, page: LogAnswer) -> list[Start] | Folder:
    """For a target that the view lacks. If none is found, either `page` says why or it never existed."""
    view, path, edits = past.view, past.view.relative(target), history.edits(past.view)
    if path.startswith(("/", "../")) or path == "..":
        raise _not_found(history, view, target)
    try:
        if start := gone.file_gone(past, commit, path):
            is_deleted = not start.removal and any(each.path == path for each in edits)
            return [start._replace(uncommitted="removed") if is_deleted else start]
        if past.is_shown(path) and "/" in target and past.version(commit, path):
            return Folder(path)
    except Unreadable as error:
        return [Start(path, commit, None, end=End(commit, str(error.reason)))]
    search = gone.SymbolSearch(past, target)
    if not search.is_possible or view.about.pending_files:
        return _none_unless_complete(history, view, target, page)
    if starts := search.uncommitted(commit, edits):
        return starts
    ancestors = history.read(commit)
    if "/" not in target and (namesakes := gone.files_called(past, commit, target)):
        return namesakes
    history.tiers.want(history.store, "names", ancestors)
    with history.tiers.hurried("names"):
        while True:
            # Only the commits that are newer than all unread ones, so that the first find is the latest.
            unread, newer = np.flatnonzero(history.unread("names", ancestors)), ancestors.copy()
            newer[: unread.max(initial=-1) + 1] = False
            if starts := search.among(newer):
                return starts
            if search.end or not len(unread) or time.monotonic() >= history.deadline:
                break
            history.tiers.want(history.store, "names", ancestors)
            history.wait("names", ancestors, _LOOK_SECONDS)
    page["pending_commits"]["names"] = 0 if search.end else len(unread)
    page["ends"] = _ends([search.end] if search.end else _ends_among(history, ancestors))
    return _none_unless_complete(history, view, target, page)


def _none_unless_complete(history: History, view: View, target: str, page: LogAnswer) -> list[Start]:
    if page["ends"] or page["pending_commits"]["names"] or page["pending"]["files"]:
        return []
    raise _not_found(history, view, target)


def _not_found(history: History, view: View, target: str) -> WhereatError:
    shown = target.removeprefix(view.about.root + "/")[:200]
    if reason := history.root.rules().refusal(shown, tracked=True):
        return WhereatError("not_found", f"{shown} is not indexed: {reason}.", "Its history is left out too.")
    names = near_targets(view, target, history.call.check)
    hint = did_you_mean(names) if names else "To search commits by words, use `query` (--query)."
    return WhereatError(
        "not_found", f"There is no file or symbol `{shown}`, and no commit removed one.", hint
    )


def _ends_among(history: History, ancestors: Mask) -> list[End]:
    """Where a shallow clone stops, and the newest commit whose blobs a partial one lacks."""
    store = history.store
    cut_off = store.numbers(commits.cut_off(history.git)).items()
    ends = [
        End(id, SHALLOW) for id, number in sorted(cut_off) if number < len(ancestors) and ancestors[number]
    ]
    lacking = np.flatnonzero(ancestors & store.table.lacks_blobs[: len(ancestors)])
    return ends + [End(id, Reason.ABSENT) for id in store.ids(lacking[-1:].tolist())]


def _ends(ends: Sequence[End]) -> list[HistoryEnd]:
    return [{"commit": commit, "reason": str(reason)} for commit, reason in ends]


def _nothing(history: History, branch: str | None, commit: str | None) -> LogAnswer:
    where = {"branch": branch, "commit": commit, "pending": {"files": 0, "vectors": 0}}
    return {
        "results": list[CommitHit](),
        **cast(Origin, {**with_root(history.root.path), **where}),
        "truncated": False,
        "targets": [],
        "gone": False,
        "uncommitted": None,
        "ends": [],
        "pending_commits": {"words": 0, "names": 0},
    }


def _blame(history: History, request: BlameRequest) -> BlameAnswer:
    view = history.call.view_for_one_file(request)
    submodules.refuse_history(view, view.relative(request.path))
    file = view.require(request.path)
    if not (request.line or view.lines(file)):
        return {**answer(view, request, list[BlameHit]()), "ends": []}
    lines = targets.lines_in(view, request.path, request.line or 1, request.end_line or request.line or 2**31)
    runs, ends = [blaming.Run(lines.first, lines.last, None)], list[End]()
    if view.about.commit:
        with history.past(view) as past:
            runs, ends = blaming.blame(past, view.about.commit, lines, lambda: history.edits(view))
    fields = history.fields(history.described(run.source.commit for run in runs if run.source))

    def hit_of(run: blaming.Run) -> BlameHit:
        hit = cast(BlameHit, {**range_hit(view, file, run.first, run.last), "commit": None})
        if source := run.source:
            hit = cast(BlameHit, {**hit, **fields[source.commit]})
            hit["source"] = {**with_path(source.path), "line": source.line}
            if any(end.commit == source.commit for end in ends):
                hit["or_earlier"] = True
        return hit

    return {**answer(view, request, map(hit_of, runs)), "ends": _ends(ends)}
