"""`rename` and `unused`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from whereat.graph.edits import rename as renaming
from whereat.graph.edits.places import Place
from whereat.graph.edits.rename import Rename
from whereat.graph.edits.unused import UnusedSearch
from whereat.graph.nodes import files_in, node_hit
from whereat.graph.references import Certainty, Navigator
from whereat.graph.walk import Node
from whereat.indexing.root import Root
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import with_path
from whereat.protocol.requests.edits import (
    EditHit,
    FilePatch,
    RenameAnswer,
    RenameRequest,
    UnusedAnswer,
    UnusedRequest,
)
from whereat.protocol.results import Hit
from whereat.protocol.submodules import submodule_of
from whereat.server import submodules
from whereat.server.answers import answer
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.sources import patches
from whereat.sources.snapshot import Snapshot, read_blobs
from whereat.store.hits import hit_at, symbol_hit
from whereat.store.view import View

# Of `uncertain` and of `mentions`. The summary counts the rest.
_SIDE_LIST = 10_000


@handles(methods.UNUSED)
def unused(call: Call, request: UnusedRequest) -> UnusedAnswer:
    view = call.view(request)
    search = UnusedSearch(view, call.check)
    found = search.run(files_in(view, request.target), request.include_api)
    hits = (node_hit(view, Node(each.file, each.ordinal)) for each in found)
    left_out = {str(reason): count for reason, count in sorted(search.left_out.items())}
    return {**answer(view, request, hits), "total": len(found), "left_out": left_out}


@handles(methods.RENAME)
def rename(call: Call, request: RenameRequest) -> RenameAnswer:
    view, root = call.view(request), call.repository(request)
    if request.new_name is None:
        navigator = Navigator(view, call.check)
        subject = renaming.subject_of(navigator, request.target)
        return _rename_answer(request, Rename(navigator.project, subject, "", {}, [], {}), [], 0)
    if files := view.about.pending_files:
        message = f"Files are still being indexed ({files:,}), so a rename could miss some places."
        raise WhereatError("refused", message, "Ask again with a longer `wait_ms`.")
    plan = renaming.plan(
        view,
        request.target,
        request.new_name,
        Certainty[request.min_certainty.upper()],
        lambda texts: call.session.buffers.trial(view, root, texts),
        call.check,
    )
    sites = plan.mentions(call.check)
    length = len(plan.subject.name)
    mentions = [hit_at(view, *site, site.column + length) for site in islice(sites, _SIDE_LIST)]
    result = _rename_answer(request, plan, mentions, len(mentions) + sum(1 for _ in sites))
    if request.patch:
        result["patch"] = list(_patches(root, view, plan))
    return result


def _rename_answer(request: RenameRequest, plan: Rename, mentions: list[Hit], mentioned: int) -> RenameAnswer:
    view = plan.project.view
    places = [place for own in plan.edits.values() for place in own]
    hits: Iterator[EditHit] = ({**_hit(plan, each), "new_text": _new_text(plan, each)} for each in places)
    page = answer(view, request, hits)
    return {
        **page,  # type: ignore[typeddict-item]  # mypy wants the optional `patch` in a spread.
        "definition": symbol_hit(view, plan.subject.shown),
        "name": plan.subject.name,
        "moves": [{**with_path(old), "new_name": new.rpartition("/")[2]} for old, new in plan.moves.items()],
        "uncertain": [_hit(plan, place) for place in plan.uncertain[:_SIDE_LIST]],
        "mentions": mentions,
        "warnings": [*plan.warnings(), *_submodule_warnings(plan)],
        "summary": {
            "edits": len(places),
            "files": len(plan.edits),
            "guessed": sum(place.certainty is not Certainty.RESOLVED for place in places),
            "uncertain": len(plan.uncertain),
            "mentions": mentioned,
        },
    }


def _submodule_warnings(plan: Rename) -> Iterator[str]:
    view = plan.project.view
    holders = (submodule_of(view.path(file), view.about.submodules) for file in plan.edits)
    if edited := sorted({each.path for each in holders if each}):
        yield f"This changes submodules, which need commits of their own: {submodules.listed(edited)}."
    yield from submodules.in_words(submodules.lacking(view))


def _range(plan: Rename, place: Place) -> tuple[int, int, int]:
    line, column = plan.project[place.file].position(place.start)
    return line, column, column + place.end - place.start


def _hit(plan: Rename, place: Place) -> Hit:
    return {**hit_at(plan.project.view, place.file, *_range(plan, place)), "certainty": str(place.certainty)}


def _new_text(plan: Rename, place: Place) -> str:
    return place.before + plan.new_name + place.after


def _patches(root: Root, view: View, plan: Rename) -> Iterator[FilePatch]:
    paths = [view.path(file) for file in plan.edits]
    for (file, places), stored in zip(plan.edits.items(), _stored(root, view, paths), strict=True):
        edits = [patches.Edit(*_range(plan, place), _new_text(plan, place)) for place in places]
        new_path = plan.moves.get(stored.path, stored.path)
        diff = patches.patch(
            stored, view.text(file), edits, new_path, root.git.hash_name if root.git else "sha1"
        )
        yield {**with_path(stored.path), "diff": diff}


def _stored(root: Root, view: View, paths: list[str]) -> Iterator[patches.Stored]:
    """The files' own bytes, which the index does not keep. One that is gone is empty, and so out of date."""
    rules, git = root.rules(), root.git
    contents: list[object]
    if git and view.about.commit and not view.about.working_tree:
        snapshot = Snapshot(git, view.about.commit, rules)
        blobs = [(path, blob) for path in paths if isinstance(blob := snapshot.files.get(path), bytes)]
        contents, recoded = list(read_blobs(git, snapshot.submodules, blobs, rules.max_bytes)), set()
    else:
        files = (Path(root.path, path) for path in paths)
        contents = [file.read_bytes() if file.is_file() else b"" for file in files]
        recoded = git.recoded(paths) if git else set()
    for path, data in zip(paths, contents, strict=True):
        yield patches.Stored(
            path, data if isinstance(data, bytes) else b"", rules.reading(path)[0], path in recoded
        )
