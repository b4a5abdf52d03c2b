"""Methods that carry an index to another clone: export and import."""

import contextlib
import os
import time
from dataclasses import replace

from whereat.indexing import seeding
from whereat.indexing.root import Root
from whereat.logs import tolerating
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import with_root
from whereat.protocol.requests.lookup import ExportAnswer, ExportRequest, ImportAnswer, ImportRequest
from whereat.protocol.submodules import Submodule
from whereat.server.answers import origin
from whereat.server.call import Call
from whereat.server.dispatch import handles
from whereat.server.handlers.indexes import build_index
from whereat.sources.snapshot import Snapshot
from whereat.store import transfer
from whereat.store.transfer import Export, Manifest
from whereat.store.vectors import Recipe

_CHECK_SECONDS = 0.1
_LEAST_SHARED = 0.1


@handles(methods.EXPORT)
def export(call: Call, request: ExportRequest) -> ExportAnswer:
    path, notes = _absolute(request.file), []
    transfer.check_target(path)
    head = call.repository(request).head()
    # Not the working tree: a file that is passed around should hold nothing that was never committed.
    if request.branch is None and head.commit:
        request = replace(request, branch=head.ref or head.commit)
    try:
        build_index(call, request)
    except WhereatError as error:
        if error.code != "no_model":
            raise
        notes.append(f"No more vectors can be made. {error.message} {error.hint}")
    view = call.indexed(request).view
    if view.about.pending_files:
        raise WhereatError(
            "unavailable", "Some files are still being indexed.", "Try again, or raise `wait_ms`."
        )
    manifest = transfer.write(path, view, call.check)
    return {**origin(view), "files": manifest.files, "vectors": manifest.vectors, "notes": notes}


@handles(methods.IMPORT)
def import_(call: Call, request: ImportRequest) -> ImportAnswer:
    """It asks for no view, since that would start the very work that the file is to save."""
    path, root = _absolute(request.file), call.repository(request)
    manifest = call.workers.run(transfer.verify, path, check=call.check)
    notes: list[str] = []
    commit, blobs, submodules = _shared_blobs(root, path, manifest, request.branch, notes)
    recipe = _recipe_for(call, manifest, notes)
    if recipe:
        seeding.seed_vectors(root, path, recipe, call.check)
    files = 0
    if not (languages := manifest.current_languages()):
        notes.append("Another version of whereat analysed these files, so they will be parsed again.")
    elif root.git:
        cards = recipe if recipe and recipe.cards == manifest.cards else None
        files = seeding.seed_analyses(root, root.git, path, blobs, submodules, languages, cards, call.check)
        if files < manifest.files:
            notes.append(
                f"Files that differ here, or failed a check, were left out: {manifest.files - files:,}."
            )
    vectors = manifest.vectors if recipe else 0
    return {**with_root(root.path), "commit": commit, "files": files, "vectors": vectors, "notes": notes}


def _absolute(path: str) -> str:
    if not os.path.isabs(path) or "\0" in path:
        raise WhereatError("bad_request", "`file` is not an absolute path.", "Give one that starts with `/`.")
    return path


def _shared_blobs(
    root: Root, path: str, manifest: Manifest, branch: str | None, notes: list[str]
) -> tuple[str | None, dict[str, bytes], tuple[Submodule, ...]]:
    """The commit to seed, the blobs that it has at the export's paths, and its submodules."""
    commit = root.head().commit
    if not root.git or not (commit or branch):
        notes.append("With no commit to check them against, the files will be parsed again.")
        return None, {}, ()
    if branch is not None:
        commit = root.git.resolve(branch).commit
    elif manifest.commit:
        with tolerating(WhereatError):
            commit = root.git.resolve(manifest.commit).commit
    snapshot = Snapshot(root.git, str(commit), root.rules())
    # The clone that it came from may have had submodules that this one lacks.
    absent = tuple(name + "/" for name, blob in snapshot.files.items() if not isinstance(blob, bytes))
    with contextlib.closing(Export(path)) as exported:
        paths = {name for name in exported.paths() if not name.startswith(absent)}
    blobs = {name: blob for name, blob in snapshot.files.items() if name in paths and isinstance(blob, bytes)}
    # Any two repositories share a README and a .gitignore.
    if len(blobs) < _LEAST_SHARED * len(paths):
        message = (
            f"{path} is of another repository: {root.path} has {len(blobs):,} of its {len(paths):,} paths."
        )
        raise WhereatError(
            "bad_request", message, "Import it in a clone of the repository that it came from."
        )
    return commit, blobs, snapshot.submodules


def _recipe_for(call: Call, manifest: Manifest, notes: list[str]) -> Recipe | None:
    """This daemon's recipe, if the export's vectors are its model's."""
    keeper = call.library.engines.model
    if not manifest.vectors:
        return None
    while not keeper.found() and keeper.fetching:
        call.check()
        time.sleep(_CHECK_SECONDS)
    model = call.model()
    if model and (model.recipe.model, model.embedder.dimension) == (manifest.model, manifest.dimension):
        return model.recipe
    why_not = keeper.why_not()
    reason = (
        f"{why_not.message} {why_not.hint}" if why_not else "Another model, or other settings, made them."
    )
    notes.append(f"The vectors were left out. {reason}")
    return None
