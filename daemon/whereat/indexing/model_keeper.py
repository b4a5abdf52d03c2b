"""The daemon's embedding model: found, downloaded in the background, and loaded when first needed."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from whereat.analysis import cards
from whereat.embedding import model
from whereat.embedding.embedder import Embedder
from whereat.indexing.workers import Workers
from whereat.protocol.errors import WhereatError
from whereat.store.vectors import Recipe

_RETRY_SECONDS = 900

log = logging.getLogger(__name__)


class LocalModel(NamedTuple):
    """A model whose files are on this machine, though it may not be loaded."""

    settings: model.ModelSettings
    files: model.ModelFiles
    recipe: Recipe


class Model(NamedTuple):
    """An embedder for queries, and the recipe whose vectors its own can be compared with."""

    embedder: Embedder
    recipe: Recipe


class ModelKeeper:
    def __init__(self, workers: Workers, on_found: Callable[[], None]) -> None:
        self.fetching = False
        self._workers, self._on_found = workers, on_found
        self._lock = threading.RLock()
        self._loading = threading.Lock()
        self._settings: model.ModelSettings | None = None
        self._found: LocalModel | None = None
        self._loaded: tuple[LocalModel, Model] | None = None
        self._used_at = 0.0
        self._failure: WhereatError | None = None
        # Files that failed are tried again only when they have changed, or the user asks.
        self._broken: tuple[str, ...] = ()
        self._next_fetch = 0.0
        self._refetched = False

    def found(self) -> LocalModel | None:
        """The model if it is on this machine. If not, its download is started."""
        settings = model.configured()
        with self._lock:
            if settings != self._settings:
                self._settings, self._found, self._loaded = settings, None, None
                self.retry()
            if self._found or self.fetching or not settings.enabled:
                return self._found
            files = model.locate(settings)
            if files and not (self._broken and self._broken == tuple(map(model.digest, files))):
                self._found, self._failure = LocalModel(settings, files, _recipe(settings)), None
                self._on_found()
            elif not (files and settings.is_folder) and time.monotonic() >= self._next_fetch:
                self.fetching = True
                threading.Thread(
                    target=self._fetch, args=(settings, bool(files)), name="fetch-model", daemon=True
                ).start()
            return self._found

    def recipe(self) -> Recipe | None:
        """What vectors are counted against, whether or not the model is here. None if it is turned off."""
        if found := self.found():
            return found.recipe
        return _recipe(self._settings) if self._settings and self._settings.enabled else None

    def loaded(self) -> Model | None:
        """The model for queries. It never waits for a download."""
        if not (found := self.found()):
            return None
        with self._loading:
            if not self._loaded or self._loaded[0] != found:
                try:
                    self._loaded = found, Model(Embedder(found.files, found.settings), found.recipe)
                except WhereatError as error:
                    self.failed(found, error)
                    return None
            self._used_at = time.monotonic()
            return self._loaded[1]

    def unload_unless_used(self, since: float) -> None:
        with self._loading:
            if self._used_at < since:
                self._loaded = None

    def failed(self, found: LocalModel, error: WhereatError) -> None:
        """Give up files that do not work. Those that may be damaged are downloaded again, once."""
        log.warning("the model failed: %s", error)
        with self._lock:
            if self._found == found:
                self._found, self._failure = None, error
                self._broken = tuple(map(model.digest, found.files))
                self._next_fetch = time.monotonic() + _RETRY_SECONDS if self._refetched else 0
                self._refetched = True
                self.found()

    def retry(self) -> None:
        with self._lock:
            self._next_fetch, self._broken, self._failure, self._refetched = 0, (), None, False

    def why_not(self) -> WhereatError | None:
        """Why there is no model, or None if there is one."""
        if self.found():
            return None
        if not model.configured().enabled:
            return model.why_off()
        if self.fetching or not self._failure:
            return WhereatError("no_model", "The embedding model is being downloaded.", "Wait a moment.")
        return self._failure

    def _fetch(self, settings: model.ModelSettings, failed: bool) -> None:
        failure = None
        try:
            # In a worker, which takes the hub's library and its memory with it when it goes.
            self._workers.run(model.fetch, settings, failed)
        except WhereatError as error:
            failure = error
        except RuntimeError as error:
            failure = WhereatError("no_model", f"Cannot fetch the model: {error}", model.REMEDY)
        with self._lock:
            self.fetching = False
            if settings == self._settings:
                self._failure, self._broken = failure, self._broken if failure else ()
                self._next_fetch = time.monotonic() + _RETRY_SECONDS
        self._on_found()


def _recipe(settings: model.ModelSettings) -> Recipe:
    return Recipe(settings.identity, cards.VERSION)
