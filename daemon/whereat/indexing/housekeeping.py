"""Collects deleted branches and worktrees, unused content and vanished repositories."""

import contextlib
import gc
import logging
import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from whereat import settings
from whereat.indexing import resting
from whereat.indexing.library import Library
from whereat.indexing.repository import LOCATION_FILE, Repository
from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.exact_names import with_root
from whereat.protocol.requests.indexes import ForgetAnswer, GcAnswer
from whereat.protocol.worktrees import real_path
from whereat.sources import roots
from whereat.sources.git import Git
from whereat.store import collection, database, index_file
from whereat.store.layer import live_analyses

_DAY_SECONDS = 86_400
_INTERVAL_SECONDS = 3600
_ANALYSES_BETWEEN = 200

log = logging.getLogger(__name__)


def look_around(library: Library) -> None:
    """What the daemon does by itself, every minute or so. Nothing goes before its grace period is over."""
    grace = settings.load_or_default().grace_days * _DAY_SECONDS
    for repository in list(library.repositories.values()):
        if library.unload_if_deleted(repository):
            continue
        grown = repository.done["analyzed"] - repository.analyzed_when_collected > _ANALYSES_BETWEEN
        marker, interval = Path(repository.folder, "collected"), 0 if grown else min(grace, _INTERVAL_SECONDS)
        if not repository.text.busy and _is_due(marker, interval):
            repository.analyzed_when_collected = repository.done["analyzed"]
            with _logging_failure(repository.location):
                _collect(repository, grace)
    library.unload_idle()
    for root in list(library.roots.values()):
        if root.git:
            root.git.release()
    if os.path.isdir(library.folder) and _is_due(
        Path(library.folder + ".collected"), min(grace, _INTERVAL_SECONDS)
    ):
        _drop_vanished(library, grace)
        with _logging_failure(library.packages.folder):
            library.packages.collect(grace)
    resting.give_back_memory(library)


def collect_now(library: Library) -> GcAnswer:
    """`gc`: all repositories, with no grace period."""
    before = _bytes_in(library.folder) + _bytes_in(library.packages.folder)
    library.unload_idle()
    removed = Counter(repositories=_drop_vanished(library, 0))
    for _, location in stored_repositories(library.folder):
        with _logging_failure(location), library.borrowed(location) as repository:
            removed.update(_collect(repository, 0))
    with _logging_failure(library.packages.folder):
        removed["contents"] += library.packages.collect(0)
    after = _bytes_in(library.folder) + _bytes_in(library.packages.folder)
    return {
        "repositories": removed["repositories"],
        "branches": removed["branches"],
        "worktrees": removed["worktrees"],
        "contents": removed["contents"],
        "freed_bytes": max(before - after, 0),
        "bytes": after,
    }


def forget(library: Library, path: str) -> ForgetAnswer:
    """Drop the indexes and the names of the repository that a path is in, or was in."""
    top = real_path(path)
    if os.path.exists(top):
        top = library.top(top)
    locations = {top + "/.git", top}
    if roots.is_repository(top):
        with tolerating(WhereatError):
            locations.add(Git(top).common_dir)
    names = [entry.name for entry in library.registry.entries().values() if entry.root == top]
    folders = [folder for folder in map(library.folder_for, locations) if os.path.isdir(folder)]
    freed = sum(map(_bytes_in, folders))
    for location in locations:
        library.drop(location)
    for name in names:
        library.registry.remove(name)
    return {**with_root(top), "forgotten": bool(names or folders), "names": names, "freed_bytes": freed}


def stored_repositories(folder: str) -> list[tuple[Path, str]]:
    """Each repository's folder of indexes, and its location."""
    notes = sorted(Path(folder).glob(f"*/{LOCATION_FILE}"))
    return [(note.parent, location) for note in notes if (location := os.fsdecode(note.read_bytes()))]


@contextlib.contextmanager
def _logging_failure(location: str) -> Iterator[None]:
    """One repository that git cannot read, or that a newer version wrote, keeps no other from its turn."""
    try:
        yield
    except (WhereatError, *database.FAILURES) as error:
        log.warning("cannot collect %s: %s", location, error)


def _is_due(marker: Path, seconds: float) -> bool:
    with contextlib.suppress(FileNotFoundError):
        if time.time() - marker.stat().st_mtime < seconds:
            return False
    marker.touch()
    return True


def _has_been_gone(location: str, marker: Path, grace: float) -> bool:
    """A disk may only be unplugged, so the grace period runs from when it was first missed."""
    if os.path.exists(location):
        marker.unlink(missing_ok=True)
        return False
    if not marker.exists():
        marker.touch()
    return time.time() - marker.stat().st_mtime >= grace or not grace


def _drop_vanished(library: Library, grace: float) -> int:
    stored = stored_repositories(library.folder)
    gone = [location for folder, location in stored if _has_been_gone(location, folder / "missed", grace)]
    for location in gone:
        library.drop(location)
    return len(gone)


def _collect(repository: Repository, grace: float) -> dict[str, int]:
    with repository.collecting:
        if repository.closed.is_set() or not os.path.exists(repository.location):
            return {}
        repository.save()
        # An index holds on to its last view until it is asked for the next.
        repository.views()
        removed = {"branches": _drop_branches(repository), "worktrees": _drop_worktrees(repository)}
        for damaged in Path(repository.folder).rglob("*.damaged"):
            if time.time() - damaged.stat().st_ctime >= grace:
                damaged.unlink()
        store = repository.store
        unused = collection.find_unused(store, _named_blobs(repository), grace)
        if unused and not grace:
            gc.collect()
        with repository.changed:
            for index in repository.indexes():
                unused -= index.analyses()
            unused -= live_analyses(store)
            store.catalog.retire(unused)
        recipe = None if grace else repository.engines.model.recipe()
        if unused or not grace:
            collection.delete(store, sorted(unused), recipe.name if recipe else None)
            collection.shrink(store, thoroughly=bool(unused) and not grace)
        return removed | {"contents": len(unused)}


def _drop_branches(repository: Repository) -> int:
    files = set(map(str, Path(repository.folder, "branches").glob("*.db")))
    is_git = os.path.isfile(repository.location + "/HEAD") and os.path.isdir(repository.location + "/objects")
    branches = Git(repository.location).branches() if is_git else []
    repository.unload_branches(keep={str(branch.ref) for branch in branches})
    deleted = files - set(map(repository.branch_file, branches))
    for path in deleted:
        database.remove(path)
    return len(deleted)


def _drop_worktrees(repository: Repository) -> int:
    count = 0
    for path in Path(repository.folder, "worktrees").glob("*.db"):
        root = index_file.worktree_root(str(path))
        if root and root not in repository.worktrees and not os.path.isdir(root):
            database.remove(str(path))
            count += 1
    return count


def _named_blobs(repository: Repository) -> set[bytes]:
    with repository.changed:
        blobs = {key.blob for index in repository.indexes() for key in index.keys.values()}
    return blobs.union(
        *(index_file.named_blobs(str(path)) for path in Path(repository.folder).glob("*/*.db"))
    )


def _bytes_in(folder: str) -> int:
    total = 0
    for path in Path(folder).rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            total += path.stat().st_size
    return total
