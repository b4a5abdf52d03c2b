"""All the roots and repositories that are loaded: opens each on first use, and lets go of idle ones.

Opening, checking and closing can each take seconds, so they happen under the lock of that one repository's
location. The library's own lock guards only its tables, and nothing is done or waited for under it.
"""

import contextlib
import errno
import os
import shutil
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from whereat import settings
from whereat.indexing.background import Background
from whereat.indexing.model_keeper import ModelKeeper
from whereat.indexing.package_store import PackageStore
from whereat.indexing.registry import Registry
from whereat.indexing.repository import Engines, Repository, file_name
from whereat.indexing.root import Root
from whereat.indexing.vector_tier import SharedVectors
from whereat.indexing.workers import Workers, stopping
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.sources import roots
from whereat.sources.git import Git
from whereat.store import database


class Library:
    def __init__(self, cache_folder: str, data_folder: str, shared_vectors: SharedVectors | None) -> None:
        places.make_private(cache_folder)
        self.cache_folder = cache_folder
        self.folder = os.path.join(cache_folder, "repositories")
        self.registry = Registry(os.path.join(data_folder, "registry.json"))
        parsers = Workers()
        model = ModelKeeper(parsers, self._start_upkeep)
        self.engines = Engines(parsers, Background(parsers), model, shared_vectors)
        self.packages = PackageStore(os.path.join(cache_folder, "libraries"), parsers)
        self.roots: dict[str, Root] = {}
        self.repositories: dict[str, Repository] = {}
        self._done = defaultdict[str, Counter[str]](Counter)
        self._lock = threading.Lock()
        self._location_locks: dict[str, threading.RLock] = {}
        self._closed = False

    def top(self, path: str) -> str:
        return roots.find_root(path, self.registry.collections())

    def acquire(self, path: str) -> Root:
        """The root that a path is in. It stays loaded until `release`."""
        top = self.top(path)
        while True:
            identity = roots.identity(top)
            root = self.roots.get(top) or self._load(top, identity)
            # Anybody may empty a cache folder, at any time.
            if not os.path.exists(root.store.path):
                self._unload_repository(root.repository)
            elif root.identity != identity:
                self.unload(root)
            else:
                root.collection = top in self.registry.collections()
                with self._lock:
                    if self.roots.get(top) is root:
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
        with self._lock:
            root.users -= 1
            root.last_used = time.monotonic()

    def folder_for(self, location: str) -> str:
        """Where the indexes of a repository are, by git's common folder or a collection's root."""
        return os.path.join(
            self.folder, file_name(os.path.basename(location.removesuffix("/.git")), location)
        )

    def _lock_of(self, location: str) -> threading.RLock:
        with self._lock:
            return self._location_locks.setdefault(location, threading.RLock())

    def _load(self, top: str, identity: tuple[int, ...]) -> Root:
        self.refuse_if_broad(top)
        git = Git(top) if roots.is_repository(top) else None
        location = git.common_dir if git else top
        with self._lock_of(location):
            repository = self._open(location)
            root = Root(top, git, repository, identity)
            # Another thread may have come first; a root holds nothing until it is asked for a view.
            with self._lock:
                root = self.roots.setdefault(top, root)
            self._close_if_unused(repository)
            return root

    def _open(self, location: str) -> Repository:
        """Under the location's lock."""
        if self._closed:
            raise stopping()
        if not (repository := self.repositories.get(location)):
            # Anybody may have deleted them.
            for folder in (self.cache_folder, self.folder, self.folder_for(location)):
                places.make_private(folder)
            repository = Repository(self.folder_for(location), location, self.engines, self._done[location])
            with self._lock:
                self.repositories[location] = repository
        return repository

    @contextlib.contextmanager
    def borrowed(self, location: str) -> Iterator[Repository]:
        """A repository for housekeeping, whether or not any of its roots is loaded."""
        with self._lock_of(location):
            repository = self._open(location)
        try:
            yield repository
        finally:
            self._close_if_unused(repository)

    def _roots_of(self, repository: Repository) -> list[Root]:
        with self._lock:
            return [root for root in self.roots.values() if root.repository is repository]

    def _close_if_unused(self, repository: Repository) -> None:
        with self._lock_of(repository.location):
            if self.repositories.get(repository.location) is repository and not self._roots_of(repository):
                with self._lock:
                    del self.repositories[repository.location]
                repository.close()

    def unload(self, root: Root, unless: Callable[[Root], bool] = lambda root: False) -> None:
        """`unless` is asked under the library's lock, so that no request can take the root meanwhile."""
        with self._lock_of(root.repository.location):
            with self._lock:
                if self.roots.get(root.path) is not root or unless(root):
                    return
                del self.roots[root.path]
            root.close()
            self._close_if_unused(root.repository)

    def _unload_repository(self, repository: Repository) -> None:
        with self._lock_of(repository.location):
            for root in self._roots_of(repository):
                self.unload(root)
            self._close_if_unused(repository)

    def _unload_location(self, location: str) -> None:
        with self._lock_of(location):
            if repository := self.repositories.get(location):
                self._unload_repository(repository)

    def drop(self, location: str) -> None:
        """Unload a repository, and delete its indexes."""
        with self._lock_of(location):
            self._unload_location(location)
            while os.path.exists(folder := self.folder_for(location)):
                try:
                    shutil.rmtree(folder)
                except OSError as error:
                    # A worker that is finishing its last job may add or remove a file meanwhile.
                    if error.errno not in (errno.ENOTEMPTY, errno.ENOENT):
                        raise places.unwritable(folder, error.strerror) from error

    def unload_if_deleted(self, repository: Repository) -> bool:
        """Let go of a repository some of whose files are gone from the cache, and say whether they are."""
        if deleted := repository.is_deleted():
            self._unload_repository(repository)
        return deleted

    def rebuild_if_damaged(self, repository: Repository, certainly: bool) -> None:
        """Unload a repository, and set aside its content store if that is where the damage is."""
        with self._lock_of(repository.location):
            if self.repositories.get(repository.location) is repository:
                self._unload_repository(repository)
                if certainly or database.damage_in(repository.store.path):
                    database.set_aside(repository.store.path)

    def unload_idle(self) -> None:
        """Let go of roots that nobody has asked about for a while, and of those that are gone."""
        longest = settings.load_or_default().idle_seconds

        def is_in_use(root: Root) -> bool:
            return bool(root.users or root.repository.busy) or time.monotonic() - root.last_used <= longest

        for root in list(self.roots.values()):
            if roots.identity(root.path) != root.identity:
                self.unload(root)
            elif not is_in_use(root):
                self.unload(root, unless=is_in_use)
        if not self.roots:
            self.engines.parsers.stand_by(None)

    def close(self) -> None:
        """A repository that is being opened is waited for, and none is opened afterwards."""
        with self._lock:
            self._closed, locations = True, list(self._location_locks)
        for location in locations:
            self._unload_location(location)
        self.packages.close()
        self.engines.parsers.close()
        self.engines.background.close()

    def _start_upkeep(self) -> None:
        for repository in list(self.repositories.values()):
            repository.upkeep.ask()
