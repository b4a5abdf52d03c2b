"""One repository or collection: its content store, its indexes, and the work that fills them."""

import hashlib
import logging
import os
import re
import threading
import time
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from whereat import settings
from whereat.analysis.languages import LANGUAGES
from whereat.indexing import text_jobs
from whereat.indexing.background import Background
from whereat.indexing.branch import BranchIndex
from whereat.indexing.changes import Changes
from whereat.indexing.debounced_task import DebouncedTask
from whereat.indexing.edge_tier import EdgeTier
from whereat.indexing.history_tiers import HistoryTiers
from whereat.indexing.index import Index
from whereat.indexing.model_keeper import ModelKeeper
from whereat.indexing.text_tier import TextTier
from whereat.indexing.vector_tier import SharedVectors, VectorTier
from whereat.indexing.workers import Workers
from whereat.indexing.worktree import WorktreeIndex
from whereat.logs import tolerating
from whereat.sources.git import Git, Revision
from whereat.sources.rules import Rules
from whereat.sources.tree import Tree
from whereat.store import database
from whereat.store.content import ContentStore
from whereat.store.index_file import IndexFile
from whereat.store.view import View

CONTENT_FILE, LOCATION_FILE = "content.db", "location"
_INNER_FOLDERS = "branches", "worktrees"
_LOADED_BRANCHES = 8
_LANGUAGES_KEPT_READY = 2
_UPKEEP_DELAY_SECONDS = 0.25
_LULL_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 1

log = logging.getLogger(__name__)


class Engines(NamedTuple):
    """What all repositories share."""

    parsers: Workers
    background: Background
    model: ModelKeeper
    shared_vectors: SharedVectors | None


def file_name(label: str, unique: str) -> str:
    """A name that is safe on any file system, even one that ignores case, and the same only for `unique`."""
    if label == unique and re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,79}", label):
        return label
    return (
        re.sub(r"[^A-Za-z0-9._-]", "_", label)[:60]
        + "~"
        + hashlib.sha256(os.fsencode(unique)).hexdigest()[:16]
    )


class Repository:
    def __init__(self, folder: str, location: str, engines: Engines, done: Counter[str]) -> None:
        """`location` is git's common folder, or a collection's root; `folder` holds the indexes.

        `done` counts what is analyzed and embedded, and outlasts an unloading.
        """
        self.folder, self.location, self.engines, self.done = folder, location, engines, done
        self.changed = Changes()
        self.worktrees: dict[str, WorktreeIndex] = {}
        self.branches: dict[tuple[str, str], BranchIndex] = {}
        self.closed = threading.Event()
        self.collecting = threading.Lock()
        self.analyzed_when_collected = done["analyzed"]
        self.last_queried = 0.0
        self.upkeep = DebouncedTask("upkeep", self._keep_up, _UPKEEP_DELAY_SECONDS)
        for inner in _INNER_FOLDERS:
            Path(folder, inner).mkdir(0o700, exist_ok=True)
        with open(os.path.join(folder, LOCATION_FILE), "wb") as note:
            note.write(os.fsencode(location))
        path = os.path.join(folder, CONTENT_FILE)
        try:
            self.store = ContentStore(path)
        except database.DAMAGE:
            database.set_aside(path)
            self.store = ContentStore(path)
        self.text = TextTier(self.store, engines.parsers, self.changed, done, self.indexes, self.upkeep.ask)
        self.vectors = VectorTier(
            self.store,
            engines.background,
            engines.model,
            engines.shared_vectors,
            self.text,
            self.changed,
            done,
            self.views,
        )
        self.edges = EdgeTier(engines.background, self.changed, self._open_worktrees, self._has_work_ahead)
        self.history = HistoryTiers(folder, engines.background, engines.model)

    @property
    def busy(self) -> bool:
        return self._has_work_ahead() or self.edges.busy or self.history.busy

    def is_deleted(self) -> bool:
        names = CONTENT_FILE, CONTENT_FILE + "-wal", CONTENT_FILE + "-shm", *_INNER_FOLDERS
        return not all(os.path.exists(os.path.join(self.folder, name)) for name in names)

    def _has_work_ahead(self) -> bool:
        return self.text.busy or self.vectors.busy or self.upkeep.running

    def _open_worktrees(self) -> list[Index]:
        with self.changed:
            return [index for index in self.worktrees.values() if index.about]

    def indexes(self) -> list[Index]:
        with self.changed:
            return [*self.worktrees.values(), *self.branches.values()]

    def views(self) -> list[View]:
        return [index.view() for index in self.indexes() if index.about]

    def open_worktree(self, tree: Tree) -> WorktreeIndex:
        path = os.path.join(
            self.folder, "worktrees", file_name(os.path.basename(tree.root), tree.root) + ".db"
        )
        # It mostly runs outside the interpreter's lock, and so beside the look at the files.
        threading.Thread(target=self._load_names, name="names", daemon=True).start()
        index = WorktreeIndex(
            self.store, IndexFile(path, self.store.identity), self.changed, self.text.submit, tree
        )
        with self.changed:
            self.worktrees[tree.root] = index
        index.resume()
        return index

    def _load_names(self) -> None:
        # The query that needs them meets the same error, and has somebody to tell.
        with tolerating(Exception):
            self.store.load_names()

    def close_worktree(self, index: WorktreeIndex) -> None:
        index.close()
        with self.changed:
            self.worktrees.pop(index.tree.root, None)
        self._put_away(index)

    def branch_file(self, revision: Revision) -> str:
        name = revision.branch or ""
        return os.path.join(
            self.folder, "branches", file_name(name, str(revision.ref) if revision.remote else name) + ".db"
        )

    def branch(self, revision: Revision, git: Git, rules: Rules) -> BranchIndex:
        """A branch's index, at its tip. That of a tag or a commit is kept in memory only."""
        # Worktrees may differ in their settings, and so in what they see of one branch.
        name = str(revision.ref or revision.commit), repr((rules.settings, rules.readers))
        with self.changed:
            index = self.branches.pop(name, None)
            if index is None:
                file = IndexFile(
                    self.branch_file(revision) if revision.ref else database.IN_MEMORY, self.store.identity
                )
                index = BranchIndex(self.store, file, self.changed, self.text.submit, revision, git, rules)
            self.branches[name] = index
        index.refresh(git)
        return self.branch(revision, git, rules) if index.closed else index

    def _keep_up(self) -> None:
        """Behind the text tier: save the indexes, and fill in vectors, trigrams and edges."""
        try:
            self.save()
            self._follow_model()
            self._unload(list(self.branches)[:-_LOADED_BRANCHES])
            self.vectors.wake()
            self.edges.wake()
            self._keep_a_worker_ready()
            while not (self.text.busy or self.upkeep.wanted) and self.store.tidy():
                self._wait_for_a_lull()
            self.store.load_names()
        except Exception as error:  # noqa: BLE001 - logged; a closed store fails in many ways
            level = logging.DEBUG if self.closed.is_set() else logging.WARNING
            log.log(level, "upkeep of %s failed: %r", self.location, error)

    def _keep_a_worker_ready(self) -> None:
        """For the languages that were saved last, and else for those that most files have."""
        view = worktrees[-1].view() if (worktrees := self._open_worktrees()) else None
        # Files that are pending start their own workers, and this runs again when those are done.
        if view and not view.about.pending_files:
            latest = (key.language for key in reversed(self.text.recent.copy()))
            likely = dict.fromkeys(chain(latest, view.languages()))
            languages = [name for name in likely if name in LANGUAGES][:_LANGUAGES_KEPT_READY]
            wanted = settings.load_or_default().standby_worker
            self.engines.parsers.stand_by(partial(text_jobs.warm_up, languages) if wanted else None)

    def _wait_for_a_lull(self) -> None:
        """Tidying takes a core from queries. It still takes a step now and then if they never stop."""
        latest = time.monotonic() + _LONGEST_PAUSE_SECONDS
        while (left := min(self.last_queried + _LULL_SECONDS, latest) - time.monotonic()) > 0:
            if self.closed.wait(left):
                return

    def _follow_model(self) -> None:
        """A model's identity is known only once it is downloaded, and views count vectors against it."""
        recipe = self.engines.model.recipe()
        with self.changed:
            for index in self.indexes():
                if index.about:
                    index.describe(replace(index.about, recipe=recipe))

    def save(self) -> None:
        for index in self.indexes():
            index.save()

    def unload_branches(self, keep: Container[str]) -> None:
        self._unload(name for name in list(self.branches) if name[0] not in keep)

    def _unload(self, names: Iterable[tuple[str, str]]) -> None:
        """A request may still be reading such an index, so its file closes when the last one lets go."""
        with self.changed:
            idle = [name for name in names if name in self.branches and not self.branches[name].waiting]
            unloaded = [self.branches.pop(name) for name in idle]
        for index in unloaded:
            index.closed = True
            index.save()

    def _put_away(self, index: Index) -> None:
        # The file only saves work: what it lacks is found again by comparison.
        with tolerating(*database.FAILURES):
            index.save()
        index.file.close()

    def close(self) -> None:
        self.closed.set()
        self.upkeep.stop()
        self.text.stop()
        self.vectors.stop()
        self.edges.stop()
        self.history.stop()
        for index in list(self.worktrees.values()):
            self.close_worktree(index)
        for branch in self.indexes():
            self._put_away(branch)
        with self.collecting:
            self.store.close()
        self.changed.announce()
