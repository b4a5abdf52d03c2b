"""Methods about the daemon and its indexes: hello, index, status, subscribe and branches."""

import os
from dataclasses import replace
from typing import cast

from whereat.analysis.extraction import pages_without_text
from whereat.analysis.facts import Link
from whereat.embedding import model as embedding
from whereat.graph.names.code import code_of
from whereat.indexing.index import Index
from whereat.indexing.root import Root
from whereat.indexing.worktree import WorktreeIndex
from whereat.protocol import PROTOCOL, VERSION, installation, methods, places
from whereat.protocol.exact_names import with_path, with_root
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.base import NoParameters, ViewRequest
from whereat.protocol.requests.indexes import (
    Branch,
    BranchesAnswer,
    FileStatus,
    Hello,
    IndexAnswer,
    IndexRequest,
    IndexStatus,
    Progress,
    Status,
    StatusRequest,
)
from whereat.server import progress
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.store.view import View


@handles(methods.HELLO)
def hello(call: Call, request: NoParameters) -> Hello:
    return {
        "version": VERSION,
        "protocol": PROTOCOL,
        "pid": os.getpid(),
        "variables": places.variable_digests(),
        "uninstalled": installation.has_changed(),
    }


@handles(methods.INDEX)
def build_index(call: Call, request: IndexRequest) -> IndexAnswer:
    root = call.repository(request)
    if request.wait == "none":
        return cast(IndexAnswer, _status(call, root, *call.indexed(replace(request, wait_ms=0))))
    index, view = call.indexed(request)
    if request.branch is None and not view.about.pending_files:
        root.follow_head()
    if request.wait == "all":
        root.wait_for_all(request.branch, call.deadline(request), call.check)
        index, view = call.indexed(request)
    wants_edges = request.wait == "edges"
    are_resolved = wants_edges and root.repository.edges.wait_for(view, call.deadline(request), call.check)
    root.repository.save()
    answer = cast(IndexAnswer, _status(call, root, index, view))
    if wants_edges:
        answer["edges_resolved"] = are_resolved
    return answer


@handles(methods.STATUS)
def status(call: Call, request: StatusRequest) -> Status:
    root = call.repository(request)
    index, view = call.indexed(request)
    answer = cast(Status, _status(call, root, index, view))
    if request.path is not None:
        answer["file"] = _file_status(index, view, view.relative(request.path))
    return answer


def _status(call: Call, root: Root, index: Index, view: View) -> IndexStatus:
    skipped, why_not = index.skipped_reasons(), call.library.engines.model.why_not()
    watcher = root.worktree.tree.watcher if root.worktree else None
    return {
        **progress.progress_of(view),
        "files": int(view.present.sum()),
        "symbols": int(view.table["symbols"].sum()),
        "languages": {name or "other": count for name, count in view.languages().items()},
        "skipped": skipped.total(),
        "skipped_reasons": dict(skipped.most_common()),
        "analyzed": root.repository.done["analyzed"],
        "embedded": root.repository.done["embedded"],
        "watcher": watcher.name if watcher else "none",
        "watcher_limit": watcher.limit if watcher else None,
        "folder": root.repository.folder,
        "model": {
            "name": embedding.configured().name,
            "ready": why_not is None,
            "reason": f"{why_not.message} {why_not.hint}" if why_not else None,
        },
    }


def _file_status(index: Index, view: View, path: str) -> FileStatus:
    file, key = view.file(path), index.keys.get(path)
    if file is not None and key:
        return {
            **with_path(path),
            "indexed": True,
            "reason": f"text only: {view.note(file)}" if view.note(file) else None,
            "language": view.language(file) or None,
            "encoding": index.store.reader.encoding(key.blob, key.encoding),
            "syntax_error": _first_syntax_error(view, file),
            "pages_without_text": pages_without_text(view.lines(file))
            if view.language(file) == "pdf"
            else [],
        }
    return {
        **with_path(path),
        "indexed": False,
        "reason": why_not_indexed(index, path),
        "language": None,
        "encoding": None,
        "syntax_error": None,
        "pages_without_text": [],
    }


def _first_syntax_error(view: View, file: int) -> int | None:
    code = code_of(view, file)
    return (
        next((code.position(start)[0] for (start, _), _ in code.rows(Link.SYNTAX_ERROR)), None)
        if code
        else None
    )


def why_not_indexed(index: Index, path: str) -> str:
    reason = index.why_absent(path)
    if not reason and isinstance(index, WorktreeIndex):
        reason = index.tree.why_unlisted(path)
    return reason or Reason.MISSING


@handles(methods.SUBSCRIBE)
def subscribe(call: Call, request: ViewRequest) -> Progress:
    now = progress.progress_of(call.indexed(replace(request, wait_ms=0)).view)
    progress.follow(call, request)
    return now


@handles(methods.BRANCHES)
def branches(call: Call, request: ViewRequest) -> BranchesAnswer:
    root = call.repository(request)
    head, git = root.head(), root.git
    listed: list[Branch] = [
        {
            "name": str(branch.branch),
            "commit": str(branch.commit),
            "remote": branch.remote,
            "current": branch.ref == head.ref,
            "indexed": os.path.exists(root.repository.branch_file(branch)),
        }
        for branch in (git.branches() if git else [])
    ]
    end = request.offset + request.limit
    return {
        "results": listed[request.offset : end],
        "truncated": len(listed) > end,
        **with_root(root.path),
        "branch": head.branch,
        "commit": head.commit,
        "default": git.default_branch() if git else None,
        "worktrees": [
            {**with_path(path), "branch": name} for path, name in (git.worktrees() if git else {}).items()
        ],
    }
