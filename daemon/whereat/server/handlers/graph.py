"""The methods about dependencies: `dependencies`, `impact`, `cycles`, `importance`, `packages` and `diff`."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TypeVar, cast

import numpy as np

from whereat.graph import cycles as cycle_search
from whereat.graph import manifest_faults
from whereat.graph import packages as package_search
from whereat.graph.diff import Diff
from whereat.graph.diff import diff as compare
from whereat.graph.file_graph import file_graph
from whereat.graph.importance import importance as ranks_of
from whereat.graph.nodes import files_in, node_hit, site_hit
from whereat.graph.reach import Reach, reach
from whereat.graph.runners import test_commands
from whereat.graph.walk import Node, Site
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError, did_you_mean
from whereat.protocol.exact_names import with_path
from whereat.protocol.requests.base import ViewRequest
from whereat.protocol.requests.graph import (
    ChangedFile,
    CycleHit,
    CyclesAnswer,
    CyclesRequest,
    DependenciesAnswer,
    DependenciesRequest,
    DiffAnswer,
    DiffRequest,
    FilesRequest,
    ImpactAnswer,
    ImpactRequest,
    ImportanceAnswer,
    ImportanceHit,
    PackageHit,
    PackagesAnswer,
    PackagesRequest,
)
from whereat.search.suggestions import near_targets
from whereat.server.answers import answer, origin
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.histories import usually_changed
from whereat.server.libraries import Libraries
from whereat.sources.git import Git
from whereat.store.hits import hit_at
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.view import About, View

T = TypeVar("T")

# The least that a list beside `results` is cut to, so that a small page does not hide tests.
_SIDE_LIST = 1000
_FILES_OF_A_PACKAGE = 100
# No name of a ref holds two dots, but a search of messages such as `:/wait..` may.
_RANGE = re.compile(r"((?:[^.:{]|\.(?!\.)|\{[^}]*\})*)(\.\.\.?)(.*)", re.S)


@handles(methods.DEPENDENCIES)
def dependencies(call: Call, request: DependenciesRequest) -> DependenciesAnswer:
    def walked(view: View) -> tuple[DependenciesAnswer, bool]:
        page = _dependencies_answer(_reach(call, view, request), request)
        return page, page["out_of_time"]

    return _patiently(call, request, call.view(request), walked)


@handles(methods.IMPACT)
def impact(call: Call, request: ImpactRequest) -> ImpactAnswer:
    def walked(view: View) -> tuple[ImpactAnswer, bool]:
        found = _reach(call, view, request)
        tests = found.tests()
        page: ImpactAnswer = {
            **_dependencies_answer(found, request),
            "tests": tests.hits(_side_list_limit(request.limit)),
            "usually_changed": None,
            "test_commands": test_commands(found.view, tests.files),
            "summary": {
                "reached": len(found.walk),
                "tests": len(tests.files),
                "farther_tests": tests.farther,
            },
        }
        return page, page["out_of_time"]

    view = call.view(request)
    page = _patiently(call, request, view, walked)
    paths = [os.fsdecode(target.get("path_bytes", target["path"])) for target in page["targets"]]
    return {**page, "usually_changed": usually_changed(call, request, view, view.about.commit, paths)}


def _patiently(call: Call, request: ViewRequest, view: View, walked: Callable[[View], tuple[T, bool]]) -> T:
    """A walk that runs out of time is made again if the view's edges are resolved by the deadline."""
    result, is_out_of_time = walked(view)
    if is_out_of_time:
        saved, edges = call.indexed(request)[1], call.repository(request).repository.edges
        if edges.wait_for(saved, call.deadline(request), call.check):
            return walked(call.view(request))[0]
    return result


def _reach(call: Call, view: View, request: DependenciesRequest) -> Reach:
    try:
        return reach(view, request, call.check)
    except WhereatError as error:
        if error.code == "not_found" and (names := near_targets(view, request.target, call.check)):
            raise WhereatError(error.code, error.message, did_you_mean(names)) from error
        raise


def _dependencies_answer(found: Reach, request: DependenciesRequest) -> DependenciesAnswer:
    targets = found.targets()
    return {
        **answer(found.view, request, found.hits()),
        "targets": [node_hit(found.view, seed) for seed in targets[: _side_list_limit(request.limit)]],
        "target_count": len(targets),
        "direction": found.direction,
        "unfollowed": found.explorer.unfollowed,
        "out_of_time": found.explorer.graph.is_out_of_time,
        "depth_limited": found.is_depth_limited(),
        "less_certain": found.less_certain,
    }


def _side_list_limit(limit: int) -> int:
    return max(limit, _SIDE_LIST)


@handles(methods.CYCLES)
def cycles(call: Call, request: CyclesRequest) -> CyclesAnswer:
    view = call.view(request)

    def hits() -> Iterator[CycleHit]:
        through = set(files_in(view, request.target))
        for files, cycle in cycle_search.import_cycles(view, through, request.include_deferred, call.check):
            steps = [site_hit(view, Site(edge.source, edge.line, edge.column)) for edge in cycle]
            paths = [view.path(file) for file in files[: _side_list_limit(request.limit)]]
            yield {**steps[0], "size": len(files), "files": paths, "cycle": steps}

    return {**answer(view, request, hits())}


@handles(methods.IMPORTANCE)
def importance(call: Call, request: FilesRequest) -> ImportanceAnswer:
    view = call.view(request)
    ranks, counts = ranks_of(view, call.check), file_graph(view).importer_counts
    files = np.array(files_in(view, request.target), np.intp)

    def hits() -> Iterator[ImportanceHit]:
        for file in files[np.argsort(-ranks[files], kind="stable")].tolist():
            if ranks[file]:
                hit = node_hit(view, Node(file))
                yield {**hit, "score": float(ranks[file]), "importers": int(counts[file])}

    return {**answer(view, request, hits())}


@handles(methods.PACKAGES)
def packages(call: Call, request: PackagesRequest) -> PackagesAnswer:
    view = call.view(request)
    call.problems += manifest_faults.faults(view)

    finder = Libraries(call, request, view).finder if request.libraries else None

    def hits() -> Iterator[PackageHit]:
        for package in package_search.packages(view, call.check):
            if request.name and not package_search.is_called(package, request.name):
                continue
            uses = package.uses[: _side_list_limit(request.limit) if request.name else _FILES_OF_A_PACKAGE]
            fields = {
                **hit_at(view, package.manifest, package.line, package.column, package.end_column),
                "name": package.requirement.name,
                "kind": "package",
                "ecosystem": package.ecosystem,
                "version": package.requirement.version,
                "group": package.requirement.group,
                "file_count": len(package.uses),
                "files": [view.path(use.file) for use in uses],
                "uses": [site_hit(view, use) for use in uses] if request.name else [],
            }
            hit = cast(PackageHit, fields)
            if finder and (ecosystem := finder.ecosystems.get(package.ecosystem)):
                installed = ecosystem.required(finder.folder_of(hit["path"]), hit["name"])
                hit["installed"] = installed.version if installed else None
            yield hit

    return {**answer(view, request, hits())}


@handles(methods.DIFF)
def diff(call: Call, request: DiffRequest) -> DiffAnswer:
    request = _without_range(request)
    head = request.branch if request.head is None else request.head
    name, commit = _base(call.repository(request).git, request, head)
    # Waiting for the base can take long, and the working tree must be as it is afterwards.
    old = call.view(replace(request, branch=commit)) if commit else None
    new = call.view(replace(request, branch=head))
    old = old or _empty_view(new)

    def compared(view: View) -> tuple[Diff, bool]:
        difference = compare(old, view, request.depth, call.check, request.path, request.api)
        return difference, difference.tests.is_out_of_time

    difference, most = (
        _patiently(call, replace(request, branch=head), new, compared),
        _side_list_limit(request.limit),
    )
    files: list[ChangedFile] = [
        {
            **with_path(path),
            "change": "added" if before is None else "removed" if after is None else "modified",
        }
        for path, before, after in difference.files[:most]
    ]
    paths = [file.path for file in difference.files]
    return {
        **answer(difference.new, request, difference.hits()),
        "pending": {**origin(new)["pending"], "files": old.about.pending_files + new.about.pending_files},
        "base": {"name": name, "commit": commit},
        "files": files,
        "usually_changed": usually_changed(call, request, new, commit, paths, difference.touched),
        "broken": list(islice(difference.broken_hits(), most)),
        "dangling": list(islice(difference.dangling_hits(), most)),
        "docs": list(islice(difference.doc_hits(), most)),
        "tests": difference.tests.hits(most),
        "test_commands": test_commands(difference.new, difference.tests.files),
        "summary": difference.summary(),
        "depth_limited": difference.tests.is_depth_limited,
        "unfollowed": difference.unfollowed,
        "out_of_time": difference.tests.is_out_of_time,
    }


def _without_range(request: DiffRequest) -> DiffRequest:
    """As in `git diff`, an end that is left out is HEAD."""
    if not (ends := _RANGE.fullmatch(request.base or "")):
        return request
    if request.head is not None or request.branch is not None:
        hint = "Give either `A..B`, or a base and a head."
        raise WhereatError(
            "bad_request", f"`{ends[0][:200]}` names both ends, and a head was given too.", hint
        )
    return replace(
        request, base=ends[1] or "HEAD", head=ends[3] or "HEAD", direct=request.direct or ends[2] == ".."
    )


def _empty_view(view: View) -> View:
    """A view of the same root with no files: the base of a diff before the first commit."""
    layer = Layer(view.layers[0].store, np.zeros(0, np.int32))
    return View(About(root=view.about.root), PathTable(()), [layer])


def _base(git: Git | None, request: DiffRequest, head: str | None) -> tuple[str, str | None]:
    """The base's name, and the commit to compare with: None before the first commit."""
    if git is None:
        raise WhereatError(
            "bad_request", "This folder has no revisions to compare.", "Ask in a git repository."
        )
    if request.base is None and head is None and git.head().commit is None:
        return "HEAD", None
    name = (git.default_branch() or "HEAD") if request.base is None else request.base
    commit = (
        git.resolve(name).commit if request.direct else git.merge_base(name, "HEAD" if head is None else head)
    )
    if commit is None:
        raise WhereatError(
            "not_found",
            f"`{name}` and `{head or 'HEAD'}` have no commit in common.",
            "Compare them as they are with `direct` (--direct), or fetch more of a shallow clone.",
        )
    return name, commit
