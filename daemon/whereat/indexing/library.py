"""All the roots and repositories that are loaded: opens each on first use, and lets go of idle ones."""

import contextlib
import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

from whereat import settings
from whereat.indexing.model_keeper import ModelKeeper
from whereat.indexing.registry import Registry
from whereat.indexing.repository import Engines, Repository, file_name
from whereat.indexing.root import Root
from whereat.indexing.vector_tier import SharedVectors
from whereat.indexing.workers import Workers
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.sources import roots
from whereat.sources.git import Git
from whereat.store import database

_LOWEST_PRIORITY = 19


class Library:
    def __init__(self, cache_folder: str, data_folder: str, shared_vectors: SharedVectors | None) -> None:
        places.make_private(cache_folder)
        self.folder = os.path.join(cache_folder, "repositories")
        self.registry = Registry(os.path.join(data_folder, "registry.json"))
        parsers, embedders = Workers(), Workers(_LOWEST_PRIORITY)
        self.engines = Engines(parsers, embedders, ModelKeeper(embedders, self._start_upkeep), shared_vectors)
        self.lock = threading.RLock()
        self.roots: dict[str, Root] = {}
        self.repositories: dict[str, Repository] = {}
        self._done = defaultdict[str, Counter[str]](Counter)

    def top(self, path: str) -> str:
        return roots.find_root(path, self.registry.collections())

    def acquire(self, path: str) -> Root:
        """The root that a path is in. It stays loaded until `release`."""
        top = self.top(path)
        identity = roots.identity(top)
        with self.lock:
            root = self.roots.get(top)
            # Anybody may empty a cache folder, at any time.
            if root and not os.path.exists(root.store.path):
                self.unload_repository(root.repository)
            elif root and root.identity != identity:
                self.unload(root)
            root = self.roots.get(top) or self._load(top, identity)
            root.collection = top in self.registry.collections()
            root.users += 1
            return root

    def refuse_if_broad(self, top: str) -> None:
        if roots.is_broad(top) and not settings.load(top).allow_broad_root:
            raise WhereatError(
                "refused",
                f"{top} is too wide a root: indexing it would read all of your files.",
                f"To insist, put `allow_broad_root = true` in {places.config_file()}.",
            )

    def release(self, root: Root) -> None:
        with self.lock:
            root.users -= 1
            root.last_used = time.monotonic()

    def folder_for(self, location: str) -> str:
        """Where the indexes of a repository are, by git's common folder or a collection's root."""
        return os.path.join(
            self.folder, file_name(os.path.basename(location.removesuffix("/.git")), location)
        )

    def _load(self, top: str, identity: tuple[int, ...]) -> Root:
        self.refuse_if_broad(top)
        git = Git(top) if roots.is_repository(top) else None
        location = git.common_dir if git else top
        root = self.roots[top] = Root(top, git, self._repository(location), identity)
        return root

    def _repository(self, location: str) -> Repository:
        if location not in self.repositories:
            folder, done = self.folder_for(location), self._done[location]
            self.repositories[location] = Repository(folder, location, self.engines, done)
        return self.repositories[location]

    @contextlib.contextmanager
    def borrowed(self, location: str) -> Iterator[Repository]:
        """A repository for housekeeping, whether or not any of its roots is loaded."""
        with self.lock:
            repository = self._repository(location)
        try:
            yield repository
        finally:
            self._close_if_unused(repository)

    def _close_if_unused(self, repository: Repository) -> None:
        with self.lock:
            used = any(root.repository is repository for root in self.roots.values())
            if not used and self.repositories.get(repository.location) is repository:
                self.repositories.pop(repository.location).close()

    def unload(self, root: Root) -> None:
        with self.lock:
            if self.roots.get(root.path) is root:
                del self.roots[root.path]
                root.close()
                self._close_if_unused(root.repository)

    def unload_repository(self, repository: Repository) -> None:
        with self.lock:
            for root in [root for root in self.roots.values() if root.repository is repository]:
                self.unload(root)

    def rebuild_if_damaged(self, repository: Repository, certainly: bool) -> None:
        """Unload a repository, and set aside its content store if that is where the damage is."""
        with self.lock:
            if self.repositories.get(repository.location) is repository:
                self.unload_repository(repository)
                if certainly or database.damage_in(repository.store.path):
                    database.set_aside(repository.store.path)

    def unload_idle(self) -> None:
        """Let go of roots that nobody has asked about for a while, and of those that are gone."""
        longest = settings.load_or_default().idle_seconds
        with self.lock:
            for root in list(self.roots.values()):
                idle = (
                    not (root.users or root.repository.busy) and time.monotonic() - root.last_used > longest
                )
                if idle or roots.identity(root.path) != root.identity:
                    self.unload(root)

    def close(self) -> None:
        with self.lock:
            for root in list(self.roots.values()):
                self.unload(root)
        self.engines.parsers.close()
        self.engines.embedders.close()

    def _start_upkeep(self) -> None:
        for repository in list(self.repositories.values()):
            repository.upkeep.ask()
