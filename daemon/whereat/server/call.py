"""What a handler is given: fresh views, workers, the model, and word of cancellation."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from whereat.analysis.detection import known_languages, languages_named
from whereat.indexing.index import Index
from whereat.indexing.library import Library
from whereat.indexing.model_keeper import Model
from whereat.indexing.root import Root
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.protocol.requests.base import FilteredRequest, ViewRequest
from whereat.server import submodules
from whereat.server.session import Session
from whereat.server.timing import Timing
from whereat.sources.roots import is_repository
from whereat.sources.tree import Tree
from whereat.store.view import View

if TYPE_CHECKING:
    from whereat.pool.pool import Pool


# Failures that say nothing of the other roots in a request.
_OF_ONE_ROOT = ("bad_settings", "git_failed", "newer_format", "not_found", "refused", "unknown_branch")


class Indexed(NamedTuple):
    index: Index  # type: ignore[assignment]  # It hides `tuple.index`, which nobody needs here.
    view: View


class Call:
    """One request while it is being answered. It keeps the roots that it has read loaded until `release`."""

    def __init__(self, library: Library, session: Session, pool: "Callable[[], Pool]") -> None:
        self.library = library
        self.session = session
        self.workers = library.engines.parsers
        self.cancelled = False
        self.reads_libraries = False
        # Whether its views may have files with only their terms and symbols so far.
        self.takes_drafts = False
        self.trusts_watcher = False
        # By root: the working trees whose views were taken on the watcher's word.
        self.unchecked: dict[str, Tree] = {}
        self.roots: dict[str, Root] = {}
        # What the answer lacks, and why, in words. They are added to it as `problems`.
        self.problems: list[str] = []
        # By path: the submodules that some view of this call lacks.
        self.absent_submodules: dict[str, Reason] = {}
        self.timing = Timing()
        self._pool = pool
        self._began = time.monotonic()

    @property
    def pool(self) -> "Pool":
        return self._pool()

    def check(self) -> None:
        """Raise `cancelled` if the client no longer waits. Long work calls this often."""
        if self.cancelled or self.session.closed:
            raise WhereatError("cancelled", "The request was cancelled.", "Ask again if it is still wanted.")

    def model(self) -> Model | None:
        """The embedding model, if it is on this machine."""
        with self.timing.phase("model"):
            return self.library.engines.model.loaded()

    def repository(self, request: ViewRequest) -> Root:
        if request.root is None:
            raise WhereatError("bad_request", "`root` is missing.", "Give an absolute path in a repository.")
        if request.root not in self.roots:
            with self.timing.phase("open"):
                self.roots[request.root] = self.library.acquire(request.root)
        return self.roots[request.root]

    def indexed(self, request: ViewRequest) -> Indexed:
        """The index, and its view without this client's buffers. One call's waits share one deadline."""
        root = self.repository(request)
        with self.timing.phase("refresh"):
            may_trust = self.trusts_watcher and self.takes_drafts and request.branch is None
            if may_trust and (trusted := root.trusted_view()):
                self.unchecked[root.path] = trusted[0].tree
                return Indexed(*trusted)
            return Indexed(*root.view(request.branch, self.deadline(request), self.check, self.takes_drafts))

    def deadline(self, request: ViewRequest) -> float:
        return self._began + request.wait_ms / 1000

    def view(self, request: ViewRequest) -> View:
        """The answer will say which submodules it lacks."""
        view = self.view_for_one_file(request)
        is_one_of_several = isinstance(request, FilteredRequest) and (request.in_ or request.everywhere)
        prefix = view.about.root + "/" if is_one_of_several else ""
        for path, reason in submodules.lacking(view).items():
            self.absent_submodules[prefix + path] = reason
        return view

    def view_for_one_file(self, request: ViewRequest) -> View:
        root = self.repository(request)
        root.repository.last_queried = time.monotonic()
        saved = self.indexed(request).view
        with self.timing.phase("buffers"):
            return self.session.buffers.over(saved, root)

    def languages(self, request: FilteredRequest) -> list[str]:
        languages = languages_named(request.language or "")
        if request.language and not languages:
            hint = f"The languages: {', '.join(known_languages())}."
            raise WhereatError("bad_request", f"There is no language `{request.language[:100]}`.", hint)
        return list(languages)

    def views(self, request: FilteredRequest) -> list[View]:
        """One view for each root that is asked about, with only the files that the filters let through."""
        languages = self.languages(request)
        if not (request.in_ or request.everywhere):
            return [self.view(request).filtered(request.path, *languages)]
        views, failures = [], {}
        for root in self._named_roots(request):
            try:
                views.append(self.view(replace(request, root=root)))
            except WhereatError as error:
                if error.code not in _OF_ONE_ROOT:
                    raise
                failures[root] = error
        if not views:
            raise next(iter(failures.values()))
        self.problems = [f"{root} is left out. {error} {error.hint}" for root, error in failures.items()]
        return [view.filtered(request.path, *languages) for view in submodules.each_file_once(views)]

    def _named_roots(self, request: FilteredRequest) -> list[str]:
        registry = self.library.registry
        existing = {
            name: entry.root
            for name, entry in registry.entries().items()
            if is_repository(entry.root) or (entry.collection and os.path.isdir(entry.root))
        }
        for name in set(request.in_) - existing.keys():
            message = f"`{name}` is no longer at {registry.named(name).root}."
            raise WhereatError("not_found", message, "Add it again where it is now, or remove the name.")
        roots = [existing[name] for name in (existing if request.everywhere else request.in_)]
        if not roots:
            hint = "Add some with `whereat repo add` or `whereat collection add`."
            raise WhereatError("not_found", "No repository or collection is registered.", hint)
        return list(dict.fromkeys(roots))

    def another(self) -> "Call":
        """A call of the same client, for work that outlasts this one."""
        return Call(self.library, self.session, self._pool)

    def release(self) -> None:
        while self.roots:
            _, root = self.roots.popitem()
            self.library.release(root)
