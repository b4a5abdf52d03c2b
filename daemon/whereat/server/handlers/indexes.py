"""Methods about the daemon and its indexes: hello, index, status, subscribe and branches."""

import os
from dataclasses import replace

from whereat.embedding import model as embedding
from whereat.indexing.index import Index
from whereat.indexing.root import Root
from whereat.indexing.worktree import WorktreeIndex
from whereat.protocol import PROTOCOL, VERSION, places
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.base import NoParameters, ViewRequest
from whereat.protocol.requests.indexes import IndexRequest, StatusRequest
from whereat.server import progress
from whereat.server.call import Call
from whereat.server.methods import method
from whereat.store.view import View


@method("hello")
def hello(call: Call, request: NoParameters) -> dict[str, object]:
    return {
        "version": VERSION,
        "protocol": PROTOCOL,
        "pid": os.getpid(),
        "variables": places.variable_digests(),
    }


@method("index")
def index(call: Call, request: IndexRequest) -> dict[str, object]:
    root = call.repository(request)
    if request.wait == "none":
        return _status(call, root, *call.indexed(replace(request, wait_ms=0)))
    found, view = call.indexed(request)
    if request.branch is None and not view.about.pending_files:
        root.follow_head()
    if request.wait == "all":
        root.wait_for_all(request.branch, call.deadline(request), call.check)
        found, view = call.indexed(request)
    root.repository.save()
    return _status(call, root, found, view)


@method("status")
def status(call: Call, request: StatusRequest) -> dict[str, object]:
    root = call.repository(request)
    found, view = call.indexed(request)
    answer = _status(call, root, found, view)
    if request.path is not None:
        answer["file"] = _file_status(found, view, view.relative(request.path))
    return answer


def _status(call: Call, root: Root, found: Index, view: View) -> dict[str, object]:
    skipped, why_not = found.skipped_reasons(), call.library.engines.model.why_not()
    watcher = root.worktree.tree.watcher if root.worktree else None
    return progress.progress_of(view) | {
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
            "reason": why_not and f"{why_not.message} {why_not.hint}",
        },
    }


def _file_status(found: Index, view: View, path: str) -> dict[str, object]:
    file, key = view.file(path), found.keys.get(path)
    if file is not None and key:
        return {
            "path": path,
            "indexed": True,
            "reason": f"text only: {view.note(file)}" if view.note(file) else None,
            "language": view.language(file) or None,
            "encoding": found.store.reader.encoding(key.blob, key.encoding),
        }
    return {
        "path": path,
        "indexed": False,
        "reason": why_not_indexed(found, path),
        "language": None,
        "encoding": None,
    }


def why_not_indexed(index: Index, path: str) -> str:
    reason = index.why_absent(path)
    if not reason and isinstance(index, WorktreeIndex):
        reason = index.tree.why_unlisted(path)
    return reason or Reason.MISSING


@method("subscribe")
def subscribe(call: Call, request: ViewRequest) -> dict[str, object]:
    now = progress.progress_of(call.indexed(replace(request, wait_ms=0))[1])
    progress.follow(call, request)
    return now


@method("branches")
def branches(call: Call, request: ViewRequest) -> dict[str, object]:
    root = call.repository(request)
    head, git = root.head(), root.git
    listed = [
        {
            "name": branch.branch,
            "commit": branch.commit,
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
        "root": root.path,
        "branch": head.branch,
        "commit": head.commit,
        "default": git.default_branch() if git else None,
        "worktrees": [
            {"path": path, "branch": name} for path, name in (git.worktrees() if git else {}).items()
        ],
    }
